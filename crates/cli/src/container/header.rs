//! The fixed-size header.

use std::ops::{Range, RangeInclusive};

use super::Error;
use crate::{Cipher, CipherName, Options};

pub(crate) const SIGNATURE: &[u8] = b"HADAMIX";
/// How the signature starts once a shell has taken the file for text, and saved it so.
const REENCODED_SIGNATURES: [(&[u8], &str); 3] = [
    (b"\xff\xfeH\0A\0D\0A\0M\0I\0X\0", "UTF-16"),
    (b"\xfe\xff\0H\0A\0D\0A\0M\0I\0X", "UTF-16"),
    (b"\xef\xbb\xbfHADAMIX", "UTF-8"),
];
const VERSION: u8 = 1;

// Where the fields are.
const VERSION_AT: usize = 7;
const CIPHER_AT: usize = 8;
const CHUNK_BITS_AT: usize = 9;
const SECRET_KIND_AT: usize = 10;
const COST_AT: Range<usize> = 11..20;
const SALT_AT: Range<usize> = 20..SIZE;

/// The size without the tag.
pub(super) const SIZE: usize = 52;
pub(super) const TAG_SIZE: usize = 32;

/// The number of each cipher in a file. A number is never changed or used twice.
const CIPHER_NUMBERS: [(&str, u8); 7] = [
    ("scheme2", 0),
    ("aes", 1),
    ("scheme1", 2),
    ("scheme2-shift", 3),
    ("scheme3", 4),
    ("scheme3-mds", 5),
    ("falcon", 6),
];

const CHUNK_BITS: RangeInclusive<u8> = 6..=20;
const DEFAULT_CHUNK_BITS: u8 = 18;

/// The parameters of Argon2id.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub(super) lanes: u8,
    pub(super) memory_kib: u32,
    pub(super) passes: u32,
}

impl Cost {
    /// The second recommended setting of RFC 9106.
    pub(super) const DEFAULT: Self = Self {
        lanes: 4,
        memory_kib: 64 << 10,
        passes: 3,
    };
    const MOST_LANES: u8 = 16;
    const MOST_PASSES: u32 = 16;
    const MOST_MEMORY_KIB: u32 = 1 << 20;
    /// The most work that a reader accepts, as memory times passes. It takes a few seconds.
    const MOST_WORK_KIB: u32 = 3 << 20;

    fn parse([lanes, m0, m1, m2, m3, passes @ ..]: [u8; 9]) -> Result<Self, Error> {
        let memory_kib = u32::from_be_bytes([m0, m1, m2, m3]);
        let passes = u32::from_be_bytes(passes);
        let acceptable = (1..=Self::MOST_LANES).contains(&lanes)
            && (1..=Self::MOST_PASSES).contains(&passes)
            && (8 * u32::from(lanes)..=Self::MOST_MEMORY_KIB).contains(&memory_kib)
            && memory_kib * passes <= Self::MOST_WORK_KIB;
        if !acceptable {
            return Err(Error::Cost {
                memory_kib,
                passes,
                lanes,
            });
        }
        Ok(Self {
            lanes,
            memory_kib,
            passes,
        })
    }

    fn to_bytes(self) -> Vec<u8> {
        [
            &[self.lanes][..],
            &self.memory_kib.to_be_bytes(),
            &self.passes.to_be_bytes(),
        ]
        .concat()
    }
}

pub(super) struct Header {
    pub(super) bytes: [u8; SIZE],
    pub(super) cipher: CipherName,
    pub(super) chunk_size: usize,
    /// `None` if the file is locked with a key.
    pub(super) cost: Option<Cost>,
}

fn number_of(cipher: CipherName) -> u8 {
    let entry = CIPHER_NUMBERS.iter().find(|entry| entry.0 == cipher.name());
    entry.expect("every built-in cipher has a number").1
}

/// The number of a cipher that is fit for counter mode.
pub(super) fn cipher_id(cipher: CipherName) -> Result<u8, Error> {
    if Cipher::new_weak(cipher, &[0; 32], Options::default())?.reaches_full_diffusion() {
        Ok(number_of(cipher))
    } else {
        Err(Error::WeakCipher(cipher))
    }
}

/// Whether the first bytes of a file are, or may yet become, a signature in any form.
pub(super) fn may_be_signed(start: &[u8]) -> bool {
    let reencoded = REENCODED_SIGNATURES.map(|(signature, _)| signature);
    agree(start, SIGNATURE) || reencoded.iter().any(|signature| agree(start, signature))
}

/// Whether the shorter of two strings of bytes is the start of the longer.
fn agree(a: &[u8], b: &[u8]) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

impl Header {
    pub(super) fn new(
        cipher: CipherName,
        cost: Option<Cost>,
        salt: [u8; 32],
    ) -> Result<Self, Error> {
        Self::with_chunk_bits(cipher, cost, salt, DEFAULT_CHUNK_BITS)
    }

    pub(super) fn with_chunk_bits(
        cipher: CipherName,
        cost: Option<Cost>,
        salt: [u8; 32],
        chunk_bits: u8,
    ) -> Result<Self, Error> {
        let mut bytes = [0; SIZE];
        bytes[..VERSION_AT].copy_from_slice(SIGNATURE);
        bytes[VERSION_AT] = VERSION;
        bytes[CIPHER_AT] = cipher_id(cipher)?;
        bytes[CHUNK_BITS_AT] = chunk_bits;
        if let Some(cost) = cost {
            bytes[SECRET_KIND_AT] = 1;
            bytes[COST_AT].copy_from_slice(&cost.to_bytes());
        }
        bytes[SALT_AT].copy_from_slice(&salt);
        // Going through the reader's checks means that no unreadable file is ever written.
        Self::from_bytes(bytes)
    }

    /// Splits the start of a file into its header and the header's tag.
    pub(super) fn parse(start: &[u8]) -> Result<(Self, [u8; TAG_SIZE]), Error> {
        if !agree(start, SIGNATURE) {
            let found = REENCODED_SIGNATURES
                .iter()
                .find(|(signature, _)| start.starts_with(signature));
            return Err(found.map_or(Error::NotThisFormat, |(_, name)| Error::Reencoded(name)));
        }
        if let Some(&version) = start.get(VERSION_AT).filter(|&&version| version != VERSION) {
            return Err(Error::Unknown {
                field: "version",
                value: version,
            });
        }
        let (bytes, rest) = start.split_first_chunk().ok_or(Error::Truncated)?;
        let tag = rest.first_chunk().ok_or(Error::Truncated)?;
        Ok((Self::from_bytes(*bytes)?, *tag))
    }

    fn from_bytes(bytes: [u8; SIZE]) -> Result<Self, Error> {
        let unknown = |field, at: usize| Error::Unknown {
            field,
            value: bytes[at],
        };
        let cipher = CipherName::all()
            .find(|&cipher| number_of(cipher) == bytes[CIPHER_AT] && cipher_id(cipher).is_ok())
            .ok_or_else(|| unknown("cipher", CIPHER_AT))?;
        if !CHUNK_BITS.contains(&bytes[CHUNK_BITS_AT]) {
            return Err(unknown("chunk size", CHUNK_BITS_AT));
        }
        let cost_bytes = std::array::from_fn(|i| bytes[COST_AT][i]);
        let cost = match bytes[SECRET_KIND_AT] {
            0 => None,
            1 => Some(Cost::parse(cost_bytes)?),
            _ => return Err(unknown("kind of secret", SECRET_KIND_AT)),
        };
        Ok(Self {
            bytes,
            cipher,
            chunk_size: 1 << bytes[CHUNK_BITS_AT],
            cost,
        })
    }

    pub(super) fn salt(&self) -> &[u8] {
        &self.bytes[SALT_AT]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_two_ciphers_share_a_number() {
        let numbers: BTreeSet<u8> = CipherName::all().map(number_of).collect();
        assert_eq!(numbers.len(), CipherName::all().count());
    }
}
