//! The `aesni` back end: 128-bit registers with SSSE3 and AES-NI.

use core::{
    arch::{asm, x86_64::*},
    mem::transmute,
    ops,
};

use super::{
    AesRound, Job, Register,
    nibbles::{AesRegister, Nibbles},
};
use crate::lanes::{self, Packed, Pattern};

cpufeatures::new!(cpu, "ssse3", "aes");
pub(super) use cpu::get as is_supported;

#[target_feature(enable = "ssse3,aes")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    let lanes = Nibbles(Xmm(_mm_setzero_si128()));
    job.vector(lanes, lanes)
}

/// Proves SSSE3 and AES-NI.
#[derive(Clone, Copy)]
pub(super) struct Xmm(pub(super) __m128i);

/// The pattern of [`Packed::exchange`]. LLVM would do the one that reverses the 16-bit pieces of
/// each word with two instructions in place of one, so that one is hidden from it.
#[inline(always)]
pub(super) fn exchange_pattern(mask: usize) -> Pattern {
    let pattern = lanes::exchange(mask);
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
            let [left, right] = [_mm_cvtsi32_si128(count as i32), _mm_cvtsi32_si128(64 - count as i32)];
            Self(_mm_or_si128(_mm_sll_epi64(self.0, left), _mm_srl_epi64(self.0, right)))
        }
    }
}

impl ops::BitXor for Xmm {
    type Output = Self;
    intrinsics! { fn bitxor(self, other: Self) -> Self { Self(_mm_xor_si128(self.0, other.0)) } }
}

impl ops::BitAnd for Xmm {
    type Output = Self;
    intrinsics! { fn bitand(self, other: Self) -> Self { Self(_mm_and_si128(self.0, other.0)) } }
}

impl Packed for Xmm {
    const BYTES: usize = 16;

    #[inline(always)]
    fn exchange(self, mask: usize) -> Self {
        self.shuffle(&exchange_pattern(mask))
    }

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { Self(_mm_loadu_si128(bytes[..16].as_ptr().cast())) }
        fn load_fresh(self, bytes: &[u8]) -> Self {
            // One load across two pending stores would wait for every earlier instruction.
            let low = opaque(_mm_loadl_epi64(bytes[..8].as_ptr().cast()));
            Self(_mm_unpacklo_epi64(low, _mm_loadl_epi64(bytes[8..16].as_ptr().cast())))
        }
        fn store(self, bytes: &mut [u8]) { _mm_storeu_si128(bytes[..16].as_mut_ptr().cast(), self.0) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self { Self(_mm_loadu_si128(bytes.as_ptr().cast())) }
        fn shuffle(self, pattern: &Pattern) -> Self { Self(_mm_shuffle_epi8(self.0, self.load(pattern).0)) }
        fn add_words(self, other: Self) -> Self { Self(_mm_add_epi64(self.0, other.0)) }
        fn sub_words(self, other: Self) -> Self { Self(_mm_sub_epi64(self.0, other.0)) }
        fn rotate_words(self, counts: [u32; 2]) -> Self {
            let [low, high] = [self.rotate(counts[0]), self.rotate(counts[1])];
            Self(_mm_castpd_si128(_mm_move_sd(_mm_castsi128_pd(high.0), _mm_castsi128_pd(low.0))))
        }
        fn unzip_words(self, other: Self) -> [Self; 2] {
            [Self(_mm_unpacklo_epi64(self.0, other.0)), Self(_mm_unpackhi_epi64(self.0, other.0))]
        }
    }

    #[inline(always)]
    fn zip_words(self, odd: Self) -> [Self; 2] {
        self.unzip_words(odd)
    }
}

impl Register for Xmm {
    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(_mm_shuffle_epi8(self.0, indices.0)) }
        fn high_nibbles(self) -> Self { Self(_mm_srli_epi16::<4>(self.0)) & self.fill(0x0f) }
        fn top_bits(self) -> Self { Self(_mm_cmpgt_epi8(_mm_setzero_si128(), self.0)) }
        fn add_bytes(self, other: Self) -> Self { Self(_mm_add_epi8(self.0, other.0)) }
        fn fill(self, byte: u8) -> Self { Self(_mm_set1_epi8(byte as i8)) }
        fn fill_quads(self, quad: u32) -> Self { Self(_mm_set1_epi32(quad as i32)) }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm_unpacklo_epi8(self.0, other.0)), Self(_mm_unpackhi_epi8(self.0, other.0))]
        }
    }
}

impl AesRegister for Xmm {
    intrinsics! {
        fn aes_round(self, round: AesRound, key: Self) -> Self {
            Self(match (round.inverse, round.last) {
                (false, false) => _mm_aesenc_si128(self.0, key.0),
                (false, true) => _mm_aesenclast_si128(self.0, key.0),
                (true, false) => _mm_aesdec_si128(self.0, key.0),
                (true, true) => _mm_aesdeclast_si128(self.0, key.0),
            })
        }
    }
}
