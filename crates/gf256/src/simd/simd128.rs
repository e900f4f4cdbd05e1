//! The `simd128` back end. WebAssembly cannot ask its host, so the target feature decides.

use core::{arch::wasm32::*, mem::transmute};

use super::{
    Register,
    instruction_set::RawRegister,
    nibbles::Nibbles,
    pointers::{start, start_mut},
    vector::QUADS_UP,
};
use crate::lanes::{Packed, patterns::Pattern};

pub(super) const fn is_supported() -> bool {
    true
}

instruction_set! {
    Simd128 { aes: false, wide_aes: false, ternary_logic: false }
}

pub(super) type Wide = Nibbles<Simd128, V128>;
pub(super) type Narrow = Wide;

#[derive(Clone, Copy)]
pub(super) struct V128(v128);

register!(V128, 16, xor: v128_xor, and: v128_and);

impl V128 {
    intrinsics! {
        fn rotate(self, count: u32) -> v128 { v128_or(u64x2_shl(self.0, count), u64x2_shr(self.0, 64 - count)) }
    }
}

impl Packed for V128 {
    const BYTES: usize = 16;

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { Self(v128_load(start::<16>(bytes).cast())) }
        fn store(self, bytes: &mut [u8]) { v128_store(start_mut::<16>(bytes).cast(), self.0) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self { transmute::<[u8; 16], Self>(*bytes) }
        fn shuffle(self, pattern: &Pattern) -> Self { self.lookup(self.broadcast(pattern)) }
        fn push_quads_up(self) -> Self { self.lookup(self.broadcast(&QUADS_UP)) }
        fn add_words(self, other: Self) -> Self { Self(u64x2_add(self.0, other.0)) }
        fn sub_words(self, other: Self) -> Self { Self(u64x2_sub(self.0, other.0)) }
        fn rotate_words(self, counts: [u32; 2]) -> Self {
            Self(u64x2_shuffle::<0, 3>(self.rotate(counts[0]), self.rotate(counts[1])))
        }
        fn unzip_words(self, other: Self) -> [Self; 2] {
            [Self(u64x2_shuffle::<0, 2>(self.0, other.0)), Self(u64x2_shuffle::<1, 3>(self.0, other.0))]
        }
    }
}

impl Register for V128 {
    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(u8x16_swizzle(self.0, indices.0)) }
        // x86 has no shift of bytes, and an engine's stand-in for one is slower than this.
        fn high_nibbles(self) -> Self { Self(u16x8_shr(self.0, 4)).low_nibbles() }
        fn top_bits(self) -> Self { Self(i8x16_lt(self.0, i8x16_splat(0))) }
        fn add_bytes(self, other: Self) -> Self { Self(u8x16_add(self.0, other.0)) }
        fn fill(self, copies: &[u8; 4]) -> Self { Self(u32x4_splat(u32::from_ne_bytes(*copies))) }
        fn interleave(self, other: Self) -> [Self; 2] {
            [
                Self(u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(self.0, other.0)),
                Self(u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(self.0, other.0)),
            ]
        }
    }
}

impl RawRegister for V128 {
    type Narrow = Self;
}
