//! What `ready` and `valid` must be at each edge, given the requests that a core has accepted.

use std::collections::VecDeque;
use std::ops::Range;

use super::timing::{KeyChange, KeyTiming, Operation, Protocol};

/// A core as its user sees it. Edges are numbered by the caller, and each block carries a `T`.
pub(super) struct Handshake<'a, T> {
    protocol: &'a Protocol,
    /// The timing under the last key.
    timing: KeyTiming,
    /// The first edge that can open a burst.
    free_at: usize,
    /// The edges before that at which the open burst still accepts a request.
    joining: Range<usize>,
    /// The blocks under way, each with the edge that samples it.
    due: VecDeque<(usize, T)>,
    /// The core has a generator that has had no seed since the reset.
    awaits_seed: bool,
}

impl<'a, T> Handshake<'a, T> {
    pub(super) fn after_reset(protocol: &'a Protocol) -> Self {
        Self {
            protocol,
            timing: protocol.keys[0],
            free_at: 0,
            joining: 0..0,
            due: VecDeque::new(),
            awaits_seed: protocol.has_generator(),
        }
    }

    /// The generator has been seeded before, and is warm.
    pub(super) fn already_seeded(mut self) -> Self {
        self.awaits_seed = false;
        self
    }

    /// Only the first seed after a reset makes a difference to the timing.
    pub(super) fn seed(&mut self, edge: usize) {
        if let Some(seeding) = self.protocol.seeding()
            && std::mem::take(&mut self.awaits_seed)
        {
            self.free_at = edge + 1 + seeding.warm_up;
        }
    }

    /// Whether a block or a key would still be under way after `edge`.
    pub(super) fn is_at_work(&self, edge: usize) -> bool {
        edge < self.free_at
            || self.protocol.key_change == KeyChange::AfterLastBlock && !self.due.is_empty()
    }

    pub(super) fn is_ready(&self, edge: usize) -> bool {
        !self.awaits_seed && (edge >= self.free_at || self.joining.contains(&edge))
    }

    /// The block that `edge` samples. `valid` is high exactly when there is one.
    pub(super) fn take_result(&mut self, edge: usize) -> Option<T> {
        let (due, _) = self.due.front()?;
        (*due == edge)
            .then(|| self.due.pop_front())?
            .map(|(_, block)| block)
    }

    pub(super) fn start(&mut self, edge: usize, block: T) {
        self.due.push_back((edge + self.timing.latency, block));
        if edge >= self.free_at {
            self.free_at = edge + self.timing.period;
            self.joining = edge + 1..edge + self.protocol.burst;
        }
    }

    pub(super) fn load_key(&mut self, edge: usize, operation: Operation, timing: KeyTiming) {
        self.timing = timing;
        let mut cycles = timing.key_cycles[operation as usize];
        match (self.protocol.key_change, self.due.back()) {
            (KeyChange::AfterLastBlock, Some((last, _))) => self.free_at = last + 1,
            (KeyChange::WithinBurst { saved }, _) if edge < self.free_at => {
                cycles -= saved;
                self.joining = 0..0;
            }
            _ => {}
        }
        if cycles > 0 {
            self.free_at = self.free_at.max(edge + 1) + cycles;
            self.joining = 0..0;
        }
    }
}
