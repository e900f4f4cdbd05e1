//! Why a map, a permutation or a layer cannot be made.

use core::fmt;

/// The most bits that a map acts on.
pub(super) const MAX_BITS: usize = 128;

/// Why a [`LinearMap`](super::LinearMap), a [`Permutation`](super::Permutation) or a
/// [`LinearLayer`](super::LinearLayer) cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named by their variant's text")]
pub enum LayerError {
    /// The map acts on `bits` bits, and not on 1 to [`LinearMap::MAX_BITS`](super::LinearMap::MAX_BITS).
    MapSize { bits: usize },
    /// Row or column `index`, from 0, has a bit set beyond the size of the matrix.
    NotSquare { index: usize },
    /// `bits` bits are no whole number of words of `word_bits` bits.
    WordBits { bits: usize, word_bits: usize },
    /// The map acts on `bits` bits, which are not 2, 4, 8 or 16 bytes.
    ColumnSize { bits: usize },
    /// The entries are in a field of this `degree`, so they are neither bits nor bytes.
    FieldDegree { degree: u32 },
    /// The map on `bits` bits has only this `rank`.
    Singular { rank: usize, bits: usize },
    /// The list has this `length`, and not 16.
    PermutationLength { length: usize },
    /// Entry `index` of the list, from 0, is not a number from 0 to 15.
    PermutationEntry { index: usize },
    /// The list has the byte `repeated` more than once, and lacks `missing`.
    PermutationRepeats { repeated: u8, missing: u8 },
}

impl fmt::Display for LayerError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MapSize { bits } => write!(
                f,
                "the matrix acts on {bits} bits; the size must be from 1 to {MAX_BITS} bits"
            ),
            Self::NotSquare { index } => write!(
                f,
                "the matrix is not square: row or column {index} has a bit beyond its size"
            ),
            Self::WordBits { bits, word_bits } => write!(
                f,
                "the matrix acts on {bits} bits, which do not divide into words of {word_bits}"
            ),
            Self::ColumnSize { bits } => {
                match (bits / 8, bits % 8) {
                    (1, 0) => f.write_str("the matrix acts on 1 byte")?,
                    (bytes, 0) => write!(f, "the matrix acts on {bytes} bytes")?,
                    _ => write!(f, "the matrix acts on {bits} bits")?,
                }
                f.write_str("; to tile the 16-byte state, its size must be 2, 4, 8 or 16 bytes")
            }
            Self::FieldDegree { degree } => write!(
                f,
                "the state holds bytes, not elements of GF(2^{degree}); \
                 use a polynomial of degree 8, or give the matrix in bits"
            ),
            Self::Singular { rank, bits } => write!(
                f,
                "the matrix is singular (rank {rank} on {bits} bits), so nothing could be \
                 decrypted; use an invertible one"
            ),
            Self::PermutationLength { length } => write!(
                f,
                "the list is no permutation of the 16 bytes: it has {length} entries"
            ),
            Self::PermutationEntry { index } => write!(
                f,
                "the list is no permutation of the 16 bytes: \
                 entry P{index} is not a decimal number from 0 to 15"
            ),
            Self::PermutationRepeats { repeated, missing } => write!(
                f,
                "the list is no permutation of the 16 bytes: it repeats {repeated} and lacks {missing}"
            ),
        }
    }
}

impl core::error::Error for LayerError {}
