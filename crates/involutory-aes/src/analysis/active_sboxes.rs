//! The wide-trail bound, as a shortest path through all 65,536 patterns of active bytes.

use std::vec::Vec;
use std::{iter, vec};

use hadamix_gf256::analysis::Prover;

use super::{BLOCK_BYTES, Rounds};

/// For each pattern of active bytes, the fewest active S-boxes on a trail that leads to it.
type Fewest = Vec<u32>;

const PATTERNS: usize = 1 << BLOCK_BYTES;
const IMPOSSIBLE: u32 = u32::MAX;

/// Lower bounds on the active S-boxes of any trail over 1, 2, 3, ... rounds, under one key.
///
/// They use only the branch number and the byte permutation, so a real trail may need more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveSboxes {
    /// The matrix's differential branch number.
    pub branch_number: usize,
    /// The matrix's linear branch number.
    pub linear_branch_number: usize,
    /// The bounds for differential trails.
    pub differential: Vec<u32>,
    /// The bounds for linear trails.
    pub linear: Vec<u32>,
}

impl Rounds {
    /// Proves the branch numbers, and bounds the active S-boxes of 1 to `rounds` rounds.
    pub fn active_sboxes(&self, rounds: usize) -> ActiveSboxes {
        let report = Prover::new()
            .check(&self.matrix)
            .expect("sizes up to 16 are always proved");
        let (branch_number, linear_branch_number) =
            (report.differential.number, report.linear.number);
        let differential = self.bounds(branch_number, rounds);
        let linear = if linear_branch_number == branch_number {
            differential.clone()
        } else {
            self.bounds(linear_branch_number, rounds)
        };
        ActiveSboxes {
            branch_number,
            linear_branch_number,
            differential,
            linear,
        }
    }

    fn bounds(&self, branch_number: usize, rounds: usize) -> Vec<u32> {
        let n = self.matrix.size();
        let unshifted = |pattern: usize| {
            (0..BLOCK_BYTES).fold(0, |from, place| {
                from | (pattern >> place & 1) << self.source_of(place)
            })
        };
        let unshifted: Vec<usize> = (0..PATTERNS).map(unshifted).collect();
        let round = |fewest: &Fewest| {
            let mut fewest: Fewest = unshifted.iter().map(|&pattern| fewest[pattern]).collect();
            for start in (0..BLOCK_BYTES).step_by(n) {
                mix_word(&mut fewest, start, n, branch_number);
            }
            Some(through_sboxes(fewest))
        };
        let mut start = vec![0; PATTERNS];
        start[0] = IMPOSSIBLE;
        iter::successors(Some(through_sboxes(start)), round)
            .take(rounds)
            .map(|fewest| fewest.into_iter().fold(IMPOSSIBLE, u32::min))
            .collect()
    }
}

fn through_sboxes(fewest: Fewest) -> Fewest {
    let add_active = |(pattern, before): (u32, u32)| before.saturating_add(pattern.count_ones());
    (0..).zip(fewest).map(add_active).collect()
}

/// The matrix on bytes `start..start + n`: an inactive word stays so, and an active one may become
/// any active one if the two have `branch_number` active bytes between them.
fn mix_word(fewest: &mut Fewest, start: usize, n: usize, branch_number: usize) {
    let word_bits = ((1 << n) - 1) << start;
    for others in (0..PATTERNS).filter(|pattern| pattern & word_bits == 0) {
        let active_words =
            || (1..1usize << n).map(|word| (others | word << start, word.count_ones() as usize));
        let mut with_at_least = [IMPOSSIBLE; BLOCK_BYTES + 1];
        for (pattern, active) in active_words() {
            with_at_least[active] = with_at_least[active].min(fewest[pattern]);
        }
        for active in (0..n).rev() {
            with_at_least[active] = with_at_least[active].min(with_at_least[active + 1]);
        }
        for (pattern, active) in active_words() {
            fewest[pattern] = with_at_least[branch_number.saturating_sub(active)];
        }
    }
}
