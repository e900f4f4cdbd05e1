//! Makes the runs of a test, and judges the counts on the way.

use super::Statistics;
use super::batch::{Batch, Bench};
use super::explain::explain;
use super::plan::Window;
use super::plane::RUNS;
use super::tally::Tally;
use crate::leakage::leak::MAX_LEAKS;
use crate::leakage::{Checker, Sampling};
use crate::netlist::Wire;
use crate::parallel;

/// The counts are looked at after one part in so many of the runs. A leak then ends the test, and a
/// parity that is far behind where a detectable bias would have it is dropped.
pub(super) const LOOKS: [u64; 3] = [8, 4, 1];
/// How far behind, in standard deviations. A detectable bias is lost once in 740 at each look.
pub(super) const MARGIN: f64 = 3.0;

pub(super) struct Trial<'a> {
    pub(super) checker: &'a Checker<'a>,
    pub(super) bench: &'a Bench,
    pub(super) sampling: &'a Sampling<'a>,
    pub(super) batches: u64,
    pub(super) result: Statistics,
}

impl Trial<'_> {
    /// Makes all the runs for `windows`, which are this `fraction` of the work.
    pub(super) fn run(&mut self, windows: &[Window], mut tallies: Vec<Tally>, fraction: f64) {
        let mut done = 0;
        for look in LOOKS.map(|part| self.batches.div_ceil(part)) {
            let needed = self.needed_wires(windows, &tallies);
            let simulate = |batch: usize| {
                self.simulate(done + batch as u64, windows, &tallies, &needed);
                (self.sampling.on_progress)(fraction / self.batches as f64);
            };
            parallel::for_each((look - done) as usize, &simulate, &mut |_| {});
            (done, self.result.runs) = (look, look * RUNS);
            let runs = self.result.runs as f64;
            let deviation = runs.sqrt() / 2.0;
            let least = self.result.detectable_bias * runs / 2.0 - MARGIN * deviation;
            for (window, tally) in windows.iter().zip(&mut tallies) {
                self.judge(window, tally, deviation);
                *tally = tally.screened(least as u32);
            }
            if !self.result.leaks.is_empty() {
                break;
            }
        }
    }

    /// By cycle, up to the last window's: the wires that are in some parity.
    fn needed_wires(&self, windows: &[Window], tallies: &[Tally]) -> Vec<Vec<Wire>> {
        let layout = self.bench.layout;
        let mut needed = Vec::new();
        for (window, tally) in windows.iter().zip(tallies) {
            let mut is_used = vec![false; layout.wires * layout.depth];
            tally.bits().for_each(|bit| is_used[bit as usize] = true);
            needed.resize(window.now + 1, Vec::new());
            for (bit, _) in (0..).zip(is_used).filter(|&(_, is_used)| is_used) {
                let (wire, cycle) = layout.moment(bit, window.now);
                needed[cycle].push(wire);
            }
        }
        for wires in &mut needed {
            wires.sort();
            wires.dedup();
        }
        needed
    }

    fn simulate(&self, index: u64, windows: &[Window], tallies: &[Tally], needed: &[Vec<Wire>]) {
        let mut batch = Batch::new(self.bench, self.sampling.stream(index));
        let mut due = windows.iter().zip(tallies).peekable();
        for (cycle, wires) in needed.iter().enumerate() {
            batch.advance(wires);
            if let Some((_, tally)) = due.next_if(|(window, _)| window.now == cycle) {
                tally.count(&batch.planes);
            }
        }
    }

    fn judge(&mut self, window: &Window, tally: &Tally, deviation: f64) {
        let result = &mut self.result;
        result.largest = result.largest.max(f64::from(tally.largest()) / deviation);
        if result.leaks.len() < MAX_LEAKS
            && let Some((bits, excess)) = tally.first_over((result.threshold * deviation) as u32)
        {
            let moment = |&bit| self.bench.layout.moment(bit, window.now);
            let bits: Vec<_> = bits.iter().map(moment).collect();
            let bias = 2.0 * f64::from(excess) / result.runs as f64;
            let cycles = window.cycles.clone();
            (result.leaks).push(explain(self.checker, &bits, cycles, bias));
        }
    }
}
