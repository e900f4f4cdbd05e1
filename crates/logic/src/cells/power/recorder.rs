//! Records a simulation of a mapped netlist, for `events` to replay with delays.

use crate::cells::mapped::MappedNetlist;
use crate::sim::{PortError, Simulate, Simulator};

/// Each lane is replayed on its own, which takes far longer than the simulation. So only the lanes in
/// the first word of the simulator's values are used.
pub(super) const LANES: usize = 64;

/// The settled value of each wire in one clock cycle, with a lane in each bit. A clock is 1 if it
/// pulses at the end of the cycle.
pub(super) type Snapshot = Vec<u64>;

/// A [`Simulator`] for 64 copies of a [`MappedNetlist`], which can record them to find their
/// [`power`](Self::power).
#[derive(Clone, Debug)]
pub struct MappedSimulator<'a> {
    pub(super) mapped: &'a MappedNetlist<'a>,
    simulator: Simulator,
    /// The cycles since [`record`](Self::record), if that was called.
    pub(super) recording: Option<Vec<Snapshot>>,
}

impl<'a> MappedSimulator<'a> {
    /// Starts with every input and flip-flop at 0. Some flip-flops store the complement of their
    /// register in the source, so the two agree only after a reset.
    pub fn new(mapped: &'a MappedNetlist<'a>) -> Self {
        Self {
            mapped,
            simulator: Simulator::new(mapped.netlist()),
            recording: None,
        }
    }

    /// Starts a recording. The cycle that the next [`step`](Simulate::step) ends gives its initial
    /// values, and each later one is measured.
    pub fn record(&mut self) {
        self.recording = Some(Vec::new());
    }

    /// The words in one of the simulator's own bit planes.
    fn words(&self) -> usize {
        self.simulator.lanes() / LANES
    }
}

impl Simulate for MappedSimulator<'_> {
    fn lanes(&self) -> usize {
        LANES
    }

    fn set(&mut self, port: &str, planes: &[u64]) -> Result<(), PortError> {
        let widened = |&plane| std::iter::repeat_n(plane, self.words());
        let planes: Vec<u64> = planes.iter().flat_map(widened).collect();
        self.simulator.set(port, &planes)
    }

    fn get(&mut self, port: &str) -> Result<Vec<u64>, PortError> {
        let planes = self.simulator.get(port)?;
        Ok(planes.into_iter().step_by(self.words()).collect())
    }

    fn step(&mut self) {
        if let Some(recording) = &mut self.recording {
            let wires = self.mapped.netlist().wires();
            recording.push(wires.map(|wire| self.simulator.probe(wire)[0]).collect());
        }
        self.simulator.step();
    }
}
