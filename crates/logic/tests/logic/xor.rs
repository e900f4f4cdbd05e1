//! The XOR optimiser, against direct evaluation of the matrix.

use hadamix_gf256::Gf256;
use hadamix_logic::xor::{BitMatrix, Depth, Error, Optimizer, Program};

/// A fixed stream of well-mixed words.
fn words(seed: u128) -> impl Iterator<Item = u128> {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    std::iter::repeat_with(move || random.u128(..))
}

fn random_matrix(inputs: usize, outputs: usize, seed: u128) -> BitMatrix {
    BitMatrix::from_rows(
        inputs,
        words(seed).take(outputs).map(|x| x >> (128 - inputs)),
    )
    .unwrap()
}

fn assert_equal_on_samples(program: &Program, matrix: &BitMatrix) {
    for x in words(7).take(20) {
        let bits: Vec<bool> = (0..matrix.inputs()).map(|i| x >> i & 1 == 1).collect();
        let expected: Vec<bool> = matrix
            .rows()
            .iter()
            .map(|row| (row & x).count_ones() % 2 == 1)
            .collect();
        assert_eq!(program.apply(&bits, false, |a, b| a ^ b), expected);
    }
}

#[test]
fn products_sums_and_blocks_act_as_their_parts_do() {
    let [a, b, first] =
        [(70, 9, 1), (70, 9, 2), (128, 70, 3)].map(|m| random_matrix(m.0, m.1, m.2));
    let parts = [0, 1, 2, 3, 4, 5].map(|seed| random_matrix(10, 8, seed));
    let joined = BitMatrix::from_blocks(2, 3, |row, column| parts[3 * row + column].clone());
    let joined = joined.unwrap();
    for x in words(4).take(20) {
        let chosen = (a.columns().into_iter().enumerate()).filter(|(bit, _)| x >> bit & 1 == 1);
        assert_eq!(a.apply(x), chosen.fold(0, |sum, (_, column)| sum ^ column));
        assert_eq!(a.after(&first).apply(x), a.apply(first.apply(x)));
        assert_eq!(a.plus(&b).apply(x), a.apply(x) ^ b.apply(x));
        let byte =
            |row: usize| (0..3).fold(0, |y, at| y ^ parts[3 * row + at].apply(x >> (10 * at)));
        assert_eq!(joined.apply(x), byte(0) | byte(1) << 8);
    }
    let too_wide = BitMatrix::from_blocks(1, 13, |_, _| parts[0].clone());
    assert_eq!(too_wide, Err(Error::TooLarge));
}

#[test]
fn exactly_the_invertible_matrices_have_inverses() {
    let of_nibbles = |bits: u128| BitMatrix::from_rows(4, [0, 4, 8, 12].map(|at| bits >> at & 15));
    let invertible = (0..1 << 16).filter_map(|bits| of_nibbles(bits).unwrap().inverse());
    // The order of the group GL(4, 2).
    assert_eq!(invertible.count(), 15 * 14 * 12 * 8);
    for size in [1, 8, 65, 128] {
        let mut matrices = (0..100).map(|seed| random_matrix(size, size, seed));
        let (inverse, matrix) = matrices.find_map(|m| Some((m.inverse()?, m))).unwrap();
        assert_eq!(inverse.after(&matrix), BitMatrix::identity(size));
    }
    assert_eq!(random_matrix(9, 8, 0).inverse(), None);
}

#[test]
fn random_matrices_meet_every_kind_of_bound() {
    for seed in 0..120 {
        let matrix = random_matrix(1 + seed % 13, 1 + seed % 17, seed as u128);
        let arrivals: Vec<u32> = words(seed as u128)
            .take(matrix.inputs())
            .map(|x| (x % 4) as u32)
            .collect();
        let run = |depth| {
            Optimizer::new()
                .arrivals(arrivals.clone())
                .depth(depth)
                .run(&matrix)
        };
        let least = run(Depth::LeastPerOutput).unwrap().depth();
        for (depth, bound) in [
            (Depth::Least, least),
            (Depth::AtMost(least + 1), least + 1),
            (Depth::Unbounded, u32::MAX),
        ] {
            let program = run(depth).unwrap();
            assert_equal_on_samples(&program, &matrix);
            assert!(program.depth() <= bound && program.xor_count() <= matrix.naive_xor_count());
        }
        if let Some(bound) = least.checked_sub(1) {
            assert_eq!(
                run(Depth::AtMost(bound)),
                Err(Error::TooShallow { bound, least })
            );
        }
    }
}

#[test]
fn the_largest_matrix_works() {
    let matrix = random_matrix(128, 128, 1);
    let program = Optimizer::new().run(&matrix).unwrap();
    assert_equal_on_samples(&program, &matrix);
    assert_eq!(program.depth(), 7);
    assert!(program.xor_count() < matrix.naive_xor_count() / 2);
}

#[test]
fn a_late_input_passes_through_one_gate() {
    let matrix = BitMatrix::from_rows(5, [0b11111]).unwrap();
    assert_eq!(
        Optimizer::new()
            .arrivals([0, 0, 9, 0, 0])
            .run(&matrix)
            .unwrap()
            .depth(),
        10
    );
}

#[test]
fn cancellation_is_used() {
    // Boyar and Peralta's example: five gates without cancellation, four with it.
    let matrix = BitMatrix::from_rows(4, [0b0011, 0b0111, 0b1111, 0b1110]).unwrap();
    assert_eq!(
        Optimizer::new()
            .depth(Depth::Unbounded)
            .run(&matrix)
            .unwrap()
            .xor_count(),
        4
    );
}

#[test]
fn empty_single_and_repeated_rows_cost_nothing() {
    let matrix = BitMatrix::from_rows(3, [0, 0b100, 0b011, 0b011]).unwrap();
    let program = Optimizer::new().run(&matrix).unwrap();
    assert_eq!(program.outputs(), [None, Some(2), Some(3), Some(3)]);
    assert!(!program.computes(&BitMatrix::from_rows(3, [0, 0b100, 0b011, 0b111]).unwrap()));
    assert_eq!(
        Optimizer::new()
            .run(&BitMatrix::from_rows(0, []).unwrap())
            .unwrap()
            .xor_count(),
        0
    );
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(BitMatrix::from_rows(129, []), Err(Error::TooLarge));
    assert_eq!(
        BitMatrix::from_rows(1, std::iter::repeat(1)),
        Err(Error::TooLarge)
    );
    assert_eq!(
        BitMatrix::from_columns(2, [4]),
        Err(Error::BitOutsideMatrix)
    );
    let matrix = BitMatrix::from_rows(2, [3]).unwrap();
    assert_eq!(
        Optimizer::new().arrivals([0]).run(&matrix),
        Err(Error::BadArrivals)
    );
    assert_eq!(
        Optimizer::new().arrivals([0, 101]).run(&matrix),
        Err(Error::BadArrivals)
    );
}

/// A Hadamard matrix over GF(2^8) modulo 0x11d.
fn hadamard(row: &[u8]) -> BitMatrix {
    let product = |a: u8, b: u8| (Gf256::<0x11d>(a) * Gf256(b)).0;
    let entry = |x: &[u8], i: usize| (0..x.len()).fold(0, |sum, j| sum ^ product(row[i ^ j], x[j]));
    BitMatrix::of_word_map(row.len(), 8, |x| {
        (0..x.len()).map(|i| entry(x, i)).collect()
    })
    .unwrap()
}

#[test]
fn one_unit_of_effort_matches_published_counts() {
    // Anubis in Xiang et al. 2020 and Khazad in Kranz et al. 2017.
    let cases = [(&[1, 2, 4, 6][..], 98), (&[1, 3, 4, 5, 6, 8, 11, 7], 507)];
    for (row, published) in cases {
        let matrix = hadamard(row);
        let program = Optimizer::new()
            .depth(Depth::Unbounded)
            .effort(1)
            .run(&matrix)
            .unwrap();
        assert_equal_on_samples(&program, &matrix);
        let found = program.xor_count();
        assert!(found <= published, "{found}");
    }
}

#[test]
fn the_seed_decides_the_circuit() {
    let matrix = hadamard(&[1, 2, 4, 6]);
    let [first, again, other] = [4, 4, 5].map(|seed| Optimizer::new().seed(seed).run(&matrix));
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn effort_copes_with_singular_and_oblong_matrices() {
    for seed in 0..40 {
        let matrix = random_matrix(1 + seed % 6, 1 + seed % 8, seed as u128);
        for depth in [Depth::Least, Depth::Unbounded] {
            let quick = Optimizer::new().depth(depth);
            let program = quick.clone().effort(1).run(&matrix).unwrap();
            assert_equal_on_samples(&program, &matrix);
            assert!(program.xor_count() <= quick.run(&matrix).unwrap().xor_count());
        }
    }
}
