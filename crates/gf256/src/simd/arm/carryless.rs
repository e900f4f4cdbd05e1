//! PMULL, which Rust's feature `aes` includes. So the instruction set is that of the `neon` back end.

use core::arch::aarch64::*;

pub(in crate::simd) use super::{
    neon::{NeonAes as Set, is_supported},
    register::Neon as Register,
};
use crate::simd::{carryless::CarrylessRegister, instruction_set::InstructionSet};

impl CarrylessRegister for Register {
    intrinsics! {
        fn multiply_low(self, _: impl InstructionSet, other: Self) -> Self { Self(multiply::<0>(self.0, other.0)) }
        fn multiply_high(self, _: impl InstructionSet, other: Self) -> Self { Self(multiply::<1>(self.0, other.0)) }
        fn add_quads(self, other: Self) -> Self {
            Self(vreinterpretq_u8_u32(vaddq_u32(vreinterpretq_u32_u8(self.0), vreinterpretq_u32_u8(other.0))))
        }
        fn widen(self, x: Self) -> Self { x }
        fn repeat(self, x: Self) -> Self { x }
        fn sum_of_blocks(self) -> Self { self }
    }
}

/// Apart, because this intrinsic is inlined only into a function that itself enables `aes`.
#[inline]
#[target_feature(enable = "aes")]
fn multiply<const HALF: i32>(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
    let a = vgetq_lane_u64::<HALF>(vreinterpretq_u64_u8(a));
    let b = vgetq_lane_u64::<HALF>(vreinterpretq_u64_u8(b));
    vreinterpretq_u8_p128(vmull_p64(a, b))
}
