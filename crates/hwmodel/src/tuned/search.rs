//! From 30,600 bases to one design: rank by weight, then by estimate, then by ever longer annealing.

use super::anneal::{FINAL_BLUR, anneal, knob};
use super::cost::{Estimate, Surroundings};
use super::field::Field;
use super::slice::Slice;
use super::{Design, start};
use crate::cores::Direction;
use crate::xor::random::Random;

/// The lightest bases, whose first circuits are built and estimated.
const SHORTLIST: usize = 400;
/// How many candidates are annealed in each round. Every round has the same number of moves.
const ROUNDS: [usize; 4] = [24, 8, 3, 1];
const MOVES_PER_EFFORT: u64 = 200_000;

struct Candidate {
    field: Field,
    surroundings: Surroundings,
    slice: Slice,
}

impl Candidate {
    fn new(field: Field, direction: Direction) -> Candidate {
        Candidate {
            field,
            surroundings: start::round_surroundings(&field, direction),
            slice: start::round(&field, direction),
        }
    }

    fn estimate(&self) -> Estimate {
        Estimate::of(&self.slice, &self.surroundings, FINAL_BLUR)
    }
}

pub(super) fn search(
    direction: Direction,
    effort: u32,
    seed: u64,
    mut progress: impl FnMut(f64),
) -> Design {
    let mut random = Random::new(seed);
    let mut fields: Vec<Field> = Field::all().collect();
    fields.sort_by_cached_key(|field| start::weight(field, direction));
    let mut candidates: Vec<Candidate> = fields[..SHORTLIST]
        .iter()
        .map(|&field| Candidate::new(field, direction))
        .collect();
    // The key schedule's S-box has the last share.
    let shares = ROUNDS.len() + 1;
    let moves = u64::from(effort) * MOVES_PER_EFFORT / shares as u64;
    for (round, count) in ROUNDS.into_iter().enumerate() {
        candidates.sort_by_cached_key(|candidate| candidate.estimate().product() as u64);
        candidates.truncate(count);
        if knob("LIST", 0.0) > 0.0 {
            for c in &candidates {
                let e = c.estimate();
                eprintln!(
                    "{round} {} {} {:.1} {:.1} {:.0}",
                    c.field.basis,
                    c.slice.gates.len(),
                    e.area,
                    e.period,
                    8e8 / e.product()
                );
            }
        }
        if knob("ONE", -1.0) >= 0.0 {
            let c = if round == 0 {
                candidates.swap_remove(knob("ONE", 0.0) as usize)
            } else {
                break;
            };
            candidates = vec![c];
            candidates[0].slice = anneal(
                &candidates[0].slice,
                &candidates[0].surroundings,
                moves * 4,
                &mut random,
            );
            continue;
        }
        for (index, candidate) in candidates.iter_mut().enumerate() {
            candidate.slice = anneal(
                &candidate.slice,
                &candidate.surroundings,
                moves / count as u64,
                &mut random,
            );
            progress((round as f64 + (index + 1) as f64 / count as f64) / shares as f64);
        }
    }
    let winner = candidates.swap_remove(0);
    let estimate = winner.estimate();
    let surroundings = start::key_surroundings(direction, estimate.area, estimate.period);
    let key_sbox = anneal(
        &start::key_sbox(&winner.field),
        &surroundings,
        moves,
        &mut random,
    );
    {
        let k = Estimate::of(
            &key_sbox,
            &Surroundings {
                area: 0.0,
                floor: 0.0,
                ..surroundings
            },
            FINAL_BLUR,
        );
        eprintln!(
            "{} {} gates {:.1} {:.1} {:.0}; key {:.1} {:.1}",
            winner.field.basis,
            winner.slice.gates.len(),
            estimate.area,
            estimate.period,
            8e8 / estimate.product(),
            k.area,
            k.period
        );
    }
    progress(1.0);
    Design {
        direction,
        field: winner.field,
        round: winner.slice,
        key_sbox,
    }
}
