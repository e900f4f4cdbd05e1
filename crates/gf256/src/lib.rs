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
pub mod lanes;
mod layer;
mod loops;
mod matrix;
pub mod mix_column;
pub mod multiply;
pub mod named;
pub mod program;
pub mod reed_solomon;
mod sbox;
mod simd;

pub use algebra::{Algebra, Bytes, Counter};
pub use backend::{Backend, BackendError};
pub use field::{Gf256, polynomial};
pub use layer::{LayerError, LinearLayer, LinearMap, Permutation, Sources, Structure, Wiring};
pub use matrix::Matrix;
pub use sbox::{AFFINE_CONSTANT, INV_SBOX, SBOX};
