//! Single blocks: 16 bytes in two words, with masks in place of vector instructions.

use core::{hint::black_box, ops::BitXor};

use super::{BitPlanes, sbox};
use crate::{
    lanes::{Lanes, Packed, Pattern, Products},
    mix_column::double_bytes,
    unroll,
};

/// The lowest bit of each byte.
const ONES: u64 = 0x0101_0101_0101_0101;

/// 16 bytes as two little-endian words.
#[derive(Clone, Copy)]
pub struct TwoWords([u64; 2]);

impl TwoWords {
    #[inline(always)]
    fn map(self, f: impl Fn(u64) -> u64) -> Self {
        Self([f(self.0[0]), f(self.0[1])])
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(u64, u64) -> u64) -> Self {
        Self([f(self.0[0], other.0[0]), f(self.0[1], other.0[1])])
    }
}

impl BitXor for TwoWords {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, u64::bitxor)
    }
}

impl Packed for TwoWords {
    const BYTES: usize = 16;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        let words = bytes.as_chunks().0;
        Self([u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1])])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..8].copy_from_slice(&self.0[0].to_le_bytes());
        bytes[8..16].copy_from_slice(&self.0[1].to_le_bytes());
    }

    #[inline(always)]
    fn broadcast(self, bytes: &[u8; 16]) -> Self {
        self.load(bytes)
    }

    /// Bytes that move the same distance move together.
    #[inline(always)]
    fn shuffle(self, pattern: &Pattern) -> Self {
        let mut masks = [0; 16];
        unroll!(TO in 16 => {
            masks[(16 + usize::from(pattern[TO]) - TO) % 16] |= 0xff << (8 * TO);
        });
        let block = u128::from(self.0[0]) | u128::from(self.0[1]) << 64;
        let mut shuffled = 0;
        unroll!(DISTANCE in 16 => {
            shuffled |= block.rotate_right(8 * DISTANCE as u32) & masks[DISTANCE];
        });
        Self([shuffled as u64, (shuffled >> 64) as u64])
    }

    /// One step at a time, so that the optimiser shares steps between masks.
    #[inline(always)]
    fn exchange(mut self, mut mask: usize) -> Self {
        if mask & 1 != 0 {
            self = self.map(u64::swap_bytes);
            mask ^= 7;
        }
        if mask & 2 != 0 {
            const PAIRS: u64 = 0x0000_ffff_0000_ffff;
            self = self.map(|word| (word & PAIRS) << 16 | (word >> 16) & PAIRS);
        }
        if mask & 4 != 0 {
            self = self.map(|word| word.rotate_left(32));
        }
        if mask & 8 != 0 {
            self.0.swap(0, 1);
        }
        self
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }

    #[inline(always)]
    fn sub_words(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_sub)
    }

    #[inline(always)]
    fn rotate_words(self, counts: [u32; 2]) -> Self {
        Self([
            self.0[0].rotate_left(counts[0]),
            self.0[1].rotate_left(counts[1]),
        ])
    }

    #[inline(always)]
    fn unzip_words(self, other: Self) -> [Self; 2] {
        [Self([self.0[0], other.0[0]]), Self([self.0[1], other.0[1]])]
    }

    #[inline(always)]
    fn zip_words(self, odd: Self) -> [Self; 2] {
        self.unzip_words(odd)
    }
}

/// Arithmetic on [`TwoWords`].
#[derive(Clone, Copy)]
pub struct Swar;

impl Lanes for Swar {
    type Bytes = TwoWords;
    type Secret = [u64; 8];

    const PRODUCTS: Products = Products::Doubling;

    #[inline(always)]
    fn splat(self, byte: u8) -> TwoWords {
        TwoWords([u64::from_ne_bytes([byte; 8]); 2])
    }

    #[inline(always)]
    fn sub_bytes(self, inverse: bool, x: TwoWords) -> TwoWords {
        if inverse {
            substitute::<true>(x)
        } else {
            substitute::<false>(x)
        }
    }

    #[inline(always)]
    fn double(self, x: TwoWords) -> TwoWords {
        x.map(double_bytes)
    }

    fn secret(self, factor: u8) -> [u64; 8] {
        // Hides that the words are masks, which the optimiser could turn into branches.
        black_box(BitPlanes.splat(factor).0)
    }

    #[inline(always)]
    fn scale_secret(self, factor: &[u64; 8], mut x: TwoWords) -> TwoWords {
        let mut product = self.splat(0);
        for &mask in factor {
            product = product ^ x.map(|word| word & mask);
            x = self.double(x);
        }
        product
    }
}

/// Runs the circuit on bits 0 and 4 of each byte of a plane; the other bits hold rubbish.
#[inline(never)]
fn substitute<const INVERSE: bool>(TwoWords([first, second]): TwoWords) -> TwoWords {
    let exchange_nibbles = |a: u64, b: u64| {
        let moved = ((a >> 4) ^ b) & (0x0f * ONES);
        [a ^ (moved << 4), b ^ moved]
    };
    let nibbles = exchange_nibbles(first, second);
    let planes = sbox::substitute(
        INVERSE,
        core::array::from_fn(|bit| nibbles[bit / 4] >> (bit % 4)),
    );
    let mut nibbles = [0; 2];
    for (bit, plane) in planes.iter().enumerate() {
        nibbles[bit / 4] |= (plane & (0x11 * ONES)) << (bit % 4);
    }
    TwoWords(exchange_nibbles(nibbles[0], nibbles[1]))
}
