//! What a kernel is asked to do with a buffer: ECB, or counter mode.

use core::mem::replace;

use cipher::{InOutBuf, consts::U16};

/// The first block of a key stream. It is public.
#[derive(Clone, Copy)]
pub struct CounterBlock<'a> {
    /// The bytes that come before the counter, in a block of more than 16.
    pub prefix: &'a [u8],
    /// The last 16 bytes, big-endian. Its low 64 bits do not wrap around within one [`Work`].
    pub value: u128,
}

impl CounterBlock<'_> {
    /// The block that lies `bytes` further on in the stream.
    #[inline(always)]
    pub fn after(self, bytes: usize) -> Self {
        // A block has 16 bytes, or 32.
        let blocks = bytes >> (4 + self.prefix.len() / 16);
        Self {
            prefix: self.prefix,
            value: self.value.wrapping_add(blocks as u128),
        }
    }

    /// Fills `buffer` with this block and those after it.
    #[inline(always)]
    pub(super) fn write<const BLOCK: usize>(self, buffer: &mut [u8]) {
        for (i, block) in buffer.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let (prefix, value) = block.split_at_mut(BLOCK - 16);
            prefix.copy_from_slice(self.prefix.split_at(BLOCK - 16).0);
            value.copy_from_slice(&self.value.wrapping_add(i as u128).to_be_bytes());
        }
    }

    /// One of the little-endian words of the block.
    #[inline(always)]
    pub fn word(self, index: usize) -> u64 {
        let prefix = self.prefix.as_chunks().0;
        match prefix.get(index) {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => (self.value.swap_bytes() >> (64 * (index - prefix.len()))) as u64,
        }
    }
}

/// Whole blocks to run through a cipher.
///
/// It is passed by reference, like the other arguments of kernels. A copy would load at once what was
/// just stored in pieces, and such a load waits for all earlier work to end.
pub struct Work<'a> {
    /// The blocks.
    pub data: InOutBuf<'a, 'a, u8>,
    /// If there is one, the cipher runs on counters, and its output is added to the data.
    pub counter: Option<CounterBlock<'a>>,
    /// In counter mode, this may be one more block that follows the data. It comes as zeros, and
    /// so leaves as key stream.
    pub spare: &'a mut [u8],
}

impl<'a> Work<'a> {
    /// Each block on its own.
    #[inline(always)]
    pub fn ecb(data: InOutBuf<'a, 'a, u8>) -> Self {
        Self {
            data,
            counter: None,
            spare: &mut [],
        }
    }

    /// The bytes of the data and of the spare block.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.data.len() + self.spare.len()
    }

    /// Splits off the first `bytes` of the data.
    #[inline(always)]
    pub fn take(&mut self, bytes: usize) -> Self {
        let (data, rest) = replace(&mut self.data, InOutBuf::from(&mut [][..])).split_at(bytes);
        let counter = self.counter;
        self.data = rest;
        if let Some(counter) = &mut self.counter {
            *counter = counter.after(bytes);
        }
        Self {
            data,
            counter,
            spare: &mut [],
        }
    }

    /// Keeps the first `bytes` of the data, and returns the others.
    #[inline(always)]
    pub(super) fn split_off(&mut self, bytes: usize) -> InOutBuf<'a, 'a, u8> {
        let rest;
        (self.data, rest) = replace(&mut self.data, InOutBuf::from(&mut [][..])).split_at(bytes);
        rest
    }

    /// Copies the data to the start of `buffer`.
    #[inline(always)]
    pub(super) fn copy_to(&self, buffer: &mut [u8]) {
        buffer[..self.data.len()].copy_from_slice(self.data.get_in());
    }

    /// Takes the output, and then the spare block, from the start of `buffer`.
    #[inline(always)]
    pub(super) fn copy_from<const BLOCK: usize>(&mut self, buffer: &[u8]) {
        let (output, rest) = buffer.split_at(self.data.len());
        self.data.get_out().copy_from_slice(output);
        self.set_spare::<BLOCK>(rest);
    }

    /// Adds the key stream at the start of `buffer` to the data and to the spare block.
    #[inline(always)]
    pub fn add_from<const BLOCK: usize>(&mut self, buffer: &[u8]) {
        let (stream, rest) = buffer.split_at(self.data.len());
        let pieces = self.data.reborrow().into_chunks::<U16>().0.into_iter();
        for (mut piece, key) in pieces.zip(stream.as_chunks().0) {
            let sum = u128::from_ne_bytes(piece.get_in().0) ^ u128::from_ne_bytes(*key);
            piece.get_out().0 = sum.to_ne_bytes();
        }
        self.set_spare::<BLOCK>(rest);
    }

    #[inline(always)]
    fn set_spare<const BLOCK: usize>(&mut self, stream: &[u8]) {
        if let Some(spare) = self.spare.first_chunk_mut::<BLOCK>() {
            spare.copy_from_slice(stream.split_at(BLOCK).0);
        }
    }
}
