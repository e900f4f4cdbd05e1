//! The result of a search.

use super::basis::TunedBasis;
use super::slice::Slice;
use crate::choices::Direction;

/// What a search decides: a basis, the gates of a round, and the key schedule's S-box.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Design {
    pub(super) direction: Direction,
    pub(super) effort: u32,
    pub(super) seed: u64,
    pub(super) is_cut_short: bool,
    pub(super) field: TunedBasis,
    pub(super) round: Slice,
    pub(super) key_sbox: Slice,
}

impl Design {
    /// The command line that repeats the search. If the search was stopped early, a comment says so.
    pub fn command(&self) -> String {
        let Design {
            direction,
            effort,
            seed,
            ..
        } = self;
        let remark = match self.is_cut_short {
            true => "  # interrupted, so a whole run gives another design",
            false => "",
        };
        format!("hadamix hw tune --direction {direction} --effort {effort} --seed {seed}{remark}")
    }
}
