//! A start for matrices with structure: factor M = L·S·R, where L and R are products of elementary
//! matrices, one gate each, and S is sparse. The row and column additions of L and R are first
//! butterflies along the symmetries of M, and then whichever most lighten S and its inverse. Such
//! circuits rest on cancellation, and lie too far from one of shared pairs for a walk to reach.
//!
//! R is built forwards from the inputs, and L backwards from the outputs. Under a depth bound each
//! gets a few levels, and S must fit into the rest.

use super::matrix::ones;
use super::parameters::PARAMETERS;
use super::problem::{NO_DEADLINE, Problem};
use super::{BitMatrix, Program, greedy};
use crate::random::Random;

/// A matrix seen along one axis: its rows (or columns), and the columns (or rows) of its inverse.
/// Adding line `from` to line `to` adds inverse line `to` to inverse line `from`.
#[derive(Clone)]
struct Axis {
    lines: Vec<u128>,
    /// All zero if there is no inverse.
    inverse: Vec<u128>,
    /// `(to, from)`, in the order made.
    additions: Vec<(usize, usize)>,
    /// For each line, the levels of gates between it and the ports.
    levels: Vec<u32>,
    most_levels: u32,
}

impl Axis {
    fn new(matrix: &BitMatrix, most_levels: u32) -> Self {
        let lines = matrix.rows().to_vec();
        let inverse = matrix
            .inverse()
            .map_or(vec![0; lines.len()], |inverse| inverse.columns());
        Self {
            levels: vec![0; lines.len()],
            most_levels,
            lines,
            inverse,
            additions: Vec::new(),
        }
    }

    fn gain(&self, to: usize, from: usize, cost: &[i64]) -> i64 {
        let gain = |old: u128, added: u128| {
            cost[old.count_ones() as usize] - cost[(old ^ added).count_ones() as usize]
        };
        gain(self.lines[to], self.lines[from]) + gain(self.inverse[from], self.inverse[to])
    }

    fn add(&mut self, to: usize, from: usize, across: &mut Self) {
        ones(self.lines[from]).for_each(|bit| across.lines[bit] ^= 1 << to);
        ones(self.inverse[to]).for_each(|bit| across.inverse[bit] ^= 1 << from);
        self.lines[to] ^= self.lines[from];
        self.inverse[from] ^= self.inverse[to];
        self.additions.push((to, from));
    }
}

/// The permutations of the lines that XOR a constant into their index (above any odd factor of the
/// size), and that leave the matrix unchanged when applied to both axes.
fn symmetries(matrix: &BitMatrix) -> Vec<Vec<usize>> {
    let size = matrix.inputs();
    if size == 0 || matrix.rows().len() != size {
        return Vec::new();
    }
    let odd = size >> size.trailing_zeros();
    let swaps = (1..size / odd).map(|mask| {
        (0..size)
            .map(|i| ((i / odd) ^ mask) * odd + i % odd)
            .collect::<Vec<_>>()
    });
    let moved = |row: u128, swap: &[usize]| ones(row).map(|bit| 1 << swap[bit]).sum::<u128>();
    swaps
        .filter(|swap| (0..size).all(|r| matrix.rows()[swap[r]] == moved(matrix.rows()[r], swap)))
        .collect()
}

/// The `(to, from)` additions of a few butterfly stages, each along one symmetry. On both axes, a
/// stage turns [[A, B], [B, A]] into [[A + B, B], [0, A + B]].
fn butterflies(matrix: &BitMatrix, random: &mut Random) -> Vec<(usize, usize)> {
    let symmetries = symmetries(matrix);
    let stages = random.below((symmetries.len() + 1).ilog2() as usize + 1);
    let mut basis: Vec<&[usize]> = Vec::new();
    let orbit = |line: usize, basis: &[&[usize]]| {
        let double = |lines: Vec<usize>, swap: &&[usize]| {
            lines
                .iter()
                .copied()
                .chain(lines.iter().map(|&line| swap[line]))
                .collect()
        };
        basis.iter().fold(vec![line], double)
    };
    while basis.len() < stages {
        let swap = &symmetries[random.below(symmetries.len())];
        if !orbit(0, &basis).contains(&swap[0]) {
            basis.push(swap);
        }
    }
    let mut additions = Vec::new();
    for first in 0..matrix.inputs() {
        let lines = orbit(first, &basis);
        if lines.iter().all(|&line| line >= first) {
            for bit in (0..stages).map(|stage| 1 << stage) {
                additions.extend(
                    (0..lines.len())
                        .filter(|i| i & bit != 0)
                        .map(|i| (lines[i], lines[i ^ bit])),
                );
            }
        }
    }
    additions
}

/// The rows and the columns of what is left of the matrix.
#[derive(Clone)]
struct Factors([Axis; 2]);

const ROWS: usize = 0;
const COLUMNS: usize = 1;

impl Factors {
    /// The new levels of lines `to` and `from`, if one is added to the other. A row addition is a
    /// gate that reads both. A column addition is a gate that replaces the input `from`.
    fn levels_after(&self, side: usize, to: usize, from: usize) -> [u32; 2] {
        let levels = &self.0[side].levels;
        match side {
            ROWS => [levels[to] + 1, levels[from].max(levels[to] + 1)],
            _ => [levels[to], levels[from].max(levels[to]) + 1],
        }
    }

    fn may_add(&self, side: usize, to: usize, from: usize) -> bool {
        self.levels_after(side, to, from)[1] <= self.0[side].most_levels
    }

    fn add(&mut self, side: usize, to: usize, from: usize) {
        [self.0[side].levels[to], self.0[side].levels[from]] = self.levels_after(side, to, from);
        let [rows, columns] = &mut self.0;
        match side {
            ROWS => rows.add(to, from, columns),
            _ => columns.add(to, from, rows),
        }
    }

    /// The `(side, to, from)` of the additions that gain the most, if any gains.
    fn best_additions(&self, cost: &[i64]) -> Vec<(usize, usize, usize)> {
        let mut best = (1, Vec::new());
        for (side, axis) in self.0.iter().enumerate() {
            for to in 0..axis.lines.len() {
                for from in (0..axis.lines.len()).filter(|&from| from != to) {
                    let gain = axis.gain(to, from, cost);
                    if gain >= best.0 && self.may_add(side, to, from) {
                        if gain > best.0 {
                            best = (gain, Vec::new());
                        }
                        best.1.push((side, to, from));
                    }
                }
            }
        }
        best.1
    }

    /// When the inputs of S arrive and its outputs are due, if a circuit for it fits between them.
    fn window(&self, problem: &Problem) -> Option<(Vec<u32>, Vec<u32>)> {
        if problem.is_unbounded() {
            return Some((problem.arrivals.to_vec(), problem.deadlines.to_vec()));
        }
        let [rows, columns] = &self.0;
        let mut arrivals = problem.arrivals.to_vec();
        for &(to, from) in &columns.additions {
            arrivals[from] = arrivals[from].max(arrivals[to]) + 1;
        }
        let mut deadlines = problem.deadlines.to_vec();
        for &(to, from) in &rows.additions {
            deadlines[to] = deadlines[to].checked_sub(1)?;
            deadlines[from] = deadlines[from].min(deadlines[to]);
        }
        let fits = |(&row, &due): (&u128, &u32)| greedy::least_depth(row, &arrivals) <= due;
        let all_fit = arrivals
            .iter()
            .all(|&level| level <= greedy::LATEST_ARRIVAL)
            && rows.lines.iter().zip(&deadlines).all(fits);
        all_fit.then_some((arrivals, deadlines))
    }
}

/// The most levels of row additions, and of column additions.
fn share_levels(problem: &Problem, random: &mut Random) -> [u32; 2] {
    if problem.is_unbounded() {
        return [NO_DEADLINE; 2];
    }
    let latest = problem.deadlines.iter().max().copied().unwrap_or(0);
    let levels = latest.saturating_sub(1 + random.below(PARAMETERS.middle_levels) as u32);
    let of_rows = random.below(levels as usize + 1) as u32;
    [of_rows, levels - of_rows]
}

/// A circuit that meets the deadlines.
pub(super) fn factor(problem: &Problem, random: &mut Random) -> Program {
    let matrix = problem.matrix;
    // A concave cost prefers finishing a light line to trimming a heavy one. This is the
    // square root of the weight, in integers with ten bits of fraction.
    let cost: Vec<i64> = (0..=BitMatrix::MAX_SIZE as i64)
        .map(|weight| (weight << 20).isqrt())
        .collect();
    let [of_rows, of_columns] = share_levels(problem, random);
    let mut factors = Factors([
        Axis::new(matrix, of_rows),
        Axis::new(&matrix.transpose(), of_columns),
    ]);
    let mut last_fit = factors.clone();
    for (to, from) in butterflies(matrix, random) {
        if factors.may_add(ROWS, to, from) && factors.may_add(COLUMNS, from, to) {
            factors.add(ROWS, to, from);
            factors.add(COLUMNS, from, to);
        }
    }
    for additions in 0.. {
        if factors.window(problem).is_some() {
            last_fit.clone_from(&factors);
        }
        let best = factors.best_additions(&cost);
        if best.is_empty() || additions == matrix.naive_xor_count() {
            break;
        }
        let (side, to, from) = random.pick(&best);
        factors.add(side, to, from);
    }
    assemble(&last_fit, problem, random)
}

fn assemble(factors: &Factors, problem: &Problem, random: &mut Random) -> Program {
    let Factors([rows, columns]) = factors;
    let (arrivals, deadlines) = factors.window(problem).expect("these factors fit");
    let mut program = Program::new(problem.arrivals);
    let mut add = |a: Option<usize>, b: Option<usize>| match (a, b) {
        (Some(a), Some(b)) => Some(program.push(a, b)),
        _ => a.or(b),
    };
    let mut signals: Vec<_> = (0..arrivals.len()).map(Some).collect();
    for &(to, from) in &columns.additions {
        signals[from] = add(signals[from], signals[to]);
    }
    let sparse = BitMatrix {
        inputs: arrivals.len(),
        rows: rows.lines.clone(),
    };
    let middle = greedy::share_pairs(&sparse, &arrivals, &deadlines, random);
    let mut signals = middle.apply(&signals, None, &mut add);
    for &(to, from) in rows.additions.iter().rev() {
        signals[to] = add(signals[to], signals[from]);
    }
    program.with_outputs(signals)
}
