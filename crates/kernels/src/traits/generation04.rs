//! The same kernels behind `cipher` 0.4.

use cipher04::{
    Block, BlockBackend, BlockClosure, BlockSizeUser, InnerIvInit, Iv, IvSizeUser, ParBlocks,
    ParBlocksSizeUser, SeekNum, StreamCipher, StreamCipherError, StreamCipherSeek,
    consts::U1,
    crypto_common::InnerUser,
    inout::{InOut, InOutBuf},
};

use super::{
    Count, Length,
    keyed::{Keyed, Route},
    memory::bytes_of_04,
    mode::{self, Batched, Enter, Mode},
};
use crate::{
    batch::Work,
    modes::{Ctr, CtrCipher},
};

impl<K: Keyed, R: Route, Batch> BlockSizeUser for Batched<K, R, Batch> {
    type BlockSize = K::BlockSize;
}

impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> ParBlocksSizeUser for Batched<K, R, Batch> {
    type ParBlocksSize = Batch;
}

impl<K: Keyed, R: Route, Batch: Count<K::BlockSize>> BlockBackend for Batched<K, R, Batch> {
    #[inline(always)]
    fn proc_block(&mut self, block: InOut<'_, '_, Block<Self>>) {
        self.1.one(self.0, bytes(block.into_buf()));
    }

    #[inline(always)]
    fn proc_par_blocks(&mut self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.1.batch(self.0, bytes_of_04(blocks.into_buf()));
    }

    #[inline(always)]
    fn proc_tail_blocks(&mut self, blocks: InOutBuf<'_, '_, Block<Self>>) {
        self.0.run(&mut Work::ecb(bytes_of_04(blocks)));
    }
}

#[inline(always)]
fn bytes<'a>(buffer: InOutBuf<'a, 'a, u8>) -> cipher::InOutBuf<'a, 'a, u8> {
    bytes_of_04(buffer.into_chunks::<U1>().0)
}

/// Makes a [`Mode`] of a closure of `cipher` 0.4, which serves both directions.
pub struct Closure04<F>(pub F);

impl<Bytes: Length, F: BlockClosure<BlockSize = Bytes>> mode::Closure<Bytes> for Closure04<F> {
    #[inline(always)]
    fn call<K: Keyed<BlockSize = Bytes>, R: Route, Batch: Count<Bytes>>(
        self,
        mut backend: Batched<K, R, Batch>,
    ) {
        self.0.call(&mut backend);
    }
}

impl<Bytes: Length, F: BlockClosure<BlockSize = Bytes>> Mode<Bytes> for Closure04<F> {
    #[inline(always)]
    fn run<K: Keyed<BlockSize = Bytes>>(self, keyed: K) {
        keyed.platform().run(Enter(keyed, self));
    }
}

impl<C: CtrCipher> InnerUser for Ctr<C> {
    type Inner = C;
}

impl<C: CtrCipher> IvSizeUser for Ctr<C> {
    type IvSize = C::BlockSize;
}

impl<C: CtrCipher> InnerIvInit for Ctr<C> {
    fn inner_iv_init(cipher: C, iv: &Iv<Self>) -> Self {
        <Self as cipher::InnerIvInit>::inner_iv_init(cipher, &cipher::Array::from_fn(|i| iv[i]))
    }
}

impl<C: CtrCipher> StreamCipher for Ctr<C> {
    fn try_apply_keystream_inout(
        &mut self,
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Result<(), StreamCipherError> {
        cipher::StreamCipher::try_apply_keystream_inout(self, bytes(buffer))
            .map_err(|_| StreamCipherError)
    }
}

impl<C: CtrCipher> StreamCipherSeek for Ctr<C> {
    fn try_current_pos<T: SeekNum>(&self) -> Result<T, cipher04::OverflowError> {
        // This generation counts the used bytes of a block from 0 to one less than its size.
        let (blocks, used) = self.position();
        T::from_block_byte(blocks, used % Self::BLOCK, Self::BLOCK)
    }

    fn try_seek<T: SeekNum>(&mut self, position: T) -> Result<(), StreamCipherError> {
        let (block, byte) = position.into_block_byte(Self::BLOCK)?;
        self.seek_to(block, byte).map_err(|_| StreamCipherError)
    }
}
