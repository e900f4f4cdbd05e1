//! The library as the annealer sees it: one model for each kind of node in its graph.

use super::grid::Grid;
use crate::cells::library::{
    Arc, BUFFER, Cell, DATA_PIN, INVERTER, InputPin, Library, OutputPin, Role, STATE,
};
use crate::sort;
use crate::truth::{self, Truth, VARIABLE};

pub(super) type ModelId = u16;
pub(super) type FamilyId = u16;

/// A node that has been removed.
pub(super) const DEAD: ModelId = 0;
pub(super) const INPUT: ModelId = 1;
pub(super) const OUTPUT: ModelId = 2;
pub(super) const CONSTANT: ModelId = 3;

/// Bounds the work, and the ids, for libraries with very many variants of each cell.
const MAX_SIZES: usize = 16;
const MAX_FAMILIES: usize = 400;
/// An input port with no driving cell may carry this many pins of the smallest inverter.
const INPUT_FANOUT: f32 = 24.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Dead,
    /// An input port or a constant.
    Source,
    Gate,
    /// The data pin of a flip-flop. The next two models, and nodes, are its outputs.
    Capture,
    /// An output of a flip-flop.
    Launch,
    /// An output that this flip-flop does not have.
    Absent,
    /// An output port, or the enable of a clock gate.
    End,
}

pub(super) struct Model {
    pub(super) kind: Kind,
    pub(super) cell: usize,
    /// In gate equivalents.
    pub(super) area: f32,
    pub(super) function: Truth,
    pub(super) family: FamilyId,
    /// The capacitance of each pin, by edge.
    pub(super) pins: Vec<[f32; 2]>,
    /// What each pin asks of the net that it reads.
    pub(super) burdens: Vec<Burden>,
    /// A model without pins starts its arcs at the clock.
    pub(super) arcs: Vec<GridArc>,
    pub(super) max_load: f32,
    pub(super) max_fanout: f32,
    pub(super) max_slew: f32,
    /// For an XOR or XNOR, the other of the two in the nearest size. Changing to it makes up for
    /// the complement of any one pin.
    pub(super) opposite: Option<ModelId>,
}

/// What a net's sinks mean for the library's `max_fanout` and `max_transition`.
#[derive(Clone, Copy)]
pub(super) struct Burden {
    pub(super) fanout: f32,
    pub(super) max_slew: f32,
}

impl Default for Burden {
    fn default() -> Self {
        Self {
            fanout: 0.0,
            max_slew: f32::INFINITY,
        }
    }
}

impl Burden {
    fn of(pin: &InputPin) -> Self {
        Self {
            fanout: pin.fanout_load,
            max_slew: pin.max_slew,
        }
    }
}

pub(super) struct GridArc {
    pub(super) pin: u8,
    pub(super) input_edge: bool,
    pub(super) output_edge: bool,
    pub(super) grid: Grid,
}

/// The cells that compute one function.
pub(super) struct Family {
    pub(super) function: Truth,
    pub(super) arity: usize,
    /// Smallest first.
    pub(super) sizes: Vec<ModelId>,
    /// Pairs of pins that can be exchanged, the faster first.
    pub(super) symmetries: Vec<(usize, usize)>,
}

pub(super) struct Models {
    models: Vec<Model>,
    pub(super) families: Vec<Family>,
    pub(super) inverter: FamilyId,
    pub(super) buffer: Option<FamilyId>,
    /// The [`Kind::Capture`] model of each flip-flop, smallest first.
    pub(super) flip_flops: Vec<ModelId>,
    flip_flop_pins: Option<usize>,
    pub(super) clock_gate: Option<ModelId>,
}

impl std::ops::Index<ModelId> for Models {
    type Output = Model;

    fn index(&self, id: ModelId) -> &Model {
        &self.models[usize::from(id)]
    }
}

impl Model {
    fn bare(kind: Kind) -> Self {
        Self {
            kind,
            cell: 0,
            area: 0.0,
            function: 0,
            family: FamilyId::MAX,
            pins: Vec::new(),
            burdens: Vec::new(),
            arcs: Vec::new(),
            max_load: f32::INFINITY,
            max_fanout: f32::INFINITY,
            max_slew: f32::INFINITY,
            opposite: None,
        }
    }

    /// A model without arcs, under the design rules of `output`.
    fn limited_as(kind: Kind, output: &OutputPin) -> Self {
        Self {
            max_load: output.max_load,
            max_fanout: output.max_fanout,
            max_slew: output.max_slew,
            ..Self::bare(kind)
        }
    }

    /// Whether paths end here.
    pub(super) fn is_endpoint(&self) -> bool {
        matches!(self.kind, Kind::Capture | Kind::End)
    }

    /// Whether this is a buffer or an inverter.
    pub(super) fn is_repeater(&self) -> bool {
        self.kind == Kind::Gate && self.pins.len() == 1
    }
}

impl Models {
    /// `wire` is the capacitance of a wire to one pin.
    pub(super) fn new(library: &Library, wire: f32) -> Self {
        let mut by_area: Vec<_> = library.cells.iter().enumerate().collect();
        sort::by(&mut by_area, |a, b| a.1.area.total_cmp(&b.1.area));
        let inverter = by_area.iter().find(|(_, cell)| cell.computes(INVERTER, 1));
        let unit_load = inverter.map_or(1.0, |(_, cell)| cell.inputs[0].capacitance[1]);
        let ideal = || Model {
            max_load: match unit_load + wire {
                0.0 => f32::INFINITY,
                load => INPUT_FANOUT * load,
            },
            ..Model::bare(Kind::Source)
        };
        let (boundary, input_timing) = (&library.boundary, library.input_timing());
        let input = Model {
            arcs: straight_arcs(|edge, _, load| input_timing(edge, load)),
            ..(library.input_driver())
                .map_or_else(ideal, |pin| Model::limited_as(Kind::Source, pin))
        };
        let output = Model {
            arcs: straight_arcs(|_, _, _| [boundary.output_delay_ps(), 0.0]),
            pins: vec![[boundary.output_load_ff as f32; 2]],
            burdens: vec![Burden {
                fanout: 1.0,
                ..Burden::default()
            }],
            ..Model::bare(Kind::End)
        };
        let mut models = Self {
            models: vec![
                Model::bare(Kind::Dead),
                input,
                output,
                Model::bare(Kind::Source),
            ],
            families: Vec::new(),
            inverter: 0,
            buffer: None,
            flip_flops: Vec::new(),
            flip_flop_pins: None,
            clock_gate: None,
        };
        for (index, cell) in by_area {
            let area = (cell.area / library.nand2_area()) as f32;
            match cell.role {
                Role::Logic if !cell.inputs.is_empty() => models.add_gate(index, cell, area),
                Role::FlipFlop if models.flip_flops.len() < MAX_SIZES => {
                    models.add_flip_flop(index, cell, area);
                }
                Role::ClockGate if models.clock_gate.is_none() => {
                    models.clock_gate = Some(models.push(endpoint(Kind::End, index, cell, area)));
                }
                _ => {}
            }
        }
        models.inverter = models
            .find(INVERTER)
            .expect("every library has an inverter");
        models.buffer = models.find(BUFFER);
        for id in 0..models.models.len() {
            models.models[id].opposite = models.opposite_of(&models.models[id]);
        }
        models
    }

    pub(super) fn family(&self, id: FamilyId) -> &Family {
        &self.families[usize::from(id)]
    }

    pub(super) fn smallest(&self, family: FamilyId) -> ModelId {
        self.family(family).sizes[0]
    }

    pub(super) fn small_inverter(&self) -> ModelId {
        self.smallest(self.inverter)
    }

    pub(super) fn inverter_area(&self) -> f32 {
        self[self.small_inverter()].area
    }

    fn find(&self, function: Truth) -> Option<FamilyId> {
        let position = self.families.iter().position(|f| f.function == function);
        position.map(|index| index as FamilyId)
    }

    fn opposite_of(&self, model: &Model) -> Option<ModelId> {
        let inverts = |pin| truth::negate_variable(model.function, pin) == !model.function;
        (model.pins.len() > 1 && (0..model.pins.len()).all(inverts)).then_some(())?;
        let sizes = self
            .family(self.find(!model.function)?)
            .sizes
            .iter()
            .copied();
        let distance = |size: &ModelId| (self[*size].area - model.area).abs();
        sizes.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn push(&mut self, model: Model) -> ModelId {
        self.models.push(model);
        (self.models.len() - 1) as ModelId
    }

    fn add_gate(&mut self, index: usize, cell: &Cell, area: f32) {
        let output = &cell.outputs[0];
        let family = match self.find(output.function) {
            Some(family) if self.family(family).sizes.len() < MAX_SIZES => family,
            None if self.families.len() < MAX_FAMILIES || cell.inputs.len() <= 2 => {
                self.families.push(Family {
                    function: output.function,
                    arity: cell.inputs.len(),
                    sizes: Vec::new(),
                    symmetries: symmetries(cell),
                });
                (self.families.len() - 1) as FamilyId
            }
            _ => return,
        };
        let model = self.push(Model {
            area,
            family,
            pins: cell.inputs.iter().map(|pin| pin.capacitance).collect(),
            burdens: cell.inputs.iter().map(Burden::of).collect(),
            ..driver(Kind::Gate, index, output)
        });
        self.families[usize::from(family)].sizes.push(model);
    }

    fn add_flip_flop(&mut self, index: usize, cell: &Cell, area: f32) {
        // Larger sizes of the smallest one will do: more pins would only be tied off.
        if cell.inputs.len() != *self.flip_flop_pins.get_or_insert(cell.inputs.len()) {
            return;
        }
        let capture = self.push(endpoint(Kind::Capture, index, cell, area));
        self.flip_flops.push(capture);
        for function in [VARIABLE[STATE], !VARIABLE[STATE]] {
            let output = cell.outputs.iter().find(|pin| pin.function == function);
            self.push(output.map_or(Model::bare(Kind::Absent), |output| {
                driver(Kind::Launch, index, output)
            }));
        }
    }
}

fn driver(kind: Kind, cell: usize, output: &OutputPin) -> Model {
    let key = |arc: &Arc| (arc.input, arc.input_edge, arc.output_edge);
    let mut arcs: Vec<&Arc> = output.arcs.iter().collect();
    sort::by_key(&mut arcs, |arc| key(arc));
    // Arcs that differ only in their conditions merge into the worst of them.
    let merge = |alike: &[&Arc]| GridArc {
        pin: if kind == Kind::Gate {
            alike[0].input as u8
        } else {
            0
        },
        input_edge: alike[0].input_edge == 1,
        output_edge: alike[0].output_edge == 1,
        grid: Grid::sample(|slew, load| {
            alike.iter().fold([0.0f32; 2], |[delay, output_slew], arc| {
                let here = [&arc.delay, &arc.slew].map(|table| table.at(slew, load));
                [delay.max(here[0]), output_slew.max(here[1])]
            })
        }),
    };
    Model {
        cell,
        function: output.function,
        arcs: arcs.chunk_by(|a, b| key(a) == key(b)).map(merge).collect(),
        ..Model::limited_as(kind, output)
    }
}

fn endpoint(kind: Kind, index: usize, cell: &Cell, area: f32) -> Model {
    Model {
        cell: index,
        area,
        pins: vec![cell.inputs[DATA_PIN].capacitance],
        burdens: vec![Burden::of(&cell.inputs[DATA_PIN])],
        arcs: straight_arcs(|edge, slew, _| [cell.setup_time(edge, slew, 0.0), 0.0]),
        ..Model::bare(kind)
    }
}

/// Arcs that keep the edge, with a delay and a slew that depend on it, the slew and the load.
fn straight_arcs(timing: impl Fn(usize, f32, f32) -> [f32; 2]) -> Vec<GridArc> {
    let arc = |edge: bool| GridArc {
        pin: 0,
        input_edge: edge,
        output_edge: edge,
        grid: Grid::sample(|slew, load| timing(usize::from(edge), slew, load)),
    };
    vec![arc(false), arc(true)]
}

fn symmetries(cell: &Cell) -> Vec<(usize, usize)> {
    let (output, arity) = (&cell.outputs[0], cell.inputs.len());
    let load = 2.0 * cell.inputs[0].capacitance[1];
    let delay = |pin| {
        let arcs = output.arcs.iter().filter(|arc| arc.input == pin);
        arcs.map(|arc| arc.delay.at(arc.slew.at(0.0, load), load))
            .fold(0.0, f32::max)
    };
    let mut pins: Vec<usize> = (0..arity).collect();
    sort::by(&mut pins, |&a, &b| delay(a).total_cmp(&delay(b)));
    let mut pairs = Vec::new();
    for (rank, &fast) in pins.iter().enumerate() {
        for &slow in &pins[rank + 1..] {
            let mut swapped = VARIABLE;
            swapped.swap(fast, slow);
            if truth::compose(output.function, &swapped[..arity]) == output.function {
                pairs.push((fast, slow));
            }
        }
    }
    pairs
}
