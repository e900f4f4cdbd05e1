//! The portable batch: a word of 64 blocks as 64 bit planes, so that a sum is a ripple-carry adder.

use core::array::from_fn;

use hadamix_gf256::{
    hadamard::{subset_factors, subset_product},
    lanes::{OnLanes, Sliced},
    portable::{BitPlanes, Planes, gather_words, scatter_words},
};

use super::{MATRIX, sliced::Words};

type Word = [u64; 64];

#[derive(Clone, Copy)]
pub(super) struct InPlanes;

/// a + b, or with `subtract` a - b, whose borrow is the carry of !a + b.
#[inline(always)]
fn ripple(a: &Word, b: &Word, subtract: bool) -> Word {
    let mut carry = 0;
    from_fn(|bit| {
        let differ = a[bit] ^ b[bit];
        let sum = differ ^ carry;
        let passes = if subtract { !differ } else { differ };
        carry = (passes & carry) | (!passes & b[bit]);
        sum
    })
}

impl Words for InPlanes {
    type Word = Word;

    #[inline(always)]
    fn splat(self, word: u64) -> Word {
        let mut rest = word;
        from_fn(|_| {
            let plane = (rest & 1).wrapping_neg();
            rest >>= 1;
            plane
        })
    }

    #[inline(always)]
    fn xor(self, a: &Word, b: &Word) -> Word {
        from_fn(|bit| a[bit] ^ b[bit])
    }

    #[inline(always)]
    fn add(self, a: &Word, b: &Word) -> Word {
        ripple(a, b, false)
    }

    #[inline(always)]
    fn sub(self, a: &Word, b: &Word) -> Word {
        ripple(a, b, true)
    }

    #[inline(always)]
    fn rotate_left(self, a: &Word, count: u32) -> Word {
        let (low, high) = a.split_at(64 - count as usize);
        let mut rotated = [0; 64];
        rotated[..high.len()].copy_from_slice(high);
        rotated[high.len()..].copy_from_slice(low);
        rotated
    }

    #[inline(never)]
    fn f(self, a: &Word) -> Word {
        let bytes = BitPlanes.sub_sliced::<8>(false, &from_fn(|i| Planes(a.as_chunks().0[i])));
        let mixed = subset_product(
            &mut OnLanes(BitPlanes),
            &const { subset_factors(MATRIX.row) },
            bytes,
        );
        from_fn(|bit| mixed[bit / 8].0[bit % 8])
    }
}

pub(super) fn slice(blocks: &[u8]) -> [[Word; 2]; 2] {
    from_fn(|parity| from_fn(|half| gather_words(blocks, 2 * half + parity, 4)))
}

pub(super) fn unslice(state: &[[Word; 2]; 2], blocks: &mut [u8]) {
    for word in 0..4 {
        scatter_words(state[word % 2][word / 2], blocks, word, 4);
    }
}
