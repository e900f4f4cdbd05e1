#![doc = include_str!("../README.md")]
#![no_std]
#![deny(unsafe_code)]
#![cfg_attr(
    all(hadamix_altivec, target_feature = "altivec"),
    feature(stdarch_powerpc)
)]

mod algebra;
mod backend;
mod field;
pub mod hadamard;
mod layer;
mod matrix;
pub mod mix_column;
pub mod multiply;
pub mod named;
pub mod reed_solomon;
mod sbox;
mod unroll;

// Plumbing for the cipher crates, which may change in any release.
#[cfg(feature = "cipher")]
#[doc(hidden)]
pub mod adapter;
#[doc(hidden)]
pub mod fixed;
#[doc(hidden)]
pub mod lanes;
#[doc(hidden)]
pub mod patterns;
#[doc(hidden)]
pub mod portable;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod simd;
#[cfg(feature = "cipher")]
#[doc(hidden)]
pub mod sliced;
#[cfg(feature = "table")]
#[doc(hidden)]
pub mod tables;

pub use algebra::{Algebra, Bytes, Counter};
pub use backend::{Backend, BackendError};
pub use field::{Gf256, polynomial};
pub use layer::{LayerError, LinearLayer, LinearMap, Permutation, Structure};
#[doc(hidden)]
pub use layer::{Sources, Wiring};
pub use matrix::Matrix;
pub use sbox::{INV_SBOX, SBOX};
