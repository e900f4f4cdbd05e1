//! One direction of a keyed cipher.

use cipher::{
    InOutBuf,
    consts::{U8, U16, U32},
};
use hadamix_gf256::lanes::{Platform, Products, Vector};
use hadamix_kernels::{
    batch::{self, Batches, Work},
    traits::Keyed,
};

use crate::{kernels, schedule::Schedule};

#[derive(Clone, Copy)]
pub(crate) struct DirectedSchedule<'a> {
    pub(crate) schedule: &'a Schedule,
    pub(crate) inverse: bool,
}

impl batch::Kernels<32> for DirectedSchedule<'_> {
    #[inline(always)]
    fn batches(self, batches: &mut Batches<'_, '_>) {
        kernels::batches(self.schedule, self.inverse, batches);
    }

    #[inline(always)]
    fn passes_per_batch(self, _: bool) -> usize {
        match self.schedule.platform.shape() {
            Some(shape) if shape.has_aes && !shape.multiplies => 2,
            Some(_) => 3,
            None => 9,
        }
    }
}

impl Keyed for DirectedSchedule<'_> {
    type BlockSize = U32;
    type Shuffles = U8;
    type Batch128 = U8;
    type Batch256 = U16;
    type Batch512 = U32;

    #[inline(always)]
    fn platform(self) -> Platform {
        self.schedule.platform
    }

    #[inline(always)]
    fn packed(self, blocks: &mut InOutBuf<'_, '_, u8>) {
        kernels::packed(self.schedule, self.inverse, blocks);
    }

    fn run(self, work: &mut Work<'_>) {
        batch::share(self, work);
    }

    #[inline(always)]
    fn one_on<V: Vector>(self, lanes: V, mut block: InOutBuf<'_, '_, u8>) {
        // With GFNI the kernel is short, and a call would add a tenth to the time of CBC encryption.
        if V::Products::IS_INSTRUCTION {
            kernels::packed_inline(lanes.narrow(), self.schedule, self.inverse, &mut block);
        } else {
            self.one(block);
        }
    }
}
