//! What a cipher implements to get the RustCrypto traits and the modes.
//!
//! 1. One direction of a cipher, with its key, implements [`Keyed`], which calls the kernels.
//! 2. The public type implements [`Cipher`], and [`Encrypts`] or [`Decrypts`] or both. Those hand the
//!    right direction to a [`Mode`].
//! 3. Each RustCrypto method is then one call. For example, `encrypt_with_backend(closure)` is
//!    `self.encrypting(Encrypt(closure))`, and `encrypt_blocks_inout(blocks)` is
//!    `self.encrypting(blocks)`. Rust allows only the crate that owns a type to write these.

mod directions;
#[cfg(feature = "cipher04")]
mod generation04;
mod keyed;
mod memory;
mod mode;
mod sizes;
mod weak;

pub use directions::{AesKeys, Cipher, Decrypts, Encrypts, InPlace};
#[cfg(feature = "cipher04")]
pub use generation04::Closure04;
pub use keyed::Keyed;
pub use memory::in_place;
#[cfg(feature = "zeroize")]
pub(crate) use memory::wipe;
pub use mode::{Decrypt, Encrypt, Mode};
pub use sizes::{Count, Length};
pub use weak::WeakCipher;
