//! A library's design rules: `max_capacitance`, `max_fanout` and `max_transition`.
//!
//! The mapper keeps to them. The clock port is left out, as its tree is made during layout.

use super::assembly::Assembly;
use super::library::{InputPin, Library, OutputPin};
use super::mapped::{self, Instance, MappedNetlist};
use super::wires::WireLoad;
use crate::netlist::Wire;

/// An input of a cell, with its instance's number and its own.
type Reader<'a> = (&'a InputPin, usize, usize);

/// The pins that read each wire.
fn readers<'a>(library: &'a Library, instances: &[Instance], wires: usize) -> Vec<Vec<Reader<'a>>> {
    let mut readers = vec![Vec::new(); wires];
    for (index, instance) in instances.iter().enumerate() {
        for (pin, wire) in instance.inputs.iter().enumerate() {
            readers[wire.index()].push((&library.cells[instance.cell].inputs[pin], index, pin));
        }
    }
    readers
}

impl WireLoad {
    /// How many of `pin` a tie cell's or clock gate's `output` may drive: at least one, and at most
    /// `most`.
    pub(crate) fn capacity(&self, output: &OutputPin, pin: &InputPin, most: usize) -> usize {
        let allows = |&count: &usize| {
            let pins = count as f32;
            let load = pins * pin.capacitance[0].max(pin.capacitance[1]) + self.capacitance(count);
            let max_slew = output.max_slew.min(pin.max_slew);
            load <= output.max_load
                && pins * pin.fanout_load <= output.max_fanout
                && (output.arcs.iter()).all(|arc| arc.slew.at(0.0, load) <= max_slew)
        };
        (1..=most).take_while(allows).last().unwrap_or(1)
    }
}

impl MappedNetlist<'_> {
    /// How many nets break the library's `max_capacitance`, `max_fanout` or `max_transition`.
    ///
    /// The mapper adds buffers until there are none. Some remain only where no buffer can help, as
    /// when one output's load is too much for any cell.
    pub fn rule_violations(&self) -> usize {
        let timings = self.net_timings();
        let readers = readers(self.library, &self.instances, self.wire_count());
        let breaks_a_rule = |&(wire, output): &(Wire, &OutputPin)| {
            let net = wire.index();
            let pins = || readers[net].iter().map(|reader| reader.0);
            let fanout: f32 = pins().map(|pin| pin.fanout_load).sum();
            let max_slew = pins().fold(output.max_slew, |limit, pin| limit.min(pin.max_slew));
            fanout > output.max_fanout
                || timings[net].load.iter().any(|&load| load > output.max_load)
                || timings[net].slew.iter().any(|&slew| slew > max_slew)
        };
        let cells = self.instances.iter().flat_map(|instance| {
            let pins = instance.outputs.iter().zip(&self.cell(instance).outputs);
            pins.filter_map(|(&net, pin)| Some((net?, pin)))
        });
        let inputs = self.netlist.input_wires();
        let inputs = inputs.filter_map(|net| Some((net, self.library.input_driver()?)));
        cells.chain(inputs).filter(breaks_a_rule).count()
    }
}

impl Assembly<'_> {
    /// Gives each constant as many tie cells as its readers need.
    pub(super) fn multiply_ties(&mut self) {
        let (library, mut copies) = (self.library, Vec::new());
        let readers = readers(library, &self.instances, self.wire_count);
        let wire_load = library
            .wires
            .for_area(mapped::area(library, &self.instances));
        let ties = self.instances.iter().filter(|tie| tie.inputs.is_empty());
        for tie in ties.cloned().collect::<Vec<_>>() {
            let output = &library.cells[tie.cell].outputs[0];
            let readers = tie.outputs[0].map_or(&[][..], |net| &readers[net.index()]);
            let mut pins: Vec<_> = readers.iter().map(|reader| reader.0).collect();
            pins.dedup_by(|a, b| std::ptr::eq(*a, *b));
            let capacity = (pins.into_iter()).fold(readers.len(), |most, pin| {
                wire_load.capacity(output, pin, most)
            });
            for group in readers.chunks(capacity.max(1)).skip(1) {
                let net = self.add_wire();
                for &(_, instance, pin) in group {
                    self.instances[instance].inputs[pin] = net;
                }
                copies.push(Instance {
                    outputs: vec![Some(net)],
                    ..tie.clone()
                });
            }
        }
        self.instances.splice(0..0, copies);
    }
}
