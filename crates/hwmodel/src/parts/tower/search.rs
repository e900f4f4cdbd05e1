//! The exhaustive search over isomorphisms and offsets.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use hadamix_gf256::{LinearLayer, named};
use hadamix_logic::xor::{BitMatrix, Optimizer};
use rayon::prelude::*;

use super::Basis;
use super::basis::{Form, entry, excess_entry, scaling};
use crate::choices::Direction;

/// What [`search`] sorts by. Ties go to the lower weight, then to the lower basis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rank {
    /// [`Candidate::weight`].
    Weight,
    /// [`Candidate::xor_count`].
    XorCount,
    /// [`Candidate::phi_depth`], then [`Candidate::deepest`].
    Depth,
}

/// A basis and the cost of its matrices in the paper's datapath.
///
/// Sums count each matrix as often as the paper's block diagrams hold it: 32·In + 20·Φ + 16·(Ω₁ + Out)
/// to encrypt, and 16·(Ψ + Λ₀ + Λ₁ + Λ₂ + Λ₃) more to decrypt. In and Ψ are 8 × 8, the rest 8 × 10.
#[derive(Clone, Debug)]
pub struct Candidate {
    basis: Basis,
    matrices: Vec<(u32, BitMatrix)>,
    xor_count: OnceLock<u32>,
}

/// The matrix entries that become an Ω and a Λ, each with its number of copies.
struct Entries {
    encrypt: Vec<(u32, BitMatrix)>,
    decrypt: Vec<(u32, BitMatrix)>,
}

impl Entries {
    fn of_aes() -> Entries {
        let inverse = const { named::AES.inverse().unwrap() };
        Entries {
            encrypt: vec![(16, scaling(named::AES.rows()[0][1]))],
            decrypt: inverse.rows()[0].map(|entry| (16, scaling(entry))).into(),
        }
    }

    /// Each entry of M + I and of M's inverse, once for each column of the state.
    fn of(layer: &LinearLayer) -> Entries {
        let size = layer.column_bytes();
        let counted = |layer: &LinearLayer, entry: fn(&LinearLayer, usize, usize) -> BitMatrix| {
            let mut copies = HashMap::new();
            for at in 0..size * size {
                *copies
                    .entry(entry(layer, at / size, at % size))
                    .or_default() += 16 / size as u32;
            }
            copies
                .into_iter()
                .map(|(map, count)| (count, map))
                .collect()
        };
        Entries {
            encrypt: counted(layer, excess_entry),
            decrypt: counted(&layer.inverse_steps(), entry),
        }
    }
}

impl Candidate {
    /// Derives the matrices of `basis` for AES's layer.
    pub fn new(basis: Basis, direction: Direction) -> Candidate {
        Candidate::with_entries(basis, direction, &Entries::of_aes())
    }

    fn with_entries(basis: Basis, direction: Direction, entries: &Entries) -> Candidate {
        let mut matrices = vec![(20, basis.phi()), (32, basis.input()), (16, basis.output())];
        let omega = |(copies, entry): &(u32, _)| (*copies, basis.omega_of(entry));
        matrices.extend(entries.encrypt.iter().map(omega));
        if direction == Direction::Both {
            matrices.push((16, basis.psi()));
            let lambda =
                |(copies, entry): &(u32, _)| (*copies, basis.lambda_from(Form::Redundant, entry));
            matrices.extend(entries.decrypt.iter().map(lambda));
        }
        Candidate {
            basis,
            matrices,
            xor_count: OnceLock::new(),
        }
    }

    /// The isomorphism and offset.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The ones in all matrices.
    pub fn weight(&self) -> u32 {
        self.sum(BitMatrix::weight)
    }

    /// The XOR gates of all matrices, each optimised alone at its least depth. The first call takes
    /// a few milliseconds.
    pub fn xor_count(&self) -> u32 {
        let gates = |map: &BitMatrix| {
            Optimizer::new()
                .run(map)
                .expect("the least depth can be met")
                .xor_count() as u32
        };
        *self.xor_count.get_or_init(|| self.sum(gates))
    }

    /// The XOR levels of Φ. With two, the linear layer of encryption has five levels and not six.
    pub fn phi_depth(&self) -> u32 {
        self.matrices[0].1.depth()
    }

    /// The XOR levels of the deepest matrix.
    pub fn deepest(&self) -> u32 {
        self.matrices
            .iter()
            .map(|(_, map)| map.depth())
            .max()
            .unwrap_or(0)
    }

    fn sum(&self, cost: impl Fn(&BitMatrix) -> u32) -> u32 {
        self.matrices
            .iter()
            .map(|(copies, map)| copies * cost(map))
            .sum()
    }
}

/// All 2,040 candidates for AES's layer, or for `layer`, best first. `progress` is called once for
/// each, from any thread. Once another thread sets `stop`, only those looked at so far are ranked.
///
/// For a given `layer`, in place of 16·Ω₁ and the Λ, the sums have an Ω for each entry of M + I and a
/// Λ for each entry of M's inverse, in each column of the state.
pub fn search(
    layer: Option<&LinearLayer>,
    direction: Direction,
    rank: Rank,
    progress: impl Fn() + Sync,
    stop: &AtomicBool,
) -> Vec<Candidate> {
    let entries = layer.map_or_else(Entries::of_aes, Entries::of);
    let costed = |basis| {
        let candidate = Candidate::with_entries(basis, direction, &entries);
        let cost = match rank {
            Rank::Weight => (0, 0),
            Rank::XorCount => (candidate.xor_count(), 0),
            Rank::Depth => (candidate.phi_depth(), candidate.deepest()),
        };
        progress();
        ((cost, candidate.weight(), basis), candidate)
    };
    let bases: Vec<Basis> = Basis::all().collect();
    let mut ranked: Vec<_> = (bases.into_par_iter().enumerate())
        .filter(|&(place, _)| place == 0 || !stop.load(Ordering::Relaxed))
        .map(|(_, basis)| costed(basis))
        .collect();
    ranked.sort_by_key(|&(key, _)| key);
    ranked.into_iter().map(|(_, candidate)| candidate).collect()
}
