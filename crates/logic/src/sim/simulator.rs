//! The levelised simulator.

use super::{PortError, Simulate};
use crate::netlist::{GateKind, Netlist, Node, Signal, Wire};
use crate::random::Random;
use crate::sort;

/// Four words spread the cost of fetching a gate, and 20,000 wires still fit the second-level cache.
const WORDS: usize = 4;

type Value = [u64; WORDS];

/// What the flip-flops of a [`Simulator`] hold. By default, zeros.
#[derive(Clone, Default)]
pub(crate) struct State(Vec<Value>);

/// Gates of one kind that do not read each other. Their outputs fill consecutive slots.
#[derive(Clone, Debug)]
struct Run {
    kind: GateKind,
    first_slot: usize,
    operands: Vec<[u32; 3]>,
}

impl Run {
    fn evaluate(&self, values: &mut [Value]) {
        // A constant kind lets each arm compile to a loop without a branch on it.
        macro_rules! dispatch {
            ($($kind:ident)*) => {
                match self.kind {
                    $(GateKind::$kind => self.evaluate_as(GateKind::$kind, values),)*
                }
            };
        }
        dispatch!(Not And Or Nand Nor Xor Xnor Mux);
    }

    #[inline(always)]
    fn evaluate_as(&self, kind: GateKind, values: &mut [Value]) {
        let (earlier, outputs) = values.split_at_mut(self.first_slot);
        for (output, &[a, b, c]) in outputs.iter_mut().zip(&self.operands) {
            let a = earlier[a as usize];
            let b = if kind.arity() > 1 {
                earlier[b as usize]
            } else {
                a
            };
            let c = if kind.arity() > 2 {
                earlier[c as usize]
            } else {
                a
            };
            for word in 0..WORDS {
                output[word] = kind.eval([a[word], b[word], c[word]]);
            }
        }
    }
}

/// Evaluates a [`Netlist`] gate by gate in 256 lanes, with two-valued logic and no delays.
///
/// The netlist may be generic or [mapped](crate::cells::MappedNetlist::netlist).
/// Inputs and flip-flops start at zero; see [`power_up`](Simulator::power_up).
#[derive(Clone, Debug)]
pub struct Simulator {
    /// Constants, inputs and flip-flops, then the gates in the order of `runs`.
    values: Vec<Value>,
    /// Where in `values` each wire of the netlist is.
    slots: Vec<u32>,
    /// The gates that depend on flip-flops alone come first, so a new input repeats only the rest.
    runs: Vec<Run>,
    first_input_run: usize,
    settled_runs: usize,
    /// Slots of each flip-flop's output, next value and enable.
    flops: Vec<[u32; 3]>,
    latched: Vec<Value>,
    inputs: Vec<Signal>,
    /// Each port, and whether it depends on an input.
    outputs: Vec<(Signal, bool)>,
}

impl Simulator {
    /// Prepares to simulate `netlist`, by sorting its gates into the order in which they settle.
    pub fn new(netlist: &Netlist) -> Simulator {
        let Some((generic, copies)) = netlist.lowered() else {
            return Simulator::of_generic_gates(netlist);
        };
        // The caller speaks of the wires of `netlist`, and so do the ports.
        let mut simulator = Simulator::of_generic_gates(&generic);
        let slots = copies.iter().map(|copy| simulator.slots[copy.index()]);
        simulator.slots = slots.collect();
        simulator.inputs = netlist.inputs().to_vec();
        for ((port, _), original) in simulator.outputs.iter_mut().zip(netlist.outputs()) {
            port.clone_from(original);
        }
        simulator
    }

    fn of_generic_gates(netlist: &Netlist) -> Simulator {
        let nodes = netlist.nodes();
        let mut after_input: Vec<bool> = nodes.iter().map(|node| *node == Node::Input).collect();
        let mut level = vec![0u32; nodes.len()];
        let mut gates: Vec<_> = netlist.gates().collect();
        for (wire, gate) in &gates {
            let inputs = gate.inputs().iter().map(|input| input.index());
            after_input[wire.index()] = inputs.clone().any(|input| after_input[input]);
            level[wire.index()] = 1 + inputs.map(|input| level[input]).max().unwrap_or(0);
        }
        let rank = |wire: Wire, kind| (after_input[wire.index()], level[wire.index()], kind);
        sort::by_key(&mut gates, |&(wire, gate)| rank(wire, gate.generic_kind()));

        let sources = netlist.wires().filter(|wire| level[wire.index()] == 0);
        let mut slots = vec![0; nodes.len()];
        for (slot, wire) in (0..).zip(sources.chain(gates.iter().map(|&(wire, _)| wire))) {
            slots[wire.index()] = slot;
        }
        let slot = |wire: Wire| slots[wire.index()];
        let groups =
            gates.chunk_by(|a, b| rank(a.0, a.1.generic_kind()) == rank(b.0, b.1.generic_kind()));
        let runs = groups.clone().map(|group| Run {
            kind: group[0].1.generic_kind(),
            first_slot: slot(group[0].0) as usize,
            operands: group
                .iter()
                .map(|(_, gate)| gate.generic_pins().map(slot))
                .collect(),
        });
        let mut values = vec![[0; WORDS]; nodes.len()];
        values[slot(Wire::ONE) as usize] = [u64::MAX; WORDS];
        let reads_input = |port: &Signal| port.wires.iter().any(|wire| after_input[wire.index()]);
        Simulator {
            values,
            runs: runs.collect(),
            first_input_run: groups
                .take_while(|group| !after_input[group[0].0.index()])
                .count(),
            settled_runs: 0,
            flops: netlist
                .registers()
                .map(|(q, next, enable)| [q, next, enable].map(slot))
                .collect(),
            latched: Vec::new(),
            inputs: netlist.inputs().to_vec(),
            outputs: netlist
                .outputs()
                .iter()
                .map(|port| (port.clone(), reads_input(port)))
                .collect(),
            slots,
        }
    }

    /// Gives every flip-flop of every lane a random value, as after switching on.
    pub fn power_up(&mut self, seed: u64) {
        let mut random = Random::new(seed);
        for &[flop, ..] in &self.flops {
            self.values[flop as usize] = std::array::from_fn(|_| random.word());
        }
        self.settled_runs = 0;
    }

    /// The settled value of any wire of the netlist, as one [bit plane](Simulate).
    pub fn probe(&mut self, wire: Wire) -> &[u64] {
        self.settle(self.runs.len());
        &self.values[self.slots[wire.index()] as usize]
    }

    /// Exchanges what the flip-flops hold with `state`. One simulator can so take turns on many sets
    /// of lanes, and stay in the cache.
    pub(crate) fn exchange_state(&mut self, state: &mut State) {
        state.0.resize(self.flops.len(), [0; WORDS]);
        for (&[flop, ..], other) in self.flops.iter().zip(&mut state.0) {
            std::mem::swap(&mut self.values[flop as usize], other);
        }
        self.settled_runs = 0;
    }

    fn settle(&mut self, runs: usize) {
        while self.settled_runs < runs {
            self.runs[self.settled_runs].evaluate(&mut self.values);
            self.settled_runs += 1;
        }
    }
}

impl Simulate for Simulator {
    fn lanes(&self) -> usize {
        64 * WORDS
    }

    fn set(&mut self, port: &str, planes: &[u64]) -> Result<(), PortError> {
        let found = self.inputs.iter().find(|input| input.name == port);
        let wires = &found.ok_or_else(|| PortError::NoInput(port.into()))?.wires;
        if planes
            .iter()
            .skip(wires.len() * WORDS)
            .any(|&word| word != 0)
        {
            return Err(PortError::TooWide(port.into()));
        }
        for (bit, wire) in wires.iter().enumerate() {
            let word = |word| planes.get(bit * WORDS + word).copied().unwrap_or(0);
            self.values[self.slots[wire.index()] as usize] = std::array::from_fn(word);
        }
        self.settled_runs = self.settled_runs.min(self.first_input_run);
        Ok(())
    }

    fn get(&mut self, port: &str) -> Result<Vec<u64>, PortError> {
        let found = self
            .outputs
            .iter()
            .position(|(output, _)| output.name == port);
        let at = found.ok_or_else(|| PortError::NoOutput(port.into()))?;
        self.settle(if self.outputs[at].1 {
            self.runs.len()
        } else {
            self.first_input_run
        });
        let wires = self.outputs[at].0.wires.iter();
        Ok(wires
            .flat_map(|wire| self.values[self.slots[wire.index()] as usize])
            .collect())
    }

    fn step(&mut self) {
        self.settle(self.runs.len());
        self.latched.clear();
        self.latched.extend(self.flops.iter().map(|slots| -> Value {
            let [held, next, enable] = slots.map(|slot| self.values[slot as usize]);
            std::array::from_fn(|word| GateKind::Mux.eval([enable[word], held[word], next[word]]))
        }));
        for (&[flop, ..], &value) in self.flops.iter().zip(&self.latched) {
            self.values[flop as usize] = value;
        }
        self.settled_runs = 0;
    }
}
