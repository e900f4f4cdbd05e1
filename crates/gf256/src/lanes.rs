//! What the kernels ask of a back end. Each kernel is written once over these traits.
//!
//! Public factors, patterns and counts are constants once a kernel is inlined, so a method may
//! branch on them. It may not branch on, or index with, anything else.

use core::ops::BitXor;

use crate::{Algebra, sbox::AFFINE_CONSTANT};

/// A permutation of 16 bytes: output byte i is input byte `pattern[i]`.
pub type Pattern = [u8; 16];

/// ShiftRows of FIPS-197, or its inverse.
#[inline(always)]
pub const fn shift_rows(inverse: bool) -> &'static Pattern {
    if inverse {
        &const { stride(13) }
    } else {
        &const { stride(5) }
    }
}

/// Output byte i is input byte `step` × i, modulo 16.
pub(crate) const fn stride(step: usize) -> Pattern {
    let (mut pattern, mut i) = ([0; 16], 0);
    while i < 16 {
        pattern[i] = (i * step % 16) as u8;
        i += 1;
    }
    pattern
}

/// Exchanges byte i with byte i xor `mask`.
#[inline(always)]
pub(crate) const fn exchange(mask: usize) -> &'static Pattern {
    const PATTERNS: &[Pattern; 16] = &{
        let (mut patterns, mut at) = ([[0; 16]; 16], 0);
        while at < 256 {
            patterns[at / 16][at % 16] = ((at / 16) ^ (at % 16)) as u8;
            at += 1;
        }
        patterns
    };
    &PATTERNS[mask]
}

/// How a back end multiplies by a public factor, which decides the best form of a matrix product.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Products {
    /// One instruction, whatever the factor.
    Instruction,
    /// Two lookups in registers.
    Lookup,
    /// A doubling for each bit of the factor.
    Doubling,
}

/// Arithmetic on many field elements at once.
pub trait Lanes: Copy {
    /// The field elements.
    type Bytes: Copy + BitXor<Output = Self::Bytes>;
    /// A secret factor, prepared for [`scale_secret`](Self::scale_secret).
    type Secret: Copy;

    /// How a product is done.
    const PRODUCTS: Products;

    /// The same byte, which may be secret, in every lane.
    fn splat(self, byte: u8) -> Self::Bytes;

    /// The S-box, or its inverse.
    fn sub_bytes(self, inverse: bool, x: Self::Bytes) -> Self::Bytes;

    /// The product with 2.
    fn double(self, x: Self::Bytes) -> Self::Bytes;

    /// The product with a public factor.
    #[inline(always)]
    fn scale(self, factor: u8, x: Self::Bytes) -> Self::Bytes {
        scale_by_doubling(self, factor, x)
    }

    /// Prepares a secret factor.
    fn secret(self, factor: u8) -> Self::Secret;

    /// The product with a secret factor.
    fn scale_secret(self, factor: &Self::Secret, x: Self::Bytes) -> Self::Bytes;

    /// The sum of three, which the optimiser must not regroup where it is one instruction.
    #[inline(always)]
    fn xor3(self, a: Self::Bytes, b: Self::Bytes, c: Self::Bytes) -> Self::Bytes {
        a ^ b ^ c
    }

    /// `factor` × (S-box(x) + 0x63), which GFNI does in one instruction.
    #[inline(always)]
    fn sub_linear_scaled(self, factor: u8, x: Self::Bytes) -> Self::Bytes {
        self.scale(
            factor,
            self.sub_bytes(false, x) ^ self.splat(AFFINE_CONSTANT),
        )
    }
}

/// Sums the doublings of `x`; the optimiser shares them between products of the same `x`.
#[inline(always)]
pub(crate) fn scale_by_doubling<L: Lanes>(lanes: L, factor: u8, mut x: L::Bytes) -> L::Bytes {
    let mut product = lanes.splat(0);
    for bit in 0..8 {
        if factor >> bit & 1 == 1 {
            product = product ^ x;
        }
        x = lanes.double(x);
    }
    product
}

/// Lanes that hold whole blocks: one or more runs of 16 bytes, each also two little-endian words.
pub trait Packed: Copy + BitXor<Output = Self> {
    /// The number of bytes.
    const BYTES: usize;

    /// Loads the first [`BYTES`](Self::BYTES) bytes. The value of `self` is not used.
    fn load(self, bytes: &[u8]) -> Self;

    /// As [`load`](Self::load), for bytes that may just have been stored a word at a time.
    #[inline(always)]
    fn load_fresh(self, bytes: &[u8]) -> Self {
        self.load(bytes)
    }

    /// Stores into the first [`BYTES`](Self::BYTES) bytes.
    fn store(self, bytes: &mut [u8]);

    /// The same 16 bytes in every run. The value of `self` is not used.
    fn broadcast(self, bytes: &[u8; 16]) -> Self;

    /// Permutes each run.
    fn shuffle(self, pattern: &Pattern) -> Self;

    /// Exchanges byte i of each run with byte i xor `mask`.
    #[inline(always)]
    fn exchange(self, mask: usize) -> Self {
        self.shuffle(exchange(mask))
    }

    /// Adds words, modulo 2^64.
    fn add_words(self, other: Self) -> Self;

    /// Subtracts words, modulo 2^64.
    fn sub_words(self, other: Self) -> Self;

    /// Rotates the two words of each run left, each by its own count from 1 to 63.
    fn rotate_words(self, counts: [u32; 2]) -> Self;

    /// The even words and the odd words of `self` followed by `other`.
    fn unzip_words(self, other: Self) -> [Self; 2];

    /// The inverse of [`unzip_words`](Self::unzip_words).
    fn zip_words(self, odd: Self) -> [Self; 2];
}

/// Lanes on which 16 values hold a batch of 16-byte blocks, value i having byte i of each block.
pub trait Sliced: Lanes {
    /// The number of blocks in a batch.
    const BLOCKS: usize;

    /// A round key, ready for [`key_byte`](Self::key_byte).
    type Key: Copy;

    /// Prepares a round key.
    fn spread_key(self, key: &[u8; 16]) -> Self::Key;

    /// One byte of a round key, in every lane.
    fn key_byte(self, key: &Self::Key, index: usize) -> Self::Bytes;

    /// Transposes a batch in.
    fn slice(self, blocks: &[u8]) -> [Self::Bytes; 16];

    /// Transposes a batch out, after `rounds` calls of [`sub_sliced`](Self::sub_sliced) on each
    /// value. That number must be even.
    fn unslice(self, state: [Self::Bytes; 16], rounds: usize, blocks: &mut [u8]);

    /// The S-box on each value. It may reorder the blocks, the same way in every value.
    fn sub_sliced<const N: usize>(
        self,
        inverse: bool,
        values: &[Self::Bytes; N],
    ) -> [Self::Bytes; N];
}

/// Lanes as an [`Algebra`], with public factors or secret ones.
#[derive(Clone, Copy)]
pub struct OnLanes<L>(pub L);

impl<L: Lanes> Algebra for OnLanes<L> {
    type Element = L::Bytes;

    #[inline(always)]
    fn add(&mut self, a: L::Bytes, b: L::Bytes) -> L::Bytes {
        a ^ b
    }

    #[inline(always)]
    fn scale(&mut self, factor: u8, x: L::Bytes) -> L::Bytes {
        self.0.scale(factor, x)
    }
}

impl<L: Lanes> Algebra<&L::Secret> for OnLanes<L> {
    type Element = L::Bytes;

    #[inline(always)]
    fn add(&mut self, a: L::Bytes, b: L::Bytes) -> L::Bytes {
        a ^ b
    }

    #[inline(always)]
    fn scale(&mut self, factor: &L::Secret, x: L::Bytes) -> L::Bytes {
        self.0.scale_secret(factor, x)
    }
}
