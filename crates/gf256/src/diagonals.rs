//! Matrix products on whole blocks, as sums over the matrix's diagonals.
//!
//! Row i of a Hadamard matrix takes `row[k]` times element i xor k, and a circulant one element
//! i + k. Either way the product is the sum over k of `row[k]` times a shuffle of the block.
//! Where the row sums to 1, a constant added to every byte passes through the matrix.

use crate::{
    lanes::{Lanes, Packed, Products, shift_rows},
    sbox::AFFINE_CONSTANT,
    unroll,
};

/// A public matrix that acts on each run of `N` bytes. Its row must sum to 1.
#[derive(Clone, Copy)]
pub struct Diagonals<const N: usize> {
    /// The first row.
    pub row: [u8; N],
    /// A 4×4 circulant matrix, and not a Hadamard one.
    pub circulant: bool,
}

impl<const N: usize> Diagonals<N> {
    /// The bytes that `row[k]` multiplies.
    #[inline(always)]
    fn diagonal<P: Packed>(&self, k: usize, x: P) -> P {
        const UP: [u8; 16] = [1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12];
        match (self.circulant, k % 2) {
            (true, 1) => x.shuffle(&UP).exchange(k - 1),
            _ => x.exchange(k),
        }
    }

    /// The product with `x`, plus `addend`, in the least time for one value.
    #[inline(always)]
    pub fn mix<L: Lanes<Bytes: Packed>>(
        &self,
        lanes: L,
        x: L::Bytes,
        addend: L::Bytes,
    ) -> L::Bytes {
        if const { matches!(L::PRODUCTS, Products::Doubling) } {
            self.mix_by_bits(lanes, x) ^ addend
        } else {
            sum_terms::<L, N>(
                lanes,
                addend,
                #[inline(always)]
                |k| self.diagonal(k, lanes.scale(self.row[k], x)),
            )
        }
    }

    /// The product with `x` in the fewest instructions, for a row of small entries.
    #[inline(always)]
    pub fn mix_by_bits<L: Lanes<Bytes: Packed>>(&self, lanes: L, x: L::Bytes) -> L::Bytes {
        sum_by_bits(
            lanes,
            &self.row,
            #[inline(always)]
            |k| self.diagonal(k, x),
        )
    }

    /// The S-box, ShiftRows if `shift`, and then [`mix`](Self::mix); `inverse` inverts the first two.
    #[inline(always)]
    pub fn round<L: Lanes<Bytes: Packed>>(
        &self,
        lanes: L,
        inverse: bool,
        shift: bool,
        x: L::Bytes,
        addend: L::Bytes,
    ) -> L::Bytes {
        if const { matches!(L::PRODUCTS, Products::Instruction) } && !inverse {
            // Each product is part of its own S-box instruction, which shortens the chain.
            let addend = addend ^ lanes.splat(AFFINE_CONSTANT);
            sum_terms::<L, N>(
                lanes,
                addend,
                #[inline(always)]
                |k| {
                    let term = lanes.sub_linear_scaled(self.row[k], x);
                    self.diagonal(
                        k,
                        if shift {
                            term.shuffle(shift_rows(false))
                        } else {
                            term
                        },
                    )
                },
            )
        } else {
            self.mix(lanes, sub_and_shift(lanes, inverse, shift, x), addend)
        }
    }
}

/// The S-box and, if `shift`, ShiftRows; or their inverses.
#[inline(always)]
pub fn sub_and_shift<L: Lanes<Bytes: Packed>>(
    lanes: L,
    inverse: bool,
    shift: bool,
    x: L::Bytes,
) -> L::Bytes {
    let x = lanes.sub_bytes(inverse, x);
    if shift {
        x.shuffle(shift_rows(inverse))
    } else {
        x
    }
}

/// `addend` plus the `N` terms, as a tree of three-way sums: the form with the least latency.
#[inline(always)]
pub fn sum_terms<L: Lanes, const N: usize>(
    lanes: L,
    addend: L::Bytes,
    term: impl Fn(usize) -> L::Bytes,
) -> L::Bytes {
    // A queue: each step takes three values from the front and puts their sum at the back.
    let mut queue = [addend; 32];
    unroll!(K in N => {
        queue[K + 1] = term(K);
    });
    unroll!(STEP in N / 2 => {
        queue[N + 1 + STEP] = lanes.xor3(queue[3 * STEP], queue[3 * STEP + 1], queue[3 * STEP + 2]);
    });
    queue[N + N / 2]
}

/// The sum of `row[k]` times `diagonal(k)`, grouped by the bits of the entries: the form with the
/// fewest products, one for each bit but the lowest.
#[inline(always)]
fn sum_by_bits<L: Lanes, const N: usize>(
    lanes: L,
    row: &[u8; N],
    diagonal: impl Fn(usize) -> L::Bytes,
) -> L::Bytes {
    let zero = lanes.splat(0);
    let mut groups = [zero; 8];
    let mut bits_used = 0;
    unroll!(K in N => {
        let shuffled = diagonal(K);
        bits_used |= row[K];
        for (bit, group) in groups.iter_mut().enumerate() {
            if row[K] >> bit & 1 == 1 {
                *group = *group ^ shuffled;
            }
        }
    });
    let mut sum = zero;
    unroll!(STEP in 8 => {
        const BIT: usize = 7 - STEP % 8;
        if bits_used >> BIT != 0 {
            sum = if L::PRODUCTS == Products::Instruction {
                sum ^ lanes.scale(1 << BIT, groups[BIT])
            } else if bits_used >> BIT == 1 {
                groups[BIT]
            } else {
                lanes.double(sum) ^ groups[BIT]
            };
        }
    });
    sum
}
