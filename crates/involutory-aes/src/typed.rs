//! The ciphers whose matrix and key size are part of the type.

use core::{fmt, marker::PhantomData};

use cipher::consts::{U16, U24, U32};
use hadamix_gf256::lanes::Platform;
use hadamix_kernels::traits::{AesKeys, Cipher, Decrypts, Encrypts, InPlace, Mode, in_place};

use crate::{
    Backend, BackendError, Diffusion, WeakCipher,
    diffusion::diffuses_fully,
    involution::WithInvolution,
    key_expansion::Key,
    keyed::{OneWayCipher, platform},
    standard::StandardAes,
    traits::rust_crypto_traits,
};

/// AES with the `N`×`N` matrix `M` in place of MixColumns, and a key of 16, 24 or 32 bytes.
///
/// [`Aes128Scheme1`](crate::Aes128Scheme1) and the rest are aliases of this type; see [`Diffusion`]
/// for a matrix of your own. `KeyInit::new` picks the fastest constant-time back end.
///
/// Scheme 2 never reaches full diffusion. Its types can be keyed, as they are the paper's, but the
/// compiler warns of them, and [`Ctr`](crate::Ctr) fails to build with them:
///
/// ```compile_fail,E0080
/// use involutory_aes::{Aes128Scheme2, Ctr, cipher::KeyIvInit};
///
/// let _ = Ctr::<Aes128Scheme2>::new(&[7; 16].into(), &[0; 16].into());
/// ```
pub struct InvolutoryAes<M, const N: usize, const KEY_BYTES: usize> {
    encryptor: InvolutoryAesEnc<M, N, KEY_BYTES>,
    decryptor: InvolutoryAesDec<M, N, KEY_BYTES>,
}

/// The encrypt-only form of [`InvolutoryAes`], for CTR, CFB, OFB, CMAC and GCM. It is half the size,
/// and its key setup leaves out the round keys of decryption.
///
/// `From` makes either of the other two forms from it, or from a reference to it, on the same back end
/// and without expanding the key again.
pub struct InvolutoryAesEnc<M, const N: usize, const KEY_BYTES: usize> {
    cipher: OneWayCipher,
    matrix: PhantomData<fn() -> M>,
}

/// The decrypt-only form of [`InvolutoryAes`], for decrypting ECB and CBC. It is half the size.
///
/// ```
/// use involutory_aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
/// use involutory_aes::{Aes128Scheme1Dec, Aes128Scheme1Enc};
///
/// let encryptor = Aes128Scheme1Enc::new(&[7; 16].into());
/// let mut block = [1; 16].into();
/// encryptor.encrypt_block(&mut block);
/// Aes128Scheme1Dec::from(&encryptor).decrypt_block(&mut block);
/// assert_eq!(block, [1; 16]);
/// ```
///
/// It cannot encrypt:
///
/// ```compile_fail,E0599
/// use involutory_aes::cipher::{BlockCipherEncrypt, KeyInit};
///
/// involutory_aes::Aes128Dec::new(&[7; 16].into()).encrypt_block(&mut [1; 16].into());
/// ```
pub struct InvolutoryAesDec<M, const N: usize, const KEY_BYTES: usize> {
    cipher: OneWayCipher,
    matrix: PhantomData<fn() -> M>,
}

/// What the encrypt-only and the decrypt-only form have in common.
macro_rules! one_way {
    ($type:ident, $set_key:ident, inverse: $inverse:literal, $direction:ident: $run:ident, $keys:ident) => {
        impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize> $type<M, N, KEY_BYTES> {
            #[inline(always)]
            fn set_key(&mut self, key: &[u8; KEY_BYTES]) {
                self.cipher.$set_key(Key::fixed(key));
            }

            #[inline(always)]
            fn blank(platform: Platform) -> Self {
                Self {
                    cipher: OneWayCipher::blank(platform, M::KERNELS),
                    matrix: PhantomData,
                }
            }
        }

        impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize> $direction
            for $type<M, N, KEY_BYTES>
        {
            #[inline(always)]
            fn $run(&self, mode: impl Mode<U16>) {
                if const { M::IS_STANDARD.0 } {
                    mode.run(StandardAes::<$inverse>(&self.cipher))
                } else {
                    mode.run(WithInvolution::<$inverse>(&self.cipher))
                }
            }

            #[inline(always)]
            fn $keys(&self) -> Option<AesKeys<'_>> {
                M::IS_STANDARD
                    .0
                    .then(|| AesKeys::new(self.cipher.schedule.all_keys()))
            }
        }

        // Written out because a derive would ask `M` to be `Clone`.
        impl<M, const N: usize, const KEY_BYTES: usize> Clone for $type<M, N, KEY_BYTES> {
            fn clone(&self) -> Self {
                Self {
                    cipher: self.cipher.clone(),
                    matrix: PhantomData,
                }
            }
        }
    };
}

one_way!(InvolutoryAesEnc, set_key, inverse: false, Encrypts: encrypting, aes_encryption_keys);
one_way!(InvolutoryAesDec, set_inverse_key, inverse: true, Decrypts: decrypting, aes_decryption_keys);

impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize> InvolutoryAes<M, N, KEY_BYTES> {
    #[inline(always)]
    fn set_key(&mut self, key: &[u8; KEY_BYTES]) {
        OneWayCipher::set_both(
            &mut self.encryptor.cipher,
            &mut self.decryptor.cipher,
            Key::fixed(key),
        );
    }

    #[inline(always)]
    fn blank(platform: Platform) -> Self {
        Self {
            encryptor: InvolutoryAesEnc::blank(platform),
            decryptor: InvolutoryAesDec::blank(platform),
        }
    }
}

impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize> Encrypts
    for InvolutoryAes<M, N, KEY_BYTES>
{
    #[inline(always)]
    fn encrypting(&self, mode: impl Mode<U16>) {
        self.encryptor.encrypting(mode);
    }

    #[inline(always)]
    fn aes_encryption_keys(&self) -> Option<AesKeys<'_>> {
        self.encryptor.aes_encryption_keys()
    }
}

impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize> Decrypts
    for InvolutoryAes<M, N, KEY_BYTES>
{
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<U16>) {
        self.decryptor.decrypting(mode);
    }

    #[inline(always)]
    fn aes_decryption_keys(&self) -> Option<AesKeys<'_>> {
        self.decryptor.aes_decryption_keys()
    }
}

impl<M, const N: usize, const KEY_BYTES: usize> Clone for InvolutoryAes<M, N, KEY_BYTES> {
    fn clone(&self) -> Self {
        Self {
            encryptor: self.encryptor.clone(),
            decryptor: self.decryptor.clone(),
        }
    }
}

impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize>
    From<&InvolutoryAesEnc<M, N, KEY_BYTES>> for InvolutoryAesDec<M, N, KEY_BYTES>
{
    #[inline]
    fn from(encryptor: &InvolutoryAesEnc<M, N, KEY_BYTES>) -> Self {
        in_place(
            move || Self::blank(encryptor.platform()),
            move |blank| blank.cipher.set_inverse_of(&encryptor.cipher),
        )
    }
}

impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize>
    From<InvolutoryAesEnc<M, N, KEY_BYTES>> for InvolutoryAesDec<M, N, KEY_BYTES>
{
    #[inline]
    fn from(encryptor: InvolutoryAesEnc<M, N, KEY_BYTES>) -> Self {
        Self::from(&encryptor)
    }
}

impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize>
    From<InvolutoryAesEnc<M, N, KEY_BYTES>> for InvolutoryAes<M, N, KEY_BYTES>
{
    #[inline]
    fn from(encryptor: InvolutoryAesEnc<M, N, KEY_BYTES>) -> Self {
        Self {
            decryptor: InvolutoryAesDec::from(&encryptor),
            encryptor,
        }
    }
}

impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize>
    From<&InvolutoryAesEnc<M, N, KEY_BYTES>> for InvolutoryAes<M, N, KEY_BYTES>
{
    #[inline]
    fn from(encryptor: &InvolutoryAesEnc<M, N, KEY_BYTES>) -> Self {
        Self::from(encryptor.clone())
    }
}

/// What all three forms have in common.
macro_rules! cipher_type {
    ($type:ident, $suffix:literal, $($cipher:ident).+: $($direction:ident),+) => {
        impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize> Cipher for $type<M, N, KEY_BYTES> {
            const DIFFUSES_FULLY: bool = diffuses_fully::<M, N>(KEY_BYTES);

            #[inline(always)]
            fn platform(&self) -> Platform {
                self.$($cipher).+.schedule.platform
            }

            #[inline(always)]
            fn start_keying(_: &cipher::Key<Self>, _: InPlace) -> Self
            where
                Self: cipher::KeyInit,
            {
                Self::blank(Platform::detect())
            }

            #[inline(always)]
            fn finish_keying(&mut self, key: &[u8], _: InPlace) {
                self.set_key(key.try_into().expect("a mode passes a key of the cipher's size"));
            }
        }

        impl<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize> $type<M, N, KEY_BYTES> {
            /// The cipher on a chosen back end. Fails if this CPU lacks it, or its feature is off.
            pub fn with_backend(key: &[u8; KEY_BYTES], backend: Backend) -> Result<Self, BackendError> {
                Ok(Self::checked_on(platform(backend)?, key))
            }

            /// As [`with_backend`](Self::with_backend), but it builds even if the cipher never reaches
            /// full diffusion.
            pub fn new_weak(key: &[u8; KEY_BYTES], backend: Backend) -> Result<WeakCipher<Self>, BackendError> {
                Ok(WeakCipher::new(Self::on(platform(backend)?, key)))
            }

            /// The back end in use.
            pub fn backend(&self) -> Backend {
                self.platform().backend()
            }

            #[inline]
            fn on(platform: Platform, key: &[u8; KEY_BYTES]) -> Self {
                in_place(move || Self::blank(platform), move |blank| blank.set_key(key))
            }

            #[inline(always)]
            fn checked_on(platform: Platform, key: &[u8; KEY_BYTES]) -> Self {
                const {
                    assert!(
                        Self::DIFFUSES_FULLY || M::IS_DEPRECATED.0,
                        "this cipher never reaches full diffusion, so modes would leak plaintext; \
                         an MDS matrix of 4×4 or more does with ShiftRows; to study this one, use `new_weak`"
                    );
                }
                Self::on(platform, key)
            }

            fn write_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "Aes{}{}{}", 8 * KEY_BYTES, M::NAME, $suffix)
            }
        }

        rust_crypto_traits!(
            [M: Diffusion<N>, const N: usize, const KEY_BYTES: usize] $type<M, N, KEY_BYTES>: $($direction),+
        );
        cipher_type!(@cipher, $type: 16 U16, 24 U24, 32 U32);
        #[cfg(feature = "cipher04")]
        cipher_type!(@cipher04, $type: 16 U16, 24 U24, 32 U32);
    };
    (@$cipher:ident, $type:ident: $($bytes:literal $size:ident),*) => {$(
        impl<M: Diffusion<N>, const N: usize> $cipher::KeySizeUser for $type<M, N, $bytes> {
            type KeySize = $size;
        }

        impl<M: Diffusion<N>, const N: usize> $cipher::KeyInit for $type<M, N, $bytes> {
            #[inline]
            fn new(key: &$cipher::Key<Self>) -> Self {
                Self::checked_on(Platform::detect(), key.as_ref())
            }
        }
    )*};
}

cipher_type!(InvolutoryAes, "", encryptor.cipher: encrypt, decrypt);
cipher_type!(InvolutoryAesEnc, "Enc", cipher: encrypt);
cipher_type!(InvolutoryAesDec, "Dec", cipher: decrypt);
