//! The path of standard AES to the CPU's AES instructions.

use cipher::{
    InOutBuf,
    consts::{U4, U8, U16},
};
use hadamix_gf256::lanes::{Platform, Vector};
use hadamix_kernels::{batch::Work, traits::Keyed};

use crate::{kernels::instructions, keyed::OneWayCipher};

/// Standard AES, which runs on the CPU's own instructions where there are any.
#[derive(Clone, Copy)]
pub(crate) struct StandardAes<'a, const INVERSE: bool>(pub(crate) &'a OneWayCipher);

/// These kernels are so short that a call, and the trip through memory that goes with it, would halve
/// a mode's speed. So they are inlined into it, in small batches that overlap with its own work. On
/// 512 bits, four registers in place of one make the `ctr` crate a quarter slower.
impl<const INVERSE: bool> Keyed for StandardAes<'_, INVERSE> {
    type BlockSize = U16;
    type Shuffles = U16;
    type Batch128 = U8;
    type Batch256 = U8;
    type Batch512 = U4;

    #[inline(always)]
    fn platform(self) -> Platform {
        self.0.schedule.platform
    }

    #[inline(always)]
    fn packed(self, blocks: &mut InOutBuf<'_, '_, u8>) {
        self.0.packed(blocks);
    }

    #[inline(always)]
    fn run(self, work: &mut Work<'_>) {
        match self.0.schedule.platform.shape() {
            Some(shape) if shape.has_aes => instructions::run(&self.0.schedule, work),
            _ => self.0.run(work),
        }
    }

    #[inline(always)]
    fn one_on<V: Vector>(self, lanes: V, block: InOutBuf<'_, '_, u8>) {
        if V::HAS_AES {
            instructions::ecb::<_, INVERSE, 1>(lanes.narrow(), &self.0.schedule, block);
        } else {
            self.one(block);
        }
    }

    #[inline(always)]
    fn batch_on<V: Vector>(self, lanes: V, blocks: InOutBuf<'_, '_, u8>) {
        let schedule = &self.0.schedule;
        if const { !V::HAS_AES } {
            self.0.run(&mut Work::ecb(blocks));
        } else if const { size_of::<V::Bytes>() == 64 } {
            instructions::ecb::<_, INVERSE, 1>(lanes, schedule, blocks);
        } else if V::WIDE_AES {
            instructions::ecb::<_, INVERSE, 4>(lanes, schedule, blocks);
        } else {
            instructions::ecb::<_, INVERSE, 8>(lanes.narrow(), schedule, blocks);
        }
    }
}
