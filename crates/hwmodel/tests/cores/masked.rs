//! What the masked cores compute, and when. Their leakage is tested in leakage.rs.

use hwmodel::cores::verify;
use hwmodel::cores::{
    Arch, AxiWrapper, Direction, Driver, KeySize, Mix, Operation, Recipe, Rtl, Scheme, Spec,
    WrapperError,
};
use hwmodel::sim::{Simulate, Simulator};
use hwmodel::tower::Basis;

use crate::behaviour::{assert_match_the_aes_crate, pattern};
use crate::custom::{assert_right, hadamard, random_layer};
use crate::support::{
    examples, is_built, masked, masked_specs, project_vectors, signal, switched_on,
};

#[test]
fn the_masked_cores_match_the_aes_crate_under_random_traffic() {
    assert_match_the_aes_crate(masked_specs());
}

#[test]
fn the_involutory_ciphers_and_a_users_layer_come_masked() {
    for (cipher, arch, direction, mix) in [
        (Scheme::Scheme1, Arch::Paper, Direction::Both, None),
        (Scheme::Scheme2Shift, Arch::Tower, Direction::Enc, None),
        (
            Scheme::Scheme3,
            Arch::Paper,
            Direction::Both,
            Some(Mix::Subset),
        ),
    ] {
        let mut spec = masked(arch, direction, 2);
        (spec.cipher, spec.mix) = (cipher, mix);
        let sim = switched_on(&spec.build().unwrap());
        let outcome = verify::known_answers(spec, sim, &project_vectors(&spec));
        assert_eq!(outcome, Ok(()), "{spec}");
    }
    let both = masked(Arch::Paper, Direction::Both, 2);
    assert_right(both, &random_layer(4, 100));
    assert_right(both, &hadamard::<4, 0x11d>([1, 2, 4, 6]));
    assert_right(
        masked(Arch::Paper, Direction::Enc, 2),
        &random_layer(16, 60),
    );
}

#[test]
fn four_blocks_finish_in_forty_cycles_on_at_most_600_random_bits() {
    let mut spec = masked(Arch::Paper, Direction::Enc, 2);
    for (key_size, output_gate, period, latency) in [
        (KeySize::Bits128, false, 40, 39),
        (KeySize::Bits128, true, 40, 41),
        (KeySize::Bits256, false, 56, 55),
        (KeySize::Bits256, true, 56, 57),
    ] {
        (spec.key_size, spec.output_gate) = (key_size, output_gate);
        let two_bursts = |first: usize| [first, first + period].map(|at| at..at + 4);
        let expected =
            [0, latency].map(|first| Vec::from_iter(two_bursts(first).into_iter().flatten()));
        let found = pattern(&spec, latency + period + 4).map(|edges| edges[..8].to_vec());
        assert_eq!(found, expected, "{spec}");
    }
    // Every bit of the port is read, so the count is the core's own.
    let core = spec.build().unwrap();
    let (netlist, mut read) = (core.netlist(), std::collections::HashSet::new());
    read.extend(netlist.nodes().iter().flat_map(|node| node.reads()));
    let random = netlist.inputs().iter().find(|port| port.name == "random");
    let random = &random.unwrap().wires;
    assert!(random.len() <= 600 && random.iter().all(|wire| read.contains(wire)));
}

/// Whether each bit is high in about half of the 256 lanes.
fn look_uniform(planes: impl IntoIterator<Item = Vec<u64>>) -> bool {
    let ones = |plane: Vec<u64>| plane.iter().map(|word| word.count_ones()).sum::<u32>();
    // Five standard deviations.
    planes
        .into_iter()
        .all(|plane| ones(plane).abs_diff(128) <= 40)
}

#[test]
fn the_masks_alone_make_fresh_shares_of_the_stored_key_and_the_result() {
    for shares in [2, 3] {
        let spec = masked(Arch::Tower, Direction::Enc, shares);
        let core = spec.build().unwrap();
        let example = &examples(spec)[0];
        let mut sim = Driver::new(spec, Simulator::new(core.netlist()))
            .unwrap()
            .into_simulator();
        let mut random = hadamix_logic::random::Random::new(1);
        let mut cycles = |sim: &mut Simulator, count: usize| {
            for _ in 0..count {
                let words = 0..4 * spec.protocol().random_bits();
                let planes: Vec<u64> = words.map(|_| random.word()).collect();
                sim.set("random", &planes).unwrap();
                sim.step();
                sim.set_value("key_load", 0).unwrap();
                sim.set_value("start", 0).unwrap();
            }
        };
        // Every lane gets the same shares: the whole value in share 0.
        sim.set_bytes("key", &[&example.key]).unwrap();
        sim.set_bytes("din", &[&example.input]).unwrap();
        sim.set_value("key_load", 1).unwrap();
        cycles(&mut sim, 8);
        for share in 0..shares {
            let stored = signal(&core, &format!("key_schedule.keys_share{share}.stored"));
            let before: Vec<_> = stored.iter().map(|&bit| sim.probe(bit).to_vec()).collect();
            cycles(&mut sim, 4);
            let changes = stored.iter().zip(before).map(|(&bit, old)| {
                let new = sim.probe(bit).iter();
                new.zip(old).map(|(new, old)| new ^ old).collect()
            });
            assert!(look_uniform(changes), "{spec}: share {share} of the key");
        }
        sim.set_value("start", 1).unwrap();
        cycles(&mut sim, 41);
        let planes = sim.get("dout").unwrap();
        assert!(
            look_uniform(planes.chunks(4).map(<[u64]>::to_vec)),
            "{spec}"
        );
        let dout = sim.get_bytes("dout").unwrap();
        let byte = |at: usize| (0..shares).fold(0, |sum, share| sum ^ dout[16 * share + at]);
        assert_eq!(Vec::from_iter((0..16).map(byte)), example.output, "{spec}");
    }
}

#[test]
fn a_key_holds_ready_low_for_the_cycles_that_the_header_states() {
    let spec = masked(Arch::Paper, Direction::Both, 2);
    let core = spec.build().unwrap();
    assert!(
        core.header().contains("anything 8 edges later")
            && core.header().contains("48 edges longer")
    );
    let mut sim = Driver::new(spec, switched_on(&core))
        .unwrap()
        .into_simulator();
    for (operation, edges) in [(Operation::Encrypt, 8), (Operation::Decrypt, 8 + 48)] {
        sim.set_value("decrypt", (operation == Operation::Decrypt).into())
            .unwrap();
        sim.set_value("key_load", 1).unwrap();
        let ready_after = (1..100).find(|_| {
            sim.step();
            sim.set_value("key_load", 0).unwrap();
            sim.get_value("ready").unwrap() == 1
        });
        assert_eq!(ready_after, Some(edges));
    }
}

#[test]
fn the_default_masked_architecture_is_the_smaller() {
    for &direction in Direction::ALL {
        let [default, other] = [
            Recipe::from(masked(Arch::default(), direction, 2)).with_default_arch(),
            masked(Arch::Paper, direction, 2).into(),
        ];
        assert_eq!(default.spec().arch, Arch::Tower);
        let area = |recipe: Recipe| {
            recipe
                .build()
                .unwrap()
                .netlist()
                .counts()
                .gate_equivalents()
        };
        assert!(area(default) < area(other), "{direction}");
    }
}

#[test]
fn options_that_masking_lacks_are_refused() {
    type Change = fn(&mut Spec);
    let refused: [Change; 11] = [
        |spec| spec.shares = 0,
        |spec| spec.shares = 4,
        |spec| (spec.shares, spec.prng) = (1, true),
        |spec| spec.arch = Arch::Tuned,
        |spec| spec.arch = Arch::Table,
        |spec| spec.key_size = KeySize::Bits192,
        |spec| spec.key_size = KeySize::Any,
        |spec| spec.pipeline = true,
        |spec| spec.unroll = true,
        |spec| spec.basis = Basis::all().next(),
        |spec| spec.gating = false,
    ];
    let good = masked(Arch::Paper, Direction::Both, 2);
    assert!(is_built(good));
    for change in refused {
        let mut spec = good;
        change(&mut spec);
        assert!(
            spec.build().is_err() && Recipe::from(spec).masked_sbox().is_none(),
            "{spec}"
        );
    }
    assert!(Rtl::new(good).is_err());
    let wrapper = AxiWrapper::new(good, "aes".parse().unwrap());
    assert_eq!(wrapper.err(), Some(WrapperError::Masked));
}

#[test]
fn the_sbox_alone_is_the_aes_sbox() {
    for (arch, shares) in [(Arch::Paper, 2), (Arch::Tower, 3)] {
        let sbox = Recipe::from(masked(arch, Direction::Enc, shares))
            .masked_sbox()
            .unwrap();
        let mut sim = Simulator::new(&sbox);
        let split = |x: u8| [x.wrapping_mul(77), x.wrapping_mul(77) ^ x];
        sim.set_bytes("x", &(0..=255).map(split).collect::<Vec<_>>())
            .unwrap();
        sim.set_value("random", 0x9e37_79b9).unwrap();
        (0..3).for_each(|_| sim.step());
        let y = sim.get_bytes("y").unwrap();
        let joined = y.chunks(shares).map(|y| y.iter().fold(0, |sum, y| sum ^ y));
        assert!(joined.eq(hadamix_gf256::SBOX));
    }
}
