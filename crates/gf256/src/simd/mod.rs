//! The intrinsics layer and its dispatch: the only `unsafe` code in the workspace.
//!
//! A register type has a private field, and the first value of it is made only after the CPU was
//! asked. So holding a value proves that its instructions exist, and its methods are safe.
#![allow(unsafe_code)]
// Which parts are used depends on the target and on the features.
#![cfg_attr(
    not(all(feature = "avx512", target_arch = "x86_64", target_feature = "sse2")),
    allow(dead_code, unused_imports, unused_macros)
)]

mod nibbles;
mod platform;
mod vector;

/// Methods that are one intrinsic each, or nearly.
macro_rules! intrinsics {
    ($(fn $name:ident($($arguments:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) $(-> $output)? {
            // SAFETY: `self` proves that the CPU has these instructions. Each pointer comes from a
            // reference whose length is checked in the same expression, and needs no alignment.
            unsafe { $body }
        }
    )*};
}

#[cfg(all(feature = "aesni", target_arch = "x86_64", target_feature = "sse2"))]
mod aesni;
#[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
#[cfg(all(feature = "avx512", target_arch = "x86_64", target_feature = "sse2"))]
mod avx512;
#[cfg(all(feature = "gfni", target_arch = "x86_64", target_feature = "sse2"))]
mod gfni;
#[cfg(all(
    feature = "neon",
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
mod neon;

pub use platform::{Job, Platform};
pub use vector::{AesRound, Register, Vector};
