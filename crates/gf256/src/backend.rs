//! The names of the back ends, and which of them this machine can run.

use core::{fmt, str::FromStr};

use crate::simd::Platform;

/// A way of running the ciphers. All give the same results.
///
/// Every back end but [`Table`](Self::Table) is constant-time. Each one but `Portable` has a Cargo
/// feature of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Bitsliced safe Rust, for any processor.
    Portable,
    /// Lookup tables. **Variable-time**: it leaks the key through the cache. It is the baseline
    /// for benchmarks, and is never picked automatically.
    Table,
    /// x86-64 with SSSE3 and AES-NI, on 128-bit registers.
    AesNi,
    /// x86-64 with AVX2 and AES-NI, on 256-bit registers.
    Avx2,
    /// x86-64 with AVX2, GFNI and VAES, on 256-bit registers.
    Gfni,
    /// x86-64 with AVX-512 (F, BW and VL), GFNI and VAES.
    Avx512,
    /// AArch64 with the AES instructions.
    Neon,
}

impl Backend {
    /// Every back end, whether or not this machine can run it.
    pub const ALL: &[Self] = &[
        Self::Portable,
        Self::Table,
        Self::AesNi,
        Self::Avx2,
        Self::Gfni,
        Self::Avx512,
        Self::Neon,
    ];

    /// The fastest constant-time back end that this machine can run.
    pub fn detect() -> Self {
        Platform::detect().backend()
    }

    /// Whether the back end is compiled in and this processor has its instructions.
    pub fn is_available(self) -> bool {
        Platform::new(self).is_ok()
    }

    /// Whether no branch or memory address depends on the key or the data.
    pub const fn is_constant_time(self) -> bool {
        !matches!(self, Self::Table)
    }

    /// The name on the command line and of the Cargo feature.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Table => "table",
            Self::AesNi => "aesni",
            Self::Avx2 => "avx2",
            Self::Gfni => "gfni",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }

    const fn needs(self) -> &'static str {
        match self {
            Self::Portable | Self::Table => "nothing special",
            Self::AesNi => "x86-64 with SSSE3 and AES-NI",
            Self::Avx2 => "x86-64 with AVX2 and AES-NI",
            Self::Gfni => "x86-64 with AVX2, GFNI and VAES",
            Self::Avx512 => "x86-64 with AVX-512, GFNI and VAES",
            Self::Neon => "AArch64 with the AES instructions",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = BackendError;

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
