//! Picks a back end at run time, and runs work with its instructions enabled.

use super::{
    Vector,
    instruction_set::Assume,
    select::{WithLanes, select},
};
use crate::{
    Backend, BackendError,
    lanes::{Packed, Products},
    unroll,
};

/// Work that can be done on any back end.
///
/// Mark [`vector`](Self::vector), and all that it calls, `#[inline(always)]`: only code inlined
/// into the back end's entry point is compiled with its instructions.
///
/// If the work is short, keep the type to the size of two pointers, so that it is passed in registers.
/// A larger value is stored in pieces and loaded whole, and such a load makes the CPU wait for all
/// earlier work to end.
pub trait Job: Sized {
    /// The result.
    type Output;

    /// Does the work on a vector back end.
    fn vector<V: Vector>(self, lanes: V) -> Self::Output;

    /// Does the work on the portable back end.
    fn portable(self) -> Self::Output;

    /// Does the work on the table back end, where it may take variable time.
    #[inline(always)]
    fn table(self) -> Self::Output {
        self.portable()
    }
}

/// A back end that this CPU is known to support.
#[derive(Clone, Copy, Debug)]
pub struct Platform(Backend);

/// What code outside the kernels has to know about a vector back end.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The bytes in its widest register.
    pub register_bytes: usize,
    /// See [`Vector::HAS_AES`].
    pub has_aes: bool,
    /// See [`Lanes::FOLDS_KEYS`](crate::lanes::Lanes::FOLDS_KEYS).
    pub folds_keys: bool,
    /// Whether a product is one instruction, as with GFNI.
    pub multiplies: bool,
}

/// Finds out whether a back end can run here.
struct Check(Backend);

impl WithLanes for Check {
    type Output = Result<(), BackendError>;

    #[inline(always)]
    fn vector<Wide, Narrow>(self, is_supported: fn() -> bool) -> Self::Output {
        match is_supported() {
            true => Ok(()),
            false => Err(BackendError::Unsupported(self.0)),
        }
    }

    #[inline(always)]
    fn other(self, backend: Backend) -> Self::Output {
        match backend {
            Backend::Portable => Ok(()),
            Backend::Table if cfg!(feature = "table") => Ok(()),
            _ if backend.fits_target() => Err(BackendError::Disabled(backend)),
            _ => Err(BackendError::Unsupported(backend)),
        }
    }
}

struct FindShape;

impl WithLanes for FindShape {
    type Output = Option<Shape>;

    #[inline(always)]
    fn vector<Wide: Vector, Narrow>(self, _: fn() -> bool) -> Option<Shape> {
        Some(Shape {
            register_bytes: Wide::Bytes::BYTES,
            has_aes: Wide::HAS_AES,
            folds_keys: Wide::FOLDS_KEYS,
            multiplies: Wide::Products::IS_INSTRUCTION,
        })
    }

    #[inline(always)]
    fn other(self, _: Backend) -> Option<Shape> {
        None
    }
}

/// Runs a job on the wide or on the narrow lanes. It is given only the back end of a [`Platform`].
struct Run<J, const NARROW: bool>(J);

impl<J: Job, const NARROW: bool> WithLanes for Run<J, NARROW> {
    type Output = J::Output;

    #[inline(always)]
    fn vector<Wide: Vector + Assume, Narrow: Vector + Assume>(self, _: fn() -> bool) -> J::Output {
        // A constant picks the function, because the compiler would work through both arms of an `if`.
        let enter = const {
            if NARROW {
                enter::<Narrow, J>
            } else {
                enter::<Wide, J>
            }
        };
        // SAFETY: only `Platform::new` makes a `Platform` of a vector back end, after `is_supported` has
        // found all of its instructions.
        unsafe { enter(self.0) }
    }

    #[inline(always)]
    fn other(self, backend: Backend) -> J::Output {
        match backend {
            #[cfg(feature = "table")]
            Backend::Table => self.0.table(),
            _ => self.0.portable(),
        }
    }
}

/// # Safety
///
/// The CPU must have the instructions of `V`.
#[inline(always)]
unsafe fn enter<V: Vector + Assume, J: Job>(job: J) -> J::Output {
    // SAFETY: the caller's promise is the same.
    let lanes = unsafe { V::assume() };
    lanes.apart(
        #[inline(always)]
        move || job.vector(lanes),
    )
}

impl Platform {
    /// Checks that `backend` can run here.
    #[inline]
    pub fn new(backend: Backend) -> Result<Self, BackendError> {
        select(backend, Check(backend)).map(|()| Self(backend))
    }

    /// Describes the registers of a vector back end, and returns `None` for any other.
    #[inline(always)]
    pub fn shape(self) -> Option<Shape> {
        select(self.0, FindShape)
    }

    /// Runs `job` on this back end's widest registers.
    #[inline(always)]
    pub fn run<J: Job>(self, job: J) -> J::Output {
        select(self.0, Run::<J, false>(job))
    }

    /// Runs `job` on registers of 16 bytes.
    #[inline(always)]
    pub fn run_narrow<J: Job>(self, job: J) -> J::Output {
        select(self.0, Run::<J, true>(job))
    }

    /// The fastest constant-time back end.
    #[inline]
    pub fn detect() -> Self {
        // Unrolled, so that each check is one load and one branch.
        const LAST: usize = Backend::ALL.len() - 1;
        unroll!(I in LAST => {
            let backend = const { Backend::ALL[LAST.saturating_sub(I)] };
            if backend.is_constant_time() && Self::new(backend).is_ok() {
                return Self(backend);
            }
        });
        Self(Backend::Portable)
    }

    /// As [`new`](Self::new), but refuses [`Backend::Table`] unless `has_tables` is set. A crate passes
    /// its own `table` feature here, since another crate may have turned on the one of this crate.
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

impl Backend {
    /// The fastest constant-time back end that this machine can run.
    pub fn detect() -> Self {
        Platform::detect().backend()
    }

    /// Whether the back end is compiled in and this processor has its instructions.
    pub fn is_available(self) -> bool {
        Platform::new(self).is_ok()
    }
}
