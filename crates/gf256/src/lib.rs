//! Const-fn GF(2^8) arithmetic, diffusion matrices and their proofs.
#![no_std]
#![deny(unsafe_code)]

#[cfg(feature = "analysis")]
extern crate std;

mod algebra;
#[cfg(feature = "analysis")]
pub mod analysis;
mod field;
pub mod hadamard;
mod matrix;
pub mod mix_column;
pub mod multiply;
pub mod named;
pub mod reed_solomon;
mod sbox;
mod unroll;

pub use algebra::{Algebra, Bytes, Counter};
pub use field::Gf256;
pub use matrix::Matrix;
pub use sbox::{INV_SBOX, SBOX};
