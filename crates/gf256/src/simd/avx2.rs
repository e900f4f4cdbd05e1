//! The `avx2` back end: 256-bit registers, with AES-NI on each half.

use core::{arch::x86_64::*, ops};

use super::{
    AesRound, Job, Register,
    aesni::{Xmm, exchange_pattern},
    nibbles::{AesRegister, Nibbles},
};
use crate::lanes::{Packed, Pattern};

cpufeatures::new!(cpu, "avx2", "aes");
pub(super) use cpu::get as is_supported;

#[target_feature(enable = "avx2,aes")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.vector(
        Nibbles(Ymm(_mm256_setzero_si256())),
        Nibbles(Xmm(_mm_setzero_si128())),
    )
}

/// Proves AVX2 and AES-NI.
#[derive(Clone, Copy)]
pub(super) struct Ymm(pub(super) __m256i);

/// Words 0, 2, 1, 3.
const EXCHANGE_MIDDLE: i32 = 0b11_01_10_00;

impl ops::BitXor for Ymm {
    type Output = Self;
    intrinsics! { fn bitxor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) } }
}

impl ops::BitAnd for Ymm {
    type Output = Self;
    intrinsics! { fn bitand(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) } }
}

impl Packed for Ymm {
    const BYTES: usize = 32;

    #[inline(always)]
    fn exchange(self, mask: usize) -> Self {
        self.shuffle(&exchange_pattern(mask))
    }

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { Self(_mm256_loadu_si256(bytes[..32].as_ptr().cast())) }
        fn store(self, bytes: &mut [u8]) { _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), self.0) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self {
            Self(_mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())))
        }
        fn shuffle(self, pattern: &Pattern) -> Self { Self(_mm256_shuffle_epi8(self.0, self.broadcast(pattern).0)) }
        fn add_words(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn sub_words(self, other: Self) -> Self { Self(_mm256_sub_epi64(self.0, other.0)) }
        fn rotate_words(self, counts: [u32; 2]) -> Self {
            let [even, odd] = [i64::from(counts[0]), i64::from(counts[1])];
            let left = _mm256_setr_epi64x(even, odd, even, odd);
            let right = _mm256_sub_epi64(_mm256_set1_epi64x(64), left);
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
    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(_mm256_shuffle_epi8(self.0, indices.0)) }
        fn high_nibbles(self) -> Self { Self(_mm256_srli_epi16::<4>(self.0)) & self.fill(0x0f) }
        fn top_bits(self) -> Self { Self(_mm256_cmpgt_epi8(_mm256_setzero_si256(), self.0)) }
        fn add_bytes(self, other: Self) -> Self { Self(_mm256_add_epi8(self.0, other.0)) }
        fn fill(self, byte: u8) -> Self { Self(_mm256_set1_epi8(byte as i8)) }
        fn fill_quads(self, quad: u32) -> Self { Self(_mm256_set1_epi32(quad as i32)) }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi8(self.0, other.0)), Self(_mm256_unpackhi_epi8(self.0, other.0))]
        }
    }
}

impl AesRegister for Ymm {
    intrinsics! {
        fn aes_round(self, round: AesRound, key: Self) -> Self {
            // Every caller has the same key in both halves.
            let key = Xmm(_mm256_castsi256_si128(key.0));
            let low = Xmm(_mm256_castsi256_si128(self.0)).aes_round(round, key);
            let high = Xmm(_mm256_extracti128_si256::<1>(self.0)).aes_round(round, key);
            Self(_mm256_set_m128i(high.0, low.0))
        }
    }
}
