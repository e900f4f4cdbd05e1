//! The `avx512` back end: the arithmetic of `gfni` on 32 registers of 512 bits.

use core::{arch::x86_64::*, ops};

use super::{
    AesRound, Job, Register,
    aesni::{Xmm, exchange_pattern},
    gfni::{CONSTANT, Gfni, INVERSE_AFFINE, Instructions, PARITY, SCALED_AFFINE},
};
use crate::lanes::{Packed, Pattern};

cpufeatures::new!(
    cpu, "avx2", "aes", "gfni", "vaes", "avx512f", "avx512bw", "avx512vl"
);
pub(super) use cpu::get as is_supported;

#[target_feature(enable = "avx2,aes,gfni,vaes,avx512f,avx512bw,avx512vl")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    let wide = Gfni::<_, true>(Zmm(_mm512_setzero_si512()));
    job.vector(wide, Gfni::<_, true>(Xmm(_mm_setzero_si128())))
}

/// Proves AVX-512 F and BW.
#[derive(Clone, Copy)]
struct Zmm(__m512i);

impl Zmm {
    intrinsics! {
        fn pick_words(self, other: Self, indices: [i64; 8]) -> Self {
            Self(_mm512_permutex2var_epi64(self.0, _mm512_loadu_epi64(indices.as_ptr()), other.0))
        }
    }
}

impl ops::BitXor for Zmm {
    type Output = Self;
    intrinsics! { fn bitxor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) } }
}

impl ops::BitAnd for Zmm {
    type Output = Self;
    intrinsics! { fn bitand(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) } }
}

impl Packed for Zmm {
    const BYTES: usize = 64;

    #[inline(always)]
    fn exchange(self, mask: usize) -> Self {
        self.shuffle(&exchange_pattern(mask))
    }

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { Self(_mm512_loadu_si512(bytes[..64].as_ptr().cast())) }
        fn store(self, bytes: &mut [u8]) { _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), self.0) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self {
            Self(_mm512_broadcast_i32x4(_mm_loadu_si128(bytes.as_ptr().cast())))
        }
        fn shuffle(self, pattern: &Pattern) -> Self { Self(_mm512_shuffle_epi8(self.0, self.broadcast(pattern).0)) }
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
    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(_mm512_shuffle_epi8(self.0, indices.0)) }
        fn high_nibbles(self) -> Self { Self(_mm512_srli_epi16::<4>(self.0)) & self.fill(0x0f) }
        fn top_bits(self) -> Self { Self(_mm512_movm_epi8(_mm512_movepi8_mask(self.0))) }
        fn add_bytes(self, other: Self) -> Self { Self(_mm512_add_epi8(self.0, other.0)) }
        fn fill(self, byte: u8) -> Self { Self(_mm512_set1_epi8(byte as i8)) }
        fn fill_quads(self, quad: u32) -> Self { Self(_mm512_set1_epi32(quad as i32)) }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm512_unpacklo_epi8(self.0, other.0)), Self(_mm512_unpackhi_epi8(self.0, other.0))]
        }
    }
}

impl Instructions for Gfni<Zmm, true> {
    type R = Zmm;

    intrinsics! {
        fn multiply(self, a: Zmm, b: Zmm) -> Zmm { Zmm(_mm512_gf2p8mul_epi8(a.0, b.0)) }
        fn undo_affine(self, x: Zmm) -> Zmm {
            Zmm(_mm512_gf2p8affine_epi64_epi8::<5>(x.0, _mm512_set1_epi64(INVERSE_AFFINE)))
        }
        fn invert_then_map(self, x: Zmm, matrix: i64) -> Zmm {
            Zmm(_mm512_gf2p8affineinv_epi64_epi8::<0>(x.0, _mm512_set1_epi64(matrix)))
        }
        fn forward_sbox(self, x: Zmm) -> Zmm {
            Zmm(_mm512_gf2p8affineinv_epi64_epi8::<CONSTANT>(x.0, _mm512_set1_epi64(SCALED_AFFINE[1])))
        }
        fn sum3(self, a: Zmm, b: Zmm, c: Zmm) -> Zmm { Zmm(_mm512_ternarylogic_epi64::<PARITY>(a.0, b.0, c.0)) }
        fn round(self, round: AesRound, x: Zmm, key: Zmm) -> Zmm {
            Zmm(match (round.inverse, round.last) {
                (false, false) => _mm512_aesenc_epi128(x.0, key.0),
                (false, true) => _mm512_aesenclast_epi128(x.0, key.0),
                (true, false) => _mm512_aesdec_epi128(x.0, key.0),
                (true, true) => _mm512_aesdeclast_epi128(x.0, key.0),
            })
        }
    }
}
