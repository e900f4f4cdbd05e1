//! A netlist of library cells.

use std::collections::BTreeMap;

use super::library::{CLOCK_PIN, Cell, DATA_PIN, Library, Role};
use super::wires::WireLoad;
use crate::netlist::{Netlist, Wire};

/// The clock port. In the netlist a clock is 1 in the cycles that it ends with a pulse, so this is a
/// constant, and a gated clock is a copy of its enable.
pub(super) const CLOCK: Wire = Wire::at(2);

/// A circuit made of the cells of one [`Library`], from [`Mapper::map`](super::Mapper::map).
///
/// It has the ports of its source and behaves the same at them, cycle for cycle. It is a [`Netlist`]
/// like any other, which [`netlist`](Self::netlist) gives, together with the cells that its wires connect.
#[derive(Clone, Debug)]
pub struct MappedNetlist<'a> {
    pub(super) library: &'a Library,
    pub(super) netlist: Netlist,
    /// Logic comes after the logic that it reads.
    pub(super) instances: Vec<Instance>,
}

/// One use of a cell, and the wire on each of its pins. That includes the pins which play no part in
/// the netlist's logic but load their wires: clocks, and sets and resets that are tied off.
#[derive(Clone, Debug)]
pub(super) struct Instance {
    pub(super) cell: usize,
    /// What it stores, if it is a flip-flop.
    pub(super) register: Option<Register>,
    pub(super) inputs: Vec<Wire>,
    pub(super) outputs: Vec<Option<Wire>>,
}

/// One bit of a register of the source.
#[derive(Clone, Debug)]
pub(super) struct Register {
    /// As reports call it, such as `counter.state[3]`.
    pub(super) name: String,
    /// As the source's Verilog calls it, such as `u_counter.state_q[3]`.
    pub(super) verilog_name: String,
    /// Whether the flip-flop's data pin takes its complement.
    pub(super) is_inverted: bool,
    /// The netlist's register for the stored bit, once the cells are assembled. It is on no pin.
    pub(super) stored: Wire,
}

impl Instance {
    pub(super) fn register_name(&self) -> Option<&str> {
        Some(&self.register.as_ref()?.name)
    }
}

/// The area of `instances`, in the library's unit.
pub(super) fn area(library: &Library, instances: &[Instance]) -> f64 {
    (instances.iter()).fold(0.0, |sum, instance| sum + library.cells[instance.cell].area)
}

impl<'a> MappedNetlist<'a> {
    pub(super) fn cell(&self, instance: &Instance) -> &'a Cell {
        &self.library.cells[instance.cell]
    }

    pub(super) fn wire_count(&self) -> usize {
        self.netlist.nodes().len()
    }

    /// The wire that has what `instance` holds at the end of a cycle: a flip-flop's bit, or the enable
    /// that a clock gate has latched. Logic holds nothing.
    pub(super) fn state(&self, instance: &Instance) -> Wire {
        match (&instance.register, self.cell(instance).role) {
            (Some(register), _) => register.stored,
            (None, Role::ClockGate) => instance.inputs[DATA_PIN],
            (None, _) => Wire::ZERO,
        }
    }

    /// For each wire, whether it is the clock or a gated copy of it.
    pub(super) fn clock_wires(&self) -> Vec<bool> {
        let mut is_clock = vec![false; self.wire_count()];
        for instance in &self.instances {
            if self.cell(instance).role != Role::Logic {
                is_clock[instance.inputs[CLOCK_PIN].index()] = true;
            }
        }
        is_clock
    }

    /// The circuit's netlist, for the simulator, the leakage checks and anything else that reads one.
    ///
    /// Each logic cell is one table gate. A flip-flop is a register, and a buffer or an inverter for
    /// each of its output pins. The register is named after the bit of the source that it stores, or
    /// stores the complement of. A clock gate is the enable of the registers behind it. Wire number 7
    /// is `n7` here and in the [Verilog](Self::verilog), unless it is a port.
    pub fn netlist(&self) -> &Netlist {
        &self.netlist
    }

    /// The library whose cells these are.
    pub fn library(&self) -> &'a Library {
        self.library
    }

    /// The cells' area in the library's unit, which is usually µm².
    pub fn area(&self) -> f64 {
        area(self.library, &self.instances)
    }

    /// The area in gate equivalents: see [`Library::nand2_area`].
    pub fn gate_equivalents(&self) -> f64 {
        self.area() / self.library.nand2_area()
    }

    /// The name of the library's wire-load model that a netlist of this area is timed with. `None` if
    /// the library names none, and for the generic one.
    pub fn wire_load_model(&self) -> Option<&'a str> {
        Some(&self.wire_load().name.as_ref()?.group)
    }

    pub(crate) fn wire_load(&self) -> &'a WireLoad {
        self.library.wires.for_area(self.area())
    }

    /// How often each cell is used, by name.
    pub fn cell_counts(&self) -> BTreeMap<&'a str, usize> {
        let mut counts = BTreeMap::new();
        for instance in &self.instances {
            *counts.entry(self.cell(instance).name.as_str()).or_default() += 1;
        }
        counts
    }
}
