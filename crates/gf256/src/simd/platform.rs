//! Picks a back end at run time, and runs work with its instructions enabled.

use super::Vector;
use crate::{Backend, BackendError};

/// Work that can be done on any back end.
///
/// Mark [`vector`](Self::vector), and all that it calls, `#[inline(always)]`: only code inlined
/// into the back end's entry point is compiled with its instructions.
pub trait Job: Sized {
    /// The result.
    type Output;

    /// On a vector back end: `wide` is its widest register, and `narrow` holds 16 bytes.
    fn vector<Wide: Vector, Narrow: Vector>(self, wide: Wide, narrow: Narrow) -> Self::Output;

    /// On the portable back end.
    fn portable(self) -> Self::Output;

    /// On the table back end.
    #[inline(always)]
    fn table(self) -> Self::Output {
        self.portable()
    }
}

/// A back end that this CPU is known to support.
#[derive(Clone, Copy, Debug)]
pub struct Platform(Backend);

/// Lists the vector back ends, best first, as `Variant: module, "feature", cfg(target);`.
macro_rules! vector_backends {
    ($($variant:ident: $module:ident, $feature:literal, cfg($target:meta);)*) => {
        impl Platform {
            /// Checks that `backend` can run here.
            #[inline]
            pub fn new(backend: Backend) -> Result<Self, BackendError> {
                match backend {
                    Backend::Portable => Ok(Self(backend)),
                    Backend::Table if cfg!(feature = "table") => Ok(Self(backend)),
                    Backend::Table => Err(BackendError::Disabled(backend)),
                    $(
                        #[cfg(all(feature = $feature, $target))]
                        Backend::$variant if super::$module::is_supported() => Ok(Self(backend)),
                        #[cfg(all(not(feature = $feature), $target))]
                        Backend::$variant => Err(BackendError::Disabled(backend)),
                    )*
                    _ => Err(BackendError::Unsupported(backend)),
                }
            }

            /// The fastest constant-time back end.
            #[inline]
            pub fn detect() -> Self {
                $(if let Ok(platform) = Self::new(Backend::$variant) {
                    return platform;
                })*
                Self(Backend::Portable)
            }

            /// Runs `job` on this back end.
            #[inline(always)]
            pub fn run<J: Job>(self, job: J) -> J::Output {
                match self.0 {
                    $(
                        #[cfg(all(feature = $feature, $target))]
                        // SAFETY: only `new` makes a `Platform` of a vector back end, after
                        // `is_supported` has found every feature that this `run` enables.
                        Backend::$variant => unsafe { super::$module::run(job) },
                    )*
                    #[cfg(feature = "table")]
                    Backend::Table => job.table(),
                    _ => job.portable(),
                }
            }
        }
    };
}

vector_backends! {
    Avx512: avx512, "avx512", cfg(all(target_arch = "x86_64", target_feature = "sse2"));
    Gfni: gfni, "gfni", cfg(all(target_arch = "x86_64", target_feature = "sse2"));
    Avx2: avx2, "avx2", cfg(all(target_arch = "x86_64", target_feature = "sse2"));
    AesNi: aesni, "aesni", cfg(all(target_arch = "x86_64", target_feature = "sse2"));
    Neon: neon, "neon", cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"));
}

impl Platform {
    /// As [`new`](Self::new), for a crate that has table kernels only if `has_tables`. Another
    /// crate may have turned on this one's `table` feature.
    #[inline]
    pub fn for_cipher(backend: Backend, has_tables: bool) -> Result<Self, BackendError> {
        match backend {
            Backend::Table if !has_tables => Err(BackendError::Disabled(backend)),
            _ => Self::new(backend),
        }
    }

    /// Which back end this is.
    #[inline]
    pub const fn backend(self) -> Backend {
        self.0
    }
}
