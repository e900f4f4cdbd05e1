//! The mapper never widens what a probe sees.

use std::collections::{BTreeMap, BTreeSet};

use hadamix_logic::cells::{Goal, Library, Mapper};
use hadamix_logic::netlist::Wire;
use hadamix_logic::view::View;

use super::circuits::{Circuit, chain};
use crate::mapping::random_circuit;

/// What a probe sees at each output and before each flip-flop. Any other probe sees part of that.
fn sights(view: &View) -> BTreeMap<String, BTreeSet<String>> {
    let names = |wires: &[Wire]| {
        let sources = wires.iter().flat_map(|&wire| view.fan_in(wire));
        sources.map(|wire| view.wire_name(wire)).collect()
    };
    let mut sights = BTreeMap::new();
    for port in view.outputs() {
        for (bit, &wire) in port.wires.iter().enumerate() {
            sights.insert(format!("output {} {bit}", port.name), names(&[wire]));
        }
    }
    for (wire, next, enable) in view.registers() {
        let reads = [next, enable, if enable == Wire::ONE { next } else { wire }];
        sights.insert(view.wire_name(wire), names(&reads));
    }
    sights
}

#[test]
fn no_probe_sees_more_after_mapping() {
    let library = Library::generic();
    let masked = [2, 3].map(|shares| Circuit::new(shares, chain).netlist);
    let mut narrowed = 0;
    for (seed, netlist) in (0..).zip((0..30).map(random_circuit).chain(masked)) {
        let mapper = Mapper::new(&library).goal(Goal::ALL[seed as usize % 2]);
        let mapper = mapper.passes(20).seed(seed).clock_gating(seed % 3 > 0);
        let (before, after) = (
            sights(&netlist.view()),
            sights(&mapper.map(&netlist).view()),
        );
        assert!(before.keys().eq(after.keys()));
        for (place, seen) in &after {
            assert!(seen.is_subset(&before[place]), "seed {seed}, {place}");
            narrowed += usize::from(*seen != before[place]);
        }
    }
    assert!(
        narrowed > 0,
        "the circuits must give the mapper room to change a fan-in"
    );
}
