//! What drives a circuit in a statistical test.

use std::collections::BTreeMap;

use super::CheckError;
use super::masking::{Role, Roles};
use crate::netlist::Netlist;
use crate::random::Random;
use crate::sim::{PortError, Simulate};

/// What an input port gets. Values are big-endian, and a shared port gets fresh shares of its value
/// in every cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drive {
    /// This value in every run.
    Value(Vec<u8>),
    /// A uniform value, fresh in every run and cycle.
    Noise,
    /// The secret under test: this value in the *fixed* group of runs, and noise in the *random* group.
    Tested(Vec<u8>),
}

/// The inputs of one run, cycle by cycle. A test asks whether its two groups of runs can be told apart.
///
/// Until [`set`](Self::set) says otherwise, random ports get noise and all others get zero.
/// Flip-flops start at zero, but a mapped one may store the complement of its bit, so begin with a
/// reset if the circuit has one.
///
/// ```
/// use hadamix_logic::leakage::{Drive, Experiment};
///
/// let mut experiment = Experiment::new();
/// experiment.set("x", Drive::Tested(vec![0x52])).run(1);
/// experiment.set("x", Drive::Noise).run(3);
/// assert_eq!(experiment.cycles(), 4);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Experiment {
    /// By port, the cycles in which it gets another drive.
    changes: BTreeMap<String, BTreeMap<usize, Drive>>,
    cycles: usize,
}

impl Experiment {
    /// An experiment of no cycles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `port` this `drive` in the cycles that later calls of [`run`](Self::run) add.
    pub fn set(&mut self, port: &str, drive: Drive) -> &mut Self {
        let changes = self.changes.entry(port.into()).or_default();
        changes.insert(self.cycles, drive);
        self
    }

    /// Adds `cycles` cycles.
    pub fn run(&mut self, cycles: usize) -> &mut Self {
        self.cycles += cycles;
        self
    }

    /// How many cycles a run has.
    pub fn cycles(&self) -> usize {
        self.cycles
    }
}

/// An experiment that fits the ports of one circuit.
pub(super) struct Stimulus {
    ports: Vec<DrivenPort>,
    pub(super) cycles: usize,
    /// Before this cycle the two groups are alike.
    pub(super) first_tested: usize,
}

struct DrivenPort {
    name: String,
    shares: usize,
    /// Of one share.
    width: usize,
    changes: BTreeMap<usize, Drive>,
}

impl Stimulus {
    pub(super) fn new(
        netlist: &Netlist,
        roles: &Roles,
        experiment: &Experiment,
    ) -> Result<Self, CheckError> {
        let (mut unused, mut ports) = (experiment.changes.clone(), Vec::new());
        for port in netlist.inputs() {
            let (shares, at_first) = match roles.of(port.wires[0]) {
                Role::Public => (1, Drive::Value(Vec::new())),
                Role::Random => (1, Drive::Noise),
                Role::Share { .. } => (roles.shares, Drive::Value(Vec::new())),
            };
            let mut changes = unused.remove(&port.name).unwrap_or_default();
            changes.entry(0).or_insert(at_first);
            let (name, width) = (port.name.clone(), port.wires.len() / shares);
            for drive in changes.values() {
                if let Drive::Value(value) | Drive::Tested(value) = drive
                    && (width..8 * value.len()).any(|bit| plane(value, bit) != 0)
                {
                    return Err(PortError::TooWide(name).into());
                }
            }
            ports.push(DrivenPort {
                name,
                shares,
                width,
                changes,
            });
        }
        if let Some(name) = unused.into_keys().next() {
            return Err(PortError::NoInput(name).into());
        }
        let changes = (ports.iter()).flat_map(|port| port.changes.range(..experiment.cycles));
        let tested = changes.filter(|(_, drive)| matches!(drive, Drive::Tested(_)));
        let first_tested = tested.map(|(&cycle, _)| cycle).min();
        Ok(Self {
            first_tested: first_tested.ok_or(CheckError::NothingTested)?,
            ports,
            cycles: experiment.cycles,
        })
    }

    /// Sets the inputs for `cycle`. `fixed` has a 1 for each lane of a word that is in the fixed
    /// group, and has no bearing on which random numbers are drawn.
    pub(super) fn apply(
        &self,
        cycle: usize,
        sim: &mut impl Simulate,
        fixed: u64,
        random: &mut Random,
    ) {
        let words = sim.lanes() / 64;
        let mut planes = Vec::new();
        for port in &self.ports {
            let latest = port.changes.range(..=cycle).next_back();
            let (_, drive) = latest.expect("each port has a drive from cycle 0");
            planes.clear();
            for bit in 0..port.width {
                planes.extend((0..words).map(|_| match drive {
                    Drive::Value(value) => plane(value, bit),
                    Drive::Noise => random.word(),
                    Drive::Tested(value) => plane(value, bit) & fixed | random.word() & !fixed,
                }));
            }
            for word in (1..port.shares).flat_map(|_| 0..port.width * words) {
                let mask = random.word();
                planes[word] ^= mask;
                planes.push(mask);
            }
            sim.set(&port.name, &planes)
                .expect("the planes fit the port");
        }
    }
}

/// One bit of a big-endian value, in all 64 lanes.
fn plane(value: &[u8], bit: usize) -> u64 {
    let byte = value.iter().rev().nth(bit / 8).unwrap_or(&0);
    u64::from(byte >> (bit % 8) & 1).wrapping_neg()
}
