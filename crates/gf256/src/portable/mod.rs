//! The `portable` back end: safe Rust on 64-bit words, with no secret-dependent index or branch.

pub(crate) mod carryless;
mod planes;
mod sbox;
mod swar;

pub use planes::{Planes, transpose_bits};
pub use swar::{Swar, TwoWords};
