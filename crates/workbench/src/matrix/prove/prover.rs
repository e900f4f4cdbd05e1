//! Picks the argument that settles a matrix.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use hadamix_gf256::lanes::Platform;
use hadamix_gf256::{Backend, BackendError};

use super::light_inputs;
use super::proof::{Branch, Method, Proof};
use super::structure::{self, Symmetry};
use super::subsets::members;
use super::sweep::{Findings, MAX_SWEEP_SIZE, Plan};
use crate::Error;
use crate::matrix::algebra::{DynMatrix, Minor};

static NEVER_STOP: AtomicBool = AtomicBool::new(false);

/// Settles whether a matrix is MDS, and its exact branch numbers. Nothing is sampled.
///
/// Large matrices are shared among the threads of the current `rayon` pool. The proof does not
/// depend on their number.
#[derive(Clone, Copy)]
pub struct Prover<'a> {
    exhaustive: bool,
    platform: Platform,
    progress: &'a (dyn Fn(f64) + Sync),
    stop: &'a AtomicBool,
}

impl Default for Prover<'_> {
    fn default() -> Self {
        Self {
            exhaustive: false,
            platform: Platform::detect(),
            progress: &|_| {},
            stop: &NEVER_STOP,
        }
    }
}

impl fmt::Debug for Prover<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prover")
            .field("exhaustive", &self.exhaustive)
            .field("backend", &self.platform.backend())
            .finish_non_exhaustive()
    }
}

impl<'a> Prover<'a> {
    /// A prover that uses any structure it finds, and the best vector instructions of this CPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether to ignore structure and compute every minor, as a cross-check. Above 16×16 that
    /// can be done only within independent blocks of up to that size.
    pub fn exhaustive(self, exhaustive: bool) -> Self {
        Self { exhaustive, ..self }
    }

    /// Whether [`exhaustive`](Self::exhaustive) reaches all of `matrix`, or of each of its blocks.
    pub(in crate::matrix) fn can_exhaust(matrix: &DynMatrix) -> bool {
        let blocks = structure::independent_blocks(matrix);
        blocks
            .iter()
            .all(|block| block.rows.len() <= MAX_SWEEP_SIZE)
    }

    /// Computes minors with the instructions of `backend`. Fails if this CPU lacks them.
    pub fn backend(self, backend: Backend) -> Result<Self, BackendError> {
        Ok(Self {
            platform: Platform::new(backend)?,
            ..self
        })
    }

    /// Calls `progress`, from any thread, with the fraction of the work done.
    pub fn progress(self, progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Gives up with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted) once another thread
    /// sets `stop`.
    pub fn stop_when(self, stop: &'a AtomicBool) -> Self {
        Self { stop, ..self }
    }

    /// Proves the properties of `matrix`.
    ///
    /// Above 16×16 it fails with [`ErrorKind::Unsettled`](crate::ErrorKind::Unsettled), unless the matrix
    /// is Cauchy, falls into independent square blocks that can be proved, or is binary and has small
    /// branch numbers.
    pub fn check(&self, matrix: &DynMatrix) -> Result<Proof, Error> {
        let is_small = matrix.size() <= MAX_SWEEP_SIZE;
        let proof = if !(is_small && self.exhaustive) && structure::is_cauchy(matrix) {
            Some(Proof::mds(matrix, Method::Cauchy))
        } else if is_small {
            Some(self.check_minors(matrix))
        } else {
            self.check_blocks(matrix)
                .or_else(|| check_light_inputs(matrix))
        };
        // A sweep that was stopped has skipped minors, so it proves nothing.
        if self.stop.load(Ordering::Relaxed) {
            return Err(Error::interrupted());
        }
        (self.progress)(1.0);
        proof.ok_or_else(|| out_of_reach(matrix))
    }

    fn plan(&self, matrix: &DynMatrix) -> Plan<'a> {
        let n = matrix.size();
        // By Jacobi's identity each minor of an involution equals a complementary one. And if
        // y = Mx then x = My, so some lightest pair has its lighter side as the input.
        let halved = !self.exhaustive && matrix.is_involution();
        Plan {
            symmetry: if self.exhaustive {
                Symmetry::None
            } else {
                Symmetry::of(matrix)
            },
            max_size: if halved { n / 2 } else { n },
            stop_at_singular: false,
            platform: self.platform,
            stop: self.stop,
        }
    }

    fn check_minors(&self, matrix: &DynMatrix) -> Proof {
        let n = matrix.size();
        let plan = self.plan(matrix);
        let transpose = matrix.transpose();
        let passes = if transpose == *matrix { 1.0 } else { 2.0 };
        let findings = plan.run(matrix, &|done| (self.progress)(done / passes));
        let is_whole = plan.symmetry == Symmetry::None && plan.max_size == n;
        let method = if is_whole {
            Method::AllMinors
        } else {
            Method::MinorsUpToSymmetry
        };
        let mut proof = Proof::mds(matrix, method);
        let (Some(minor), Some(differential)) = (findings.smallest, lightest(matrix, &findings))
        else {
            return proof;
        };
        let linear = if transpose == *matrix {
            None
        } else {
            lightest(
                &transpose,
                &plan.run(&transpose, &|done| (self.progress)((1.0 + done) / 2.0)),
            )
        };
        let count = |size| findings.singular[if size > plan.max_size { n - size } else { size }];
        proof.singular_minors_by_size = Some((1..=n).map(count).collect());
        proof.singular_minor = Some(Minor {
            rows: members(minor.rows).collect(),
            columns: members(minor.columns).collect(),
        });
        proof.linear = linear.unwrap_or_else(|| differential.clone());
        proof.differential = differential;
        proof.invertible = matrix.is_invertible();
        proof
    }

    /// The lightest input of a direct sum is the lightest input of one of its blocks.
    fn check_blocks(&self, matrix: &DynMatrix) -> Option<Proof> {
        let blocks = structure::independent_blocks(matrix);
        let provable = |block: &Minor| {
            let size = block.rows.len();
            let part = (size == block.columns.len()).then(|| block.of(matrix))?;
            (size <= MAX_SWEEP_SIZE || structure::is_cauchy(&part)).then_some(part)
        };
        let parts: Vec<DynMatrix> = blocks.iter().map(provable).collect::<Option<_>>()?;
        let mut proof = Proof::mds(matrix, Method::Blocks);
        let transpose = matrix.transpose();
        let spread = |values: &[u8], places: &[usize]| {
            let mut vector = vec![0; matrix.size()];
            places
                .iter()
                .zip(values)
                .for_each(|(&place, &value)| vector[place] = value);
            vector
        };
        for (index, (block, part)) in blocks.iter().zip(&parts).enumerate() {
            let progress = |done| (self.progress)((index as f64 + done) / parts.len() as f64);
            let part = Prover {
                progress: &progress,
                ..*self
            }
            .check(part)
            .ok()?;
            proof.invertible &= part.invertible;
            if part.differential.number < proof.differential.number {
                proof.differential =
                    Branch::of(matrix, spread(&part.differential.input, &block.columns));
            }
            if part.linear.number < proof.linear.number {
                proof.linear = Branch::of(&transpose, spread(&part.linear.input, &block.rows));
            }
        }
        proof.singular_minor = structure::small_singular_minor(matrix);
        proof.singular_minors_by_size = None;
        Some(proof)
    }
}

fn out_of_reach(matrix: &DynMatrix) -> Error {
    let size = matrix.size();
    let mut message = format!(
        "a {size}x{size} matrix has too many minors to examine; above 16x16, only Cauchy \
         matrices, independent square blocks, and binary matrices with small branch \
         numbers are proved"
    );
    if let Some(minor) = structure::small_singular_minor(matrix) {
        message += &format!(". This one is not MDS: {minor} (from 0) is singular");
    }
    Error::unsettled(message)
}

fn check_light_inputs(matrix: &DynMatrix) -> Option<Proof> {
    let matrix = Some(matrix).filter(|matrix| matrix.is_binary())?;
    Some(Proof {
        differential: light_inputs::lightest(matrix)?,
        linear: light_inputs::lightest(&matrix.transpose())?,
        invertible: matrix.is_invertible(),
        singular_minor: structure::small_singular_minor(matrix),
        singular_minors_by_size: None,
        ..Proof::mds(matrix, Method::LightInputs)
    })
}

fn lightest(matrix: &DynMatrix, findings: &Findings) -> Option<Branch> {
    let (_, block) = findings.lightest?;
    let rows: Vec<usize> = members(block.rows).collect();
    let columns: Vec<usize> = members(block.columns).collect();
    Some(Branch::of(matrix, matrix.null_vector(&rows, &columns)?))
}

impl DynMatrix {
    /// Whether every minor is non-zero. This is quicker than [`Prover::check`], as it stops at the first
    /// singular one. It is `None` only above 16×16, when no structure settles the question.
    pub fn is_mds(&self) -> Option<bool> {
        if structure::small_singular_minor(self).is_some() {
            Some(false)
        } else if structure::is_cauchy(self) {
            Some(true)
        } else if self.size() <= MAX_SWEEP_SIZE {
            let plan = Plan {
                stop_at_singular: true,
                ..Prover::new().plan(self)
            };
            Some(plan.run(self, &|_| {}).smallest.is_none())
        } else {
            None
        }
    }
}
