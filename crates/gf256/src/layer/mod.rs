//! The linear part of a round, described at run time.

// The functions on layers are `inline`, so that a program that has no layer does not compile them.
mod error;
mod map;
mod permutation;
mod wiring;

pub use error::LayerError;
pub use map::{LinearMap, Structure};
pub use permutation::Permutation;
pub use wiring::{Sources, Wiring};

use crate::Matrix;

/// The linear part of a round on 16 bytes: a [`Permutation`] of the bytes, and then an invertible
/// [`LinearMap`] on each column, which is a run of 2, 4, 8 or 16 bytes.
///
/// The prover, the analysis, the software and the cores all take this one description. The layer is
/// taken to be public: making or inverting one is not constant-time.
///
/// ```
/// use hadamix_gf256::{LinearLayer, Matrix, Permutation};
///
/// let anubis = Matrix::<4, 0x11d>::hadamard([1, 2, 4, 6]);
/// let layer = LinearLayer::try_from(anubis)?;
/// assert_eq!(layer.permutation(), Permutation::SHIFT_ROWS);
/// assert_eq!(layer.column_bytes(), 4);
///
/// let mut block = [0; 16];
/// block[5] = 1;
/// assert_eq!(layer.apply(block)[..4], [2, 1, 6, 4]);
/// # Ok::<(), hadamix_gf256::LayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LinearLayer {
    map: LinearMap,
    permutation: Permutation,
}

impl LinearLayer {
    /// The layer with this map, and with ShiftRows unless the map covers the whole block.
    ///
    /// The map must be invertible, act on 2, 4, 8 or 16 bytes, and be binary or over a GF(2^8).
    #[inline]
    pub fn new(map: LinearMap) -> Result<Self, LayerError> {
        match map.bits() {
            bits @ 8 => Err(LayerError::ColumnSize { bits }),
            _ => Self::of_any_column(map),
        }
    }

    /// As [`new`](Self::new), but a column may also be one byte, which only the analysis takes.
    #[inline]
    pub fn of_any_column(map: LinearMap) -> Result<Self, LayerError> {
        let bits = map.bits();
        if let Some(degree @ 2..8) = map.polynomial().map(u16::ilog2) {
            return Err(LayerError::FieldDegree { degree });
        }
        if bits < 8 || !bits.is_power_of_two() {
            return Err(LayerError::ColumnSize { bits });
        }
        map.inverse()?;
        let permutation = match bits {
            LinearMap::MAX_BITS => Permutation::IDENTITY,
            _ => Permutation::SHIFT_ROWS,
        };
        Ok(Self { map, permutation })
    }

    /// The same map after another permutation.
    #[must_use]
    #[inline]
    pub fn with_permutation(self, permutation: Permutation) -> Self {
        Self {
            permutation,
            ..self
        }
    }

    /// The map on one column.
    #[inline]
    pub fn map(&self) -> &LinearMap {
        &self.map
    }

    /// The permutation that comes before the map.
    #[inline]
    pub fn permutation(&self) -> Permutation {
        self.permutation
    }

    /// The number of bytes that the map mixes.
    #[inline]
    pub fn column_bytes(&self) -> usize {
        self.map.bits() / 8
    }

    /// The inverse map with the inverse permutation. To undo this layer, [`mix`](Self::mix) with
    /// that one first and permute afterwards.
    #[must_use]
    #[inline]
    pub fn inverse_steps(&self) -> Self {
        Self {
            map: self.map.inverse().expect("a layer's map is invertible"),
            permutation: self.permutation.inverse(),
        }
    }

    /// The map on each column of `block`, without the permutation.
    #[inline]
    pub fn mix(&self, block: [u8; 16]) -> [u8; 16] {
        let block = u128::from_le_bytes(block);
        let starts = (0..LinearMap::MAX_BITS).step_by(self.map.bits());
        let columns = starts.map(|start| self.map.apply(block >> start) << start);
        columns.fold(0, |sum, column| sum | column).to_le_bytes()
    }

    /// The permutation, and then the map on each column.
    #[inline]
    pub fn apply(&self, block: [u8; 16]) -> [u8; 16] {
        self.mix(self.permutation.apply(block))
    }
}

impl<const N: usize, const POLY: u16> TryFrom<Matrix<N, POLY>> for LinearLayer {
    type Error = LayerError;

    fn try_from(matrix: Matrix<N, POLY>) -> Result<Self, LayerError> {
        Self::new(matrix.try_into()?)
    }
}
