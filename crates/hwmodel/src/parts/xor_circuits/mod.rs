//! Chooses the XOR circuit for a linear map.
//!
//! The optimiser's first pass is all that a map of one byte needs. A *wide* map, of a whole column,
//! shrinks by up to a quarter in a search of many seconds. So the built-in cores take their wide maps
//! from a store that such a search filled, and any other gets a short search.

pub(crate) mod stored;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use hadamix_logic::xor::{BitMatrix, Depth, Optimizer, Program};

/// How deep a map may be, beyond the least that its slowest output needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slack(u32);

/// For the critical path.
pub(crate) const FAST: Slack = Slack(0);
/// For paths with time to spare.
pub(crate) const SMALL: Slack = Slack(2);

/// The fewest outputs of a wide map.
const WIDE: usize = 16;
/// The optimiser's effort for a wide map that is not stored, in hundredths: about half a second. The
/// unit tests build many cores whose size does not matter, and the other tests cover the search.
const SHORT_SEARCH: u64 = if cfg!(test) { 0 } else { 10 };
/// Enough for many cores, and a bound for a process that builds one for every basis.
const PROGRAMS_KEPT: usize = 1024;

/// A core uses each map many times, and the optimiser is deterministic.
static PROGRAMS: LazyLock<Mutex<HashMap<Request, Arc<Program>>>> = LazyLock::new(Mutex::default);

/// A map that a core needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    pub(crate) matrix: BitMatrix,
    /// The level at which each input arrives.
    pub(crate) arrivals: Vec<u32>,
    pub(crate) slack: Slack,
}

impl Request {
    /// The circuit that a core gets.
    pub(crate) fn program(self) -> Arc<Program> {
        #[cfg(test)]
        stored::update::note(&self);
        let programs = || PROGRAMS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = programs().get(&self) {
            return Arc::clone(known);
        }
        let found = Arc::new(if self.is_wide() {
            stored::find(&self).unwrap_or_else(|| self.search(SHORT_SEARCH))
        } else {
            self.search(0)
        });
        let mut programs = programs();
        if programs.len() >= PROGRAMS_KEPT {
            programs.clear();
        }
        programs.insert(self, Arc::clone(&found));
        found
    }

    fn is_wide(&self) -> bool {
        self.matrix.rows().len() >= WIDE
    }

    fn search(&self, effort_percent: u64) -> Program {
        Optimizer::new()
            .arrivals(self.arrivals.iter().copied())
            .depth(Depth::AtMost(self.depth_bound()))
            .effort_percent(effort_percent)
            .run(&self.matrix)
            .expect("the bound is at least the least depth")
    }

    fn depth_bound(&self) -> u32 {
        // Kraft's inequality: leaves at these levels fit under a root at level d if their weights sum to 2^d.
        let load = |row: &u128| {
            let leaves = (0..self.arrivals.len()).filter(|bit| row >> bit & 1 == 1);
            leaves.map(|bit| 1u64 << self.arrivals[bit]).sum::<u64>()
        };
        let heaviest = self.matrix.rows().iter().map(load).max().unwrap_or(0);
        heaviest.next_power_of_two().ilog2() + self.slack.0
    }
}
