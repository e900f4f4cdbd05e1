#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

mod any_layer;
mod diffusion;
mod dynamic;
mod error;
#[cfg(feature = "hazmat")]
pub mod hazmat;
mod involution;
mod kernels;
mod key_expansion;
mod keyed;
mod layer;
#[cfg(all(feature = "precompile", not(test)))]
mod precompile;
pub mod reference;
mod schedule;
mod schemes;
mod standard;
mod traits;
mod typed;

pub use aead;
pub use any_layer::{AnyLayerAes, PreparedLayer};
pub use cipher;
#[cfg(feature = "cipher04")]
pub use cipher04;
pub use diffusion::Diffusion;
pub use dynamic::{DynAes, SecretMatrixAes};
pub use error::Error;
pub use hadamix_gf256::{
    Backend, BackendError, LayerError, LinearLayer, LinearMap, Matrix, Permutation,
};
#[doc(inline)]
pub use hadamix_kernels::{
    modes::{Ctr, CtrCipher, Gcm, GcmEncryptor, ModeCipher, ModeError, Xts},
    traits::WeakCipher,
};
pub use layer::Layer;
pub use schemes::*;
pub use typed::{InvolutoryAes, InvolutoryAesDec, InvolutoryAesEnc};

/// A block of 16 bytes.
pub type Block = cipher::Array<u8, cipher::consts::U16>;

/// Standard AES-GCM with a key of 16 bytes, a nonce of 12 and a tag of 16.
pub type Aes128Gcm = Gcm<Aes128>;

/// Standard AES-GCM with a key of 32 bytes, a nonce of 12 and a tag of 16.
pub type Aes256Gcm = Gcm<Aes256>;
