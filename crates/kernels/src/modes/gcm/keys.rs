//! The steps of one GCM message, as NIST SP 800-38D has them, for any cipher.

use core::array;

use cipher::{InOutBuf, InnerIvInit, StreamCipher, consts::U16};
use hadamix_gf256::lanes::CarrylessPlatform;

use super::{
    fused::Fused,
    ghash::HashKey,
    message::{Direction, Lengths, Message},
};
use crate::{
    modes::{Block, Ctr, ModeCipher, ModeError, TURN_BYTES, encrypt_block},
    traits::AesKeys,
};

/// A cipher and its hash key.
#[derive(Clone)]
pub(super) struct Keys<C> {
    pub(super) cipher: C,
    pub(super) hash_key: HashKey,
}

impl<C: ModeCipher> Keys<C> {
    /// Call [`set_hash_key`](Self::set_hash_key) next, where the value is to stay.
    #[inline(always)]
    pub(super) fn without_hash_key(cipher: C) -> Self {
        Self {
            hash_key: HashKey::blank(CarrylessPlatform::beside(cipher.platform())),
            cipher,
        }
    }

    pub(super) fn set_hash_key(&mut self) {
        let key = &mut Block::default();
        encrypt_block(&self.cipher, key);
        self.hash_key.set(&key.0);
        #[cfg(feature = "zeroize")]
        zeroize::Zeroize::zeroize(&mut key.0);
    }

    #[inline(always)]
    pub(super) fn start(&self, iv: &[u8]) -> Result<Message, ModeError> {
        let first_counter = if let Some((high, &[a, b, c, d])) = iv.split_first_chunk() {
            let [high, low] = [
                u64::from_be_bytes(*high),
                u64::from_be_bytes([a, b, c, d, 0, 0, 0, 1]),
            ];
            u128::from(high) << 64 | u128::from(low)
        } else if (1..=Lengths::MOST_HASHED).contains(&(iv.len() as u64)) {
            let mut hash = [0; 16];
            self.hash_key.absorb(&mut hash, iv);
            self.hash_key
                .absorb(&mut hash, &(8 * iv.len() as u128).to_be_bytes());
            u128::from_le_bytes(hash)
        } else {
            return Err(ModeError::IvLength);
        };
        Ok(Message {
            hash: [0; 16],
            first_counter,
            blocks: 0,
            counter_is_secret: iv.len() != 12,
        })
    }

    /// Encrypts or decrypts `text`, and hashes its ciphertext. With `lengths` it then makes the tag.
    /// Without them there must be some text, and it must be whole blocks.
    #[inline]
    pub(super) fn run(
        &self,
        message: &mut Message,
        direction: Direction,
        text: InOutBuf<'_, '_, u8>,
        lengths: Option<Lengths>,
    ) {
        let lengths = lengths.map(Lengths::in_bits);
        match self.cipher.aes_encryption_keys() {
            Some(AesKeys(round_keys)) if self.hash_key.platform.has_instructions() => {
                let blocks = text.len().div_ceil(16) as u32;
                self.hash_key.platform.run(&mut Fused {
                    round_keys,
                    hash_key: &self.hash_key,
                    message,
                    direction,
                    text,
                    lengths,
                });
                message.blocks += blocks;
            }
            _ => self.run_in_turns(message, direction, text, lengths),
        }
    }

    /// The cipher and the hash take turns, on parts that stay in the nearest cache between the two.
    #[inline(never)]
    fn run_in_turns(
        &self,
        message: &mut Message,
        direction: Direction,
        mut text: InOutBuf<'_, '_, u8>,
        lengths: Option<u128>,
    ) {
        // This comes first because it is one long chain, which the CPU then overlaps with the text.
        let mut tag_mask = message.counter(0);
        if lengths.is_some() {
            encrypt_block(&self.cipher, &mut tag_mask);
        }
        while !text.is_empty() {
            let bytes = text.len().min(TURN_BYTES);
            let (mut part, rest) = text.split_at(bytes);
            if direction == Direction::Decrypt {
                self.hash_key.absorb(&mut message.hash, part.get_in());
            }
            self.add_key_stream(message, part.reborrow());
            if direction == Direction::Encrypt {
                self.hash_key.absorb(&mut message.hash, part.get_out());
            }
            text = rest;
        }
        if let Some(lengths) = lengths {
            self.hash_key
                .absorb(&mut message.hash, &lengths.to_be_bytes());
            let tag = u128::from_le_bytes(message.hash) ^ u128::from_be_bytes(tag_mask.0);
            message.hash = tag.to_be_bytes();
        }
    }

    fn add_key_stream(&self, message: &mut Message, mut text: InOutBuf<'_, '_, u8>) {
        if !message.counter_is_secret {
            // This counter starts at 2, so within the limit on the text it never wraps around.
            let first = message.counter(message.blocks + 1);
            message.blocks += text.len().div_ceil(16) as u32;
            return Ctr::inner_iv_init(&self.cipher, &first).apply_keystream_inout(text);
        }
        // The kernels of `Ctr` branch on where the counter carries, so a secret one goes through ECB.
        // A batch is the largest of any back end, or small where stack is scarce.
        const BATCH: usize = if cfg!(hadamix_compact) { 2 } else { 64 };
        let mut batch: [Block; BATCH] = array::from_fn(|_| Block::default());
        while !text.is_empty() {
            let bytes = text.len().min(16 * BATCH);
            let (part, rest) = text.split_at(bytes);
            let stream = &mut batch[..bytes.div_ceil(16)];
            stream.fill_with(|| message.next_counter());
            self.cipher.encrypting(InOutBuf::from(&mut *stream));
            let (blocks, mut tail) = part.into_chunks::<U16>();
            tail.xor_in2out(&stream[stream.len() - 1][..bytes % 16]);
            for (mut block, key) in blocks.into_iter().zip(&*stream) {
                block.xor_in2out(key);
            }
            text = rest;
        }
    }
}
