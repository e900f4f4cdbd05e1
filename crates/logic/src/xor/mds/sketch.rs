//! A first MDS matrix, as a short program on four words.
//!
//! Hardly any circuit of single bits is MDS. But a program that only adds words and multiplies them
//! by powers of x has a fair chance, and a multiplication by x is one XOR. Nibbles are taken modulo
//! x^4 + x + 1, and bytes modulo its square, x^8 + x^2 + 1. So a program is MDS on both or on neither.

use super::{BYTE, Goal, NIBBLE, WORDS, blocks};
use crate::random::Random;
use crate::xor::parameters::PARAMETERS;
use crate::xor::{Program, moves};

/// Adds x^power times word `from` to word `to`. If they are the same, it multiplies that word.
#[derive(Clone, Copy)]
struct Step {
    to: usize,
    from: usize,
    power: i32,
}

impl Step {
    fn random(random: &mut Random) -> Self {
        Self {
            to: random.below(WORDS),
            from: random.below(WORDS),
            power: random.pick(&PARAMETERS.sketch_powers),
        }
    }

    fn inverse(self) -> Self {
        let power = if self.to == self.from {
            -self.power
        } else {
            self.power
        };
        Self { power, ..self }
    }
}

/// For an involution the steps are followed by a simple involution, and then undone.
#[derive(Clone)]
struct Sketch {
    steps: Vec<Step>,
    /// For each half of the words, whether that involution swaps the two, or adds one to the other.
    swaps: Option<[bool; 2]>,
}

/// Words of `bits` bits, as polynomials modulo x^bits + x^(bits/4) + 1.
struct Words<T, F> {
    words: [[T; BYTE]; WORDS],
    bits: usize,
    xor: F,
}

impl<T: Copy, F: FnMut(T, T) -> T> Words<T, F> {
    fn run(&mut self, Step { to, from, power }: Step) {
        let (bits, tap) = (self.bits, self.bits / NIBBLE);
        let mut word = self.words[from];
        for _ in 0..power {
            word[tap - 1] = (self.xor)(word[tap - 1], word[bits - 1]);
            word[..bits].rotate_right(1);
        }
        for _ in power..0 {
            word[..bits].rotate_left(1);
            word[tap - 1] = (self.xor)(word[tap - 1], word[bits - 1]);
        }
        if to != from {
            (0..bits).for_each(|bit| word[bit] = (self.xor)(word[bit], self.words[to][bit]));
        }
        self.words[to] = word;
    }
}

impl Sketch {
    fn apply<T: Copy>(
        &self,
        bits: usize,
        input: impl Fn(usize) -> T,
        xor: impl FnMut(T, T) -> T,
    ) -> Vec<T> {
        let word = |word: usize| std::array::from_fn(|bit| input(bits * word + bit % bits));
        let mut state = Words {
            words: std::array::from_fn(word),
            bits,
            xor,
        };
        self.steps.iter().for_each(|&step| state.run(step));
        if let Some(swaps) = self.swaps {
            for (to, swaps) in [0, 2].into_iter().zip(swaps) {
                let from = to + 1;
                match swaps {
                    true => state.words.swap(to, from),
                    false => state.run(Step { to, from, power: 0 }),
                }
            }
            self.steps
                .iter()
                .rev()
                .for_each(|step| state.run(step.inverse()));
        }
        state
            .words
            .iter()
            .flat_map(|word| &word[..bits])
            .copied()
            .collect()
    }

    fn mutated(&self, random: &mut Random) -> Self {
        let mut next = self.clone();
        let (at, other) = (random.below(self.steps.len()), Step::random(random));
        match random.below(6) {
            0 => next.steps[at] = other,
            1 => next.steps[at].to = other.to,
            2 => next.steps[at].from = other.from,
            3 => {
                let step = next.steps.remove(at);
                next.steps.insert(random.below(self.steps.len()), step);
                if let Some(swaps) = &mut next.swaps {
                    swaps[at % 2] ^= random.one_in(4);
                }
            }
            _ => next.steps[at].power = other.power,
        }
        next
    }

    /// A guess at the gates of its circuit, plus fines for missing rank and for heavy rows, or
    /// `None` if that is above `limit`. It comes with whether the matrix is MDS.
    fn score(&self, goal: &Goal, by_weight: bool, limit: usize) -> Option<(usize, bool)> {
        let mut gates = 0;
        let rows = self.apply(
            goal.word_bits,
            |bit| 1u32 << bit,
            |a, b| {
                gates += 1;
                a ^ b
            },
        );
        let excess: usize = rows.iter().map(|&row| goal.excess(row.into())).sum();
        let weight: u32 = rows.iter().map(|row| row.count_ones()).sum();
        // Sharing saves about half of the gates.
        let cost = excess
            + if by_weight {
                weight as usize / 2
            } else {
                gates
            };
        let fine = PARAMETERS.rank_fine * goal.word_bits / NIBBLE;
        let enough = limit.checked_sub(cost)? / fine;
        let rows = match goal.word_bits {
            NIBBLE => rows,
            _ => self.apply(NIBBLE, |bit| 1 << bit, |a, b| a ^ b),
        };
        // In the field of 16 elements, rank goes missing a nibble at a time.
        let missing =
            blocks::missing_rank(&rows, &blocks::ALL_SETS, NIBBLE * enough).div_ceil(NIBBLE);
        (missing <= enough).then_some((cost + fine * missing, missing == 0))
    }
}

/// The program of an MDS matrix, if annealing finds one. It may be too deep.
pub(super) fn find(goal: &Goal, random: &mut Random) -> Option<Program> {
    // A shallow circuit cannot follow the steps, so the ones of the matrix may tell more.
    let by_weight = goal.is_tight() && !random.one_in(PARAMETERS.by_gates_odds);
    let length = random.pick(&PARAMETERS.sketch_steps) / if goal.involutory { 2 } else { 1 };
    let mut sketch = Sketch {
        steps: (0..length).map(|_| Step::random(random)).collect(),
        swaps: goal.involutory.then_some([true; 2]),
    };
    let (mut score, mut best) = (usize::MAX / 2, None);
    let temperature = PARAMETERS.sketch_temperature * (goal.word_bits / NIBBLE) as u64;
    for _ in 0..PARAMETERS.sketch_moves {
        let next = sketch.mutated(random);
        let limit = score + moves::allowance(temperature, random);
        if let Some((next_score, is_mds)) = next.score(goal, by_weight, limit) {
            (sketch, score) = (next, next_score);
            if is_mds && best.as_ref().is_none_or(|&(least, _)| score < least) {
                best = Some((score, sketch.clone()));
            }
        }
    }
    let mut program = Program::new(&vec![0; WORDS * goal.word_bits]);
    let outputs = best?
        .1
        .apply(goal.word_bits, |bit| bit, |a, b| program.push(a, b));
    Some(program.with_outputs(outputs.into_iter().map(Some).collect()))
}
