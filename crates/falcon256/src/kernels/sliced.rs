//! Each word in a value of its own. In a vector register, that is the same word of many blocks.

use hadamix_gf256::{
    lanes::{Lanes, Packed},
    unroll,
};

use super::MATRIX;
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

#[derive(Clone, Copy)]
pub(super) struct InRegisters<L>(pub(super) L);

impl<L: Lanes<Bytes: Packed>> Words for InRegisters<L> {
    type Word = L::Bytes;

    #[inline(always)]
    fn splat(self, word: u64) -> L::Bytes {
        self.0
            .splat(0)
            .broadcast(&(u128::from(word) << 64 | u128::from(word)).to_le_bytes())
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
        a.rotate_words([count; 2])
    }

    #[inline(always)]
    fn f(self, a: &L::Bytes) -> L::Bytes {
        MATRIX.mix_by_bits(self.0, self.0.sub_bytes(false, *a))
    }
}

/// A batch of 16 registers as four groups, each with the even pair and the odd pair of its blocks.
pub(super) type Groups<R> = [[[R; 2]; 2]; 4];

#[inline(always)]
pub(super) fn slice<L: Lanes<Bytes: Packed>>(lanes: L, blocks: &[u8]) -> Groups<L::Bytes> {
    let (zero, width) = (lanes.splat(0), L::Bytes::BYTES);
    let blocks = &blocks[..16 * width];
    let mut groups = [[[zero; 2]; 2]; 4];
    unroll!(GROUP in 4 => {
        let blocks = &blocks[4 * GROUP * width..];
        let [even0, odd0] = zero.load(blocks).unzip_words(zero.load(&blocks[width..]));
        let [even1, odd1] = zero.load(&blocks[2 * width..]).unzip_words(zero.load(&blocks[3 * width..]));
        groups[GROUP] = [even0.unzip_words(even1), odd0.unzip_words(odd1)];
    });
    groups
}

#[inline(always)]
pub(super) fn unslice<R: Packed>(groups: Groups<R>, blocks: &mut [u8]) {
    let blocks = &mut blocks[..16 * R::BYTES];
    unroll!(GROUP in 4 => {
        let [[w0, w2], [w1, w3]] = groups[GROUP];
        let (even, odd) = (w0.zip_words(w2), w1.zip_words(w3));
        unroll!(I in 4 => {
            even[I / 2].zip_words(odd[I / 2])[I % 2].store(&mut blocks[(4 * GROUP + I) * R::BYTES..]);
        });
    });
}
