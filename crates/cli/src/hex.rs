//! Hex as people type and paste it.

use std::fmt;

use zeroize::Zeroizing;

/// A place in a text, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The character within the line.
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 1 {
            write!(f, "line {}, ", self.line)?;
        }
        write!(f, "column {}", self.column)
    }
}

/// Why a text is not hex. It never quotes the text, which may be a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A character that is neither a digit nor a separator.
    #[error("the character at {0} is not a hex digit")]
    NotHex(Position),
    /// The last digit of a group that has an odd number of them.
    #[error("odd number of hex digits: the one at {0} is only half a byte")]
    OddLength(Position),
}

/// Reads hex in either case.
///
/// White space, colons and commas may stand between bytes, and each group may start with `0x`.
/// `#` starts a comment, unless it is inside a word. Only a line break may split a byte, as
/// wrapped text has it.
///
/// ```
/// assert_eq!(hadamix::hex::decode("0xDEAD be:ef # two words")?, [0xde, 0xad, 0xbe, 0xef]);
/// assert!(hadamix::hex::decode("1:2").is_err());
/// # Ok::<(), hadamix::hex::Error>(())
/// ```
pub fn decode(text: &str) -> Result<Vec<u8>, Error> {
    let mut digits = Zeroizing::new(Vec::with_capacity(text.len()));
    let mut last_digit = Position { line: 1, column: 1 };
    for (content, line) in text.lines().zip(1..) {
        let content = without_comment(content).trim_end();
        let mut characters = content.chars().zip(1..).peekable();
        let mut starts_group = true;
        while let Some((character, column)) = characters.next() {
            let is_prefix = starts_group
                && character == '0'
                && characters
                    .next_if(|(next, _)| matches!(next, 'x' | 'X'))
                    .is_some();
            starts_group = character.is_whitespace() || matches!(character, ':' | ',');
            if is_prefix || starts_group {
                if digits.len() % 2 == 1 {
                    return Err(Error::OddLength(last_digit));
                }
            } else if character.is_ascii_hexdigit() {
                digits.push(character as u8);
                last_digit = Position { line, column };
            } else {
                return Err(Error::NotHex(Position { line, column }));
            }
        }
    }
    let mut bytes = vec![0; digits.len() / 2];
    ::hex::decode_to_slice(&*digits, &mut bytes).map_err(|_| Error::OddLength(last_digit))?;
    Ok(bytes)
}

/// `dead#beef` is a password or a slip, and must not pass for the two bytes before the `#`.
fn without_comment(line: &str) -> &str {
    match line.split_once('#') {
        Some((before, _)) if before.chars().last().is_none_or(char::is_whitespace) => before,
        _ => line,
    }
}

/// Writes a field of a report as one string of hex digits.
pub(crate) fn serialize<S: serde::Serializer>(
    bytes: &[u8],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&::hex::encode(bytes))
}
