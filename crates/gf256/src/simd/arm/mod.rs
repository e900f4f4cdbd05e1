//! The back ends for AArch64, and their register.

#[cfg(feature = "neon")]
pub(super) mod carryless;
#[cfg(feature = "neon")]
pub(super) mod neon;
#[cfg(feature = "neon-shuffle")]
pub(super) mod neon_shuffle;

#[cfg(any(feature = "neon", feature = "neon-shuffle"))]
mod register;
