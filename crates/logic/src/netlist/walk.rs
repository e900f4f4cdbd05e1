//! Walks through a netlist: forwards on values of any type, and back from a wire to its sources.

use std::collections::BTreeSet;

use super::{GateKind, Netlist, Node, Wire};

impl Netlist {
    /// Runs a circuit without flip-flops on anything that holds values, such as words, the wires of a
    /// builder or the shares of a secret.
    ///
    /// `inputs` has the bits of the input ports, one port after another, and the result has those of
    /// the outputs. `constants` stand for 0 and 1. `gate` is called for each
    /// [generic gate](Self::in_generic_gates) in order, with the constant 0 on its spare inputs.
    ///
    /// ```
    /// use hadamix_logic::netlist::{Builder, GateKind};
    ///
    /// let mut b = Builder::new("half_adder");
    /// let x = b.input("x", 2);
    /// let sum = [b.xor(x[0], x[1]), b.and(x[0], x[1])];
    /// b.output("sum", &sum);
    /// let sums = b.finish()?.apply(&[0b1100u8, 0b1010], [0, !0], GateKind::eval);
    /// assert_eq!(sums, [0b0110, 0b1000]);
    /// # Ok::<(), hadamix_logic::netlist::BuildError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the circuit has a flip-flop, or `inputs` does not hold one value for each input bit.
    pub fn apply<T: Copy>(
        &self,
        inputs: &[T],
        constants: [T; 2],
        mut gate: impl FnMut(GateKind, [T; 3]) -> T,
    ) -> Vec<T> {
        let netlist = self.in_generic_gates();
        let mut values = vec![constants[0]; netlist.nodes.len()];
        values[Wire::ONE.index()] = constants[1];
        let width: usize = self.inputs.iter().map(|port| port.wires.len()).sum();
        assert_eq!(inputs.len(), width, "one value for each input");
        for (wire, &value) in netlist.input_wires().zip(inputs) {
            values[wire.index()] = value;
        }
        for (at, node) in netlist.nodes.iter().enumerate() {
            match node {
                Node::Gate(step) => {
                    let operands = step.generic_pins().map(|wire| values[wire.index()]);
                    values[at] = gate(step.generic_kind(), operands);
                }
                Node::Register { .. } => panic!("a circuit with flip-flops needs a simulator"),
                Node::Constant(_) | Node::Input => {}
            }
        }
        let outputs = netlist.output_wires();
        outputs.map(|wire| values[wire.index()]).collect()
    }

    /// The bits of the input ports, one port after another.
    pub(crate) fn input_wires(&self) -> impl Iterator<Item = Wire> {
        self.inputs.iter().flat_map(|port| &port.wires).copied()
    }

    /// The bits of the output ports, one port after another.
    pub(crate) fn output_wires(&self) -> impl Iterator<Item = Wire> {
        self.outputs.iter().flat_map(|port| &port.wires).copied()
    }

    /// The inputs and flip-flops from which a path of gates leads to `wire`, in order. A glitch on
    /// `wire` can depend on any of them.
    pub fn fan_in(&self, wire: Wire) -> Vec<Wire> {
        self.fan_in_until(wire, |_| false)
    }

    /// As [`fan_in`](Self::fan_in), but a path also ends at any wire that `is_end`.
    pub(crate) fn fan_in_until(&self, wire: Wire, is_end: impl Fn(Wire) -> bool) -> Vec<Wire> {
        let (mut pending, mut found) = (BTreeSet::from([wire]), Vec::new());
        // The latest first, so that no wire is met again once it is done.
        while let Some(wire) = pending.pop_last() {
            match self.node(wire) {
                Node::Constant(_) => {}
                Node::Gate(gate) if !is_end(wire) => pending.extend(gate.inputs()),
                _ => found.push(wire),
            }
        }
        found.reverse();
        found
    }
}
