//! From 30,600 bases to one design.
//!
//! There are too many bases to anneal, so they pass through ever dearer tests: a count of the ones in
//! their matrices, an estimate of a first slice, and then *heats* of annealing, each with fewer
//! candidates and so more moves for each. The key schedule's S-box is annealed last, for the least
//! area at the winner's period.

use std::sync::atomic::{AtomicBool, Ordering};

use hadamix_logic::random::Random;

use super::anneal::anneal;
use super::basis::TunedBasis;
use super::cost::{Estimate, Surroundings};
use super::design::Design;
use super::parameters::PARAMETERS;
use super::slice::Slice;
use super::start;
use crate::choices::Direction;

/// The moves are split into shares: some for each heat, and one for the key schedule's S-box.
const SHARES: u64 = PARAMETERS.shares_per_heat * PARAMETERS.heats.len() as u64 + 1;

#[derive(Clone)]
struct Candidate {
    field: TunedBasis,
    surroundings: Surroundings,
    slice: Slice,
}

impl Candidate {
    fn new(field: TunedBasis, direction: Direction) -> Candidate {
        Candidate {
            field,
            surroundings: start::round_surroundings(&field, direction),
            slice: start::round(&field, direction),
        }
    }

    fn estimate(&self) -> Estimate {
        Estimate::of(
            &self.slice,
            &self.surroundings,
            PARAMETERS.last_stage.smoothing,
        )
    }

    fn cost(&self) -> u64 {
        self.estimate().product() as u64
    }

    /// Anneals the slice, and keeps the result unless it is worse.
    fn improve(
        &mut self,
        moves: u64,
        random: &mut Random,
        on_moves: &mut dyn FnMut(u64),
        stop: &AtomicBool,
    ) {
        let slice = anneal(
            &self.slice,
            &self.surroundings,
            moves,
            random,
            on_moves,
            stop,
        );
        let annealed = Candidate {
            slice,
            ..self.clone()
        };
        if annealed.cost() < self.cost() {
            *self = annealed;
        }
    }
}

/// The estimate of area × period by which the search compares rounds.
pub(super) fn cost(design: &Design) -> u64 {
    let candidate = Candidate {
        field: design.field,
        surroundings: start::round_surroundings(&design.field, design.direction),
        slice: design.round.clone(),
    };
    candidate.cost()
}

pub(super) fn search(
    direction: Direction,
    effort: u32,
    seed: u64,
    mut progress: impl FnMut(f64),
    stop: &AtomicBool,
) -> Design {
    let mut random = Random::new(seed);
    let share = u64::from(effort) * PARAMETERS.moves_per_effort / SHARES;
    let mut done = 0;
    let mut on_moves = |moves| {
        done += moves;
        progress(done as f64 / (share * SHARES).max(1) as f64);
    };

    let mut fields: Vec<TunedBasis> = TunedBasis::all().collect();
    fields.sort_by_cached_key(|field| start::weight(field, direction));
    let mut candidates: Vec<Candidate> = fields[..PARAMETERS.shortlist]
        .iter()
        .map(|&field| Candidate::new(field, direction))
        .collect();
    candidates.sort_by_cached_key(Candidate::cost);
    for (survivors, copies) in PARAMETERS.heats {
        candidates.truncate(survivors);
        candidates = vec![candidates; copies].concat();
        let moves = PARAMETERS.shares_per_heat * share / candidates.len() as u64;
        candidates
            .iter_mut()
            .for_each(|candidate| candidate.improve(moves, &mut random, &mut on_moves, stop));
        candidates.sort_by_cached_key(Candidate::cost);
    }

    let winner = candidates.swap_remove(0);
    let (field, estimate) = (winner.field, winner.estimate());
    let surroundings = start::key_surroundings(direction, estimate.area, estimate.period);
    let mut key_sbox = Candidate {
        field,
        surroundings,
        slice: start::key_sbox(&field),
    };
    key_sbox.improve(share, &mut random, &mut on_moves, stop);
    Design {
        direction,
        effort,
        seed,
        is_cut_short: stop.load(Ordering::Relaxed),
        field,
        round: winner.slice,
        key_sbox: key_sbox.slice,
    }
}
