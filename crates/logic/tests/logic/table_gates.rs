//! Gates of any function, as a netlist from elsewhere has them, in every part of the toolkit.

use fastrand::Rng;
use hadamix_logic::cells::{Library, MappedSimulator, Mapper};
use hadamix_logic::netlist::{BuildError, Builder, GateKind, Netlist, Wire};
use hadamix_logic::sim::{Simulate, Simulator};
use hadamix_logic::verilog;

use crate::mapping::random_circuit;

/// In lane r, input i is bit i of r.
fn all_inputs() -> [u64; 6] {
    std::array::from_fn(|input| (0..64).map(|row| (row >> input & 1) << row).sum())
}

/// The output `y` in the first 64 lanes, under [`all_inputs`] on `x`.
fn truth_tables(mut sim: impl Simulate) -> Vec<u64> {
    let words = sim.lanes() / 64;
    let planes = all_inputs().map(|plane| vec![plane; words]);
    sim.set("x", &planes.concat()).unwrap();
    sim.get("y").unwrap().into_iter().step_by(words).collect()
}

/// Every function of three inputs and random ones of up to six, with the 64 rows of each.
fn table_gates() -> (Netlist, Vec<u64>) {
    let mut random = Rng::with_seed(1);
    let small = (0..256).map(|table| (3, table));
    let tables: Vec<(usize, u64)> = small
        .chain((0..70).map(|n| (n % 7, random.u64(..))))
        .collect();
    let mut b = Builder::new("tables");
    let x = b.input("x", 6);
    let gates = tables
        .iter()
        .map(|&(arity, table)| b.table(table, &x[..arity]));
    let y: Vec<Wire> = gates.collect();
    b.output("y", &y);
    let rows = |&(arity, table): &(usize, u64)| {
        (0..64)
            .map(|row| (table >> (row % (1 << arity)) & 1) << row)
            .sum()
    };
    (b.finish().unwrap(), tables.iter().map(rows).collect())
}

#[test]
fn table_gates_are_simulated_applied_instantiated_and_mapped() {
    let (netlist, expected) = table_gates();
    assert_eq!(truth_tables(Simulator::new(&netlist)), expected);
    assert_eq!(
        netlist.apply(&all_inputs(), [0, !0], GateKind::eval),
        expected
    );

    let mut b = Builder::new("outer");
    let x = b.input("x", 6);
    let ports = b.instantiate(&netlist, "inner", &[("x", &x)]);
    b.output("y", &ports["y"]);
    assert_eq!(truth_tables(Simulator::new(&b.finish().unwrap())), expected);

    let library = Library::generic();
    let mapped = Mapper::new(&library).passes(1).map(&netlist);
    assert_eq!(truth_tables(MappedSimulator::new(&mapped)), expected);
}

#[test]
fn a_table_gate_keeps_its_inputs_and_is_written_and_counted() {
    let mut b = Builder::new("kept");
    let x = b.input("x", 3);
    let y = [
        b.table(0b0110, &[x[0], x[0]]),
        b.table(0b0000_0111, &x),
        x[1],
    ];
    b.output("y", &y);
    let netlist = b.finish().unwrap();
    // The first is always 0, but it can glitch.
    assert_eq!(
        netlist.fan_in(netlist.outputs()[0].wires[0]),
        netlist.inputs()[0].wires[..1]
    );
    assert_eq!(
        netlist.listing(),
        "y0 = x0 & ~x0 | ~x0 & x0\ny1 = ~x0 & ~x2 | ~x1 & ~x2\ny2 = x1\n"
    );
    let text = verilog::modules(&netlist, &"kept".parse().unwrap());
    assert!(text.contains(" = ~x[0] & ~x[2] | ~x[1] & ~x[2];"), "{text}");
    let counts = netlist.counts().gates;
    assert!(
        counts
            .into_iter()
            .eq([(GateKind::And, 1), (GateKind::Nor, 1)])
    );
    assert_eq!(netlist.critical_path().and_levels(), 2);
}

#[test]
fn a_gate_of_seven_inputs_is_refused() {
    let mut b = Builder::new("wide");
    let x = b.input("x", 7);
    b.table(1, &x);
    let (place, found) = ("wide".into(), 7);
    assert_eq!(b.finish(), Err(BuildError::TooManyInputs { place, found }));
}

#[test]
fn a_mapped_netlist_can_be_mapped_again() {
    let library = Library::generic();
    for seed in 0..4 {
        let (netlist, mapper) = (random_circuit(seed), Mapper::new(&library).passes(3));
        let twice = mapper.map(mapper.map(&netlist).netlist());
        let mut sims = [&netlist, twice.netlist()].map(Simulator::new);
        let mut random = Rng::with_seed(seed);
        for cycle in 0..40 {
            let data: Vec<_> = (0..256).map(|_| [random.u8(..64)]).collect();
            let [expected, found] = sims.each_mut().map(|sim| {
                sim.set_bytes("data", &data).unwrap();
                sim.set_value("load", u128::from(cycle % 4 == 0)).unwrap();
                let out = sim.get("out").unwrap();
                sim.step();
                out
            });
            // The first cycle loads the registers.
            assert!(
                cycle == 0 || expected == found,
                "seed {seed}, cycle {cycle}"
            );
        }
    }
}
