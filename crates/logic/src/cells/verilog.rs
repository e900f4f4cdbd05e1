//! Writes a mapped netlist as structural Verilog, and models of its cells to simulate it with.

use super::library::{CLOCK_PIN, Cell, DATA_PIN, Role, STATE};
use super::mapped::{CLOCK, MappedNetlist};
use crate::netlist::{Node, Wire, bit_name, sum_of_products, unused_name};
use crate::verilog::{Layout, ModuleName, ModuleText, library_name, literal, port_names};

/// What things are called in the Verilog.
pub(super) struct Names {
    /// The inputs, and then the outputs.
    ports: Vec<String>,
    /// By wire. The bit that a flip-flop stores is inside its cell, and so has an empty name.
    pub(super) wires: Vec<String>,
    pub(super) instances: Vec<String>,
    /// The wires that need a declaration of their own.
    inner: Vec<Wire>,
}

impl MappedNetlist<'_> {
    /// One flat module `top` of library cells, with the ports of the source and `clk`.
    ///
    /// Flip-flops are named as synthesis tools name them when they flatten the source's Verilog:
    /// `u_counter.state_q[3]` becomes `u_counter_state_q_reg_3_`. Comments after the module list those
    /// that store the complement of their bit.
    pub fn verilog(&self, top: &ModuleName) -> String {
        let (names, mut text) = (self.names(), ModuleText::default());
        let name_of = |wire: Wire| &names.wires[wire.index()];
        let (inputs, outputs) = names.ports.split_at(self.netlist.inputs().len());
        if self.clock_wires()[CLOCK.index()] {
            text.input(name_of(CLOCK), 1);
        }
        for (port, name) in self.netlist.inputs().iter().zip(inputs) {
            text.input(name, port.wires.len());
        }
        for &wire in &names.inner {
            text.wire(name_of(wire), 1);
        }
        for (instance, name) in self.instances.iter().zip(&names.instances) {
            let cell = self.cell(instance);
            let inputs = cell.inputs.iter().zip(&instance.inputs);
            let outputs = cell.outputs.iter().zip(&instance.outputs);
            let pins = (inputs.map(|(pin, &wire)| (&pin.name, Some(wire))))
                .chain(outputs.map(|(pin, &wire)| (&pin.name, wire)))
                .map(|(pin, wire)| {
                    (
                        library_name(pin),
                        wire.map(name_of).cloned().unwrap_or_default(),
                    )
                });
            text.instance(&library_name(&cell.name), name, &Vec::from_iter(pins));
        }
        for (port, name) in self.netlist.outputs().iter().zip(outputs) {
            text.output(name, port.wires.len());
            for (bit, &wire) in port.wires.iter().enumerate() {
                let bit = bit_name(name, bit, port.wires.len());
                if *name_of(wire) != bit {
                    text.assign(&bit, name_of(wire));
                }
            }
        }
        format!(
            "// {} cells of the library {}: {:.0} GE, with a clock period of {:.3} ns.\nmodule {top}{}{}",
            self.instances.len(),
            library_name(self.library.name()),
            self.gate_equivalents(),
            self.timing().period_ns,
            text.finish(Layout::Structural),
            self.inverted_list(&names)
        )
    }

    fn inverted_list(&self, names: &Names) -> String {
        let flip_flops = self.instances.iter().zip(&names.instances);
        let lines: Vec<_> = flip_flops
            .filter_map(|(instance, name)| {
                let register = instance.register.as_ref().filter(|bit| bit.is_inverted)?;
                Some(format!(
                    "// inverted: {name} = ~{}\n",
                    register.verilog_name
                ))
            })
            .collect();
        format!(
            "\n// Flip-flops that store the complement of their bit in the generic Verilog: {}\n{}",
            lines.len(),
            lines.concat()
        )
    }

    /// Verilog models, without delays, of the cells that [`verilog`](Self::verilog) uses.
    ///
    /// They come from the library's functions, and leave out the pins that the netlist ties off.
    pub fn cell_models(&self) -> String {
        self.models(false)
    }

    /// With `timed`, output `i` of a cell has the parameters `RISEi` and `FALLi` as its delays.
    pub(super) fn models(&self, timed: bool) -> String {
        let is_used = |&cell: &usize| self.instances.iter().any(|instance| instance.cell == cell);
        let used = (0..self.library.cells.len()).filter(is_used);
        let models = used.map(|cell| model(&self.library.cells[cell], timed));
        models.collect::<Vec<_>>().join("\n")
    }

    pub(super) fn names(&self) -> Names {
        let (ports, mut taken) = port_names(&self.netlist);
        let mut known = vec![
            Some(literal(false)),
            Some(literal(true)),
            Some("clk".into()),
        ];
        known.resize(self.wire_count(), None);
        let signals = self.netlist.inputs().iter().chain(self.netlist.outputs());
        for (port, name) in signals.zip(&ports) {
            for (bit, wire) in port.wires.iter().enumerate() {
                known[wire.index()].get_or_insert_with(|| bit_name(name, bit, port.wires.len()));
            }
        }
        let (mut wires, mut inner) = (Vec::new(), Vec::new());
        for (wire, known) in self.netlist.wires().zip(known) {
            wires.push(match (known, self.netlist.node(wire)) {
                (Some(name), _) => name,
                (None, Node::Register { .. }) => String::new(),
                (None, _) => {
                    inner.push(wire);
                    taken.claim_legal(&format!("n{}", wire.index()))
                }
            });
        }
        let instances = self
            .instances
            .iter()
            .enumerate()
            .map(|(index, instance)| match &instance.register {
                Some(register) => taken.claim(&match register.verilog_name.split_once('[') {
                    Some((variable, bit)) => format!("{variable}_reg[{bit}"),
                    None => format!("{}_reg", register.verilog_name),
                }),
                None => taken.claim_legal(&format!("g{index}")),
            });
        Names {
            instances: instances.collect(),
            ports,
            wires,
            inner,
        }
    }
}

fn model(cell: &Cell, timed: bool) -> String {
    let inputs: Vec<_> = cell
        .inputs
        .iter()
        .map(|pin| library_name(&pin.name))
        .collect();
    let outputs: Vec<_> = cell
        .outputs
        .iter()
        .map(|pin| library_name(&pin.name))
        .collect();
    let ports = [inputs.clone(), outputs.clone()].concat();
    let mut text = ModuleText::default();
    inputs.iter().for_each(|pin| text.input(pin, 1));
    outputs.iter().for_each(|pin| text.output(pin, 1));
    let mut variables = inputs;
    if cell.role != Role::Logic {
        let state = unused_name("state", |name| ports.iter().any(|port| port == name));
        let (data, clock) = (&variables[DATA_PIN], &variables[CLOCK_PIN]);
        text.register(&state, 1);
        text.statement(match cell.role {
            Role::FlipFlop => format!("always @(posedge {clock}) {state} <= {data};"),
            _ => format!("always @({clock} or {data}) if (!{clock}) {state} = {data};"),
        });
        variables.resize(STATE + 1, state);
    }
    for (index, (pin, name)) in cell.outputs.iter().zip(&outputs).enumerate() {
        let mut delay = String::new();
        if timed && cell.role != Role::ClockGate {
            text.statement(format!("parameter RISE{index} = 0, FALL{index} = 0;"));
            delay = format!("#(RISE{index}, FALL{index}) ");
        }
        let value = sum_of_products(pin.function, &variables);
        let value = value.unwrap_or_else(|| literal(pin.function != 0));
        text.assign(&format!("{delay}{name}"), &value);
    }
    let name = library_name(&cell.name);
    format!("module {name}{}", text.finish(Layout::Structural))
}
