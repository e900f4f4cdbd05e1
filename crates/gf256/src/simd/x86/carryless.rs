//! PCLMULQDQ on registers of 128 bits, and VPCLMULQDQ on wider ones.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;

use super::xmm::Xmm;
use crate::simd::{carryless::CarrylessRegister, instruction_set::InstructionSet};

/// Names an instruction set and its register for `dispatch!`.
macro_rules! set {
    ($register:ty, wide: $wide:tt, $enable:tt: $($feature:tt),*) => {
        cpufeatures::new!(cpu, $($feature),*);
        pub(in crate::simd) use cpu::get as is_supported;

        instruction_set! {
            #[target_feature(enable = $enable)]
            Set { aes: true, wide_aes: $wide, ternary_logic: false }
        }

        pub(in crate::simd) type Register = $register;
    };
}

/// The method `pin`, for a register whose class in assembly is `$class`. That may need a target feature.
macro_rules! pin {
    ($(#[$enable:meta])? $register:ty: $class:ident) => {
        #[inline(always)]
        fn pin(self) -> Self {
            #[inline]
            $(#[$enable])?
            unsafe fn pin(mut x: $register) -> $register {
                // SAFETY: the assembly is empty.
                unsafe { core::arch::asm!("/* {0} */", inout($class) x.0, options(nomem, nostack, preserves_flags)) };
                x
            }
            // SAFETY: `self` proves that the CPU has such registers.
            unsafe { pin(self) }
        }
    };
}

/// The halves that an instruction multiplies.
const LOW: i32 = 0x00;
const HIGH: i32 = 0x11;

pub(in crate::simd) mod aesni {
    set!(super::Xmm, wide: false, "ssse3,aes,pclmulqdq": "ssse3", "aes", "pclmulqdq");
}

/// The same registers as `aesni`, but instructions with three operands, which spare copies.
#[cfg(all(feature = "avx2", target_arch = "x86_64"))]
pub(in crate::simd) mod avx2 {
    set!(super::Xmm, wide: false, "avx2,aes,pclmulqdq": "avx2", "aes", "pclmulqdq");
}

impl CarrylessRegister for Xmm {
    pin!(Xmm: xmm_reg);

    intrinsics! {
        fn multiply_low(self, _: impl InstructionSet, other: Self) -> Self { Self(_mm_clmulepi64_si128::<LOW>(self.0, other.0)) }
        fn multiply_high(self, _: impl InstructionSet, other: Self) -> Self { Self(_mm_clmulepi64_si128::<HIGH>(self.0, other.0)) }
        fn add_quads(self, other: Self) -> Self { Self(_mm_add_epi32(self.0, other.0)) }
        fn widen(self, x: Self) -> Self { x }
        fn repeat(self, x: Self) -> Self { x }
        fn sum_of_blocks(self) -> Self { self }
    }
}

#[cfg(all(any(feature = "vaes", feature = "gfni"), target_arch = "x86_64"))]
pub(in crate::simd) mod vaes {
    use super::{super::ymm::Ymm, *};
    use crate::lanes::Packed;

    set!(Ymm, wide: true, "avx2,aes,pclmulqdq,vaes,vpclmulqdq": "avx2", "aes", "pclmulqdq", "vaes", "vpclmulqdq");

    impl Ymm {
        intrinsics! {
            fn first_block(self) -> Xmm { Xmm(_mm256_castsi256_si128(self.0)) }
            fn second_block(self) -> Xmm { Xmm(_mm256_extracti128_si256::<1>(self.0)) }
        }
    }

    impl CarrylessRegister for Ymm {
        pin!(#[target_feature(enable = "avx")] Ymm: ymm_reg);

        intrinsics! {
            fn multiply_low(self, _: impl InstructionSet, other: Self) -> Self { Self(_mm256_clmulepi64_epi128::<LOW>(self.0, other.0)) }
            fn multiply_high(self, _: impl InstructionSet, other: Self) -> Self { Self(_mm256_clmulepi64_epi128::<HIGH>(self.0, other.0)) }
            fn add_quads(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) }
            fn widen(self, x: Xmm) -> Self { Self(_mm256_zextsi128_si256(x.0)) }
            fn repeat(self, x: Xmm) -> Self { Self(_mm256_broadcastsi128_si256(x.0)) }
            fn sum_of_blocks(self) -> Xmm { self.first_block() ^ self.second_block() }
            fn sort_halves(self, other: Self) -> [Self; 2] {
                [Self(_mm256_unpacklo_epi64(self.0, other.0)), Self(_mm256_unpackhi_epi64(self.0, other.0))]
            }
            fn load_short(self, bytes: &[u8]) -> Self {
                let (block, (whole, rest)) = (self.first_block(), bytes.as_chunks::<16>());
                let rest = block.load_short(rest);
                match whole {
                    [] => self.widen(rest),
                    [first, ..] => Self(_mm256_set_m128i(rest.0, block.load(first).0)),
                }
            }
            fn store_short(self, bytes: &mut [u8]) {
                let (whole, rest) = bytes.as_chunks_mut::<16>();
                let last = match whole {
                    [] => self.first_block(),
                    [first, ..] => {
                        self.first_block().store(first);
                        self.second_block()
                    }
                };
                last.store_short(rest);
            }
        }
    }
}

#[cfg(all(feature = "avx512", target_arch = "x86_64"))]
pub(in crate::simd) mod avx512 {
    use super::{
        super::{avx512::Zmm, ymm::Ymm},
        *,
    };

    set!(Zmm, wide: true, "avx2,aes,pclmulqdq,vaes,vpclmulqdq,avx512f,avx512bw,avx512vl":
        "avx2", "aes", "pclmulqdq", "vaes", "vpclmulqdq", "avx512f", "avx512bw", "avx512vl");

    /// A one for each of `bytes`, and never more. The CPU does not touch the memory beside a zero.
    #[inline(always)]
    fn mask(bytes: &[u8]) -> u64 {
        (1 << (bytes.len() % 64)) - 1
    }

    impl CarrylessRegister for Zmm {
        pin!(#[target_feature(enable = "avx512f")] Zmm: zmm_reg);

        intrinsics! {
            fn multiply_low(self, _: impl InstructionSet, other: Self) -> Self { Self(_mm512_clmulepi64_epi128::<LOW>(self.0, other.0)) }
            fn multiply_high(self, _: impl InstructionSet, other: Self) -> Self { Self(_mm512_clmulepi64_epi128::<HIGH>(self.0, other.0)) }
            fn add_quads(self, other: Self) -> Self { Self(_mm512_add_epi32(self.0, other.0)) }
            fn widen(self, x: Xmm) -> Self { Self(_mm512_zextsi128_si512(x.0)) }
            fn repeat(self, x: Xmm) -> Self { Self(_mm512_broadcast_i32x4(x.0)) }
            fn sum_of_blocks(self) -> Xmm {
                (Ymm(_mm512_castsi512_si256(self.0)) ^ Ymm(_mm512_extracti64x4_epi64::<1>(self.0))).sum_of_blocks()
            }
            fn sort_halves(self, other: Self) -> [Self; 2] {
                [Self(_mm512_unpacklo_epi64(self.0, other.0)), Self(_mm512_unpackhi_epi64(self.0, other.0))]
            }
            fn load_short(self, bytes: &[u8]) -> Self { Self(_mm512_maskz_loadu_epi8(mask(bytes), bytes.as_ptr().cast())) }
            fn store_short(self, bytes: &mut [u8]) { _mm512_mask_storeu_epi8(bytes.as_mut_ptr().cast(), mask(bytes), self.0) }
        }
    }
}
