//! What mapping, timing and power need to know about a cell library.
//!
//! Times are in ps, capacitances in fF, resistances in kΩ, energies in fJ and leakage in nW.
//! A pair indexed by an edge holds the falling edge first.

use std::borrow::Cow;

use super::boundary::{Boundary, BoundaryError};
use super::table::Table;
use super::wires::{GroupName, WireLoad, Wires};
use crate::truth::{Truth, VARIABLE};

/// The variable that stands for what a flip-flop or a clock gate stores.
pub(crate) const STATE: usize = 5;
/// The input of a flip-flop that takes the data, or of a clock gate that takes the enable.
pub(crate) const DATA_PIN: usize = 0;
pub(crate) const CLOCK_PIN: usize = 1;
pub(crate) const NAND2: Truth = !(VARIABLE[0] & VARIABLE[1]);
pub(crate) const INVERTER: Truth = !VARIABLE[0];
pub(crate) const BUFFER: Truth = VARIABLE[0];

/// A library of standard cells: [`Library::generic`], or one read from a Liberty file.
#[derive(Clone, Debug)]
pub struct Library {
    pub(crate) name: String,
    pub(crate) cells: Vec<Cell>,
    pub(crate) volts: f32,
    pub(crate) wires: Wires,
    pub(crate) boundary: Boundary,
    pub(super) units: Units,
    /// The `operating_conditions` for which the figures hold.
    pub(super) conditions: Option<GroupName>,
    pub(super) is_generic: bool,
    pub(super) passed_over: Vec<PassedOver>,
    nand2_area: f64,
}

/// The units in which a library's file, and so its constraints, state times and loads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    pub(super) time_ps: f64,
    pub(super) load_ff: f64,
}

impl Default for Units {
    fn default() -> Self {
        Self {
            time_ps: 1e3,
            load_ff: 1.0,
        }
    }
}

/// A part of a Liberty file that mapping will not use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassedOver {
    pub(super) name: Box<str>,
    pub(super) reason: Cow<'static, str>,
    pub(super) is_faulty: bool,
}

impl PassedOver {
    /// The cell's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Why it is not used.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Whether the cell's description has an error. If not, the cell is of a kind that mapping has no use for.
    pub fn is_faulty(&self) -> bool {
        self.is_faulty
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub(crate) name: String,
    pub(crate) area: f64,
    pub(crate) role: Role,
    pub(crate) inputs: Vec<InputPin>,
    pub(crate) outputs: Vec<OutputPin>,
    /// Leakage in the states where a condition holds.
    pub(crate) leakage_when: Vec<(Truth, f32)>,
    /// Leakage in every other state.
    pub(crate) leakage: f32,
    /// The setup checks on [`DATA_PIN`] by its edge, of which the worst counts.
    pub(crate) setup: [Vec<Table>; 2],
    /// The shortest period of a clock with equal halves that its clock pin takes.
    pub(crate) min_period: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// One output, a function of the inputs; a tie cell has no inputs.
    Logic,
    /// Stores its data at the rising edge.
    FlipFlop,
    /// Latches its enable while the clock is low, and passes the high pulse if it was set.
    ClockGate,
}

#[derive(Clone, Debug)]
pub(crate) struct InputPin {
    pub(crate) name: String,
    pub(crate) capacitance: [f32; 2],
    /// What it counts for in its driver's `max_fanout`.
    pub(crate) fanout_load: f32,
    pub(crate) max_slew: f32,
    /// The level that keeps an unused set, reset or test pin inactive.
    pub(crate) tied: Option<bool>,
    /// Energy of an edge here that changes no output.
    pub(crate) energy: Vec<Energy>,
}

#[derive(Clone, Debug)]
pub(crate) struct OutputPin {
    pub(crate) name: String,
    /// Over the inputs and [`STATE`].
    pub(crate) function: Truth,
    /// The pin's own. The tables and `max_load` allow for it, and so take the rest of the net's load.
    pub(crate) capacitance: f32,
    pub(crate) max_load: f32,
    pub(crate) max_fanout: f32,
    pub(crate) max_slew: f32,
    pub(crate) arcs: Vec<Arc>,
    /// Energy inside the cell of an edge here.
    pub(crate) energy: Vec<Energy>,
}

/// One way in which an edge at an input makes an edge at an output.
#[derive(Clone, Debug)]
pub(crate) struct Arc {
    pub(crate) input: usize,
    pub(crate) input_edge: usize,
    pub(crate) output_edge: usize,
    pub(crate) delay: Table,
    pub(crate) slew: Table,
}

#[derive(Clone, Debug)]
pub(crate) struct Energy {
    /// The input whose change causes the edge.
    pub(crate) input: usize,
    pub(crate) edge: usize,
    /// Entries for one supply are alternatives, and those for different ones add up. A pin's
    /// entries are in order of supply.
    pub(crate) supply: u8,
    pub(crate) when: Truth,
    pub(crate) table: Table,
}

impl OutputPin {
    /// The worst delay and slew of an edge here under `load`, when the cell's inputs have no slew.
    fn response(&self, edge: usize, load: f32) -> [f32; 2] {
        let arcs = self.arcs.iter().filter(|arc| arc.output_edge == edge);
        arcs.fold([0.0; 2], |[delay, slew], arc| {
            [
                delay.max(arc.delay.at(0.0, load)),
                slew.max(arc.slew.at(0.0, load)),
            ]
        })
    }
}

impl Cell {
    /// The setup time of an edge with this slew, before an ideal clock, with `load` on an output.
    pub(crate) fn setup_time(&self, edge: usize, slew: f32, load: f32) -> f32 {
        let times = self.setup[edge].iter();
        let times = times.map(|setup| setup.beside(slew, 0.0, load));
        times.reduce(f32::max).unwrap_or(0.0)
    }

    pub(crate) fn computes(&self, function: Truth, inputs: usize) -> bool {
        self.role == Role::Logic
            && self.inputs.len() == inputs
            && self.outputs[0].function == function
    }
}

impl Library {
    /// Checks that `cells` suffice to build any circuit.
    pub(crate) fn new(
        name: String,
        cells: Vec<Cell>,
        volts: f32,
        wires: Wires,
    ) -> Result<Self, LibraryError> {
        let missing = LibraryError::MissingCell;
        let nands = cells.iter().filter(|cell| cell.computes(NAND2, 2));
        let nand2_area = nands.map(|cell| cell.area).reduce(f64::min);
        let nand2_area = nand2_area.ok_or(missing("two-input NAND gate"))?;
        if !cells.iter().any(|cell| cell.computes(INVERTER, 1)) {
            return Err(missing("inverter"));
        }
        if !cells.iter().any(|cell| cell.role == Role::FlipFlop) {
            return Err(missing("rising-edge D flip-flop"));
        }
        Ok(Self {
            boundary: usual_boundary(&cells, wires.for_area(0.0)),
            units: Units::default(),
            conditions: None,
            name,
            cells,
            volts,
            wires,
            is_generic: false,
            passed_over: Vec::new(),
            nand2_area,
        })
    }

    /// The design around each circuit that is mapped to this library.
    ///
    /// Until it is [set](Self::set_boundary), each input leaves the smallest flip-flop through the
    /// smallest buffer, and each output drives two such buffers and meets that flip-flop's setup time.
    pub fn boundary(&self) -> &Boundary {
        &self.boundary
    }

    /// Sets the design around the circuits that are mapped from now on.
    ///
    /// # Errors
    ///
    /// If the driving cell is no buffer or inverter of this library, or a figure is out of range.
    pub fn set_boundary(&mut self, boundary: Boundary) -> Result<(), BoundaryError> {
        boundary.check()?;
        if let Some(name) = &boundary.driving_cell {
            (self.repeater(name)).ok_or_else(|| BoundaryError::NoSuchDriver(name.clone()))?;
        }
        self.boundary = boundary;
        Ok(())
    }

    fn repeater(&self, name: &str) -> Option<&Cell> {
        let repeats = |cell: &&Cell| cell.computes(BUFFER, 1) || cell.computes(INVERTER, 1);
        self.cells
            .iter()
            .find(|cell| cell.name == name)
            .filter(repeats)
    }

    /// The output of the boundary's driving cell.
    pub(crate) fn input_driver(&self) -> Option<&OutputPin> {
        Some(&self.repeater(self.boundary.driving_cell.as_ref()?)?.outputs[0])
    }

    /// The arrival and slew of an edge at an input, by its load. As in SDC, the input delay holds the
    /// driving cell's own delay, so only the part that the load causes is added.
    pub(crate) fn input_timing(&self) -> impl Fn(usize, f32) -> [f32; 2] {
        let (driver, start) = (self.input_driver(), self.boundary.input_delay_ps());
        move |edge, load| {
            let response = |load| driver.map_or([0.0; 2], |pin| pin.response(edge, load));
            let [delay, slew] = response(load);
            [start + delay - response(0.0)[0], slew]
        }
    }

    /// The name that the library gives itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is [`Library::generic`], which describes no real process.
    pub fn is_generic(&self) -> bool {
        self.is_generic
    }

    /// The cells of its files that mapping will not use, in their order there.
    pub fn passed_over(&self) -> &[PassedOver] {
        &self.passed_over
    }

    /// Whether a cell has this name, be it usable or not.
    pub fn has_cell(&self, name: &str) -> bool {
        self.cells.iter().any(|cell| cell.name == name)
            || self.passed_over.iter().any(|cell| cell.name() == name)
    }

    /// One gate equivalent (GE): the area of the smallest two-input NAND, in the library's unit.
    pub fn nand2_area(&self) -> f64 {
        self.nand2_area
    }
}

/// See [`Library::boundary`]. A library without a buffer makes do with an inverter.
fn usual_boundary(cells: &[Cell], wire_load: &WireLoad) -> Boundary {
    let smallest = |suits: &dyn Fn(&Cell) -> bool| {
        let suitable = cells.iter().filter(|cell| suits(cell));
        suitable.min_by(|a, b| a.area.total_cmp(&b.area))
    };
    let buffer = smallest(&|cell| cell.computes(BUFFER, 1))
        .or_else(|| smallest(&|cell| cell.computes(INVERTER, 1)));
    let flip_flop = smallest(&|cell| cell.role == Role::FlipFlop);
    let (buffer, flip_flop) = buffer.zip(flip_flop).expect("every library has both");

    let worst = |by_edge: &dyn Fn(usize) -> f32| by_edge(0).max(by_edge(1));
    let pin = worst(&|edge| buffer.inputs[0].capacitance[edge]);
    let (one_pin, two_pins) = (pin + wire_load.capacitance(1), 2.0 * pin);
    let clock_to_output = worst(&|edge| flip_flop.outputs[0].response(edge, one_pin)[0]);
    let slew = |edge| buffer.outputs[0].response(edge, two_pins)[1];
    let setup = worst(&|edge| flip_flop.setup_time(edge, slew(edge), one_pin));
    let rounded = |amount: f32, steps: f64| {
        ((f64::from(amount) * steps).round() / steps).clamp(0.0, Boundary::LIMIT)
    };
    Boundary {
        driving_cell: Some(buffer.name.clone()),
        input_delay_ns: rounded(clock_to_output, 1.0) / 1e3,
        output_load_ff: rounded(two_pins, 100.0),
        output_delay_ns: rounded(setup, 1.0) / 1e3,
    }
}

/// Why a cell library cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LibraryError {
    /// The gzip stream is damaged, cut short or unreasonably large.
    #[error("cannot unpack the gzip data: {0}")]
    Gzip(String),
    /// The text is not Liberty.
    #[error("line {line}: {problem}")]
    Syntax {
        /// Counted from 1, after decompression.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
    /// The text is Liberty, but something in it makes no sense.
    #[error("{place}: {problem}")]
    Invalid {
        /// The groups that hold it, such as `cell INV, pin Y, timing`.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// The library has no usable cell of this kind.
    #[error(
        "the library has no usable {0}; it needs one that has an area and delay \
         tables and is not marked dont_use"
    )]
    MissingCell(&'static str),
    /// Two cells have this name, so a netlist could not say which one it means.
    #[error("the cell {0:?} is defined twice")]
    DuplicateCell(String),
    /// No file defines the wire-load model that was asked for.
    #[error("the library has no wire-load model called {0:?}")]
    NoSuchWireLoad(String),
    /// The fault is in a file that `include_file` names.
    #[error("in the included file {file:?}: {cause}")]
    Included {
        /// The name, as it is written.
        file: String,
        /// What is wrong in it.
        cause: Box<LibraryError>,
    },
}
