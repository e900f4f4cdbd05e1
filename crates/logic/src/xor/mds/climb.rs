//! From one MDS matrix to a neighbour whose circuit is no larger, again and again.
//!
//! Adding one bit of a word to another, before or after the matrix, keeps it MDS. Doing the same on
//! both sides keeps an involution too. That costs a gate or two, which a short walk often wins back.

use super::{Goal, WORDS};
use crate::random::Random;
use crate::xor::graph::SumGraph;
use crate::xor::parameters::PARAMETERS;
use crate::xor::symmetry::Group;
use crate::xor::{BitMatrix, Program, anneal, greedy, moves};

/// The `(to, from)` additions of bits that change the basis of the inputs, and of the outputs.
struct BasisChange {
    before: Vec<(usize, usize)>,
    after: Vec<(usize, usize)>,
}

/// A search among the matrices, and the circuits, that have the symmetries of `group`.
pub(super) struct Climb<'a> {
    pub(super) goal: Goal,
    pub(super) group: &'a Group,
}

impl Climb<'_> {
    fn random_change(&self, random: &mut Random) -> BasisChange {
        let bits = self.goal.word_bits;
        let (word, bit) = (bits * random.below(WORDS), random.below(bits));
        let other = (bit + 1 + random.below(bits - 1)) % bits;
        let images = |bit| self.group.images(word + bit);
        let additions: Vec<_> = images(bit).zip(images(other)).collect();
        let (before, after) = match (self.goal.involutory, random.one_in(2)) {
            (true, _) => (additions.clone(), additions),
            (false, true) => (additions, Vec::new()),
            (false, false) => (Vec::new(), additions),
        };
        BasisChange { before, after }
    }

    /// A circuit for `matrix`, after changes of basis that make it lighter.
    pub(super) fn start_from(&self, mut matrix: BitMatrix, random: &mut Random) -> Option<Program> {
        for _ in 0..PARAMETERS.lightening_moves {
            let (change, mut next) = (self.random_change(random), matrix.clone());
            for (to, from) in change.before {
                next.rows
                    .iter_mut()
                    .for_each(|row| *row ^= (*row >> to & 1) << from);
            }
            for (to, from) in change.after {
                next.rows[to] ^= next.rows[from];
            }
            if next.naive_xor_count() <= matrix.naive_xor_count() {
                matrix = next;
            }
        }
        let (arrivals, deadlines) = (vec![0; matrix.inputs()], self.goal.deadlines());
        let fits = self.goal.has_light_rows(&matrix);
        fits.then(|| greedy::share_pairs(&matrix, &arrivals, &deadlines, random))
    }

    /// A small circuit within the depth for the matrix of `start`, unless a row is too heavy for that.
    pub(super) fn shrink(&self, start: Program, random: &mut Random) -> Option<Program> {
        let (matrix, deadlines) = (start.matrix(), self.goal.deadlines());
        if !self.goal.has_light_rows(&matrix) {
            return None;
        }
        let start = on_time(start, matrix, &deadlines, random);
        let mut graph = SumGraph::symmetric(&start, &deadlines, self.group.clone());
        let mut best = graph.to_program();
        let (sweeps, temperature) = match self.goal.is_tight() {
            true => PARAMETERS.tight_shrink,
            false => PARAMETERS.loose_shrink,
        };
        for _ in 0..sweeps {
            anneal::sweep(&mut graph, &mut best, temperature, random);
        }
        let is_best = graph.xor_count() == best.xor_count();
        Some(if is_best { graph.to_program() } else { best })
    }

    /// The smallest circuit met in `steps` changes of basis.
    pub(super) fn run(&self, mut program: Program, steps: usize, random: &mut Random) -> Program {
        let mut best = program.clone();
        let temperature = PARAMETERS.basis_temperature * self.group.order() as u64;
        for _ in 0..steps {
            let changed = in_basis(&program, &self.random_change(random));
            let most = program.xor_count() + moves::allowance(temperature, random);
            if let Some(next) = self
                .shrink(changed, random)
                .filter(|next| next.xor_count() <= most)
            {
                program = next;
                if program.cost() <= best.cost() {
                    best = program.clone();
                }
            }
        }
        best
    }
}

fn in_basis(program: &Program, change: &BasisChange) -> Program {
    let mut next = Program::new(&program.arrivals);
    let mut signals: Vec<usize> = (0..program.inputs()).collect();
    for &(to, from) in &change.before {
        signals[to] = next.push(to, from);
    }
    // An invertible matrix has no empty row, so the value for zero is not used.
    signals = program.apply(&signals, 0, |a, b| next.push(a, b));
    for &(to, from) in &change.after {
        signals[to] = next.push(signals[to], signals[from]);
    }
    next.with_outputs(signals.into_iter().map(Some).collect())
}

/// `program`, in which the outputs that miss their deadlines are built anew from the inputs.
fn on_time(
    mut program: Program,
    mut matrix: BitMatrix,
    deadlines: &[u32],
    random: &mut Random,
) -> Program {
    if program.meets(deadlines) {
        return program;
    }
    let depths = program.output_depths();
    for (output, row) in matrix.rows.iter_mut().enumerate() {
        if depths[output] <= deadlines[output] {
            *row = 0;
        }
    }
    let rebuilt = greedy::share_pairs(&matrix, &program.arrivals, deadlines, random);
    let inputs: Vec<_> = (0..program.inputs()).map(Some).collect();
    let outputs = rebuilt.apply(&inputs, None, |a, b| Some(program.push(a?, b?)));
    let outputs = outputs.into_iter().zip(program.outputs());
    program.with_outputs(outputs.map(|(new, old)| new.or(old)).collect())
}
