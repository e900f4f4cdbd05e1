//! Trails, symmetries and distinguishers, against published figures and the reference cipher.

use std::array;
use std::num::NonZeroU32;

use hadamix_gf256::SBOX;
use hadamix_workbench::Control;
use hadamix_workbench::ciphers::aes::{Multiset, Rounds};
use involutory_aes::reference::{Reference, Step};
use involutory_aes::{Error, LinearLayer, LinearMap, Permutation, Scheme};

use super::rounds;

const SKINNY: &str = "1 0 1 1; 1 0 0 0; 0 1 1 0; 1 0 1 0";

fn keyless_round(rounds: &Rounds, block: [u8; 16]) -> [u8; 16] {
    rounds
        .layer()
        .apply(block.map(|byte| SBOX[usize::from(byte)]))
}

fn active(block: [u8; 16]) -> u16 {
    (0..16).map(|i| u16::from(block[i] != 0) << i).sum()
}

/// The single-key bounds of Beierle et al., "The SKINNY Family of Block Ciphers", CRYPTO 2016.
#[test]
fn skinny_has_its_published_bounds_and_a_trail_that_attains_them() {
    let skinny = rounds(SKINNY, true);
    let found = skinny.active_sboxes(8);
    assert_eq!(found.differential, [1, 2, 5, 8, 12, 16, 26, 36]);
    assert_eq!(found.linear, [1, 2, 5, 8, 13, 19, 25, 32]);
    let trail = found.trail.unwrap();
    assert_eq!(trail.iter().map(|p| p.count_ones()).sum::<u32>(), 36);
    let mut state = 1_u64;
    for pair in trail.windows(2) {
        // Few values, so that they often cancel.
        let leads_on = |_| {
            let difference = array::from_fn(|i| {
                state = state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1);
                (pair[0] >> i & 1) as u8 * (1 + (state >> 40) as u8 % 3)
            });
            active(skinny.layer().apply(difference)) == pair[1]
        };
        assert!((0..100_000).any(leads_on), "{pair:04x?}");
    }
}

#[test]
fn only_a_matrix_on_16_bytes_that_is_not_mds_has_no_trail() {
    for &scheme in Scheme::ALL {
        let found = Rounds::from(scheme).active_sboxes(4);
        let total = |trail: Vec<u16>| trail.iter().map(|p| p.count_ones()).sum();
        let expected = (scheme != Scheme::Scheme3).then_some(found.differential[3]);
        assert_eq!(found.trail.map(total), expected, "{scheme}");
    }
    // A rotation by one bit is over no field, and takes some bytes to one byte.
    let columns: Vec<u128> = (0..128).map(|bit| 2_u128.rotate_left(bit)).collect();
    let rotation = LinearLayer::new(LinearMap::from_columns(&columns, 8).unwrap()).unwrap();
    let found = Rounds::from(rotation).active_sboxes(2);
    assert_eq!(
        (found.branch_number, found.branch_numbers_are_exact),
        (2, true)
    );
}

#[test]
fn symmetries_commute_and_keep_their_subspaces() {
    let block = array::from_fn(|i| (i * i * 29 + i * 7 + 3) as u8);
    for (name, xors) in [
        ("aes", 1),
        ("scheme1", 1),
        ("scheme2-shift", 1),
        ("scheme2", 15),
        ("scheme3", 15),
        ("scheme3-mds", 15),
    ] {
        let rounds = Rounds::from(name.parse::<Scheme>().unwrap());
        let commutes = |p: &Permutation| {
            keyless_round(&rounds, p.apply(block)) == p.apply(keyless_round(&rounds, block))
        };
        let found = rounds.symmetries();
        let all_xors = (1..16).map(|k| Permutation::new(array::from_fn(|i| i as u8 ^ k)).unwrap());
        let commuting: Vec<_> = all_xors.filter(commutes).collect();
        assert_eq!(commuting.len(), xors, "{name}");
        let is_listed = |p: &Permutation| found.members.iter().any(|m| m.permutation == *p);
        assert!(
            found.order > 64 || commuting.iter().all(is_listed),
            "{name}"
        );
        for member in &found.members {
            assert!(commutes(&member.permutation), "{name}");
            let class = |i| member.classes.iter().position(|c| c.contains(&i)).unwrap();
            let after = keyless_round(&rounds, array::from_fn(|i| block[class(i)]));
            assert_eq!(member.permutation.apply(after), after);
        }
    }
    // Four columns in any order, each rotated on its own; and every permutation.
    assert_eq!(rounds("aes", false).symmetries().order, 24 * 256);
    assert_eq!(
        rounds("1", false).symmetries().order,
        (1..=16).product::<u64>()
    );
}

#[test]
fn aes_has_an_impossible_differential_of_four_rounds_and_an_integral_of_three() {
    let aes = Rounds::from(Scheme::Aes);
    assert_eq!(aes.impossible_differential().rounds, 4);
    let integral = aes.integral();
    assert_eq!((integral.rounds, integral.output), (3, [Multiset::All; 16]));
    // The designers' longest for SKINNY has 11 rounds, each with its matrix.
    assert!(rounds(SKINNY, true).impossible_differential().rounds >= 11);
    assert_eq!(
        Rounds::from(Scheme::Scheme3Mds)
            .impossible_differential()
            .rounds,
        2
    );
    assert_eq!(
        Rounds::from(Scheme::Scheme2)
            .impossible_differential()
            .rounds,
        14
    );
}

#[test]
fn integrals_hold_in_the_reduced_cipher_and_end_where_they_should() {
    for text in ["aes", "khazad", "scheme3-mds", "had(2,3)", SKINNY] {
        let rounds = rounds(text, true);
        let integral = rounds.integral();
        let run = |count| {
            rounds
                .run_integral(integral.active_byte, count, 4, 1)
                .unwrap()
        };
        assert_eq!(
            integral.balanced_bytes() & !run(integral.rounds),
            0,
            "{text}"
        );
        if text == "aes" {
            assert_eq!((run(3), run(4)), (0xffff, 0));
        }
    }
}

/// FIPS-197, appendix B: ShiftRows of round 2, plus round key 2.
#[test]
fn the_reduced_cipher_has_no_matrix_in_its_last_round() {
    let key = 0x2b7e1516_28aed2a6_abf71588_09cf4f3c_u128.to_be_bytes();
    let block = 0x3243f6a8_885a308d_313198a2_e0370734_u128.to_be_bytes();
    let expected =
        0x49db873b_45395389_7f02d2f1_77de961a_u128 ^ 0xf2c295f2_7a96b943_5935807a_7359f67f;
    let reduced = |n| {
        Reference::new(&Scheme::Aes.into(), &key)
            .unwrap()
            .with_rounds(n)
    };
    assert_eq!(
        reduced(2).unwrap().encrypt(block, |_, _, _| ()),
        expected.to_be_bytes()
    );
    assert_eq!(
        reduced(11).unwrap_err(),
        Error::Rounds {
            rounds: 11,
            most: 10
        }
    );
}

#[test]
fn a_weak_key_keeps_scheme3_mds_in_a_subspace_through_four_matrices() {
    let key: [u8; 32] = array::from_fn(|i| u8::from(i == 0));
    let block = 0x00110111_22332233_44554455_66776677_u128.to_be_bytes();
    let mut symmetric = Vec::new();
    let cipher = Reference::new(&Scheme::Scheme3Mds.into(), &key).unwrap();
    cipher.encrypt(block, |round, step, state| {
        if step == Step::MixColumns && (0..16).all(|i| state[i] == state[i ^ 2]) {
            symmetric.push(round);
        }
    });
    assert_eq!(symmetric, [1, 2, 3, 4]);
}

#[test]
fn scheme3_mds_is_biased_after_one_round() {
    let samples = NonZeroU32::new(16_384).unwrap();
    let first = Rounds::from(Scheme::Scheme3Mds)
        .avalanche(1, samples, 0, &Control::default())
        .unwrap()
        .remove(0);
    assert_eq!(first.dependent_pairs(), 128 * 128);
    assert!(first.noise_bound() < 0.024);
    assert!((0.06..0.085).contains(&first.worst_bias()));
}
