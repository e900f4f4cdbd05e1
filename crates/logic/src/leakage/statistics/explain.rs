//! From a parity that tells the groups apart to the probes that see it.

use std::ops::RangeInclusive;

use crate::leakage::leak::abridged;
use crate::leakage::sites::Site;
use crate::leakage::{Cause, Checker, Leak};
use crate::netlist::Wire;
use crate::sort;

/// The leak of the XOR of `bits`, each a wire in a cycle, which probes placed in `cycles` can see.
pub(super) fn explain(
    checker: &Checker<'_>,
    bits: &[(Wire, usize)],
    cycles: RangeInclusive<usize>,
    bias: f64,
) -> Leak {
    let netlist = checker.netlist;
    let own_wires: Vec<Site> = bits.iter().map(|&(wire, _)| Site::on(wire)).collect();
    let sees = |(site, at): (&Site, usize), &(wire, cycle): &(Wire, usize)| {
        site.reaches(wire) && (at == cycle || at == cycle + 1)
    };
    let sites = own_wires.iter().chain(checker.sites.all());
    let mut useful: Vec<(&Site, usize)> = sites
        .flat_map(|site| cycles.clone().map(move |cycle| (site, cycle)))
        .filter(|&probe| bits.iter().any(|bit| sees(probe, bit)))
        .collect();
    sort::by_key(&mut useful, |(site, _)| site.sees.len());
    let alone = useful.iter().map(|&probe| vec![probe]);
    let pairs = (useful.iter()).flat_map(|&a| useful.iter().map(move |&b| vec![a, b]));
    let is_enough =
        |probes: &Vec<_>| (bits.iter()).all(|bit| probes.iter().any(|&probe| sees(probe, bit)));
    let probes = alone.chain(pairs).find(is_enough);
    let probes = probes.expect("each parity lies within one probe or two");

    let name =
        |&(wire, cycle): &(Wire, usize)| format!("{} in cycle {cycle}", netlist.wire_name(wire));
    let names = abridged(&Vec::from_iter(bits.iter().map(name)));
    let subject = if bits.len() == 1 { "" } else { "the XOR of " };
    let describe = |(site, cycle): (&Site, usize)| {
        let sees = site
            .sees
            .iter()
            .flat_map(|&wire| netlist.fan_in(wire))
            .collect();
        Site { sees, ..*site }.describe(netlist, Some(cycle))
    };
    Leak {
        cause: Cause::SecretSeen,
        detail: format!(
            "the chance of a 1 differs by {bias:.3} between the groups for {subject}{names}"
        ),
        probes: probes.into_iter().map(describe).collect(),
    }
}
