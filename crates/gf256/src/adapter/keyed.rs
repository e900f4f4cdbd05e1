//! What the adapter asks of a cipher.

use cipher::{Array, InOut, InOutBuf};

use super::{Count, Length};
use crate::simd::{Platform, Vector};

/// The block of a keyed cipher.
pub type Block<K> = Array<u8, <K as Keyed>::BlockSize>;

/// One direction of a cipher, with its key.
pub trait Keyed: Copy {
    /// The bytes in a block.
    type BlockSize: Length;
    /// One block, which is a batch on the table back end.
    type One: Count<Self::BlockSize>;
    /// 64 blocks, which are a batch on the portable back end.
    type Planes: Count<Self::BlockSize>;
    /// The blocks in a batch on registers of 128 bits.
    type Batch128: Count<Self::BlockSize>;
    /// The blocks in a batch on registers of 256 bits.
    type Batch256: Count<Self::BlockSize>;
    /// The blocks in a batch on registers of 512 bits.
    type Batch512: Count<Self::BlockSize>;

    /// The back end.
    fn platform(self) -> Platform;

    /// Calls the single-block kernel.
    fn one(self, block: InOut<'_, '_, Block<Self>>);

    /// Calls the batch kernel on exactly one batch. The table back end has none.
    fn batch(self, blocks: InOutBuf<'_, '_, Block<Self>>);

    /// [`one`](Self::one) on a vector back end, where a short kernel can be inlined into the mode.
    #[inline(always)]
    fn one_on<Narrow: Vector>(self, _: Narrow, block: InOut<'_, '_, Block<Self>>) {
        self.one(block);
    }

    /// The same for [`batch`](Self::batch).
    #[inline(always)]
    fn batch_on<Wide: Vector, Narrow: Vector>(
        self,
        _: Wide,
        _: Narrow,
        blocks: InOutBuf<'_, '_, Block<Self>>,
    ) {
        self.batch(blocks);
    }
}

/// How a mode reaches the kernels.
pub trait Route: Copy {
    /// Runs one block.
    fn one<K: Keyed>(self, keyed: K, block: InOut<'_, '_, Block<K>>);
    /// Runs one batch.
    fn batch<K: Keyed>(self, keyed: K, blocks: InOutBuf<'_, '_, Block<K>>);
}

impl Route for () {
    #[inline(always)]
    fn one<K: Keyed>(self, keyed: K, block: InOut<'_, '_, Block<K>>) {
        keyed.one(block);
    }

    #[inline(always)]
    fn batch<K: Keyed>(self, keyed: K, blocks: InOutBuf<'_, '_, Block<K>>) {
        keyed.batch(blocks);
    }
}

impl<Wide: Vector, Narrow: Vector> Route for (Wide, Narrow) {
    #[inline(always)]
    fn one<K: Keyed>(self, keyed: K, block: InOut<'_, '_, Block<K>>) {
        keyed.one_on(self.1, block);
    }

    #[inline(always)]
    fn batch<K: Keyed>(self, keyed: K, blocks: InOutBuf<'_, '_, Block<K>>) {
        keyed.batch_on(self.0, self.1, blocks);
    }
}
