//! Ciphers that were made without the check of their diffusion.

use core::fmt;

use hadamix_gf256::Backend;

use super::Cipher;

/// What a `new_weak` constructor gives: a cipher in which some bytes of the output may not depend on
/// some bytes of the input. It is for study, as modes leak plaintext with such a cipher.
///
/// It has the block cipher traits of `C`, at the same speed. `Eax` does not take it, and
/// [`Ctr`](crate::modes::Ctr) only in [`new_weak`](crate::modes::Ctr::new_weak).
#[derive(Clone, Debug)]
pub struct WeakCipher<C>(pub(crate) C);

impl<C> WeakCipher<C> {
    /// Wraps any cipher, for code that treats sound and weak ones alike.
    #[inline(always)]
    pub fn new(cipher: C) -> Self {
        Self(cipher)
    }
}

impl<C: Cipher> WeakCipher<C> {
    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.0.platform().backend()
    }
}

macro_rules! names_and_sizes {
    ($cipher:ident) => {
        impl<C: $cipher::BlockSizeUser> $cipher::BlockSizeUser for WeakCipher<C> {
            type BlockSize = C::BlockSize;
        }

        impl<C: $cipher::AlgorithmName> $cipher::AlgorithmName for WeakCipher<C> {
            fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
                C::write_alg_name(f)
            }
        }
    };
}

/// Passes on each method that the ciphers have a version of their own of.
macro_rules! direction {
    ($trait:ident $closure:ident $trait04:ident $method:ident $inout:ident $in_place:ident $b2b:ident) => {
        impl<C: cipher::$trait> cipher::$trait for WeakCipher<C> {
            #[inline]
            fn $method(&self, closure: impl cipher::$closure<BlockSize = Self::BlockSize>) {
                self.0.$method(closure);
            }

            #[inline]
            fn $inout(&self, blocks: cipher::InOutBuf<'_, '_, cipher::Block<Self>>) {
                self.0.$inout(blocks);
            }

            #[inline]
            fn $in_place(&self, blocks: &mut [cipher::Block<Self>]) {
                self.0.$in_place(blocks);
            }

            #[inline]
            fn $b2b(
                &self,
                input: &[cipher::Block<Self>],
                output: &mut [cipher::Block<Self>],
            ) -> Result<(), cipher::inout::NotEqualError> {
                self.0.$b2b(input, output)
            }
        }

        #[cfg(feature = "cipher04")]
        impl<C: cipher04::$trait04> cipher04::$trait04 for WeakCipher<C> {
            #[inline]
            fn $method(&self, closure: impl cipher04::BlockClosure<BlockSize = Self::BlockSize>) {
                self.0.$method(closure);
            }
        }
    };
}

names_and_sizes!(cipher);
#[cfg(feature = "cipher04")]
names_and_sizes!(cipher04);

direction!(BlockCipherEncrypt BlockCipherEncClosure BlockEncrypt
    encrypt_with_backend encrypt_blocks_inout encrypt_blocks encrypt_blocks_b2b);
direction!(BlockCipherDecrypt BlockCipherDecClosure BlockDecrypt
    decrypt_with_backend decrypt_blocks_inout decrypt_blocks decrypt_blocks_b2b);

#[cfg(feature = "cipher04")]
impl<C: cipher04::BlockCipher> cipher04::BlockCipher for WeakCipher<C> {}

#[cfg(feature = "zeroize")]
impl<C: zeroize::ZeroizeOnDrop> zeroize::ZeroizeOnDrop for WeakCipher<C> {}
