//! Finds light involutory MDS Hadamard matrices.
//!
//! had(a) is involutory exactly if the entries of `a` XOR to 1, and can be MDS only if they are
//! distinct and non-zero. Its cost depends on the set of entries alone. Renumbering the entries by
//! an invertible affine map only reorders rows and columns, so few orders need a proof.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rayon::prelude::*;

use crate::matrix::algebra::DynMatrix;
use crate::{BinaryField, Error};

/// How many sets of entries are proved between looks at the clock.
const BATCH: usize = 64;

/// A search for involutory MDS Hadamard matrices, lightest first by
/// [`DynMatrix::direct_xor_count`].
///
/// Sizes 4 and 8 go through all such matrices in order of cost. At size 16 an unstructured matrix
/// has no real chance of being MDS, so the search goes through all Hadamard-Cauchy matrices.
/// Every result is proved, and no two have the same set of entries.
///
/// ```
/// use hadamix_workbench::BinaryField;
/// use hadamix_workbench::matrix::{Coverage, Search};
///
/// let outcome = Search::new(BinaryField::new(0x13)?, 4).count(1).run()?;
/// assert_eq!(outcome.matrices[0].direct_xor_count(), 72);
/// assert_eq!(outcome.coverage, Coverage::AllHadamard);
/// # Ok::<(), hadamix_workbench::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Search {
    field: BinaryField,
    size: usize,
    count: usize,
    seed: u64,
    time_limit: Duration,
}

/// The results of a [`Search`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchOutcome {
    /// The matrices, lightest first.
    pub matrices: Vec<DynMatrix>,
    /// Among which matrices these are known to be the lightest.
    pub coverage: Coverage,
}

/// Among which matrices the results of a [`Search`] are known to be the lightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// All involutory MDS Hadamard matrices.
    AllHadamard,
    /// All involutory Hadamard-Cauchy matrices.
    AllCauchy,
    /// None, because time ran out. The list was filled up with Hadamard-Cauchy matrices.
    TimedOut,
    /// None, because the caller stopped the search. The list was filled up in the same way.
    Interrupted,
}

impl Search {
    /// A search for the 10 lightest matrices of `size` 4, 8 or 16, with seed 0 and 10 seconds.
    pub fn new(field: BinaryField, size: usize) -> Self {
        Self {
            field,
            size,
            count: 10,
            seed: 0,
            time_limit: Duration::from_secs(10),
        }
    }

    /// Sets the most matrices to return.
    pub fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// Sets the seed, which above size 4 picks among equally light matrices and the orders of their entries.
    /// Unless time runs out, the same seed gives the same results.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the time after which the search gives up, and fills its list with the lightest
    /// Hadamard-Cauchy matrices, which are quick to find. Size 4 always runs to the end.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Runs the search.
    pub fn run(&self) -> Result<SearchOutcome, Error> {
        self.run_until(&AtomicBool::new(false))
    }

    /// Runs the search, but ends early once another thread sets `stop`. It may then return fewer matrices.
    pub fn run_until(&self, stop: &AtomicBool) -> Result<SearchOutcome, Error> {
        let is_stopped = || stop.load(Ordering::Relaxed);
        let Self { field, size, .. } = *self;
        if ![4, 8, 16].contains(&size) {
            return Err(Error::bad_request(format!(
                "the search covers sizes 4, 8 and 16, not {size}"
            )));
        }
        if usize::from(field.max_element()) < size {
            return Err(Error::bad_request(format!(
                "{field} is too small for a search at size {size}; \
                 choose a polynomial of degree {} or more",
                size.ilog2() + 1
            )));
        }
        let mut rng = Rng::with_seed(if size == 4 { 0 } else { self.seed });
        let costs = Costs::new(field);
        let (mut rows, coverage) = match size {
            16 => (Vec::new(), Coverage::AllCauchy),
            _ => self.lightest_rows(&costs, &mut rng, &is_stopped),
        };
        if coverage != Coverage::AllHadamard {
            let mut seen: BTreeSet<_> = rows.iter().map(|row| sorted(row)).collect();
            let mut cauchy = Vec::new();
            for_each_cauchy_row(field, size, &mut vec![1], &mut |row| {
                if seen.insert(sorted(&row)) {
                    cauchy.push(row);
                }
            });
            shuffle(&mut cauchy, &mut rng);
            rows.extend(cauchy);
            rows.sort_by_cached_key(|row| costs.of(row));
        }
        let arranged = |row: &Vec<u8>| {
            if size == 4 {
                row.clone()
            } else {
                renumber(row, &mut rng)
            }
        };
        // Only at size 16 does a proof take long.
        let proved = (rows.iter().zip(0..))
            .take_while(|&(_, place)| place == 0 || size < 16 || !is_stopped())
            .map(|(row, _)| row)
            .map(arranged)
            .filter_map(|row| self.proved(&row));
        Ok(SearchOutcome {
            matrices: proved.take(self.count).collect(),
            coverage,
        })
    }

    fn proved(&self, row: &[u8]) -> Option<DynMatrix> {
        let matrix = DynMatrix::hadamard(self.field, row).ok()?;
        (matrix.is_mds()? && matrix.is_involution()).then_some(matrix)
    }

    /// Goes through all sets of entries, one cost after another.
    fn lightest_rows(
        &self,
        costs: &Costs,
        rng: &mut Rng,
        is_stopped: &dyn Fn() -> bool,
    ) -> (Vec<Vec<u8>>, Coverage) {
        let start = Instant::now();
        let is_late = || self.size > 4 && start.elapsed() >= self.time_limit;
        let orders = distinct_orders(self.size);
        let first_mds_order = |set: &Vec<u8>| {
            let mut rows = orders
                .iter()
                .map(|order| order.iter().map(|&i| set[i]).collect());
            rows.find(|row: &Vec<u8>| self.proved(row).is_some())
        };
        let mut rows = Vec::new();
        for cost in 0..=costs.of(&costs.elements[costs.elements.len() - self.size..]) {
            let mut sets = Vec::new();
            costs.sets_of_cost(cost, self.size, 0, &mut Vec::new(), &mut sets);
            if self.size > 4 {
                shuffle(&mut sets, rng);
            }
            for batch in sets.chunks(BATCH) {
                if is_stopped() {
                    return (rows, Coverage::Interrupted);
                }
                if is_late() {
                    return (rows, Coverage::TimedOut);
                }
                rows.par_extend(batch.par_iter().filter_map(first_mds_order));
                if rows.len() >= self.count {
                    return (rows, Coverage::AllHadamard);
                }
            }
        }
        (rows, Coverage::AllHadamard)
    }
}

/// The direct XOR count of each element. That of a Hadamard matrix rises with their sum over a row.
struct Costs {
    cost: [u32; 256],
    /// The non-zero elements, lightest first.
    elements: Vec<u8>,
    place: [Option<usize>; 256],
}

impl Costs {
    fn new(field: BinaryField) -> Self {
        let cost: [u32; 256] = std::array::from_fn(|a| {
            DynMatrix::from_fn(field, 1, |_, _| a as u8).direct_xor_count()
        });
        let mut elements: Vec<u8> = (1..=field.max_element()).collect();
        elements.sort_by_key(|&a| cost[usize::from(a)]);
        let place = std::array::from_fn(|a| elements.iter().position(|&b| usize::from(b) == a));
        Self {
            cost,
            elements,
            place,
        }
    }

    fn of(&self, entries: &[u8]) -> u32 {
        entries.iter().map(|&a| self.cost[usize::from(a)]).sum()
    }

    /// Collects every way to add `missing` elements, from place `first` on, that cost exactly
    /// `cost` and make `chosen` XOR to 1.
    fn sets_of_cost(
        &self,
        cost: u32,
        missing: usize,
        first: usize,
        chosen: &mut Vec<u8>,
        sets: &mut Vec<Vec<u8>>,
    ) {
        if missing == 1 {
            let last = chosen.iter().fold(1, |sum, a| sum ^ a);
            if self.place[usize::from(last)] >= Some(first) && self.of(&[last]) == cost {
                sets.push([chosen.as_slice(), &[last]].concat());
            }
            return;
        }
        let lightest_choices = self.elements.windows(missing).enumerate().skip(first);
        for (place, choice) in lightest_choices.take_while(|(_, choice)| self.of(choice) <= cost) {
            chosen.push(choice[0]);
            self.sets_of_cost(
                cost - self.of(&choice[..1]),
                missing - 1,
                place + 1,
                chosen,
                sets,
            );
            chosen.pop();
        }
    }
}

/// One order of `size` entries from each class under affine maps: 1 for size 4, 30 for size 8.
/// A map can bring the first entry still unplaced to place 0, then 1, 2, 4 and so on.
fn distinct_orders(size: usize) -> Vec<Vec<usize>> {
    (1..size).fold(vec![vec![0]], |orders, place| {
        let choices = if place.is_power_of_two() { 1 } else { size };
        let continuations = |order: &Vec<usize>| -> Vec<Vec<usize>> {
            let unplaced = (0..size).filter(|entry| !order.contains(entry));
            unplaced
                .take(choices)
                .map(|entry| [order.as_slice(), &[entry]].concat())
                .collect()
        };
        orders.iter().flat_map(continuations).collect()
    })
}

/// Visits a[i] = c / (1 + v[i]) for every subspace v without 1, with the c that makes the row XOR
/// to 1. Scaling turns any other coset z + v into one of these. `coset` is 1 + v so far.
fn for_each_cauchy_row(
    field: BinaryField,
    size: usize,
    coset: &mut Vec<u8>,
    visit: &mut impl FnMut(Vec<u8>),
) {
    let length = coset.len();
    if length == size {
        let reciprocals: Vec<u8> = coset.iter().filter_map(|&x| field.inv(x)).collect();
        if let Some(scale) = field.inv(reciprocals.iter().fold(0, |sum, a| sum ^ a)) {
            visit(reciprocals.iter().map(|&a| field.mul(a, scale)).collect());
        }
        return;
    }
    // The basis in reduced echelon form: each vector has a new top bit and none of the earlier ones.
    let top_bits = coset[1..]
        .iter()
        .fold(0u8, |bits, x| bits | 1 << (x ^ 1).ilog2());
    for vector in (2..=field.max_element()).filter(|&v| v > top_bits && v & top_bits == 0) {
        coset.extend_from_within(..length);
        coset[length..].iter_mut().for_each(|x| *x ^= vector);
        for_each_cauchy_row(field, size, coset, visit);
        coset.truncate(length);
    }
}

/// The row under a random invertible linear map of its indices.
fn renumber(row: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut indices = vec![0];
    while indices.len() < row.len() {
        let vector = rng.u8(..row.len() as u8);
        if !indices.contains(&vector) {
            indices.extend(indices.clone().iter().map(|index| index ^ vector));
        }
    }
    indices
        .iter()
        .map(|&index| row[usize::from(index)])
        .collect()
}

/// Unlike `Rng::shuffle`, this gives the same order on 32-bit and 64-bit machines.
fn shuffle<T>(items: &mut [T], rng: &mut Rng) {
    items.sort_by_cached_key(|_| rng.u64(..));
}

fn sorted(row: &[u8]) -> Vec<u8> {
    let mut entries = row.to_vec();
    entries.sort_unstable();
    entries
}
