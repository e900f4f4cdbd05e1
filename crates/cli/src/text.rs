//! Small text files as editors and shells save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use zeroize::Zeroizing;

/// Why a small file could not be read. No message quotes the file's contents.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to open or read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is longer than the limit, in bytes.
    #[error("larger than the limit of {} for this kind of file", size(*.0))]
    TooLarge(usize),
    /// It holds zero bytes that are not part of UTF-16, or broken UTF-16.
    #[error("binary data, not text")]
    Binary,
}

fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}

/// Reads at most `limit` bytes, and fails as soon as there is one more.
pub fn read_bytes(source: impl Read, limit: usize) -> Result<Zeroizing<Vec<u8>>, Error> {
    // Key files fit the first allocation, so growing leaves no copy of a secret behind.
    let mut bytes = Zeroizing::new(Vec::with_capacity(limit.min(1 << 16) + 1));
    source
        .take((limit as u64).saturating_add(1))
        .read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(Error::TooLarge(limit));
    }
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes and [`decode`]s it.
pub fn read(path: &Path, limit: usize) -> Result<String, Error> {
    decode(&read_bytes(File::open(path)?, limit)?)
}

/// Turns UTF-8 or UTF-16, with or without a byte order mark, into text whose lines end in `\n`.
///
/// Anything else is read as Latin-1, so that an accent in a comment does no harm.
///
/// ```
/// assert_eq!(hadamix::text::decode(b"\xff\xfea\0\r\0\n\0")?, "a\n");
/// # Ok::<(), hadamix::text::Error>(())
/// ```
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let text = Zeroizing::new(match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    });
    if text.contains('\0') {
        return Err(Error::Binary);
    }
    // DOS programs end a file with Ctrl-Z, and files joined by `cat` have marks in the middle.
    let mut characters = text.trim_end_matches('\x1a').chars().peekable();
    let mut clean = String::with_capacity(text.len());
    while let Some(character) = characters.next() {
        match character {
            '\u{feff}' => {}
            '\r' if characters.peek() == Some(&'\n') => {}
            '\r' => clean.push('\n'),
            other => clean.push(other),
        }
    }
    Ok(clean)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err(Error::Binary);
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .map_err(|_| Error::Binary)
}
