//! Every core against independent answers, and the checks themselves against broken cores.

use crate::support::{
    aes_crate, aes_specs, all_aes_specs, examples, involutory_specs, is_built, masked_specs,
    project_vectors, switched_on, variants,
};
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit,
    KeyIvInit, StreamCipher,
};
use hwmodel::cores::verify::{self, Failure};
use hwmodel::cores::{
    Arch, Direction, DriveError, Driver, GateCipher, GateEncryptor, KeySize, Mix, Operation,
    Scheme, Spec,
};
use hwmodel::netlist::{Netlist, Wire};
use hwmodel::sim::{Simulate, Simulator};
use hwmodel::tower::Basis;

#[test]
fn the_aes_cores_match_the_aes_crate_under_random_traffic() {
    assert_match_the_aes_crate(aes_specs());
}

#[test]
#[ignore = "exhaustive: scripts/test runs it"]
fn every_aes_core_matches_the_aes_crate_under_random_traffic() {
    assert_match_the_aes_crate(all_aes_specs());
}

pub(crate) fn assert_match_the_aes_crate(specs: Vec<Spec>) {
    for (first_seed, spec) in (0..).zip(specs) {
        let mut sim = switched_on(&spec.build().unwrap());
        // One run may miss a kind of event by chance, so runs go on until one has them all.
        let blocks = if spec.unroll { 60_000 } else { 25_000 };
        let covered = (first_seed..first_seed + 8).any(|seed| {
            let seen = verify::random_traffic_against(spec, &mut sim, blocks, seed, aes_crate);
            let seen = seen.unwrap_or_else(|failure| panic!("{spec}: {failure}"));
            let turned = seen.direction_changes > 0 || spec.direction == Direction::Enc;
            seen.stalls > 0
                && seen.key_changes > 1
                && seen.resets > 0
                && seen.ignored_starts > 0
                && turned
        });
        assert!(covered, "{spec}: the traffic lacks a kind of event");
        assert_eq!(
            verify::known_answers(spec, sim, &examples(spec)),
            Ok(()),
            "{spec}"
        );
    }
}

#[test]
fn every_involutory_core_gives_the_known_answers_and_matches_the_software() {
    let mut specs = involutory_specs(&Mix::ALL.iter().copied().map(Some).collect::<Vec<_>>());
    for &arch in Arch::ALL {
        specs.extend(variants(arch, |spec| {
            (spec.cipher, spec.key_size) = (Scheme::Scheme2Shift, KeySize::Bits256)
        }));
    }
    specs.extend(variants(Arch::Paper, |spec| {
        (spec.cipher, spec.pipeline) = (Scheme::Scheme1, true)
    }));
    for (cipher, key_size, unroll) in [
        (Scheme::Scheme3, KeySize::Bits192, false),
        (Scheme::Scheme2, KeySize::Any, false),
        (Scheme::Scheme1, KeySize::Any, true),
    ] {
        specs.extend(variants(Arch::Paper, |spec| {
            (spec.cipher, spec.key_size, spec.unroll) = (cipher, key_size, unroll)
        }));
    }
    for (seed, spec) in (0..).zip(specs).filter(|&(_, spec)| is_built(spec)) {
        let mut sim = switched_on(&spec.build().unwrap());
        assert_eq!(
            verify::known_answers(spec, &mut sim, &project_vectors(&spec)),
            Ok(()),
            "{spec}"
        );
        assert_eq!(
            verify::random_traffic(spec, sim, 1000, seed).err(),
            None,
            "{spec}"
        );
    }
}

#[test]
fn the_traffic_notices_a_missing_output_gate() {
    for gated in Arch::ALL.iter().flat_map(|&arch| variants(arch, |_| {})) {
        let mut open = gated;
        open.output_gate = false;
        let mut sim = switched_on(&open.build().unwrap());
        let outcome = verify::random_traffic_against(open, &mut sim, 1000, 0, aes_crate);
        assert_eq!(outcome.err(), None, "{open}");
        let outcome = verify::random_traffic_against(gated, sim, 1000, 0, aes_crate);
        assert!(matches!(outcome, Err(Failure::Exposed { .. })), "{open}");
    }
}

/// The edges before which `ready` and `valid` are high while `start` is held from edge 0, under a key.
pub(crate) fn pattern(spec: &Spec, edges: usize) -> [Vec<usize>; 2] {
    let core = spec.build().unwrap();
    let mut driver = Driver::new(spec, switched_on(&core)).unwrap();
    let key = vec![7; spec.key_size.bits() / 8];
    driver.load_keys(Operation::Encrypt, &[key]).unwrap();
    let mut sim = driver.into_simulator();
    sim.set_value("start", 1).unwrap();
    let mut high = [Vec::new(), Vec::new()];
    for edge in 0..edges {
        for (port, high) in ["ready", "valid"].iter().zip(&mut high) {
            high.extend((sim.get_value(port).unwrap() == 1).then_some(edge));
        }
        sim.step();
    }
    high
}

#[test]
fn blocks_take_the_promised_cycles() {
    for spec in variants(Arch::Paper, |_| {}) {
        assert_eq!(pattern(&spec, 31), [vec![0, 10, 20, 30], vec![10, 20, 30]]);
    }
    for spec in variants(Arch::Paper, |spec| spec.key_size = KeySize::Bits256) {
        assert_eq!(pattern(&spec, 31), [vec![0, 14, 28], vec![14, 28]]);
    }
    for spec in variants(Arch::Paper, |spec| spec.pipeline = true) {
        assert_eq!(
            pattern(&spec, 42),
            [vec![0, 1, 20, 21, 40, 41], vec![20, 21, 40, 41]]
        );
    }
}

#[test]
fn other_key_sizes_and_unrolled_cores_take_the_promised_cycles() {
    // For each key: the cycles that it holds `ready` low to encrypt and to decrypt, and the latency.
    let round_based = [(16, 0, 11, 10), (24, 0, 13, 12), (32, 0, 15, 14)];
    let unrolled = [(16, 11, 22, 11), (24, 13, 26, 13), (32, 15, 30, 15)];
    for (unroll, rows) in [(false, round_based), (true, unrolled)] {
        let mut spec = Spec::new(Arch::Paper, Direction::Both);
        (spec.key_size, spec.unroll) = (KeySize::Any, unroll);
        let driver = Driver::new(spec, switched_on(&spec.build().unwrap())).unwrap();
        let mut sim = driver.into_simulator();
        let cycles_until = |sim: &mut Simulator, request: &str, answer: &str| {
            sim.set_value(request, 1).unwrap();
            (1..100).find(|_| {
                sim.step();
                sim.set_value(request, 0).unwrap();
                sim.get_value(answer).unwrap() == 1
            })
        };
        for (code, row) in [(0, 0), (1, 1), (2, 2), (3, 2)] {
            let (bytes, encrypt, decrypt, latency) = rows[row];
            for (direction, wait) in [(0, encrypt), (1, decrypt)] {
                sim.set_value("key_size", code).unwrap();
                sim.set_value("decrypt", direction).unwrap();
                let found = [("key_load", "ready"), ("start", "valid")]
                    .map(|(request, answer)| cycles_until(&mut sim, request, answer));
                assert_eq!(found, [Some(wait + 1), Some(latency)], "{spec}: {bytes}");
            }
        }
    }
    for (pipeline, latency) in [(false, 11), (true, 20)] {
        let mut spec = Spec::new(Arch::Paper, Direction::Enc);
        (spec.unroll, spec.pipeline) = (true, pipeline);
        let every_edge_from = |first| (first..30).collect::<Vec<_>>();
        assert_eq!(pattern(&spec, 30), [0, latency].map(every_edge_from));
    }
}

#[test]
fn one_core_runs_each_key_size_behind_the_rustcrypto_traits() {
    for unroll in [false, true] {
        let mut spec = Spec::new(Arch::Paper, Direction::Both);
        (spec.key_size, spec.unroll) = (KeySize::Any, unroll);
        let core = spec.build().unwrap();
        for length in [16, 24, 32] {
            let key: Vec<u8> = (100..).take(length).collect();
            let (gates, mut block) = (GateCipher::new(&core, &key).unwrap(), [7; 16].into());
            gates.encrypt_block(&mut block);
            assert_eq!(block.0, aes_crate(Operation::Encrypt, &key, [7; 16]));
            gates.decrypt_block(&mut block);
            assert_eq!(block.0, [7; 16]);
        }
        let mut driver = Driver::new(spec, switched_on(&core)).unwrap();
        let mut load = |keys: &[&[u8]]| driver.load_keys(Operation::Encrypt, keys);
        assert_eq!(load(&[&[0; 20]]), Err(DriveError::NoSuchKeyLength(20)));
        assert_eq!(
            load(&[&[0; 16], &[0; 24]]),
            Err(DriveError::MixedKeyLengths)
        );
    }
}

#[test]
fn every_core_has_the_ports_of_its_protocol_and_no_path_from_an_input_to_an_output() {
    for spec in [aes_specs(), masked_specs()].concat() {
        let core = spec.build().unwrap();
        let sides = [
            (core.netlist().inputs(), true),
            (core.netlist().outputs(), false),
        ];
        let built = sides.into_iter().flat_map(|(ports, is_input)| {
            ports
                .iter()
                .map(move |port| (port.name.as_str(), port.wires.len(), is_input))
        });
        let promised = spec.protocol().ports().into_iter();
        assert!(
            built.eq(promised.map(|port| (port.name, port.width, port.is_input))),
            "{spec}"
        );

        let netlist = core.netlist();
        let mut tainted = vec![false; netlist.nodes().len()];
        netlist
            .inputs()
            .iter()
            .flat_map(|port| &port.wires)
            .for_each(|wire| tainted[wire.index()] = true);
        for (wire, gate) in netlist.gates() {
            tainted[wire.index()] = gate.inputs().iter().any(|input| tainted[input.index()]);
        }
        assert!(
            netlist
                .outputs()
                .iter()
                .flat_map(|port| &port.wires)
                .all(|wire| !tainted[wire.index()]),
            "{spec}"
        );
    }
}

fn gates_in(netlist: &Netlist, block: &str) -> Vec<Wire> {
    let inside = |wire: &Wire| netlist.block_path(netlist.block_of(*wire)).contains(block);
    netlist
        .gates()
        .map(|(wire, _)| wire)
        .filter(inside)
        .collect()
}

#[test]
fn one_corrupted_gate_fails_verification() {
    let spec = Spec::new(Arch::Paper, Direction::Both);
    let core = spec.build().unwrap();
    let netlist = core.netlist();
    let sampled = netlist.gates().map(|(wire, _)| wire).step_by(97);
    for wire in sampled.chain(gates_in(netlist, "control")) {
        if let Some(faulty) = netlist.with_fault(wire) {
            let outcome =
                verify::random_traffic_against(spec, Simulator::new(&faulty), 25_000, 1, aes_crate);
            assert!(
                outcome.is_err(),
                "a fault at {} went unnoticed",
                netlist.wire_name(wire)
            );
        }
    }
    let faulty = netlist
        .with_fault(gates_in(netlist, "inversion7")[0])
        .unwrap();
    let outcome = verify::known_answers(spec, Simulator::new(&faulty), &examples(spec));
    assert!(
        matches!(outcome, Err(Failure::Mismatch { index: Some(0), .. })),
        "{outcome:?}"
    );
}

/// Whether any gate of `block` changes while blocks go through the core.
fn switches(spec: &Spec, operation: Operation, block: &str) -> bool {
    let core = spec.build().unwrap();
    let mut driver = Driver::new(spec, switched_on(&core)).unwrap();
    driver.load_keys(operation, &[[7; 16]]).unwrap();
    let (sim, wires) = (driver.simulator(), gates_in(core.netlist(), block));
    sim.set_value("start", 1).unwrap();
    let mut snapshot = || {
        sim.step();
        wires
            .iter()
            .map(|&wire| sim.probe(wire)[0])
            .collect::<Vec<_>>()
    };
    let first = snapshot();
    (0..20).any(|_| snapshot() != first)
}

#[test]
fn the_idle_path_is_still_unless_gating_is_off() {
    let mut spec = Spec::new(Arch::Paper, Direction::Both);
    for gating in [true, false] {
        spec.gating = gating;
        assert_eq!(switches(&spec, Operation::Encrypt, "decrypt2"), !gating);
        assert_eq!(
            switches(&spec, Operation::Decrypt, "encrypt2.omega"),
            !gating
        );
        assert!(switches(&spec, Operation::Decrypt, "decrypt2"));
    }
}

#[test]
fn the_offset_takes_one_xor_level_off_the_round() {
    let levels = |arch| {
        let path = Spec::new(arch, Direction::Enc)
            .build()
            .unwrap()
            .netlist()
            .critical_register_path();
        (
            path.and_levels() + path.xor_levels(),
            path.selector_levels(),
        )
    };
    // The paper counts 3 AND + 11 XOR + 1 selector.
    assert_eq!(
        [levels(Arch::Paper), levels(Arch::NoOffset)],
        [(14, 1), (15, 1)]
    );
}

#[test]
fn modes_run_on_the_gates() {
    let core = Spec::new(Arch::Paper, Direction::Both).build().unwrap();
    let (key, iv) = ([3; 16], [9; 16].into());
    // More than one batch of 256 blocks, and a tail.
    let message: Vec<u8> = (0..16 * 300).map(|at| (at % 251) as u8).collect();

    let (mut expected, mut found) = (message.clone(), message.clone());
    ctr::Ctr128BE::<aes::Aes128>::new(&key.into(), &iv).apply_keystream(&mut expected);
    let gates = GateEncryptor::new(&core, &key).unwrap();
    ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_init(gates, &iv)).apply_keystream(&mut found);
    assert_eq!(found, expected);

    let blocks: Vec<aes::Block> = message
        .as_chunks::<16>()
        .0
        .iter()
        .map(|&block| block.into())
        .collect();
    let (mut expected, mut found) = (blocks.clone(), blocks.clone());
    cbc::Encryptor::<aes::Aes128>::new(&key.into(), &iv).encrypt_blocks(&mut expected);
    let gates = GateCipher::new(&core, &key).unwrap();
    cbc::Encryptor::inner_iv_init(&gates, &iv).encrypt_blocks(&mut found);
    assert_eq!(found, expected);
    cbc::Decryptor::inner_iv_init(&gates, &iv).decrypt_blocks(&mut found);
    assert_eq!(found, blocks);
}

#[test]
fn misuse_is_refused() {
    let spec = Spec::new(Arch::Paper, Direction::Enc);
    let core = spec.build().unwrap();
    assert_eq!(
        GateCipher::new(&core, &[0; 16]).unwrap_err(),
        DriveError::EncryptsOnly
    );
    assert_eq!(
        GateEncryptor::new(&core, &[0; 24]).unwrap_err(),
        DriveError::KeyLength {
            expected: 16,
            found: 24
        }
    );
    assert_eq!(
        Driver::new(spec, switched_on(&core))
            .unwrap()
            .process(&mut [[0; 16]]),
        Err(DriveError::NoKey)
    );

    type Change = fn(&mut Spec);
    let refused: [(Arch, Change); 5] = [
        (Arch::Tuned, |spec| spec.pipeline = true),
        (Arch::Paper, |spec| spec.mix = Some(Mix::Shared)),
        (Arch::Table, |spec| spec.basis = Basis::all().next()),
        (Arch::NoOffset, |spec| spec.basis = Basis::all().nth(1)),
        (Arch::Tower, |spec| spec.gating = false),
    ];
    for (arch, change) in refused {
        variants(arch, change).for_each(|spec| assert!(spec.build().is_err(), "{spec}"));
    }
}
