//! Simulated annealing of a slice for the least area × period.

use super::cost::{Estimate, Surroundings};
use super::rewrite::{Rewriter, Scratch};
use super::slice::{INPUTS, Slice};
use super::values::{Values, outputs_at_zero};
use crate::xor::random::Random;

pub(super) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name)
        .ok()
        .and_then(|v| v.parse().ok())
        .unwrap_or(default)
}

/// The blur, in ps, at which slices are compared. Mapping moves delays about by as much.
pub(super) const FINAL_BLUR: f32 = 20.0;
const STAGES: u64 = 100;

/// The slice after `moves` proposals. It computes the same outputs.
pub(super) fn anneal(
    start: &Slice,
    surroundings: &Surroundings,
    moves: u64,
    random: &mut Random,
) -> Slice {
    let (mut slice, mut candidate) = (start.clone(), Slice::default());
    let mut values = Values::of(&slice);
    let (mut trial, mut scratch) = (Estimate::default(), Scratch::default());
    let (hot, cold, first_blur) = (knob("HOT", 0.5), knob("COLD", 0.1), knob("BLUR", 60.0));
    let trace = knob("TR", 0.0) > 0.0;
    for stage in 1..=STAGES {
        let left = 1.0 - stage as f32 / STAGES as f32;
        let (temperature, blur) = (
            cold + (hot - cold) * left,
            FINAL_BLUR + (first_blur - FINAL_BLUR) * left,
        );
        let mut estimate = Estimate::of(&slice, surroundings, blur);
        if trace && stage % 10 == 0 {
            let e = Estimate::of(&slice, surroundings, FINAL_BLUR);
            eprintln!(
                "{temperature:.2} {} {} {} {}",
                slice.gates.len(),
                e.area,
                e.period,
                8e8 / e.product()
            );
        }
        for _ in 0..moves / STAGES {
            let gates = slice.gates.len();
            let root = INPUTS + random.below(gates);
            let mut rewriter = Rewriter {
                slice: &mut slice,
                values: &values,
                estimate: &estimate,
                random,
                scratch: &mut scratch,
                root,
            };
            if let Some(source) = rewriter.propose() {
                slice.replace_into(root, source, &mut candidate);
                trial.update(&candidate, surroundings, blur);
                let loss_in_ge = (trial.product() - estimate.product()) / estimate.period;
                if loss_in_ge <= temperature * exponential(random) {
                    std::mem::swap(&mut slice, &mut candidate);
                    std::mem::swap(&mut estimate, &mut trial);
                    values.update(&slice);
                    continue;
                }
            }
            slice.gates.truncate(gates);
        }
    }
    let (wanted, found) = (outputs_at_zero(start), outputs_at_zero(&slice));
    for (index, output) in slice.outputs.iter_mut().enumerate() {
        *output = output.inverted_if(wanted[index] != found[index]);
    }
    slice
}

/// Close to −ln of a uniform number, without a library function whose last bit may vary.
fn exponential(random: &mut Random) -> f32 {
    let bits = random.next();
    ((bits | 1 << 40).trailing_zeros() as f32 + (bits >> 48) as f32 / 65536.0)
        * std::f32::consts::LN_2
}
