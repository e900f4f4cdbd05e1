//! The expanded key, which serves both directions.

use cipher::{
    InOut, InOutBuf,
    consts::{U1, U8, U16, U32, U64},
};
use hadamix_gf256::{
    adapter::Keyed,
    lanes::Products,
    simd::{Platform, Vector},
};

use crate::{
    Block, MAX_ROUNDS, kernels,
    key::Parameters,
    round::{RoundKey, RoundKeys},
};

#[derive(Clone)]
#[repr(C, align(16))]
pub(crate) struct Schedule {
    keys: RoundKeys,
    pub(crate) rounds: usize,
    pub(crate) platform: Platform,
}

impl Schedule {
    #[inline]
    pub(crate) fn new(platform: Platform, parameters: Parameters<'_>) -> Self {
        let mut schedule = Self {
            keys: RoundKeys::default(),
            rounds: parameters.rounds,
            platform,
        };
        kernels::expand_key(platform, parameters, &mut schedule.keys);
        schedule
    }

    /// The whitening key, and one key for each round.
    #[inline(always)]
    pub(crate) fn keys(&self) -> (&RoundKey, &[RoundKey]) {
        // The clamp spares the bounds check.
        (
            &self.keys[0],
            &self.keys[1..1 + self.rounds.clamp(1, MAX_ROUNDS)],
        )
    }

    #[cfg(feature = "zeroize")]
    fn wipe(&mut self) {
        zeroize::Zeroize::zeroize(&mut self.keys);
    }
}

#[cfg(feature = "zeroize")]
impl Drop for Schedule {
    fn drop(&mut self) {
        self.wipe();
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Direction<'a, const INVERSE: bool>(pub(crate) &'a Schedule);

impl<const INVERSE: bool> Keyed for Direction<'_, INVERSE> {
    type BlockSize = U32;
    type One = U1;
    type Planes = U64;
    type Batch128 = U8;
    type Batch256 = U16;
    type Batch512 = U32;

    #[inline(always)]
    fn platform(self) -> Platform {
        self.0.platform
    }

    #[inline(always)]
    fn one(self, block: InOut<'_, '_, Block>) {
        if INVERSE {
            kernels::decrypt_one(self.0, block)
        } else {
            kernels::encrypt_one(self.0, block)
        }
    }

    #[inline(always)]
    fn one_on<Narrow: Vector>(self, narrow: Narrow, block: InOut<'_, '_, Block>) {
        // With GFNI the kernel is short, and a call would add a tenth to the time of CBC encryption.
        if const { matches!(Narrow::PRODUCTS, Products::Instruction) } {
            kernels::one_inline::<_, INVERSE>(narrow, self.0, block);
        } else {
            self.one(block);
        }
    }

    #[inline(always)]
    fn batch(self, blocks: InOutBuf<'_, '_, Block>) {
        if INVERSE {
            kernels::decrypt_batch(self.0, blocks)
        } else {
            kernels::encrypt_batch(self.0, blocks)
        }
    }
}

#[cfg(all(test, feature = "zeroize"))]
mod tests {
    use super::*;

    #[test]
    fn wiping_clears_every_round_key() {
        let mut schedule =
            Schedule::new(Platform::detect(), Parameters::new(20, &[0xa5], 8).unwrap());
        assert_ne!(schedule.keys[20], RoundKey::default());
        schedule.wipe();
        assert_eq!(schedule.keys, RoundKeys::default());
    }
}
