//! Which bytes can affect which, from the non-zero entries of the matrix.

use std::collections::HashSet;
use std::iter;

use hadamix_gf256::{Sources, Wiring};

use super::{BLOCK_BYTES, Rounds};
use crate::ciphers::dependence::Dependence;

impl Rounds {
    /// The dependence after round 1, 2, 3 and so on, without end.
    pub fn dependence(&self) -> impl Iterator<Item = Dependence> {
        let expand = |sources: Sources| {
            Dependence::from_fn(BLOCK_BYTES, |output, input| {
                sources[output] >> input & 1 == 1
            })
        };
        self.sources().map(expand)
    }

    /// The first round after which every byte can depend on every input byte, or `None` if no
    /// number of rounds is enough.
    pub fn rounds_to_full_diffusion(&self) -> Option<usize> {
        let full = [u16::MAX; BLOCK_BYTES];
        Some(
            self.sources_until_repeat()
                .position(|sources| sources == full)?
                + 1,
        )
    }

    /// The finest groups of input bytes such that no byte, after any number of rounds, depends on
    /// two groups. More than one means that the cipher is several smaller ones side by side.
    ///
    /// One group does not imply full diffusion: a triangular matrix mixes in one direction only.
    pub fn independent_groups(&self) -> Vec<Vec<usize>> {
        let mut groups: Vec<u16> = Vec::new();
        for together in self.sources_until_repeat().flatten() {
            let met = groups.extract_if(.., |group| *group & together != 0);
            let merged = met.fold(together, |merged, group| merged | group);
            groups.push(merged);
        }
        groups.sort_by_key(|group| group.trailing_zeros());
        let members = |&group: &u16| {
            (0..BLOCK_BYTES)
                .filter(|byte| group >> byte & 1 == 1)
                .collect()
        };
        groups.iter().map(members).collect()
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Sources> {
        let wiring = Wiring::of_layer(&self.layer);
        let round = move |before: &Sources| Some(wiring.after_round(before));
        iter::successors(Some(Wiring::START), round).skip(1)
    }

    /// Each round's sources follow from the last's, so nothing new comes after a repeat.
    fn sources_until_repeat(&self) -> impl Iterator<Item = Sources> {
        let mut seen = HashSet::new();
        self.sources()
            .take_while(move |&sources| seen.insert(sources))
    }
}
