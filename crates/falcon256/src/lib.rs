#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

mod ciphers;
#[cfg(feature = "eax")]
mod eax;
mod error;
mod kernels;
mod key;
mod keyed;
pub mod reference;
pub mod round;
mod schedule;
mod traits;

#[cfg(feature = "eax")]
pub use aead;
pub use cipher;
#[cfg(feature = "cipher04")]
pub use cipher04;
pub use ciphers::{DynFalcon, Falcon, Falcon256};
#[cfg(feature = "eax")]
pub use eax::Eax;
pub use error::Error;
pub use hadamix_gf256::{Backend, BackendError};
#[doc(inline)]
pub use hadamix_kernels::{
    modes::{Ctr, CtrCipher},
    traits::WeakCipher,
};

/// A block of 32 bytes.
pub type Block = cipher::Array<u8, cipher::consts::U32>;

/// The number of rounds that FALCON's paper recommends.
pub const DEFAULT_ROUNDS: usize = 16;

/// The fewest rounds in which every byte of the output depends on every byte of the input.
pub const MIN_ROUNDS: usize = 2;

/// The shortest key that is taken without its length being stated in bits.
pub const MIN_KEY_BYTES: usize = 16;

/// The most rounds that there are round constants for.
pub const MAX_ROUNDS: usize = 20;
