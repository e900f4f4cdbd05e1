//! What a mode asks of a public cipher type.

use cipher::{BlockSizeUser, Key, KeyInit};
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

    /// The first half of `KeyInit::new`, for a mode that holds its cipher. The mode moves the result to
    /// where it will stay, and then calls [`finish_keying`](Self::finish_keying) with the same key.
    ///
    /// A move leaves a copy behind, which nothing wipes. So a cipher should return a value that has no
    /// secret in it yet. The default does all the work here, and so leaves such a copy.
    #[inline(always)]
    fn start_keying(key: &Key<Self>, _: InPlace) -> Self
    where
        Self: KeyInit,
    {
        Self::new(key)
    }

    /// Writes the round keys into the value that [`start_keying`](Self::start_keying) returned.
    #[inline(always)]
    fn finish_keying(&mut self, _key: &[u8], _: InPlace) {}
}

/// Permission to key a cipher in two steps. Only this crate can make one, so that no program gets hold
/// of a cipher that has no key yet.
pub struct InPlace(pub(crate) ());

/// The round keys of standard AES, on their way from a cipher to a mode. They begin or end with the key
/// itself, so only this crate can read them, and lending out a cipher does not give its key away.
#[derive(Clone, Copy)]
pub struct AesKeys<'a>(pub(crate) &'a [[u8; 16]]);

impl<'a> AesKeys<'a> {
    /// Wraps 11, 13 or 15 round keys, in the order of their use.
    #[inline(always)]
    pub fn new(round_keys: &'a [[u8; 16]]) -> Self {
        Self(round_keys)
    }
}

/// A cipher that can encrypt.
pub trait Encrypts: Cipher {
    /// Runs `mode` with the encrypting direction.
    fn encrypting(&self, mode: impl Mode<Self::BlockSize>);

    /// The 11, 13 or 15 round keys if this is standard AES, so that a mode can weave the rounds into
    /// its own work.
    #[inline(always)]
    fn aes_encryption_keys(&self) -> Option<AesKeys<'_>> {
        None
    }
}

/// A cipher that can decrypt.
pub trait Decrypts: Cipher {
    /// Runs `mode` with the decrypting direction.
    fn decrypting(&self, mode: impl Mode<Self::BlockSize>);

    /// The round keys of FIPS-197's equivalent inverse cipher, in the order of their use, if this is
    /// standard AES.
    #[inline(always)]
    fn aes_decryption_keys(&self) -> Option<AesKeys<'_>> {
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
    fn aes_encryption_keys(&self) -> Option<AesKeys<'_>> {
        C::aes_encryption_keys(self)
    }
}

impl<C: Decrypts> Decrypts for &C {
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<C::BlockSize>) {
        C::decrypting(self, mode);
    }

    #[inline(always)]
    fn aes_decryption_keys(&self) -> Option<AesKeys<'_>> {
        C::aes_decryption_keys(self)
    }
}
