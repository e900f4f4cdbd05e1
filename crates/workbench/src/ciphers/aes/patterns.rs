//! What a round's linear layer can do to the 65,536 patterns of active bytes.

use std::array;

use involutory_aes::{LinearMap, Permutation};

use super::BLOCK_BYTES;
use crate::matrix::{Prover, activity_patterns};

/// A cost for each pattern. Bit i of a pattern says that byte i is active.
pub(super) type Costs = Vec<u32>;

pub(super) const PATTERNS: usize = 1 << BLOCK_BYTES;
pub(super) const IMPOSSIBLE: u32 = u32::MAX;

/// The pairs of patterns that a map can have on its input and its output.
pub(super) struct Transitions {
    column_bytes: usize,
    /// For each input pattern of a column, the output patterns. Without it, the rule is that the
    /// two have `branch_number` active bytes between them.
    table: Option<Vec<Vec<usize>>>,
    /// The branch number over bytes, or a lower bound on it.
    pub(super) branch_number: usize,
    pub(super) is_branch_number_exact: bool,
}

impl Transitions {
    /// The transitions of differences through an invertible map on bytes.
    pub(super) fn of_differences(map: &LinearMap) -> Self {
        let report = Prover::new().check_map(map).ok();
        Self::new(map, report.map(|report| report.differential.number))
    }

    /// The transitions of linear masks, which the transpose carries backwards. The branch number comes
    /// from the proof of the map itself, because the transpose in bits may be over no field.
    pub(super) fn of_masks(map: &LinearMap) -> Self {
        let report = Prover::new().check_map(map).ok();
        Self::new(&map.transpose(), report.map(|report| report.linear.number)).reversed()
    }

    fn new(map: &LinearMap, proved_branch_number: Option<usize>) -> Self {
        let n = map.words();
        let (branch_number, is_branch_number_exact) = match proved_branch_number {
            Some(number) => (number, true),
            None => branch_number_bound(map),
        };
        let listed = |possible: Vec<bool>| {
            let outputs = |row: &[bool]| (0..row.len()).filter(|&output| row[output]).collect();
            possible.chunks(1 << n).map(outputs).collect()
        };
        // An MDS map has every pair of patterns that its branch number allows.
        let patterns = (branch_number <= n).then(|| activity_patterns(map));
        Self {
            column_bytes: n,
            table: patterns.flatten().map(listed),
            branch_number,
            is_branch_number_exact,
        }
    }

    /// The transitions of the inverse map.
    pub(super) fn reversed(&self) -> Self {
        let inverted = |table: &Vec<Vec<usize>>| {
            let mut inputs = vec![Vec::new(); table.len()];
            for (input, outputs) in table.iter().enumerate() {
                outputs
                    .iter()
                    .for_each(|&output| inputs[output].push(input));
            }
            inputs
        };
        Self {
            table: self.table.as_ref().map(inverted),
            ..*self
        }
    }

    /// Whether these are just the pairs that the map has. If not, they include more.
    pub(super) fn is_exact(&self) -> bool {
        self.table.is_some() || self.branch_number > self.column_bytes
    }

    pub(super) fn allows(&self, input: usize, output: usize) -> bool {
        let n = self.column_bytes;
        (0..BLOCK_BYTES).step_by(n).all(|start| {
            let [from, to] = [input, output].map(|pattern| pattern >> start & ((1 << n) - 1));
            match &self.table {
                Some(table) => table[from].contains(&to),
                None if from == 0 || to == 0 => from == to,
                None => (from.count_ones() + to.count_ones()) as usize >= self.branch_number,
            }
        })
    }

    /// For each output pattern, the least cost of an input pattern that can lead to it.
    pub(super) fn mix(&self, mut costs: Costs) -> Costs {
        let n = self.column_bytes;
        for start in (0..BLOCK_BYTES).step_by(n) {
            match &self.table {
                Some(table) => costs = mix_by_table(&costs, start, table),
                None => mix_by_branch_number(&mut costs, start, n, self.branch_number),
            }
        }
        costs
    }
}

/// For each pattern, the pattern after `permutation`.
pub(super) fn permuted_patterns(permutation: Permutation) -> Vec<usize> {
    let targets = permutation.inverse().sources();
    let mut permuted = vec![0; PATTERNS];
    for pattern in 1..PATTERNS {
        let lowest = targets[pattern.trailing_zeros() as usize];
        permuted[pattern] = permuted[pattern & (pattern - 1)] | 1 << lowest;
    }
    permuted
}

/// The cost of each pattern becomes that of `origins[pattern]`.
pub(super) fn moved(costs: &Costs, origins: &[usize]) -> Costs {
    origins.iter().map(|&origin| costs[origin]).collect()
}

fn mix_by_table(costs: &Costs, start: usize, table: &[Vec<usize>]) -> Costs {
    let mut after = vec![IMPOSSIBLE; PATTERNS];
    for (pattern, &cost) in costs.iter().enumerate().filter(|(_, c)| **c != IMPOSSIBLE) {
        let column = pattern >> start & (table.len() - 1);
        for output in &table[column] {
            let best = &mut after[pattern ^ (column ^ output) << start];
            *best = cost.min(*best);
        }
    }
    after
}

/// The matrix on bytes `start..start + n`: an inactive column stays so, and an active one may become
/// any active one if the two have `branch_number` active bytes between them.
fn mix_by_branch_number(costs: &mut Costs, start: usize, n: usize, branch_number: usize) {
    let column_bits = ((1 << n) - 1) << start;
    for others in (0..PATTERNS).filter(|pattern| pattern & column_bits == 0) {
        let active_columns =
            || (1..1usize << n).map(|own| (others | own << start, own.count_ones() as usize));
        let mut with_at_least = [IMPOSSIBLE; BLOCK_BYTES + 1];
        for (pattern, active) in active_columns() {
            with_at_least[active] = with_at_least[active].min(costs[pattern]);
        }
        for active in (0..n).rev() {
            with_at_least[active] = with_at_least[active].min(with_at_least[active + 1]);
        }
        for (pattern, active) in active_columns() {
            costs[pattern] = with_at_least[branch_number.saturating_sub(active)];
        }
    }
}

/// A lower bound on the branch number, and whether it is attained. A pair with five active bytes or
/// fewer has at most two on one side, and all such inputs and outputs are tried.
fn branch_number_bound(map: &LinearMap) -> (usize, bool) {
    const UNSEEN: usize = 6;
    let weight = |x: u128| x.to_le_bytes().iter().filter(|&&byte| byte != 0).count();
    let mut lightest = usize::MAX;
    for map in [map, &map.inverse().expect("a layer's map is invertible")] {
        let images_of = |byte: usize| array::from_fn(|x| map.apply((x as u128 + 1) << (8 * byte)));
        let images: Vec<[u128; 255]> = (0..map.words()).map(images_of).collect();
        for (byte, own) in images.iter().enumerate() {
            for &image in own {
                let pairs = images[..byte]
                    .iter()
                    .flatten()
                    .map(|&other| 2 + weight(image ^ other));
                lightest = pairs.fold(lightest.min(1 + weight(image)), usize::min);
            }
        }
    }
    (lightest.min(UNSEEN), lightest <= UNSEEN)
}
