//! The `portable` back end: safe Rust on 64-bit words, with no secret-dependent index or branch.

mod planes;
mod sbox;
mod swar;

pub use planes::{BitPlanes, Planes, gather_words, scatter_words};
pub use swar::{Swar, TwoWords};
