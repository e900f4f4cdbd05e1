//! What a search for matrices looks for, and for how long.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use hadamix_logic::xor::Depth;

use crate::BinaryField;

/// What [`search`](super::search) looks for, and for how long. The default is the ten lightest
/// involutory 4×4 Hadamard matrices in AES's field.
#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    /// The kind of matrix.
    pub family: Family,
    /// The number of rows: 4, 8 or 16 for Hadamard matrices, and 4 over words.
    pub size: usize,
    /// The most matrices to report. The default is 10 Hadamard matrices, or 1 over words.
    pub count: Option<NonZeroUsize>,
    /// The seed of the random choices. Hadamard matrices of size 4 do not depend on it.
    pub seed: u64,
    /// The time after which the best so far are reported. The default is 10 seconds for Hadamard
    /// matrices, whose search at size 4 always runs to its end, and no limit over words.
    pub seconds: Option<Duration>,
}

/// The kinds of matrix that [`search`](super::search) finds, each with its own measure of cost.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Family {
    /// Involutory Hadamard matrices, by their direct XOR count.
    Hadamard {
        /// The field of the entries, of degree 3 to 8.
        poly: BinaryField,
    },
    /// Binary matrices on four words, by the XORs of a circuit.
    Words {
        /// The size of a word: 4 or 8.
        word_bits: usize,
        /// Whether the matrix must be its own inverse.
        involutory: bool,
        /// The most XORs on any path.
        depth: Depth,
        /// How many attempts to make, of a second or two each. The default is 48, or as many as a
        /// time limit allows.
        effort: Option<NonZeroU32>,
    },
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            family: Family::Hadamard {
                poly: BinaryField::AES,
            },
            size: 4,
            count: None,
            seed: 0,
            seconds: None,
        }
    }
}
