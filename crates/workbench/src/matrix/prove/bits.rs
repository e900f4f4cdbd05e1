//! Vectors over GF(2).

use crate::matrix::algebra::DynMatrix;

/// Room for a column of the largest [`DynMatrix`].
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Bits([u128; DynMatrix::MAX_SIZE / 128]);

impl Bits {
    pub(super) fn of(places: impl Iterator<Item = usize>) -> Self {
        let mut bits = Self::default();
        places.for_each(|place| bits.0[place / 128] |= 1 << (place % 128));
        bits
    }

    /// The columns of a binary matrix.
    pub(super) fn columns(matrix: &DynMatrix) -> Vec<Self> {
        let places = 0..matrix.size();
        let column = |j| Self::of(places.clone().filter(|&i| matrix[(i, j)] == 1));
        places.clone().map(column).collect()
    }

    pub(super) fn has(self, place: usize) -> bool {
        self.0[place / 128] >> (place % 128) & 1 == 1
    }

    pub(super) fn weight(self) -> usize {
        self.0.iter().map(|limb| limb.count_ones() as usize).sum()
    }

    pub(super) fn lowest(self) -> Option<usize> {
        let limb = self.0.iter().position(|&limb| limb != 0)?;
        Some(128 * limb + self.0[limb].trailing_zeros() as usize)
    }

    pub(super) fn xor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] ^ other.0[i]))
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}
