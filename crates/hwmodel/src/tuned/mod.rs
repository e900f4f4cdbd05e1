//! The search behind [`Arch::Tuned`].
//!
//! A tuned core is the paper's architecture with its round left to a search. [`Design::search`]
//! picks a basis, then anneals the inversion and the linear layer as one circuit for the least
//! area × period. The library keeps the best designs found, so building a core takes no search.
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
mod column;
mod cost;
mod datapath;
mod field;
mod listing;
mod rewrite;
mod search;
mod slice;
mod start;
mod values;

use crate::cores::{Arch, Core, Direction, Spec};
use field::Field;
use slice::Slice;

/// What a search decides: a basis, the gates of a round, and the key schedule's S-box.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Design {
    direction: Direction,
    effort: u32,
    seed: u64,
    field: Field,
    round: Slice,
    key_sbox: Slice,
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
    /// counted in moves, so the result depends only on the arguments.
    pub fn search(
        direction: Direction,
        effort: u32,
        seed: u64,
        progress: impl FnMut(f64),
    ) -> Design {
        search::search(direction, effort, seed, progress)
    }

    /// The AES-128 core with this design.
    pub fn core(&self) -> Core {
        let spec = Spec::new(Arch::Tuned, self.direction);
        Core::searched(spec, datapath::netlist(self, &spec), self.command())
    }

    /// The command line that repeats the search.
    pub fn command(&self) -> String {
        let Design {
            direction,
            effort,
            seed,
            ..
        } = self;
        format!("hadamix hw tune --direction {direction} --effort {effort} --seed {seed}")
    }
}
