//! The vector kernel: all minors on 64 sets of columns at once.
//!
//! Expanding along the last column c gives det(R, C + c) = Σ M\[r]\[c] · det(R - r, C) over the rows
//! r of R, with no signs in characteristic 2. The factors do not depend on C, so each set of
//! columns takes one lane, and the sum needs only products by constants. There is no division, so
//! singular minors need no special case.

use std::vec;
use std::vec::Vec;

use super::subsets::{Set, Subsets, members};
use crate::analysis::DynMatrix;

/// One bit for each lane.
pub(super) type LaneMask = u64;

const LANES: usize = LaneMask::BITS as usize;

/// The minors on one set of rows.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([u8; LANES]);

/// Up to 64 sets of columns of one size, with their minors on every set of rows of that size.
/// The largest takes 824 kB, which suits a second-level cache.
pub(super) struct Tile {
    size: usize,
    column_sets: Vec<Set>,
    lines: Vec<Line>,
}

impl Tile {
    /// The empty minor, which is 1.
    pub(super) fn of_no_columns() -> Self {
        Self {
            size: 0,
            column_sets: vec![0],
            lines: vec![Line([1; LANES])],
        }
    }

    /// The size of the minors.
    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// The lanes in use.
    pub(super) fn len(&self) -> usize {
        self.column_sets.len()
    }

    pub(super) fn column_sets(&self) -> &[Set] {
        &self.column_sets
    }

    /// The tile with `column` added to every set, and for each set of rows the lanes that are zero.
    pub(super) fn grow(
        &self,
        matrix: &DynMatrix,
        column: usize,
        subsets: &Subsets,
    ) -> (Self, Vec<LaneMask>) {
        let row_sets = subsets.of_size(self.size + 1);
        let mut lines = vec![Line([0; LANES]); row_sets.len()];
        let mut zero = vec![0; row_sets.len()];
        for ((&rows, line), zero) in row_sets.iter().zip(&mut lines).zip(&mut zero) {
            for row in members(rows) {
                let table = matrix.field().multiples(matrix[(row, column)]);
                let from = &self.lines[subsets.index(rows ^ 1 << row)];
                for (a, b) in line.0.iter_mut().zip(from.0).take(self.len()) {
                    *a ^= table[usize::from(b)];
                }
            }
            *zero = line
                .0
                .iter()
                .rev()
                .fold(0, |mask, &b| mask << 1 | u64::from(b == 0));
        }
        let column_sets = self
            .column_sets
            .iter()
            .map(|set| set | 1 << column)
            .collect();
        (
            Self {
                size: self.size + 1,
                column_sets,
                lines,
            },
            zero,
        )
    }

    /// Moves the column sets that `keep` accepts into free lanes of `tiles`, or of a new tile.
    pub(super) fn pack_into(mut self, tiles: &mut Vec<Self>, keep: impl Fn(Set) -> bool) {
        let mut lanes: Vec<usize> = (0..self.len())
            .filter(|&i| keep(self.column_sets[i]))
            .collect();
        if let Some(open) = tiles
            .iter_mut()
            .find(|t| t.size == self.size && t.len() < LANES)
        {
            let moved: Vec<usize> = lanes.drain(..lanes.len().min(LANES - open.len())).collect();
            for (to, from) in open.lines.iter_mut().zip(&self.lines) {
                gather(&mut to.0[open.column_sets.len()..], &from.0, &moved);
            }
            open.column_sets
                .extend(moved.iter().map(|&lane| self.column_sets[lane]));
        }
        if !lanes.is_empty() {
            for line in &mut self.lines {
                let from = line.0;
                gather(&mut line.0, &from, &lanes);
            }
            self.column_sets = lanes.iter().map(|&lane| self.column_sets[lane]).collect();
            tiles.push(self);
        }
    }
}

fn gather(to: &mut [u8], from: &[u8; LANES], lanes: &[usize]) {
    to.iter_mut()
        .zip(lanes)
        .for_each(|(byte, &lane)| *byte = from[lane % LANES]);
}
