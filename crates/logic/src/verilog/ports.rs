//! Finds the wires that cross each block's edge, and groups them into named ports.

use std::collections::{BTreeSet, HashSet};

use crate::netlist::{BlockId, Netlist, Node, Signal, Wire};

#[derive(Clone)]
pub(super) struct Bus {
    pub(super) name: String,
    pub(super) wires: Vec<Wire>,
}

#[derive(Clone, Default)]
pub(super) struct Interface {
    pub(super) clocked: bool,
    pub(super) inputs: Vec<Bus>,
    pub(super) outputs: Vec<Bus>,
}

/// The interface of every block, by [`BlockId::index`].
pub(super) fn interfaces(netlist: &Netlist) -> Vec<Interface> {
    let blocks = netlist.blocks().len();
    // Inputs are listed in order of first use, which equal blocks have in common.
    let mut entering = vec![(Vec::new(), HashSet::new()); blocks];
    let mut leaving = vec![BTreeSet::new(); blocks];
    let inner_reads = netlist.wires().flat_map(|reader| {
        netlist.nodes()[reader.index()]
            .reads()
            .map(move |wire| (wire, netlist.block_of(reader)))
    });
    let output_reads = netlist.output_wires().map(|wire| (wire, BlockId::TOP));
    for (wire, reader) in inner_reads
        .chain(output_reads)
        .filter(|&(wire, _)| !matches!(netlist.node(wire), Node::Constant(_)))
    {
        let driver = netlist.block_of(wire);
        let outside =
            |other| move |block: &BlockId| !netlist.ancestry(other).any(|around| around == *block);
        for block in netlist.ancestry(reader).take_while(outside(driver)) {
            let (order, seen) = &mut entering[block.index()];
            if seen.insert(wire) {
                order.push(wire);
            }
        }
        for block in netlist.ancestry(driver).take_while(outside(reader)) {
            leaving[block.index()].insert(wire);
        }
    }

    let mut result = vec![Interface::default(); blocks];
    let mut pending = vec![BlockId::TOP];
    while let Some(block) = pending.pop() {
        pending.extend(netlist.children(block));
        let outputs: Vec<_> = leaving[block.index()].iter().copied().collect();
        result[block.index()].inputs = group(netlist, block, &entering[block.index()].0, "in");
        result[block.index()].outputs = group(netlist, block, &outputs, "out");
    }
    let bus = |port: &Signal| Bus {
        name: port.name.clone(),
        wires: port.wires.clone(),
    };
    result[0].inputs = netlist.inputs().iter().map(bus).collect();
    result[0].outputs = netlist.outputs().iter().map(bus).collect();
    for (flop, ..) in netlist.registers() {
        netlist
            .ancestry(netlist.block_of(flop))
            .for_each(|block| result[block.index()].clocked = true);
    }
    result
}

/// Names `wires` after the block's own labels, then after the widest buses named anywhere else.
fn group(netlist: &Netlist, block: BlockId, wires: &[Wire], fallback: &str) -> Vec<Bus> {
    let mut left: HashSet<Wire> = wires.iter().copied().collect();
    let own = netlist
        .signals()
        .iter()
        .filter(|signal| signal.block == block);
    let mut others: Vec<&Signal> = netlist
        .signals()
        .iter()
        .chain(netlist.inputs())
        .chain(netlist.outputs())
        .collect();
    // This runs for every module, so it takes the faster standard sort, and not the shared one.
    others.sort_by_key(|signal| std::cmp::Reverse(signal.wires.len()));
    let mut buses = Vec::new();
    for signal in own.chain(others) {
        if left.is_empty() {
            break;
        }
        if signal.block == block || signal.wires.iter().all(|wire| left.contains(wire)) {
            let wires = signal
                .wires
                .iter()
                .copied()
                .filter(|wire| left.remove(wire))
                .collect();
            buses.push(Bus {
                name: signal.name.clone(),
                wires,
            });
        }
    }
    let rest = wires
        .iter()
        .copied()
        .filter(|wire| left.contains(wire))
        .collect();
    buses.push(Bus {
        name: fallback.into(),
        wires: rest,
    });
    buses.retain(|bus| !bus.wires.is_empty());
    buses
}
