//! The intrinsics layer and its dispatch: the only `unsafe` code in this crate.
//!
//! A back end is an instruction set, a [`Register`] type, and one
//! of two kinds of field arithmetic on it: nibbles.rs or gfni.rs. The first value of any of these types
//! is made only after the CPU was asked. So holding one proves that its instructions exist, and its
//! methods are safe.
#![allow(unsafe_code)]
// Which parts are used depends on the target and on the features.
#![cfg_attr(
    not(all(feature = "avx512", target_arch = "x86_64", target_feature = "sse2")),
    allow(dead_code, unused_imports, unused_macros)
)]

/// Methods that are one intrinsic each, or nearly.
macro_rules! intrinsics {
    ($(fn $name:ident $(<$set:ident>)? ($($arguments:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        fn $name $(<$set: InstructionSet>)? ($($arguments)*) $(-> $output)? {
            // SAFETY: the arguments prove that the CPU has these instructions. Each pointer comes
            // from a reference whose length is checked in the same expression, and needs no alignment.
            // Each transmute is between arrays of integers and registers, in which any bits are valid.
            unsafe { $body }
        }
    )*};
}

/// The operators and the constructors of a register type. The intrinsics may take it `as` another type:
/// on x86 those for floats give the same instructions, and make fewer calls in an unoptimised build.
macro_rules! register {
    ($type:ident, $bytes:literal, xor: $xor:path, and: $and:path $(, as $other:ty)?) => {
        impl core::ops::BitXor for $type {
            type Output = Self;
            intrinsics! { fn bitxor(self, other: Self) -> Self { register!(@ $xor, self, other $(, $other)?) } }
        }

        impl core::ops::BitAnd for $type {
            type Output = Self;
            intrinsics! { fn bitand(self, other: Self) -> Self { register!(@ $and, self, other $(, $other)?) } }
        }

        impl crate::simd::vector::Constants for $type {
            #[inline(always)]
            fn constant<const BYTE: u8>(&self) -> Self {
                // SAFETY: any bits are valid in a register.
                const { unsafe { core::mem::transmute::<[u8; $bytes], Self>([BYTE; $bytes]) } }
            }
        }

        impl crate::simd::instruction_set::Splat for $type {
            #[inline(always)]
            unsafe fn splat(byte: u8) -> Self {
                // SAFETY: any bits are valid in a register.
                unsafe { core::mem::transmute::<[u8; $bytes], Self>([byte; $bytes]) }
            }
        }
    };
    (@ $operator:path, $a:expr, $b:expr) => { Self($operator($a.0, $b.0)) };
    (@ $operator:path, $a:expr, $b:expr, $other:ty) => {{
        use core::mem::transmute;
        transmute::<$other, Self>($operator(transmute::<Self, $other>($a), transmute::<Self, $other>($b)))
    }};
}

#[macro_use]
mod instruction_set;
mod carryless;
mod nibbles;
mod platform;
mod pointers;
mod select;
mod shuffle_sbox;
mod vector;

// Only x86 has SSE2, with 32 bits or with 64.
#[cfg(target_feature = "sse2")]
mod x86;
#[cfg(target_feature = "sse2")]
use x86::*;

#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
mod arm;
#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
use arm::*;

#[cfg(all(
    feature = "simd128",
    target_arch = "wasm32",
    target_feature = "simd128"
))]
mod simd128;

#[cfg(all(hadamix_altivec, target_feature = "altivec"))]
mod altivec;

pub use carryless::CarrylessPlatform;
pub use platform::{Job, Platform, Shape};
pub use shuffle_sbox::substitute_by_shuffles;
pub use vector::{AesRound, Constants, Register, Vector};
