//! The `gfni` back end: 256-bit registers with GFNI, on which the S-box is one instruction and a
//! product one more. `avx512` shares this arithmetic.

use core::arch::x86_64::*;

use super::{AesRound, Job, Register, Vector, aesni::Xmm, avx2::Ymm, nibbles::AesRegister};
use crate::{
    lanes::{Lanes, Products},
    multiply::peasant,
    sbox::{AFFINE_CONSTANT, affine_linear},
};

cpufeatures::new!(cpu, "avx2", "aes", "gfni", "vaes");
pub(super) use cpu::get as is_supported;

#[target_feature(enable = "avx2,aes,gfni,vaes")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.vector(
        Gfni::<_>(Ymm(_mm256_setzero_si256())),
        Gfni::<_>(Xmm(_mm_setzero_si128())),
    )
}

/// Proves AVX2, GFNI and VAES, and with `AVX512` also AVX-512 F, BW and VL.
#[derive(Clone, Copy)]
pub(super) struct Gfni<R, const AVX512: bool = false>(pub(super) R);

/// The instructions, at one width. A matrix is in the form of [`bit_matrix`].
pub(super) trait Instructions: Copy {
    type R: Register;

    fn multiply(self, a: Self::R, b: Self::R) -> Self::R;
    /// The inverse of the S-box's affine map.
    fn undo_affine(self, x: Self::R) -> Self::R;
    fn invert_then_map(self, x: Self::R, matrix: i64) -> Self::R;
    fn forward_sbox(self, x: Self::R) -> Self::R;
    fn round(self, round: AesRound, x: Self::R, key: Self::R) -> Self::R;

    #[inline(always)]
    fn sum3(self, a: Self::R, b: Self::R, c: Self::R) -> Self::R {
        a ^ b ^ c
    }
}

/// The bit matrix that sends bit j to `images[j]`: byte 7 - i selects the inputs of output bit i.
const fn bit_matrix(images: [u8; 8]) -> i64 {
    let (mut matrix, mut at) = (0, 0);
    while at < 64 {
        matrix |= ((images[at % 8] >> (7 - at / 8) & 1) as i64) << at;
        at += 1;
    }
    matrix
}

/// For each factor, the S-box's linear map followed by the product with that factor.
pub(super) const SCALED_AFFINE: [i64; 256] = {
    let (mut matrices, mut factor) = ([0; 256], 0);
    while factor < 256 {
        let (mut images, mut bit) = ([0; 8], 0);
        while bit < 8 {
            images[bit] = peasant(affine_linear(1 << bit), factor as u8);
            bit += 1;
        }
        matrices[factor] = bit_matrix(images);
        factor += 1;
    }
    matrices
};
pub(super) const IDENTITY: i64 = bit_matrix([1, 2, 4, 8, 16, 32, 64, 128]);
/// Rotations by 1, 3 and 6.
pub(super) const INVERSE_AFFINE: i64 = bit_matrix([0x4a, 0x94, 0x29, 0x52, 0xa4, 0x49, 0x92, 0x25]);
pub(super) const CONSTANT: i32 = AFFINE_CONSTANT as i32;
/// The truth table of a ^ b ^ c.
pub(super) const PARITY: i32 = 0x96;

impl<R: Register, const AVX512: bool> Lanes for Gfni<R, AVX512>
where
    Self: Instructions<R = R>,
{
    type Bytes = R;
    type Secret = R;

    const PRODUCTS: Products = Products::Instruction;

    #[inline(always)]
    fn splat(self, byte: u8) -> R {
        self.0.fill(byte)
    }

    #[inline(always)]
    fn sub_bytes(self, inverse: bool, x: R) -> R {
        if inverse {
            self.invert_then_map(self.undo_affine(x), IDENTITY)
        } else {
            self.forward_sbox(x)
        }
    }

    #[inline(always)]
    fn double(self, x: R) -> R {
        self.scale(2, x)
    }

    #[inline(always)]
    fn scale(self, factor: u8, x: R) -> R {
        match factor {
            0 => self.splat(0),
            1 => x,
            _ => self.multiply(x, self.splat(factor)),
        }
    }

    #[inline(always)]
    fn secret(self, factor: u8) -> R {
        self.splat(factor)
    }

    #[inline(always)]
    fn scale_secret(self, factor: &R, x: R) -> R {
        self.multiply(x, *factor)
    }

    #[inline(always)]
    fn xor3(self, a: R, b: R, c: R) -> R {
        self.sum3(a, b, c)
    }

    #[inline(always)]
    fn sub_linear_scaled(self, factor: u8, x: R) -> R {
        self.invert_then_map(x, const { &SCALED_AFFINE }[usize::from(factor)])
    }
}

impl<R: Register, const AVX512: bool> Vector for Gfni<R, AVX512>
where
    Self: Instructions<R = R>,
{
    const SUB_SHIFTS_ROWS: bool = false;
    const WIDE_AES: bool = true;

    #[inline(always)]
    fn aes_round(self, round: AesRound, x: R, key: R) -> R {
        self.round(round, x, key)
    }
}

impl<const AVX512: bool> Instructions for Gfni<Xmm, AVX512> {
    type R = Xmm;

    intrinsics! {
        fn multiply(self, a: Xmm, b: Xmm) -> Xmm { Xmm(_mm_gf2p8mul_epi8(a.0, b.0)) }
        fn undo_affine(self, x: Xmm) -> Xmm {
            Xmm(_mm_gf2p8affine_epi64_epi8::<5>(x.0, _mm_set1_epi64x(INVERSE_AFFINE)))
        }
        fn invert_then_map(self, x: Xmm, matrix: i64) -> Xmm {
            Xmm(_mm_gf2p8affineinv_epi64_epi8::<0>(x.0, _mm_set1_epi64x(matrix)))
        }
        fn forward_sbox(self, x: Xmm) -> Xmm {
            Xmm(_mm_gf2p8affineinv_epi64_epi8::<CONSTANT>(x.0, _mm_set1_epi64x(SCALED_AFFINE[1])))
        }
        fn sum3(self, a: Xmm, b: Xmm, c: Xmm) -> Xmm {
            if AVX512 { Xmm(_mm_ternarylogic_epi64::<PARITY>(a.0, b.0, c.0)) } else { a ^ b ^ c }
        }
    }

    #[inline(always)]
    fn round(self, round: AesRound, x: Xmm, key: Xmm) -> Xmm {
        x.aes_round(round, key)
    }
}

impl Instructions for Gfni<Ymm> {
    type R = Ymm;

    intrinsics! {
        fn multiply(self, a: Ymm, b: Ymm) -> Ymm { Ymm(_mm256_gf2p8mul_epi8(a.0, b.0)) }
        fn undo_affine(self, x: Ymm) -> Ymm {
            Ymm(_mm256_gf2p8affine_epi64_epi8::<5>(x.0, _mm256_set1_epi64x(INVERSE_AFFINE)))
        }
        fn invert_then_map(self, x: Ymm, matrix: i64) -> Ymm {
            Ymm(_mm256_gf2p8affineinv_epi64_epi8::<0>(x.0, _mm256_set1_epi64x(matrix)))
        }
        fn forward_sbox(self, x: Ymm) -> Ymm {
            Ymm(_mm256_gf2p8affineinv_epi64_epi8::<CONSTANT>(x.0, _mm256_set1_epi64x(SCALED_AFFINE[1])))
        }
        fn round(self, round: AesRound, x: Ymm, key: Ymm) -> Ymm {
            Ymm(match (round.inverse, round.last) {
                (false, false) => _mm256_aesenc_epi128(x.0, key.0),
                (false, true) => _mm256_aesenclast_epi128(x.0, key.0),
                (true, false) => _mm256_aesdec_epi128(x.0, key.0),
                (true, true) => _mm256_aesdeclast_epi128(x.0, key.0),
            })
        }
    }
}
