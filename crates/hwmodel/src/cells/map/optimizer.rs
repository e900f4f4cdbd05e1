//! Simulated annealing over the mapped netlist: propose an edit, price it, keep or undo it.

use super::cost::Cost;
use super::graph::{Graph, Id, Node};
use super::models::{Kind, Models};
use super::recipes::Recipes;
use crate::cells::library::WireLoad;
use crate::xor::random::Random;

pub(super) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name)
        .ok()
        .and_then(|v| v.parse().ok())
        .unwrap_or(default)
}

/// What a better cover can hope to save, as a fraction of the period.
const HOPED_SAVING: f32 = 0.025;

pub(super) struct Optimizer<'a> {
    pub(super) graph: Graph<'a>,
    pub(super) cost: Cost,
    pub(super) recipes: Recipes<'a>,
    pub(super) random: Random,
    /// The load of a net with one small sink.
    pub(super) unit_load: [f32; 2],
    /// Scratch space.
    pub(super) relatives: Vec<(Id, bool)>,
    pub(super) new_inverters: Vec<Id>,
    temperature: f32,
    pub(super) chances: usize,
    stats: [[u32; 2]; 12],
}

impl<'a> Optimizer<'a> {
    pub(super) fn new(models: &'a Models, wire_load: &WireLoad, seed: u64) -> Self {
        let inverter = &models[models.small_inverter()];
        Self {
            graph: Graph::new(models),
            cost: Cost::new(wire_load),
            recipes: Recipes::new(models),
            random: Random::new(seed),
            unit_load: inverter.pins[0].map(|pin| pin + wire_load.capacitance(1)),
            relatives: Vec::new(),
            new_inverters: Vec::new(),
            temperature: 0.0,
            chances: knob("CH", 6.0) as usize,
            stats: Default::default(),
        }
    }

    /// Seeks the least area × period^`weight`, and leaves the best netlist that it saw.
    pub(super) fn anneal(&mut self, sweeps: usize, weight: f32, on_sweep: &dyn Fn()) {
        let mut best = (f32::INFINITY, self.graph.nodes.clone());
        let (r0, r1, t0, refreshes) = (
            knob("R0", 60.0),
            knob("R1", 700.0),
            knob("T0", 0.05),
            knob("RF", 4.0) as usize,
        );
        let trace = knob("TRACE", 0.0) > 0.0;
        let (w0, w1) = (knob("W0", 1.2), knob("W1", 1.0));
        let power = knob("RP", 2.0);
        for sweep in 0..sweeps {
            let done = (sweep + 1) as f32 / sweeps as f32;
            let resolution = r0 + (r1 - r0) * done.powf(power);
            self.temperature = t0 * (1.0 - done);
            let order = self.graph.order();
            for batch in order.chunks(order.len().div_ceil(refreshes)) {
                self.cost
                    .refresh(&self.graph, resolution, weight * (w0 + (w1 - w0) * done));
                self.remember(&mut best, weight);
                batch.iter().for_each(|&id| self.visit(id));
            }
            if trace && sweep % (sweeps / 15).max(1) == 0 {
                eprintln!(
                    "{sweep} {} {} {} {}",
                    self.cost.area,
                    self.cost.period,
                    self.cost.overload,
                    1.28e10 / self.cost.area / self.cost.period
                );
            }
            on_sweep();
        }
        if trace {
            eprintln!("{:?}", self.stats);
        }
        self.cost.refresh(&self.graph, 1.0, weight);
        self.remember(&mut best, weight);
        self.graph.restore(&best.1);
    }

    fn remember(&self, best: &mut (f32, Vec<Node>), weight: f32) {
        let score = (self.cost.area + self.cost.overload) * self.cost.period.powf(weight.min(1.0));
        if score < best.0 {
            *best = (score, self.graph.nodes.clone());
        }
    }

    fn visit(&mut self, id: Id) {
        self.cost.update(&self.graph, id);
        match self.graph.model(id).kind {
            Kind::Gate => {
                let depth = self.random.pick(&[0, 1, 1, 1, 2, 2, 3]);
                let invert = self.random.one_in(2);
                self.attempt(usize::from(invert), id, |this| {
                    this.rewrite(id, depth, invert)
                });
                self.attempt(2, id, |this| this.flip(id));
                match self.random.below(2) {
                    1 => self.attempt(3, id, |this| this.swap_pins(id)),
                    _ => self.attempt(4, id, |this| this.relocate(id)),
                }
                self.attempt(5, id, |this| this.resize(id));
                self.attempt(6, id, |this| this.dissolve(id));
                self.attempt(7, id, |this| this.split(id));
            }
            Kind::Launch | Kind::Source => {
                self.attempt(8, id, |this| this.dissolve(id));
                self.attempt(9, id, |this| this.split(id));
            }
            Kind::Capture => {
                self.attempt(10, id, |this| this.relocate(id));
                self.attempt(11, id, |this| this.resize_flip_flop(id));
            }
            Kind::End => self.attempt(10, id, |this| this.relocate(id)),
            Kind::Dead | Kind::Absent => {}
        }
    }

    fn attempt(&mut self, k: usize, id: Id, edit: impl FnOnce(&mut Self)) {
        if self.graph.model(id).kind == Kind::Dead {
            return;
        }
        edit(self);
        if !self.graph.journal.is_empty() {
            // Roughly exponential, as the Metropolis rule asks.
            let chance = self.uniform();
            let tolerance = self.temperature * chance / (1.0 - chance).sqrt();
            let kept = self.cost.settle(&mut self.graph, tolerance);
            self.stats[k][0] += 1;
            self.stats[k][1] += u32::from(kept);
        }
    }

    /// Adds a node, timed as if it drove `load` so that later estimates can build on it.
    pub(super) fn add(&mut self, node: Node, load: [f32; 2]) -> Id {
        let id = self.graph.add(node);
        self.cost.make_room(&self.graph);
        self.cost.arrivals[id] = self.cost.of_node(&self.graph, node, load);
        self.cost.demands[id] = Default::default();
        self.cost.load_prices[id] = 0.0;
        id
    }

    /// The most area, in GE, that a faster or stronger version of a node could be worth.
    pub(super) fn prospect(&self, id: Id) -> f32 {
        let arrival = &self.cost.arrivals[id];
        let urgency = self.cost.urgency(&self.cost.demands[id], arrival);
        let saving = urgency * self.cost.period * HOPED_SAVING;
        saving.max(self.cost.load_prices[id] * arrival.load[1] / 2.0)
            + super::cost::overload(self.graph.model(id), arrival.load)
    }

    /// A random number from 0 up to 1.
    pub(super) fn uniform(&mut self) -> f32 {
        (self.random.next() >> 40) as f32 / (1 << 24) as f32
    }
}
