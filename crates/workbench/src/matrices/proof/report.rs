//! What a proof establishes.

use std::{fmt, vec};

use crate::matrices::{DynMatrix, Minor};

/// The exact properties of a matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Whether it has an inverse.
    pub invertible: bool,
    /// Whether it is its own inverse.
    pub involutory: bool,
    /// A singular minor of the smallest size; `None` exactly if the matrix is MDS.
    pub singular_minor: Option<Minor>,
    /// How many minors of size 1, 2, ..., n are singular. `None` with [`Method::Blocks`] and
    /// [`Method::LightInputs`].
    pub singular_minors_by_size: Option<Vec<u64>>,
    /// The differential branch number: that of the matrix.
    pub differential: Branch,
    /// The linear branch number: that of its transpose.
    pub linear: Branch,
    /// How it was proved.
    pub method: Method,
}

impl Report {
    /// Whether no minor is singular, so that both branch numbers are n + 1.
    pub fn is_mds(&self) -> bool {
        self.singular_minor.is_none()
    }

    /// The report on `matrix` until a singular minor is found.
    pub(super) fn mds(matrix: &DynMatrix, method: Method) -> Self {
        let mut unit = vec![0; matrix.size()];
        unit[0] = 1;
        Self {
            invertible: true,
            involutory: matrix.is_involution(),
            singular_minor: None,
            singular_minors_by_size: Some(vec![0; matrix.size()]),
            differential: Branch::of(matrix, unit.clone()),
            linear: Branch::of(&matrix.transpose(), unit),
            method,
        }
    }
}

/// A branch number, and a lightest input that attains it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branch {
    /// The non-zero entries of `input` and `output` together. No non-zero input has fewer.
    pub number: usize,
    /// The input.
    pub input: Vec<u8>,
    /// Its product with the matrix, or with the transpose for the linear branch number.
    pub output: Vec<u8>,
}

impl Branch {
    pub(super) fn of(matrix: &DynMatrix, input: Vec<u8>) -> Self {
        let output = matrix.apply(&input);
        let number = input
            .iter()
            .chain(&output)
            .filter(|&&entry| entry != 0)
            .count();
        Self {
            number,
            input,
            output,
        }
    }
}

impl Minor {
    /// These rows and columns of `matrix`.
    ///
    /// # Panics
    ///
    /// If `matrix` lacks one of them.
    pub fn of(&self, matrix: &DynMatrix) -> DynMatrix {
        let entry = |i: usize, j: usize| matrix[(self.rows[i], self.columns[j])];
        DynMatrix::from_fn(matrix.field(), self.rows.len(), entry)
    }
}

/// The argument behind a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// It is a generalised Cauchy matrix, whose minors are products of non-zero factors.
    Cauchy,
    /// Every minor was computed.
    AllMinors,
    /// Every minor was computed, or equals one that was because the matrix is Hadamard,
    /// circulant or involutory.
    MinorsUpToSymmetry,
    /// It falls into independent blocks, and each was proved.
    Blocks,
    /// The rank over GF(2) of every block of words was computed.
    BlockRanks,
    /// It is binary, and every input that could be lighter than the witness was tried.
    LightInputs,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cauchy => "Cauchy structure",
            Self::AllMinors => "all minors",
            Self::MinorsUpToSymmetry => "all minors, up to symmetry",
            Self::BlockRanks => "the ranks of all blocks of words",
            Self::Blocks => "independent blocks",
            Self::LightInputs => "all inputs of low weight",
        })
    }
}
