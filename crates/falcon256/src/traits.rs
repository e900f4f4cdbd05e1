//! Gives each cipher type the RustCrypto traits of both generations.
//!
//! Only the crate that owns a type may do that, so `involutory-aes` has a file like this one. The work is
//! done in `hadamix-kernels`.

/// Implements the traits for a type that has `write_name`.
macro_rules! rust_crypto_traits {
    ([$($generics:tt)*] $type:ty) => {
        rust_crypto_traits!(@direction [$($generics)*] $type, encrypting Encrypt
            BlockCipherEncrypt BlockCipherEncClosure BlockEncrypt
            encrypt_with_backend encrypt_blocks_inout encrypt_blocks encrypt_blocks_b2b);
        rust_crypto_traits!(@direction [$($generics)*] $type, decrypting Decrypt
            BlockCipherDecrypt BlockCipherDecClosure BlockDecrypt
            decrypt_with_backend decrypt_blocks_inout decrypt_blocks decrypt_blocks_b2b);

        rust_crypto_traits!(@name_and_size cipher [$($generics)*] $type);
        #[cfg(feature = "cipher04")]
        rust_crypto_traits!(@name_and_size cipher04 [$($generics)*] $type);

        #[cfg(feature = "cipher04")]
        impl<$($generics)*> cipher04::BlockCipher for $type {}

        #[cfg(feature = "zeroize")]
        impl<$($generics)*> zeroize::ZeroizeOnDrop for $type {}

        impl<$($generics)*> core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                Self::write_name(f)?;
                f.debug_struct("").field("backend", &self.backend()).finish_non_exhaustive()
            }
        }
    };
    (@name_and_size $cipher:ident [$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $cipher::BlockSizeUser for $type {
            type BlockSize = cipher::consts::U32;
        }

        impl<$($generics)*> $cipher::AlgorithmName for $type {
            fn write_alg_name(f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                Self::write_name(f)
            }
        }
    };
    (@direction [$($generics:tt)*] $type:ty, $run:ident $mode:ident $trait:ident $closure:ident $trait04:ident
        $with_backend:ident $inout:ident $in_place:ident $b2b:ident) => {
        impl<$($generics)*> cipher::$trait for $type {
            #[inline]
            fn $with_backend(&self, closure: impl cipher::$closure<BlockSize = Self::BlockSize>) {
                self.$run(hadamix_kernels::traits::$mode(closure));
            }

            #[inline]
            fn $inout(&self, blocks: cipher::InOutBuf<'_, '_, crate::Block>) {
                self.$run(blocks);
            }

            #[inline]
            fn $in_place(&self, blocks: &mut [crate::Block]) {
                self.$run(cipher::InOutBuf::from(blocks));
            }

            #[inline]
            fn $b2b(
                &self,
                input: &[crate::Block],
                output: &mut [crate::Block],
            ) -> Result<(), cipher::inout::NotEqualError> {
                cipher::InOutBuf::new(input, output).map(|blocks| self.$run(blocks))
            }
        }

        #[cfg(feature = "cipher04")]
        impl<$($generics)*> cipher04::$trait04 for $type {
            #[inline]
            fn $with_backend(&self, closure: impl cipher04::BlockClosure<BlockSize = Self::BlockSize>) {
                self.$run(hadamix_kernels::traits::Closure04(closure));
            }
        }
    };
}

pub(crate) use rust_crypto_traits;
