//! An XOR circuit that can be rewired in place, and that knows every way to rewire each gate.
//!
//! The circuit can be held to a [`Group`] of symmetries. A node then stands for a gate and all its
//! images, so one move rewires them all, and a circulant's circuit has a quarter of the nodes.
//! Without symmetry a node is one gate.
//!
//! This is the searches' own working copy. A `Netlist` has neither symmetries nor the table of sums that
//! makes a move take constant time, so a search turns its graph into one only when it has a result.

mod convert;
mod depth;
mod table;

use self::table::{Table, Value};
use super::matrix::ones;
use super::problem::NO_DEADLINE;
use super::symmetry::Group;
use crate::random::Random;

/// The number of a node. The largest start has fewer than 2^16.
pub(super) type Id = usize;

/// One of the images that a node stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(4))]
pub(super) struct Signal {
    node: u16,
    turn: u16,
}

impl Signal {
    const NONE: Self = Self::new(u16::MAX as Id, 0);

    const fn new(node: Id, turn: usize) -> Self {
        Self {
            node: node as u16,
            turn: turn as u16,
        }
    }

    pub(super) fn node(self) -> Id {
        self.node.into()
    }
}

/// Its operands and pairs are those of its signal at turn 0.
#[derive(Clone, Default)]
struct Node {
    /// `None` for an input.
    operands: Option<[Signal; 2]>,
    /// Every pair of signals that sums to this one.
    pairs: Vec<[Signal; 2]>,
    /// The gates that read this node, once for each operand.
    readers: Vec<u16>,
    /// Its readers, and the outputs that it is.
    uses: u32,
    /// How many of its signals differ. No other node has the value of one.
    size: u32,
    depth: u32,
    deadline: u32,
    /// The index in `SumGraph::live`.
    position: usize,
    visit: u64,
}

#[derive(Clone)]
pub(super) struct SumGraph {
    group: Group,
    nodes: Vec<Node>,
    table: Table,
    /// The inputs, then the gates in no order.
    live: Vec<Id>,
    /// The hashes of each live node's signals, packed for the scan in `list_pairs`.
    live_hashes: Vec<u32>,
    free: Vec<Id>,
    arrivals: Vec<u32>,
    inputs: Vec<Signal>,
    input_nodes: usize,
    outputs: Vec<Option<Signal>>,
    xor_count: usize,
    bounded: bool,
    visit: u64,
}

impl SumGraph {
    pub(super) fn gates(&self) -> &[Id] {
        &self.live[self.input_nodes..]
    }

    /// The gates of the whole circuit, images included.
    pub(super) fn xor_count(&self) -> usize {
        self.xor_count
    }

    /// The number of symmetries.
    pub(super) fn order(&self) -> usize {
        self.group.order()
    }

    pub(super) fn operands(&self, gate: Id) -> [Signal; 2] {
        self.nodes[gate].operands.expect("only gates have operands")
    }

    /// Whether `signal` is a gate with just one use.
    pub(super) fn is_private(&self, signal: Signal) -> bool {
        let node = &self.nodes[signal.node()];
        (node.uses == 1) & node.operands.is_some()
    }

    /// Whether `reader` has an image of `gate` as an operand.
    pub(super) fn reads(&self, reader: Signal, gate: Id) -> bool {
        let [a, b] = self.nodes[reader.node()]
            .operands
            .unwrap_or([Signal::NONE; 2]);
        (a.node() == gate) | (b.node() == gate)
    }

    pub(super) fn pairs(&self, id: Id) -> &[[Signal; 2]] {
        &self.nodes[id].pairs
    }

    /// Two signals that sum to `signal`, which must be a gate or be read by one.
    pub(super) fn random_pair(&self, mut signal: Signal, random: &mut Random) -> [Signal; 2] {
        let node = &self.nodes[signal.node()];
        if (node.size as usize) < self.order() {
            // Several turns give this signal, and each turns the pair differently.
            let other = Signal::new(signal.node(), random.below(self.order()));
            if self.are_equal(signal, other) {
                signal = other;
            }
        }
        random
            .pick(&node.pairs)
            .map(|member| self.turned(member, signal.turn))
    }

    fn turned(&self, signal: Signal, turn: u16) -> Signal {
        Signal {
            turn: self.group.product(turn, signal.turn),
            ..signal
        }
    }

    pub(super) fn are_equal(&self, a: Signal, b: Signal) -> bool {
        a.node == b.node && self.table.value(a) == self.table.value(b)
    }

    fn sum(&self, [a, b]: [Signal; 2], turn: usize) -> Value {
        let value = |signal| self.table.value(self.turned(signal, turn as u16));
        value(a) ^ value(b)
    }

    pub(super) fn find_sum(&self, a: Signal, b: Signal) -> Option<Signal> {
        self.table.find(self.table.value(a) ^ self.table.value(b))
    }

    /// The gates that a new node `a + b` would stand for.
    pub(super) fn size_of_sum(&self, a: Signal, b: Signal) -> usize {
        if self.order() == 1 {
            return 1;
        }
        let sum = self.sum([a, b], 0);
        let repeats = (1..self.order()).filter(|&turn| self.sum([a, b], turn) == sum);
        self.order() / (1 + repeats.count())
    }

    /// The gates that go if `gate` reads only `kept`. It overlooks those with several readers that
    /// all go, which is rare.
    pub(super) fn freed_by(&self, gate: Id, kept: &[Signal]) -> usize {
        let [a, b] = self.operands(gate);
        let freed = |operand: Signal, uses| {
            let node = &self.nodes[operand.node()];
            if node.uses != uses
                || node.operands.is_none()
                || kept.iter().any(|signal| signal.node == operand.node)
            {
                return 0;
            }
            node.size as usize + self.freed_by(operand.node(), kept)
        };
        if a.node == b.node {
            freed(a, 2)
        } else {
            freed(a, 1) + freed(b, 1)
        }
    }

    fn add_node(&mut self, value: impl Fn(&Self, usize) -> Value, depth: u32) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        });
        let mut size = 0;
        for turn in 0..self.order() {
            let value = value(self, turn);
            size += u32::from(self.table.insert(Signal::new(id, turn), value));
            self.live_hashes.push(value.hash);
        }
        let node = &mut self.nodes[id];
        (node.size, node.depth, node.deadline) = (size, depth, NO_DEADLINE);
        node.position = self.live.len();
        self.live.push(id);
        id
    }

    /// The signal `a + b`, which must not be zero. It is added if it is not there.
    pub(super) fn find_or_add(&mut self, a: Signal, b: Signal) -> Signal {
        self.find_sum(a, b).unwrap_or_else(|| {
            let depth = self.depth_of_sum(a, b);
            let gate = self.add_node(|graph, turn| graph.sum([a, b], turn), depth);
            self.xor_count += self.nodes[gate].size as usize;
            self.connect(gate, [a, b]);
            self.list_pairs(gate);
            Signal::new(gate, 0)
        })
    }

    /// Finds the pairs that sum to a new gate, and tells their members of it.
    fn list_pairs(&mut self, gate: Id) {
        let (new, order) = (Signal::new(gate, 0), self.order());
        let hash = self.table.value(new).hash;
        for first in (0..self.live_hashes.len()).step_by(64) {
            let batch = &self.live_hashes[first..self.live_hashes.len().min(first + 64)];
            for index in ones(self.table.may_hold(hash, batch).into()).map(|bit| first + bit) {
                let x = match order {
                    1 => Signal::new(self.live[index], 0),
                    _ => Signal::new(self.live[index / order], index % order),
                };
                let is_after_x = |y: &Signal| (x.node, x.turn) < (y.node, y.turn);
                let Some(y) = self.find_sum(new, x).filter(is_after_x) else {
                    continue;
                };
                if order > 1 && self.table.find(self.table.value(x)) != Some(x) {
                    continue;
                }
                self.nodes[gate].pairs.push([x, y]);
                for (member, other) in [(x, y), (y, x)] {
                    if member.node != new.node {
                        let back = self.group.inverse(member.turn);
                        let pair = [new, other].map(|signal| self.turned(signal, back));
                        self.nodes[member.node()].pairs.push(pair);
                    }
                }
            }
        }
    }

    /// Gives `gate` new operands, or none, and returns the old ones, which may now be unused.
    fn set_operands(&mut self, gate: Id, operands: Option<[Signal; 2]>) -> Option<[Signal; 2]> {
        let old = std::mem::replace(&mut self.nodes[gate].operands, operands);
        for operand in old.iter().flatten() {
            let node = &mut self.nodes[operand.node()];
            let index = node.readers.iter().position(|&id| id == gate as u16);
            node.readers
                .swap_remove(index.expect("a gate reads its operands"));
            node.uses -= 1;
        }
        for operand in operands.iter().flatten() {
            let node = &mut self.nodes[operand.node()];
            node.readers.push(gate as u16);
            node.uses += 1;
        }
        old
    }

    fn connect(&mut self, gate: Id, operands: [Signal; 2]) -> Option<[Signal; 2]> {
        let old = self.set_operands(gate, Some(operands));
        self.set_depth(gate, self.depth_of_sum(operands[0], operands[1]));
        old
    }

    /// Gives `gate` new operands, and removes the gates that this leaves unused.
    pub(super) fn rewire(&mut self, gate: Id, operands: [Signal; 2]) {
        let old = self.connect(gate, operands);
        self.remove_unused(old);
    }

    /// The second is held while the first goes, so that the order of removal is fixed.
    fn remove_unused(&mut self, operands: Option<[Signal; 2]>) {
        if let Some([a, b]) = operands {
            self.nodes[b.node()].uses += 1;
            self.remove_if_unused(a.node());
            self.nodes[b.node()].uses -= 1;
            self.remove_if_unused(b.node());
        }
    }

    fn remove_if_unused(&mut self, id: Id) {
        if self.nodes[id].uses > 0 || self.nodes[id].operands.is_none() {
            return;
        }
        while let Some(pair) = self.nodes[id].pairs.pop() {
            for member in pair.into_iter().filter(|member| member.node() != id) {
                let pairs = &mut self.nodes[member.node()].pairs;
                pairs.retain(|[x, y]| x.node() != id && y.node() != id);
            }
        }
        let (position, order) = (self.nodes[id].position, self.order());
        for turn in (0..order).rev() {
            self.table.remove(Signal::new(id, turn));
            self.live_hashes.swap_remove(position * order + turn);
        }
        self.live.swap_remove(position);
        if let Some(&moved) = self.live.get(position) {
            self.nodes[moved].position = position;
        }
        self.free.push(id);
        self.xor_count -= self.nodes[id].size as usize;
        let operands = self.set_operands(id, None);
        self.remove_unused(operands);
    }
}
