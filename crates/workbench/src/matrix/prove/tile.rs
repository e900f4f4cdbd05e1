//! The vector kernel: all minors on 64 sets of columns at once.
//!
//! Expanding along the last column c gives det(R, C + c) = Σ M\[r]\[c] · det(R - r, C) over the rows
//! r of R, with no signs in characteristic 2. The factors do not depend on C, so each set of
//! columns takes one lane, and the sum needs only products by constants. There is no division, so
//! singular minors need no special case.

use std::array;

use hadamix_gf256::lanes::{Job, Packed, Platform, Register, Vector};

use super::subsets::{Set, Subsets, members};
use crate::matrix::algebra::DynMatrix;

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
        platform: Platform,
    ) -> (Self, Vec<LaneMask>) {
        let factors = matrix
            .rows()
            .map(|row| matrix.field().multiples(row[column]))
            .collect();
        let (lines, zero) = platform.run(Expansion {
            tile: self,
            subsets,
            factors,
        });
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

/// The expansion of every minor along a new column.
struct Expansion<'a> {
    tile: &'a Tile,
    subsets: &'a Subsets,
    /// For each row, the multiples of its entry in that column.
    factors: Vec<&'static [u8; 256]>,
}

impl Expansion<'_> {
    #[inline(always)]
    fn row_sets(&self) -> &[Set] {
        self.subsets.of_size(self.tile.size + 1)
    }

    #[inline(always)]
    fn cofactors(&self, rows: Set, row: usize) -> &[u8; LANES] {
        &self.tile.lines[self.subsets.index(rows ^ 1 << row)].0
    }
}

impl Job for Expansion<'_> {
    type Output = (Vec<Line>, Vec<LaneMask>);

    /// A product is two lookups in registers, one for each half of the byte, in any field.
    #[inline(always)]
    fn vector<Wide: Vector>(self, wide: Wide) -> Self::Output {
        let (zero, low_nibble) = (wide.splat(0), wide.splat(0x0f));
        let width = Wide::Bytes::BYTES;
        let mut tables = [[zero; 2]; Set::BITS as usize];
        for (tables, multiples) in tables.iter_mut().zip(&self.factors) {
            tables[0] = zero.broadcast(&array::from_fn(|nibble| multiples[nibble]));
            tables[1] = zero.broadcast(&array::from_fn(|nibble| multiples[nibble << 4]));
        }
        let mut lines = Vec::with_capacity(self.row_sets().len());
        for &rows in self.row_sets() {
            let mut sums = [zero; LANES / 16];
            let sums = &mut sums[..LANES / width];
            for row in members(rows) {
                let ([low, high], cofactors) = (tables[row], self.cofactors(rows, row));
                for (sum, part) in sums.iter_mut().zip(cofactors.chunks_exact(width)) {
                    let x = zero.load(part);
                    *sum = *sum ^ low.lookup(x & low_nibble) ^ high.lookup(x.high_nibbles());
                }
            }
            let mut line = Line([0; LANES]);
            for (sum, part) in sums.iter().zip(line.0.chunks_exact_mut(width)) {
                sum.store(part);
            }
            lines.push(line);
        }
        with_zero_lanes(lines)
    }

    fn portable(self) -> Self::Output {
        let expand = |&rows: &Set| {
            let mut line = Line([0; LANES]);
            for row in members(rows) {
                let (multiples, cofactors) = (self.factors[row], self.cofactors(rows, row));
                for (sum, &x) in line.0.iter_mut().zip(&cofactors[..self.tile.len()]) {
                    *sum ^= multiples[usize::from(x)];
                }
            }
            line
        };
        with_zero_lanes(self.row_sets().iter().map(expand).collect())
    }
}

#[inline(always)]
fn with_zero_lanes(lines: Vec<Line>) -> (Vec<Line>, Vec<LaneMask>) {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    // Moves the top bit of byte i to bit 56 + i.
    const COLLECT: u64 = 0x0002_0408_1020_4081;
    let mut masks = vec![0; lines.len()];
    for (mask, line) in masks.iter_mut().zip(&lines) {
        for (index, &bytes) in line.0.as_chunks().0.iter().enumerate() {
            let word = u64::from_le_bytes(bytes);
            let zero_tops = !(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
            *mask |= (zero_tops.wrapping_mul(COLLECT) >> 56) << (8 * index);
        }
    }
    (lines, masks)
}

fn gather(to: &mut [u8], from: &[u8; LANES], lanes: &[usize]) {
    to.iter_mut()
        .zip(lanes)
        .for_each(|(byte, &lane)| *byte = from[lane % LANES]);
}
