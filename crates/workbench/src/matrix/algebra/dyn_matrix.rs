//! Square matrices whose size and field are chosen at run time.

use std::fmt;
use std::ops::Index;

use hadamix_gf256::Matrix;

use crate::{BinaryField, Error};

/// A square matrix over a [`BinaryField`]. It acts on column vectors: y = Mx.
///
/// Index it by `(row, column)`, from 0. It displays as rows of hex.
///
/// ```
/// use hadamix_workbench::BinaryField;
/// use hadamix_workbench::matrix::DynMatrix;
///
/// let anubis = DynMatrix::hadamard(BinaryField::new(0x11d)?, &[1, 2, 4, 6])?;
/// assert!(anubis.is_involution());
/// assert_eq!(anubis.apply(&[0, 1, 0, 0]), [2, 1, 6, 4]);
/// # Ok::<(), hadamix_workbench::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DynMatrix {
    field: BinaryField,
    size: usize,
    entries: Vec<u8>,
}

impl DynMatrix {
    /// The most rows that a matrix may have: 256.
    pub const MAX_SIZE: usize = 256;

    /// The matrix with these rows.
    pub fn from_rows<R: AsRef<[u8]>>(field: BinaryField, rows: &[R]) -> Result<Self, Error> {
        let lengths: Vec<usize> = rows.iter().map(|row| row.as_ref().len()).collect();
        if let Some(row) = lengths.iter().position(|&length| length != rows.len()) {
            return Err(Error::bad_request(format!(
                "the matrix is not square: it has {} rows, and row {} has length {}",
                rows.len(),
                row + 1,
                lengths[row]
            )));
        }
        Self::checked(field, rows.len(), |i, j| rows[i].as_ref()[j])
    }

    /// The matrix M\[i]\[j] = `row`\[i xor j]. The length must be a power of two.
    pub fn hadamard(field: BinaryField, row: &[u8]) -> Result<Self, Error> {
        if !row.len().is_power_of_two() {
            return Err(Error::bad_request(format!(
                "a Hadamard row has 1, 2, 4, 8, 16, ... entries, but this one has {}",
                row.len()
            )));
        }
        Self::checked(field, row.len(), |i, j| row[i ^ j])
    }

    /// The matrix M\[i]\[j] = `row`\[(j - i) mod n].
    pub fn circulant(field: BinaryField, row: &[u8]) -> Result<Self, Error> {
        let n = row.len();
        Self::checked(field, n, |i, j| row[(n + j - i) % n])
    }

    /// The companion matrix: ones just above the diagonal, and `row` at the bottom.
    pub(in crate::matrix) fn serial(field: BinaryField, row: &[u8]) -> Result<Self, Error> {
        let n = row.len();
        Self::checked(field, n, |i, j| match i + 1 == n {
            true => row[j],
            false => u8::from(j == i + 1),
        })
    }

    fn checked(
        field: BinaryField,
        size: usize,
        at: impl Fn(usize, usize) -> u8,
    ) -> Result<Self, Error> {
        if !(1..=Self::MAX_SIZE).contains(&size) {
            return Err(Error::bad_request(match size {
                0 => "the matrix has no rows".into(),
                _ => format!(
                    "the matrix has {size} rows; the limit is {}",
                    Self::MAX_SIZE
                ),
            }));
        }
        let (matrix, largest) = (Self::from_fn(field, size, at), field.max_element());
        match matrix.entries.iter().position(|&entry| entry > largest) {
            None => Ok(matrix),
            Some(index) => Err(Error::bad_request(format!(
                "row {}, column {}: the entry {:#04x} is outside {field}, \
                 whose largest element is {largest:#x}",
                index / size + 1,
                index % size + 1,
                matrix.entries[index]
            ))),
        }
    }

    pub(in crate::matrix) fn from_fn(
        field: BinaryField,
        size: usize,
        at: impl Fn(usize, usize) -> u8,
    ) -> Self {
        let entries = (0..size * size)
            .map(|index| at(index / size, index % size))
            .collect();
        Self {
            field,
            size,
            entries,
        }
    }

    /// Rows of one length, with zeros added to make a square.
    pub(in crate::matrix) fn padded<R: AsRef<[u8]>>(field: BinaryField, rows: &[R]) -> Self {
        let size = rows.len().max(rows[0].as_ref().len());
        let entry = |i: usize, j: usize| rows.get(i)?.as_ref().get(j).copied();
        Self::from_fn(field, size, |i, j| entry(i, j).unwrap_or(0))
    }

    /// The same entries as elements of `field`. Fails if one is outside it.
    pub fn over(&self, field: BinaryField) -> Result<Self, Error> {
        Self::checked(field, self.size, |i, j| self[(i, j)])
    }

    /// The matrix over `field` that this binary one writes out, in the polynomial basis and with
    /// the lowest bit first, if there is one.
    pub(in crate::matrix) fn in_words_of(&self, field: BinaryField) -> Option<Self> {
        let bits = field.degree() as usize;
        let product = |i: usize, j: usize, input: usize| -> u8 {
            let bit = |bit| self[(bits * i + bit, bits * j + input)] << bit;
            (0..bits).map(bit).sum()
        };
        let words = self.size / bits;
        let multiplies =
            |i, j| (1..bits).all(|bit| product(i, j, bit) == field.mul(product(i, j, 0), 1 << bit));
        let fits =
            words * bits == self.size && (0..words).all(|i| (0..words).all(|j| multiplies(i, j)));
        fits.then(|| Self::from_fn(field, words, |i, j| product(i, j, 0)))
    }

    /// The field of the entries.
    pub fn field(&self) -> BinaryField {
        self.field
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.entries.chunks_exact(self.size)
    }

    /// Whether every entry is 0 or 1.
    pub fn is_binary(&self) -> bool {
        self.entries.iter().all(|&entry| entry < 2)
    }

    /// The first row, if [`hadamard`](Self::hadamard) makes this matrix from it.
    pub fn hadamard_row(&self) -> Option<&[u8]> {
        self.first_row_if_it_builds(Self::hadamard)
    }

    /// The first row, if [`circulant`](Self::circulant) makes this matrix from it.
    pub fn circulant_row(&self) -> Option<&[u8]> {
        self.first_row_if_it_builds(Self::circulant)
    }

    fn first_row_if_it_builds(
        &self,
        build: fn(BinaryField, &[u8]) -> Result<Self, Error>,
    ) -> Option<&[u8]> {
        let row = &self.entries[..self.size];
        (build(self.field, row).as_ref() == Ok(self)).then_some(row)
    }

    /// The product Mx.
    ///
    /// # Panics
    ///
    /// If the length of `x` is not the size of the matrix.
    pub fn apply(&self, x: &[u8]) -> Vec<u8> {
        assert_eq!(x.len(), self.size, "the vector must be as long as a row");
        let dot = |row: &[u8]| {
            row.iter()
                .zip(x)
                .fold(0, |sum, (&a, &b)| sum ^ self.field.mul(a, b))
        };
        self.rows().map(dot).collect()
    }

    /// The two-input XOR gates of the circuit that computes each output bit on its own: the
    /// "direct" or "naive" XOR count.
    pub fn direct_xor_count(&self) -> u32 {
        let bits = self.field.degree();
        let gates = |row: &[u8], output_bit: u32| {
            let columns = row
                .iter()
                .flat_map(|&a| self.field.bit_columns(a).into_iter().take(bits as usize));
            columns
                .map(|column| u32::from(column >> output_bit & 1))
                .sum::<u32>()
                .saturating_sub(1)
        };
        self.rows()
            .flat_map(|row| (0..bits).map(move |bit| gates(row, bit)))
            .sum()
    }

    /// The transpose.
    pub fn transpose(&self) -> Self {
        Self::from_fn(self.field, self.size, |i, j| self[(j, i)])
    }

    /// The matrix to the power `exponent`, or `None` if that inverts a singular one.
    pub(in crate::matrix) fn power(&self, exponent: i32) -> Option<Self> {
        let base = if exponent < 0 {
            self.inverse()?
        } else {
            self.clone()
        };
        let exponent = exponent.unsigned_abs();
        let identity = Self::from_fn(self.field, self.size, |i, j| u8::from(i == j));
        let bits = (0..u32::BITS - exponent.leading_zeros()).rev();
        Some(bits.fold(identity, |power, bit| match power.times(&power) {
            square if exponent >> bit & 1 == 1 => square.times(&base),
            square => square,
        }))
    }

    fn times(&self, right: &Self) -> Self {
        let columns = right.transpose();
        Self {
            entries: self.rows().flat_map(|row| columns.apply(row)).collect(),
            ..columns
        }
    }

    /// Whether the matrix is its own inverse.
    pub fn is_involution(&self) -> bool {
        self.transpose().rows().enumerate().all(|(j, column)| {
            self.apply(column)
                .iter()
                .enumerate()
                .all(|(i, &entry)| entry == u8::from(i == j))
        })
    }
}

impl Index<(usize, usize)> for DynMatrix {
    type Output = u8;

    fn index(&self, (row, column): (usize, usize)) -> &u8 {
        &self.entries[row * self.size..][..self.size][column]
    }
}

impl fmt::Display for DynMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, entry) in self.entries.iter().enumerate() {
            let gap = match index {
                0 => "",
                _ if index % self.size == 0 => "\n",
                _ => " ",
            };
            write!(f, "{gap}{entry:02x}")?;
        }
        Ok(())
    }
}

impl<const N: usize, const POLY: u16> TryFrom<Matrix<N, POLY>> for DynMatrix {
    type Error = Error;

    fn try_from(matrix: Matrix<N, POLY>) -> Result<Self, Error> {
        Self::from_rows(BinaryField::new(POLY)?, matrix.rows())
    }
}
