//! The trade between gates and depth.

use std::sync::atomic::Ordering;

use super::{BitMatrix, Depth, Error, Optimizer, Program};
use crate::sort;

/// The bounds to try from `least` up to, but without, `end`. A level matters less and less, so past
/// the first few each bound lies half as far again from the least.
fn bounds(least: u32, end: u32) -> Vec<u32> {
    let next = |&bound: &u32| Some(bound + ((bound - least) / 2).max(1));
    let bounds = std::iter::successors(Some(least), next);
    bounds.take_while(|&bound| bound < end).collect()
}

impl Optimizer {
    /// The smallest circuit found at each depth, shallowest first, without those that are no smaller
    /// than a shallower one. It runs one search with the bound that is set, which [`Depth::Unbounded`]
    /// lifts, and one for each of several tighter bounds. `progress` is as in
    /// [`run_with_progress`](Self::run_with_progress).
    pub fn front(
        &self,
        matrix: &BitMatrix,
        mut progress: impl FnMut(f64, usize),
    ) -> Result<Vec<Program>, Error> {
        // How many searches there will be is known only after the first, which counts as a quarter.
        let loosest = self.run_with_progress(matrix, |done, gates| progress(done / 4.0, gates))?;
        let least = self
            .clone()
            .depth(Depth::Least)
            .effort(0)
            .run(matrix)?
            .depth();
        let bounds = bounds(least, loosest.depth());
        let (fewest, mut found) = (loosest.xor_count(), vec![loosest]);
        for (number, &bound) in bounds.iter().enumerate() {
            let share = |done| 0.25 + 0.75 * (number as f64 + done) / bounds.len() as f64;
            let search = self.clone().depth(Depth::AtMost(bound));
            let program =
                search.run_with_progress(matrix, |done, gates| progress(share(done), gates))?;
            let is_smallest = program.xor_count() <= fewest;
            found.push(program);
            if is_smallest || self.stop.load(Ordering::Relaxed) {
                break;
            }
        }
        sort::by_key(&mut found, |program| (program.depth(), program.xor_count()));
        found.dedup_by(|deeper, kept| deeper.xor_count() >= kept.xor_count());
        Ok(found)
    }
}
