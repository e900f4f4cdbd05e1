//! How a matrix and ShiftRows spread a difference through the rounds.
//!
//! A round here always has its matrix, like every round of the cipher but the last.
//!
//! ```
//! use involutory_aes::analysis::Rounds;
//! use involutory_aes::Scheme;
//!
//! let published = Rounds::from(Scheme::Scheme2);
//! assert_eq!(published.rounds_to_full_diffusion(), None);
//! assert_eq!(published.independent_groups()[0], [0, 1, 2, 3, 4, 5, 6, 7]);
//!
//! let repaired = Rounds::new(published.matrix(), true)?;
//! assert_eq!(repaired.rounds_to_full_diffusion(), Some(2));
//! assert_eq!(repaired.active_sboxes(4).differential, [1, 9, 14, 27]);
//! # Ok::<(), involutory_aes::analysis::Error>(())
//! ```

mod active_sboxes;
mod avalanche;
mod dependence;

use std::fmt;
use std::vec::Vec;

use hadamix_gf256::analysis::Field;

use crate::Scheme;
pub use active_sboxes::ActiveSboxes;
pub use hadamix_gf256::analysis::{Avalanche, Dependence, DynMatrix};

const BLOCK_BYTES: usize = 16;

/// The rounds of AES with any matrix, with or without ShiftRows.
///
/// An n×n matrix acts on each run of n consecutive state bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rounds {
    matrix: DynMatrix,
    shift_rows: bool,
}

impl Rounds {
    /// The matrix must be invertible, over a GF(2^8), and of a size that divides 16.
    pub fn new(matrix: &DynMatrix, shift_rows: bool) -> Result<Self, Error> {
        if !BLOCK_BYTES.is_multiple_of(matrix.size()) {
            Err(Error::Size(matrix.size()))
        } else if matrix.field().degree() != 8 {
            Err(Error::FieldDegree(matrix.field().degree()))
        } else if !matrix.is_invertible() {
            Err(Error::Singular)
        } else {
            Ok(Self {
                matrix: matrix.clone(),
                shift_rows,
            })
        }
    }

    /// The matrix.
    pub fn matrix(&self) -> &DynMatrix {
        &self.matrix
    }

    /// Whether ShiftRows comes before the matrix.
    pub fn shift_rows(&self) -> bool {
        self.shift_rows
    }

    /// The byte that moves to `place` before the matrix.
    fn source_of(&self, place: usize) -> usize {
        if self.shift_rows {
            5 * place % BLOCK_BYTES
        } else {
            place
        }
    }
}

impl From<Scheme> for Rounds {
    fn from(scheme: Scheme) -> Self {
        let layer = scheme.layer();
        let row = |i| (0..layer.size()).map(|j| layer.entry(i, j)).collect();
        let rows: Vec<Vec<u8>> = (0..layer.size()).map(row).collect();
        let matrix = DynMatrix::from_rows(Field::AES, &rows).expect("a layer is square");
        Self {
            matrix,
            shift_rows: layer.shift_rows(),
        }
    }
}

/// Why a matrix makes no AES round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Its size does not divide 16.
    Size(usize),
    /// Its entries have this many bits, not 8.
    FieldDegree(u32),
    /// It has no inverse.
    Singular,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(n) => write!(
                f,
                "a {n}x{n} matrix does not tile the 16-byte state; use size 1, 2, 4, 8 or 16"
            ),
            Self::FieldDegree(m) => write!(
                f,
                "the state holds bytes, not elements of GF(2^{m}); use a polynomial of degree 8"
            ),
            Self::Singular => f.write_str(
                "the matrix is singular, so nothing could be decrypted; use an invertible one",
            ),
        }
    }
}

impl std::error::Error for Error {}
