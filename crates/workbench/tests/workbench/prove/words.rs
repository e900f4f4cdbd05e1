//! Proofs over words, the invariants and the layer type, against brute force.

use fastrand::Rng;
use hadamix_gf256::{LayerError, LinearLayer, LinearMap, Matrix, Permutation, Structure, named};
use hadamix_workbench::matrix::{DynMatrix, Prover, activity_patterns, is_mds_over_words};
use hadamix_workbench::{BinaryField, ErrorKind};

fn random_map(rng: &mut Rng, words: usize, word_bits: usize) -> LinearMap {
    let bits = words * word_bits;
    let columns: Vec<u128> = (0..bits).map(|_| rng.u128(..) >> (128 - bits)).collect();
    LinearMap::from_columns(&columns, word_bits).unwrap()
}

/// A bit for each word that is not zero.
fn pattern(map: &LinearMap, vector: u128) -> usize {
    let size = map.word_bits();
    let is_active = |w: usize| vector >> (size * w) & ((1 << size) - 1) != 0;
    (0..map.words())
        .map(|w| usize::from(is_active(w)) << w)
        .sum()
}

fn weight(map: &LinearMap, input: u128) -> usize {
    (pattern(map, input).count_ones() + pattern(map, map.apply(input)).count_ones()) as usize
}

/// Checks both witnesses, and returns both branch numbers.
fn branch_numbers(map: &LinearMap) -> [usize; 2] {
    let report = Prover::new().check_map(map).unwrap();
    assert_eq!(report.is_mds(), report.differential.number > map.words());
    assert_eq!(is_mds_over_words(map), Some(report.is_mds()));
    assert_eq!(report.invertible, map.inverse().is_ok());
    let pack = |words: &[u64]| {
        let words = words.iter().rev();
        words.fold(0, |all, &word| all << map.word_bits() | u128::from(word))
    };
    [
        (map, report.differential),
        (&map.transpose(), report.linear),
    ]
    .map(|(map, branch)| {
        assert_eq!(map.apply(pack(&branch.input)), pack(&branch.output));
        assert_eq!(weight(map, pack(&branch.input)), branch.number);
        branch.number
    })
}

#[test]
fn branch_numbers_and_patterns_agree_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    let mut mds = 0;
    for (words, word_bits, count) in [
        (1, 3, 9),
        (2, 2, 200),
        (2, 5, 200),
        (3, 3, 50),
        (4, 3, 30),
        (6, 2, 9),
        (8, 1, 2),
    ] {
        for _ in 0..count {
            let map = random_map(&mut rng, words, word_bits);
            let inputs = 1..1 << map.bits();
            let least = |map: &LinearMap| inputs.clone().map(|x| weight(map, x)).min().unwrap();
            assert_eq!(branch_numbers(&map), [least(&map), least(&map.transpose())]);
            mds += usize::from(words > 1 && least(&map) > words);
            let mut seen = vec![false; 1 << (2 * words)];
            for x in 0..1 << map.bits() {
                seen[pattern(&map, x) << words | pattern(&map, map.apply(x))] = true;
            }
            assert_eq!(activity_patterns(&map), Some(seen));
        }
    }
    assert!(mds > 0);
}

#[test]
fn above_eight_words_a_field_is_recognised_and_the_rest_refused() {
    let in_bits = |map: LinearMap| LinearMap::from_columns(map.columns(), 8).unwrap();
    assert_eq!(
        branch_numbers(&in_bits(named::SCHEME3.try_into().unwrap())),
        [12, 12]
    );
    assert_eq!(
        branch_numbers(&in_bits(named::SCHEME3_MDS.try_into().unwrap())),
        [17, 17]
    );
    let refused = Prover::new().check_map(&random_map(&mut Rng::with_seed(2), 9, 4));
    let error = refused.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsettled);
    assert!(error.to_string().starts_with("9x9 words of 4 bits"));
}

#[test]
fn invariants_agree_with_brute_force() {
    let mut rng = Rng::with_seed(3);
    for (polynomial, n) in [(0x3, 1), (0x3, 4), (0x3, 8), (0x7, 4), (0xb, 3), (0x13, 2)] {
        let field = BinaryField::new(polynomial).unwrap();
        for sparseness in (1..5).cycle().take(120) {
            let mut entry = |i, j| match rng.u8(..sparseness) {
                0 => rng.u8(..=field.max_element()),
                _ => u8::from(i == j),
            };
            let rows: Vec<Vec<u8>> = (0..n)
                .map(|i| (0..n).map(|j| entry(i, j)).collect())
                .collect();
            let matrix = DynMatrix::from_rows(field, &rows).unwrap();
            let (map, found) = (LinearMap::try_from(&matrix).unwrap(), matrix.invariants());
            let vectors = || 0..1_u128 << map.bits();
            let powers = |x| std::iter::successors(Some(x), |&x| Some(map.apply(x)));
            let is_period = |k| (0..map.bits()).all(|b| powers(1 << b).nth(k) == Some(1 << b));
            let order = matrix
                .is_invertible()
                .then(|| (1..).find(|&k| is_period(k)).unwrap());
            assert_eq!(found.order, order.map(|k| k as u128), "{matrix}");
            let fixed = vectors().filter(|&x| map.apply(x) == x).count();
            assert_eq!(fixed, 1 << (found.fixed_dimension * map.word_bits()));
            // The kernel of f(M) has the dimension of the sum of each gcd(f, factor)'s degree.
            let degrees: Vec<usize> = found
                .invariant_factors
                .iter()
                .map(|f| f.coefficients().len() - 1)
                .collect();
            assert_eq!(degrees.iter().sum::<usize>(), n);
            for (factor, degree) in found.invariant_factors.iter().zip(&degrees) {
                let is_killed = |&x: &u128| {
                    let word = |w| (x >> (map.word_bits() * w)) as u8 & field.max_element();
                    let step = |sum: Vec<u8>, &c: &u8| -> Vec<u8> {
                        let image = matrix.apply(&sum);
                        (0..n).map(|w| image[w] ^ field.mul(c, word(w))).collect()
                    };
                    factor.coefficients().iter().rev().fold(vec![0; n], step) == vec![0; n]
                };
                let dimension: usize = degrees.iter().map(|d| d.min(degree)).sum();
                assert_eq!(
                    vectors().filter(is_killed).count(),
                    1 << (dimension * map.word_bits())
                );
            }
        }
    }
}

/// x^127 + x + 1 is primitive.
#[test]
fn a_shift_register_has_its_full_period() {
    let columns: Vec<u128> = (1..127).map(|bit| 1 << bit).chain([0b11]).collect();
    let found = DynMatrix::from(&LinearMap::from_columns(&columns, 1).unwrap()).invariants();
    assert_eq!(found.minimal_polynomial.to_string(), "x^127 + x + 1");
    assert_eq!(found.order, Some(u128::MAX >> 1));
}

/// FIPS-197, appendix B, round 1.
#[test]
fn a_layer_is_shift_rows_and_mix_columns() {
    let layer = LinearLayer::try_from(named::AES).unwrap();
    let before = 0xd42711ae_e0bf98f1_b8b45de5_1e415230_u128.to_be_bytes();
    let after = 0x046681e5_e0cb199a_48f8d37a_2806264c_u128.to_be_bytes();
    assert_eq!(layer.apply(before), after);
    let inverse = layer.inverse_steps();
    assert_eq!(inverse.permutation().apply(inverse.mix(after)), before);
    assert_eq!(
        DynMatrix::from(layer.map()),
        DynMatrix::named("aes").unwrap()
    );
    let large = LinearLayer::try_from(named::SCHEME3).unwrap();
    assert_eq!(large.permutation(), Permutation::IDENTITY);
    assert_eq!(large.map().structure(), Structure::Hadamard);
}

#[test]
fn what_makes_no_layer_is_refused_with_the_reason() {
    assert_eq!(
        LinearLayer::try_from(Matrix::<2>::hadamard([1, 1])),
        Err(LayerError::Singular { rank: 8, bits: 16 })
    );
    assert_eq!(
        LinearLayer::try_from(Matrix::<3>::IDENTITY),
        Err(LayerError::ColumnSize { bits: 24 })
    );
    assert_eq!(
        LinearMap::from_rows(&[1, 4], 1),
        Err(LayerError::NotSquare { index: 1 })
    );
    assert_eq!(
        LinearMap::from_rows(&[1, 2], 0),
        Err(LayerError::WordBits {
            bits: 2,
            word_bits: 0
        })
    );
    let ending = |last| format!("0,1,2,3,4,5,6,7,8,9,10,11,12,13,14{last}").parse::<Permutation>();
    assert_eq!(ending(", 15"), Ok(Permutation::IDENTITY));
    assert_eq!(
        ending(""),
        Err(LayerError::PermutationLength { length: 15 })
    );
    assert_eq!(
        ending(",16"),
        Err(LayerError::PermutationEntry { index: 15 })
    );
    assert_eq!(
        ending(",3"),
        Err(LayerError::PermutationRepeats {
            repeated: 3,
            missing: 15
        })
    );
}
