//! Puts a pair of kernels behind the RustCrypto traits, for both cipher crates.

#[cfg(feature = "cipher04")]
pub mod generation04;

use core::marker::PhantomData;

use cipher::{
    Array, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockSizeUser, InOut, InOutBuf, ParBlocks, ParBlocksSizeUser,
};

use crate::{
    lanes::Packed,
    simd::{Job, Platform, Vector},
};

#[cfg(feature = "cipher04")]
pub use generation04::{Count, Length};

/// A number of bytes.
#[cfg(not(feature = "cipher04"))]
pub use cipher::array::ArraySize as Length;

/// A number of blocks.
#[cfg(not(feature = "cipher04"))]
pub trait Count<Bytes>: Length {}
#[cfg(not(feature = "cipher04"))]
impl<Bytes, T: Length> Count<Bytes> for T {}

/// The block of a keyed cipher.
pub type Block<K> = Array<u8, <K as Keyed>::BlockSize>;

/// One direction of a cipher, with its key.
pub trait Keyed {
    /// The bytes in a block.
    type BlockSize: Length;
    /// One block, which is a batch on the table back end.
    type One: Count<Self::BlockSize>;
    /// 64 blocks, which are a batch on the portable back end.
    type Planes: Count<Self::BlockSize>;
    /// The blocks in 16 registers of 128 bits, which are a batch.
    type Batch128: Count<Self::BlockSize>;
    /// The blocks in 16 registers of 256 bits.
    type Batch256: Count<Self::BlockSize>;
    /// The blocks in 16 registers of 512 bits.
    type Batch512: Count<Self::BlockSize>;

    /// The back end.
    fn platform(&self) -> Platform;

    /// Runs the single-block kernel.
    fn one(&self, block: InOut<'_, '_, Block<Self>>);

    /// Runs the batch kernel on exactly one batch. The table back end has none.
    fn batch(&self, blocks: InOutBuf<'_, '_, Block<Self>>);
}

/// From this many blocks on, a padded batch is quicker than the blocks one by one.
const WORTH_A_BATCH: usize = 10;

/// A keyed cipher as a RustCrypto back end with `Batch` parallel blocks.
pub struct Batched<'a, K, Batch>(&'a K, PhantomData<Batch>);

impl<K: Keyed, Batch: Count<K::BlockSize>> Batched<'_, K, Batch> {
    #[inline(always)]
    fn is_too_few(blocks: usize) -> bool {
        blocks < WORTH_A_BATCH.min(Batch::USIZE.div_ceil(2))
    }

    #[inline(always)]
    fn whole(&self, mut blocks: InOutBuf<'_, '_, Block<K>>) {
        if Batch::USIZE == 1 {
            self.0.one(blocks.get(0))
        } else {
            self.0.batch(blocks)
        }
    }

    #[inline(always)]
    fn tail(&self, mut blocks: InOutBuf<'_, '_, Block<K>>) {
        let count = blocks.len();
        if Self::is_too_few(count) {
            return blocks.into_iter().for_each(|block| self.0.one(block));
        }
        let mut padded = Array::<Block<K>, Batch>::default();
        padded[..count].clone_from_slice(blocks.get_in());
        self.0.batch(padded.as_mut_slice().into());
        blocks.get_out().clone_from_slice(&padded[..count]);
    }
}

impl<K: Keyed, Batch> BlockSizeUser for Batched<'_, K, Batch> {
    type BlockSize = K::BlockSize;
}

impl<K: Keyed, Batch: Count<K::BlockSize>> ParBlocksSizeUser for Batched<'_, K, Batch> {
    type ParBlocksSize = Batch;
}

/// A mode's closure, from either trait generation and for either direction.
trait Mode<K: Keyed> {
    fn call<Batch: Count<K::BlockSize>>(self, backend: Batched<'_, K, Batch>);
}

/// Calls the mode with the back end's instructions enabled, so that its own loops use them too.
struct Enter<'a, K, M>(&'a K, M);

impl<K: Keyed, M: Mode<K>> Job for Enter<'_, K, M> {
    type Output = ();

    #[inline(always)]
    fn vector<Wide: Vector, Narrow: Vector>(self, _: Wide, _: Narrow) {
        if const { Wide::Bytes::BYTES == 64 } {
            self.1.call::<K::Batch512>(Batched(self.0, PhantomData));
        } else if const { Wide::Bytes::BYTES == 32 } {
            self.1.call::<K::Batch256>(Batched(self.0, PhantomData));
        } else {
            self.1.call::<K::Batch128>(Batched(self.0, PhantomData));
        }
    }

    // Out of line, so that its batch on the stack costs the other back ends nothing.
    #[inline(never)]
    fn portable(self) {
        self.1.call::<K::Planes>(Batched(self.0, PhantomData));
    }

    #[inline(never)]
    fn table(self) {
        self.1.call::<K::One>(Batched(self.0, PhantomData));
    }
}

macro_rules! direction {
    ($run:ident, $mode:ident, $closure:ident, $backend:ident: $one:ident $whole:ident $tail:ident) => {
        impl<K: Keyed, Batch: Count<K::BlockSize>> $backend for Batched<'_, K, Batch> {
            #[inline(always)]
            fn $one(&self, block: InOut<'_, '_, Block<K>>) {
                self.0.one(block);
            }

            #[inline(always)]
            fn $whole(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.whole(blocks.into_buf());
            }

            #[inline(always)]
            fn $tail(&self, blocks: InOutBuf<'_, '_, Block<K>>) {
                self.tail(blocks);
            }
        }

        struct $mode<F>(F);

        impl<K: Keyed, F: $closure<BlockSize = K::BlockSize>> Mode<K> for $mode<F> {
            #[inline(always)]
            fn call<Batch: Count<K::BlockSize>>(self, backend: Batched<'_, K, Batch>) {
                self.0.call(&backend);
            }
        }

        /// Runs a mode's closure on `keyed`.
        #[inline(always)]
        pub fn $run<K: Keyed>(keyed: &K, closure: impl $closure<BlockSize = K::BlockSize>) {
            keyed.platform().run(Enter(keyed, $mode(closure)));
        }
    };
}

direction!(encrypt, Encrypt, BlockCipherEncClosure,
    BlockCipherEncBackend: encrypt_block encrypt_par_blocks encrypt_tail_blocks);
direction!(decrypt, Decrypt, BlockCipherDecClosure,
    BlockCipherDecBackend: decrypt_block decrypt_par_blocks decrypt_tail_blocks);

/// Implements the block cipher traits of each generation that the calling crate has turned on.
///
/// Each closure-like argument gives the [`Keyed`] for one direction. The type must have an
/// inherent `write_name(f)`, and `backend(&self)`.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_block_cipher {
    (
        [$($generics:tt)*] $type:ty, $block_size:ty,
        |$this:ident| encrypt: $encrypt:expr $(, decrypt: $decrypt:expr)?
    ) => {
        $crate::impl_block_cipher!(@common cipher, [$($generics)*] $type, $block_size);
        #[cfg(feature = "cipher04")]
        $crate::impl_block_cipher!(@common cipher04, [$($generics)*] $type, $block_size);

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

        $crate::impl_block_cipher!(@direction [$($generics)*] $type, $block_size, encrypt
            BlockCipherEncrypt BlockCipherEncClosure BlockEncrypt encrypt_with_backend $this $encrypt);
        $crate::impl_block_cipher!(@direction [$($generics)*] $type, $block_size, decrypt
            BlockCipherDecrypt BlockCipherDecClosure BlockDecrypt decrypt_with_backend $this $($decrypt)?);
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
    (@direction [$($generics:tt)*] $type:ty, $block_size:ty, $run:ident
        $trait:ident $closure:ident $trait04:ident $method:ident $this:ident) => {};
    (@direction [$($generics:tt)*] $type:ty, $block_size:ty, $run:ident
        $trait:ident $closure:ident $trait04:ident $method:ident $this:ident $keyed:expr) => {
        impl<$($generics)*> cipher::$trait for $type {
            #[inline]
            fn $method(&self, closure: impl cipher::$closure<BlockSize = $block_size>) {
                let $this = self;
                $crate::adapter::$run($keyed, closure);
            }
        }

        #[cfg(feature = "cipher04")]
        impl<$($generics)*> cipher04::$trait04 for $type {
            #[inline]
            fn $method(&self, closure: impl cipher04::BlockClosure<BlockSize = $block_size>) {
                let $this = self;
                $crate::adapter::generation04::run($keyed, closure);
            }
        }
    };
}
