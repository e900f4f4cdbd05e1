#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

mod any_layer;
mod diffusion;
mod dynamic;
mod error;
mod kernels;
#[doc(hidden)]
pub mod key_expansion;
mod keyed;
mod layer;
pub mod reference;
mod schedule;
mod schemes;
mod standard;
mod typed;

pub use any_layer::AnyLayerAes;
pub use cipher;
#[cfg(feature = "cipher04")]
pub use cipher04;
pub use diffusion::Diffusion;
pub use dynamic::{DynAes, SecretMatrixAes};
pub use error::Error;
#[doc(inline)]
pub use hadamix_gf256::adapter::{Ctr, CtrCipher, WeakCipher};
pub use hadamix_gf256::{
    Backend, BackendError, LayerError, LinearLayer, LinearMap, Matrix, Permutation,
};
pub use layer::Layer;
pub use schemes::*;
pub use typed::{InvolutoryAes, InvolutoryAesDec, InvolutoryAesEnc};

/// A block of 16 bytes.
pub type Block = cipher::Array<u8, cipher::consts::U16>;
