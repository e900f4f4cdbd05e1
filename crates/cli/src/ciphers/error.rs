//! Why a cipher cannot be made.

use super::CipherName;

/// Why a cipher cannot be made. No message quotes a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CipherError {
    /// No cipher has that name.
    #[error("unknown cipher; choose one of {}", CipherName::all().map(CipherName::name).collect::<Vec<_>>().join(", "))]
    UnknownName,
    /// A cipher of the AES family refused the key, the matrix or the back end.
    #[error(transparent)]
    Aes(#[from] involutory_aes::Error),
    /// FALCON refused the key, the rounds or the back end.
    #[error(transparent)]
    Falcon(#[from] falcon256::Error),
    /// The key is empty, and the options do not say that it should be.
    #[error("the key is empty")]
    EmptyKey,
    /// The stated key length does not suit the AES family, or is not that of the key.
    #[error(
        "a key length of {0} bits does not fit: it must be 128, 192 or 256, and that of the key"
    )]
    KeyBits(usize),
    /// Rounds were given for the AES family.
    #[error("only falcon takes a number of rounds")]
    FixedRounds,
    /// The matrix is over the field of this polynomial.
    #[error(
        "the matrix is over the field of {0:#x}, and the cipher's S-box and keys over that of 0x11b"
    )]
    MatrixField(u16),
    /// The matrix is neither an involutory Hadamard matrix nor that of AES with ShiftRows.
    #[error("the matrix is not a Hadamard matrix, so the cipher cannot run it")]
    NotHadamard,
}
