//! How a matrix and a byte permutation spread a difference through the rounds.
//!
//! A round here has its matrix, like every round of the cipher but the last. The impossible
//! differential and the integral are those of the reduced cipher, whose last round has none.
//!
//! ```
//! use hadamix_workbench::ciphers::aes::Rounds;
//! use involutory_aes::{Permutation, Scheme};
//!
//! let published = Rounds::from(Scheme::Scheme2);
//! assert_eq!(published.rounds_to_full_diffusion(), None);
//! assert_eq!(published.independent_groups()[0], [0, 1, 2, 3, 4, 5, 6, 7]);
//!
//! let repaired = Rounds::from(published.layer().clone().with_permutation(Permutation::SHIFT_ROWS));
//! assert_eq!(repaired.rounds_to_full_diffusion(), Some(2));
//! assert_eq!(repaired.active_sboxes(4).differential, [1, 9, 14, 27]);
//! ```

mod active_sboxes;
mod avalanche;
mod dependence;
mod impossible;
mod integral;
mod patterns;
mod symmetry;

use std::array;

use involutory_aes::{LinearLayer, LinearMap, Permutation, Scheme};

use crate::matrix::DynMatrix;
pub use active_sboxes::ActiveSboxes;
pub use impossible::ImpossibleDifferential;
pub use integral::{Integral, Multiset};
pub use symmetry::{Symmetries, Symmetry};

const BLOCK_BYTES: usize = 16;

/// The rounds of AES with any [`LinearLayer`], from which it converts.
///
/// An n×n matrix acts on each run of n consecutive state bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rounds {
    layer: Box<LinearLayer>,
    matrix: DynMatrix,
}

impl Rounds {
    /// The layer.
    pub fn layer(&self) -> &LinearLayer {
        &self.layer
    }

    /// The matrix: over its field if it has one, and otherwise in bits.
    pub fn matrix(&self) -> &DynMatrix {
        &self.matrix
    }

    /// Whether the permutation before the matrix is ShiftRows.
    pub fn shift_rows(&self) -> bool {
        self.layer.permutation() == Permutation::SHIFT_ROWS
    }

    /// The S-box works on bytes, whatever the layer's own words are.
    fn map_on_bytes(&self) -> LinearMap {
        let map = self.layer.map().clone().with_word_bits(8);
        map.expect("a column is whole bytes")
    }

    /// What the matrix adds to state byte `to` for each bit of state byte `from`.
    fn block(&self, to: usize, from: usize) -> [u8; 8] {
        let n = self.layer.column_bytes();
        let images = &self.layer.map().columns()[8 * (from % n)..];
        array::from_fn(|bit| match to / n == from / n {
            true => images[bit].to_le_bytes()[to % n],
            false => 0,
        })
    }
}

impl From<LinearLayer> for Rounds {
    fn from(layer: LinearLayer) -> Self {
        Self {
            matrix: layer.map().into(),
            layer: Box::new(layer),
        }
    }
}

impl From<&LinearLayer> for Rounds {
    fn from(layer: &LinearLayer) -> Self {
        layer.clone().into()
    }
}

impl From<Scheme> for Rounds {
    fn from(scheme: Scheme) -> Self {
        LinearLayer::from(scheme).into()
    }
}
