//! A growing list of nodes that folds constants and shares equal gates as they are added.

use std::collections::HashMap;

use super::{BlockId, Gate, GateKind, Node, Wire};

#[derive(Clone, Debug)]
pub(super) struct NodeList {
    pub(super) nodes: Vec<Node>,
    pub(super) owners: Vec<BlockId>,
    pub(super) depths: Vec<u32>,
    /// Gates are shared within a block only, so that equal blocks stay equal.
    known: HashMap<(BlockId, GateKind, [Wire; 3]), Wire>,
}

impl NodeList {
    pub(super) fn new() -> NodeList {
        NodeList {
            nodes: vec![Node::Constant(false), Node::Constant(true)],
            owners: vec![BlockId::TOP; 2],
            depths: vec![0; 2],
            known: HashMap::new(),
        }
    }

    pub(super) fn push(&mut self, block: BlockId, node: Node) -> Wire {
        let depth = match node {
            Node::Gate(gate) => {
                let latest = gate
                    .inputs()
                    .iter()
                    .map(|wire| self.depths[wire.index()])
                    .max();
                latest.unwrap_or(0)
                    + u32::from(node.inverted().is_none() && !gate.is_feed_through())
            }
            _ => 0,
        };
        self.nodes.push(node);
        self.owners.push(block);
        self.depths.push(depth);
        Wire::at(self.nodes.len() - 1)
    }

    /// A flip-flop may read a later wire, so a copy of it keeps its old inputs until all wires are copied.
    pub(super) fn rename_register_inputs(&mut self, rename: impl Fn(Wire) -> Wire) {
        for node in &mut self.nodes {
            if matches!(node, Node::Register { .. }) {
                *node = node.map_wires(&rename);
            }
        }
    }

    /// Adds a gate of another list, whose pins have been renamed. A table gate stays as it is.
    pub(super) fn copy(&mut self, block: BlockId, gate: Gate) -> Wire {
        match gate.kind() {
            Some(kind) => self.gate(block, kind, gate.generic_pins()),
            None => self.push(block, Node::Gate(gate)),
        }
    }

    pub(super) fn gate(&mut self, block: BlockId, kind: GateKind, [a, b, c]: [Wire; 3]) -> Wire {
        match kind {
            GateKind::Not => self.not(block, a),
            GateKind::Mux => self.mux(block, a, b, c),
            _ => self.binary(block, kind, a, b),
        }
    }

    fn shared(&mut self, block: BlockId, kind: GateKind, pins: [Wire; 3]) -> Wire {
        let mut sorted = pins;
        if kind.arity() == 2 {
            sorted[..2].sort();
        }
        if let Some(&wire) = self.known.get(&(block, kind, sorted)) {
            return wire;
        }
        let wire = self.push(block, Node::Gate(Gate::generic(kind, pins)));
        self.known.insert((block, kind, sorted), wire);
        wire
    }

    /// The input of the inverter that drives `wire`, if `block` holds one.
    fn inverted(&self, block: BlockId, wire: Wire) -> Option<Wire> {
        let source = self.nodes[wire.index()].inverted();
        source.filter(|_| self.owners[wire.index()] == block)
    }

    fn not(&mut self, block: BlockId, a: Wire) -> Wire {
        let folded = a.as_constant().map(|value| Wire::constant(!value));
        let folded = folded.or(self.inverted(block, a));
        folded.unwrap_or_else(|| self.shared(block, GateKind::Not, [a, Wire::ZERO, Wire::ZERO]))
    }

    fn binary(&mut self, block: BlockId, kind: GateKind, a: Wire, b: Wire) -> Wire {
        let eval = |x: bool, y: bool| kind.eval([x, y, false]);
        let opposite = self.inverted(block, a) == Some(b) || self.inverted(block, b) == Some(a);
        // With one free input left, the gate is a constant, a wire or an inverter.
        let (free, outputs) = match (a.as_constant(), b.as_constant()) {
            (Some(x), _) => (b, [eval(x, false), eval(x, true)]),
            (_, Some(y)) => (a, [eval(false, y), eval(true, y)]),
            _ if a == b => (a, [eval(false, false), eval(true, true)]),
            _ if opposite => (a, [eval(false, true), eval(true, false)]),
            _ => return self.absorb_inverters(block, kind, a, b),
        };
        match outputs {
            [false, true] => free,
            [true, false] => self.not(block, free),
            [value, _] => Wire::constant(value),
        }
    }

    fn absorb_inverters(&mut self, block: BlockId, kind: GateKind, a: Wire, b: Wire) -> Wire {
        let mut pins = [a, b, Wire::ZERO];
        if !matches!(kind, GateKind::Xor | GateKind::Xnor) {
            return self.shared(block, kind, pins);
        }
        let mut inverts = kind == GateKind::Xnor;
        for pin in &mut pins[..2] {
            if let Some(source) = self.inverted(block, *pin) {
                *pin = source;
                inverts = !inverts;
            }
        }
        self.shared(
            block,
            if inverts {
                GateKind::Xnor
            } else {
                GateKind::Xor
            },
            pins,
        )
    }

    fn mux(&mut self, block: BlockId, select: Wire, low: Wire, high: Wire) -> Wire {
        match (select.as_constant(), low.as_constant(), high.as_constant()) {
            (Some(true), ..) => high,
            (Some(false), ..) => low,
            _ if low == high => low,
            (_, Some(false), _) => self.binary(block, GateKind::And, select, high),
            (_, _, Some(true)) => self.binary(block, GateKind::Or, select, low),
            (_, Some(true), _) => {
                let deselect = self.not(block, select);
                self.binary(block, GateKind::Or, deselect, high)
            }
            (_, _, Some(false)) => {
                let deselect = self.not(block, select);
                self.binary(block, GateKind::And, deselect, low)
            }
            _ => self.shared(block, GateKind::Mux, [select, low, high]),
        }
    }
}
