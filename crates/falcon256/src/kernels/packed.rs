//! A few blocks, with both words of a pair in one run of 16 bytes.

use hadamix_gf256::lanes::{Packed, WholeBlocks};
use hadamix_kernels::fixed;

use crate::round::{Matrix, Pairs, State, WholePairs};

#[derive(Clone, Copy)]
pub(super) struct InOneValue<L>(pub(super) L);

impl<L: WholeBlocks> Pairs for InOneValue<L> {
    type Pair = L::Bytes;

    #[inline(always)]
    fn splat(self, words: &[u8; 16]) -> L::Bytes {
        self.0.splat(0).broadcast(words)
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
    fn rotate_left(self, a: &L::Bytes, counts: [u32; 2]) -> L::Bytes {
        self.0.rotate_words(*a, counts)
    }

    #[inline(always)]
    fn swap(self, a: &L::Bytes) -> L::Bytes {
        a.exchange(8)
    }

    #[inline(always)]
    fn f(self, a: &L::Bytes) -> L::Bytes {
        fixed::round::<Matrix, L, 8>(self.0, false, false, *a, self.0.splat(0))
    }
}

impl<L: WholeBlocks> WholePairs for InOneValue<L> {
    const BYTES: usize = 2 * L::Bytes::BYTES;

    #[inline(always)]
    fn bytes(self, pair: &L::Bytes) -> [u8; 16] {
        let mut bytes = [0; 16];
        pair.store(&mut bytes);
        bytes
    }

    #[inline(always)]
    fn load(self, blocks: &[u8]) -> State<Self> {
        let zero = self.0.splat(0);
        zero.load(blocks)
            .unzip_words(zero.load(blocks.split_at(L::Bytes::BYTES).1))
    }

    #[inline(always)]
    fn store(self, [even, odd]: State<Self>, blocks: &mut [u8]) {
        let [first, second] = even.zip_words(odd);
        first.store(blocks);
        second.store(blocks.split_at_mut(L::Bytes::BYTES).1);
    }
}
