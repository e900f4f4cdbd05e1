//! What a search for a circuit looks for, and for how long.

use hadamix_logic::xor::Depth;

/// What [`circuit`](super::circuit) looks for, and for how long.
#[derive(Clone, Copy, Debug)]
pub struct CircuitOptions {
    /// The most XORs on any path. By default there is no bound.
    pub depth: Depth,
    /// How long to search, on all cores. A unit is a few seconds of work, and 0 answers at once.
    /// The default is 5.
    pub effort: u32,
    /// The seed of the search.
    pub seed: u64,
    /// Whether to find the smallest circuit at each depth up to the bound, in place of one circuit.
    pub front: bool,
}

impl Default for CircuitOptions {
    fn default() -> Self {
        Self {
            depth: Depth::Unbounded,
            effort: 5,
            seed: 0,
            front: false,
        }
    }
}
