//! The analysis of the rounds against known bounds, and against measurement.

mod referee;

use std::num::NonZeroU32;

use hadamix_workbench::Control;
use hadamix_workbench::ciphers::aes::Rounds;
use hadamix_workbench::matrix::{DynMatrix, Parser};
use involutory_aes::{LinearLayer, LinearMap, Permutation, Scheme};

fn matrix(text: &str) -> DynMatrix {
    Parser::new().parse(text).unwrap().matrix
}

fn rounds(text: &str, shift_rows: bool) -> Rounds {
    let layer = LinearMap::try_from(&matrix(text)).and_then(LinearLayer::of_any_column);
    Rounds::from(
        layer
            .unwrap()
            .with_permutation(Permutation::shift_rows_if(shift_rows)),
    )
}

fn samples(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).unwrap()
}

#[test]
fn bounds_and_diffusion_of_the_built_in_ciphers() {
    for (name, bounds, full) in [
        ("aes", [1, 5, 9, 25, 26, 30], Some(2)),
        ("scheme1", [1, 5, 9, 25, 26, 30], Some(2)),
        ("scheme2", [1, 9, 10, 18, 19, 27], None),
        ("scheme3", [1, 12, 13, 24, 25, 36], Some(1)),
        ("scheme2-shift", [1, 9, 14, 27, 28, 36], Some(2)),
        ("scheme3-mds", [1, 17, 18, 34, 35, 51], Some(1)),
    ] {
        let rounds = Rounds::from(name.parse::<Scheme>().unwrap());
        let active = rounds.active_sboxes(6);
        assert_eq!(
            (active.differential, active.linear),
            (bounds.to_vec(), bounds.to_vec()),
            "{name}"
        );
        assert_eq!(rounds.rounds_to_full_diffusion(), full, "{name}");
        assert_eq!(rounds.matrix(), &matrix(name));
    }
}

#[test]
fn linear_bounds_use_the_transpose() {
    let active = rounds("1 0 0 0; 1 1 1 1; 1 2 3 4; 1 4 5 0x10", false).active_sboxes(4);
    assert_eq!(active.differential, [1, 4, 5, 8]);
    assert_eq!(active.linear, [1, 2, 3, 4]);
}

#[test]
fn layers_that_never_mix_have_their_groups() {
    let groups = |text, shift_rows| {
        let rounds = rounds(text, shift_rows);
        assert_eq!(rounds.rounds_to_full_diffusion(), None, "{text}");
        rounds.independent_groups()
    };
    let runs = |length| {
        (0..16)
            .collect::<Vec<_>>()
            .chunks(length)
            .map(<[_]>::to_vec)
            .collect::<Vec<_>>()
    };
    assert_eq!(groups("scheme2", false), runs(8));
    assert_eq!(groups("aes", false), runs(4));
    // Bytes that move about without meeting stay apart.
    assert_eq!(groups("1", true), runs(1));
    // Rows 0 and 2 mix, as do 1 and 3, and each pair is shifted two columns apart.
    assert_eq!(
        groups("had(2,0,3,0)", true),
        [[0, 2, 8, 10], [1, 3, 9, 11], [4, 6, 12, 14], [5, 7, 13, 15]]
    );
    // The first row of the state reaches the others, but not they it.
    assert_eq!(
        groups("1 0 0 0; 1 1 1 1; 1 2 3 4; 1 4 5 0x10", true),
        runs(16)
    );
}

#[test]
fn measurement_finds_exactly_the_predicted_dependence() {
    for text in [
        "aes",
        "khazad",
        "scheme3",
        "had(2,3)",
        "circ(0,1,1,1)",
        "1 0 1 1; 1 0 0 0; 0 1 1 0; 1 0 1 0",
    ] {
        for shift_rows in [false, true] {
            let rounds = rounds(text, shift_rows);
            let measured = rounds
                .avalanche(7, samples(8), 1, &Control::default())
                .unwrap();
            assert_eq!(measured.len(), 7);
            for (avalanche, predicted) in measured.iter().zip(rounds.dependence()) {
                assert_eq!(avalanche.dependence(), predicted, "{text} {shift_rows}");
            }
        }
    }
}

#[test]
fn the_avalanche_of_one_round_is_that_of_the_s_box() {
    let sbox = |x: usize| hadamix_gf256::SBOX[x];
    let avalanche = &rounds("1", false)
        .avalanche(1, samples(20_000), 2, &Control::default())
        .unwrap()[0];
    for (input, output) in (0..8).flat_map(|i| (0..8).map(move |o| (i, o))) {
        let flips = (0..256)
            .filter(|&x| (sbox(x) ^ sbox(x ^ 1 << input)) >> output & 1 == 1)
            .count();
        let error = avalanche.rate(40 + output, 40 + input) - flips as f64 / 256.0;
        assert!(error.abs() < 0.015, "bit {input} to bit {output}");
    }
    assert_eq!(avalanche.dependent_pairs(), 16 * 64);
}

#[test]
fn aes_becomes_unbiased_and_scheme2_does_not() {
    let last = |scheme, seed| {
        Rounds::from(scheme)
            .avalanche(4, samples(500), seed, &Control::default())
            .unwrap()
            .remove(3)
    };
    let aes = last(Scheme::Aes, 3);
    assert!(aes.worst_bias() < aes.noise_bound());
    assert!((aes.mean_rate() - 0.5).abs() < 0.002);
    assert_eq!(aes, last(Scheme::Aes, 3));
    assert_ne!(aes, last(Scheme::Aes, 4));
    assert_eq!(last(Scheme::Scheme2, 3).worst_bias(), 0.5);
}
