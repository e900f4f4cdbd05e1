//! The portable batch: a word of 64 blocks as 64 bit planes, so that a sum is a ripple-carry adder.

use core::array::from_fn;

use hadamix_gf256::lanes::Planes;
use hadamix_kernels::{
    batch::Batches,
    fixed::mix_column,
    sliced::{BitPlanes, gather_word, scatter_word},
};

use super::words::{ByWord, Words};
use crate::{
    round::{self, Matrix},
    schedule::Schedule,
};

type Word = [u64; 64];

#[derive(Clone, Copy)]
struct InPlanes;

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
        let mut bytes: [Planes; 8] = from_fn(|i| Planes(a.as_chunks().0[i]));
        Planes::substitute(false, &mut bytes);
        let mut mixed = bytes;
        mix_column::<Matrix, _, 8>(BitPlanes, &bytes, &mut mixed);
        from_fn(|bit| mixed[bit / 8].0[bit % 8])
    }
}

#[inline(always)]
pub(super) fn run<const INVERSE: bool>(schedule: &Schedule, batches: &mut Batches<'_, '_>) {
    while batches.bytes() > 0 {
        let counter = batches.counter();
        let mut blocks = batches.next(64 * 32);
        let input = &blocks.get_in().as_chunks().0[..4 * 64];
        let mut states = [[[[0; 64]; 2]; 2]];
        for word in 0..4 {
            states[0][word % 2][word / 2] = gather_word(|block| match counter {
                Some(first) => first.after(32 * block).word(word),
                None => u64::from_le_bytes(input[4 * block + word]),
            });
        }
        round::run::<_, INVERSE, 1>(ByWord(InPlanes), schedule.keys(), &mut states);
        for word in 0..4 {
            scatter_word(
                &mut states[0][word % 2][word / 2],
                word,
                counter.is_some(),
                &mut blocks,
            );
        }
    }
}
