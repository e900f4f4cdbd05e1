//! What a proof establishes.

use std::fmt;

use crate::matrix::algebra::{DynMatrix, Minor};

/// The exact properties of a matrix.
///
/// Rows, columns and weights count words. A word `W` is an element of the matrix's field, or a `u64`
/// if the proof is of a binary matrix over words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof<W = u8> {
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
    pub differential: Branch<W>,
    /// The linear branch number: that of its transpose.
    pub linear: Branch<W>,
    /// How it was proved.
    pub method: Method,
}

impl<W> Proof<W> {
    /// Whether no minor is singular, so that both branch numbers are n + 1.
    pub fn is_mds(&self) -> bool {
        self.singular_minor.is_none()
    }
}

impl Proof {
    /// The same proof, in the type that also holds words of more than 8 bits.
    pub(in crate::matrix) fn widened(self) -> Proof<u64> {
        let wide = |words: Vec<u8>| words.into_iter().map(u64::from).collect();
        let widened = |branch: Branch| Branch::between(wide(branch.input), wide(branch.output));
        Proof {
            invertible: self.invertible,
            involutory: self.involutory,
            singular_minor: self.singular_minor,
            singular_minors_by_size: self.singular_minors_by_size,
            differential: widened(self.differential),
            linear: widened(self.linear),
            method: self.method,
        }
    }

    /// What holds for `matrix` if it is MDS. The prover starts from this, and corrects it if it finds
    /// a singular minor.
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
pub struct Branch<W = u8> {
    /// The non-zero words of `input` and `output` together. No non-zero input has fewer.
    pub number: usize,
    /// The input.
    pub input: Vec<W>,
    /// Its product with the matrix, or with the transpose for the linear branch number.
    pub output: Vec<W>,
}

impl<W: Default + PartialEq> Branch<W> {
    pub(super) fn between(input: Vec<W>, output: Vec<W>) -> Self {
        let words = input.iter().chain(&output);
        Self {
            number: words.filter(|&word| *word != W::default()).count(),
            input,
            output,
        }
    }
}

impl Branch {
    pub(super) fn of(matrix: &DynMatrix, input: Vec<u8>) -> Self {
        let output = matrix.apply(&input);
        Self::between(input, output)
    }
}

/// The argument behind a [`Proof`].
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
