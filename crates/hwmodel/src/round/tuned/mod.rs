//! The search behind [`Arch::Tuned`].
//!
//! A tuned core is the paper's architecture with its round left to a search. [`Design::search`]
//! picks a basis, then anneals the inversion and the linear layer as one circuit for the least
//! area × period. The library keeps the best designs found, so building a core takes no search.
//!
//! The four bytes of a column are treated alike, so the search works on one byte's share of the round,
//! a *slice*. It starts from a correct slice, rebuilds one signal at a time from other signals, and
//! keeps or drops each change by a quick estimate of area and delay. No change alters the outputs.
//!
//! ```
//! use hwmodel::cores::{Arch, Direction, Spec};
//! use hwmodel::tuned::Design;
//!
//! let design = Design::built_in(Direction::Enc);
//! assert!(design.to_string().starts_with("# hadamix hw tune --direction enc"));
//! assert_eq!(design.core().netlist(), Spec::new(Arch::Tuned, Direction::Enc).build()?.netlist());
//! # Ok::<(), hwmodel::cores::Unsupported>(())
//! ```

mod anneal;
mod basis;
mod column;
mod cost;
mod design;
mod listing;
mod parameters;
mod rewrite;
mod round;
mod search;
mod slice;
mod start;
mod values;

use std::sync::atomic::AtomicBool;

use super::aes::Variant;
use crate::choices::{Arch, Direction};
use crate::recipe::{Core, Recipe};
use crate::schedule::Round;
use crate::spec::{Spec, Unsupported, refuse_if};
pub use design::Design;
use round::TunedRound;

pub(super) fn round(variant: Variant) -> Result<Box<dyn Round>, Unsupported> {
    refuse_if(
        variant.is_custom,
        "the tuned architecture's round was searched for the AES matrix alone; use the paper architecture for another",
    )?;
    let (spec, searched) = (variant.spec, Spec::default());
    refuse_if(
        (spec.cipher, spec.key_size, spec.mix, spec.basis)
            != (searched.cipher, searched.key_size, None, None),
        "the tuned architecture is AES-128 with a basis and a matrix circuit of its own; use the paper architecture for other options",
    )?;
    refuse_if(
        spec.pipeline,
        "the tuned architecture's round was searched as one piece, so it has no pipeline; use the paper architecture",
    )?;
    variant.has_no_gating()?;
    Ok(Box::new(TunedRound::new(Design::built_in(spec.direction))))
}

impl Design {
    /// The design of [`Arch::Tuned`].
    pub fn built_in(direction: Direction) -> Design {
        let text = match direction {
            Direction::Enc => include_str!("enc.txt"),
            Direction::Both => include_str!("both.txt"),
        };
        listing::parse(text, direction).expect("the built-in designs are well-formed")
    }

    /// Searches for about `effort` seconds, calling `progress` with the fraction done. The work is
    /// counted in moves, so the result depends only on the arguments. Once another thread sets
    /// `stop`, it returns the best design so far.
    pub fn search(
        direction: Direction,
        effort: u32,
        seed: u64,
        progress: impl FnMut(f64),
        stop: &AtomicBool,
    ) -> Design {
        search::search(direction, effort, seed, progress, stop)
    }

    /// The search's own estimate of area × period, which ranks designs without mapping them.
    pub fn estimated_cost(&self) -> u64 {
        search::cost(self)
    }

    /// The AES-128 core with this design.
    pub fn core(&self) -> Core {
        let recipe = Recipe::from(Spec::new(Arch::Tuned, self.direction));
        recipe.build_from(&TunedRound::new(self.clone()))
    }
}
