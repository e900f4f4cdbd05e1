//! The text of one block's module.

use std::collections::{HashMap, HashSet};

use super::names::Names;
use super::ports::{Bus, Interface};
use super::scope::Scope;
use super::text::{Layout, ModuleText, literal};
use crate::netlist::{BlockId, Netlist, Node, Wire};

/// A module whose text has been written, as its parent needs to know it.
pub(super) struct Instance {
    pub(super) block: BlockId,
    pub(super) module: String,
    pub(super) name: String,
    pub(super) interface: Interface,
}

/// Where a wire's value is found: bit `bit` of a variable that is `width` bits wide.
struct Place {
    variable: String,
    bit: usize,
    width: usize,
}

pub(super) struct Module<'a> {
    netlist: &'a Netlist,
    block: BlockId,
    names: Names,
    places: HashMap<Wire, Place>,
    text: ModuleText,
}

impl<'a> Module<'a> {
    /// Everything after the module's name. The ports of `interface` receive their legal names.
    pub(super) fn text(
        netlist: &'a Netlist,
        block: BlockId,
        scope: Scope,
        interface: &mut Interface,
        children: &[Instance],
    ) -> String {
        let mut module = Module {
            netlist,
            block,
            names: scope.names,
            places: HashMap::new(),
            text: ModuleText::default(),
        };
        module.ports(interface, scope.ports);
        module.declare_registers(&scope.registers);
        module.declare_results(children);
        module.text.paragraph();
        module.gates();
        children.iter().for_each(|child| module.instance(child));
        for register in &scope.registers {
            module.store(register);
        }
        module.text.paragraph();
        for port in &interface.outputs {
            module.text.assign(&port.name, &module.bus(&port.wires));
        }
        if block == BlockId::TOP {
            module.sink_unused(interface);
        }
        module.text.finish(Layout::Readable)
    }

    /// `settled` has the names of the ports, if the scope has given them out already.
    fn ports(&mut self, interface: &mut Interface, settled: Vec<String>) {
        let mut settled = settled.into_iter();
        for port in interface.inputs.iter_mut().chain(&mut interface.outputs) {
            port.name = settled
                .next()
                .unwrap_or_else(|| self.names.claim(&port.name));
        }
        if interface.clocked {
            self.text.input("clk", 1);
        }
        for port in &interface.inputs {
            self.place(&port.name, &port.wires);
            self.text.input(&port.name, port.wires.len());
        }
        for port in &interface.outputs {
            self.text.output(&port.name, port.wires.len());
        }
    }

    /// Makes `variable` the home of `wires`.
    fn place(&mut self, variable: &str, wires: &[Wire]) {
        for (bit, &wire) in wires.iter().enumerate() {
            self.places.insert(
                wire,
                Place {
                    variable: variable.into(),
                    bit,
                    width: wires.len(),
                },
            );
        }
    }

    fn labels(&self) -> impl Iterator<Item = &'a crate::netlist::Signal> + use<'a> {
        let block = self.block;
        self.netlist
            .signals()
            .iter()
            .filter(move |signal| signal.block == block)
    }

    fn declare_registers(&mut self, registers: &[Bus]) {
        for Bus { name, wires } in registers {
            self.place(name, wires);
            self.text.register(name, wires.len());
        }
    }

    fn declare_results(&mut self, children: &[Instance]) {
        for child in children {
            for port in &child.interface.outputs {
                let wanted = format!("{}_{}", self.netlist.block(child.block).name, port.name);
                let name = self.names.claim(&wanted);
                self.place(&name, &port.wires);
                self.text.wire(&name, port.wires.len());
            }
        }
    }

    /// Each gate drives a scalar: tools that order whole vectors would see loops otherwise.
    fn gates(&mut self) {
        let mut labels = HashMap::new();
        for signal in self.labels() {
            for (bit, &wire) in signal.wires.iter().enumerate() {
                labels.entry(wire).or_insert((&signal.name, bit));
            }
        }
        let (netlist, block) = (self.netlist, self.block);
        let own = netlist
            .gates()
            .filter(|&(wire, _)| netlist.block_of(wire) == block);
        for (number, (wire, gate)) in own.enumerate() {
            let variable = match labels.get(&wire) {
                Some((label, bit)) => self.names.claim(&format!("{label}_{bit}")),
                None => self.names.claim_legal(&format!("n{number}")),
            };
            let formula = gate.formula(&|wire| self.bus(&[wire]));
            self.text.define(&variable, &formula);
            self.places.insert(
                wire,
                Place {
                    variable,
                    bit: 0,
                    width: 1,
                },
            );
        }
    }

    fn instance(&mut self, child: &Instance) {
        let Interface {
            clocked,
            inputs,
            outputs,
        } = &child.interface;
        let clock = clocked.then(|| ("clk".into(), "clk".into()));
        let buses =
            (inputs.iter().chain(outputs)).map(|port| (port.name.clone(), self.bus(&port.wires)));
        let connections = Vec::from_iter(clock.into_iter().chain(buses));
        self.text.instance(&child.module, &child.name, &connections);
    }

    fn store(&mut self, register: &Bus) {
        let pins =
            register
                .wires
                .iter()
                .filter_map(|&flop| match self.netlist.nodes()[flop.index()] {
                    Node::Register { next, enable } => Some((flop, next, enable)),
                    _ => None,
                });
        for part in pins.collect::<Vec<_>>().chunk_by(|a, b| a.2 == b.2) {
            let (flops, next): (Vec<_>, Vec<_>) =
                part.iter().map(|&(flop, next, _)| (flop, next)).unzip();
            let condition = match part[0].2 {
                Wire::ONE => String::new(),
                enable => format!("if ({}) ", self.bus(&[enable])),
            };
            let attribute = match self.netlist.block(self.block).kept_apart {
                true => "(* keep *) ",
                false => "",
            };
            self.text.statement(format!(
                "{attribute}always @(posedge clk) {condition}{} <= {};",
                self.bus(&flops),
                self.bus(&next)
            ));
        }
    }

    /// Lint tools take a wire called `unused` as a sign that its inputs are idle on purpose.
    fn sink_unused(&mut self, interface: &Interface) {
        let outputs = interface
            .outputs
            .iter()
            .flat_map(|port| port.wires.iter().copied());
        let read: HashSet<Wire> = self
            .netlist
            .nodes()
            .iter()
            .flat_map(Node::reads)
            .chain(outputs)
            .collect();
        let inputs = interface
            .inputs
            .iter()
            .flat_map(|port| port.wires.iter().copied());
        let idle: Vec<Wire> = inputs.filter(|wire| !read.contains(wire)).collect();
        if !idle.is_empty() {
            let name = self.names.claim("unused");
            self.text.define(&name, &format!("&{}", self.bus(&idle)));
        }
    }

    /// An expression for `wires`, with neighbouring bits joined into slices.
    fn bus(&self, wires: &[Wire]) -> String {
        let adjacent = |low: &Wire, high: &Wire| match (self.places.get(low), self.places.get(high))
        {
            (Some(low), Some(high)) => low.variable == high.variable && low.bit + 1 == high.bit,
            _ => false,
        };
        let slice = |run: &[Wire]| match self.places.get(&run[0]) {
            None => literal(*self.netlist.node(run[0]) == Node::Constant(true)),
            Some(Place {
                variable, width, ..
            }) if *width == run.len() => variable.clone(),
            Some(Place { variable, bit, .. }) if run.len() == 1 => format!("{variable}[{bit}]"),
            Some(Place { variable, bit, .. }) => {
                format!("{variable}[{}:{bit}]", bit + run.len() - 1)
            }
        };
        let slices: Vec<String> = wires.chunk_by(adjacent).rev().map(slice).collect();
        if slices.len() == 1 {
            slices.concat()
        } else {
            format!("{{{}}}", slices.join(", "))
        }
    }
}
