//! Why GCM or XTS refuses its input.

use core::fmt;

/// Why GCM in pieces, or XTS, refuses its input. A call that is refused changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModeError {
    /// GCM's IV is empty, or has 2^61 bytes or more.
    IvLength,
    /// GCM has no tag of this many bytes.
    TagLength(usize),
    /// The text of one GCM message would pass 2^36 − 32 bytes.
    TextTooLong,
    /// The associated data of one GCM message would reach 2^61 bytes.
    AssociatedDataTooLong,
    /// Associated data was given after some of the text.
    AssociatedDataAfterText,
    /// The tag is not that of this key, IV, associated data and ciphertext.
    WrongTag,
    /// An XTS sector has this many bytes, and not from 16 to 2^24.
    SectorLength(usize),
}

impl fmt::Display for ModeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IvLength => f.write_str("an IV of GCM must have from 1 to 2^61 − 1 bytes; 12 is usual"),
            Self::TagLength(bytes) => {
                write!(f, "a tag of GCM must have 4, 8, or 12 to 16 bytes, not {bytes}")
            }
            Self::TextTooLong => f.write_str("one GCM message can have at most 2^36 − 32 bytes of text"),
            Self::AssociatedDataTooLong => {
                f.write_str("one GCM message can have at most 2^61 − 1 bytes of associated data")
            }
            Self::AssociatedDataAfterText => f.write_str("all associated data must come before the text"),
            Self::WrongTag => f.write_str(
                "the tag does not match: the message was altered, or the key, the IV or the associated data is wrong",
            ),
            Self::SectorLength(bytes) => {
                write!(f, "a sector of XTS must have from 16 bytes to 16 MiB, and this one has {bytes} bytes")
            }
        }
    }
}

impl core::error::Error for ModeError {}
