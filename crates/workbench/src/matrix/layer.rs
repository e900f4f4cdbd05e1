//! From a matrix that was read to the linear layer of an AES-like cipher.

use hadamix_gf256::{LayerError, LinearLayer, LinearMap, Permutation};

use super::read::Parsed;
use super::text::other_order;
use crate::Error;

/// How the bytes move before the matrix. By default, a matrix on fewer than 16 bytes comes after
/// ShiftRows, and one on 16 bytes comes alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct LayerOptions {
    /// Whether there is ShiftRows.
    pub shift_rows: Option<bool>,
    /// A permutation in place of ShiftRows. It does not go with `shift_rows`.
    pub permutation: Option<Permutation>,
    /// Whether `permutation` counts the bytes along the rows of the 4×4 state, as SKINNY's paper
    /// does, and not down the columns as AES does.
    pub row_order: bool,
}

/// A layer, and what a report says about how it was given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GivenLayer {
    /// The layer.
    pub layer: LinearLayer,
    /// The bits of a word, if the matrix is binary and something gave them.
    pub word_bits: Option<usize>,
    /// Whether nothing gave the field, so that it is AES's.
    pub field_is_assumed: bool,
    /// Whether the caller counts the bytes along the rows.
    pub row_order: bool,
}

impl GivenLayer {
    /// The layer of a cipher that can run. The matrix must be invertible, and act on 2, 4, 8 or 16 bytes.
    pub fn for_cipher(parsed: &Parsed, options: &LayerOptions) -> Result<Self, Error> {
        Self::new(parsed, options, LinearLayer::new)
    }

    /// As [`for_cipher`](Self::for_cipher), but the matrix may also act on one byte, which shows what
    /// the rounds do when nothing mixes the bytes.
    pub fn for_analysis(parsed: &Parsed, options: &LayerOptions) -> Result<Self, Error> {
        Self::new(parsed, options, LinearLayer::of_any_column)
    }

    fn new(
        parsed: &Parsed,
        options: &LayerOptions,
        make: fn(LinearMap) -> Result<LinearLayer, LayerError>,
    ) -> Result<Self, Error> {
        let (matrix, word_bits) = (parsed.square()?, parsed.word_bits);
        let explain = |error: LayerError| match word_bits {
            None if matrix.size() > 16 && matrix.is_binary() => {
                Error::from(error).advise("if the entries are bits, say so with ‹word_bits› 8")
            }
            _ => error.into(),
        };
        let mut layer = LinearMap::try_from(matrix)
            .and_then(|map| match word_bits {
                Some(bits) => map.with_word_bits(bits),
                None => Ok(map),
            })
            .and_then(make)
            .map_err(explain)?;
        if let Some(permutation) = options.chosen_permutation()? {
            layer = layer.with_permutation(permutation);
        }
        Ok(Self {
            layer,
            word_bits,
            field_is_assumed: parsed.field_is_assumed,
            row_order: options.row_order,
        })
    }
}

impl LayerOptions {
    /// The permutation with the bytes counted down the columns, unless the default is wanted.
    fn chosen_permutation(&self) -> Result<Option<Permutation>, Error> {
        match (self.permutation, self.shift_rows) {
            (Some(_), Some(_)) => Err(Error::bad_request("the permutation is given twice")
                .advise("leave out ‹shift_rows› or ‹permutation›")),
            (Some(by_rows), None) if self.row_order => {
                let source = |byte| by_rows.sources()[usize::from(other_order(byte))];
                let sources = std::array::from_fn(|byte| other_order(source(byte as u8)));
                Ok(Some(Permutation::new(sources)?))
            }
            (permutation, shift_rows) => {
                Ok(permutation.or(shift_rows.map(Permutation::shift_rows_if)))
            }
        }
    }
}
