//! Welch's t-test on simulated power, as Schneider and Moradi describe it in "Leakage Assessment
//! Methodology" (2015).

use super::experiment::Stimulus;
use super::masking::Roles;
use super::sampling::threshold;
use super::{CheckError, Experiment, Masking, Sampling};
use crate::cells::{MappedNetlist, MappedSimulator, Tracer};
use crate::parallel;
use crate::sim::Simulate;

const SAMPLES_PER_CYCLE: usize = 8;
/// The traces of one batch. The even ones are the fixed group.
const TRACES: u64 = 64;
const FIXED: u64 = 0x5555_5555_5555_5555;
/// With fewer, t is too far from normal for the threshold.
const MIN_BATCHES: u64 = 4;
/// How many batches are simulated before their traces are summed, in order.
const BATCHES_AT_ONCE: u64 = 64;
/// Added to each variance, so that a constant sample has a t and rounding errors have none.
const NOISE_FLOOR: f64 = 1e-4;

/// The result of [`sample_power`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PowerTest {
    /// The traces simulated, in both groups together.
    pub traces: u64,
    /// The cycle of the first sample. It is the first with the tested secret, but never cycle 0.
    pub first_cycle: usize,
    /// Each cycle, at the circuit's shortest period, is cut into this many samples.
    pub samples_per_cycle: usize,
    /// For each sample, Welch's t between the means of the two groups.
    pub first_order: Vec<f64>,
    /// For each sample, Welch's t between the variances of the two groups. Two shares hide a secret from
    /// the mean, but not from the variance.
    pub second_order: Vec<f64>,
    /// The size of t that counts as a leak. Chance reaches it about once in 100,000 tests.
    pub threshold: f64,
}

/// Compares the power that `mapped` draws, glitches included, in the two groups of `experiment`.
///
/// The traces have no noise of measurement, but each sample is the sum over the whole circuit. A
/// difference of d standard deviations needs about (2 × threshold / d)² traces to show.
pub fn sample_power(
    mapped: &MappedNetlist<'_>,
    masking: &Masking,
    experiment: &Experiment,
    sampling: &Sampling<'_>,
) -> Result<PowerTest, CheckError> {
    let netlist = mapped.netlist();
    let stimulus = Stimulus::new(netlist, &Roles::new(netlist, masking)?, experiment)?;
    let tracer = Tracer::new(mapped, SAMPLES_PER_CYCLE);
    // A cycle's power comes from its change against the one before, so cycle 0 has none.
    let first_cycle = stimulus.first_tested.max(1);
    if first_cycle == stimulus.cycles {
        return Err(CheckError::OneCycle);
    }
    let batches = sampling.runs.div_ceil(TRACES).max(MIN_BATCHES);
    let at_rest = MappedSimulator::new(mapped);
    let simulate = |batch| -> Vec<Vec<f32>> {
        let (mut sim, mut random) = (at_rest.clone(), sampling.stream(batch));
        for cycle in 0..stimulus.cycles {
            if cycle + 1 == first_cycle {
                sim.record();
            }
            stimulus.apply(cycle, &mut sim, FIXED, &mut random);
            sim.step();
        }
        let progress = |_: &_| (sampling.on_progress)(1.0 / (batches * TRACES) as f64);
        tracer.traces(&sim).inspect(progress).collect()
    };
    let samples = (stimulus.cycles - first_cycle) * SAMPLES_PER_CYCLE;
    let mut moments = vec![[Moments::default(); 2]; samples];
    for first in (0..batches).step_by(BATCHES_AT_ONCE as usize) {
        let count = BATCHES_AT_ONCE.min(batches - first) as usize;
        let traces = parallel::map(count, |batch| simulate(first + batch as u64), |_| {});
        for (index, trace) in traces.iter().flatten().enumerate() {
            for (groups, &energy) in moments.iter_mut().zip(trace) {
                groups[index % 2].add(energy.into());
            }
        }
    }
    let t = |order| moments.iter().map(|groups| welch(groups, order)).collect();
    Ok(PowerTest {
        traces: batches * TRACES,
        first_cycle,
        samples_per_cycle: SAMPLES_PER_CYCLE,
        first_order: t(Moments::of_values),
        second_order: t(Moments::of_squared_deviations),
        threshold: threshold(2 * samples as u64),
    })
}

/// Sums of the powers 0 to 4 of one sample in one group. They are taken about its first value, which
/// keeps them small enough to subtract.
#[derive(Clone, Copy, Default)]
struct Moments {
    origin: Option<f64>,
    sums: [f64; 5],
}

/// A mean and a variance.
type Summary = fn(&Moments) -> (f64, f64);

impl Moments {
    fn add(&mut self, value: f64) {
        let offset = value - *self.origin.get_or_insert(value);
        let mut power = 1.0;
        for sum in &mut self.sums {
            *sum += power;
            power *= offset;
        }
    }

    fn of_values(&self) -> (f64, f64) {
        let [_, mean, square, ..] = self.sums.map(|sum| sum / self.sums[0]);
        (self.origin.unwrap_or(0.0) + mean, square - mean * mean)
    }

    fn of_squared_deviations(&self) -> (f64, f64) {
        let [count, ..] = self.sums;
        let [_, mean, square, cube, fourth] = self.sums.map(|sum| sum / count);
        let variance = square - mean * mean;
        let central = fourth - 4.0 * mean * cube + 6.0 * mean * mean * square - 3.0 * mean.powi(4);
        // The second term comes from the error of the mean. Only where a sample has two equally
        // likely values is the first so small that it matters.
        let spread = central - variance * variance + 2.0 * variance * variance / count;
        (variance, spread)
    }
}

fn welch(groups: &[Moments; 2], summary: Summary) -> f64 {
    let [(fixed, fixed_spread), (random, random_spread)] = groups.each_ref().map(summary);
    let spread = fixed_spread.max(0.0) + random_spread.max(0.0) + NOISE_FLOOR;
    (fixed - random) / (spread / (groups[0].sums[0] - 1.0)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn t_is_that_of_the_textbook_formula() {
        // From Python's `statistics` module.
        let groups = [[1.0, 2.0, 4.0, 8.0, 16.0], [3.0, 3.0, 5.0, 4.0, 0.0]].map(|values| {
            let mut moments = Moments::default();
            values.iter().for_each(|value| moments.add(1e6 + value));
            moments
        });
        assert!((welch(&groups, Moments::of_values) - 1.1216).abs() < 1e-4);
        let (mean, variance) = groups[0].of_squared_deviations();
        assert!((mean - 29.76).abs() < 1e-6);
        assert!((variance - 2.0 * mean * mean / 5.0 - 1174.3296).abs() < 1e-6);
    }
}
