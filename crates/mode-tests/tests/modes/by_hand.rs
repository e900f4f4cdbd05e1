//! The modes, written from their standards on top of any block function.

use falcon256::reference::Reference;
use involutory_aes::{Layer, reference};
use mode_tests::ghash_product;

type Encrypt = dyn Fn(&[u8]) -> Vec<u8>;

/// A keyed block function that shares no kernel with the cipher under test.
pub(crate) struct ByHand {
    pub(crate) block_size: usize,
    encrypt: Box<Encrypt>,
}

fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

fn number(block: &[u8]) -> u128 {
    let mut padded = [0; 16];
    padded[..block.len()].copy_from_slice(block);
    u128::from_be_bytes(padded)
}

impl ByHand {
    fn new<const N: usize>(encrypt: impl Fn([u8; N]) -> [u8; N] + 'static) -> Self {
        Self {
            block_size: N,
            encrypt: Box::new(move |block| encrypt(block.try_into().unwrap()).to_vec()),
        }
    }

    pub(crate) fn on_reference(layer: Layer, key: &[u8]) -> Self {
        let key = key.to_vec();
        Self::new(move |block| reference::encrypt(&layer, &key, block, |_, _, _| ()).unwrap())
    }

    pub(crate) fn on_falcon_reference(rounds: usize, key: &[u8]) -> Self {
        let reference = Reference::new(rounds, key, 8 * key.len()).unwrap();
        Self::new(move |block| reference.encrypt(block, |_, _, _| ()))
    }

    /// On another crate's cipher.
    pub(crate) fn on_peer<C>(key: &[u8]) -> Self
    where
        C: aes::cipher::KeyInit + aes::cipher::BlockCipherEncrypt + 'static,
    {
        let peer = C::new_from_slice(key).unwrap();
        Self::new(move |mut block: [u8; 16]| {
            peer.encrypt_block((&mut block[..]).try_into().unwrap());
            block
        })
    }

    /// Runs `step(chaining value, block of text) -> block of output` over `text`.
    fn chain(
        &self,
        iv: &[u8],
        text: &[u8],
        mut step: impl FnMut(&mut Vec<u8>, &[u8]) -> Vec<u8>,
    ) -> Vec<u8> {
        let mut chained = iv.to_vec();
        let blocks = text.chunks(self.block_size);
        blocks.flat_map(|block| step(&mut chained, block)).collect()
    }

    fn cbc_unpadded(&self, iv: &[u8], text: &[u8]) -> Vec<u8> {
        self.chain(iv, text, |previous, block| {
            *previous = (self.encrypt)(&xor(previous, block));
            previous.clone()
        })
    }

    /// With PKCS #7 padding.
    pub(crate) fn cbc(&self, iv: &[u8], text: &[u8]) -> Vec<u8> {
        let padding = self.block_size - text.len() % self.block_size;
        self.cbc_unpadded(iv, &[text, &vec![padding as u8; padding]].concat())
    }

    /// The counter is the last 16 bytes, big-endian.
    pub(crate) fn ctr(&self, iv: &[u8], text: &[u8]) -> Vec<u8> {
        self.chain(iv, text, |counter, block| {
            let output = xor(block, &(self.encrypt)(counter));
            let low = counter.last_chunk_mut().unwrap();
            *low = u128::from_be_bytes(*low).wrapping_add(1).to_be_bytes();
            output
        })
    }

    pub(crate) fn cfb(&self, iv: &[u8], text: &[u8]) -> Vec<u8> {
        self.chain(iv, text, |previous, block| {
            *previous = xor(block, &(self.encrypt)(previous));
            previous.clone()
        })
    }

    pub(crate) fn ofb(&self, iv: &[u8], text: &[u8]) -> Vec<u8> {
        self.chain(iv, text, |stream, block| {
            *stream = (self.encrypt)(stream);
            xor(block, stream)
        })
    }

    /// Times x, modulo x^128 + x^7 + x^2 + x + 1 or x^256 + x^10 + x^5 + x^2 + 1.
    fn double(block: &[u8]) -> Vec<u8> {
        let carry = |i: usize| block.get(i).map_or(0, |byte| byte >> 7);
        let shifted = (0..block.len()).map(|i| (block[i] << 1) | carry(i + 1));
        let low_terms = if block.len() == 16 {
            [0, 0x87]
        } else {
            [4, 0x25]
        };
        let mut reduction = vec![0; block.len() - 2];
        reduction.extend(low_terms.map(|byte| byte * carry(0)));
        xor(&shifted.collect::<Vec<_>>(), &reduction)
    }

    /// SP 800-38B.
    pub(crate) fn cmac(&self, text: &[u8]) -> Vec<u8> {
        let zero = vec![0; self.block_size];
        let mut subkey = Self::double(&(self.encrypt)(&zero));
        let mut text = text.to_vec();
        if text.is_empty() || !text.len().is_multiple_of(self.block_size) {
            subkey = Self::double(&subkey);
            text.push(0x80);
            text.resize(text.len().next_multiple_of(self.block_size), 0);
        }
        let last = text.len() - self.block_size;
        let masked = [&text[..last], &xor(&text[last..], &subkey)].concat();
        self.cbc_unpadded(&zero, &masked).split_off(last)
    }

    /// CMAC after a block that holds the number `part`.
    pub(crate) fn omac(&self, part: u8, text: &[u8]) -> Vec<u8> {
        self.cmac(&[&vec![0; self.block_size - 1], &[part][..], text].concat())
    }

    /// EAX, whose counter is the whole block: the ciphertext, then a whole tag.
    pub(crate) fn eax(&self, nonce: &[u8], associated: &[u8], text: &[u8]) -> Vec<u8> {
        let first = self.omac(0, nonce);
        let encrypted = self.chain(&first, text, |counter, block| {
            let output = xor(block, &(self.encrypt)(counter));
            for byte in counter.iter_mut().rev() {
                *byte = byte.wrapping_add(1);
                if *byte != 0 {
                    break;
                }
            }
            output
        });
        let sum = xor(&self.omac(1, associated), &self.omac(2, &encrypted));
        [encrypted, xor(&first, &sum)].concat()
    }

    /// The nonce of one block for which EAX's first counter is the block that `decrypted` encrypts to.
    pub(crate) fn eax_nonce_for(&self, decrypted: &[u8]) -> Vec<u8> {
        let after_zeros = (self.encrypt)(&vec![0; self.block_size]);
        xor(&xor(decrypted, &after_zeros), &Self::double(&after_zeros))
    }

    /// SP 800-38D with a 96-bit nonce: the ciphertext, then the tag.
    pub(crate) fn gcm(&self, nonce: &[u8], associated: &[u8], text: &[u8]) -> Vec<u8> {
        let counter = |count: u32| [nonce, &count.to_be_bytes()].concat();
        let encrypted = self.ctr(&counter(2), text);
        let hash_key = number(&(self.encrypt)(&[0; 16]));
        let lengths = ((8 * associated.len() as u128) << 64) | (8 * text.len() as u128);
        let blocks = associated.chunks(16).chain(encrypted.chunks(16));
        let blocks = blocks.map(number).chain([lengths]);
        let hash = blocks.fold(0, |hash, block| ghash_product(hash ^ block, hash_key));
        [encrypted, self.ctr(&counter(1), &hash.to_be_bytes())].concat()
    }

    /// IEEE 1619, with ciphertext stealing.
    pub(crate) fn xts(&self, tweak_cipher: &Self, sector: &[u8], text: &[u8]) -> Vec<u8> {
        let mut tweak = (tweak_cipher.encrypt)(sector);
        let mut next = |block: &[u8]| {
            let output = xor(&(self.encrypt)(&xor(block, &tweak)), &tweak);
            // The tweak is little-endian.
            tweak.reverse();
            tweak = Self::double(&tweak);
            tweak.reverse();
            output
        };
        let (whole, rest) = text.split_at(text.len() / 16 * 16);
        let mut output: Vec<u8> = whole.chunks(16).flat_map(&mut next).collect();
        if !rest.is_empty() {
            let last = output.split_off(whole.len() - 16);
            output.extend(next(&[rest, &last[rest.len()..]].concat()));
            output.extend(&last[..rest.len()]);
        }
        output
    }
}
