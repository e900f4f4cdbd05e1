//! Batches: 64 bytes as eight bit planes.

use core::{hint::black_box, ops::BitXor};

use super::sbox;
use crate::{
    lanes::{Lanes, Products, Sliced},
    unroll,
};

/// 64 bytes; word i holds bit i of each.
#[derive(Clone, Copy)]
pub struct Planes(pub [u64; 8]);

impl BitXor for Planes {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        for bit in 0..8 {
            self.0[bit] ^= other.0[bit];
        }
        self
    }
}

/// Arithmetic on [`Planes`].
#[derive(Clone, Copy)]
pub struct BitPlanes;

impl Lanes for BitPlanes {
    type Bytes = Planes;
    type Secret = Planes;

    const PRODUCTS: Products = Products::Doubling;

    #[inline(always)]
    fn splat(self, byte: u8) -> Planes {
        let mut planes = [0; 8];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = (i64::from(byte) << (63 - bit) >> 63) as u64;
        }
        Planes(planes)
    }

    #[inline(always)]
    fn sub_bytes(self, inverse: bool, x: Planes) -> Planes {
        self.sub_sliced(inverse, &[x])[0]
    }

    #[inline(always)]
    fn double(self, Planes([b0, b1, b2, b3, b4, b5, b6, b7]): Planes) -> Planes {
        Planes([b7, b0 ^ b7, b1, b2 ^ b7, b3 ^ b7, b4, b5, b6])
    }

    #[inline(always)]
    fn secret(self, factor: u8) -> Planes {
        // Hides that the words are masks, which the optimiser could turn into branches.
        black_box(self.splat(factor))
    }

    #[inline(never)]
    fn scale_secret(self, factor: &Planes, mut x: Planes) -> Planes {
        let mut product = [0; 8];
        for mask in factor.0 {
            for (sum, plane) in product.iter_mut().zip(x.0) {
                *sum ^= plane & mask;
            }
            x = self.double(x);
        }
        Planes(product)
    }
}

impl Sliced for BitPlanes {
    const BLOCKS: usize = 64;

    type Key = [u8; 16];

    #[inline(always)]
    fn spread_key(self, key: &[u8; 16]) -> [u8; 16] {
        *key
    }

    #[inline(always)]
    fn key_byte(self, key: &[u8; 16], index: usize) -> Planes {
        self.splat(key[index])
    }

    fn slice(self, blocks: &[u8]) -> [Planes; 16] {
        let halves = [0, 1].map(|word| gather_words(blocks, word, 2));
        let bytes = halves.as_flattened().as_chunks().0;
        core::array::from_fn(|i| Planes(bytes[i]))
    }

    fn unslice(self, state: [Planes; 16], _: usize, blocks: &mut [u8]) {
        for (word, bytes) in state.as_chunks::<8>().0.iter().enumerate() {
            let planes = core::array::from_fn(|bit| bytes[bit / 8].0[bit % 8]);
            scatter_words(planes, blocks, word, 2);
        }
    }

    #[inline(always)]
    fn sub_sliced<const N: usize>(self, inverse: bool, values: &[Planes; N]) -> [Planes; N] {
        let mut images = *values;
        if inverse {
            unsubstitute_all(&mut images)
        } else {
            substitute_all(&mut images)
        }
        images
    }
}

/// One copy of the circuit serves every kernel, and its loop can be vectorised.
#[inline(never)]
fn substitute_all(values: &mut [Planes]) {
    for value in values {
        value.0 = sbox::substitute(false, value.0);
    }
}

#[inline(never)]
fn unsubstitute_all(values: &mut [Planes]) {
    for value in values {
        value.0 = sbox::substitute(true, value.0);
    }
}

/// The 64 bit planes of one little-endian word of each of 64 blocks.
#[inline]
pub fn gather_words(blocks: &[u8], word: usize, words_per_block: usize) -> [u64; 64] {
    let words = &blocks.as_chunks().0[..64 * words_per_block];
    let mut planes =
        core::array::from_fn(|i| u64::from_le_bytes(words[i * words_per_block + word]));
    transpose(&mut planes);
    planes
}

/// The inverse of [`gather_words`].
#[inline]
pub fn scatter_words(
    mut planes: [u64; 64],
    blocks: &mut [u8],
    word: usize,
    words_per_block: usize,
) {
    transpose(&mut planes);
    let words = &mut blocks.as_chunks_mut().0[..64 * words_per_block];
    for (i, value) in planes.iter().enumerate() {
        words[i * words_per_block + word] = value.to_le_bytes();
    }
}

/// Transposes 64×64 bits, by exchanging each bit of the row number with that of the column.
#[inline(never)]
fn transpose(rows: &mut [u64; 64]) {
    unroll!(LEVEL in 6 => {
        const STEP: usize = 1 << (LEVEL % 6);
        const MASK: u64 = u64::MAX / ((1 << STEP) + 1);
        for group in rows.chunks_exact_mut(2 * STEP) {
            let (low, high) = group.split_at_mut(STEP);
            for (low, high) in low.iter_mut().zip(high) {
                let moved = ((*low >> STEP) ^ *high) & MASK;
                *high ^= moved;
                *low ^= moved << STEP;
            }
        }
    });
}
