//! The search for 4×4 MDS matrices by the size of their circuits.
//!
//! Each `attempt` takes first matrices from `hadamard` or `sketch`, and has them `climb` to lighter
//! ones. `blocks` tests whether a matrix is MDS.

mod attempt;
mod blocks;
mod climb;
mod hadamard;
mod sketch;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::problem::NO_DEADLINE;
use super::{BitMatrix, Depth, Error, Program};
use crate::random::Random;
use crate::sort;

const WORDS: usize = 4;
const NIBBLE: usize = 4;
const BYTE: usize = 8;

/// At depth 2 a row has one bit of each word, so every block is a permutation. The sum of two is
/// singular, and so is every 2×2 choice of them.
pub(super) const LEAST_DEPTH: u32 = 3;

#[derive(Clone, Copy, Debug)]
struct Goal {
    word_bits: usize,
    involutory: bool,
    deadline: u32,
}

impl Goal {
    fn deadlines(&self) -> Vec<u32> {
        vec![self.deadline; WORDS * self.word_bits]
    }

    fn is_tight(&self) -> bool {
        self.deadline == LEAST_DEPTH
    }

    /// The ones of a row beyond those that a circuit can sum by the deadline.
    fn excess(&self, row: u128) -> usize {
        row.count_ones()
            .saturating_sub(2u32.saturating_pow(self.deadline.min(u32::BITS))) as usize
    }

    fn has_light_rows(&self, matrix: &BitMatrix) -> bool {
        matrix.rows().iter().all(|&row| self.excess(row) == 0)
    }

    fn is_met_by(&self, program: &Program) -> bool {
        let matrix = program.matrix();
        let rows: Vec<u32> = matrix.rows().iter().map(|&row| row as u32).collect();
        blocks::missing_rank(&rows, &blocks::ALL_SETS, 0) == 0
            && program.meets(&self.deadlines())
            && (!self.involutory || matrix.inverse() == Some(matrix))
    }
}

/// Finds small circuits whose matrices are MDS on four words: any input but zero and its output
/// have five or more non-zero words between them. Bit `b` of word `w` is input, and output, number
/// `w * word_bits + b`.
///
/// ```
/// use hadamix_logic::xor::MdsSearch;
///
/// let found = MdsSearch::new(4).involutory(true).effort(1).run()?;
/// let program = &found.programs[0];
/// let twice = |x: &[u16]| program.apply(&program.apply(x, 0, |a, b| a ^ b), 0, |a, b| a ^ b);
/// let units: Vec<u16> = (0..16).map(|bit| 1 << bit).collect();
/// assert_eq!(twice(&units), units);
/// # Ok::<(), hadamix_logic::xor::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MdsSearch {
    goal: Goal,
    seed: u64,
    effort: u32,
    time_limit: Duration,
    stop: Arc<AtomicBool>,
}

/// What an [`MdsSearch`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MdsOutcome {
    /// One circuit for each matrix, smallest first, and at most one for each unit of effort.
    /// An attempt can fail, so there may be none.
    pub programs: Vec<Program>,
    /// The effort that was spent. With this effort and no time limit, the outcome is the same.
    pub effort: u32,
}

impl MdsSearch {
    /// The effort of a new search.
    pub const DEFAULT_EFFORT: u32 = 48;

    /// A search for any MDS matrix on words of 4 or 8 bits, at any depth.
    pub fn new(word_bits: usize) -> Self {
        Self {
            goal: Goal {
                word_bits,
                involutory: false,
                deadline: NO_DEADLINE,
            },
            seed: 0,
            effort: Self::DEFAULT_EFFORT,
            time_limit: Duration::MAX,
            stop: Arc::default(),
        }
    }

    /// Sets whether the matrix must be its own inverse.
    pub fn involutory(mut self, involutory: bool) -> Self {
        self.goal.involutory = involutory;
        self
    }

    /// Sets the depth bound, which is [`Depth::Unbounded`] by default. The least that any MDS matrix
    /// allows is 3.
    pub fn depth(mut self, depth: Depth) -> Self {
        self.goal.deadline = match depth {
            Depth::Least | Depth::LeastPerOutput => LEAST_DEPTH,
            Depth::AtMost(bound) => bound,
            Depth::Unbounded => NO_DEADLINE,
        };
        self
    }

    /// Sets the seed of the random choices, which is 0 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the number of independent attempts. Each takes one core a second or two.
    pub fn effort(mut self, effort: u32) -> Self {
        self.effort = effort;
        self
    }

    /// Sets a time after which no attempt starts but the first.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit;
        self
    }

    /// Starts no attempt but the first once another thread sets `flag`.
    pub fn stop_when(mut self, flag: Arc<AtomicBool>) -> Self {
        self.stop = flag;
        self
    }

    /// Searches on all cores, and proves that each result is what was asked for.
    pub fn run(&self) -> Result<MdsOutcome, Error> {
        let goal = self.goal;
        if ![NIBBLE, BYTE].contains(&goal.word_bits) {
            return Err(Error::WordBits(goal.word_bits));
        }
        if goal.deadline < LEAST_DEPTH {
            return Err(Error::TooShallowForMds(goal.deadline));
        }
        let (started, mut seeds) = (Instant::now(), Random::new(self.seed));
        let is_over = || started.elapsed() >= self.time_limit || self.stop.load(Ordering::Relaxed);
        let mut attempts: Vec<(u32, Option<Program>)> = (0..self.effort)
            .take_while(|&number| number == 0 || !is_over())
            .map(|number| (number, Random::new(seeds.word())))
            .par_bridge()
            .map(|(number, mut random)| (number, attempt::run(goal, number, &mut random)))
            .collect();
        let effort = attempts.len() as u32;
        sort::by_key(&mut attempts, |(number, found)| {
            (found.as_ref().map(Program::cost), *number)
        });
        let mut seen = HashSet::new();
        let found = attempts.into_iter().filter_map(|(_, found)| found);
        let programs: Vec<Program> = found
            .filter(|program| seen.insert(program.matrix()))
            .collect();
        if programs.iter().all(|program| goal.is_met_by(program)) {
            Ok(MdsOutcome { programs, effort })
        } else {
            Err(Error::Unverified)
        }
    }
}
