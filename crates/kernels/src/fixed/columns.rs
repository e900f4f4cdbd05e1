//! Products with one column of a sliced batch, where each element is a value of its own.

use core::marker::PhantomData;

use hadamix_gf256::{
    hadamard::{subset_factors, subset_program},
    lanes::{Lanes, Products},
    program::{self, Costs, Product, Program, Signal},
    reed_solomon::Extension,
    tabulate,
};

use super::{Fixed, on_lanes::OnLanes, stored};

/// The program for the Hadamard matrix, or the circulant one of AES, that has this first row.
///
/// A stored program comes first, as a search finds shorter ones than any rule gives.
pub const fn column_program<const N: usize>(
    row: [u8; N],
    circulant: bool,
    costs: Costs,
) -> Program {
    let any_factor = costs.scale <= costs.double;
    let programs = match any_factor && !circulant {
        true => stored::WITH_PRODUCTS,
        false => stored::WITH_DOUBLINGS,
    };
    let mut at = 0;
    while at < programs.len() {
        if computes(&programs[at], &row, circulant) {
            return programs[at];
        }
        at += 1;
    }
    assert!(!circulant, "a circulant matrix needs a stored program");
    if any_factor && let Some(program) = by_pairs(&row) {
        program
    } else if computes(Extension::PROGRAM, &row, false) {
        Extension::PROGRAM.cheapest(costs)
    } else {
        let factors = subset_factors(row);
        subset_program(N).with_factors(&factors).cheapest(costs)
    }
}

/// The product with a 4×4 involution that has an entry of 1, such as Scheme 1, in four products that all
/// run side by side.
///
/// Let that entry be number `one`, and the others a, b and c. They sum to zero, so output i is
/// x\[i + one\] + row\[a\]·(x\[i + a\] + x\[i + c\]) + row\[b\]·(x\[i + b\] + x\[i + c\]), where the indices
/// are added by XOR. Each of those products serves two outputs.
#[inline]
const fn by_pairs(row: &[u8]) -> Option<Program> {
    let mut one = 0;
    while one < row.len() && row[one] != 1 {
        one += 1;
    }
    if row.len() != 4 || one == 4 {
        return None;
    }
    let (mut program, c) = (Program::new(4), one ^ 3);
    let mut products = [[0; 4]; 2];
    let mut at = 0;
    while at < 8 {
        let (kind, i) = (at % 2, at / 2);
        let entry = one ^ (1 + kind);
        let partner = i ^ entry ^ c;
        products[kind][i] = if partner < i {
            products[kind][partner]
        } else {
            let sum = program.add((i ^ entry) as Signal, (i ^ c) as Signal);
            program.scale(row[entry], sum)
        };
        at += 1;
    }
    let outputs = tabulate!(4, 0, |i| {
        let sum = program.add((i ^ one) as Signal, products[0][i]);
        program.add(sum, products[1][i])
    });
    program.set_outputs(&outputs);
    Some(program)
}

/// Whether a program for a Hadamard or circulant matrix is that of this one. Its first column tells.
#[inline]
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
    once_if_large::<L, N>(
        lanes,
        #[inline(always)]
        move || {
            program::run::<Column<M, L::Products, N>, _, N, N>(&mut OnLanes(lanes), input, output)
        },
    );
}

/// A small matrix takes so few instructions that a call would cost as much again.
#[inline(always)]
fn once_if_large<L: Lanes, const N: usize>(lanes: L, product: impl FnOnce()) {
    match N {
        ..=4 => lanes.once_in_debug(product),
        _ => lanes.once(product),
    }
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
