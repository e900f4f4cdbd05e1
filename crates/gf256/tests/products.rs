//! Every fast product against the definition.

use hadamix_gf256::{Bytes, Counter, Matrix, hadamard, mix_column, named, reed_solomon};

/// Each bit alone: linear maps that agree on these agree everywhere.
fn basis<const N: usize>() -> impl Iterator<Item = [u8; N]> {
    (0..8 * N).map(|bit| std::array::from_fn(|i| u8::from(i == bit / 8) << (bit % 8)))
}

fn check_hadamard<const N: usize>(matrix: Matrix<N>) {
    let (row, bytes) = (matrix.rows()[0], &mut Bytes::default());
    let factors = hadamard::subset_factors(row);
    for input in basis() {
        let expected = matrix.apply(input);
        assert_eq!(hadamard::plain_product(bytes, &row, input), expected);
        assert_eq!(hadamard::recursive_product(bytes, &row, input), expected);
        assert_eq!(hadamard::subset_product(bytes, &factors, input), expected);
    }
}

#[test]
fn hadamard_products_match_the_definition() {
    check_hadamard(Matrix::hadamard([1]));
    check_hadamard(Matrix::hadamard([2, 3]));
    check_hadamard(named::SCHEME1);
    check_hadamard(named::SCHEME2);
    check_hadamard(named::SCHEME3);
    check_hadamard(named::SCHEME3_MDS);
}

#[test]
fn recursion_takes_larger_matrices() {
    let row: [u8; 64] = std::array::from_fn(|i| (37 * i + 11) as u8);
    let input = std::array::from_fn(|i| (i * i + 5) as u8);
    let product = hadamard::recursive_product(&mut Bytes::default(), &row, input);
    assert_eq!(product, Matrix::<64>::hadamard(row).apply(input));
}

#[test]
fn fft_is_the_repaired_matrix() {
    for input in basis() {
        let product = reed_solomon::extend(&mut Bytes::default(), input);
        assert_eq!(product, named::SCHEME3_MDS.apply(input));
    }
    let mut count = Counter::default();
    reed_solomon::extend(&mut count, [(); 16]);
    assert_eq!(count.multiplications, 49);
}

#[test]
fn rotating_columns_match_the_matrices() {
    for input in basis() {
        let (word, mixed) = (u32::from_be_bytes(input), named::AES.apply(input));
        assert_eq!(mix_column::aes(word).to_be_bytes(), mixed);
        assert_eq!(mix_column::aes_inverse(u32::from_be_bytes(mixed)), word);
        assert_eq!(
            mix_column::scheme1(word).to_be_bytes(),
            named::SCHEME1.apply(input)
        );
    }
}

/// (M, A) of the plain product, the recursion, and the recursion with its entries precomputed.
fn counts<const N: usize>() -> [(usize, usize); 3] {
    let (mut plain, mut fast) = (Counter::default(), Counter::default());
    hadamard::plain_product(&mut plain, &[1; N], [(); N]);
    hadamard::recursive_product(&mut fast, &[1; N], [(); N]);
    [
        (plain.multiplications, plain.additions),
        (fast.multiplications, fast.additions + fast.entry_additions),
        (fast.multiplications, fast.additions),
    ]
}

#[test]
fn operation_counts_match_the_paper() {
    assert_eq!(counts::<2>(), [(4, 2), (3, 4), (3, 3)]);
    assert_eq!(counts::<4>(), [(16, 12), (9, 20), (9, 15)]);
    assert_eq!(counts::<8>(), [(64, 56), (27, 76), (27, 57)]);
    assert_eq!(counts::<16>(), [(256, 240), (81, 260), (81, 195)]);
}
