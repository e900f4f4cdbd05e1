//! The register of NEON.

use core::arch::aarch64::*;

use crate::{
    lanes::{Packed, patterns::Pattern},
    simd::{
        AesRound, Register,
        instruction_set::{InstructionSet, RawRegister},
        pointers::{start, start_mut},
    },
};

/// NEON is enabled for the whole target.
#[derive(Clone, Copy)]
pub(in crate::simd) struct Neon(pub(super) uint8x16_t);

register!(Neon, 16, xor: veorq_u8, and: vandq_u8);

impl Neon {
    intrinsics! {
        fn words(self) -> uint64x2_t { vreinterpretq_u64_u8(self.0) }
        fn with_words(self, words: uint64x2_t) -> Self { Self(vreinterpretq_u8_u64(words)) }
    }
}

impl Packed for Neon {
    const BYTES: usize = 16;

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { Self(vld1q_u8(start::<16>(bytes))) }
        fn store(self, bytes: &mut [u8]) { vst1q_u8(start_mut::<16>(bytes), self.0) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self { Self(vld1q_u8(bytes.as_ptr())) }
        fn shuffle(self, pattern: &Pattern) -> Self { Self(vqtbl1q_u8(self.0, self.load(pattern).0)) }
        fn push_quads_up(self) -> Self { Self(vextq_u8::<12>(vdupq_n_u8(0), self.0)) }
        fn add_words(self, other: Self) -> Self { self.with_words(vaddq_u64(self.words(), other.words())) }
        fn sub_words(self, other: Self) -> Self { self.with_words(vsubq_u64(self.words(), other.words())) }
        fn rotate_words(self, counts: [u32; 2]) -> Self {
            // A negative count shifts right.
            let left = vld1q_s64([i64::from(counts[0]), i64::from(counts[1])].as_ptr());
            let right = vsubq_s64(left, vdupq_n_s64(64));
            self.with_words(vorrq_u64(vshlq_u64(self.words(), left), vshlq_u64(self.words(), right)))
        }
        fn unzip_words(self, other: Self) -> [Self; 2] {
            let [a, b] = [self.words(), other.words()];
            [self.with_words(vzip1q_u64(a, b)), self.with_words(vzip2q_u64(a, b))]
        }
    }
}

impl Register for Neon {
    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(vqtbl1q_u8(self.0, indices.0)) }
        fn high_nibbles(self) -> Self { Self(vshrq_n_u8::<4>(self.0)) }
        fn top_bits(self) -> Self { Self(vcltzq_s8(vreinterpretq_s8_u8(self.0))) }
        fn add_bytes(self, other: Self) -> Self { Self(vaddq_u8(self.0, other.0)) }
        fn fill(self, copies: &[u8; 4]) -> Self { Self(vreinterpretq_u8_u32(vdupq_n_u32(u32::from_ne_bytes(*copies)))) }
        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(vzip1q_u8(self.0, other.0)), Self(vzip2q_u8(self.0, other.0))]
        }
    }
}

impl RawRegister for Neon {
    type Narrow = Self;

    intrinsics! {
        fn aes_round<I>(self, _: I, round: AesRound, key: Self) -> Self { key ^ Self(keyless_round(round, self.0)) }
    }
}

/// Apart, because these intrinsics are inlined only into a function that itself enables `aes`.
#[inline]
#[target_feature(enable = "aes")]
fn keyless_round(round: AesRound, x: uint8x16_t) -> uint8x16_t {
    // These instructions add their key first, so they are given zero.
    let zero = vdupq_n_u8(0);
    match (round.inverse, round.last) {
        (false, false) => vaesmcq_u8(vaeseq_u8(x, zero)),
        (false, true) => vaeseq_u8(x, zero),
        (true, false) => vaesimcq_u8(vaesdq_u8(x, zero)),
        (true, true) => vaesdq_u8(x, zero),
    }
}
