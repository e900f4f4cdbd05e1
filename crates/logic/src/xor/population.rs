//! The long search by annealing: many circuits at once, on all cores, of which the better half
//! replaces the worse after each generation.
//!
//! A matrix with symmetries is searched first among the circuits that have them all, which are far
//! fewer, then among those with fewer symmetries, and last among all circuits.
//!
//! The right temperature differs threefold between matrices and bounds. So the first generation tries
//! them all, and a survivor's children stay near its temperature.

use super::anneal::anneal;
use super::parameters::PARAMETERS;
use super::problem::Problem;
use super::symmetry::{self, Group};
use super::{Program, greedy, peel};
use crate::parallel;
use crate::random::Random;
use crate::sort;

/// A circuit for each group of a chain. Each was annealed from the one before it.
#[derive(Clone)]
struct Lineage {
    groups: Vec<Group>,
    programs: Vec<Program>,
    /// For the first group.
    temperature: u64,
}

impl Lineage {
    fn new(
        problem: &Problem,
        mut groups: Vec<Group>,
        temperature: u64,
        random: &mut Random,
    ) -> Self {
        // The best circuits of a small matrix have few symmetries, and more can lead away from them.
        if random.one_in(2) {
            groups.drain(..random.below(groups.len()));
        }
        let start = if problem.is_unbounded() || random.one_in(PARAMETERS.factored_start_odds) {
            peel::factor(problem, random)
        } else {
            greedy::share_pairs(problem.matrix, problem.arrivals, problem.deadlines, random)
        };
        Self {
            programs: vec![start; groups.len()],
            groups,
            temperature,
        }
    }

    fn best(&self) -> &Program {
        self.programs.last().expect("a chain ends with no symmetry")
    }

    /// Anneals the circuit for group number `first`, and then its descendants in half the steps.
    fn renewed(mut self, problem: &Problem, first: usize, steps: u64, random: &mut Random) -> Self {
        let descendants = (self.groups.len() - first - 1) as u64;
        let hottest = self.temperature * random.pick(&PARAMETERS.temperature_percents) / 100;
        for level in first..self.groups.len() {
            let hottest = (0..level).fold(hottest, |t, _| t * PARAMETERS.subgroup_percent / 100);
            let (start, steps) = if level > first {
                (level - 1, steps / 2 / descendants)
            } else {
                (level, steps / (1 + descendants.min(1)))
            };
            let (start, group) = (&self.programs[start], &self.groups[level]);
            self.programs[level] = anneal(start, problem, group, hottest, steps, random);
        }
        self
    }
}

/// A circuit at least as small as `best`, in about `budget` moves.
pub(super) fn improve(
    problem: &Problem,
    mut best: Program,
    budget: u64,
    random: &mut Random,
    progress: &mut dyn FnMut(f64, usize),
) -> Program {
    let generations = PARAMETERS.generations;
    let (fewest, most) = PARAMETERS.lineages.into_inner();
    let per_gate = budget / best.xor_count() as u64;
    let count = (per_gate / PARAMETERS.steps_per_gate_and_lineage_squared)
        .isqrt()
        .clamp(fewest, most);
    let steps = budget / generations / count;
    let symmetries = symmetry::sample(problem, random);

    let mut lineages: Vec<Lineage> = Vec::new();
    for generation in 0..generations {
        let seeds: Vec<u64> = (0..count).map(|_| random.word()).collect();
        let child = |number: usize| {
            if problem.is_stopped() {
                return None;
            }
            let random = &mut Random::new(seeds[number]);
            if lineages.is_empty() {
                let groups = Group::chain(&symmetries, problem.matrix.inputs(), random);
                let temperature = PARAMETERS.temperatures[number % PARAMETERS.temperatures.len()];
                let lineage = Lineage::new(problem, groups, temperature, random);
                return Some(lineage.renewed(problem, 0, steps, random));
            }
            let parent = &lineages[number / 2];
            let first = random.below(parent.groups.len());
            let child = parent.clone().renewed(problem, first, steps, random);
            if child.best().xor_count() <= parent.best().xor_count() {
                Some(child)
            } else {
                Some(parent.clone())
            }
        };
        let children = parallel::map(seeds.len(), child, |done| {
            progress(
                (generation as f64 + done) / generations as f64,
                best.xor_count(),
            );
        });
        lineages = children.into_iter().flatten().collect();
        sort::by_key(&mut lineages, |lineage| lineage.best().cost());
        if let Some(leader) = lineages.first()
            && leader.best().cost() < best.cost()
        {
            best = leader.best().clone();
        }
        if problem.is_stopped() {
            break;
        }
    }
    progress(1.0, best.xor_count());
    best
}
