//! Products with one column of a sliced batch, where each element is a value of its own.

use core::marker::PhantomData;

use hadamix_gf256::{
    hadamard::{subset_factors, subset_program},
    lanes::{Lanes, Products},
    program::{self, Costs, Product, Program},
    reed_solomon::Extension,
    tabulate,
};

use super::{
    Fixed,
    on_lanes::{OnLanes, OnMapped},
    stored,
};

/// The program for the Hadamard matrix, or the circulant one of AES, that has this first row.
///
/// Where every product is one instruction, it is the one with the shortest chains. Otherwise a
/// stored program comes first, as searching for doublings pays.
pub const fn column_program<const N: usize>(
    row: [u8; N],
    circulant: bool,
    costs: Costs,
) -> Program {
    let mut at = 0;
    while at < stored::PROGRAMS.len() && (circulant || costs.scale > costs.double) {
        if computes(&stored::PROGRAMS[at], &row, circulant) {
            return stored::PROGRAMS[at];
        }
        at += 1;
    }
    assert!(!circulant, "a circulant matrix needs a stored program");
    if computes(Extension::PROGRAM, &row, false) {
        Extension::PROGRAM.cheapest(costs)
    } else {
        let factors = subset_factors(row);
        subset_program(N).with_factors(&factors).cheapest(costs)
    }
}

/// Whether a program for a Hadamard or circulant matrix is that of this one. Its first column tells.
const fn computes(program: &Program, row: &[u8], circulant: bool) -> bool {
    let size = row.len();
    if program.outputs().len() != size {
        return false;
    }
    let (column, mut i) = (program.on_bytes(1_u128.to_le_bytes(), 0), 0);
    while i < size && column[i] == row[if circulant { (size - i) % size } else { i }] {
        i += 1;
    }
    i == size
}

struct Column<M, P, const N: usize>(PhantomData<(M, P)>);

impl<M: Fixed<N>, P: Products, const N: usize> Product for Column<M, P, N> {
    const PROGRAM: &'static Program = &column_program(M::ROW, M::CIRCULANT, P::COSTS);
}

/// The product with `input`, plus the constant that [`offset_after`] cancels.
#[inline(always)]
pub fn mix_column<M: Fixed<N>, L: Lanes, const N: usize>(
    lanes: L,
    input: &[L::Bytes; N],
    output: &mut [L::Bytes; N],
) {
    lanes.once(
        #[inline(always)]
        move || {
            program::run::<Column<M, L::Products, N>, _, N, N>(&mut OnLanes(lanes), input, output)
        },
    );
}

/// The product with `input`, whose bytes may be [mapped](Lanes::KEEPS_MAPPED). One copy of the code
/// serves both cases.
#[inline(always)]
pub fn mix_mapped_column<M: Fixed<N>, L: Lanes, const N: usize>(
    lanes: L,
    mapped: bool,
    input: &[L::Bytes; N],
    output: &mut [L::Bytes; N],
) {
    lanes.once_in_debug(
        #[inline(always)]
        move || {
            let machine = &mut OnMapped(lanes, mapped);
            program::run::<Column<M, L::Products, N>, _, N, N>(machine, input, output)
        },
    );
}

/// What to add to each byte of a block after [`mix_column`], to cancel the constants that the back
/// end's doublings add. Every step is affine, so that is the result for a column of zeros.
pub const fn offset_after<M: Fixed<N>, L: Lanes, const N: usize>() -> [u8; 16] {
    through_each_column::<M, L, N>([0; 16], L::DOUBLING_OFFSET)
}

/// What to add before it, for the same effect. The matrix must be an involution.
pub const fn offset_before<M: Fixed<N>, L: Lanes, const N: usize>() -> [u8; 16] {
    through_each_column::<M, L, N>(offset_after::<M, L, N>(), 0)
}

/// The product with a block of equal columns, with doublings that add `offset`.
const fn through_each_column<M: Fixed<N>, L: Lanes, const N: usize>(
    block: [u8; 16],
    offset: u8,
) -> [u8; 16] {
    if L::DOUBLING_OFFSET == 0 {
        return [0; 16];
    }
    let column = Column::<M, L::Products, N>::PROGRAM.on_bytes(block, offset);
    tabulate!(16, 0, |i| column[i % N])
}
