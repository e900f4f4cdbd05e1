//! From generic gates into the annealer's graph, and from there to a netlist of cells.

use std::collections::{BTreeMap, HashMap};

use super::annealer::Annealer;
use super::cut::Cut;
use super::graph::{CLOCK, CellGraph, Id, Node};
use super::models::{CONSTANT, INPUT, Kind, ModelId, Models, OUTPUT};
use crate::cells::assembly::Assembly;
use crate::cells::library::{BUFFER, CLOCK_PIN, DATA_PIN, Library};
use crate::cells::mapped::{self, Instance, MappedNetlist, Register};
use crate::netlist::{self, GateKind, Netlist, Signal, Wire};
use crate::sort;
use crate::truth::{self, VARIABLE};
use crate::verilog::flip_flop_names;

/// The most flip-flops behind one clock gate, which then needs no tree of its own.
const CLOCK_GATE_FANOUT: usize = 32;
/// A netlist is taken to come out at most this many times as large as its generic gates.
const MOST_GROWTH: f64 = 2.0;
/// A netlist's first two wires are the constants, so theirs are the first nodes to be added.
const CONSTANTS: [Id; 2] = [CLOCK + 1, CLOCK + 2];

/// The nodes that stand for the ports and registers. Edits never renumber them.
pub(super) struct Frame {
    inputs: Vec<Vec<Id>>,
    outputs: Vec<Vec<Id>>,
    /// Each register's names, its capture node, and its clock gate.
    registers: Vec<(Register, Id, Option<Id>)>,
}

impl Annealer<'_> {
    /// Gives each gate of `netlist`, all of which must be generic, the smallest cells that compute it.
    pub(super) fn import(
        &mut self,
        netlist: &Netlist,
        library: &Library,
        expected_area: f64,
        clock_gating: bool,
    ) -> Frame {
        let models = self.graph.models;
        let mut nets = vec![CLOCK; netlist.nodes().len()];
        let mut captures = HashMap::new();
        for wire in netlist.wires() {
            nets[wire.index()] = match netlist.nodes()[wire.index()] {
                netlist::Node::Constant(_) => self.place(Node::new(CONSTANT, &[])),
                netlist::Node::Input => self.place(Node::new(INPUT, &[])),
                netlist::Node::Register { .. } => {
                    let model = models.flip_flops[0];
                    let [capture, high, low] =
                        [0, 1, 2].map(|i| self.place(Node::new(model + i, &[])));
                    captures.insert(wire, capture);
                    match models[model + 1].kind {
                        Kind::Launch => high,
                        _ => self.add_inverter(low),
                    }
                }
                netlist::Node::Gate(gate) => {
                    let inputs = gate.inputs().iter().map(|input| nets[input.index()]);
                    self.import_gate(gate.generic_kind(), inputs)
                }
            };
        }
        let mut by_enable: BTreeMap<Wire, Vec<(Wire, Wire)>> = BTreeMap::new();
        for (stored, next, enable) in netlist.registers() {
            by_enable.entry(enable).or_default().push((stored, next));
        }
        let (mut registers, gate_fanout) = (
            Vec::new(),
            clock_gate_fanout(models, library, expected_area),
        );
        for (enable, group) in by_enable {
            let always = enable == Wire::ONE;
            let saved = GateKind::Mux.gate_equivalents() as f32 * group.len() as f32;
            let pays = |&gate: &_| clock_gating && !always && models[gate].area < saved;
            let clock_gate = models.clock_gate.filter(pays);
            let enable = nets[enable.index()];
            let gates = group.len().div_ceil(gate_fanout);
            for part in group.chunks(group.len().div_ceil(gates)) {
                let clock_gate = clock_gate.map(|model| self.place(Node::new(model, &[enable])));
                for &(stored, next) in part {
                    let mut data = nets[next.index()];
                    if !always && clock_gate.is_none() {
                        let inputs = [enable, nets[stored.index()], data];
                        data = self.import_gate(GateKind::Mux, inputs.into_iter());
                    }
                    let capture = captures[&stored];
                    self.graph
                        .set(capture, Node::new(models.flip_flops[0], &[data]));
                    registers.push((stored, capture, clock_gate));
                }
            }
        }
        sort::by_key(&mut registers, |&(stored, ..)| stored);
        let mut verilog_names = flip_flop_names(netlist);
        let named = |(wire, capture, clock_gate)| {
            let register = Register {
                name: netlist.wire_name(wire),
                verilog_name: verilog_names
                    .remove(&wire)
                    .expect("every flip-flop has a name"),
                is_inverted: false,
                stored: wire,
            };
            (register, capture, clock_gate)
        };
        let nets_of = |port: &Signal| -> Vec<Id> {
            port.wires.iter().map(|wire| nets[wire.index()]).collect()
        };
        let mut output = |net| self.place(Node::new(OUTPUT, &[net]));
        let outputs = netlist.outputs().iter().map(nets_of);
        let frame = Frame {
            inputs: netlist.inputs().iter().map(nets_of).collect(),
            outputs: outputs
                .map(|nets| nets.into_iter().map(&mut output).collect())
                .collect(),
            registers: registers.into_iter().map(named).collect(),
        };
        self.graph.prune();
        self.graph.commit();
        frame
    }

    fn place(&mut self, node: Node) -> Id {
        self.add(node, [0.0; 2])
    }

    fn import_gate(&mut self, kind: GateKind, inputs: impl Iterator<Item = Id>) -> Id {
        let [a, b, c, ..] = VARIABLE;
        let cut = Cut::new(CLOCK, kind.eval([a, b, c]), inputs);
        match *cut.leaves() {
            [] => CONSTANTS[usize::from(cut.function != 0)],
            [leaf] if cut.function == BUFFER => leaf,
            [leaf] => self.add_inverter(leaf),
            _ => {
                let plan = self.plan(&self.task(CLOCK, &cut));
                let plan = plan.expect("NANDs and inverters make every generic gate");
                self.build(plan, None, self.unit_load)
            }
        }
    }
}

/// How many flip-flops one clock gate takes, whichever of them the search chooses, and whichever
/// wires its result calls for.
fn clock_gate_fanout(models: &Models, library: &Library, expected_area: f64) -> usize {
    let cell = |model: ModelId| &library.cells[models[model].cell];
    let Some(gate) = models.clock_gate.map(cell) else {
        return CLOCK_GATE_FANOUT;
    };
    let mut most = CLOCK_GATE_FANOUT;
    for wire in library.wires.up_to(MOST_GROWTH * expected_area) {
        for &flip_flop in &models.flip_flops {
            most = wire.capacity(&gate.outputs[0], &cell(flip_flop).inputs[CLOCK_PIN], most);
        }
    }
    most
}

impl Frame {
    pub(super) fn export<'a>(
        &self,
        graph: &CellGraph<'_>,
        source: &Netlist,
        library: &'a Library,
    ) -> MappedNetlist<'a> {
        let mut writer = Writer {
            graph,
            nets: vec![None; graph.nodes.len()],
            cells: Assembly::new(library),
        };
        for (port, ids) in source.inputs().iter().zip(&self.inputs) {
            let nets = ids.iter().map(|&id| writer.net(id)).collect();
            writer.cells.inputs.push(Signal::at_top(&port.name, nets));
        }
        for id in graph.order() {
            if graph.model(id).kind == Kind::Gate {
                let inputs = graph.nodes[id].inputs().map(|input| writer.net(input));
                let (inputs, output) = (inputs.collect(), writer.net(id));
                writer.place(graph.model(id).cell, None, inputs, vec![Some(output)]);
            }
        }
        for (register, capture, clock_gate) in &self.registers {
            let clock = clock_gate.map_or(mapped::CLOCK, |gate| writer.clock_gate(gate));
            writer.flip_flop(*capture, clock, register.clone());
        }
        for (port, ids) in source.outputs().iter().zip(&self.outputs) {
            let nets = ids
                .iter()
                .map(|&id| writer.net(graph.nodes[id].input(0)))
                .collect();
            writer.cells.outputs.push(Signal::at_top(&port.name, nets));
        }
        writer.cells.multiply_ties();
        writer.cells.finish(source.name())
    }
}

struct Writer<'g, 'a> {
    graph: &'g CellGraph<'g>,
    nets: Vec<Option<Wire>>,
    cells: Assembly<'a>,
}

impl Writer<'_, '_> {
    fn net(&mut self, id: Id) -> Wire {
        if let Some(net) = self.nets[id] {
            return net;
        }
        let net = match CONSTANTS.iter().position(|&constant| constant == id) {
            Some(value) => self.constant(value == 1),
            None => self.cells.add_wire(),
        };
        *self.nets[id].insert(net)
    }

    /// A tie cell's output, or a plain constant if the library has none.
    fn constant(&mut self, value: bool) -> Wire {
        let mut cells = self.cells.library.cells.iter();
        let Some(tie) = cells.position(|cell| cell.computes(truth::constant(value), 0)) else {
            return Wire::constant(value);
        };
        let net = self.cells.add_wire();
        self.place(tie, None, Vec::new(), vec![Some(net)]);
        net
    }

    fn clock_gate(&mut self, id: Id) -> Wire {
        let is_new = self.nets[id].is_none();
        let gated = self.net(id);
        if is_new {
            let inputs = self.clocked_inputs(id, mapped::CLOCK);
            self.place(self.graph.model(id).cell, None, inputs, vec![Some(gated)]);
        }
        gated
    }

    fn flip_flop(&mut self, capture: Id, clock: Wire, mut register: Register) {
        let (graph, cell) = (self.graph, self.graph.model(capture).cell);
        let inputs = self.clocked_inputs(capture, clock);
        let outputs = self.cells.library.cells[cell].outputs.iter().map(|pin| {
            let mut used = (capture + 1..capture + 3).filter(|&id| !graph.sinks[id].is_empty());
            let node = used.find(|&id| graph.model(id).function == pin.function);
            node.map(|id| self.net(id))
        });
        let outputs = outputs.collect();
        // The first output node carries the register's bit. Inverting exchanges the two models.
        register.is_inverted = graph.nodes[capture + 1].model != graph.nodes[capture].model + 1;
        self.place(cell, Some(register), inputs, outputs);
    }

    fn clocked_inputs(&mut self, id: Id, clock: Wire) -> Vec<Wire> {
        let cell = &self.cells.library.cells[self.graph.model(id).cell];
        let input = |pin| match pin {
            DATA_PIN => self.net(self.graph.nodes[id].input(0)),
            CLOCK_PIN => clock,
            _ => self.net(CONSTANTS[usize::from(cell.inputs[pin].tied == Some(true))]),
        };
        (0..cell.inputs.len()).map(input).collect()
    }

    fn place(
        &mut self,
        cell: usize,
        register: Option<Register>,
        inputs: Vec<Wire>,
        outputs: Vec<Option<Wire>>,
    ) {
        self.cells.instances.push(Instance {
            cell,
            register,
            inputs,
            outputs,
        });
    }
}
