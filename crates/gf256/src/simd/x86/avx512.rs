//! The `avx512` back end: the arithmetic of `gfni` on 32 registers of 512 bits.

#[cfg(not(hadamix_model))]
use core::arch::x86_64::*;
use core::mem::transmute;

#[cfg(hadamix_model)]
use super::model::*;
use super::{
    gfni::{CONSTANT, Gfni, GfniRegister, PARITY},
    xmm::{Xmm, exchange_pattern},
};
use crate::{
    lanes::{Packed, patterns::Pattern},
    simd::{
        AesRound, Register,
        instruction_set::{InstructionSet, RawRegister},
        pointers::{start, start_mut},
        vector::QUADS_UP,
    },
};

#[cfg(not(hadamix_model))]
cpufeatures::new!(
    cpu, "avx2", "aes", "gfni", "vaes", "avx512f", "avx512bw", "avx512vl"
);
#[cfg(hadamix_model)]
cpufeatures::new!(cpu, "avx2", "aes");
pub(in crate::simd) use cpu::get as is_supported;

instruction_set! {
    #[cfg_attr(not(hadamix_model), target_feature(enable = "avx2,aes,gfni,vaes,avx512f,avx512bw,avx512vl"))]
    Avx512 { aes: true, wide_aes: true, ternary_logic: true }
}

pub(in crate::simd) type Wide = Gfni<Avx512, Zmm>;
pub(in crate::simd) type Narrow = Gfni<Avx512, Xmm>;

/// Proves AVX-512 F and BW.
#[derive(Clone, Copy)]
pub(in crate::simd) struct Zmm(pub(super) __m512i);

register!(Zmm, 64, xor: _mm512_xor_si512, and: _mm512_and_si512);

impl Zmm {
    intrinsics! {
        fn pick_words(self, other: Self, indices: [i64; 8]) -> Self {
            Self(_mm512_permutex2var_epi64(self.0, _mm512_loadu_epi64(indices.as_ptr()), other.0))
        }
    }
}

impl Packed for Zmm {
    const BYTES: usize = 64;

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { Self(_mm512_loadu_si512(start::<64>(bytes).cast())) }
        fn store(self, bytes: &mut [u8]) { _mm512_storeu_si512(start_mut::<64>(bytes).cast(), self.0) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self {
            Self(_mm512_broadcast_i32x4(transmute::<[u8; 16], __m128i>(*bytes)))
        }
        fn shuffle(self, pattern: &Pattern) -> Self { Self(_mm512_shuffle_epi8(self.0, self.broadcast(pattern).0)) }
        fn exchange(self, mask: usize) -> Self { self.shuffle(&exchange_pattern(mask)) }
        fn push_quads_up(self) -> Self { self.lookup(self.broadcast(&QUADS_UP)) }
        fn add_words(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn sub_words(self, other: Self) -> Self { Self(_mm512_sub_epi64(self.0, other.0)) }
        fn rotate_words(self, counts: [u32; 2]) -> Self {
            let [even, odd] = [i64::from(counts[0]), i64::from(counts[1])];
            Self(_mm512_rolv_epi64(self.0, _mm512_setr4_epi64(even, odd, even, odd)))
        }
    }

    #[inline(always)]
    fn unzip_words(self, other: Self) -> [Self; 2] {
        [
            self.pick_words(other, [0, 2, 4, 6, 8, 10, 12, 14]),
            self.pick_words(other, [1, 3, 5, 7, 9, 11, 13, 15]),
        ]
    }

    #[inline(always)]
    fn zip_words(self, odd: Self) -> [Self; 2] {
        [
            self.pick_words(odd, [0, 8, 1, 9, 2, 10, 3, 11]),
            self.pick_words(odd, [4, 12, 5, 13, 6, 14, 7, 15]),
        ]
    }
}

impl Register for Zmm {
    const LOOKUP_TESTS_TOP_BIT: bool = true;

    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(_mm512_shuffle_epi8(self.0, indices.0)) }
        fn high_nibbles(self) -> Self { Self(_mm512_srli_epi16::<4>(self.0)).low_nibbles() }
        fn top_bits(self) -> Self { Self(_mm512_movm_epi8(_mm512_movepi8_mask(self.0))) }
        fn add_bytes(self, other: Self) -> Self { Self(_mm512_add_epi8(self.0, other.0)) }
        fn fill(self, copies: &[u8; 4]) -> Self { Self(_mm512_set1_epi32(i32::from_ne_bytes(*copies))) }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm512_unpacklo_epi8(self.0, other.0)), Self(_mm512_unpackhi_epi8(self.0, other.0))]
        }
    }
}

impl RawRegister for Zmm {
    type Narrow = Xmm;

    intrinsics! {
        fn aes_round<I>(self, _: I, round: AesRound, key: Self) -> Self {
            Self(match (round.inverse, round.last) {
                (false, false) => _mm512_aesenc_epi128(self.0, key.0),
                (false, true) => _mm512_aesenclast_epi128(self.0, key.0),
                (true, false) => _mm512_aesdec_epi128(self.0, key.0),
                (true, true) => _mm512_aesdeclast_epi128(self.0, key.0),
            })
        }
    }
}

impl GfniRegister for Zmm {
    intrinsics! {
        fn multiply(self, other: Self) -> Self { Self(_mm512_gf2p8mul_epi8(self.0, other.0)) }
        fn map(self, matrix: i64) -> Self { Self(_mm512_gf2p8affine_epi64_epi8::<0>(self.0, _mm512_set1_epi64(matrix))) }
        fn invert_then_map(self, matrix: i64) -> Self {
            Self(_mm512_gf2p8affineinv_epi64_epi8::<CONSTANT>(self.0, _mm512_set1_epi64(matrix)))
        }
        fn xor3<I>(self, _: I, b: Self, c: Self) -> Self { Self(_mm512_ternarylogic_epi64::<PARITY>(self.0, b.0, c.0)) }
    }
}
