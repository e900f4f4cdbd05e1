//! One block, with both words of a pair in one 16-byte value.

use hadamix_gf256::lanes::{Lanes, Packed};

use super::MATRIX;
use crate::round::{Pairs, SinglePairs, State};

#[derive(Clone, Copy)]
pub(super) struct InOneValue<L>(pub(super) L);

impl<L: Lanes<Bytes: Packed>> Pairs for InOneValue<L> {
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
        a.rotate_words(counts)
    }

    #[inline(always)]
    fn swap(self, a: &L::Bytes) -> L::Bytes {
        a.exchange(8)
    }

    #[inline(always)]
    fn f(self, a: &L::Bytes) -> L::Bytes {
        MATRIX.round(self.0, false, false, *a, self.0.splat(0))
    }
}

impl<L: Lanes<Bytes: Packed>> SinglePairs for InOneValue<L> {
    #[inline(always)]
    fn bytes(self, pair: &L::Bytes) -> [u8; 16] {
        let mut bytes = [0; 16];
        pair.store(&mut bytes);
        bytes
    }

    #[inline(always)]
    fn load(self, block: &[u8; 32]) -> State<Self> {
        let zero = self.0.splat(0);
        zero.load(block).unzip_words(zero.load(&block[16..]))
    }

    #[inline(always)]
    fn store(self, [even, odd]: State<Self>, block: &mut [u8; 32]) {
        let [first, second] = even.zip_words(odd);
        first.store(block);
        second.store(&mut block[16..]);
    }
}
