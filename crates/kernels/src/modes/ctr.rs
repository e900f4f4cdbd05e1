//! Counter mode on the kernels themselves.

use core::fmt;

use cipher::{
    AlgorithmName, Block, InOutBuf, InnerIvInit, Iv, IvSizeUser, OverflowError, SeekNum,
    StreamCipher, StreamCipherError, StreamCipherSeek, common::InnerUser, typenum::Unsigned,
};

use super::{CtrCipher, require_full_diffusion};
use crate::{
    batch::{CounterBlock, Work},
    traits::WeakCipher,
};

/// Counter mode, with a big-endian counter in the last 16 bytes of the block, which wraps around.
///
/// It gives the bytes of `ctr::Ctr128BE<C>`, through the same traits: `KeyIvInit`, `InnerIvInit`,
/// `StreamCipher` and `StreamCipherSeek`. It is faster, on short messages most of all, because the
/// kernel makes its own counters and the end of a message shares a batch.
///
/// With a cipher that never reaches full diffusion, part of the key stream would be the same in every
/// block, so such a `Ctr` fails to build. Only [`new_weak`](Self::new_weak) makes one.
///
/// **Hazard.** It authenticates nothing, and no counter may ever be used twice with one key. The IV and
/// the position are public: the time depends on them.
#[derive(Clone)]
pub struct Ctr<C: CtrCipher> {
    cipher: C,
    iv: Block<C>,
    /// The blocks of key stream that have been made.
    blocks: u128,
    /// The last of those, if only part of it has been used.
    spare: Block<C>,
    /// The bytes of `spare` that have been used.
    used: u8,
}

impl<'a, C: CtrCipher> Ctr<&'a C> {
    /// Counter mode on a weak cipher, for study. **It may leak plaintext.**
    #[inline]
    pub fn new_weak(cipher: &'a WeakCipher<C>, iv: &Block<C>) -> Self {
        Self::start(&cipher.0, iv)
    }
}

impl<C: CtrCipher> Ctr<C> {
    pub(crate) const BLOCK: u8 = C::BlockSize::U8;

    #[inline]
    fn start(cipher: C, iv: &Block<C>) -> Self {
        Self {
            cipher,
            iv: iv.clone(),
            blocks: 0,
            spare: Block::<C>::default(),
            used: Self::BLOCK,
        }
    }

    /// The blocks that have been made, and the bytes that have been used of the last.
    pub(crate) fn position(&self) -> (u128, u8) {
        (self.blocks, self.used)
    }

    pub(crate) fn seek_to(&mut self, block: u128, byte: u8) -> Result<(), StreamCipherError> {
        (self.blocks, self.used) = (block, Self::BLOCK);
        self.try_apply_keystream(&mut Block::<C>::default()[..usize::from(byte)])
    }

    /// Runs whole blocks, and with `spare` makes one more.
    #[inline]
    fn run(&mut self, mut data: InOutBuf<'_, '_, u8>, spare: bool) {
        let size = C::BlockSize::USIZE;
        let (prefix, first) = self
            .iv
            .split_last_chunk()
            .expect("a block has 16 bytes or more");
        let mut value = u128::from_be_bytes(*first).wrapping_add(self.blocks);
        let count = data.len() / size + usize::from(spare);
        self.blocks = self.blocks.wrapping_add(count as u128);

        // The kernels add only the low 64 bits of a counter, so a carry out of them starts anew.
        let before_carry = (1 << 64) - u128::from(value as u64);
        if before_carry < count as u128 {
            let (head, rest) = data.split_at(before_carry as usize * size);
            let counter = Some(CounterBlock { prefix, value });
            self.cipher.encrypting(&mut Work {
                counter,
                ..Work::ecb(head)
            });
            (data, value) = (rest, value.wrapping_add(before_carry));
        }
        if spare {
            self.spare.fill(0);
        }
        self.cipher.encrypting(&mut Work {
            data,
            counter: Some(CounterBlock { prefix, value }),
            spare: &mut self.spare[..if spare { size } else { 0 }],
        });
    }

    /// Adds the next bytes of the spare block to less than a block of data.
    #[inline(always)]
    fn use_spare(&mut self, mut data: InOutBuf<'_, '_, u8>) {
        let mut key = &self.spare[usize::from(self.used)..];
        self.used += data.len() as u8;
        // By the bits of the length, as a loop over bytes would take as long as a block of AES.
        macro_rules! pieces {
            ($($word:ty)*) => {$(
                if data.len() & size_of::<$word>() != 0 {
                    let (mut piece, rest) = data.split_at(size_of::<$word>());
                    let word = |bytes: &[u8]| <$word>::from_ne_bytes(*bytes.first_chunk().expect("the length was checked"));
                    let sum = word(piece.get_in()) ^ word(key);
                    piece.get_out().copy_from_slice(&sum.to_ne_bytes());
                    (data, key) = (rest, &key[size_of::<$word>()..]);
                }
            )*};
        }
        pieces!(u128 u64 u32 u16 u8);
        let _ = (data, key);
    }
}

impl<C: CtrCipher> InnerUser for Ctr<C> {
    type Inner = C;
}

impl<C: CtrCipher> IvSizeUser for Ctr<C> {
    type IvSize = C::BlockSize;
}

impl<C: CtrCipher> InnerIvInit for Ctr<C> {
    #[inline]
    fn inner_iv_init(cipher: C, iv: &Iv<Self>) -> Self {
        const { require_full_diffusion::<C>() };
        Self::start(cipher, iv)
    }
}

impl<C: CtrCipher> StreamCipher for Ctr<C> {
    /// The stream has 2^128 − 1 blocks, which is beyond any position that can be sought or reached.
    #[inline]
    fn check_remaining(&self, _: usize) -> Result<(), StreamCipherError> {
        Ok(())
    }

    #[inline]
    fn unchecked_apply_keystream_inout(&mut self, mut data: InOutBuf<'_, '_, u8>) {
        if self.used < Self::BLOCK {
            let left = data.len().min(usize::from(Self::BLOCK - self.used));
            let (head, rest) = data.split_at(left);
            self.use_spare(head);
            data = rest;
        }
        if data.is_empty() {
            return;
        }
        let whole = data.len() - data.len() % C::BlockSize::USIZE;
        let (blocks, tail) = data.split_at(whole);
        self.run(blocks, !tail.is_empty());
        if !tail.is_empty() {
            self.used = 0;
            self.use_spare(tail);
        }
    }

    #[inline]
    fn unchecked_write_keystream(&mut self, buffer: &mut [u8]) {
        buffer.fill(0);
        self.unchecked_apply_keystream(buffer);
    }
}

impl<C: CtrCipher> StreamCipherSeek for Ctr<C> {
    fn try_current_pos<T: SeekNum>(&self) -> Result<T, OverflowError> {
        let (blocks, used) = self.position();
        T::from_block_byte(blocks, used, Self::BLOCK)
    }

    fn try_seek<T: SeekNum>(&mut self, position: T) -> Result<(), StreamCipherError> {
        let (block, byte) = position.into_block_byte(Self::BLOCK)?;
        self.seek_to(block, byte)
    }
}

impl<C: CtrCipher + AlgorithmName> AlgorithmName for Ctr<C> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::write_name::<C>("Ctr", f)
    }
}

impl<C: CtrCipher + fmt::Debug> fmt::Debug for Ctr<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::debug("Ctr", &self.cipher, f)
    }
}

// Always there, so that turning on `zeroize` changes no borrow in a user's code.
impl<C: CtrCipher> Drop for Ctr<C> {
    #[inline]
    fn drop(&mut self) {
        #[cfg(feature = "zeroize")]
        zeroize::Zeroize::zeroize(self.spare.as_mut_slice());
    }
}

#[cfg(feature = "zeroize")]
impl<C: CtrCipher + zeroize::ZeroizeOnDrop> zeroize::ZeroizeOnDrop for Ctr<C> {}
