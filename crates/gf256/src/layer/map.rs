//! Linear maps over GF(2) on up to 128 bits.
//!
//! The crate `hadamix-logic` has a general matrix of bits, with an elimination of its own. This one
//! stays beside it because it has a fixed size: it can be a `const`, and needs no allocator.

use core::{array, fmt};

use super::LayerError;
use crate::{Gf256, Matrix};

/// A square matrix over GF(2) that acts on words. If it was made from a matrix over a field, it
/// remembers the field.
///
/// A vector is a `u128` in which bit b of word w is bit number `word_bits`·w + b, so bytes are in
/// little-endian order.
///
/// ```
/// use hadamix_gf256::{LinearMap, Structure, named};
///
/// let aes = LinearMap::try_from(named::AES)?;
/// assert_eq!((aes.words(), aes.word_bits()), (4, 8));
/// assert_eq!(aes.structure(), Structure::Circulant);
/// assert_eq!(aes.inverse()?.entry(0, 0), Some(0x0e));
///
/// let in_bits = LinearMap::from_columns(aes.columns(), 8)?;
/// assert_eq!(in_bits.polynomial(), None);
/// assert_eq!(in_bits.apply(0x4553_13db), 0xbca1_4d8e);
/// # Ok::<(), hadamix_gf256::LayerError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LinearMap {
    /// Padded with zeros.
    columns: [u128; Self::MAX_BITS],
    bits: usize,
    word_bits: usize,
    polynomial: Option<u16>,
}

/// How the words of a [`LinearMap`]'s first row make its other rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Structure {
    /// M\[i\]\[j\] = M\[0\]\[i xor j\]. A matrix that is circulant too counts as this.
    Hadamard,
    /// M\[i\]\[j\] = M\[0\]\[(j - i) mod n\].
    Circulant,
    /// Neither.
    General,
}

impl LinearMap {
    /// The most bits that a map acts on: 128.
    pub const MAX_BITS: usize = super::error::MAX_BITS;

    /// The binary map whose column i is the image of input bit i.
    #[inline]
    pub fn from_columns(columns: &[u128], word_bits: usize) -> Result<Self, LayerError> {
        let map = Self::from_fn(columns.len(), word_bits, |bit| columns[bit])?;
        let is_too_long = |&column: &u128| column & !low_bits(map.bits) != 0;
        match columns.iter().position(is_too_long) {
            Some(index) => Err(LayerError::NotSquare { index }),
            None => Ok(map),
        }
    }

    /// The binary map whose output bit i is the sum of the input bits that are set in `rows[i]`.
    #[inline]
    pub fn from_rows(rows: &[u128], word_bits: usize) -> Result<Self, LayerError> {
        Ok(Self::from_columns(rows, word_bits)?.transpose())
    }

    /// The matrix over the field of `polynomial` for which `product(i, j, x)` is M\[i\]\[j\]·x.
    pub fn over_field(
        polynomial: u16,
        words: usize,
        product: impl Fn(usize, usize, u8) -> u8,
    ) -> Result<Self, LayerError> {
        let degree = polynomial.ilog2() as usize;
        let column = |bit: usize| {
            let word = |i| u128::from(product(i, bit / degree, 1 << (bit % degree)));
            (0..words).fold(0, |column, i| column | word(i) << (degree * i))
        };
        Ok(Self {
            polynomial: (degree > 1).then_some(polynomial),
            ..Self::from_fn(words * degree, degree, column)?
        })
    }

    fn from_fn(
        bits: usize,
        word_bits: usize,
        column: impl Fn(usize) -> u128,
    ) -> Result<Self, LayerError> {
        if !(1..=Self::MAX_BITS).contains(&bits) {
            return Err(LayerError::MapSize { bits });
        }
        if !bits.is_multiple_of(word_bits) {
            return Err(LayerError::WordBits { bits, word_bits });
        }
        Ok(Self {
            columns: array::from_fn(|bit| if bit < bits { column(bit) } else { 0 }),
            bits,
            word_bits,
            polynomial: None,
        })
    }

    /// The same map on words of another size. That forgets the field.
    #[inline]
    pub fn with_word_bits(self, word_bits: usize) -> Result<Self, LayerError> {
        match word_bits == self.word_bits {
            true => Ok(self),
            false => Self::from_columns(self.columns(), word_bits),
        }
    }

    /// The number of input bits, and of output bits.
    #[inline]
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The size of a word.
    #[inline]
    pub fn word_bits(&self) -> usize {
        self.word_bits
    }

    /// The number of input words, and of output words.
    #[inline]
    pub fn words(&self) -> usize {
        self.bits / self.word_bits
    }

    /// The polynomial of the field that the words belong to, or `None` for a binary matrix.
    #[inline]
    pub fn polynomial(&self) -> Option<u16> {
        self.polynomial
    }

    /// The bit matrix: the image of each input bit. The [`transpose`](Self::transpose) has its rows.
    #[inline]
    pub fn columns(&self) -> &[u128] {
        &self.columns[..self.bits]
    }

    /// An entry as an element of the field; `None` without a field, or outside the matrix.
    #[inline]
    pub fn entry(&self, row: usize, column: usize) -> Option<u8> {
        let exists = self.polynomial.is_some() && row.max(column) < self.words();
        exists
            .then(|| self.block(row, column).next())?
            .map(|product| product as u8)
    }

    /// What each bit of input word `column` adds to output word `row`.
    fn block(&self, row: usize, column: usize) -> impl Iterator<Item = u128> {
        let size = self.word_bits;
        let images = self.columns[size * column..][..size].iter();
        images.map(move |image| image >> (size * row) & low_bits(size))
    }

    /// The pattern in the words, whether they are elements of a field or not.
    #[inline]
    pub fn structure(&self) -> Structure {
        let n = self.words();
        let follows = |place: &dyn Fn(usize, usize) -> usize| {
            (1..n).all(|i| (0..n).all(|j| self.block(i, j).eq(self.block(0, place(i, j)))))
        };
        if n.is_power_of_two() && follows(&|i, j| i ^ j) {
            Structure::Hadamard
        } else if follows(&|i, j| (n + j - i) % n) {
            Structure::Circulant
        } else {
            Structure::General
        }
    }

    /// The image of the lowest [`bits`](Self::bits) bits of `vector`.
    #[inline]
    pub fn apply(&self, vector: u128) -> u128 {
        let columns = self.columns().iter().enumerate();
        columns.fold(0, |sum, (bit, column)| {
            sum ^ column & (vector >> bit & 1).wrapping_neg()
        })
    }

    /// The transpose of the bit matrix, which carries linear masks from the output to the input.
    /// It forgets the field.
    #[must_use]
    #[inline]
    pub fn transpose(&self) -> Self {
        let row = |bit: usize| {
            let columns = self.columns().iter().rev();
            columns.fold(0, |row, column| row << 1 | column >> bit & 1)
        };
        Self {
            columns: array::from_fn(row),
            polynomial: None,
            ..*self
        }
    }

    /// The inverse, in the same field. It fails if the matrix is singular.
    #[inline]
    pub fn inverse(&self) -> Result<Self, LayerError> {
        // Gauss-Jordan on pairs of an input and its image, until the images are the unit vectors.
        let (mut images, mut inputs) = (self.columns, [0; Self::MAX_BITS]);
        (0..self.bits).for_each(|bit| inputs[bit] = 1 << bit);
        let mut rank = 0;
        for bit in 0..self.bits {
            let Some(pivot) = (rank..self.bits).find(|&i| images[i] >> bit & 1 == 1) else {
                continue;
            };
            images.swap(rank, pivot);
            inputs.swap(rank, pivot);
            for i in 0..self.bits {
                if i != rank && images[i] >> bit & 1 == 1 {
                    images[i] ^= images[rank];
                    inputs[i] ^= inputs[rank];
                }
            }
            rank += 1;
        }
        match self.bits {
            bits if rank < bits => Err(LayerError::Singular { rank, bits }),
            _ => Ok(Self {
                columns: inputs,
                ..*self
            }),
        }
    }

    /// Whether the map is its own inverse.
    #[inline]
    pub fn is_involution(&self) -> bool {
        let mut columns = self.columns().iter().enumerate();
        columns.all(|(bit, &column)| self.apply(column) == 1 << bit)
    }
}

/// A mask of 1 to 128 bits.
#[inline]
fn low_bits(count: usize) -> u128 {
    u128::MAX >> (128 - count)
}

impl fmt::Debug for LinearMap {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LinearMap")
            .field("word_bits", &self.word_bits)
            .field("polynomial", &format_args!("{:x?}", self.polynomial))
            .field("columns", &format_args!("{:x?}", self.columns()))
            .finish()
    }
}

impl<const N: usize, const POLY: u16> TryFrom<Matrix<N, POLY>> for LinearMap {
    type Error = LayerError;

    fn try_from(matrix: Matrix<N, POLY>) -> Result<Self, LayerError> {
        Self::over_field(POLY, N, |i, j, x| {
            Gf256::<POLY>(matrix.rows()[i][j]).mul(Gf256(x)).0
        })
    }
}
