//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) of a slice, for the least area × period.
//!
//! Each move picks a gate and has `rewrite` propose another way to compute it. The change in area and
//! the change in period, converted to area, add up to a loss. A gain is always kept, and a loss is kept
//! with a chance that falls with its size and as the search goes on, which lets it leave a local minimum.

use std::sync::atomic::{AtomicBool, Ordering};

use hadamix_logic::random::Random;

use super::cost::{Estimate, Surroundings};
use super::parameters::{PARAMETERS, Stage};
use super::rewrite::{Scratch, propose};
use super::slice::{INPUTS, Slice};
use super::values::{Values, outputs_at_zero};

impl Stage {
    fn at(stage: u64) -> Stage {
        let left = 1.0 - stage as f32 / PARAMETERS.stages as f32;
        let (first, last) = (PARAMETERS.first_stage, PARAMETERS.last_stage);
        let between = |first: f32, last: f32| last + (first - last) * left;
        Stage {
            temperature: between(first.temperature, last.temperature),
            smoothing: between(first.smoothing, last.smoothing),
            delay_weight: between(first.delay_weight, last.delay_weight),
        }
    }
}

/// The slice after `moves` proposals, or fewer once `stop` is set. It computes the same outputs.
pub(super) fn anneal(
    start: &Slice,
    surroundings: &Surroundings,
    moves: u64,
    random: &mut Random,
    on_moves: &mut dyn FnMut(u64),
    stop: &AtomicBool,
) -> Slice {
    let (mut slice, mut candidate) = (start.clone(), Slice::default());
    let mut values = Values::of(&slice);
    let (mut trial, mut scratch) = (Estimate::default(), Scratch::default());
    for Stage {
        temperature,
        smoothing,
        delay_weight,
    } in (1..=PARAMETERS.stages).map(Stage::at)
    {
        let mut estimate = Estimate::of(&slice, surroundings, smoothing);
        let ge_per_ps = delay_weight * estimate.area / estimate.period;
        for _ in (0..moves / PARAMETERS.stages).take_while(|_| !stop.load(Ordering::Relaxed)) {
            let gates = slice.gates.len();
            let root = INPUTS + random.below(gates);
            let proposal = propose(&mut slice, root, &values, &estimate, random, &mut scratch);
            if let Some(source) = proposal {
                slice.replace_into(root, source, &mut candidate);
                trial.update(&candidate, surroundings, smoothing);
                let loss =
                    trial.area - estimate.area + ge_per_ps * (trial.period - estimate.period);
                if loss <= temperature * exponential(random) {
                    std::mem::swap(&mut slice, &mut candidate);
                    std::mem::swap(&mut estimate, &mut trial);
                    values.update(&slice);
                    continue;
                }
            }
            slice.gates.truncate(gates);
        }
        on_moves(moves / PARAMETERS.stages);
    }
    // A rebuilt sum may be the complement of the old one. One input is enough to tell.
    let (wanted, found) = (outputs_at_zero(start), outputs_at_zero(&slice));
    for (index, output) in slice.outputs.iter_mut().enumerate() {
        *output = output.inverted_if(wanted[index] != found[index]);
    }
    slice
}

/// Close to −ln of a uniform number, without a library function whose last bit may vary.
fn exponential(random: &mut Random) -> f32 {
    let bits = random.word();
    ((bits | 1 << 40).trailing_zeros() as f32 + (bits >> 48) as f32 / 65536.0)
        * std::f32::consts::LN_2
}
