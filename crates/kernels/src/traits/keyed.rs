//! One direction of a cipher, as a way into its kernels.

use cipher::InOutBuf;
use hadamix_gf256::lanes::{Platform, Vector};

use super::{Count, Length};
use crate::batch::Work;

/// One direction of a cipher, with its key. It is usually a reference.
///
/// The four sizes of a batch are what a RustCrypto mode is told to gather before it calls the cipher.
pub trait Keyed: Copy {
    /// The bytes in a block.
    type BlockSize: Length;
    /// The blocks in a batch on registers of 128 bits, without AES instructions.
    type Shuffles: Count<Self::BlockSize>;
    /// The blocks in a batch on registers of 128 bits, with AES instructions.
    type Batch128: Count<Self::BlockSize>;
    /// The blocks in a batch on registers of 256 bits.
    type Batch256: Count<Self::BlockSize>;
    /// The blocks in a batch on registers of 512 bits.
    type Batch512: Count<Self::BlockSize>;

    /// The back end.
    fn platform(self) -> Platform;

    /// The kernel for a few blocks, which keeps each one whole in a run of 16 bytes, or in two. It
    /// takes one block, or any number that fills the back end's widest registers.
    fn packed(self, blocks: &mut InOutBuf<'_, '_, u8>);

    /// Runs any number of blocks.
    fn run(self, work: &mut Work<'_>);

    /// Runs one block.
    #[inline(always)]
    fn one(self, mut block: InOutBuf<'_, '_, u8>) {
        self.packed(&mut block);
    }

    /// Runs one block from inside a mode that already has the lanes. A cipher whose kernel is short
    /// overrides this, so that the kernel is inlined into the mode.
    #[inline(always)]
    fn one_on<V: Vector>(self, _: V, block: InOutBuf<'_, '_, u8>) {
        self.one(block);
    }

    /// As [`one_on`](Self::one_on), for one batch.
    #[inline(always)]
    fn batch_on<V: Vector>(self, _: V, blocks: InOutBuf<'_, '_, u8>) {
        self.run(&mut Work::ecb(blocks));
    }
}

/// How a mode reaches the kernels.
pub(super) trait Route: Copy {
    /// Runs one block.
    fn one<K: Keyed>(self, keyed: K, block: InOutBuf<'_, '_, u8>);
    /// Runs one batch.
    fn batch<K: Keyed>(self, keyed: K, blocks: InOutBuf<'_, '_, u8>);
}

impl Route for () {
    #[inline(always)]
    fn one<K: Keyed>(self, keyed: K, block: InOutBuf<'_, '_, u8>) {
        keyed.one(block);
    }

    #[inline(always)]
    fn batch<K: Keyed>(self, keyed: K, blocks: InOutBuf<'_, '_, u8>) {
        keyed.run(&mut Work::ecb(blocks));
    }
}

impl<V: Vector> Route for (V,) {
    #[inline(always)]
    fn one<K: Keyed>(self, keyed: K, block: InOutBuf<'_, '_, u8>) {
        keyed.one_on(self.0, block);
    }

    #[inline(always)]
    fn batch<K: Keyed>(self, keyed: K, blocks: InOutBuf<'_, '_, u8>) {
        keyed.batch_on(self.0, blocks);
    }
}
