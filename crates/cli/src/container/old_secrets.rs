//! How versions up to 0.2.0 read keys and passphrases.
//!
//! Files are locked with what they read, so no result here may change. Use it only to decrypt.

use std::io::{Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use zeroize::Zeroizing;

use super::{Decryptor, Error, Secret};
use crate::text;

/// Reads a key or passphrase file as [`text::decode`] does. If that refuses the file, this guesses at
/// UTF-16 or Latin-1.
pub fn decode(bytes: &[u8]) -> Result<String, text::Error> {
    text::decode(bytes).or_else(|error| {
        let guess = Zeroizing::new(guess(bytes).ok_or(error)?);
        text::decode(guess.as_bytes())
    })
}

fn guess(bytes: &[u8]) -> Option<String> {
    let unmarked = |utf16: &'static Encoding| {
        Some(
            utf16
                .decode_without_bom_handling_and_without_replacement(bytes)?
                .into_owned(),
        )
    };
    match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => None,
        [1..=255, 0, ..] => unmarked(UTF_16LE),
        [0, 1..=255, ..] => unmarked(UTF_16BE),
        // ISO 8859-1 itself. The `Encoding` of that name is Windows-1252.
        _ => Some(encoding_rs::mem::decode_latin1(bytes).into_owned()),
    }
}

/// The passphrase that opens `file`, if the old prompt lost some of the keys that were typed to lock it.
///
/// `keys` are all the bytes that the terminal sent, and `line` is what they spell when none is lost.
pub fn lossy_passphrase(
    file: &Decryptor<impl Read + Send>,
    keys: Zeroizing<Vec<u8>>,
    line: &[u8],
) -> Result<Option<Zeroizing<String>>, Error> {
    if !file.has_verbatim_passphrase()
        && let Some(lossy) = as_prompted(keys)
        && lossy.as_bytes() != line
        && file.opens_with(Secret::Passphrase(&lossy))?
    {
        return Ok(Some(lossy));
    }
    Ok(None)
}

/// What the prompt made of `keys`. It dropped control characters and escape sequences, and took
/// up to four bytes at a time that were not UTF-8 for one U+FFFD.
///
/// Those bytes could include the Enter, which then had to be pressed again. The end of `keys` has
/// the same effect.
fn as_prompted(keys: Zeroizing<Vec<u8>>) -> Option<Zeroizing<String>> {
    let replay = rpassword::ConfigBuilder::new()
        .input_reader(Cursor::new(keys))
        .output_discard();
    let passphrase = rpassword::read_password_with_config(replay.build());
    passphrase.ok().map(Zeroizing::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guesses_never_change() {
        let cases: [(&[u8], &str); 6] = [
            (b"\x80\x92\x9f\xa0\xff", "\u{80}\u{92}\u{9f}\u{a0}ÿ"),
            (b"\xc3\xa9\xe9\r\n\x1a", "Ã©é\n"),
            (b"\xef\xbb\xbf\xe9", "ï»¿é"),
            (b"a\0\x16\x4e\r\0", "a世\n"),
            (b"\0a\xd8\x3d\xdd\x11", "a🔑"),
            (b"\xc3\xa9", "é"),
        ];
        for (bytes, expected) in cases {
            assert_eq!(decode(bytes).unwrap(), expected);
        }
        for refused in [&b"\xff\xfea"[..], b"a\0b", b"ab\0\xe9"] {
            assert!(decode(refused).is_err(), "{refused:x?}");
        }
    }
}
