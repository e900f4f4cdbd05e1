//! The names by which the outside knows a circuit: its ports, instances and registers.
//!
//! They are given out before any other name in a module. So they do not depend on the gates, and a
//! mapped netlist can have them without the generic Verilog being written.

use std::collections::{BTreeSet, HashMap};

use super::names::Names;
use super::ports::Bus;
use crate::netlist::{BlockId, Netlist, Wire, bit_name};

/// The name space of one block's module.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) names: Names,
    /// The inputs and then the outputs of the top block. Those of other blocks are named later.
    pub(super) ports: Vec<String>,
    pub(super) registers: Vec<Bus>,
    /// The block's name in its parent's module.
    pub(super) instance: String,
}

impl Scope {
    fn add_register(&mut self, label: &str, wires: Vec<Wire>) {
        if !wires.is_empty() {
            let name = self.names.claim(&format!("{label}_q"));
            self.registers.push(Bus { name, wires });
        }
    }
}

/// The scope of every block, by [`BlockId::index`].
pub(super) fn scopes(netlist: &Netlist) -> Vec<Scope> {
    let mut scopes: Vec<Scope> = netlist.blocks().iter().map(|_| Scope::default()).collect();
    for scope in &mut scopes {
        scope.names.claim_legal("clk");
    }
    let top = &mut scopes[BlockId::TOP.index()];
    (top.ports, top.names) = port_names(netlist);

    let mut unnamed: BTreeSet<Wire> = netlist.registers().map(|(flop, ..)| flop).collect();
    for signal in netlist.signals() {
        let mut wires = signal.wires.clone();
        wires.retain(|wire| netlist.block_of(*wire) == signal.block && unnamed.remove(wire));
        scopes[signal.block.index()].add_register(&signal.name, wires);
    }
    let mut unlabelled = vec![Vec::new(); scopes.len()];
    for flop in unnamed {
        unlabelled[netlist.block_of(flop).index()].push(flop);
    }
    for (scope, wires) in scopes.iter_mut().zip(unlabelled) {
        scope.add_register("flops", wires);
    }

    for (index, block) in netlist.blocks().iter().enumerate() {
        if let Some(parent) = block.parent {
            let wanted = format!("u_{}", block.name);
            scopes[index].instance = scopes[parent.index()].names.claim(&wanted);
        }
    }
    scopes
}

/// The legal names of the inputs and then of the outputs, and the name space that has them and `clk`.
pub(crate) fn port_names(netlist: &Netlist) -> (Vec<String>, Names) {
    let mut names = Names::default();
    names.claim_legal("clk");
    let ports = netlist.inputs().iter().chain(netlist.outputs());
    (ports.map(|port| names.claim(&port.name)).collect(), names)
}

/// What [`modules`](super::modules) calls each flip-flop, from the top module down, such as
/// `u_counter.state_q[3]`.
pub(crate) fn flip_flop_names(netlist: &Netlist) -> HashMap<Wire, String> {
    let (mut paths, mut names) = (Vec::new(), HashMap::new());
    for (block, scope) in netlist.blocks().iter().zip(scopes(netlist)) {
        let path = match block.parent {
            Some(parent) => format!("{}{}.", paths[parent.index()], scope.instance),
            None => String::new(),
        };
        for Bus { name, wires } in &scope.registers {
            for (bit, &flop) in wires.iter().enumerate() {
                names.insert(flop, path.clone() + &bit_name(name, bit, wires.len()));
            }
        }
        paths.push(path);
    }
    names
}
