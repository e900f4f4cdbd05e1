//! The trait implementations that every cipher type has.

/// Implements the block cipher traits of each generation that the calling crate has turned on.
///
/// The type must have the inherent methods `write_name(f)` and `backend(&self)`, and for each
/// direction that is named, `encrypting(&self, mode)` or `decrypting(&self, mode)`.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_block_cipher {
    ([$($generics:tt)*] $type:ty, $block_size:ty: encrypting, decrypting) => {
        $crate::impl_block_cipher!([$($generics)*] $type, $block_size: encrypting);
        $crate::impl_block_cipher!(@direction [$($generics)*] $type, $block_size, decrypting Decrypt
            BlockCipherDecrypt BlockCipherDecClosure BlockDecrypt decrypt_with_backend);
    };
    ([$($generics:tt)*] $type:ty, $block_size:ty: encrypting) => {
        $crate::impl_block_cipher!(@common cipher, [$($generics)*] $type, $block_size);
        #[cfg(feature = "cipher04")]
        $crate::impl_block_cipher!(@common cipher04, [$($generics)*] $type, $block_size);
        $crate::impl_block_cipher!(@direction [$($generics)*] $type, $block_size, encrypting Encrypt
            BlockCipherEncrypt BlockCipherEncClosure BlockEncrypt encrypt_with_backend);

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
    (@common $cipher:ident, [$($generics:tt)*] $type:ty, $block_size:ty) => {
        impl<$($generics)*> $cipher::BlockSizeUser for $type {
            type BlockSize = $block_size;
        }

        impl<$($generics)*> $cipher::AlgorithmName for $type {
            fn write_alg_name(f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                Self::write_name(f)
            }
        }
    };
    (@direction [$($generics:tt)*] $type:ty, $block_size:ty, $run:ident $mode:ident
        $trait:ident $closure:ident $trait04:ident $method:ident) => {
        impl<$($generics)*> cipher::$trait for $type {
            #[inline]
            fn $method(&self, closure: impl cipher::$closure<BlockSize = $block_size>) {
                self.$run($crate::adapter::$mode(closure));
            }
        }

        #[cfg(feature = "cipher04")]
        impl<$($generics)*> cipher04::$trait04 for $type {
            #[inline]
            fn $method(&self, closure: impl cipher04::BlockClosure<BlockSize = $block_size>) {
                self.$run($crate::adapter::generation04::Closure(closure));
            }
        }
    };
}
