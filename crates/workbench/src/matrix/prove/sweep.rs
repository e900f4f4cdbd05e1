//! Visits every minor, counts the singular ones, and finds the lightest input from them.
//!
//! An input that is non-zero only on columns C and whose output is zero on rows R exists exactly
//! if those columns are dependent on those rows, that is, if every |C|×|C| minor inside R×C is
//! singular. The branch number is the least |C| + n - |R| over such blocks.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use hadamix_gf256::lanes::Platform;
use rayon::prelude::*;

use super::structure::Symmetry;
use super::subsets::{Set, Subsets, members};
use super::tile::{LaneMask, Tile};
use crate::matrix::algebra::DynMatrix;

/// The largest matrix whose minors can all be computed: it has 601,080,389.
pub(super) const MAX_SWEEP_SIZE: usize = 16;

/// Column sets are packed into full tiles until there are this many, which takes 30 MB. From then
/// on each tile grows depth first on its own.
const PACKED_SETS: usize = 4096;

/// Up to this size, waking threads would take longer than the work.
const MAX_SERIAL_SIZE: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) symmetry: Symmetry,
    /// The largest minors to compute.
    pub(super) max_size: usize,
    pub(super) stop_at_singular: bool,
    pub(super) platform: Platform,
    /// Once this is set the sweep ends early, and its findings are incomplete.
    pub(super) stop: &'a AtomicBool,
}

/// Rows on which some columns are dependent. The order breaks ties between witnesses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Block {
    width: usize,
    pub(super) columns: Set,
    pub(super) rows: Set,
}

#[derive(Default)]
pub(super) struct Findings {
    /// The singular minors of each size.
    pub(super) singular: [u64; MAX_SWEEP_SIZE + 1],
    pub(super) smallest: Option<Block>,
    /// The branch number and its block, unless the matrix is MDS.
    pub(super) lightest: Option<(usize, Block)>,
}

impl Findings {
    fn merge(mut self, other: Self) -> Self {
        self.singular
            .iter_mut()
            .zip(other.singular)
            .for_each(|(sum, count)| *sum += count);
        self.smallest = self.smallest.into_iter().chain(other.smallest).min();
        self.lightest = self.lightest.into_iter().chain(other.lightest).min();
        self
    }
}

impl Plan<'_> {
    pub(super) fn run(self, matrix: &DynMatrix, progress: &(dyn Fn(f64) + Sync)) -> Findings {
        let subsets = Subsets::new(matrix.size());
        let minors_of_size = |size| (subsets.of_size(size).len() as u64).pow(2);
        let sweep = Sweep {
            plan: self,
            matrix,
            total: (1..=self.max_size).map(minors_of_size).sum(),
            subsets: &subsets,
            done: AtomicU64::new(0),
            lightest_so_far: AtomicUsize::new(usize::MAX),
            progress,
        };
        sweep.run()
    }
}

struct Sweep<'a> {
    plan: Plan<'a>,
    matrix: &'a DynMatrix,
    subsets: &'a Subsets,
    total: u64,
    done: AtomicU64,
    lightest_so_far: AtomicUsize,
    progress: &'a (dyn Fn(f64) + Sync),
}

impl Sweep<'_> {
    fn run(&self) -> Findings {
        let n = self.matrix.size();
        let tiles_per_job = if n <= MAX_SERIAL_SIZE { usize::MAX } else { 1 };
        let mut tiles = vec![Tile::of_no_columns()];
        let mut findings = Findings::default();
        let mut column = 0;
        while column + 1 < n && tiles.iter().map(Tile::len).sum::<usize>() < PACKED_SETS {
            let grown: Vec<_> = tiles
                .par_iter()
                .with_min_len(tiles_per_job)
                .map(|tile| self.grow(tile, column))
                .collect();
            for (child, found) in grown.into_iter().flatten() {
                child.pack_into(&mut tiles, |set| self.orbit(set) > 0);
                findings = findings.merge(found);
            }
            column += 1;
        }
        let rest = tiles
            .par_iter()
            .with_min_len(tiles_per_job)
            .with_max_len(tiles_per_job);
        let found: Vec<_> = rest.map(|tile| self.descend(tile, column)).collect();
        found.into_iter().fold(findings, Findings::merge)
    }

    /// Examines the tile's column sets with each non-empty choice of columns from `first` on.
    fn descend(&self, tile: &Tile, first: usize) -> Findings {
        let branch = |column| {
            let (child, found) = self.grow(tile, column)?;
            Some(found.merge(self.descend(&child, column + 1)))
        };
        (first..self.matrix.size())
            .filter_map(branch)
            .fold(Findings::default(), Findings::merge)
    }

    fn orbit(&self, columns: Set) -> u64 {
        self.plan
            .symmetry
            .orbit_represented(columns, self.matrix.size())
    }

    /// Adds `column` to the tile's column sets and examines the new minors, if the plan needs them.
    fn grow(&self, tile: &Tile, column: usize) -> Option<(Tile, Findings)> {
        let is_settled =
            self.plan.stop_at_singular && self.lightest_so_far.load(Relaxed) != usize::MAX;
        if is_settled || self.plan.stop.load(Relaxed) || tile.size() == self.plan.max_size {
            return None;
        }
        let mut lanes_by_orbit: [LaneMask; MAX_SWEEP_SIZE + 1] = Default::default();
        for (lane, &columns) in tile.column_sets().iter().enumerate() {
            lanes_by_orbit[self.orbit(columns | 1 << column) as usize] |= 1 << lane;
        }
        let orbits = || {
            (0u64..)
                .zip(lanes_by_orbit)
                .filter(|&(orbit, lanes)| orbit > 0 && lanes != 0)
        };
        let needed = orbits().map(|(_, lanes)| lanes).reduce(|a, b| a | b)?;

        let (child, mut singular) =
            tile.grow(self.matrix, column, self.subsets, self.plan.platform);
        singular.iter_mut().for_each(|lanes| *lanes &= needed);
        let mut findings = Findings::default();
        for (orbit, lanes) in orbits() {
            let count: u64 = singular
                .iter()
                .map(|zero| u64::from((zero & lanes).count_ones()))
                .sum();
            findings.singular[child.size()] += orbit * count;
            let minors = orbit * u64::from(lanes.count_ones()) * singular.len() as u64;
            let done = self.done.fetch_add(minors, Relaxed) + minors;
            (self.progress)(done as f64 / self.total as f64);
        }
        findings.smallest = self.first_block(&child, child.size(), &singular);
        // Ties are still examined, so that the witness does not depend on the threads' timing.
        if child.size() <= self.lightest_so_far.load(Relaxed) {
            findings.lightest = self.lightest(&child, singular);
        }
        if let Some((weight, _)) = findings.lightest {
            self.lightest_so_far.fetch_min(weight, Relaxed);
        }
        Some((child, findings))
    }

    /// The tallest block of the tile, and the weight of the input and output that it gives.
    fn lightest(&self, tile: &Tile, mut dependent: Vec<LaneMask>) -> Option<(usize, Block)> {
        let mut height = tile.size();
        while let Some(taller) = self.one_row_taller(height, &dependent) {
            dependent = taller;
            height += 1;
        }
        let block = self.first_block(tile, height, &dependent)?;
        Some((tile.size() + self.matrix.size() - height, block))
    }

    /// Columns are dependent on a larger set of rows exactly if they are without any one row.
    fn one_row_taller(&self, height: usize, dependent: &[LaneMask]) -> Option<Vec<LaneMask>> {
        let mut taller = None;
        let row_sets = self.subsets.of_size(height).iter().zip(dependent);
        for (&rows, &lanes) in row_sets.filter(|&(_, &lanes)| lanes != 0) {
            for last in rows.ilog2() as usize + 1..self.matrix.size() {
                let grown = rows | 1 << last;
                let survivors = members(rows).try_fold(lanes, |lanes, row| {
                    Some(lanes & dependent[self.subsets.index(grown ^ 1 << row)])
                        .filter(|&l| l != 0)
                });
                if let Some(survivors) = survivors {
                    let none = || vec![0; self.subsets.of_size(height + 1).len()];
                    taller.get_or_insert_with(none)[self.subsets.index(grown)] = survivors;
                }
            }
        }
        taller
    }

    fn first_block(&self, tile: &Tile, height: usize, dependent: &[LaneMask]) -> Option<Block> {
        let lane = dependent
            .iter()
            .fold(0, |any, lanes| any | lanes)
            .trailing_zeros();
        let columns = *tile.column_sets().get(lane as usize)?;
        let index = dependent.iter().position(|lanes| lanes >> lane & 1 == 1)?;
        Some(Block {
            width: tile.size(),
            columns,
            rows: self.subsets.of_size(height)[index],
        })
    }
}
