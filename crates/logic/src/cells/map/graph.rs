//! The netlist under optimisation, with edits that can be undone.
//!
//! This is the search's own working copy, and never leaves it. A `Netlist` keeps its gates in order and
//! does not know their readers, so each of the millions of edits would have to walk through all of it.

use super::models::{DEAD, INPUT, Kind, Model, ModelId, Models};
use crate::truth::MAX_VARIABLES;

/// A node, and the net that it drives.
pub(super) type Id = usize;

/// The ideal clock. Spare inputs point here, so the arcs of a model without pins start from it.
pub(super) const CLOCK: Id = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Node {
    pub(super) model: ModelId,
    inputs: [u32; MAX_VARIABLES],
}

impl Node {
    pub(super) fn new(model: ModelId, inputs: &[Id]) -> Self {
        let inputs = std::array::from_fn(|pin| inputs.get(pin).map_or(CLOCK, |&id| id) as u32);
        Self { model, inputs }
    }

    pub(super) fn input(&self, pin: usize) -> Id {
        self.inputs[pin] as Id
    }

    pub(super) fn inputs(self) -> impl Iterator<Item = Id> + Clone {
        let all = (0..MAX_VARIABLES).map(move |pin| self.input(pin));
        all.take_while(|&id| id != CLOCK)
    }

    pub(super) fn with_model(self, model: ModelId) -> Self {
        Self { model, ..self }
    }

    pub(super) fn with_input(mut self, pin: usize, input: Id) -> Self {
        self.inputs[pin] = input as u32;
        self
    }

    pub(super) fn with_pins_swapped(mut self, a: usize, b: usize) -> Self {
        self.inputs.swap(a, b);
        self
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sink {
    pub(super) node: Id,
    pub(super) pin: usize,
}

pub(super) struct CellGraph<'a> {
    pub(super) models: &'a Models,
    pub(super) nodes: Vec<Node>,
    pub(super) sinks: Vec<Vec<Sink>>,
    /// The nodes that were edited, or whose sinks were, since the last commit, as they were then.
    pub(super) journal: Vec<(Id, Node)>,
    /// One more than each node's position in the journal, or 0.
    journal_entry: Vec<u32>,
    free: Vec<Id>,
}

impl<'a> CellGraph<'a> {
    pub(super) fn new(models: &'a Models) -> Self {
        Self {
            models,
            nodes: vec![Node::new(INPUT, &[])],
            sinks: vec![Vec::new()],
            journal: Vec::new(),
            journal_entry: vec![0],
            free: Vec::new(),
        }
    }

    pub(super) fn model(&self, id: Id) -> &'a Model {
        &self.models[self.nodes[id].model]
    }

    /// The node's position in the journal, if it is there.
    pub(super) fn journal_position(&self, id: Id) -> Option<usize> {
        (self.journal_entry[id] as usize).checked_sub(1)
    }

    pub(super) fn add(&mut self, node: Node) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::new(DEAD, &[]));
            self.sinks.push(Vec::new());
            self.journal_entry.push(0);
            self.nodes.len() - 1
        });
        self.set(id, node);
        id
    }

    pub(super) fn set(&mut self, id: Id, node: Node) {
        let old = self.nodes[id];
        self.note(id);
        for pin in 0..MAX_VARIABLES {
            let (before, after) = (old.input(pin), node.input(pin));
            if before != after || old.model != node.model {
                self.note(before);
                self.note(after);
            }
        }
        self.relink(id, node);
    }

    pub(super) fn reconnect(&mut self, sink: Sink, input: Id) {
        self.set(sink.node, self.nodes[sink.node].with_input(sink.pin, input));
    }

    /// Moves every sink of `from` to `to`.
    pub(super) fn redirect(&mut self, from: Id, to: Id) {
        while let Some(&sink) = self.sinks[from].last() {
            self.reconnect(sink, to);
        }
    }

    /// Removes the gates that the edits so far have left without sinks.
    pub(super) fn prune(&mut self) {
        for position in 0..self.journal.len() {
            self.remove_if_unused(self.journal[position].0);
        }
    }

    pub(super) fn commit(&mut self) {
        for (id, _) in self.journal.drain(..) {
            self.journal_entry[id] = 0;
            if self.nodes[id].model == DEAD {
                self.free.push(id);
            }
        }
    }

    pub(super) fn undo(&mut self) {
        for position in 0..self.journal.len() {
            let (id, old) = self.journal[position];
            self.relink(id, old);
        }
        self.commit();
    }

    /// Every live node but the clock, each after its inputs.
    pub(super) fn order(&self) -> Vec<Id> {
        let mut waiting: Vec<_> = self
            .nodes
            .iter()
            .map(|n| n.inputs().count() as u8)
            .collect();
        let starts = |&id: &Id| waiting[id] == 0 && self.nodes[id].model != DEAD;
        let mut order: Vec<Id> = (CLOCK + 1..self.nodes.len()).filter(starts).collect();
        let mut next = 0;
        while let Some(&id) = order.get(next) {
            next += 1;
            for sink in &self.sinks[id] {
                waiting[sink.node] -= 1;
                if waiting[sink.node] == 0 {
                    order.push(sink.node);
                }
            }
        }
        debug_assert!(
            waiting.iter().all(|&count| count == 0),
            "an edit made a loop"
        );
        order
    }

    /// Returns to an earlier copy of `nodes`.
    pub(super) fn restore(&mut self, nodes: &[Node]) {
        for id in 0..self.nodes.len() {
            self.relink(id, nodes.get(id).copied().unwrap_or(Node::new(DEAD, &[])));
        }
        let dead = |&id: &Id| self.nodes[id].model == DEAD;
        self.free = (0..self.nodes.len()).filter(dead).collect();
    }

    /// The other output of the flip-flop that `id` is an output of.
    pub(super) fn twin(&self, id: Id) -> Option<Id> {
        if self.model(id).kind != Kind::Launch {
            return None;
        }
        let is_first = self.model(id - 1).kind == Kind::Capture;
        let twin = if is_first { id + 1 } else { id - 1 };
        (self.model(twin).kind == Kind::Launch).then_some(twin)
    }

    /// Collects the nets that carry the signal of `id` through buffers, inverters or a flip-flop's
    /// other output, each with whether it is the complement. Stops short of the node `avoid`.
    pub(super) fn relatives(&self, id: Id, avoid: Id, found: &mut Vec<(Id, bool)>) {
        let inverts = |id| self.model(id).family == self.models.inverter;
        let (mut head, mut inverted) = (id, false);
        while self.model(head).is_repeater() {
            inverted ^= inverts(head);
            head = self.nodes[head].input(0);
        }
        found.clear();
        found.push((head, inverted));
        found.extend(self.twin(head).map(|twin| (twin, !inverted)));
        let mut next = 0;
        while let Some(&(parent, inverted)) = found.get(next) {
            next += 1;
            let children = self.sinks[parent].iter().map(|sink| sink.node);
            let repeaters = children.filter(|&id| id != avoid && self.model(id).is_repeater());
            found.extend(repeaters.map(|id| (id, inverted ^ inverts(id))));
        }
    }

    fn remove_if_unused(&mut self, id: Id) {
        if self.sinks[id].is_empty() && self.model(id).kind == Kind::Gate {
            let old = self.nodes[id];
            self.set(id, Node::new(DEAD, &[]));
            old.inputs().for_each(|input| self.remove_if_unused(input));
        }
    }

    fn note(&mut self, id: Id) {
        if id != CLOCK && self.journal_entry[id] == 0 {
            self.journal.push((id, self.nodes[id]));
            self.journal_entry[id] = self.journal.len() as u32;
        }
    }

    fn relink(&mut self, id: Id, node: Node) {
        let old = std::mem::replace(&mut self.nodes[id], node);
        for pin in (0..MAX_VARIABLES).filter(|&pin| old.inputs[pin] != node.inputs[pin]) {
            let sink = Sink { node: id, pin };
            let sinks = &mut self.sinks[old.input(pin)];
            if let Some(position) = sinks.iter().rposition(|&other| other == sink) {
                sinks.swap_remove(position);
            }
            if node.input(pin) != CLOCK {
                self.sinks[node.input(pin)].push(sink);
            }
        }
    }
}
