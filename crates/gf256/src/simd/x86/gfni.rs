//! The `gfni` back end: 256-bit registers with GFNI, on which a product is one instruction. `avx512`
//! shares this arithmetic.
//!
//! There are two S-boxes, of one instruction each. The last round of AES also adds a key, and inverts
//! as quickly, so batches use that. GFNI's own also multiplies by a constant, which shortens a round on
//! a single block.

#[cfg(not(hadamix_model))]
use core::arch::x86_64::*;
use core::marker::PhantomData;

#[cfg(hadamix_model)]
use super::model::*;
use super::{xmm::Xmm, ymm::Ymm};
use crate::{
    lanes::{ByInstruction, ByteMap, Lanes, MapsBytes, WholeBlocks},
    multiply::peasant,
    sbox::{AFFINE_CONSTANT, affine_linear},
    simd::{
        AesRound, Vector,
        instruction_set::{Assume, InstructionSet, RawRegister},
    },
    tabulate,
};

#[cfg(not(hadamix_model))]
cpufeatures::new!(cpu, "avx2", "aes", "gfni", "vaes");
#[cfg(hadamix_model)]
cpufeatures::new!(cpu, "avx2", "aes");
pub(in crate::simd) use cpu::get as is_supported;

instruction_set! {
    #[cfg_attr(not(hadamix_model), target_feature(enable = "avx2,aes,gfni,vaes"))]
    GfniAvx2 { aes: true, wide_aes: true, ternary_logic: false }
}

pub(in crate::simd) type Wide = Gfni<GfniAvx2, Ymm>;
pub(in crate::simd) type Narrow = Gfni<GfniAvx2, Xmm>;

/// Lanes on an instruction set that includes GFNI.
#[derive(Clone, Copy)]
pub(in crate::simd) struct Gfni<I, R>(I, PhantomData<R>);

impl<I: Assume, R> Assume for Gfni<I, R> {
    #[inline(always)]
    unsafe fn assume() -> Self {
        // SAFETY: the caller's promise is the same.
        Self(unsafe { I::assume() }, PhantomData)
    }
}

/// The instructions at one width, for [`Gfni`] alone. A matrix is in the form of [`bit_matrix`].
pub(super) trait GfniRegister: RawRegister<Narrow = Xmm> {
    fn multiply(self, other: Self) -> Self;
    /// Puts each byte through `matrix`.
    fn map(self, matrix: i64) -> Self;
    /// Inverts each byte, puts it through `matrix`, and adds the S-box's constant.
    fn invert_then_map(self, matrix: i64) -> Self;

    #[inline(always)]
    fn rotate_with_avx2(self, counts: [u32; 2]) -> Self {
        self.rotate_words(counts)
    }

    #[inline(always)]
    fn xor3<I: InstructionSet>(self, _: I, b: Self, c: Self) -> Self {
        self ^ b ^ c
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

/// For each factor, the bit matrix of the S-box's linear map followed by the product with that factor.
const SCALED_AFFINE: &[i64; 256] = &{
    // The matrix is linear in the factor, so only those of single bits have to be worked out.
    let (mut matrices, mut factor) = ([0; 256], 1_usize);
    while factor < 256 {
        matrices[factor] = match factor & (factor - 1) {
            0 => bit_matrix(tabulate!(8, 0, |bit| peasant(
                affine_linear(1 << bit),
                factor as u8
            ))),
            rest => matrices[rest] ^ matrices[factor ^ rest],
        };
        factor += 1;
    }
    matrices
};

pub(super) const CONSTANT: i32 = AFFINE_CONSTANT as i32;
/// The truth table of a ^ b ^ c.
pub(super) const PARITY: i32 = 0x96;

impl<I: InstructionSet, R: GfniRegister> Lanes for Gfni<I, R> {
    type Bytes = R;
    type Secret = R;
    type Products = ByInstruction;

    const FOLDS_KEYS: bool = true;

    #[inline(always)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.apart(work)
    }

    #[inline(always)]
    fn once<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.once(work)
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> R {
        // SAFETY: a back end pairs a register only with instructions that include its own.
        unsafe { R::splat(byte) }
    }

    #[inline(always)]
    fn double(self, x: &R) -> R {
        x.multiply(self.splat(2))
    }

    #[inline(always)]
    fn scale(self, factor: u8, x: &R) -> R {
        x.multiply(self.splat(factor))
    }

    #[inline(always)]
    fn secret(self, factor: u8) -> R {
        self.splat(factor)
    }

    #[inline(always)]
    fn scale_secret(self, factor: &R, x: &R) -> R {
        x.multiply(*factor)
    }
}

impl<I: InstructionSet, R: GfniRegister> MapsBytes for Gfni<I, R> {
    fn byte_map(images: [u8; 8]) -> ByteMap {
        [u128::from(bit_matrix(images) as u64).to_le_bytes(); 2]
    }

    #[inline(always)]
    fn map_bytes(self, map: &ByteMap, x: &R) -> R {
        x.map(u128::from_le_bytes(map[0]) as i64)
    }
}

impl<I: InstructionSet, R: GfniRegister> WholeBlocks for Gfni<I, R> {
    #[inline(always)]
    fn select_by_top_bits(self, x: &mut R, value: R) -> R {
        x.select_by_top_bits(value)
    }

    #[inline(always)]
    fn substitute(self, inverse: bool, shift: bool, x: R, addend: R) -> R {
        match (inverse, shift) {
            (_, true) => self.bare_sbox(inverse, x, addend),
            (true, false) => self.bare_sbox(true, x.shift_rows(false), addend),
            (false, false) => self.sub_scaled(1, x) ^ addend,
        }
    }

    #[inline(always)]
    fn xor3(self, a: R, b: R, c: R) -> R {
        a.xor3(self.0, b, c)
    }

    #[inline(always)]
    fn sub_scaled(self, factor: u8, x: R) -> R {
        x.invert_then_map(SCALED_AFFINE[factor as usize])
    }

    #[inline(always)]
    fn rotate_words(self, x: R, counts: [u32; 2]) -> R {
        x.rotate_with_avx2(counts)
    }
}

impl<I: InstructionSet, R: GfniRegister> Vector for Gfni<I, R> {
    type Narrow = Gfni<I, Xmm>;

    const HAS_AES: bool = true;
    const WIDE_AES: bool = R::BYTES > 16;

    #[inline(always)]
    fn narrow(self) -> Self::Narrow {
        Gfni(self.0, PhantomData)
    }

    #[inline(always)]
    fn aes_round(self, round: AesRound, x: R, key: R) -> R {
        x.aes_round(self.0, round, key)
    }

    #[inline(always)]
    fn bare_sbox(self, inverse: bool, x: R, key: R) -> R {
        self.aes_round(
            AesRound {
                inverse,
                last: true,
            },
            x,
            key,
        )
    }
}

impl GfniRegister for Xmm {
    intrinsics! {
        fn multiply(self, other: Self) -> Self { Self(_mm_gf2p8mul_epi8(self.0, other.0)) }
        fn map(self, matrix: i64) -> Self { Self(_mm_gf2p8affine_epi64_epi8::<0>(self.0, _mm_set1_epi64x(matrix))) }
        fn invert_then_map(self, matrix: i64) -> Self {
            Self(_mm_gf2p8affineinv_epi64_epi8::<CONSTANT>(self.0, _mm_set1_epi64x(matrix)))
        }
        fn rotate_with_avx2(self, counts: [u32; 2]) -> Self {
            // With AVX-512 the optimiser makes one instruction of these.
            let [even, odd] = [i64::from(counts[0]), i64::from(counts[1])];
            let left = _mm_sllv_epi64(self.0, _mm_set_epi64x(odd, even));
            Self(_mm_or_si128(left, _mm_srlv_epi64(self.0, _mm_set_epi64x(64 - odd, 64 - even))))
        }
        fn xor3<I>(self, _: I, b: Self, c: Self) -> Self {
            if I::TERNARY_LOGIC { Self(_mm_ternarylogic_epi64::<PARITY>(self.0, b.0, c.0)) } else { self ^ b ^ c }
        }
    }
}

impl GfniRegister for Ymm {
    intrinsics! {
        fn multiply(self, other: Self) -> Self { Self(_mm256_gf2p8mul_epi8(self.0, other.0)) }
        fn map(self, matrix: i64) -> Self { Self(_mm256_gf2p8affine_epi64_epi8::<0>(self.0, _mm256_set1_epi64x(matrix))) }
        fn invert_then_map(self, matrix: i64) -> Self {
            Self(_mm256_gf2p8affineinv_epi64_epi8::<CONSTANT>(self.0, _mm256_set1_epi64x(matrix)))
        }
    }
}
