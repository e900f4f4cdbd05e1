//! The lanes of the portable back end: safe Rust on 64-bit words, with no secret index or branch.
//!
//! [`Swar`] works on one block, and [`BitPlanes`] on a batch of 64.

// The long functions here are not generic, so that a program has one copy of each for all its ciphers.
mod bit_planes;
mod planes;
mod sbox;
mod swar;

pub use bit_planes::BitPlanes;
pub use planes::{Planes, transpose_bits};
pub use swar::{Swar, TwoWords};
