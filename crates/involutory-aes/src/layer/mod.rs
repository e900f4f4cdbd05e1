//! Diffusion layers as values.

mod secret;

use core::fmt;

use hadamix_gf256::{Gf256, LayerError, LinearLayer, LinearMap, Permutation, Wiring};

use crate::{Diffusion, Error};

/// The linear part of a round: a matrix, and whether ShiftRows comes before it.
///
/// The matrix may be a secret, so `Debug` does not show it, and the feature `zeroize` wipes it on drop.
#[derive(Clone)]
pub struct Layer {
    /// Padded with zeros.
    pub(crate) row: [u8; 16],
    size: usize,
    pub(crate) circulant: bool,
    shift_rows: bool,
    /// Whether the way in which the row was made rules out zeros. Unlike the row, this is public.
    is_dense: bool,
}

impl Layer {
    /// The Hadamard matrix M\[i\]\[j\] = row\[i xor j\], with ShiftRows if it is below 16×16.
    ///
    /// Fails unless the row has 2, 4, 8 or 16 entries that XOR to 1, which is what makes the
    /// matrix involutory. It need not be MDS. The time reveals only whether it failed.
    pub fn hadamard(row: &[u8]) -> Result<Self, Error> {
        let mut layer = Self::zero(row.len())?;
        if row.iter().fold(0, |sum, entry| sum ^ entry) != 1 {
            return Err(Error::NotInvolutory);
        }
        layer.row[..row.len()].copy_from_slice(row);
        Ok(layer)
    }

    /// The same matrix, with or without ShiftRows.
    #[must_use]
    pub const fn with_shift_rows(mut self, shift_rows: bool) -> Self {
        self.shift_rows = shift_rows;
        self
    }

    /// Whether a round has ShiftRows.
    pub const fn shift_rows(&self) -> bool {
        self.shift_rows
    }

    /// The number of rows, and of columns.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The first row.
    pub const fn row(&self) -> &[u8] {
        self.row.split_at(self.size).0
    }

    /// One entry of the matrix. Panics unless both indices are below [`size`](Self::size).
    pub const fn entry(&self, row: usize, column: usize) -> u8 {
        assert!(row < self.size && column < self.size, "no such entry");
        self.row[if self.circulant {
            (4 + column - row) % 4
        } else {
            row ^ column
        }]
    }

    /// Whether a cipher of `rounds` rounds reaches full diffusion, in constant time. For a dense row, the
    /// answer comes from public values alone.
    pub(crate) fn diffuses_fully(&self, rounds: usize) -> bool {
        let row = if self.is_dense { &[1; 16] } else { &self.row };
        Wiring::of_hadamard(&row[..self.size], self.shift_rows).diffuses_fully(rounds)
    }

    pub(crate) const fn of<M: Diffusion<N>, const N: usize>() -> Self {
        Self {
            row: padded(M::ROW),
            size: N,
            circulant: M::IS_STANDARD.0,
            shift_rows: M::SHIFT_ROWS,
            is_dense: false,
        }
    }

    fn zero(size: usize) -> Result<Self, Error> {
        match size {
            2 | 4 | 8 | 16 => Ok(Self {
                row: [0; 16],
                size,
                circulant: false,
                shift_rows: size < 16,
                is_dense: false,
            }),
            _ => Err(Error::MatrixSize(size)),
        }
    }
}

/// **Variable-time**, so not for a secret matrix. It fails only for a layer that has been wiped.
impl TryFrom<&Layer> for LinearLayer {
    type Error = LayerError;

    #[inline]
    fn try_from(layer: &Layer) -> Result<Self, LayerError> {
        let product = |i, j, x| <Gf256>::mul(Gf256(layer.entry(i, j)), Gf256(x)).0;
        let map = LinearMap::over_field(0x11b, layer.size, product)?;
        Ok(Self::new(map)?.with_permutation(Permutation::shift_rows_if(layer.shift_rows)))
    }
}

const fn padded<const N: usize>(row: [u8; N]) -> [u8; 16] {
    let mut padded = [0; 16];
    padded.split_at_mut(N).0.copy_from_slice(&row);
    padded
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layer")
            .field("size", &self.size)
            .field("shift_rows", &self.shift_rows)
            .finish_non_exhaustive()
    }
}

/// Wipes the matrix. Ciphers refuse the layer afterwards.
#[cfg(feature = "zeroize")]
impl zeroize::Zeroize for Layer {
    fn zeroize(&mut self) {
        self.row.zeroize();
        self.size = 0;
    }
}

// Always there, so that turning on `zeroize` changes nothing in what a user's const code may do.
impl Drop for Layer {
    #[inline]
    fn drop(&mut self) {
        #[cfg(feature = "zeroize")]
        zeroize::Zeroize::zeroize(self);
    }
}

#[cfg(feature = "zeroize")]
impl zeroize::ZeroizeOnDrop for Layer {}
