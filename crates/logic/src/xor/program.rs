//! Straight-line programs of XOR gates.

use std::fmt;

use super::BitMatrix;
use crate::netlist::{BuildError, Builder, Gate, GateKind, Netlist, Node, Signal, Wire};

/// The signals of a program are the wires of its netlist, less the two constants.
const CONSTANTS: usize = 2;

/// A [`Netlist`] of two-input XOR gates, with the level at which each of its inputs arrives.
///
/// Its signals are numbered: first the inputs, and then one for each gate. It prints as a
/// [listing](Netlist::listing), with the inputs `x` and the outputs `y`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    netlist: Netlist,
    pub(super) arrivals: Vec<u32>,
}

fn wire(signal: usize) -> Wire {
    Wire::at(CONSTANTS + signal)
}

impl Program {
    /// A program that has no gates and no outputs yet.
    pub(super) fn new(arrivals: &[u32]) -> Self {
        let mut nodes = Vec::from([false, true].map(Node::Constant));
        nodes.resize(CONSTANTS + arrivals.len(), Node::Input);
        let mut netlist = Netlist::flat("program", nodes);
        netlist.inputs = vec![Signal::at_top("x", (0..arrivals.len()).map(wire).collect())];
        let arrivals = arrivals.to_vec();
        Self { netlist, arrivals }
    }

    /// A program from the values of [`arrivals`](Self::arrivals), [`gates`](Self::gates) and
    /// [`outputs`](Self::outputs) of another. They are not checked.
    #[doc(hidden)]
    pub fn from_parts(
        arrivals: Vec<u32>,
        gates: Vec<[usize; 2]>,
        outputs: Vec<Option<usize>>,
    ) -> Self {
        let mut program = Self::new(&arrivals);
        for [a, b] in gates {
            program.push(a, b);
        }
        program.with_outputs(outputs)
    }

    /// The level at which each input arrives.
    #[doc(hidden)]
    pub fn arrivals(&self) -> &[u32] {
        &self.arrivals
    }

    /// Appends a gate, and returns its signal.
    pub(super) fn push(&mut self, a: usize, b: usize) -> usize {
        let gate = Gate::generic(GateKind::Xor, [wire(a), wire(b), Wire::ZERO]);
        self.netlist.push(Node::Gate(gate)).index() - CONSTANTS
    }

    /// The program with these signals as its outputs. `None` is an output that is always zero.
    pub(super) fn with_outputs(mut self, signals: Vec<Option<usize>>) -> Self {
        let wires = signals.iter().map(|signal| signal.map_or(Wire::ZERO, wire));
        self.netlist.outputs = vec![Signal::at_top("y", wires.collect())];
        self
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.arrivals.len()
    }

    /// The two operands of each gate, which are always earlier signals.
    pub fn gates(&self) -> Vec<[usize; 2]> {
        let operands =
            |(_, gate): (_, Gate)| [0, 1].map(|pin| gate.inputs()[pin].index() - CONSTANTS);
        self.netlist.gates().map(operands).collect()
    }

    /// The signal at each output, or `None` where the output is always zero.
    pub fn outputs(&self) -> Vec<Option<usize>> {
        let wires = self.netlist.output_wires();
        wires
            .map(|wire| wire.index().checked_sub(CONSTANTS))
            .collect()
    }

    /// The number of gates.
    pub fn xor_count(&self) -> usize {
        self.netlist.nodes().len() - CONSTANTS - self.inputs()
    }

    /// A copy of the circuit that is called `name`, with the input port `x` and the output port `y`.
    /// It fails only if the matrix has no rows or no columns, because a port needs at least one bit.
    pub fn to_netlist(&self, name: &str) -> Result<Netlist, BuildError> {
        let mut builder = Builder::new(name);
        let inputs = builder.input("x", self.inputs());
        let outputs = self.apply(&inputs, Wire::ZERO, |a, b| builder.xor(a, b));
        builder.output("y", &outputs);
        builder.finish()
    }

    /// The level at which each output is ready, counting the arrival times of the inputs.
    pub fn output_depths(&self) -> Vec<u32> {
        self.apply(&self.arrivals, 0, |a, b| a.max(b) + 1)
    }

    /// The level at which the last output is ready.
    pub fn depth(&self) -> u32 {
        self.output_depths().into_iter().max().unwrap_or(0)
    }

    /// What the searches make small: the gates, and then the depth.
    pub(super) fn cost(&self) -> (usize, u32) {
        (self.xor_count(), self.depth())
    }

    /// Whether each output is ready by its deadline.
    pub(super) fn meets(&self, deadlines: &[u32]) -> bool {
        self.output_depths()
            .iter()
            .zip(deadlines)
            .all(|(depth, deadline)| depth <= deadline)
    }

    /// Runs the program with `xor` as its gate. An output whose row is empty is `zero`.
    ///
    /// # Panics
    ///
    /// If `inputs` does not hold one value for each input.
    pub fn apply<T: Copy>(&self, inputs: &[T], zero: T, mut xor: impl FnMut(T, T) -> T) -> Vec<T> {
        (self.netlist).apply(inputs, [zero; 2], |_, [a, b, _]| xor(a, b))
    }

    /// Whether the program equals `matrix`. Both are linear, so comparing them on each single input bit
    /// proves it for all inputs.
    pub fn computes(&self, matrix: &BitMatrix) -> bool {
        self.matrix() == *matrix
    }

    /// The matrix that the program computes.
    pub fn matrix(&self) -> BitMatrix {
        let units: Vec<u128> = (0..self.inputs()).map(|i| 1 << i).collect();
        BitMatrix {
            inputs: self.inputs(),
            rows: self.apply(&units, 0, |a, b| a ^ b),
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.netlist.listing())
    }
}
