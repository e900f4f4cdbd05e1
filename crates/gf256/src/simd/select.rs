//! The one place where a [`Backend`] is turned into the types of its lanes.

use super::{instruction_set::Assume, *};
use crate::Backend;

/// Something to do with the lanes of whichever back end is selected.
pub(super) trait WithLanes {
    type Output;

    /// For a vector back end that is compiled in, given its widest lanes, its lanes of 16 bytes, and
    /// the function that asks the CPU for its instructions.
    fn vector<Wide: Vector + Assume, Narrow: Vector + Assume>(
        self,
        is_supported: fn() -> bool,
    ) -> Self::Output;

    /// For any other back end.
    fn other(self, backend: Backend) -> Self::Output;
}

#[inline(always)]
pub(super) fn select<W: WithLanes>(backend: Backend, with: W) -> W::Output {
    match backend {
        #[cfg(all(feature = "ssse3", target_feature = "sse2"))]
        Backend::Ssse3 => with.vector::<ssse3::Wide, ssse3::Narrow>(ssse3::is_supported),
        #[cfg(all(feature = "aesni", target_feature = "sse2"))]
        Backend::AesNi => with.vector::<aesni::Wide, aesni::Narrow>(aesni::is_supported),
        #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
        Backend::Avx2 => with.vector::<avx2::Wide, avx2::Narrow>(avx2::is_supported),
        #[cfg(all(feature = "vaes", target_arch = "x86_64", target_feature = "sse2"))]
        Backend::Vaes => with.vector::<vaes::Wide, vaes::Narrow>(vaes::is_supported),
        #[cfg(all(feature = "gfni", target_arch = "x86_64", target_feature = "sse2"))]
        Backend::Gfni => with.vector::<gfni::Wide, gfni::Narrow>(gfni::is_supported),
        #[cfg(all(feature = "avx512", target_arch = "x86_64", target_feature = "sse2"))]
        Backend::Avx512 => with.vector::<avx512::Wide, avx512::Narrow>(avx512::is_supported),
        #[cfg(all(
            feature = "neon-shuffle",
            target_arch = "aarch64",
            target_feature = "neon",
            target_endian = "little"
        ))]
        Backend::NeonShuffle => {
            with.vector::<neon_shuffle::Wide, neon_shuffle::Narrow>(neon_shuffle::is_supported)
        }
        #[cfg(all(
            feature = "neon",
            target_arch = "aarch64",
            target_feature = "neon",
            target_endian = "little"
        ))]
        Backend::Neon => with.vector::<neon::Wide, neon::Narrow>(neon::is_supported),
        #[cfg(all(
            feature = "simd128",
            target_arch = "wasm32",
            target_feature = "simd128"
        ))]
        Backend::Simd128 => with.vector::<simd128::Wide, simd128::Narrow>(simd128::is_supported),
        #[cfg(all(hadamix_altivec, target_feature = "altivec"))]
        Backend::Altivec => with.vector::<altivec::Wide, altivec::Narrow>(altivec::is_supported),
        other => with.other(other),
    }
}
