//! The names of the ciphers.

use std::fmt;

use involutory_aes::Scheme;

/// One of the built-in ciphers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CipherName {
    /// Standard AES, or a variant of it with another matrix.
    Aes(Scheme),
    /// FALCON.
    Falcon,
}

impl CipherName {
    /// What reports call AES with a layer of the user's own.
    pub const CUSTOM: &str = "custom";

    /// Every cipher.
    pub fn all() -> impl Iterator<Item = Self> {
        Scheme::ALL
            .iter()
            .copied()
            .map(Self::Aes)
            .chain([Self::Falcon])
    }

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aes(scheme) => scheme.name(),
            Self::Falcon => "falcon",
        }
    }

    /// The size of a block, in bytes.
    pub fn block_size(self) -> usize {
        match self {
            Self::Aes(_) => size_of::<involutory_aes::Block>(),
            Self::Falcon => size_of::<falcon256::Block>(),
        }
    }

    /// Whether this is standard AES. The others are for research, not for real secrets.
    pub fn is_standard(self) -> bool {
        self == Self::Aes(Scheme::Aes)
    }
}

impl fmt::Display for CipherName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
