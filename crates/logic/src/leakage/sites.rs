//! Where a probe sees the most. Logic ends at flip-flops and outputs, and a probe there sees all
//! that a probe anywhere on the way does.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Probe;
use crate::netlist::{Netlist, Node, Wire, bit_name};
use crate::sort;

/// A place for a probe.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub(super) place: Place,
    /// In order.
    pub(super) sees: Vec<Wire>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// The input of this flip-flop.
    Before(Wire),
    /// A bit of an output port.
    Output {
        port: usize,
        bit: usize,
    },
    On(Wire),
}

impl Site {
    /// The input of `flip_flop`, with paths cut short at each wire that `is_end`.
    pub(super) fn before(
        netlist: &Netlist,
        flip_flop: Wire,
        is_end: impl Fn(Wire) -> bool,
    ) -> Self {
        let Node::Register { next, enable } = *netlist.node(flip_flop) else {
            unreachable!("only flip-flops are asked for");
        };
        let mut sees = netlist.fan_in_until(next, &is_end);
        // Holding a value is a multiplexer around the flip-flop, or may become one.
        if *netlist.node(enable) != Node::Constant(true) {
            sees.extend(netlist.fan_in_until(enable, &is_end));
            sees.push(flip_flop);
            sees.sort();
            sees.dedup();
        }
        let place = Place::Before(flip_flop);
        Self { place, sees }
    }

    /// A probe that sees the settled value of `wire` and nothing else.
    pub(super) fn on(wire: Wire) -> Self {
        let (place, sees) = (Place::On(wire), vec![wire]);
        Self { place, sees }
    }

    pub(super) fn flip_flop(&self) -> Option<Wire> {
        match self.place {
            Place::Before(flip_flop) => Some(flip_flop),
            _ => None,
        }
    }

    pub(super) fn reaches(&self, wire: Wire) -> bool {
        self.sees.binary_search(&wire).is_ok()
    }

    pub(super) fn describe(&self, netlist: &Netlist, cycle: Option<usize>) -> Probe {
        let wire = match self.place {
            Place::Before(flip_flop) => format!("{}/D", netlist.wire_name(flip_flop)),
            Place::Output { port, bit } => {
                let port = &netlist.outputs()[port];
                bit_name(&port.name, bit, port.wires.len())
            }
            Place::On(wire) => netlist.wire_name(wire),
        };
        let sees = self
            .sees
            .iter()
            .map(|&wire| netlist.wire_name(wire))
            .collect();
        Probe { wire, cycle, sees }
    }
}

/// The sites of a whole circuit.
#[derive(Debug)]
pub(super) struct Sites {
    pub(super) flip_flops: BTreeMap<Wire, Site>,
    /// Port after port.
    pub(super) outputs: Vec<Site>,
    /// By wire: the flip-flops whose sites see it.
    readers: Vec<Vec<Wire>>,
}

impl Sites {
    pub(super) fn new(netlist: &Netlist) -> Self {
        let flip_flops: BTreeMap<Wire, Site> = (netlist.registers())
            .map(|(wire, ..)| (wire, Site::before(netlist, wire, |_| false)))
            .collect();
        let mut readers = vec![Vec::new(); netlist.wires().len()];
        for (&flip_flop, site) in &flip_flops {
            for wire in &site.sees {
                readers[wire.index()].push(flip_flop);
            }
        }
        let outputs = (netlist.outputs().iter().enumerate()).flat_map(|(port, output)| {
            output
                .wires
                .iter()
                .enumerate()
                .map(move |(bit, &wire)| Site {
                    place: Place::Output { port, bit },
                    sees: netlist.fan_in(wire),
                })
        });
        Self {
            flip_flops,
            outputs: outputs.collect(),
            readers,
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Site> {
        self.flip_flops.values().chain(&self.outputs)
    }

    pub(super) fn readers(&self, wire: Wire) -> &[Wire] {
        &self.readers[wire.index()]
    }

    /// `starts` and the flip-flops that they reach, nearest first, by steps from a wire to a reader
    /// that `may_step` allows.
    pub(super) fn downstream(
        &self,
        starts: impl IntoIterator<Item = Wire>,
        may_step: impl Fn(Wire, Wire) -> bool,
    ) -> Vec<Wire> {
        let mut met = BTreeSet::new();
        let mut found: Vec<Wire> = starts
            .into_iter()
            .filter(|&wire| met.insert(wire))
            .collect();
        let mut done = 0;
        while let Some(&wire) = found.get(done) {
            let readers = self.readers(wire).iter();
            found.extend(readers.filter(|&&reader| may_step(wire, reader) && met.insert(reader)));
            done += 1;
        }
        found
    }

    /// `flip_flops`, each after those among them that it reads; or one in or behind a loop.
    pub(super) fn in_order(&self, flip_flops: &[Wire]) -> Result<Vec<Wire>, Wire> {
        let mut waits_for: BTreeMap<Wire, usize> =
            flip_flops.iter().map(|&wire| (wire, 0)).collect();
        for reader in flip_flops.iter().flat_map(|&wire| self.readers(wire)) {
            waits_for.entry(*reader).and_modify(|count| *count += 1);
        }
        let mut order = flip_flops.to_vec();
        order.retain(|wire| waits_for[wire] == 0);
        let mut done = 0;
        while let Some(&wire) = order.get(done) {
            for reader in self.readers(wire) {
                if let Some(count) = waits_for.get_mut(reader) {
                    *count -= 1;
                    order.extend((*count == 0).then_some(reader));
                }
            }
            done += 1;
        }
        let stuck = waits_for.into_iter().find(|&(_, count)| count > 0);
        stuck.map_or(Ok(order), |(wire, _)| Err(wire))
    }
}

/// `sites`, widest first, without any that sees only a part of what another does.
pub(super) fn widest(mut sites: Vec<Site>) -> Vec<Site> {
    sort::by_key(&mut sites, |site| std::cmp::Reverse(site.sees.len()));
    let mut kept: Vec<Site> = Vec::new();
    let mut kept_by_wire: HashMap<Wire, Vec<usize>> = HashMap::new();
    for site in sites {
        let Some(last) = site.sees.last() else { break };
        let outdoes = |&other: &usize| site.sees.iter().all(|&wire| kept[other].reaches(wire));
        if !kept_by_wire.get(last).into_iter().flatten().any(outdoes) {
            for &wire in &site.sees {
                kept_by_wire.entry(wire).or_default().push(kept.len());
            }
            kept.push(site);
        }
    }
    kept
}
