//! Products with the Hadamard matrix M\[i\]\[j\] = row\[i xor j\], over any [`Algebra`].
//!
//! | n | [`plain_product`] | [`recursive_product`] | [`subset_product`] |
//! |---|---|---|---|
//! | 4 | 16M 12A | 9M 15A | 5M 13A |
//! | 8 | 64M 56A | 27M 57A | 19M 43A |
//! | 16 | 256M 240A | 81M 195A | 65M 129A |
//!
//! Sums of matrix entries are not counted here.

use crate::{Algebra, unroll};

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

/// The involutory paper's product, for any power-of-two size.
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

/// The product with an involutory matrix of size at most 16, given its [`subset_factors`]. This
/// is what the batch kernels run.
///
/// The matrix multiplies in the ring GF(2^8)\[t_0, t_1, ...\] / (t_k² + 1). With e_k = t_k + 1 the
/// relations become e_k² = 0, so monomials are sets of bits, and only disjoint sets have a
/// product. That is the paper's recursion with each change of basis done once for all levels.
/// `factors[0]` is taken to be 1, which saves n more multiplications.
#[inline(always)]
pub fn subset_product<Factor: Copy, A: Algebra<Factor>, const N: usize>(
    algebra: &mut A,
    factors: &[Factor; N],
    mut input: [A::Element; N],
) -> [A::Element; N] {
    const { assert!(N.is_power_of_two() && N <= 16) };
    change_basis(algebra, &mut input);
    let mut output = input;
    unroll!(J in N => {
        unroll!(S in N => {
            if const { S != 0 && S & J == 0 } {
                let term = algebra.scale(factors[S], input[J]);
                output[S | J] = algebra.add(output[S | J], term);
            }
        });
    });
    change_basis(algebra, &mut output);
    output
}

/// Between powers of t and powers of e; the change is its own inverse.
#[inline(always)]
fn change_basis<Factor, A: Algebra<Factor>, const N: usize>(
    algebra: &mut A,
    vector: &mut [A::Element; N],
) {
    unroll!(LEVEL in N.ilog2() as usize => {
        unroll!(I in N => {
            if const { I >> LEVEL & 1 == 0 } {
                vector[I] = algebra.add(vector[I], vector[I | 1 << LEVEL]);
            }
        });
    });
}
