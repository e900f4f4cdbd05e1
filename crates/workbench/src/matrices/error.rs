//! What can be wrong with a field, a matrix or its text.

use std::fmt;

use super::{Field, Minor, Remark};
use hadamix_gf256::LayerError;

/// The most rows of a matrix.
pub(super) const MAX_SIZE: usize = 256;

/// Why a field, a matrix or a request was not accepted. Lines, rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named by their variant's text")]
pub enum Error {
    /// `text` is neither a number nor a sum of powers of one letter.
    NotAPolynomial { text: String },
    /// The degree of the polynomial is not 1 to 8.
    PolynomialDegree,
    /// A bare number is the polynomial of `first` in one radix, and of `second` in another.
    AmbiguousPolynomial { first: Field, second: Field },
    /// `factor` divides `polynomial`.
    ReduciblePolynomial { polynomial: u16, factor: u16 },
    /// There are no entries.
    Empty,
    /// `entry` is too large for `field`.
    OutsideField {
        row: usize,
        column: usize,
        entry: u8,
        field: Field,
    },
    /// There are `rows` rows, and `row` has another `length`.
    NotSquare {
        rows: usize,
        row: usize,
        length: usize,
    },
    /// `size` is above [`DynMatrix::MAX_SIZE`](super::DynMatrix::MAX_SIZE).
    TooLarge { size: usize },
    /// A Hadamard row's `length` is not a power of two.
    HadamardLength { length: usize },
    /// `size` is above 16 and no structure settles the branch numbers. If a `singular_minor` was
    /// easy to find, the matrix is at least known not to be MDS.
    Unprovable {
        size: usize,
        singular_minor: Option<Minor>,
    },
    /// The search was asked for a `size` other than 4, 8 or 16.
    SearchSize { size: usize },
    /// `field` has too few elements for the search at this `size`.
    FieldTooSmall { field: Field, size: usize },
    /// `text` cannot name a generator.
    NotAGenerator { text: String },
    /// Something in the text has no meaning where it stands, or more than one.
    Syntax(Box<Remark>),
    /// A matrix over words has an entry other than 0 and 1.
    NotBinary,
    /// The matrix does not divide into words.
    Layer(LayerError),
    /// There are more than 8 `words` of `word_bits` bits, and the matrix is not one over a field.
    UnprovableWords { words: usize, word_bits: usize },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAPolynomial { text } => {
                write!(
                    f,
                    "{text:?} is not a polynomial; write it like 0x11b or x^8+x^4+x^3+x+1"
                )
            }
            Self::PolynomialDegree => f.write_str(
                "the polynomial is not of degree 1 to 8, and fields above GF(2^8) are not \
                 supported; give it with its leading term, like 0x11b, 0x13, or 0x3 for GF(2)",
            ),
            Self::AmbiguousPolynomial { first, second } => write!(
                f,
                "the number is irreducible in two radices; write {:#x} or {:#x}",
                first.polynomial(),
                second.polynomial()
            ),
            Self::NotAGenerator { text } => write!(
                f,
                "{text:?} cannot name a generator; give a letter or a short word, like a or alpha"
            ),
            Self::NotBinary => f.write_str("a matrix over words must have only 0 and 1 as entries"),
            Self::Layer(error) => error.fmt(f),
            Self::UnprovableWords { words, word_bits } => write!(
                f,
                "{words}x{words} words of {word_bits} bits have too many blocks to examine; above \
                 8x8 words, a matrix is proved only if it is one over a GF(2^m) written out in bits"
            ),
            Self::Syntax(remark) => remark.fmt(f),
            Self::ReduciblePolynomial { polynomial, factor } => write!(
                f,
                "the polynomial {polynomial:#x} is reducible ({factor:#x} divides it), so it makes \
                 no field; give an irreducible one with its leading term, like 0x11b or 0x13"
            ),
            Self::Empty => f.write_str(
                "no matrix found; give its rows, had(...), circ(...), an XOR program or a cipher's name",
            ),
            Self::OutsideField {
                row,
                column,
                entry,
                field,
            } => write!(
                f,
                "row {row}, column {column}: the entry {entry:#04x} is outside {field}, \
                 whose largest element is {:#x}",
                field.max_element()
            ),
            Self::NotSquare { rows, row, length } => write!(
                f,
                "the matrix is not square: it has {rows} rows, and row {row} has length {length}"
            ),
            Self::TooLarge { size } => {
                write!(f, "the matrix has {size} rows; the limit is {MAX_SIZE}")
            }
            Self::HadamardLength { length } => write!(
                f,
                "a Hadamard row has 1, 2, 4, 8, 16, ... entries, but this one has {length}"
            ),
            Self::Unprovable {
                size,
                singular_minor,
            } => {
                write!(
                    f,
                    "a {size}x{size} matrix has too many minors to examine; above 16x16, only Cauchy \
                     matrices, independent square blocks, and binary matrices with small branch \
                     numbers are proved"
                )?;
                match singular_minor {
                    Some(minor) => write!(f, ". This one is not MDS: {minor} (from 0) is singular"),
                    None => Ok(()),
                }
            }
            Self::SearchSize { size } => {
                write!(f, "the search covers sizes 4, 8 and 16, not {size}")
            }
            Self::FieldTooSmall { field, size } => write!(
                f,
                "{field} is too small for a search at size {size}; \
                 choose a polynomial of degree {} or more",
                size.max(&1).ilog2() + 1
            ),
        }
    }
}

impl std::error::Error for Error {}
