//! Puts a pair of kernels behind the RustCrypto traits, for both cipher crates.

#[cfg(feature = "cipher04")]
pub mod generation04;
mod implement;
mod keyed;

use core::marker::PhantomData;

use cipher::{
    Array, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockSizeUser, InOut, InOutBuf, ParBlocks, ParBlocksSizeUser,
};

use crate::{
    lanes::Packed,
    simd::{Job, Vector},
};

#[cfg(feature = "cipher04")]
pub use generation04::{Count, Length};

pub use keyed::{Block, Keyed, Route};

/// A number of bytes.
#[cfg(not(feature = "cipher04"))]
pub use cipher::array::ArraySize as Length;

/// A number of blocks.
#[cfg(not(feature = "cipher04"))]
pub trait Count<Bytes>: Length {}
#[cfg(not(feature = "cipher04"))]
impl<Bytes, T: Length> Count<Bytes> for T {}

/// From this many blocks on, a padded batch is quicker than the blocks one by one.
const WORTH_A_BATCH: usize = 10;

/// A keyed cipher as a RustCrypto back end with `Batch` parallel blocks.
pub struct Batched<K, R, Batch>(K, R, PhantomData<Batch>);

impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> Batched<K, R, Batch> {
    #[inline(always)]
    fn is_too_few(blocks: usize) -> bool {
        blocks < WORTH_A_BATCH.min(Batch::USIZE.div_ceil(2))
    }

    #[inline(always)]
    fn whole(&self, mut blocks: InOutBuf<'_, '_, Block<K>>) {
        if Batch::USIZE == 1 {
            self.1.one(self.0, blocks.get(0))
        } else {
            self.1.batch(self.0, blocks)
        }
    }

    #[inline(always)]
    fn tail(&self, mut blocks: InOutBuf<'_, '_, Block<K>>) {
        let count = blocks.len();
        if Self::is_too_few(count) {
            return blocks
                .into_iter()
                .for_each(|block| self.1.one(self.0, block));
        }
        let mut padded = Array::<Block<K>, Batch>::default();
        padded[..count].clone_from_slice(blocks.get_in());
        self.1.batch(self.0, padded.as_mut_slice().into());
        blocks.get_out().clone_from_slice(&padded[..count]);
    }
}

impl<K: Keyed, R: Route, Batch> BlockSizeUser for Batched<K, R, Batch> {
    type BlockSize = K::BlockSize;
}

impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> ParBlocksSizeUser for Batched<K, R, Batch> {
    type ParBlocksSize = Batch;
}

/// A mode's closure, from either trait generation and for either direction.
pub trait Mode<Bytes: Length>: Sized {
    /// Calls the closure.
    fn call<K: Keyed<BlockSize = Bytes>, R: Route, Batch: Count<Bytes>>(
        self,
        backend: Batched<K, R, Batch>,
    );

    /// Calls it with the back end's instructions enabled, so that its own loops use them too.
    #[inline(always)]
    fn run<K: Keyed<BlockSize = Bytes>>(self, keyed: K) {
        keyed.platform().run(Enter(keyed, self));
    }
}

struct Enter<K, M>(K, M);

impl<K: Keyed, M: Mode<K::BlockSize>> Enter<K, M> {
    #[inline(always)]
    fn call<R: Route, Batch: Count<K::BlockSize>>(self, route: R) {
        self.1
            .call::<K, R, Batch>(Batched(self.0, route, PhantomData));
    }
}

impl<K: Keyed, M: Mode<K::BlockSize>> Job for Enter<K, M> {
    type Output = ();

    #[inline(always)]
    fn vector<Wide: Vector, Narrow: Vector>(self, wide: Wide, narrow: Narrow) {
        if const { Wide::Bytes::BYTES == 64 } {
            self.call::<_, K::Batch512>((wide, narrow));
        } else if const { Wide::Bytes::BYTES == 32 } {
            self.call::<_, K::Batch256>((wide, narrow));
        } else {
            self.call::<_, K::Batch128>((wide, narrow));
        }
    }

    // Out of line, so that its batch on the stack costs the other back ends nothing.
    #[inline(never)]
    fn portable(self) {
        self.call::<(), K::Planes>(());
    }

    #[inline(never)]
    fn table(self) {
        self.call::<(), K::One>(());
    }
}

macro_rules! direction {
    ($mode:ident, $closure:ident, $backend:ident: $one:ident $whole:ident $tail:ident) => {
        impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> $backend for Batched<K, R, Batch> {
            #[inline(always)]
            fn $one(&self, block: InOut<'_, '_, Block<K>>) {
                self.1.one(self.0, block);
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

        /// A mode's closure.
        pub struct $mode<F>(pub F);

        impl<Bytes: Length, F: $closure<BlockSize = Bytes>> Mode<Bytes> for $mode<F> {
            #[inline(always)]
            fn call<K: Keyed<BlockSize = Bytes>, R: Route, Batch: Count<Bytes>>(
                self,
                backend: Batched<K, R, Batch>,
            ) {
                self.0.call(&backend);
            }
        }
    };
}

direction!(Encrypt, BlockCipherEncClosure,
    BlockCipherEncBackend: encrypt_block encrypt_par_blocks encrypt_tail_blocks);
direction!(Decrypt, BlockCipherDecClosure,
    BlockCipherDecBackend: decrypt_block decrypt_par_blocks decrypt_tail_blocks);
