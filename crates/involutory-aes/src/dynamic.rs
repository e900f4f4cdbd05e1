//! The ciphers whose matrix and key size are chosen at run time.
//!
//! The constructors are `inline`, so that only a crate that calls one compiles the kernels.

use core::fmt;

use cipher::consts::U16;
use hadamix_gf256::lanes::Platform;
use hadamix_kernels::traits::{AesKeys, Cipher, Decrypts, Encrypts, Mode};

use crate::{
    Backend, Error, Layer, Scheme, WeakCipher,
    involution::WithInvolution,
    kernels::Kernels,
    key_expansion::Key,
    keyed::{OneWayCipher, platform},
    standard::StandardAes,
    traits::rust_crypto_traits,
};

/// A built-in cipher whose scheme and key size are chosen at run time. It runs the same kernels as
/// the typed ciphers, at the same speed.
///
/// ```
/// use involutory_aes::{DynAes, cipher::BlockCipherEncrypt};
///
/// let cipher = DynAes::new("scheme3-mds".parse()?, &[0; 24])?;
/// let mut block = [0; 16].into();
/// cipher.encrypt_block(&mut block);
/// # Ok::<(), involutory_aes::Error>(())
/// ```
#[derive(Clone)]
pub struct DynAes {
    scheme: Scheme,
    encrypt: OneWayCipher,
    decrypt: OneWayCipher,
}

impl DynAes {
    /// The cipher on the fastest constant-time back end. The key has 16, 24 or 32 bytes.
    ///
    /// [`Scheme::Scheme2`] is refused, because it never reaches full diffusion.
    #[inline]
    pub fn new(scheme: Scheme, key: &[u8]) -> Result<Self, Error> {
        Self::with_backend(scheme, key, Backend::detect())
    }

    /// The cipher on a chosen back end. Fails if this CPU lacks it, or its feature is off.
    #[inline]
    pub fn with_backend(scheme: Scheme, key: &[u8], backend: Backend) -> Result<Self, Error> {
        if !scheme.diffuses_fully() {
            return Err(Error::WeakDiffusion);
        }
        Self::unchecked(scheme, key, backend)
    }

    /// As [`with_backend`](Self::with_backend), but it takes a scheme that never reaches full diffusion.
    #[inline]
    pub fn new_weak(
        scheme: Scheme,
        key: &[u8],
        backend: Backend,
    ) -> Result<WeakCipher<Self>, Error> {
        Self::unchecked(scheme, key, backend).map(WeakCipher::new)
    }

    #[inline(always)]
    fn unchecked(scheme: Scheme, key: &[u8], backend: Backend) -> Result<Self, Error> {
        let (platform, key) = (platform(backend)?, Key::new(key)?);
        let mut cipher = Self {
            scheme,
            encrypt: OneWayCipher::blank(platform, scheme.kernels()),
            decrypt: OneWayCipher::blank(platform, scheme.kernels()),
        };
        OneWayCipher::set_both(&mut cipher.encrypt, &mut cipher.decrypt, key);
        Ok(cipher)
    }

    #[inline(always)]
    fn in_direction<const INVERSE: bool>(&self, cipher: &OneWayCipher, mode: impl Mode<U16>) {
        match self.scheme {
            Scheme::Aes => mode.run(StandardAes::<INVERSE>(cipher)),
            _ => mode.run(WithInvolution::<INVERSE>(cipher)),
        }
    }
}

impl Encrypts for DynAes {
    #[inline(always)]
    fn encrypting(&self, mode: impl Mode<U16>) {
        self.in_direction::<false>(&self.encrypt, mode);
    }

    #[inline(always)]
    fn aes_encryption_keys(&self) -> Option<AesKeys<'_>> {
        (self.scheme == Scheme::Aes).then(|| AesKeys::new(self.encrypt.schedule.all_keys()))
    }
}

impl Decrypts for DynAes {
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<U16>) {
        self.in_direction::<true>(&self.decrypt, mode);
    }

    #[inline(always)]
    fn aes_decryption_keys(&self) -> Option<AesKeys<'_>> {
        (self.scheme == Scheme::Aes).then(|| AesKeys::new(self.decrypt.schedule.all_keys()))
    }
}

/// AES with an involutory Hadamard matrix that is given at run time, for research. It is
/// constant-time in the matrix as well as in the key and the data.
///
/// A secret matrix adds at most 32 bits if it comes from [`Layer::from_secret`], so the key must be
/// strong enough by itself.
///
/// ```
/// use involutory_aes::cipher::{BlockCipherEncrypt, KeyInit};
/// use involutory_aes::{Aes128Scheme1, Layer, SecretMatrixAes};
///
/// let cipher = SecretMatrixAes::new(&Layer::hadamard(&[1, 2, 4, 6])?, &[7; 16])?;
/// let (mut ours, mut built_in) = ([0; 16].into(), [0; 16].into());
/// cipher.encrypt_block(&mut ours);
/// Aes128Scheme1::new(&[7; 16].into()).encrypt_block(&mut built_in);
/// assert_eq!(ours, built_in);
/// # Ok::<(), involutory_aes::Error>(())
/// ```
#[derive(Clone)]
pub struct SecretMatrixAes {
    encrypt: OneWayCipher,
    decrypt: OneWayCipher,
}

impl SecretMatrixAes {
    /// The cipher on the fastest constant-time back end. The key has 16, 24 or 32 bytes.
    ///
    /// The layer of standard AES is refused, because it is not involutory. So is a layer with which the
    /// cipher never reaches full diffusion: any 2×2 matrix, one below 16×16 without ShiftRows, and some
    /// with zeros. The time reveals only whether it was refused.
    #[inline]
    pub fn new(layer: &Layer, key: &[u8]) -> Result<Self, Error> {
        Self::with_backend(layer, key, Backend::detect())
    }

    /// The cipher on a chosen back end, which cannot be [`Backend::Table`].
    #[inline]
    pub fn with_backend(layer: &Layer, key: &[u8], backend: Backend) -> Result<Self, Error> {
        let (platform, key) = Self::parameters(layer, key, backend)?;
        if !layer.diffuses_fully(key.rounds()) {
            return Err(Error::WeakDiffusion);
        }
        Ok(Self::on(platform, layer, key))
    }

    /// As [`with_backend`](Self::with_backend), but it takes a layer that never reaches full diffusion.
    #[inline]
    pub fn new_weak(
        layer: &Layer,
        key: &[u8],
        backend: Backend,
    ) -> Result<WeakCipher<Self>, Error> {
        let (platform, key) = Self::parameters(layer, key, backend)?;
        Ok(WeakCipher::new(Self::on(platform, layer, key)))
    }

    fn parameters<'a>(
        layer: &Layer,
        key: &'a [u8],
        backend: Backend,
    ) -> Result<(Platform, Key<'a>), Error> {
        if layer.circulant || layer.size() == 0 {
            return Err(Error::NotInvolutory);
        }
        if !backend.is_constant_time() {
            return Err(Error::VariableTime);
        }
        Ok((platform(backend)?, Key::new(key)?))
    }

    #[inline]
    fn on(platform: Platform, layer: &Layer, key: Key<'_>) -> Self {
        let mut encrypt = OneWayCipher::blank(platform, Kernels::secret(layer.size()));
        encrypt.set_matrix(&layer.row, layer.shift_rows());
        let mut decrypt = encrypt.clone();
        OneWayCipher::set_both(&mut encrypt, &mut decrypt, key);
        Self { encrypt, decrypt }
    }
}

impl Encrypts for SecretMatrixAes {
    #[inline(always)]
    fn encrypting(&self, mode: impl Mode<U16>) {
        mode.run(WithInvolution::<false>(&self.encrypt));
    }
}

impl Decrypts for SecretMatrixAes {
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<U16>) {
        mode.run(WithInvolution::<true>(&self.decrypt));
    }
}

macro_rules! traits {
    ($($type:ident),*) => {$(
        impl Cipher for $type {
            const DIFFUSES_FULLY: bool = true;

            #[inline(always)]
            fn platform(&self) -> Platform {
                self.encrypt.schedule.platform
            }
        }

        impl $type {
            /// The back end in use.
            pub fn backend(&self) -> Backend {
                self.platform().backend()
            }

            fn write_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($type))
            }
        }

        rust_crypto_traits!([] $type: encrypt, decrypt);
    )*};
}

traits!(DynAes, SecretMatrixAes);
