//! Simulates a batch of runs, and keeps the values of the last few cycles.

use super::plane::{FIXED, Plane, WORDS};
use crate::leakage::experiment::Stimulus;
use crate::netlist::{Netlist, Wire};
use crate::random::Random;
use crate::sim::{Simulate, Simulator, State};

/// A wire in one of the cycles that are kept: the index of its plane.
pub(super) type Bit = u32;

/// The planes are a ring of `depth` cycles, each with a plane for every wire.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) wires: usize,
    pub(super) depth: usize,
}

impl Layout {
    pub(super) fn bit(self, wire: Wire, cycle: usize) -> Bit {
        (cycle % self.depth * self.wires + wire.index()) as Bit
    }

    /// The wire and the cycle that `bit` stands for in the cycle `now`.
    pub(super) fn moment(self, bit: Bit, now: usize) -> (Wire, usize) {
        let (slot, wire) = (bit as usize / self.wires, bit as usize % self.wires);
        (Wire::at(wire), now - (now - slot) % self.depth)
    }
}

/// What all batches have in common.
pub(super) struct Bench {
    pub(super) layout: Layout,
    pub(super) stimulus: Stimulus,
    simulator: Simulator,
}

impl Bench {
    pub(super) fn new(netlist: &Netlist, stimulus: Stimulus, layout: Layout) -> Self {
        Self {
            layout,
            stimulus,
            simulator: Simulator::new(netlist),
        }
    }
}

pub(super) struct Batch<'a> {
    bench: &'a Bench,
    simulator: Simulator,
    /// One for each part of the batch that the simulator takes at a time.
    states: Vec<State>,
    random: Random,
    /// The runs that get the fixed secret.
    fixed: Plane,
    cycle: usize,
    pub(super) planes: Vec<Plane>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(bench: &'a Bench, random: Random) -> Self {
        let parts = 64 * WORDS / bench.simulator.lanes();
        Self {
            bench,
            simulator: bench.simulator.clone(),
            states: vec![State::default(); parts],
            random,
            fixed: FIXED,
            cycle: 0,
            planes: vec![Plane([0; WORDS]); bench.layout.wires * bench.layout.depth],
        }
    }

    /// The same runs with the same masks, but each in the other group.
    pub(super) fn with_groups_exchanged(self) -> Self {
        let fixed = Plane(self.fixed.0.map(|word| !word));
        Self { fixed, ..self }
    }

    /// Simulates the next cycle, and brings the planes of `wires` up to date.
    pub(super) fn advance(&mut self, wires: &[Wire]) {
        let Bench {
            layout, stimulus, ..
        } = self.bench;
        let planes = &mut self.planes[layout.bit(Wire::ZERO, self.cycle) as usize..];
        let (sim, words) = (&mut self.simulator, WORDS / self.states.len());
        for (state, first) in self.states.iter_mut().zip((0..).step_by(words)) {
            sim.exchange_state(state);
            stimulus.apply(self.cycle, sim, self.fixed.0[first], &mut self.random);
            for wire in wires {
                let value = sim.probe(*wire);
                planes[wire.index()].0[first..first + value.len()].copy_from_slice(value);
            }
            sim.step();
            sim.exchange_state(state);
        }
        self.cycle += 1;
    }
}
