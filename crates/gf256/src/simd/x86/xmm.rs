//! The register of 128 bits.

#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use core::{arch::asm, mem::transmute};

use crate::{
    lanes::{
        Packed,
        patterns::{self, Pattern},
    },
    simd::{
        AesRound, Register,
        instruction_set::{InstructionSet, RawRegister},
        pointers::{start, start_mut},
    },
};

/// Proves SSSE3.
#[derive(Clone, Copy)]
pub(in crate::simd) struct Xmm(pub(super) __m128i);

register!(Xmm, 16, xor: _mm_xor_pd, and: _mm_and_pd, as __m128d);

/// The pattern of [`Packed::exchange`]. LLVM would do the one that reverses the 16-bit pieces of
/// each word with two instructions in place of one, so that one is hidden from it.
#[inline(always)]
pub(super) fn exchange_pattern(mask: usize) -> Pattern {
    let pattern = patterns::exchange(mask);
    if mask != 6 {
        return *pattern;
    }
    // SAFETY: both types are 16 bytes in which every bit pattern is valid.
    unsafe { transmute::<__m128i, Pattern>(opaque(transmute::<Pattern, __m128i>(*pattern))) }
}

/// The same value, about which the optimiser knows nothing.
#[inline(always)]
fn opaque(mut value: __m128i) -> __m128i {
    // SAFETY: the assembly is empty, and SSE2 is enabled for the whole target.
    unsafe {
        asm!("/* {0} */", inout(xmm_reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}

impl Xmm {
    intrinsics! {
        fn rotate(self, count: u32) -> Self {
            let [left, right] = transmute::<[[u64; 2]; 2], [__m128i; 2]>([[count as u64, 0], [64 - count as u64, 0]]);
            Self(_mm_or_si128(_mm_sll_epi64(self.0, left), _mm_srl_epi64(self.0, right)))
        }
    }
}

impl Packed for Xmm {
    const BYTES: usize = 16;

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { Self(_mm_loadu_si128(start::<16>(bytes).cast())) }
        fn load_fresh(self, bytes: &[u8]) -> Self {
            // One load across two pending stores would wait for every earlier instruction.
            let low = opaque(_mm_loadl_epi64(start::<8>(bytes).cast()));
            Self(_mm_unpacklo_epi64(low, _mm_loadl_epi64(start::<16>(bytes).add(8).cast())))
        }
        fn store(self, bytes: &mut [u8]) { _mm_storeu_si128(start_mut::<16>(bytes).cast(), self.0) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self { transmute::<[u8; 16], Self>(*bytes) }
        fn shuffle(self, pattern: &Pattern) -> Self { self.lookup(self.broadcast(pattern)) }
        fn exchange(self, mask: usize) -> Self { self.shuffle(&exchange_pattern(mask)) }
        fn push_quads_up(self) -> Self { Self(_mm_slli_si128::<4>(self.0)) }
        fn add_words(self, other: Self) -> Self { Self(_mm_add_epi64(self.0, other.0)) }
        fn sub_words(self, other: Self) -> Self { Self(_mm_sub_epi64(self.0, other.0)) }
        fn rotate_words(self, counts: [u32; 2]) -> Self {
            if counts[0] == counts[1] {
                return self.rotate(counts[0]);
            }
            let [low, high] = [self.rotate(counts[0]), self.rotate(counts[1])];
            Self(_mm_castpd_si128(_mm_move_sd(_mm_castsi128_pd(high.0), _mm_castsi128_pd(low.0))))
        }
        fn unzip_words(self, other: Self) -> [Self; 2] {
            [Self(_mm_unpacklo_epi64(self.0, other.0)), Self(_mm_unpackhi_epi64(self.0, other.0))]
        }
    }
}

impl Register for Xmm {
    const LOOKUP_TESTS_TOP_BIT: bool = true;

    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(_mm_shuffle_epi8(self.0, indices.0)) }
        fn high_nibbles(self) -> Self { Self(_mm_srli_epi16::<4>(self.0)).low_nibbles() }
        fn top_bits(self) -> Self { Self(_mm_cmpgt_epi8(_mm_setzero_si128(), self.0)) }
        fn add_bytes(self, other: Self) -> Self { Self(_mm_add_epi8(self.0, other.0)) }
        fn fill(self, copies: &[u8; 4]) -> Self { Self(_mm_set1_epi32(i32::from_ne_bytes(*copies))) }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm_unpacklo_epi8(self.0, other.0)), Self(_mm_unpackhi_epi8(self.0, other.0))]
        }
    }
}

impl RawRegister for Xmm {
    type Narrow = Self;

    intrinsics! {
        fn aes_round<I>(self, _: I, round: AesRound, key: Self) -> Self {
            Self(match (round.inverse, round.last) {
                (false, false) => _mm_aesenc_si128(self.0, key.0),
                (false, true) => _mm_aesenclast_si128(self.0, key.0),
                (true, false) => _mm_aesdec_si128(self.0, key.0),
                (true, true) => _mm_aesdeclast_si128(self.0, key.0),
            })
        }
    }
}
