//! Reads cells that are wired together into a netlist.

use super::library::{CLOCK_PIN, DATA_PIN, Library, Role, STATE};
use super::mapped::{CLOCK, Instance, MappedNetlist};
use crate::netlist::{Gate, Netlist, Node, Signal, Wire};
use crate::truth::{self, MAX_VARIABLES, VARIABLE};

/// Cells and the wires between them. The wires may be numbered in any order, after the two constants
/// and [`CLOCK`].
pub(super) struct Assembly<'a> {
    pub(super) library: &'a Library,
    pub(super) wire_count: usize,
    /// Logic comes after the logic that it reads.
    pub(super) instances: Vec<Instance>,
    pub(super) inputs: Vec<Signal>,
    pub(super) outputs: Vec<Signal>,
}

impl<'a> Assembly<'a> {
    pub(super) fn new(library: &'a Library) -> Self {
        Self {
            library,
            wire_count: CLOCK.index() + 1,
            instances: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub(super) fn add_wire(&mut self) -> Wire {
        self.wire_count += 1;
        Wire::at(self.wire_count - 1)
    }

    /// Gives each wire its driver, by the functions of the cells, and numbers the wires in that order.
    pub(super) fn finish(mut self, name: &str) -> MappedNetlist<'a> {
        let library = self.library;
        let role = |instance: &Instance| library.cells[instance.cell].role;
        let mut nodes = Drivers {
            nodes: [false, true, true].map(Node::Constant).into(),
            renamed: (0..self.wire_count).map(Wire::at).collect(),
        };
        for &wire in self.inputs.iter().flat_map(|port| &port.wires) {
            nodes.drive(wire, Node::Input);
        }
        for next in [Role::FlipFlop, Role::Logic, Role::ClockGate] {
            for instance in self.instances.iter_mut().filter(|cell| role(cell) == next) {
                nodes.add_cell(library, instance);
            }
        }
        let Drivers { mut nodes, renamed } = nodes;

        let ports = self.inputs.iter_mut().chain(&mut self.outputs);
        let pins = (self.instances.iter_mut()).flat_map(|cell| {
            cell.inputs
                .iter_mut()
                .chain(cell.outputs.iter_mut().flatten())
        });
        for wire in pins.chain(ports.flat_map(|port| &mut port.wires)) {
            *wire = renamed[wire.index()];
        }
        let mut signals = Vec::new();
        for flip_flop in &self.instances {
            let Some(register) = &flip_flop.register else {
                continue;
            };
            let next = flip_flop.inputs[DATA_PIN];
            let enable = match nodes[flip_flop.inputs[CLOCK_PIN].index()] {
                Node::Gate(clock_gate) => clock_gate.inputs()[0],
                _ => Wire::ONE,
            };
            nodes[register.stored.index()] = Node::Register { next, enable };
            signals.push(Signal::at_top(&register.name, vec![register.stored]));
        }
        let mut netlist = Netlist::flat(name, nodes);
        (netlist.inputs, netlist.outputs, netlist.signals) = (self.inputs, self.outputs, signals);
        MappedNetlist {
            library,
            netlist,
            instances: self.instances,
        }
    }
}

/// The nodes so far, and the new number of each wire that they drive.
struct Drivers {
    nodes: Vec<Node>,
    renamed: Vec<Wire>,
}

impl Drivers {
    fn push(&mut self, node: Node) -> Wire {
        self.nodes.push(node);
        Wire::at(self.nodes.len() - 1)
    }

    fn drive(&mut self, wire: Wire, node: Node) {
        self.renamed[wire.index()] = self.push(node);
    }

    fn add_cell(&mut self, library: &Library, instance: &mut Instance) {
        let cell = &library.cells[instance.cell];
        let mut inputs =
            Vec::from_iter(instance.inputs.iter().map(|pin| self.renamed[pin.index()]));
        if let Some(register) = &mut instance.register {
            // The wires that it reads come later, so this only holds the register's place.
            register.stored = self.push(Node::Input);
            inputs = vec![register.stored];
        }
        for (pin, wire) in cell.outputs.iter().zip(&instance.outputs) {
            let Some(wire) = *wire else { continue };
            let node = match cell.role {
                Role::Logic if inputs.is_empty() => Node::Constant(pin.function != 0),
                Role::Logic => Node::Gate(Gate::table(pin.function, &inputs)),
                Role::ClockGate => Node::Gate(Gate::table(VARIABLE[0], &[inputs[DATA_PIN]])),
                Role::FlipFlop => {
                    let mut variables = [0; MAX_VARIABLES];
                    variables[STATE] = VARIABLE[0];
                    Node::Gate(Gate::table(
                        truth::compose(pin.function, &variables),
                        &inputs,
                    ))
                }
            };
            self.drive(wire, node);
        }
    }
}
