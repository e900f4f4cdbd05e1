//! The authenticated file format of `hadamix encrypt`.
//!
//! ```
//! use hadamix::container::{Decryptor, Encryptor, Secret};
//!
//! let secret = Secret::Key(&[7; 32]);
//! let mut file = Vec::new();
//! Encryptor::new("aes".parse()?, secret, None)?.run(&b"attack at dawn"[..], &mut file)?;
//!
//! let mut plaintext = Vec::new();
//! Decryptor::new(&file[..])?.run(secret, None, &mut plaintext)?;
//! assert_eq!(plaintext, b"attack at dawn");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Any change to a file fails a tag, whatever the cipher. The plaintext's length, the cipher and the
//! kind of secret are visible, and one whole file can be swapped for another under the same secret.
//! The format has had no outside review.
//!
//! # The format, version 1
//!
//! A file is a header of 84 bytes, and then chunks. Numbers are big-endian, and `||` joins bytes.
//!
//! | Offset | Bytes | Field |
//! |---|---|---|
//! | 0 | 8 | `HADAMIX` in ASCII, and the version, 1 |
//! | 8 | 1 | The cipher: 1 `aes`, 2 `scheme1`, 3 `scheme2-shift`, 4 `scheme3`, 5 `scheme3-mds`, 6 `falcon` |
//! | 9 | 1 | b, from 6 to 20: a chunk has 2^b bytes of plaintext |
//! | 10 | 1 | 0 for a key, 1 for a passphrase |
//! | 11 | 1 + 4 + 4 | Argon2id's lanes, memory in KiB, and passes; zeros with a key |
//! | 20 | 32 | A random salt; see also [`Decryptor::has_verbatim_passphrase`] |
//! | 52 | 32 | The header's tag |
//!
//! `fields` is the header without its tag. `master` is the key, or else 32 bytes of Argon2id, version
//! 0x13, of the salt and the passphrase as UTF-8 in the normal form NFKC. HKDF and HMAC use SHA-256,
//! and every key has 32 bytes.
//!
//! ```text
//! prk          = HKDF-Extract(salt = fields, input = master)
//! header tag   = HMAC(HKDF-Expand(prk, "hadamix v1 header"), fields)
//! cipher_key   = HKDF-Expand(prk, "hadamix v1 cipher")
//! chunk_key(i) = HKDF-Expand(prk, "hadamix v1 chunk" || i || last)
//! chunk i      = its ciphertext || Poly1305(chunk_key(i), its ciphertext)
//! ```
//!
//! `i` counts from 0, in 8 bytes. `last` is the byte 1 for the last chunk, and 0 for the others. The
//! ciphertext is the plaintext in counter mode under `cipher_key`, with a counter of one whole block
//! that starts at 0 and runs on through the chunks. Only the last chunk may be short, and it is empty
//! only if the plaintext is.

mod header;
mod keys;
pub mod old_secrets;
mod passphrase;

use std::io::{Read, Write};

use hadamix_gf256::Backend;
use zeroize::Zeroizing;

use crate::pipeline::{Pipeline, fill};
use crate::{CipherError, CipherName, OnFailure, StreamError};
pub(crate) use header::SIGNATURE;
use header::{Cost, Header};
use keys::{FileKeys, TAG_SIZE};
use passphrase::VERBATIM_MARK;
pub use passphrase::check_passphrase;

/// The length of a key, in bytes.
pub const KEY_SIZE: usize = 32;

/// What a file is locked with.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Secret<'a> {
    /// A uniformly random key, such as [`generate_key`] makes.
    Key(&'a [u8; KEY_SIZE]),
    /// A passphrase, which Argon2id stretches.
    Passphrase(&'a str),
}

/// Why a file cannot be written or read. Chunks count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The cipher is too weak for counter mode.
    #[error(
        "{0} cannot protect a file: parts of its block never mix, so counter mode leaks part of the plaintext"
    )]
    WeakCipher(CipherName),
    /// The cipher could not be set up, as when the CPU lacks the back end.
    #[error(transparent)]
    Cipher(#[from] CipherError),
    /// The system gave no random bytes.
    #[error("the system's random generator failed: {0}")]
    Random(String),
    /// Argon2id could not run, as when memory is short.
    #[error("cannot stretch the passphrase: {0}")]
    Stretch(String),
    /// The passphrase to encrypt with is empty.
    #[error("the passphrase is empty")]
    EmptyPassphrase,
    /// The passphrase to encrypt with has the named flaw. See [`check_passphrase`].
    #[error("the passphrase {0}")]
    UntypablePassphrase(&'static str),
    /// The file does not start with the format's signature.
    #[error("not a file that `hadamix encrypt` wrote")]
    NotThisFormat,
    /// The signature is there, but as text in the named encoding.
    #[error("an encrypted file that was re-encoded as {0}, as PowerShell's `>` does")]
    Reencoded(&'static str),
    /// A header field has a value that this version does not know.
    #[error(
        "the header has an unknown {field} ({value}): the file is damaged, or from a newer version"
    )]
    Unknown {
        /// The field's name.
        field: &'static str,
        /// Its value.
        value: u8,
    },
    /// The header asks for more work than a reader accepts, or for less than Argon2id allows.
    #[error(
        "the header asks for a passphrase cost that is out of range: {memory_kib} KiB, {passes} passes, {lanes} lanes"
    )]
    Cost {
        /// The memory.
        memory_kib: u32,
        /// The passes over it.
        passes: u32,
        /// The lanes.
        lanes: u8,
    },
    /// A key was given for a file locked with a passphrase.
    #[error("the file was encrypted with a passphrase, not a key")]
    NeedsPassphrase,
    /// A passphrase was given for a file locked with a key.
    #[error("the file was encrypted with a key, not a passphrase")]
    NeedsKey,
    /// The header's tag is wrong, which a wrong secret and a damaged header both cause.
    #[error("wrong key or passphrase, or a damaged header")]
    WrongSecret,
    /// The file ends before its last chunk.
    #[error("the file is cut short")]
    Truncated,
    /// Something follows the last chunk.
    #[error("the file has extra bytes after its end")]
    TrailingBytes,
    /// A chunk before the end has a wrong tag.
    #[error("chunk {0} fails authentication: the file was damaged or altered")]
    BadChunk(u64),
    /// The final chunk has a wrong tag, which a cut or an addition also causes.
    #[error(
        "chunk {0}, the last, fails authentication: the file was cut short, extended or altered"
    )]
    BadLastChunk(u64),
}

/// A new key from the system's random generator.
pub fn generate_key() -> Result<Zeroizing<[u8; KEY_SIZE]>, Error> {
    let mut key = Zeroizing::new([0; KEY_SIZE]);
    getrandom::fill(&mut *key).map_err(|error| Error::Random(error.to_string()))?;
    Ok(key)
}

/// Fails for a cipher that the format refuses, before any secret is needed.
pub fn check_cipher(cipher: CipherName) -> Result<(), Error> {
    header::cipher_id(cipher).map(drop)
}

/// Writes one encrypted file. Writing consumes it, because the keys of a file must never encrypt another.
pub struct Encryptor {
    header: Header,
    keys: FileKeys,
}

impl Encryptor {
    /// Draws a salt and derives the file's keys. Without a `backend`, the fastest is used.
    ///
    /// A passphrase must pass [`check_passphrase`].
    pub fn new(
        cipher: CipherName,
        secret: Secret,
        backend: Option<Backend>,
    ) -> Result<Self, Error> {
        let mut salt = *generate_key()?;
        let cost = match secret {
            Secret::Key(_) => None,
            Secret::Passphrase(passphrase) => {
                check_passphrase(passphrase)?;
                salt[KEY_SIZE - VERBATIM_MARK.len()..].copy_from_slice(VERBATIM_MARK);
                Some(Cost::DEFAULT)
            }
        };
        let header = Header::new(cipher, cost, salt)?;
        Ok(Self {
            keys: FileKeys::derive(&header, secret, backend)?,
            header,
        })
    }

    /// Encrypts all of `input`, on every core and in a few MiB of memory.
    pub fn run(
        self,
        mut input: impl Read + Send,
        mut output: impl Write,
    ) -> Result<(), StreamError<Error>> {
        self.run_reporting(&mut input, &mut output, &|error| error)
    }

    /// Does what [`run`](Self::run) does, and calls `on_failure` as soon as anything fails, even while
    /// the input is stalled.
    #[doc(hidden)]
    pub fn run_reporting(
        self,
        input: &mut (dyn Read + Send),
        output: &mut dyn Write,
        on_failure: OnFailure<Error>,
    ) -> Result<(), StreamError<Error>> {
        let start = [&self.header.bytes[..], &self.keys.header_tag()].concat();
        output.write_all(&start).map_err(StreamError::Write)?;
        let pipeline = Pipeline {
            piece_size: self.header.chunk_size,
            parallel: true,
        };
        pipeline.run(
            input,
            output,
            on_failure,
            |_| (),
            |(), chunk| {
                self.keys.seal(chunk);
                Ok(())
            },
        )
    }
}

/// Reads one file.
pub struct Decryptor<R> {
    input: R,
    header: Header,
    header_tag: [u8; header::TAG_SIZE],
}

impl<R: Read + Send> Decryptor<R> {
    /// Reads the header from `input`. A header that is malformed, or that asks for too much memory or
    /// time, is refused before any work is done.
    pub fn new(mut input: R) -> Result<Self, StreamError<Error>> {
        let mut start = [0; header::SIZE + header::TAG_SIZE];
        let length =
            fill(&mut input, &mut start, header::may_be_signed).map_err(StreamError::Read)?;
        let (header, header_tag) = Header::parse(&start[..length]).map_err(StreamError::Data)?;
        Ok(Self {
            input,
            header,
            header_tag,
        })
    }

    /// The cipher that the header names. Only [`run`](Self::run) authenticates it.
    pub fn cipher(&self) -> CipherName {
        self.header.cipher
    }

    /// Whether the header says that the file is locked with a passphrase.
    pub fn needs_passphrase(&self) -> bool {
        self.header.cost.is_some()
    }

    /// Whether the file is marked as locked with exactly the passphrase that its owner gave. The mark
    /// is the word `verbatim` at the end of the salt.
    ///
    /// Any other file may come from version 0.2.0 or earlier, whose prompt lost some keys.
    pub fn has_verbatim_passphrase(&self) -> bool {
        self.needs_passphrase() && self.header.salt().ends_with(VERBATIM_MARK)
    }

    /// Whether `secret` is the file's. A passphrase is stretched for this, as it is in [`run`](Self::run).
    pub fn opens_with(&self, secret: Secret) -> Result<bool, Error> {
        let keys = FileKeys::derive(&self.header, secret, None)?;
        Ok(keys.check_header_tag(&self.header_tag).is_ok())
    }

    /// Decrypts the file. Each chunk is authenticated before it is written.
    ///
    /// After an error, `output` holds a genuine but incomplete start of the plaintext.
    pub fn run(
        self,
        secret: Secret,
        backend: Option<Backend>,
        mut output: impl Write,
    ) -> Result<(), StreamError<Error>> {
        self.run_reporting(secret, backend, &mut output, &|error| error)
    }

    /// Does what [`run`](Self::run) does, and calls `on_failure` as soon as anything fails, even while
    /// the input is stalled.
    #[doc(hidden)]
    pub fn run_reporting(
        mut self,
        secret: Secret,
        backend: Option<Backend>,
        output: &mut dyn Write,
        on_failure: OnFailure<Error>,
    ) -> Result<(), StreamError<Error>> {
        let keys = FileKeys::derive(&self.header, secret, backend).map_err(StreamError::Data)?;
        keys.check_header_tag(&self.header_tag)
            .map_err(StreamError::Data)?;
        let pipeline = Pipeline {
            piece_size: self.header.chunk_size + TAG_SIZE,
            parallel: true,
        };
        pipeline.run(
            &mut self.input,
            output,
            on_failure,
            |_| (),
            |(), chunk| keys.open(chunk),
        )
    }
}

/// Encrypts with a fixed salt and `2^chunk_bits`-byte chunks, so that small files have many.
///
/// For tests and fuzzing only: a repeated salt repeats the key stream.
#[doc(hidden)]
pub fn encrypt_for_tests(
    cipher: CipherName,
    key: &[u8; KEY_SIZE],
    chunk_bits: u8,
    plaintext: &[u8],
) -> Result<Vec<u8>, StreamError<Error>> {
    let header = Header::with_chunk_bits(cipher, None, [0; 32], chunk_bits);
    let header = header.map_err(StreamError::Data)?;
    let keys = FileKeys::derive(&header, Secret::Key(key), None).map_err(StreamError::Data)?;
    let mut file = Vec::new();
    Encryptor { header, keys }.run(plaintext, &mut file)?;
    Ok(file)
}
