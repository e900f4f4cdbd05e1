//! A pair as two values, each with one word.

use hadamix_gf256::lanes::{Packed, WholeBlocks};

use crate::round::Pairs;

/// Arithmetic on one 64-bit word, of one block or of many.
pub(super) trait Words: Copy {
    type Word: Copy;

    fn splat(self, word: u64) -> Self::Word;
    fn xor(self, a: &Self::Word, b: &Self::Word) -> Self::Word;
    fn add(self, a: &Self::Word, b: &Self::Word) -> Self::Word;
    fn sub(self, a: &Self::Word, b: &Self::Word) -> Self::Word;
    fn rotate_left(self, a: &Self::Word, count: u32) -> Self::Word;
    fn f(self, a: &Self::Word) -> Self::Word;
}

#[derive(Clone, Copy)]
pub(super) struct ByWord<W>(pub(super) W);

impl<W: Words> Pairs for ByWord<W> {
    type Pair = [W::Word; 2];

    #[inline(always)]
    fn splat(self, words: &[u8; 16]) -> Self::Pair {
        let words = words.as_chunks().0;
        [
            self.0.splat(u64::from_le_bytes(words[0])),
            self.0.splat(u64::from_le_bytes(words[1])),
        ]
    }

    #[inline(always)]
    fn xor(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair {
        [self.0.xor(&a[0], &b[0]), self.0.xor(&a[1], &b[1])]
    }

    #[inline(always)]
    fn add(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair {
        [self.0.add(&a[0], &b[0]), self.0.add(&a[1], &b[1])]
    }

    #[inline(always)]
    fn sub(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair {
        [self.0.sub(&a[0], &b[0]), self.0.sub(&a[1], &b[1])]
    }

    #[inline(always)]
    fn rotate_left(self, a: &Self::Pair, counts: [u32; 2]) -> Self::Pair {
        [
            self.0.rotate_left(&a[0], counts[0]),
            self.0.rotate_left(&a[1], counts[1]),
        ]
    }

    #[inline(always)]
    fn swap(self, a: &Self::Pair) -> Self::Pair {
        [a[1], a[0]]
    }

    #[inline(always)]
    fn f(self, a: &Self::Pair) -> Self::Pair {
        [self.0.f(&a[0]), self.0.f(&a[1])]
    }
}

/// A register holds the same word of many blocks.
#[derive(Clone, Copy)]
pub(super) struct InRegisters<L>(pub(super) L);

impl<L: WholeBlocks> Words for InRegisters<L> {
    type Word = L::Bytes;

    #[inline(always)]
    fn splat(self, word: u64) -> L::Bytes {
        self.0
            .splat(0)
            .broadcast(&((word as u128) << 64 | word as u128).to_le_bytes())
    }

    #[inline(always)]
    fn xor(self, a: &L::Bytes, b: &L::Bytes) -> L::Bytes {
        *a ^ *b
    }

    #[inline(always)]
    fn add(self, a: &L::Bytes, b: &L::Bytes) -> L::Bytes {
        a.add_words(*b)
    }

    #[inline(always)]
    fn sub(self, a: &L::Bytes, b: &L::Bytes) -> L::Bytes {
        a.sub_words(*b)
    }

    #[inline(always)]
    fn rotate_left(self, a: &L::Bytes, count: u32) -> L::Bytes {
        a.rotate_words([count, count])
    }

    /// F in 13 instructions with GFNI and AVX-512, where a sum over the matrix's eight diagonals takes 18.
    ///
    /// Each comment below gives a value as the factors of the S-box's output in those diagonals. The three
    /// values add up to the matrix's row, (1 3 4 5 6 8 b 7). Each holds the S-box's constant once, and
    /// so does their sum.
    #[inline(always)]
    fn f(self, &x: &L::Bytes) -> L::Bytes {
        let (lanes, swapped) = (self.0, x.exchange(1));
        let [x4, x7] = [lanes.sub_scaled(4, x), lanes.sub_scaled(7, x)];
        let [swapped1, swapped11] = [lanes.sub_scaled(1, swapped), lanes.sub_scaled(11, swapped)];
        // (0 0 0 0 1 3 0 0)
        let first = lanes.xor3(x4, x7, swapped1).exchange(5);
        // (1 3 0 0 7 b 0 0)
        let second = lanes.xor3(first, x7, swapped11).exchange(4);
        // (0 0 4 5 0 0 b 7)
        let third = lanes.xor3(second, x4, x7.exchange(1)).exchange(3);
        lanes.xor3(first, second, third)
    }
}
