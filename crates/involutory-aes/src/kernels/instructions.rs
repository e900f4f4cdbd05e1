//! Standard AES on the CPU's own instructions.
//!
//! These kernels are so short that a call, and the trip through memory that goes with it, would
//! halve the speed of CTR. So they alone are inlined into the mode.

use core::convert::identity;

use cipher::{
    Array, InOut, InOutBuf,
    consts::{U1, U4, U8, U16, U64},
};
use hadamix_gf256::{
    adapter::Keyed,
    lanes::Packed,
    simd::{AesRound, Platform, Vector},
    unroll,
};

use crate::{Block, keyed::Direction};

#[derive(Clone, Copy)]
pub(crate) struct StandardAes<'a, const INVERSE: bool>(pub(crate) &'a Direction);

impl<const INVERSE: bool> StandardAes<'_, INVERSE> {
    /// The cipher on each register of `state`.
    #[inline(always)]
    fn rounds<V: Vector, const REGISTERS: usize>(
        self,
        lanes: V,
        state: &mut [V::Bytes; REGISTERS],
    ) {
        let (first, middle, last) = self.0.keys();
        let zero = lanes.splat(0);
        unroll!(I in REGISTERS => { state[I] = state[I] ^ zero.broadcast(first) });
        let mut round = identity(
            #[inline(always)]
            |key: &[u8; 16], last: bool| {
                let (round, key) = (
                    AesRound {
                        inverse: INVERSE,
                        last,
                    },
                    zero.broadcast(key),
                );
                unroll!(I in REGISTERS => { state[I] = lanes.aes_round(round, state[I], key) });
            },
        );
        // Every key size has these nine, and a longer key has two or four more.
        unroll!(ROUND in 9 => { round(&middle[ROUND], false) });
        for [a, b] in middle[9..].as_chunks().0 {
            round(a, false);
            round(b, false);
        }
        round(last, true);
    }

    #[inline(always)]
    fn registers<V: Vector, const REGISTERS: usize>(
        self,
        lanes: V,
        mut blocks: InOutBuf<'_, '_, Block>,
    ) {
        let width = V::Bytes::BYTES;
        let mut state = [lanes.splat(0); REGISTERS];
        let input = Array::slice_as_flattened(blocks.get_in());
        unroll!(I in REGISTERS => { state[I] = state[I].load(&input[I * width..]) });
        self.rounds(lanes, &mut state);
        let output = Array::slice_as_flattened_mut(blocks.get_out());
        unroll!(I in REGISTERS => { state[I].store(&mut output[I * width..]) });
    }
}

/// The batches are small, so that a mode's own work overlaps with the rounds. On 512 bits, four
/// registers in place of one make ECB half as fast again, but CTR a quarter slower.
impl<const INVERSE: bool> Keyed for StandardAes<'_, INVERSE> {
    type BlockSize = U16;
    type One = U1;
    type Planes = U64;
    type Batch128 = U8;
    type Batch256 = U8;
    type Batch512 = U4;

    #[inline(always)]
    fn platform(self) -> Platform {
        self.0.platform
    }

    #[inline(always)]
    fn one(self, block: InOut<'_, '_, Block>) {
        self.0.one(block);
    }

    #[inline(always)]
    fn batch(self, blocks: InOutBuf<'_, '_, Block>) {
        self.0.batch(blocks);
    }

    #[inline(always)]
    fn one_on<Narrow: Vector>(self, narrow: Narrow, mut block: InOut<'_, '_, Block>) {
        let mut state = [narrow.splat(0).load(block.get_in())];
        self.rounds(narrow, &mut state);
        state[0].store(block.get_out());
    }

    #[inline(always)]
    fn batch_on<Wide: Vector, Narrow: Vector>(
        self,
        wide: Wide,
        narrow: Narrow,
        blocks: InOutBuf<'_, '_, Block>,
    ) {
        if const { Wide::Bytes::BYTES == 64 } {
            self.registers::<Wide, 1>(wide, blocks);
        } else if const { Wide::WIDE_AES } {
            self.registers::<Wide, 4>(wide, blocks);
        } else {
            self.registers::<Narrow, 8>(narrow, blocks);
        }
    }
}
