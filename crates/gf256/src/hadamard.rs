//! Products with the Hadamard matrix M\[i\]\[j\] = row\[i xor j\], over any [`Algebra`].
//!
//! | n | [`plain_product`] | [`recursive_product`] | [`subset_product`] |
//! |---|---|---|---|
//! | 4 | 16M 12A | 9M 15A | 5M 13A |
//! | 8 | 64M 56A | 27M 57A | 19M 43A |
//! | 16 | 256M 240A | 81M 195A | 65M 129A |
//!
//! Sums of matrix entries are not counted here.

use crate::{
    Algebra,
    program::{self, INPUTS, Indexed, Product, Program, Signal, Step},
};

/// The product by the definition.
#[inline]
pub fn plain_product<A: Algebra, const N: usize>(
    algebra: &mut A,
    row: &[u8; N],
    input: [A::Element; N],
) -> [A::Element; N] {
    const { assert!(N.is_power_of_two()) };
    core::array::from_fn(|i| {
        let first = algebra.scale(row[i], input[0]);
        (1..N).fold(first, |sum, j| {
            let term = algebra.scale(row[i ^ j], input[j]);
            algebra.add(sum, term)
        })
    })
}

/// The product by halves, for any power-of-two size, from the paper that proposes Schemes 1 to 3.
///
/// Split the row into halves A0, A1 and the input into B0, B1. With F = A0(B0 + B1),
/// G = (A0 + A1)B1 and H = (A0 + A1)B0, the output is (F + G, F + H): three products of half the
/// size in place of four.
///
/// ```
/// use hadamix_gf256::{Bytes, hadamard, named};
///
/// let product = hadamard::recursive_product(&mut Bytes::default(), &[1, 2, 4, 6], [9, 8, 7, 6]);
/// assert_eq!(product, named::SCHEME1.apply([9, 8, 7, 6]));
/// ```
pub fn recursive_product<A: Algebra, const N: usize>(
    algebra: &mut A,
    row: &[u8; N],
    mut input: [A::Element; N],
) -> [A::Element; N] {
    const { assert!(N.is_power_of_two()) };
    let mut scratch = input;
    multiply_part(algebra, row, &mut input, &mut [0; N], &mut scratch);
    input
}

/// Multiplies `vector` in place. Each level takes half its length from both scratch areas.
#[inline(always)]
fn multiply_part<A: Algebra>(
    algebra: &mut A,
    row: &[u8],
    vector: &mut [A::Element],
    row_scratch: &mut [u8],
    scratch: &mut [A::Element],
) {
    if let ([entry], [element]) = (row, &mut *vector) {
        *element = algebra.scale(*entry, *element);
    } else {
        multiply_halves(algebra, row, vector, row_scratch, scratch);
    }
}

fn multiply_halves<A: Algebra>(
    algebra: &mut A,
    row: &[u8],
    vector: &mut [A::Element],
    row_scratch: &mut [u8],
    scratch: &mut [A::Element],
) {
    let half = row.len() / 2;
    let (a0, a1) = row.split_at(half);
    let (h, g) = vector.split_at_mut(half);
    let (a_sum, row_scratch) = row_scratch.split_at_mut(half);
    let (f, scratch) = scratch.split_at_mut(half);
    for i in 0..half {
        a_sum[i] = algebra.add_entries(a0[i], a1[i]);
        f[i] = algebra.add(h[i], g[i]);
    }
    multiply_part(algebra, a0, f, row_scratch, scratch);
    multiply_part(algebra, a_sum, g, row_scratch, scratch);
    multiply_part(algebra, a_sum, h, row_scratch, scratch);
    for i in 0..half {
        (h[i], g[i]) = (algebra.add(f[i], g[i]), algebra.add(f[i], h[i]));
    }
}

/// The factors that [`subset_product`] takes: entry s is the sum of row\[i\] over every i that has
/// all the bits of s. Entry 0 is 1 exactly when the matrix is involutory.
pub const fn subset_factors<const N: usize>(mut row: [u8; N]) -> [u8; N] {
    let mut bit = 1;
    while bit < N {
        let mut i = 0;
        while i < N {
            if i & bit == 0 {
                row[i] ^= row[i | bit];
            }
            i += 1;
        }
        bit *= 2;
    }
    row
}

/// The product with an involutory matrix of size at most 16, given its [`subset_factors`].
///
/// The matrix multiplies in the ring GF(2^8)\[t_0, t_1, ...\] / (t_k² + 1). With e_k = t_k + 1 the
/// relations become e_k² = 0, so monomials are sets of bits, and only disjoint sets have a
/// product. That is [`recursive_product`] with each change of basis done once for all levels.
/// `factors[0]` is taken to be 1, which saves n more multiplications.
#[inline(always)]
pub fn subset_product<Factor: Copy, A: Algebra<Factor>, const N: usize>(
    algebra: &mut A,
    factors: &[Factor; N],
    input: [A::Element; N],
) -> [A::Element; N] {
    const { assert!(N.is_power_of_two() && N <= 16) };
    let mut output = input;
    let mut algebra = Indexed(algebra, |index| factors[usize::from(index)]);
    program::run::<Subsets<N>, _, N, N>(&mut algebra, &input, &mut output);
    output
}

/// The steps of [`subset_product`], as a [`Program`] in which each factor is an index into the
/// [`subset_factors`].
pub struct Subsets<const N: usize>;

impl<const N: usize> Product for Subsets<N> {
    const PROGRAM: &'static Program = &subset_program(N);
}

/// The program of [`Subsets`] for a size that is given as a value.
#[inline]
pub const fn subset_program(size: usize) -> Program {
    let mut program = Program::new(size);
    let input = change_basis(&mut program, size, INPUTS);
    let (mut output, mut at) = (input, 0);
    while at < size * size {
        let (j, set) = (at / size, at % size);
        if set != 0 && set & j == 0 {
            let term = program.push(Step::Scale(set as u8, input[j]));
            output[set | j] = program.add(output[set | j], term);
        }
        at += 1;
    }
    let output = change_basis(&mut program, size, output);
    program.set_outputs(output.split_at(size).0);
    program
}

/// Between powers of t and powers of e; the change is its own inverse.
#[inline]
const fn change_basis(
    program: &mut Program,
    size: usize,
    mut vector: [Signal; 16],
) -> [Signal; 16] {
    let mut at = 0;
    while at < size * size.ilog2() as usize {
        let (bit, i) = (1 << (at / size), at % size);
        if i & bit == 0 {
            vector[i] = program.add(vector[i], vector[i | bit]);
        }
        at += 1;
    }
    vector
}
