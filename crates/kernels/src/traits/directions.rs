//! What a mode asks of a public cipher type.

use cipher::BlockSizeUser;
use hadamix_gf256::lanes::Platform;

use super::{Length, Mode};

/// A block cipher with its key, which runs on the back end that was chosen when it was keyed.
pub trait Cipher: BlockSizeUser<BlockSize: Length> {
    /// Whether every byte of the output depends on every byte of the input. The modes refuse a type for
    /// which this is false.
    ///
    /// A type that is checked at run time says true, because one that fails the check is only ever
    /// found inside a [`WeakCipher`](super::WeakCipher).
    const DIFFUSES_FULLY: bool;

    /// The back end in use.
    fn platform(&self) -> Platform;
}

/// A cipher that can encrypt.
pub trait Encrypts: Cipher {
    /// Runs `mode` with the encrypting direction.
    fn encrypting(&self, mode: impl Mode<Self::BlockSize>);

    /// The 11, 13 or 15 round keys if this is standard AES, so that a mode can weave the rounds into
    /// its own work. **They are as secret as the key.**
    #[inline(always)]
    fn aes_encryption_keys(&self) -> Option<&[[u8; 16]]> {
        None
    }
}

/// A cipher that can decrypt.
pub trait Decrypts: Cipher {
    /// Runs `mode` with the decrypting direction.
    fn decrypting(&self, mode: impl Mode<Self::BlockSize>);

    /// The round keys of FIPS-197's equivalent inverse cipher, in the order of their use, if this is
    /// standard AES. **They are as secret as the key.**
    #[inline(always)]
    fn aes_decryption_keys(&self) -> Option<&[[u8; 16]]> {
        None
    }
}

impl<C: Cipher> Cipher for &C {
    const DIFFUSES_FULLY: bool = C::DIFFUSES_FULLY;

    #[inline(always)]
    fn platform(&self) -> Platform {
        C::platform(self)
    }
}

impl<C: Encrypts> Encrypts for &C {
    #[inline(always)]
    fn encrypting(&self, mode: impl Mode<C::BlockSize>) {
        C::encrypting(self, mode);
    }

    #[inline(always)]
    fn aes_encryption_keys(&self) -> Option<&[[u8; 16]]> {
        C::aes_encryption_keys(self)
    }
}

impl<C: Decrypts> Decrypts for &C {
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<C::BlockSize>) {
        C::decrypting(self, mode);
    }

    #[inline(always)]
    fn aes_decryption_keys(&self) -> Option<&[[u8; 16]]> {
        C::aes_decryption_keys(self)
    }
}
