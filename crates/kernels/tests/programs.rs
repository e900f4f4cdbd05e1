//! The stored and the derived programs against the matrices that they stand for.

use hadamix_gf256::{
    Matrix,
    lanes::{ByDoubling, ByInstruction, ByLookup, Products},
    named,
    program::Step,
};
use hadamix_kernels::fixed::column_program;

/// Checks the program of each kind of back end, and returns the doublings and sums of that for lookups.
fn check_programs<const N: usize>(matrix: Matrix<N>, circulant: bool) -> (usize, usize) {
    let programs = [ByLookup::COSTS, ByDoubling::COSTS, ByInstruction::COSTS]
        .map(|costs| column_program(matrix.rows()[0], circulant, costs));
    // Linear maps that agree on each single bit agree everywhere.
    for bit in 0..8 * N {
        let padded = (1_u128 << bit).to_le_bytes();
        let input = std::array::from_fn(|i| padded[i]);
        for program in &programs {
            assert_eq!(program.on_bytes(padded, 0)[..N], matrix.apply(input));
        }
    }
    let count = |is: fn(&&Step) -> bool| programs[0].steps().iter().filter(is).count();
    (
        count(|step| matches!(step, Step::Double(_))),
        count(|step| matches!(step, Step::Add(..))),
    )
}

#[test]
fn stored_programs_are_their_matrices() {
    assert_eq!(check_programs(named::AES, true), (3, 11));
    assert_eq!(check_programs(named::AES.inverse().unwrap(), true), (3, 11));
    assert_eq!(check_programs(named::SCHEME1, false), (4, 12));
    assert_eq!(check_programs(named::SCHEME2, false), (12, 40));
    assert_eq!(check_programs(named::SCHEME3, false), (32, 127));
    assert_eq!(check_programs(named::SCHEME3_MDS, false).1, 113);
}

#[test]
fn derived_programs_are_their_matrices() {
    fn check<const N: usize>(seed: u32, mask: u8) {
        let mut row: [u8; N] = std::array::from_fn(|i| {
            ((seed + i as u32).pow(2).wrapping_mul(0x9e37_79b9) >> 24) as u8 & mask
        });
        row[0] = row[1..].iter().fold(1, |sum, entry| sum ^ entry);
        check_programs(Matrix::hadamard(row), false);
    }
    // Small entries become doublings, and zeros and ones drop out.
    for mask in [0, 1, 3, 0x0f, 0x81, 0xff] {
        for seed in 0..8 {
            check::<2>(seed, mask);
            check::<4>(seed, mask);
            check::<8>(seed, mask);
            check::<16>(seed, mask);
        }
    }
}

#[test]
fn an_entry_of_one_saves_a_product_wherever_it_is() {
    for one in 0..4 {
        let mut row = [0x01, 0x53, 0xca, 0x53 ^ 0xca];
        row.swap(0, one);
        check_programs(Matrix::hadamard(row), false);
        let program = column_program(row, false, ByInstruction::COSTS);
        let is_product = |step: &&Step| !matches!(step, Step::Add(..));
        assert_eq!(program.steps().iter().filter(is_product).count(), 4);
    }
}
