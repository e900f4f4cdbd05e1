//! The back ends for x86, and their registers. A 32-bit program has only eight registers, too few for
//! the wider kernels, so it gets the two back ends of 128 bits.

#[cfg(feature = "aesni")]
pub(super) mod aesni;
#[cfg(all(feature = "avx2", target_arch = "x86_64"))]
pub(super) mod avx2;
#[cfg(all(feature = "avx512", target_arch = "x86_64"))]
pub(super) mod avx512;
#[cfg(feature = "aesni")]
pub(super) mod carryless;
#[cfg(all(feature = "gfni", target_arch = "x86_64"))]
pub(super) mod gfni;
#[cfg(feature = "ssse3")]
pub(super) mod ssse3;
#[cfg(all(feature = "vaes", target_arch = "x86_64"))]
pub(super) mod vaes;

#[cfg(all(feature = "gfni", target_arch = "x86_64", hadamix_model))]
mod model;
#[cfg(any(feature = "ssse3", feature = "aesni"))]
mod xmm;
#[cfg(all(feature = "avx2", target_arch = "x86_64"))]
mod ymm;
