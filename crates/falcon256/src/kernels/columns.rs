//! A whole batch as one state, for vector back ends without GFNI.
//!
//! On words, F's matrix is 7 shuffles, 3 doublings and 12 sums for every register. Turned so that a
//! register holds one byte of many words, it takes no shuffle and a third of the rest, which more than
//! pays for the seven instructions that turn a register there and back.

use hadamix_gf256::{
    lanes::{Packed, Vector},
    unroll,
};
use hadamix_kernels::{
    fixed::{mix_column, offset_before},
    sliced::rotate_indices,
};

use super::words::{ByWord, InRegisters};
use crate::round::{Matrix, Pairs};

/// A pair is eight registers: four with its first word, and four with its second.
#[derive(Clone, Copy)]
pub(super) struct InColumns<V>(pub(super) V);

/// The pair whose register `$i` is `$value`.
macro_rules! each {
    ($i:ident => $value:expr) => { each!($i => $value; 0 1 2 3 4 5 6 7) };
    ($i:ident => $value:expr; $($number:literal)*) => {
        [$({ const $i: usize = $number; $value }),*]
    };
}

impl<V: Vector> Pairs for InColumns<V> {
    type Pair = [V::Bytes; 8];

    #[inline(always)]
    fn splat(self, words: &[u8; 16]) -> Self::Pair {
        let [a, b] = ByWord(InRegisters(self.0)).splat(words);
        [a, a, a, a, b, b, b, b]
    }

    #[inline(always)]
    fn xor(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair {
        each!(I => a[I] ^ b[I])
    }

    #[inline(always)]
    fn add(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair {
        each!(I => a[I].add_words(b[I]))
    }

    #[inline(always)]
    fn sub(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair {
        each!(I => a[I].sub_words(b[I]))
    }

    #[inline(always)]
    fn rotate_left(self, a: &Self::Pair, counts: [u32; 2]) -> Self::Pair {
        each!(I => a[I].rotate_words([counts[I / 4], counts[I / 4]]))
    }

    #[inline(always)]
    fn swap(self, a: &Self::Pair) -> Self::Pair {
        each!(I => a[I ^ 4])
    }

    /// In a run, a byte's number has three bits of register, one of word and three of place. Rotating
    /// them by four makes the place the register, and three more bring them back.
    #[inline(always)]
    fn f(self, a: &Self::Pair) -> Self::Pair {
        let (lanes, mut bytes) = (self.0, *a);
        let offset = &const { offset_before::<Matrix, V, 8>() };
        unroll!(_PASS in 4 => { rotate_indices(lanes, &mut bytes) });
        unroll!(I in 8 => {
            bytes[I] = lanes.substitute(false, false, bytes[I], lanes.splat(offset[I]));
        });
        let mut mixed = bytes;
        mix_column::<Matrix, V, 8>(lanes, &bytes, &mut mixed);
        unroll!(_PASS in 3, at most 4 => { rotate_indices(lanes, &mut mixed) });
        mixed
    }
}
