//! Between [`DynMatrix`] and the description of a layer.

use hadamix_gf256::{LayerError, LinearLayer, LinearMap};

use super::dyn_matrix::DynMatrix;
use crate::BinaryField;

/// A word is an element of the matrix's field, so over GF(2) it is one bit.
impl TryFrom<&DynMatrix> for LinearMap {
    type Error = LayerError;

    fn try_from(matrix: &DynMatrix) -> Result<Self, LayerError> {
        let field = matrix.field();
        Self::over_field(field.polynomial(), matrix.size(), |i, j, x| {
            field.mul(matrix[(i, j)], x)
        })
    }
}

/// With the permutation that [`LinearLayer::new`] chooses.
impl TryFrom<&DynMatrix> for LinearLayer {
    type Error = LayerError;

    fn try_from(matrix: &DynMatrix) -> Result<Self, LayerError> {
        Self::new(matrix.try_into()?)
    }
}

/// The matrix over the map's field or, if it has none, its bit matrix over GF(2).
impl From<&LinearMap> for DynMatrix {
    fn from(map: &LinearMap) -> Self {
        match map.polynomial().and_then(|p| BinaryField::new(p).ok()) {
            Some(field) => Self::from_fn(field, map.words(), |i, j| map.entry(i, j).unwrap_or(0)),
            None => Self::bits_of(map),
        }
    }
}

impl DynMatrix {
    /// The map as a matrix over GF(2), whether or not it has a field.
    pub(in crate::matrix) fn bits_of(map: &LinearMap) -> Self {
        Self::from_fn(BinaryField::GF2, map.bits(), |i, j| {
            (map.columns()[j] >> i & 1) as u8
        })
    }
}
