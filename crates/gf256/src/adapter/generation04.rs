//! The same kernels behind `cipher` 0.4. Its arrays are another type, with no safe cast between
//! the two, so each call copies its blocks in and out.

use cipher::{Array, array::ArraySize};
use cipher04::{
    Block, BlockBackend, BlockClosure, BlockSizeUser, ParBlocks, ParBlocksSizeUser,
    generic_array::{ArrayLength, GenericArray},
    inout::{InOut, InOutBuf},
};

use super::{Batched, Keyed, Mode, Route};

/// A number of bytes, in both trait generations.
pub trait Length: ArraySize + ArrayLength<u8> {}
impl<T: ArraySize + ArrayLength<u8>> Length for T {}

/// A number of blocks, in both trait generations.
pub trait Count<Bytes: Length>: ArraySize + ArrayLength<GenericArray<u8, Bytes>> {}
impl<Bytes: Length, T: ArraySize + ArrayLength<GenericArray<u8, Bytes>>> Count<Bytes> for T {}

impl<K: Keyed, R: Route, Batch> BlockSizeUser for Batched<K, R, Batch> {
    type BlockSize = K::BlockSize;
}

impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> ParBlocksSizeUser for Batched<K, R, Batch> {
    type ParBlocksSize = Batch;
}

impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> BlockBackend for Batched<K, R, Batch> {
    #[inline(always)]
    fn proc_block(&mut self, mut block: InOut<'_, '_, Block<Self>>) {
        let mut copy = super::Block::<K>::default();
        copy.copy_from_slice(block.get_in());
        self.1.one(self.0, (&mut copy).into());
        block.get_out().copy_from_slice(&copy);
    }

    #[inline(always)]
    fn proc_par_blocks(&mut self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.proc_tail_blocks(blocks.into_buf());
    }

    #[inline(always)]
    fn proc_tail_blocks(&mut self, mut blocks: InOutBuf<'_, '_, Block<Self>>) {
        if Self::is_too_few(blocks.len()) {
            return blocks.into_iter().for_each(|block| self.proc_block(block));
        }
        let mut batch = Array::<super::Block<K>, Batch>::default();
        for (copy, block) in batch.iter_mut().zip(blocks.get_in()) {
            copy.copy_from_slice(block);
        }
        self.whole(batch.as_mut_slice().into());
        for (block, copy) in blocks.get_out().iter_mut().zip(&batch) {
            block.copy_from_slice(copy);
        }
    }
}

/// A mode's closure, for either direction.
pub struct Closure<F>(pub F);

impl<Bytes: Length, F: BlockClosure<BlockSize = Bytes>> Mode<Bytes> for Closure<F> {
    #[inline(always)]
    fn call<K: Keyed<BlockSize = Bytes>, R: Route, Batch: Count<Bytes>>(
        self,
        mut backend: Batched<K, R, Batch>,
    ) {
        self.0.call(&mut backend);
    }
}
