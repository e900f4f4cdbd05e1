//! Finds other nets nearby from which a gate's function can be had, whatever the present wiring.
//!
//! A *window* is the logic between a gate, the *root*, and up to eight nets before it, the *leaves*.
//! Each net in it gets its truth table over the leaves, and any one, two or three of them that combine
//! to the root's table can replace the root's inputs. `resubstitution` finds those. That merges
//! duplicates again, and notices that terms of an XOR network cancel.

use super::cut::Cut;
use super::graph::{CellGraph, Id};
use super::models::Kind;
use super::parameters::PARAMETERS;
use crate::random::Random;
use crate::resubstitution::{Network, Resubstitution, Table, Target};
use crate::truth::{self, MAX_VARIABLES, Truth, VARIABLE};

/// A [`Table`] holds a function of this many leaves. The last two select its word.
const MAX_LEAVES: usize = 8;

/// A net of the window by its position there, or its complement.
#[derive(Clone, Copy)]
struct Literal {
    position: u8,
    inverted: bool,
}

/// The nets of a window, each with its function of the leaves.
struct Nets<'a>(&'a [(Id, Table)]);

impl Nets<'_> {
    fn id(&self, literal: Literal) -> Id {
        self.0[usize::from(literal.position)].0
    }
}

impl Network for Nets<'_> {
    type Signal = Literal;

    fn table(&self, literal: Literal) -> Table {
        (self.0[usize::from(literal.position)].1).inverted_if(literal.inverted)
    }

    fn inverted_if(mut literal: Literal, invert: bool) -> Literal {
        literal.inverted ^= invert;
        literal
    }
}

/// A cone under one root, and the other gates that hang on the same leaves.
#[derive(Default)]
pub(super) struct Window {
    leaves: Vec<Id>,
    /// The root first.
    cone: Vec<Id>,
    /// Each net but the root whose function is known.
    nets: Vec<(Id, Table)>,
    /// By node: its position in `nets`, valid if the entry there names it.
    positions: Vec<u8>,
    search: Resubstitution<Literal>,
}

impl Window {
    /// A random one of the other ways to make `root` from one, two or three nets.
    pub(super) fn alternative(
        &mut self,
        graph: &CellGraph<'_>,
        root: Id,
        random: &mut Random,
    ) -> Option<Cut> {
        self.grow(graph, root, random);
        let target = Target::exactly(self.evaluate(graph, root));
        self.nets
            .retain(|&(id, _)| !graph.model(id).is_repeater() || self.leaves.contains(&id));
        let [a, _, c, ..] = VARIABLE;
        let cut = |function, inputs: &[Id]| {
            let cut = Cut::new(root, function, inputs.iter().copied());
            cut.freeing(graph, &self.cone)
        };
        let plain = |position| Literal {
            position,
            inverted: false,
        };
        let (search, nets) = (&mut self.search, Nets(&self.nets));
        search.set_divisors((0..self.nets.len() as u8).map(plain));
        if let Some(equal) = search.equal(&nets, target) {
            return Some(cut(a ^ truth::constant(equal.inverted), &[nets.id(equal)]));
        }
        let source = |mut id: Id| {
            while graph.model(id).is_repeater() {
                id = graph.nodes[id].input(0);
            }
            id
        };
        let is_input = |id| {
            graph.nodes[root]
                .inputs()
                .any(|input| source(input) == source(id))
        };
        let is_new =
            |pair: [Id; 2]| graph.model(root).pins.len() > 2 || !pair.into_iter().all(is_input);
        if let Some((function, pair)) = gate_for(search, &nets, target, is_new, random) {
            return Some(cut(function, &pair));
        }
        let (third, part) = random.pick(&self.nets);
        let (function, [x, y]) = gate_for(
            search,
            &nets,
            target.less(part),
            |_| !is_input(third),
            random,
        )?;
        Some(cut(function ^ c, &[x, y, third]))
    }

    /// Widens the cone, each time by the gate that adds the fewest leaves.
    fn grow(&mut self, graph: &CellGraph<'_>, root: Id, random: &mut Random) {
        self.leaves.clear();
        self.cone.clear();
        let mut next = Some(root);
        while let Some(gate) = next {
            self.leaves.retain(|&leaf| leaf != gate);
            self.cone.push(gate);
            for input in graph.nodes[gate].inputs() {
                if self.is_outside(input) {
                    self.leaves.push(input);
                }
            }
            let gates = self
                .leaves
                .iter()
                .filter(|&&leaf| graph.model(leaf).kind == Kind::Gate);
            let added = |leaf: Id| {
                graph.nodes[leaf]
                    .inputs()
                    .filter(|&id| self.is_outside(id))
                    .count()
            };
            next = (gates.map(|&leaf| (added(leaf), leaf)))
                .filter(|entry| {
                    self.leaves.len() - 1 + entry.0 <= MAX_LEAVES
                        && self.cone.len() < PARAMETERS.window_gates
                })
                .min_by_key(|entry| {
                    PARAMETERS.window_leaf_weight * entry.0 + random.below(PARAMETERS.window_noise)
                })
                .map(|entry| entry.1);
        }
    }

    fn is_outside(&self, id: Id) -> bool {
        !self.leaves.contains(&id) && !self.cone.contains(&id)
    }

    /// Finds the functions of all nets that depend on the leaves alone, and returns the root's.
    fn evaluate(&mut self, graph: &CellGraph<'_>, root: Id) -> Table {
        self.nets.clear();
        self.positions.resize(graph.nodes.len(), 0);
        for index in 0..self.leaves.len() {
            let leaf = self.leaves[index];
            let function = Table(std::array::from_fn(|word| match VARIABLE.get(index) {
                Some(&variable) => variable,
                None => truth::constant(word >> (index - MAX_VARIABLES) & 1 == 1),
            }));
            if self.function(leaf).is_none() {
                self.insert(leaf, function);
                if let Some(twin) = graph.twin(leaf) {
                    self.insert(twin, !function);
                }
            }
        }
        let target = self.evaluate_cone(graph, root);
        let mut next = 0;
        while next < self.nets.len() && self.nets.len() < PARAMETERS.window_nets {
            let sinks = &graph.sinks[self.nets[next].0];
            for sink in sinks
                .iter()
                .filter(|_| sinks.len() <= PARAMETERS.window_fanout)
            {
                let id = sink.node;
                let mut inputs = graph.nodes[id].inputs();
                let is_new =
                    id != root && graph.model(id).kind == Kind::Gate && self.function(id).is_none();
                if is_new && inputs.all(|input| self.function(input).is_some()) {
                    let function = self.evaluate_cone(graph, id);
                    self.insert(id, function);
                }
            }
            next += 1;
        }
        target
    }

    fn evaluate_cone(&mut self, graph: &CellGraph<'_>, gate: Id) -> Table {
        let mut inputs = [Table::default(); MAX_VARIABLES];
        for (slot, input) in inputs.iter_mut().zip(graph.nodes[gate].inputs()) {
            *slot = self.function(input).unwrap_or_else(|| {
                let function = self.evaluate_cone(graph, input);
                self.insert(input, function);
                function
            });
        }
        let model = graph.model(gate);
        Table(std::array::from_fn(|word| {
            truth::compose(
                model.function,
                &inputs.map(|input| input.0[word])[..model.pins.len()],
            )
        }))
    }

    fn function(&self, id: Id) -> Option<Table> {
        let entry = self.nets.get(usize::from(self.positions[id]))?;
        (entry.0 == id).then_some(entry.1)
    }

    fn insert(&mut self, id: Id, function: Table) {
        self.positions[id] = self.nets.len() as u8;
        self.nets.push((id, function));
    }
}

/// A random one of the `wanted` pairs of nets from which one gate makes `target`, and its function.
fn gate_for(
    search: &mut Resubstitution<Literal>,
    nets: &Nets<'_>,
    target: Target,
    wanted: impl Fn([Id; 2]) -> bool,
    random: &mut Random,
) -> Option<(Truth, [Id; 2])> {
    let (mut choice, mut found) = (None, 0);
    search.every_gate(nets, target, |kind, inputs| {
        let pair = inputs.map(|input| nets.id(input));
        if wanted(pair) {
            // The nth offer replaces the choice one time in n, so all are equally likely.
            found += 1;
            if choice.is_none() || random.one_in(found) {
                let [a, b] = [0, 1].map(|i| VARIABLE[i] ^ truth::constant(inputs[i].inverted));
                choice = Some((kind.eval([a, b, 0]), pair));
            }
        }
    });
    choice
}
