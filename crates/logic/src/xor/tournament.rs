//! The long search by walks, for circuits of any depth: many starts get a short walk, and each round
//! the better half walks twice as far.
//!
//! Where a walk ends depends mostly on where it starts, and a short walk is enough to tell a poor
//! start. Each round costs the same, so most of the time goes to the few good ones.

use super::graph::SumGraph;
use super::parameters::PARAMETERS;
use super::problem::Problem;
use super::{Program, greedy, peel, walk};
use crate::random::Random;
use crate::sort;

fn start(problem: &Problem, number: u64, random: &mut Random) -> Program {
    if number.is_multiple_of(PARAMETERS.shared_pairs_start_odds) {
        greedy::share_pairs(problem.matrix, problem.arrivals, problem.deadlines, random)
    } else {
        peel::factor(problem, random)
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
    let gates = best.xor_count() as u64;
    let (fewest, most) = PARAMETERS.starts.into_inner();
    let starts = (budget / (PARAMETERS.steps_per_start_and_gate * gates)).clamp(fewest, most);
    let rounds = u64::from(starts.ilog2());
    let mut walkers: Vec<(usize, SumGraph)> = Vec::new();
    let mut done = 0;
    for round in 0..rounds {
        let count = starts >> round;
        let steps = budget / rounds / count;
        sort::by_key(&mut walkers, |&(least, _)| least);
        walkers.truncate(count as usize);
        for number in 0..count {
            if round == 0 {
                walkers.push((
                    usize::MAX,
                    SumGraph::new(&start(problem, number, random), problem.deadlines),
                ));
            }
            let (least, graph) = &mut walkers[number as usize];
            let legs = steps.div_ceil(PARAMETERS.longest_leg);
            for _ in 0..legs {
                if problem.is_stopped() {
                    return best;
                }
                let uphill_odds = random.pick(&PARAMETERS.uphill_odds);
                let found = walk::shrink(graph, steps / legs, uphill_odds, random);
                *least = found.xor_count().min(*least);
                if found.cost() < best.cost() {
                    best = found;
                }
                done += steps / legs;
                progress(done as f64 / budget as f64, best.xor_count());
            }
        }
    }
    best
}
