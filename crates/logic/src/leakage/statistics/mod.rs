//! Fixed against random, on every probe with its glitches and transitions.
//!
//! A probe often sees a hundred bits, and no number of runs fills a histogram of those. But two
//! distributions differ only if the XOR of some of the bits, a *parity*, is more often 1 under one of
//! them, and a parity can be counted in 64 runs at a time. So this tests the likeliest parities.
//!
//! | File | Its job |
//! |---|---|
//! | `plan`, `relations` | Which parities to test |
//! | `batch` | The simulation |
//! | `plane`, `tally` | The counting |
//! | `trial` | The runs, and the verdict |
//! | `explain` | The report of a leak |

mod batch;
mod explain;
mod plan;
mod plane;
mod relations;
mod tally;
mod trial;

use super::experiment::Stimulus;
use super::sampling::threshold;
use super::{CheckError, Checker, Experiment, Leak, Sampling};
use crate::parallel;
use batch::{Bench, Layout};
use plan::Plan;
use plane::RUNS;
use trial::{LOOKS, MARGIN, Trial};

/// The most parities in memory, at 8 bytes each. Further cycles get a simulation of their own.
const MAX_HELD: usize = 100_000_000;
/// The most planes that a test of pairs keeps, at 448 bytes each.
const MAX_PLANES: usize = 1 << 18;

/// The result of [`Checker::sample_probes`] or [`Checker::sample_probe_pairs`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The runs made, in both groups together. A leak ends the test early.
    pub runs: u64,
    /// How many places are probed, each in every cycle. A place is left out if a probe there sees only
    /// a part of what another does.
    pub probes: usize,
    /// How many placed probes, or pairs of them, see a bit that changes with the tested secret.
    pub exposed: usize,
    /// How many of those were narrow enough to test every parity, which is their whole distribution.
    pub tested_whole: usize,
    /// The most varying bits that one of them sees.
    pub widest: usize,
    /// The parities tested.
    pub parities: u64,
    /// The largest difference between the groups, in standard deviations of a fair coin.
    pub largest: f64,
    /// The difference that counts as a leak. A secure circuit reaches it once in 100,000 tests at most.
    pub threshold: f64,
    /// If a tested parity's chance of being 1 differs by this much between the groups, the full
    /// number of runs finds it 99 times in 100.
    pub detectable_bias: f64,
    /// The simplest leak in each of the first few cycles that have one.
    pub leaks: Vec<Leak>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    First,
    Second,
}

impl Checker<'_> {
    /// Looks for one probe that tells the two groups of `experiment` apart.
    ///
    /// It compares how often the XOR of some bits, a *parity*, is 1 in each group.
    /// In every cycle it tests each wire's value; each bit, and the XOR of each pair of bits, that a
    /// probe sees in that cycle and the one before; every parity of the narrowest probes; and each
    /// parity of any weight that the fixed secret makes constant. It cannot see a bias under
    /// [`detectable_bias`](Statistics::detectable_bias), nor a partial bias that shows only in three
    /// or more bits of a wide probe and on no wire.
    pub fn sample_probes(
        &self,
        experiment: &Experiment,
        sampling: &Sampling<'_>,
    ) -> Result<Statistics, CheckError> {
        self.sample(experiment, sampling, Order::First)
    }

    /// Looks for two probes, in any two cycles, that together tell the two groups of `experiment` apart.
    /// The work grows with the square of the circuit, so this suits an S-box over a few cycles.
    ///
    /// It tests the XOR of any two wires; of any pair of bits within one probe with any other bit;
    /// and the narrow and the constant parities of what two probes see together.
    pub fn sample_probe_pairs(
        &self,
        experiment: &Experiment,
        sampling: &Sampling<'_>,
    ) -> Result<Statistics, CheckError> {
        self.sample(experiment, sampling, Order::Second)
    }

    fn sample(
        &self,
        experiment: &Experiment,
        sampling: &Sampling<'_>,
        order: Order,
    ) -> Result<Statistics, CheckError> {
        let stimulus = Stimulus::new(self.netlist, &self.roles, experiment)?;
        let wires = self.netlist.wires().len();
        let depth = match order {
            Order::First => 2,
            Order::Second if stimulus.cycles.saturating_mul(wires) <= MAX_PLANES => stimulus.cycles,
            Order::Second => {
                let limit = format!("its wires times its cycles are over {MAX_PLANES}");
                return Err(CheckError::TooLarge(limit));
            }
        };
        let bench = Bench::new(self.netlist, stimulus, Layout { wires, depth });
        let plan = Plan::new(self, &bench, order, sampling.stream(u64::MAX))?;
        let windows = &plan.windows;
        let size = |at: usize| Ok(plan.tally(&windows[at])?.len());
        let sizes = parallel::map(windows.len(), size, |_| {}).into_iter();
        let sizes = sizes.collect::<Result<Vec<_>, CheckError>>()?;
        let parities = sizes.iter().map(|&size| size as u64).sum();
        let threshold = threshold(parities * LOOKS.len() as u64);
        let batches = sampling.runs.div_ceil(RUNS).max(1);
        let mut trial = Trial {
            checker: self,
            bench: &bench,
            sampling,
            batches,
            result: Statistics {
                runs: 0,
                probes: plan.probes.len(),
                exposed: windows.iter().map(|window| window.exposed).sum(),
                tested_whole: windows.iter().map(|window| window.whole).sum(),
                widest: windows.iter().map(|w| w.widest).max().unwrap_or(0),
                parities,
                largest: 0.0,
                threshold,
                detectable_bias: (threshold + MARGIN) / ((batches * RUNS) as f64).sqrt(),
                leaks: Vec::new(),
            },
        };
        let mut first = 0;
        while first < windows.len() && trial.result.leaks.is_empty() {
            let mut held = 0;
            let fitting = sizes[first..].iter().take_while(|&size| {
                held += size;
                held <= MAX_HELD
            });
            let part = &windows[first..first + fitting.count().max(1)];
            let tallies = parallel::map(part.len(), |at| plan.tally(&part[at]), |_| {});
            let tallies = tallies.into_iter().collect::<Result<_, _>>()?;
            trial.run(part, tallies, part.len() as f64 / windows.len() as f64);
            first += part.len();
        }
        Ok(trial.result)
    }
}
