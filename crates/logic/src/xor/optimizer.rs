//! The settings of a search, and the order of its stages.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::graph::SumGraph;
use super::parameters::PARAMETERS;
use super::problem::{NO_DEADLINE, Problem};
use super::{BitMatrix, Error, Program, greedy, population, tournament, walk};
use crate::random::Random;

/// How deep a circuit may be, in XOR levels, counting the arrival times of its inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// No deeper than the slowest output has to be.
    #[default]
    Least,
    /// Every output as early as that output can be.
    LeastPerOutput,
    /// At most this deep.
    AtMost(u32),
    /// Any depth: only the gate count matters.
    Unbounded,
}

/// Finds XOR circuits. By default all inputs arrive at level 0 and the depth is [`Depth::Least`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Optimizer {
    arrivals: Option<Vec<u32>>,
    depth: Depth,
    seed: u64,
    effort_percent: u64,
    pub(super) stop: Arc<AtomicBool>,
}

/// The length of the first walk.
fn quick_steps(gates: usize) -> u64 {
    let (fewest, most) = PARAMETERS.quick_steps.into_inner();
    (PARAMETERS.quick_steps_per_gate_squared * (gates as u64).pow(2)).clamp(fewest, most)
}

impl Optimizer {
    /// The latest level at which an input may arrive.
    pub const MAX_ARRIVAL: u32 = 100;

    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the level at which each input arrives.
    pub fn arrivals(mut self, levels: impl IntoIterator<Item = u32>) -> Self {
        self.arrivals = Some(levels.into_iter().take(BitMatrix::MAX_SIZE + 1).collect());
        self
    }

    /// Sets the depth bound.
    pub fn depth(mut self, depth: Depth) -> Self {
        self.depth = depth;
        self
    }

    /// Sets the seed of the random choices, which is 0 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets how long to search beyond the quick first pass, in units of a few seconds of one core.
    /// The default is 0. The work is counted in moves and shared among rayon's threads, and the result
    /// depends neither on the machine nor on their number.
    pub fn effort(self, effort: u32) -> Self {
        self.effort_percent(100 * u64::from(effort))
    }

    /// As [`effort`](Self::effort), in hundredths of a unit.
    #[doc(hidden)]
    pub fn effort_percent(mut self, percent: u64) -> Self {
        self.effort_percent = percent;
        self
    }

    /// Ends the search early, with the best circuit so far, once another thread sets `flag`.
    pub fn stop_when(mut self, flag: Arc<AtomicBool>) -> Self {
        self.stop = flag;
        self
    }

    /// Finds a circuit for `matrix`, and proves that it is right and within the depth bound.
    pub fn run(&self, matrix: &BitMatrix) -> Result<Program, Error> {
        self.run_with_progress(matrix, |_, _| {})
    }

    /// As [`run`](Self::run), calling `progress` now and then with the fraction of the work done
    /// and the least gate count so far.
    pub fn run_with_progress(
        &self,
        matrix: &BitMatrix,
        mut progress: impl FnMut(f64, usize),
    ) -> Result<Program, Error> {
        self.search(matrix, &mut progress)
    }

    /// Not generic, so that the search is compiled here once, and not again for each caller.
    fn search(
        &self,
        matrix: &BitMatrix,
        progress: &mut dyn FnMut(f64, usize),
    ) -> Result<Program, Error> {
        let arrivals = self
            .arrivals
            .clone()
            .unwrap_or_else(|| vec![0; matrix.inputs()]);
        if arrivals.len() != matrix.inputs()
            || arrivals.iter().any(|&level| level > Self::MAX_ARRIVAL)
        {
            return Err(Error::BadArrivals);
        }
        let deadlines = self.deadlines(matrix, &arrivals)?;
        let mut random = Random::new(self.seed);
        let start = greedy::share_pairs(matrix, &arrivals, &deadlines, &mut random);
        let steps = quick_steps(start.xor_count());
        let program = walk::shrink(
            &mut SumGraph::new(&start, &deadlines),
            steps,
            PARAMETERS.quick_uphill_odds,
            &mut random,
        );
        let problem = Problem {
            matrix,
            arrivals: &arrivals,
            deadlines: &deadlines,
            stop: &self.stop,
        };
        let program = self.improve(&problem, program, random, progress);
        if program.meets(&deadlines) && program.computes(matrix) {
            Ok(program)
        } else {
            Err(Error::Unverified)
        }
    }

    /// The long search.
    fn improve(
        &self,
        problem: &Problem,
        first: Program,
        mut random: Random,
        progress: &mut dyn FnMut(f64, usize),
    ) -> Program {
        let most = (first.xor_count() as u64).pow(3) * PARAMETERS.steps_per_gate_cubed;
        let budget = self.effort_percent * PARAMETERS.steps_per_effort.min(most) / 100;
        if budget == 0 {
            return first;
        }
        if !problem.is_unbounded() {
            let budget = budget / 100 * PARAMETERS.bounded_percent;
            return population::improve(problem, first, budget, &mut random, progress);
        }
        // Without a bound neither search beats the other on every matrix, so they run side by side.
        let (mut annealed, mut own_random) = (first.clone(), Random::new(!self.seed));
        let walked = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                let (first, budget) = (
                    annealed.clone(),
                    budget / 100 * PARAMETERS.unbounded_percent,
                );
                annealed =
                    population::improve(problem, first, budget, &mut own_random, &mut |_, _| {});
            });
            tournament::improve(problem, first, budget, &mut random, progress)
        });
        let best = std::cmp::min_by_key(walked, annealed, Program::cost);
        progress(1.0, best.xor_count());
        best
    }

    fn deadlines(&self, matrix: &BitMatrix, arrivals: &[u32]) -> Result<Vec<u32>, Error> {
        let each: Vec<u32> = matrix
            .rows()
            .iter()
            .map(|&row| greedy::least_depth(row, arrivals))
            .collect();
        let least = each.iter().copied().max().unwrap_or(0);
        let deadline = match self.depth {
            Depth::LeastPerOutput => return Ok(each),
            Depth::Least => least,
            Depth::AtMost(bound) if bound < least => {
                return Err(Error::TooShallow { bound, least });
            }
            Depth::AtMost(bound) => bound,
            Depth::Unbounded => NO_DEADLINE,
        };
        Ok(vec![deadline; each.len()])
    }
}
