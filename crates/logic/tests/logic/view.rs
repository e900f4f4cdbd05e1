//! A plain walk over a netlist, generic or mapped, must see the circuit that the simulator runs.

use fastrand::Rng;
use hadamix_logic::cells::{Library, MappedSimulator, Mapper};
use hadamix_logic::netlist::{Builder, Netlist, Node};
use hadamix_logic::sim::{Simulate, Simulator};

use crate::mapping::random_circuit;

/// Runs `view` from its nodes alone, beside the first 64 lanes of `sim`.
fn assert_same_behaviour(view: &Netlist, mut sim: impl Simulate) {
    let (mut random, words) = (Rng::with_seed(1), sim.lanes() / 64);
    let mut values = vec![0u64; view.wires().len()];
    for cycle in 0..100 {
        for port in view.inputs() {
            let mut planes = Vec::new();
            for wire in &port.wires {
                values[wire.index()] = random.u64(..);
                planes.extend(vec![values[wire.index()]; words]);
            }
            sim.set(&port.name, &planes).unwrap();
        }
        for wire in view.wires() {
            match view.node(wire) {
                Node::Constant(value) => values[wire.index()] = if *value { !0 } else { 0 },
                Node::Gate(gate) => {
                    assert!(gate.inputs().iter().all(|&input| input < wire));
                    values[wire.index()] = gate.eval(|input| values[input.index()]);
                }
                _ => {}
            }
        }
        for port in view.outputs() {
            let expected = sim.get(&port.name).unwrap().into_iter().step_by(words);
            let found = port.wires.iter().map(|wire| values[wire.index()]);
            assert!(found.eq(expected), "cycle {cycle}");
        }
        let before = values.clone();
        for (wire, next, enable) in view.registers() {
            let [old, next, enable] = [wire, next, enable].map(|wire| before[wire.index()]);
            values[wire.index()] = next & enable | old & !enable;
        }
        sim.step();
    }
}

#[test]
fn generic_and_mapped_views_behave_as_their_circuits() {
    let library = Library::generic();
    let mut clock_gates = 0;
    for seed in 0..12 {
        let netlist = random_circuit(seed);
        assert_same_behaviour(&netlist, Simulator::new(&netlist));
        let mapper = Mapper::new(&library).passes(5).clock_gating(seed % 2 == 0);
        let mapped = mapper.map(&netlist);
        assert_same_behaviour(mapped.netlist(), MappedSimulator::new(&mapped));
        let generic = mapped.netlist().in_generic_gates();
        assert_same_behaviour(mapped.netlist(), Simulator::new(&generic));
        clock_gates += mapped.cell_counts().get("CLKGATE_X1").unwrap_or(&0);
    }
    assert!(clock_gates > 0);
}

#[test]
fn a_fan_in_ends_at_flip_flops_and_names_them() {
    let mut b = Builder::new("top");
    let x = b.input("x", 3);
    let held = b.block("stage", "stage", |b| b.register("held", 1));
    let early = b.and(x[0], x[1]);
    b.connect(&held, &[early]);
    let y = b.xor(held[0], x[2]);
    b.output("y", &[y]);
    let (netlist, library) = (b.finish().unwrap(), Library::generic());
    for view in [netlist.view(), Mapper::new(&library).map(&netlist).view()] {
        let names = |wires: &[_]| {
            wires
                .iter()
                .map(|&wire| view.wire_name(wire))
                .collect::<Vec<_>>()
        };
        let seen = view.fan_in(view.outputs()[0].wires[0]);
        assert_eq!(names(&seen), ["x[2]", "stage.held"]);
        let Node::Register { next, .. } = view.node(seen[1]) else {
            panic!("{view:?}");
        };
        assert_eq!(names(&view.fan_in(*next)), ["x[0]", "x[1]"]);
    }
}
