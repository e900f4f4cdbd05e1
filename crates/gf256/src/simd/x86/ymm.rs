//! The register of 256 bits.

use core::{arch::x86_64::*, mem::transmute};

#[cfg(all(feature = "gfni", hadamix_model))]
use super::model::{
    _mm256_aesdec_epi128, _mm256_aesdeclast_epi128, _mm256_aesenc_epi128, _mm256_aesenclast_epi128,
};
use super::xmm::{Xmm, exchange_pattern};
use crate::{
    lanes::{Packed, patterns::Pattern},
    simd::{
        AesRound, Register,
        instruction_set::{InstructionSet, RawRegister},
        pointers::{start, start_mut},
        vector::QUADS_UP,
    },
};

/// Proves AVX2.
#[derive(Clone, Copy)]
pub(in crate::simd) struct Ymm(pub(super) __m256i);

register!(Ymm, 32, xor: _mm256_xor_pd, and: _mm256_and_pd, as __m256d);

/// Words 0, 2, 1, 3.
const EXCHANGE_MIDDLE: i32 = 0b11_01_10_00;

impl Packed for Ymm {
    const BYTES: usize = 32;

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { Self(_mm256_loadu_si256(start::<32>(bytes).cast())) }
        fn store(self, bytes: &mut [u8]) { _mm256_storeu_si256(start_mut::<32>(bytes).cast(), self.0) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self {
            Self(_mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(*bytes)))
        }
        fn shuffle(self, pattern: &Pattern) -> Self { Self(_mm256_shuffle_epi8(self.0, transmute::<[Pattern; 2], __m256i>([*pattern, *pattern]))) }
        fn exchange(self, mask: usize) -> Self { self.shuffle(&exchange_pattern(mask)) }
        fn push_quads_up(self) -> Self { self.lookup(self.broadcast(&QUADS_UP)) }
        fn add_words(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn sub_words(self, other: Self) -> Self { Self(_mm256_sub_epi64(self.0, other.0)) }
        fn rotate_words(self, counts: [u32; 2]) -> Self {
            let [even, odd] = [counts[0] as u64, counts[1] as u64];
            let left = transmute::<[u64; 4], __m256i>([even, odd, even, odd]);
            let right = transmute::<[u64; 4], __m256i>([64 - even, 64 - odd, 64 - even, 64 - odd]);
            Self(_mm256_or_si256(_mm256_sllv_epi64(self.0, left), _mm256_srlv_epi64(self.0, right)))
        }
        fn unzip_words(self, other: Self) -> [Self; 2] {
            let even = _mm256_permute4x64_epi64::<EXCHANGE_MIDDLE>(_mm256_unpacklo_epi64(self.0, other.0));
            let odd = _mm256_permute4x64_epi64::<EXCHANGE_MIDDLE>(_mm256_unpackhi_epi64(self.0, other.0));
            [Self(even), Self(odd)]
        }
        fn zip_words(self, odd: Self) -> [Self; 2] {
            let even = _mm256_permute4x64_epi64::<EXCHANGE_MIDDLE>(self.0);
            let odd = _mm256_permute4x64_epi64::<EXCHANGE_MIDDLE>(odd.0);
            [Self(_mm256_unpacklo_epi64(even, odd)), Self(_mm256_unpackhi_epi64(even, odd))]
        }
    }
}

impl Register for Ymm {
    const LOOKUP_TESTS_TOP_BIT: bool = true;

    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(_mm256_shuffle_epi8(self.0, indices.0)) }
        fn high_nibbles(self) -> Self { Self(_mm256_srli_epi16::<4>(self.0)).low_nibbles() }
        fn top_bits(self) -> Self { Self(_mm256_cmpgt_epi8(_mm256_setzero_si256(), self.0)) }
        fn add_bytes(self, other: Self) -> Self { Self(_mm256_add_epi8(self.0, other.0)) }
        fn fill(self, copies: &[u8; 4]) -> Self { Self(_mm256_set1_epi32(i32::from_ne_bytes(*copies))) }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi8(self.0, other.0)), Self(_mm256_unpackhi_epi8(self.0, other.0))]
        }
    }
}

impl RawRegister for Ymm {
    type Narrow = Xmm;

    intrinsics! {
        fn aes_round<I>(self, set: I, round: AesRound, key: Self) -> Self {
            if I::WIDE_AES {
                Self(match (round.inverse, round.last) {
                    (false, false) => _mm256_aesenc_epi128(self.0, key.0),
                    (false, true) => _mm256_aesenclast_epi128(self.0, key.0),
                    (true, false) => _mm256_aesdec_epi128(self.0, key.0),
                    (true, true) => _mm256_aesdeclast_epi128(self.0, key.0),
                })
            } else {
                // Every caller has the same key in both halves.
                let key = Xmm(_mm256_castsi256_si128(key.0));
                let low = Xmm(_mm256_castsi256_si128(self.0)).aes_round(set, round, key);
                let high = Xmm(_mm256_extracti128_si256::<1>(self.0)).aes_round(set, round, key);
                Self(_mm256_set_m128i(high.0, low.0))
            }
        }
    }
}
