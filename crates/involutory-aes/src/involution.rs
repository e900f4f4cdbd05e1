//! The path of a cipher with an involutory matrix to its kernels.

use cipher::InOutBuf;
use hadamix_gf256::lanes::Platform;
#[cfg(target_arch = "x86_64")]
use hadamix_gf256::lanes::{Products, Vector};
use hadamix_kernels::{batch::Work, traits::Keyed};

use crate::keyed::OneWayCipher;

/// A cipher whose direction is part of its type, so that only the modes that encrypt get the kernel
/// that is inlined for encryption.
#[derive(Clone, Copy)]
pub(crate) struct WithInvolution<'a, const INVERSE: bool>(pub(crate) &'a OneWayCipher);

impl<'a, const INVERSE: bool> Keyed for WithInvolution<'a, INVERSE> {
    type BlockSize = <&'a OneWayCipher as Keyed>::BlockSize;
    type Shuffles = <&'a OneWayCipher as Keyed>::Shuffles;
    type Batch128 = <&'a OneWayCipher as Keyed>::Batch128;
    type Batch256 = <&'a OneWayCipher as Keyed>::Batch256;
    type Batch512 = <&'a OneWayCipher as Keyed>::Batch512;

    #[inline(always)]
    fn platform(self) -> Platform {
        self.0.platform()
    }

    #[inline(always)]
    fn packed(self, blocks: &mut InOutBuf<'_, '_, u8>) {
        self.0.packed(blocks);
    }

    #[inline(always)]
    fn run(self, work: &mut Work<'_>) {
        self.0.run(work);
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn one_on<V: Vector>(self, lanes: V, mut block: InOutBuf<'_, '_, u8>) {
        if const { INVERSE || !V::Products::IS_INSTRUCTION } {
            self.one(block);
        } else if let Some(diagonals) = &self.0.kernels.diagonals {
            diagonals.encrypt(lanes.narrow(), &self.0.schedule, block);
        } else {
            // Lending the mode's own block to a call would keep it in memory for the other case too.
            let mut copy = [0; 16];
            copy.copy_from_slice(block.get_in());
            self.one(copy.as_mut_slice().into());
            block.get_out().copy_from_slice(&copy);
        }
    }
}
