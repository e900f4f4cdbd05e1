//! The keys of one file, and the chunks that they seal.

use argon2::{Algorithm, Argon2, Params, Version};
use hadamix_gf256::Backend;
use hkdf::Hkdf;
use hmac::{Hmac, KeyInit, Mac};
use poly1305::Poly1305;
use poly1305::universal_hash::UniversalHash;
use sha2::Sha256;
use subtle::ConstantTimeEq;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::header::{self, Cost, Header};
use super::{Error, KEY_SIZE, Secret};
use crate::mode::add_to_counter;
use crate::pipeline::Piece;
use crate::{Cipher, Direction, Mode, Options};

pub(super) const TAG_SIZE: usize = 16;

type Key = Zeroizing<[u8; KEY_SIZE]>;

pub(super) struct FileKeys {
    hkdf: Hkdf<Sha256>,
    header_mac: Hmac<Sha256>,
    cipher: Cipher,
    blocks_per_chunk: u128,
}

impl FileKeys {
    pub(super) fn derive(
        header: &Header,
        secret: Secret,
        backend: Option<Backend>,
    ) -> Result<Self, Error> {
        let master = match (secret, header.cost) {
            (Secret::Key(key), None) => Zeroizing::new(*key),
            (Secret::Passphrase(passphrase), Some(cost)) => {
                stretch(passphrase, header.salt(), cost)
                    .map_err(|error| Error::Stretch(error.to_string()))?
            }
            (Secret::Key(_), Some(_)) => return Err(Error::NeedsPassphrase),
            (Secret::Passphrase(_), None) => return Err(Error::NeedsKey),
        };
        // With the whole header as the salt, every key depends on every field.
        let hkdf = Hkdf::new(Some(&header.bytes), &*master);
        let header_mac = Hmac::new_from_slice(&*expand(&hkdf, &[b"hadamix v1 header"]))
            .expect("HMAC takes a key of any length")
            .chain_update(header.bytes);
        let options = Options {
            backend,
            ..Options::default()
        };
        let cipher = Cipher::new(
            header.cipher,
            &*expand(&hkdf, &[b"hadamix v1 cipher"]),
            options,
        )?;
        let blocks_per_chunk = (header.chunk_size / cipher.block_size()) as u128;
        Ok(Self {
            hkdf,
            header_mac,
            cipher,
            blocks_per_chunk,
        })
    }

    pub(super) fn header_tag(&self) -> [u8; header::TAG_SIZE] {
        self.header_mac.clone().finalize().into_bytes().into()
    }

    pub(super) fn check_header_tag(&self, tag: &[u8]) -> Result<(), Error> {
        self.header_mac
            .clone()
            .verify_slice(tag)
            .map_err(|_| Error::WrongSecret)
    }

    /// Encrypts a chunk, then appends its tag.
    pub(super) fn seal(&self, chunk: &mut Piece) {
        self.apply_key_stream(chunk);
        let tag = self.tag(chunk.index, chunk.is_last, &chunk.data);
        chunk.data.extend(tag);
    }

    /// Checks and removes a chunk's tag, and only then decrypts.
    pub(super) fn open(&self, chunk: &mut Piece) -> Result<(), Error> {
        let (ciphertext, tag) = chunk
            .data
            .split_last_chunk::<TAG_SIZE>()
            .ok_or(Error::Truncated)?;
        let fits = |is_last| bool::from(self.tag(chunk.index, is_last, ciphertext).ct_eq(tag));
        if !fits(chunk.is_last) {
            // A tag that fits the other mark shows a sound chunk with the file's end misplaced.
            return Err(match (chunk.is_last, fits(!chunk.is_last)) {
                (true, true) => Error::Truncated,
                (false, true) => Error::TrailingBytes,
                (true, false) => Error::BadLastChunk(chunk.index + 1),
                (false, false) => Error::BadChunk(chunk.index + 1),
            });
        }
        let length = ciphertext.len();
        chunk.data.truncate(length);
        self.apply_key_stream(chunk);
        Ok(())
    }

    fn apply_key_stream(&self, chunk: &mut Piece) {
        let mut counter = vec![0; self.cipher.block_size()];
        add_to_counter(
            &mut counter,
            u128::from(chunk.index) * self.blocks_per_chunk,
        );
        self.cipher
            .run(Mode::Ctr, Direction::Encrypt, &mut counter, &mut chunk.data);
    }

    /// Poly1305 needs a key per message. Taking it from HKDF, not from the key stream, keeps the
    /// file's integrity independent of a research cipher.
    fn tag(&self, index: u64, is_last: bool, ciphertext: &[u8]) -> [u8; TAG_SIZE] {
        let key = expand(
            &self.hkdf,
            &[b"hadamix v1 chunk", &index.to_be_bytes(), &[is_last.into()]],
        );
        // `update` takes four blocks at a time, and `compute_unpadded` only one.
        let (blocks, tail) = poly1305::Block::slice_as_chunks(ciphertext);
        let mut mac = Poly1305::new((&*key).into());
        mac.update(blocks);
        mac.compute_unpadded(tail).into()
    }
}

fn expand(hkdf: &Hkdf<Sha256>, info: &[&[u8]]) -> Key {
    let mut key = Key::default();
    hkdf.expand_multi_info(info, &mut *key)
        .expect("32 bytes are within HKDF's limit");
    key
}

fn stretch(passphrase: &str, salt: &[u8], cost: Cost) -> argon2::Result<Key> {
    // Systems differ in whether an accent is typed as a character of its own.
    let mut normalised = Zeroizing::new(String::with_capacity(4 * passphrase.len()));
    normalised.extend(passphrase.nfkc());
    let params = Params::new(
        cost.memory_kib,
        cost.passes,
        cost.lanes.into(),
        Some(KEY_SIZE),
    )?;
    let mut memory = Zeroizing::new(Vec::new());
    memory
        .try_reserve_exact(params.block_count())
        .map_err(|_| argon2::Error::OutOfMemory)?;
    memory.resize(params.block_count(), argon2::Block::default());
    let mut key = Key::default();
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params).hash_password_into_with_memory(
        normalised.as_bytes(),
        salt,
        &mut *key,
        &mut memory[..],
    )?;
    Ok(key)
}
