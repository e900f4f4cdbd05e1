//! Turns generic gates into library cells: technology mapping, buffering and sizing, as one search.
//!
//! Each gate first gets the smallest cells that compute it, and each busy net a tree of buffers. That
//! netlist is right but slow and large. The search then visits every cell many times, and proposes
//! small edits that keep the function: other cells for the same logic, another polarity, another size,
//! a buffer more or less. It keeps an edit that lowers area × period and, less and less often as it
//! goes on, one that raises it a little. That is simulated annealing (Kirkpatrick, Gelatt and Vecchi,
//! 1983). Areas are in gate equivalents (GE), the area of a two-input NAND, and times in ps.
//!
//! | File | Its job |
//! |---|---|
//! | `parameters` | The numbers that steer the search |
//! | `convert`, `graph`, `models` | The netlist and the library as the search holds them |
//! | `aim` | What counts as better |
//! | `annealer` | The loop: propose, price, keep or undo |
//! | `logic_moves`, `fanout_moves` | The edits |
//! | `cut`, `window` | Which function an edit could build, and from which nets |
//! | `recipes`, `matching` | Which cells compute that function |
//! | `cost`, `grid` | What an edit costs, by the library's delay tables |

mod aim;
mod annealer;
mod convert;
mod cost;
mod cut;
mod fanout_moves;
mod graph;
mod grid;
mod logic_moves;
mod matching;
mod models;
mod parameters;
mod recipes;
mod window;

use std::fmt;

use super::library::Library;
use super::mapped::MappedNetlist;
use super::timing::CLOCK_MARGIN;
use crate::netlist::Netlist;
use aim::Aim;
use annealer::Annealer;
use cost::Cost;
use graph::CellGraph;
use models::Models;
use parameters::PARAMETERS;

/// What mapping strives for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The least area, with the clock period only to settle near ties.
    Area,
    /// The least area × period, which is the most throughput per gate.
    #[default]
    Speed,
}

impl Goal {
    /// Every goal.
    pub const ALL: &[Goal] = &[Goal::Area, Goal::Speed];

    /// `area` or `speed`.
    pub const fn name(self) -> &'static str {
        match self {
            Goal::Area => "area",
            Goal::Speed => "speed",
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Maps netlists to the cells of a library, inside its [boundary](Library::boundary) and within its
/// design rules. The same settings always give the same result.
#[derive(Clone, Copy, Debug)]
pub struct Mapper<'a> {
    library: &'a Library,
    goal: Goal,
    period_ns: Option<f64>,
    passes: Option<usize>,
    seed: u64,
    clock_gating: bool,
}

impl<'a> Mapper<'a> {
    /// The passes that `netlist` gets unless [`passes`](Self::passes) says otherwise: 60 for a small
    /// circuit, and fewer for more gates, to bound the time.
    pub fn default_passes(netlist: &Netlist) -> usize {
        let nodes = netlist.nodes().len();
        let (fewest, most) = PARAMETERS.default_passes.into_inner();
        (PARAMETERS.default_visits / nodes.max(1)).clamp(fewest, most)
    }

    /// A mapper for [`Goal::Speed`], with clock gating and seed 0.
    pub fn new(library: &'a Library) -> Self {
        Self {
            library,
            goal: Goal::default(),
            period_ns: None,
            passes: None,
            seed: 0,
            clock_gating: true,
        }
    }

    /// Sets what to strive for.
    #[must_use]
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Sets a clock period to meet, with the margin of [`MappedNetlist::sdc`]. The goal then chooses
    /// among the netlists that do, and if the search finds none, the result is the fastest that it
    /// found.
    #[must_use]
    pub fn period_ns(self, period_ns: f64) -> Self {
        Self {
            period_ns: Some(period_ns),
            ..self
        }
    }

    /// Sets how often the search visits each cell. Time grows in proportion.
    #[must_use]
    pub fn passes(self, passes: usize) -> Self {
        Self {
            passes: Some(passes),
            ..self
        }
    }

    /// Sets the seed of the search.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets whether registers that share an enable get the library's clock gate, if it has one,
    /// in place of a multiplexer each.
    #[must_use]
    pub fn clock_gating(self, clock_gating: bool) -> Self {
        Self {
            clock_gating,
            ..self
        }
    }

    /// Maps, buffers and sizes `netlist`, which may itself be the [netlist](MappedNetlist::netlist) of a
    /// mapped circuit.
    pub fn map(&self, netlist: &Netlist) -> MappedNetlist<'a> {
        self.map_with_progress(netlist, &|| {})
    }

    /// As [`map`](Self::map), calling `on_pass` after each pass.
    pub fn map_with_progress(&self, netlist: &Netlist, on_pass: &dyn Fn()) -> MappedNetlist<'a> {
        let netlist = &*netlist.in_generic_gates();
        let expected_area = netlist.counts().gate_equivalents() * self.library.nand2_area();
        let cost = Cost::new(self.library, expected_area);
        let models = Models::new(self.library, cost.wire_load(1));
        let mut annealer = Annealer::new(&models, cost, self.seed);
        let frame = annealer.import(netlist, self.library, expected_area, self.clock_gating);
        annealer.plant_trees();
        let passes = self.passes.unwrap_or(Self::default_passes(netlist));
        let objective = match self.goal {
            Goal::Area => PARAMETERS.for_area,
            Goal::Speed => PARAMETERS.for_speed,
        };
        let picoseconds = |ns: f64| (ns * 1e3) as f32;
        let export = |graph: &CellGraph<'_>| frame.export(graph, netlist, self.library);
        let timer = |graph: &CellGraph<'_>| picoseconds(export(graph).cautious_period_ns());
        let aim = Aim::new(
            objective,
            self.period_ns.map(|ns| picoseconds(ns / CLOCK_MARGIN)),
        );
        let area = export(&annealer.graph).area();
        annealer.cost.allow_for_ties(&annealer.graph, area);
        annealer.anneal(aim, passes, &timer, on_pass);
        annealer.enforce_rules(self.library.input_driver().is_some());
        export(&annealer.graph)
    }
}
