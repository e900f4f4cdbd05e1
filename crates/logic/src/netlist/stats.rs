//! Size and depth of a netlist, counted in generic gates. A table gate counts as the generic gates that
//! it is taken apart into.

use std::collections::BTreeMap;

use super::{BlockId, GateKind, Netlist, Node, Wire};

const FLIP_FLOP_GE: f64 = 17.0 / 3.0;

impl GateKind {
    /// Area in gate equivalents (two-input NANDs), in the proportions of the NanGate 45 nm cells.
    pub fn gate_equivalents(self) -> f64 {
        match self {
            GateKind::Not => 2.0 / 3.0,
            GateKind::Nand | GateKind::Nor => 1.0,
            GateKind::And | GateKind::Or => 4.0 / 3.0,
            GateKind::Xor | GateKind::Xnor => 2.0,
            GateKind::Mux => 7.0 / 3.0,
        }
    }
}

/// How many gates and flip-flops a part of a circuit has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GateCounts {
    /// Combinational gates by kind.
    pub gates: BTreeMap<GateKind, usize>,
    /// All flip-flops.
    pub flip_flops: usize,
    /// Those of the flip-flops that have an enable.
    pub holding_flip_flops: usize,
}

impl GateCounts {
    /// The number of gates of one kind.
    pub fn of(&self, kind: GateKind) -> usize {
        self.gates.get(&kind).copied().unwrap_or(0)
    }

    /// The number of combinational gates.
    pub fn total(&self) -> usize {
        self.gates.values().sum()
    }

    /// Area before buffering. A flip-flop is 5.67, and its enable counts as a multiplexer.
    pub fn gate_equivalents(&self) -> f64 {
        let gates = self
            .gates
            .iter()
            .map(|(kind, &count)| kind.gate_equivalents() * count as f64);
        gates.sum::<f64>()
            + FLIP_FLOP_GE * self.flip_flops as f64
            + GateKind::Mux.gate_equivalents() * self.holding_flip_flops as f64
    }

    fn add(&mut self, node: &Node) {
        match node {
            Node::Gate(gate) => *self.gates.entry(gate.generic_kind()).or_default() += 1,
            Node::Register { enable, .. } => {
                self.flip_flops += 1;
                self.holding_flip_flops += usize::from(*enable != Wire::ONE);
            }
            Node::Constant(_) | Node::Input => {}
        }
    }
}

/// One row of [`Netlist::block_counts`]: the blocks of one kind at one place in the hierarchy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockCounts {
    /// The blocks' kind.
    pub kind: String,
    /// 0 for the top block, 1 for its children, and so on.
    pub level: usize,
    /// How many such blocks there are.
    pub instances: usize,
    /// Their gates together, inner blocks included.
    pub counts: GateCounts,
}

/// The longest chain of gates from a register or input to a register or output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CriticalPath {
    /// The name of the wire at which it starts.
    pub from: String,
    /// The name of the register or output at which it ends.
    pub to: String,
    /// Each gate in order, with the path of its block. An enable counts as a last multiplexer.
    pub gates: Vec<(GateKind, String)>,
}

impl CriticalPath {
    /// The levels of AND, OR, NAND and NOR gates.
    pub fn and_levels(&self) -> usize {
        self.levels(&[GateKind::And, GateKind::Or, GateKind::Nand, GateKind::Nor])
    }

    /// The levels of XOR and XNOR gates.
    pub fn xor_levels(&self) -> usize {
        self.levels(&[GateKind::Xor, GateKind::Xnor])
    }

    /// The levels of two-way selectors.
    pub fn selector_levels(&self) -> usize {
        self.levels(&[GateKind::Mux])
    }

    fn levels(&self, kinds: &[GateKind]) -> usize {
        self.gates
            .iter()
            .filter(|(kind, _)| kinds.contains(kind))
            .count()
    }
}

impl std::fmt::Display for CriticalPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (and, xor, selectors) = (self.and_levels(), self.xor_levels(), self.selector_levels());
        let plural = if selectors == 1 { "" } else { "s" };
        write!(f, "{and} AND + {xor} XOR + {selectors} selector{plural}")
    }
}

/// A rough relative delay: an XOR or a selector takes two simple gates, and an inverter nothing.
fn delay(kind: GateKind) -> u32 {
    match kind {
        GateKind::Not => 0,
        GateKind::And | GateKind::Or | GateKind::Nand | GateKind::Nor => 1,
        GateKind::Xor | GateKind::Xnor | GateKind::Mux => 2,
    }
}

impl Netlist {
    /// The gates of the whole circuit.
    pub fn counts(&self) -> GateCounts {
        let mut counts = GateCounts::default();
        (self.in_generic_gates().nodes.iter()).for_each(|node| counts.add(node));
        counts
    }

    /// The gates of each kind of block, as a tree in depth-first order. Row 0 is the whole circuit.
    pub fn block_counts(&self) -> Vec<BlockCounts> {
        let mut within = vec![GateCounts::default(); self.blocks.len()];
        let generic = self.in_generic_gates();
        for (node, &owner) in generic.nodes.iter().zip(&generic.owners) {
            self.ancestry(owner)
                .for_each(|block| within[block.0].add(node));
        }
        let mut rows = Vec::new();
        self.add_rows(&[BlockId::TOP], 0, &within, &mut rows);
        rows
    }

    fn add_rows(
        &self,
        group: &[BlockId],
        level: usize,
        within: &[GateCounts],
        rows: &mut Vec<BlockCounts>,
    ) {
        let mut counts = GateCounts::default();
        for part in group.iter().map(|block| &within[block.0]) {
            for (&kind, count) in &part.gates {
                *counts.gates.entry(kind).or_default() += count;
            }
            counts.flip_flops += part.flip_flops;
            counts.holding_flip_flops += part.holding_flip_flops;
        }
        if level > 0 && counts == GateCounts::default() {
            return;
        }
        let kind = self.block(group[0]).kind.clone();
        rows.push(BlockCounts {
            kind,
            level,
            instances: group.len(),
            counts,
        });
        let mut children: Vec<BlockId> = group
            .iter()
            .flat_map(|&block| self.children(block))
            .collect();
        while let Some(&first) = children.first() {
            let same_kind = |&block: &BlockId| self.block(block).kind == self.block(first).kind;
            let (alike, rest): (Vec<_>, _) = children.into_iter().partition(same_kind);
            self.add_rows(&alike, level + 1, within, rows);
            children = rest;
        }
    }

    /// The longest path, with an XOR or a selector as slow as two AND-like gates and inverters free.
    pub fn critical_path(&self) -> CriticalPath {
        self.in_generic_gates().longest_path(|_| true)
    }

    /// The longest path among those that end at a flip-flop.
    pub fn critical_register_path(&self) -> CriticalPath {
        self.in_generic_gates().longest_path(|flop| flop.is_some())
    }

    fn longest_path(&self, wanted: impl Fn(Option<Wire>) -> bool) -> CriticalPath {
        let mut arrival = vec![0; self.nodes.len()];
        for (wire, gate) in self.gates() {
            let latest = gate
                .inputs()
                .iter()
                .map(|input| arrival[input.index()])
                .max();
            arrival[wire.index()] = latest.unwrap_or(0) + delay(gate.generic_kind());
        }
        // Each end: the last wire, the flip-flop that reads it, and whether that one holds.
        let outputs = self.output_wires().map(|wire| (wire, None, false));
        let flops = self.registers().flat_map(|(flop, next, enable)| {
            [enable, next].map(|wire| (wire, Some(flop), enable != Wire::ONE))
        });
        let ends = outputs.chain(flops).filter(|&(_, flop, _)| wanted(flop));
        let Some((last, flop, holds)) = ends.max_by_key(|&(wire, _, holds)| {
            arrival[wire.index()] + u32::from(holds) * delay(GateKind::Mux)
        }) else {
            return CriticalPath::default();
        };
        let place = |wire| self.block_path(self.block_of(wire));
        let mut gates: Vec<_> = flop
            .filter(|_| holds)
            .map(|flop| (GateKind::Mux, place(flop)))
            .into_iter()
            .collect();
        let mut wire = last;
        while let Node::Gate(gate) = self.nodes[wire.index()] {
            gates.push((gate.generic_kind(), place(wire)));
            let latest = gate
                .inputs()
                .iter()
                .max_by_key(|input| arrival[input.index()]);
            wire = latest.copied().unwrap_or(Wire::ZERO);
        }
        gates.reverse();
        CriticalPath {
            from: self.wire_name(wire),
            to: self.wire_name(flop.unwrap_or(last)),
            gates,
        }
    }
}
