//! The fewest active S-boxes, as a shortest path through all the patterns of active bytes.

use std::iter;

use super::Rounds;
use super::patterns::{Costs, IMPOSSIBLE, PATTERNS, Transitions, moved, permuted_patterns};

/// Lower bounds on the active S-boxes of any trail over 1, 2, 3, ... rounds, under one key.
///
/// The S-box is taken to allow every transition, so a real characteristic may need more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveSboxes {
    /// The matrix's differential branch number over bytes.
    pub branch_number: usize,
    /// The matrix's linear branch number over bytes.
    pub linear_branch_number: usize,
    /// Whether the two branch numbers are exact. For a binary matrix on 16 bytes they can be only
    /// lower bounds.
    pub branch_numbers_are_exact: bool,
    /// The bounds for differential trails.
    pub differential: Vec<u32>,
    /// The bounds for linear trails.
    pub linear: Vec<u32>,
    /// A truncated differential trail that attains the last bound: for each round, a bit for each
    /// active S-box. `None` if the bounds use only the branch number and the permutation, and not
    /// the matrix's own patterns. That is so for a matrix on 16 bytes that is not MDS.
    pub trail: Option<Vec<u16>>,
    /// A truncated linear trail that attains the last linear bound, in the same form as `trail`.
    pub linear_trail: Option<Vec<u16>>,
}

impl Rounds {
    /// Proves the branch numbers, and bounds the active S-boxes of 1 to `rounds` rounds.
    pub fn active_sboxes(&self, rounds: usize) -> ActiveSboxes {
        let map = self.map_on_bytes();
        let differences = Transitions::of_differences(&map);
        let masks = Transitions::of_masks(&map);
        let (differential, trail) = self.lightest_trails(&differences, rounds);
        let (linear, linear_trail) = self.lightest_trails(&masks, rounds);
        ActiveSboxes {
            branch_number: differences.branch_number,
            linear_branch_number: masks.branch_number,
            branch_numbers_are_exact: differences.is_branch_number_exact
                && masks.is_branch_number_exact,
            differential,
            linear,
            trail,
            linear_trail,
        }
    }

    fn lightest_trails(&self, steps: &Transitions, rounds: usize) -> (Vec<u32>, Option<Vec<u16>>) {
        let permutation = self.layer.permutation();
        let [permuted, origins] = [permutation, permutation.inverse()].map(permuted_patterns);
        let mut start = vec![0; PATTERNS];
        start[0] = IMPOSSIBLE;
        let round = |costs: &Costs| Some(through_sboxes(steps.mix(moved(costs, &origins))));
        let costs: Vec<Costs> = iter::successors(Some(through_sboxes(start)), round)
            .take(rounds)
            .collect();
        let least = |costs: &Costs| costs.iter().copied().fold(IMPOSSIBLE, u32::min);
        let trace_back = || {
            let mut trail: Vec<u16> = Vec::new();
            for costs in costs.iter().rev() {
                let next = trail.last().map(|&next| usize::from(next));
                let leads_on = |&p: &usize| next.is_none_or(|next| steps.allows(permuted[p], next));
                let cheapest = (1..PATTERNS).filter(leads_on).min_by_key(|&p| costs[p]);
                trail.push(cheapest.expect("the layer is invertible") as u16);
            }
            trail.reverse();
            trail
        };
        (
            costs.iter().map(least).collect(),
            steps.is_exact().then(trace_back),
        )
    }
}

fn through_sboxes(costs: Costs) -> Costs {
    let add_active = |(pattern, before): (u32, u32)| before.saturating_add(pattern.count_ones());
    (0..).zip(costs).map(add_active).collect()
}
