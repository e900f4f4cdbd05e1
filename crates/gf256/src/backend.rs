//! The list of back ends.

use core::{fmt, str::FromStr};

/// A way of running the ciphers. All give the same results.
///
/// Every back end but [`Table`](Self::Table) is constant-time. Each one but `Portable` and
/// `Altivec` has a Cargo feature of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Bitsliced safe Rust, for any processor.
    Portable,
    /// Lookup tables. **Variable-time**: it leaks the key through the cache. It is the
    /// baseline for benchmarks, and is never picked automatically.
    Table,
    /// x86, of 32 or 64 bits, with SSSE3 but no AES instructions: the S-box is made of byte
    /// shuffles.
    Ssse3,
    /// x86, of 32 or 64 bits, with SSSE3 and AES-NI, on 128-bit registers.
    AesNi,
    /// x86-64 with AVX2 and AES-NI, on 256-bit registers.
    Avx2,
    /// x86-64 with AVX2 and VAES, on 256-bit registers.
    Vaes,
    /// x86-64 with AVX2, GFNI and VAES, on 256-bit registers.
    Gfni,
    /// x86-64 with AVX-512 (F, BW and VL), GFNI and VAES.
    Avx512,
    /// AArch64 whose AES instructions are missing or cannot be detected: the S-box is made of
    /// byte shuffles.
    NeonShuffle,
    /// AArch64 with the AES instructions.
    Neon,
    /// WebAssembly that is built with `-C target-feature=+simd128`.
    Simd128,
    /// PowerPC with AltiVec. Its intrinsics are unstable, so in place of a Cargo feature it
    /// needs nightly Rust, `--cfg hadamix_altivec` and the target feature `altivec`.
    Altivec,
}

impl Backend {
    /// Every back end, whether or not this machine can run it. Of the constant-time ones
    /// that it can, the last is the fastest.
    pub const ALL: &[Self] = &[
        Self::Portable,
        Self::Table,
        Self::Ssse3,
        Self::AesNi,
        Self::Avx2,
        Self::Vaes,
        Self::Gfni,
        Self::Avx512,
        Self::NeonShuffle,
        Self::Neon,
        Self::Simd128,
        Self::Altivec,
    ];

    /// The name that `parse` reads, which is also that of the Cargo feature.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Table => "table",
            Self::Ssse3 => "ssse3",
            Self::AesNi => "aesni",
            Self::Avx2 => "avx2",
            Self::Vaes => "vaes",
            Self::Gfni => "gfni",
            Self::Avx512 => "avx512",
            Self::NeonShuffle => "neon-shuffle",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
            Self::Altivec => "altivec",
        }
    }

    const fn needs(self) -> &'static str {
        match self {
            Self::Portable | Self::Table => "nothing special",
            Self::Ssse3 => "x86 with SSSE3",
            Self::AesNi => "x86 with SSSE3 and AES-NI",
            Self::Avx2 => "x86-64 with AVX2 and AES-NI",
            Self::Vaes => "x86-64 with AVX2 and VAES",
            Self::Gfni => "x86-64 with AVX2, GFNI and VAES",
            Self::Avx512 => "x86-64 with AVX-512, GFNI and VAES",
            Self::NeonShuffle => "AArch64",
            Self::Neon => "AArch64 with the AES instructions",
            Self::Simd128 => "WebAssembly built with -C target-feature=+simd128",
            Self::Altivec => {
                "PowerPC, nightly Rust, --cfg hadamix_altivec and -C target-feature=+altivec"
            }
        }
    }

    /// Whether the back end is meant for the target of this build, whatever the Cargo features.
    #[inline]
    pub(crate) const fn fits_target(self) -> bool {
        match self {
            Self::Portable | Self::Table => true,
            Self::Ssse3 | Self::AesNi => cfg!(target_feature = "sse2"),
            Self::Avx2 | Self::Vaes | Self::Gfni | Self::Avx512 => {
                cfg!(all(target_arch = "x86_64", target_feature = "sse2"))
            }
            Self::NeonShuffle | Self::Neon => cfg!(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            )),
            Self::Simd128 => cfg!(all(target_arch = "wasm32", target_feature = "simd128")),
            Self::Altivec => cfg!(all(hadamix_altivec, target_feature = "altivec")),
        }
    }

    /// Whether no branch or memory address depends on the key or the data.
    #[inline]
    pub const fn is_constant_time(self) -> bool {
        !matches!(self, Self::Table)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = BackendError;

    #[inline]
    fn from_str(name: &str) -> Result<Self, BackendError> {
        let mut all = Self::ALL.iter().copied();
        all.find(|backend| backend.name().eq_ignore_ascii_case(name))
            .ok_or(BackendError::UnknownName)
    }
}

/// Why a back end cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendError {
    /// No back end has that name.
    UnknownName,
    /// This processor lacks its instructions.
    Unsupported(Backend),
    /// Its Cargo feature is off.
    Disabled(Backend),
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName => {
                f.write_str("unknown back end; choose one of:")?;
                Backend::ALL
                    .iter()
                    .try_for_each(|name| write!(f, " {name}"))
            }
            Self::Unsupported(backend) => {
                let needs = backend.needs();
                write!(
                    f,
                    "this CPU lacks the {backend} back end, which needs {needs}"
                )
            }
            Self::Disabled(backend) => write!(
                f,
                "the {backend} back end is not compiled in; turn on the Cargo feature `{backend}`"
            ),
        }
    }
}

impl core::error::Error for BackendError {}
