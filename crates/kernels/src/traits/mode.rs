//! Runs a mode's closure on the back end of a keyed cipher.

use core::marker::PhantomData;

use cipher::{
    Array, Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockSizeUser, InOut, InOutBuf, ParBlocks, ParBlocksSizeUser,
    consts::{U1, U64},
};
use hadamix_gf256::lanes::{Job, Packed, Vector};

use super::{
    Count, Length,
    keyed::{Keyed, Route},
    memory::bytes_of,
};
use crate::batch::Work;

/// A keyed cipher as a RustCrypto back end with `Batch` parallel blocks.
pub(super) struct Batched<K, R, Batch>(pub(super) K, pub(super) R, PhantomData<Batch>);

impl<K: Keyed, R: Route, Batch> BlockSizeUser for Batched<K, R, Batch> {
    type BlockSize = K::BlockSize;
}

impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> ParBlocksSizeUser for Batched<K, R, Batch> {
    type ParBlocksSize = Batch;
}

/// Something to do with one direction of a cipher whose blocks have `Bytes` bytes. It may be [`Work`],
/// a buffer of blocks, or the closure of a RustCrypto mode.
pub trait Mode<Bytes: Length>: Sized {
    /// Does it with the direction `keyed`.
    fn run<K: Keyed<BlockSize = Bytes>>(self, keyed: K);
}

impl<Bytes: Length> Mode<Bytes> for &mut Work<'_> {
    #[inline(always)]
    fn run<K: Keyed<BlockSize = Bytes>>(self, keyed: K) {
        assert!(
            self.data.len().is_multiple_of(Bytes::USIZE),
            "the work must be whole blocks"
        );
        keyed.run(self);
    }
}

/// The whole buffer goes to the kernels at once, so that they set up only once.
impl<Bytes: Length> Mode<Bytes> for InOutBuf<'_, '_, Array<u8, Bytes>> {
    #[inline(always)]
    fn run<K: Keyed<BlockSize = Bytes>>(self, keyed: K) {
        keyed.run(&mut Work::ecb(bytes_of(self)));
    }
}

/// A mode's closure.
pub(super) trait Closure<Bytes: Length> {
    /// Calls it.
    fn call<K: Keyed<BlockSize = Bytes>, R: Route, Batch: Count<Bytes>>(
        self,
        backend: Batched<K, R, Batch>,
    );
}

/// Calls a closure with the back end's instructions enabled, so that its own loops use them too.
pub(super) struct Enter<K, C>(pub(super) K, pub(super) C);

impl<K: Keyed, C: Closure<K::BlockSize>> Enter<K, C> {
    #[inline(always)]
    fn call<R: Route, Batch: Count<K::BlockSize>>(self, route: R) {
        self.1
            .call::<K, R, Batch>(Batched(self.0, route, PhantomData));
    }
}

impl<K: Keyed, C: Closure<K::BlockSize>> Job for Enter<K, C> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        if const { V::Bytes::BYTES == 64 } {
            self.call::<_, K::Batch512>((lanes,));
        } else if const { V::Bytes::BYTES == 32 } {
            self.call::<_, K::Batch256>((lanes,));
        } else if V::HAS_AES {
            self.call::<_, K::Batch128>((lanes,));
        } else {
            self.call::<_, K::Shuffles>((lanes,));
        }
    }

    // Out of line, so that its batch on the stack costs the other back ends nothing.
    #[inline(never)]
    fn portable(self) {
        if cfg!(hadamix_compact) {
            self.call::<(), U1>(());
        } else {
            self.call::<(), U64>(());
        }
    }

    #[inline(never)]
    fn table(self) {
        self.call::<(), U1>(());
    }
}

macro_rules! direction {
    ($mode:ident, $closure:ident, $backend:ident: $one:ident $whole:ident $tail:ident) => {
        impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> $backend for Batched<K, R, Batch> {
            #[inline(always)]
            fn $one(&self, block: InOut<'_, '_, Block<Self>>) {
                self.1.one(self.0, block.into_buf());
            }

            #[inline(always)]
            fn $whole(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.1.batch(self.0, bytes_of(blocks.into_buf()));
            }

            #[inline(always)]
            fn $tail(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                if !blocks.is_empty() {
                    self.0.run(&mut Work::ecb(bytes_of(blocks)));
                }
            }
        }

        #[doc = concat!("Makes a [`Mode`] of a [`", stringify!($closure), "`].")]
        pub struct $mode<F>(pub F);

        impl<Bytes: Length, F: $closure<BlockSize = Bytes>> Closure<Bytes> for $mode<F> {
            #[inline(always)]
            fn call<K: Keyed<BlockSize = Bytes>, R: Route, Batch: Count<Bytes>>(
                self,
                backend: Batched<K, R, Batch>,
            ) {
                self.0.call(&backend);
            }
        }

        impl<Bytes: Length, F: $closure<BlockSize = Bytes>> Mode<Bytes> for $mode<F> {
            #[inline(always)]
            fn run<K: Keyed<BlockSize = Bytes>>(self, keyed: K) {
                keyed.platform().run(Enter(keyed, self));
            }
        }
    };
}

direction!(Encrypt, BlockCipherEncClosure,
    BlockCipherEncBackend: encrypt_block encrypt_par_blocks encrypt_tail_blocks);
direction!(Decrypt, BlockCipherDecClosure,
    BlockCipherDecBackend: decrypt_block decrypt_par_blocks decrypt_tail_blocks);
