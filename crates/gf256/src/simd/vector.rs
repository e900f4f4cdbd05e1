//! What the vector back ends have in common.

use core::ops::BitAnd;

use crate::{
    lanes::{Lanes, Packed, Sliced, stride},
    unroll,
};

/// A vector register, made of runs of 16 bytes.
pub trait Register: Packed + BitAnd<Output = Self> {
    /// Looks up indices below 16 in the same run of `self`.
    fn lookup(self, indices: Self) -> Self;

    /// The high four bits of each byte, moved down.
    fn high_nibbles(self) -> Self;

    /// 0xff for each byte whose top bit is set, and otherwise 0.
    fn top_bits(self) -> Self;

    /// Adds bytes, modulo 256.
    fn add_bytes(self, other: Self) -> Self;

    /// Interleaves the bytes of each run: those of the low halves, and those of the high halves.
    fn interleave(self, other: Self) -> [Self; 2];

    /// The same byte everywhere. The value of `self` is not used.
    fn fill(self, byte: u8) -> Self;

    /// The same four bytes everywhere. The value of `self` is not used.
    fn fill_quads(self, quad: u32) -> Self;
}

/// One of the four AES instructions.
#[derive(Clone, Copy)]
pub struct AesRound {
    /// A round of the equivalent inverse cipher.
    pub inverse: bool,
    /// Without MixColumns.
    pub last: bool,
}

/// Lanes in a vector register, on a CPU with AES instructions.
pub trait Vector: Lanes<Bytes: Register> {
    /// Whether [`sub_unordered`](Self::sub_unordered) moves bytes.
    const SUB_SHIFTS_ROWS: bool;

    /// Whether the CPU has AES instructions on more than 16 bytes.
    const WIDE_AES: bool;

    /// A round of standard AES on each run of 16 bytes.
    fn aes_round(self, round: AesRound, x: Self::Bytes, key: Self::Bytes) -> Self::Bytes;

    /// The S-box, with ShiftRows or its inverse where that is cheaper than without.
    #[inline(always)]
    fn sub_unordered(self, inverse: bool, x: Self::Bytes) -> Self::Bytes {
        if Self::SUB_SHIFTS_ROWS {
            let round = AesRound {
                inverse,
                last: true,
            };
            self.aes_round(round, x, self.splat(0))
        } else {
            self.sub_bytes(inverse, x)
        }
    }
}

impl<V: Vector> Sliced for V {
    const BLOCKS: usize = V::Bytes::BYTES;

    /// Each byte four times over: loading a word into every lane is free, and a byte is not.
    type Key = [u32; 16];

    #[inline(always)]
    fn spread_key(self, key: &[u8; 16]) -> [u32; 16] {
        let mut words = [0; 16];
        for (word, &byte) in words.iter_mut().zip(key) {
            *word = u32::from(byte) * 0x0101_0101;
        }
        words
    }

    #[inline(always)]
    fn key_byte(self, key: &[u32; 16], index: usize) -> V::Bytes {
        self.splat(0).fill_quads(key[index])
    }

    #[inline(always)]
    fn slice(self, blocks: &[u8]) -> [V::Bytes; 16] {
        let blocks = &blocks[..16 * Self::BLOCKS];
        let mut state = [self.splat(0); 16];
        unroll!(I in 16 => {
            state[I] = state[I].load(&blocks[I * Self::BLOCKS..]);
        });
        transpose(state)
    }

    #[inline(always)]
    fn unslice(self, mut state: [V::Bytes; 16], rounds: usize, blocks: &mut [u8]) {
        // Here ShiftRows only reorders blocks, so it is undone once, at the end. Its order is 4,
        // and its square is also the square of its inverse.
        if V::SUB_SHIFTS_ROWS && rounds % 4 == 2 {
            unroll!(I in 16 => {
                state[I] = state[I].shuffle(&const { stride(5 * 5) });
            });
        }
        let state = transpose(state);
        let blocks = &mut blocks[..16 * Self::BLOCKS];
        unroll!(I in 16 => {
            state[I].store(&mut blocks[I * Self::BLOCKS..]);
        });
    }

    #[inline(always)]
    fn sub_sliced<const N: usize>(self, inverse: bool, values: &[V::Bytes; N]) -> [V::Bytes; N] {
        let mut images = *values;
        unroll!(I in N => {
            images[I] = self.sub_unordered(inverse, values[I]);
        });
        images
    }
}

/// Transposes 16×16 bytes in each run. A pass rotates the 8 bits of (register, byte) by one.
#[inline(always)]
fn transpose<R: Register>(mut state: [R; 16]) -> [R; 16] {
    unroll!(_PASS in 4 => {
        let before = state;
        unroll!(I in 8 => {
            [state[2 * I], state[2 * I + 1]] = before[I].interleave(before[I + 8]);
        });
    });
    state
}
