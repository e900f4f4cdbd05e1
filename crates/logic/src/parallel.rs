//! Numbered jobs on the threads of the current `rayon` pool.
//!
//! Unlike rayon's iterators, these can report progress on the caller's thread, and all callers share
//! one compiled copy of the scheduler.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs the jobs `0..count`. The caller's thread takes jobs too, and before each it gives `progress` the
/// fraction that has been taken, so `progress` need not be `Send`.
pub(crate) fn for_each(count: usize, job: &(dyn Fn(usize) + Sync), progress: &mut dyn FnMut(f64)) {
    let next = AtomicUsize::new(0);
    let work = |progress: &mut dyn FnMut(f64)| {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for number in numbers.take_while(|&number| number < count) {
            progress(number as f64 / count as f64);
            job(number);
        }
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(count) {
            scope.spawn(|_| work(&mut |_| {}));
        }
        work(progress);
    });
}

/// As [`for_each`], and returns the results in order.
pub(crate) fn map<T: Send + Sync>(
    count: usize,
    job: impl Fn(usize) -> T + Sync,
    mut progress: impl FnMut(f64),
) -> Vec<T> {
    let results: Vec<OnceLock<T>> = (0..count).map(|_| OnceLock::new()).collect();
    let keep = |number: usize| _ = results[number].set(job(number));
    for_each(count, &keep, &mut progress);
    (results.into_iter().filter_map(OnceLock::into_inner)).collect()
}
