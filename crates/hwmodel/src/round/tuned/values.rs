//! What each signal of a slice computes: a truth table if it depends on its own state byte alone, and in
//! any case a digest. `rewrite` compares these to find other ways to compute a signal.

use std::array::from_fn;

use hadamix_logic::random::Random;
use hadamix_logic::resubstitution::Table;

use super::slice::{Gate, ROWS, Slice, Tap};

pub(super) struct Values {
    pub(super) local: Vec<bool>,
    /// For each local signal, its value at the 256 inputs, in a fixed but scrambled order.
    pub(super) tables: Vec<Table>,
    /// For each turn, a linear hash of the signal as a function of the whole column, up to a constant.
    digests: Vec<[u64; ROWS]>,
}

/// The digests of a function of one state byte, read from each row. The rotations are arbitrary: they
/// only make the same function of different bytes hash differently.
fn spread(table: Table) -> [u64; ROWS] {
    // This hash is linear, and the same for a function and its complement.
    let digest = table.0.iter().fold(0, |sum, word| sum ^ word);
    [0, 13, 29, 47].map(|bits| digest.rotate_left(bits))
}

impl Values {
    pub(super) fn of(slice: &Slice) -> Values {
        let mut random = Random::new(0);
        let mut order: Vec<usize> = (0..256).collect();
        order.sort_by_cached_key(|_| random.word());
        let input = |bit: usize| {
            Table(from_fn(|word| {
                (0..64)
                    .map(|at| ((order[64 * word + at] >> bit & 1) as u64) << at)
                    .sum()
            }))
        };
        let tables: Vec<Table> = (0..super::slice::INPUTS).map(input).collect();
        let mut digests: Vec<_> = tables[..8].iter().copied().map(spread).collect();
        digests.resize_with(tables.len(), || from_fn(|_| random.word()));
        let mut values = Values {
            local: Vec::new(),
            tables,
            digests,
        };
        values.update(slice);
        values
    }

    pub(super) fn update(&mut self, slice: &Slice) {
        self.local = slice.local_signals();
        self.tables.resize(slice.signals(), Table::default());
        self.digests.resize(slice.signals(), [0; ROWS]);
        for (signal, gate) in slice.numbered() {
            if self.local[signal] {
                self.tables[signal] = evaluate(gate, &self.tables);
                self.digests[signal] = spread(self.tables[signal]);
            } else {
                let [a, b] = gate.taps;
                self.digests[signal] = [0, 1, 2, 3]
                    .map(|turn| self.digest(a.turned(turn)) ^ self.digest(b.turned(turn)));
            }
        }
    }

    #[inline(always)]
    pub(super) fn digest(&self, tap: Tap) -> u64 {
        self.digests[tap.index()][usize::from(tap.turn) % ROWS]
    }

    #[inline(always)]
    pub(super) fn table(&self, tap: Tap) -> Table {
        self.tables[tap.index()].inverted_if(tap.inverted)
    }

    /// The inputs at which the local signal `root` matters: flipping it there changes something
    /// that an output or another copy reads. `affected` marks the signals that depend on it.
    pub(super) fn care_set(&self, slice: &Slice, root: usize, affected: &[bool]) -> Table {
        let mut flipped = self.tables.clone();
        flipped[root] = !flipped[root];
        let mut care = Table::default();
        let mut observe = |tap: &Tap, flipped: &[Table]| {
            care = care | (flipped[tap.index()] ^ self.tables[tap.index()])
        };
        for (signal, gate) in slice
            .numbered()
            .filter(|&(signal, _)| signal > root && affected[signal])
        {
            if self.local[signal] {
                flipped[signal] = evaluate(gate, &flipped);
            } else {
                gate.taps.iter().for_each(|tap| observe(tap, &flipped));
            }
        }
        slice.outputs.iter().for_each(|tap| observe(tap, &flipped));
        care
    }
}

#[inline(always)]
fn evaluate(gate: Gate, tables: &[Table]) -> Table {
    let [a, b] = gate
        .taps
        .map(|tap| tables[tap.index()].inverted_if(tap.inverted));
    gate.op.kind().eval([a, b, a])
}

/// The outputs when state and key are zero.
pub(super) fn outputs_at_zero(slice: &Slice) -> Vec<bool> {
    let mut values = vec![false; slice.signals()];
    for (signal, gate) in slice.numbered() {
        let [a, b] = gate.taps.map(|tap| values[tap.index()] ^ tap.inverted);
        values[signal] = gate.op.kind().eval([a, b, a]);
    }
    slice
        .outputs
        .iter()
        .map(|tap| values[tap.index()] ^ tap.inverted)
        .collect()
}
