//! Takes table gates apart into generic gates, for the code that knows only those.

use std::borrow::Cow;

use super::node_list::NodeList;
use super::{BlockId, GateKind, Netlist, Node, Wire};
use crate::truth::{self, Truth};

impl Netlist {
    /// The same circuit without table gates. It keeps the ports, blocks and registers, and is this
    /// netlist itself if that has generic gates only. Otherwise its wires have new numbers.
    pub fn in_generic_gates(&self) -> Cow<'_, Netlist> {
        self.lowered()
            .map_or(Cow::Borrowed(self), |(mut netlist, _)| {
                netlist.tidy();
                Cow::Owned(netlist)
            })
    }

    /// A netlist of generic gates, with the wire in it for each wire here, or `None` if this is one
    /// already. In it, the only constants are [`Wire::ZERO`] and [`Wire::ONE`].
    pub(crate) fn lowered(&self) -> Option<(Netlist, Vec<Wire>)> {
        let is_generic = |node: &Node| match node {
            Node::Gate(gate) => gate.kind().is_some(),
            Node::Constant(_) => false,
            Node::Input | Node::Register { .. } => true,
        };
        if self.nodes[2..].iter().all(is_generic) {
            return None;
        }
        let (mut list, mut copies) = (NodeList::new(), Vec::<Wire>::new());
        for (&node, &block) in self.nodes.iter().zip(&self.owners) {
            copies.push(match node {
                Node::Constant(value) => Wire::constant(value),
                Node::Gate(gate) => {
                    let gate = gate.map_wires(|wire| copies[wire.index()]);
                    match gate.kind() {
                        Some(_) => list.copy(block, gate),
                        None => list.function(block, gate.truth_table(), gate.inputs()),
                    }
                }
                Node::Input | Node::Register { .. } => list.push(block, node),
            });
        }
        list.rename_register_inputs(|wire| copies[wire.index()]);
        let mut netlist = Netlist {
            nodes: list.nodes,
            owners: list.owners,
            blocks: self.blocks.clone(),
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            signals: self.signals.clone(),
            drawing: None,
        };
        netlist.rename_signals(|wire| Some(copies[wire.index()]));
        Some((netlist, copies))
    }
}

impl NodeList {
    /// Builds `function` from its two halves: what it is when the last input is low, and when high.
    fn function(&mut self, block: BlockId, function: Truth, inputs: &[Wire]) -> Wire {
        let Some((&last, rest)) = inputs.split_last() else {
            return Wire::constant(function & 1 == 1);
        };
        let [low, high] = [false, true].map(|value| truth::cofactor(function, rest.len(), value));
        // One half is enough if the other is a constant, or the same, or its complement.
        let (kind, half) = match (low, high) {
            _ if low == high => return self.function(block, low, rest),
            (0, _) => (GateKind::And, high),
            (Truth::MAX, _) => (GateKind::Nand, !high),
            (_, 0) => (GateKind::Nor, !low),
            (_, Truth::MAX) => (GateKind::Or, low),
            _ if low == !high && low & 1 == 0 => (GateKind::Xor, low),
            _ if low == !high => (GateKind::Xnor, high),
            _ => {
                let [low, high] = [low, high].map(|half| self.function(block, half, rest));
                return self.gate(block, GateKind::Mux, [last, low, high]);
            }
        };
        let half = self.function(block, half, rest);
        self.gate(block, kind, [half, last, Wire::ZERO])
    }
}
