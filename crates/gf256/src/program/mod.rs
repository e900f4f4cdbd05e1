//! Matrix products as short straight-line programs, fixed at compile time.
//!
//! A [`Program`] is a list of sums and products. Const code builds or looks up the one for a matrix,
//! and [`run()`] expands exactly its steps over any [`Algebra`](crate::Algebra), so that nothing is left
//! for the optimiser to fold.

// The functions that build programs, here and elsewhere, run while compiling. They are `inline` so that
// no machine code is made for them.

mod compile;
mod run;

pub use run::{Indexed, Machine, Product, run};

use crate::{Gf256, multiply::peasant};

/// A value in a program. The inputs come first, and each step adds one.
pub type Signal = u16;

/// The value zero, which no step has to make.
pub const ZERO: Signal = Signal::MAX;

/// One operation on earlier signals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The sum of two.
    Add(Signal, Signal),
    /// The product with 2.
    Double(Signal),
    /// The product with a factor.
    Scale(u8, Signal),
}

/// The most steps that [`run()`] expands.
const MOST_STEPS: usize = 240;

/// What a step costs a back end, in the time of one sum.
#[derive(Clone, Copy)]
pub struct Costs {
    /// A doubling.
    pub double: usize,
    /// Any other product.
    pub scale: usize,
}

/// A linear map with up to 16 inputs and 16 outputs.
#[derive(Clone, Copy)]
pub struct Program {
    inputs: usize,
    steps: [Step; MOST_STEPS],
    len: usize,
    /// Whether steps were dropped for lack of room, which makes the program useless.
    overflowed: bool,
    outputs: [Signal; 16],
}

/// 0, 1, 2, ...: the inputs of a program.
pub(crate) const INPUTS: [Signal; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

impl Program {
    /// A program with no steps and no outputs yet.
    #[inline]
    pub const fn new(inputs: usize) -> Self {
        Self {
            inputs,
            steps: [Step::Double(0); MOST_STEPS],
            len: 0,
            overflowed: false,
            outputs: [ZERO; 16],
        }
    }

    /// The program with these steps, and as many inputs as outputs.
    #[inline]
    pub const fn square(steps: &[Step], outputs: &[Signal]) -> Self {
        let mut program = Self::new(outputs.len());
        let (to, _) = program.steps.split_at_mut(steps.len());
        to.copy_from_slice(steps);
        program.len = steps.len();
        program.set_outputs(outputs);
        program
    }

    /// Names the signals that are the outputs, in order.
    #[inline]
    pub const fn set_outputs(&mut self, outputs: &[Signal]) {
        let (to, _) = self.outputs.split_at_mut(outputs.len());
        to.copy_from_slice(outputs);
    }

    /// The steps, in order.
    #[inline]
    pub const fn steps(&self) -> &[Step] {
        self.steps.split_at(self.len).0
    }

    /// The signals that are the outputs of a square matrix.
    #[inline]
    pub const fn outputs(&self) -> &[Signal] {
        self.outputs.split_at(self.inputs).0
    }

    /// Appends a step, and returns the signal that it makes.
    #[inline]
    pub const fn push(&mut self, step: Step) -> Signal {
        if self.len == MOST_STEPS {
            self.overflowed = true;
        } else {
            self.steps[self.len] = step;
            self.len += 1;
        }
        (self.inputs + self.len - 1) as Signal
    }

    /// Returns the sum of two signals, and appends a step for it unless one is [`ZERO`].
    #[inline]
    pub const fn add(&mut self, a: Signal, b: Signal) -> Signal {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            _ => self.push(Step::Add(a, b)),
        }
    }

    /// Returns the product of a signal with a factor, and appends a step for it if one is needed.
    #[inline]
    pub const fn scale(&mut self, factor: u8, x: Signal) -> Signal {
        match (factor, x) {
            (0, _) | (_, ZERO) => ZERO,
            (1, _) => x,
            (2, _) => self.push(Step::Double(x)),
            _ => self.push(Step::Scale(factor, x)),
        }
    }

    /// The same program with each factor f replaced by `factors[f]`.
    #[inline]
    pub const fn with_factors(mut self, factors: &[u8]) -> Self {
        let mut at = 0;
        while at < self.len {
            if let Step::Scale(index, x) = self.steps[at] {
                self.steps[at] = Step::Scale(factors[index as usize], x);
            }
            at += 1;
        }
        self
    }

    /// The cheapest form of the program, of a few that turn small factors into doublings.
    #[inline]
    pub const fn cheapest(&self, costs: Costs) -> Self {
        let mut best = self.doubling_up_to(2);
        if costs.scale > costs.double {
            best = best.or_cheaper(self.doubling_up_to(15), costs);
            best = best.or_cheaper(self.doubling_up_to(255), costs);
        }
        best
    }

    #[inline]
    const fn or_cheaper(self, other: Self, costs: Costs) -> Self {
        if !other.overflowed && other.cost(costs) < self.cost(costs) {
            other
        } else {
            self
        }
    }

    /// Makes each product with a factor of at most `limit` a sum of doublings, which the products of
    /// one signal share.
    #[inline]
    const fn doubling_up_to(&self, limit: u8) -> Self {
        let mut program = Self::new(self.inputs);
        let mut renamed = [ZERO; 16 + MOST_STEPS];
        renamed.split_at_mut(16).0.copy_from_slice(&INPUTS);
        let mut doubled = [ZERO; 16 + MOST_STEPS];
        let mut at = 0;
        while at < self.len {
            renamed[self.inputs + at] = match self.steps[at] {
                Step::Add(a, b) => program.add(renamed[a as usize], renamed[b as usize]),
                Step::Double(x) => program.scale(2, renamed[x as usize]),
                Step::Scale(factor, x) if factor > limit => {
                    program.scale(factor, renamed[x as usize])
                }
                Step::Scale(mut factor, x) => {
                    let (mut sum, mut power) = (ZERO, renamed[x as usize]);
                    while factor != 0 && power != ZERO {
                        if factor & 1 == 1 {
                            sum = program.add(sum, power);
                        }
                        factor >>= 1;
                        if factor != 0 && doubled[power as usize] == ZERO {
                            doubled[power as usize] = program.scale(2, power);
                        }
                        power = doubled[power as usize];
                    }
                    sum
                }
            };
            at += 1;
        }
        let mut output = 0;
        while output < 16 && self.outputs[output] != ZERO {
            program.outputs[output] = renamed[self.outputs[output] as usize];
            output += 1;
        }
        program
    }

    /// The time of all the steps.
    #[inline]
    pub const fn cost(&self, costs: Costs) -> usize {
        let (mut sum, mut at) = (0, 0);
        while at < self.len {
            sum += match self.steps[at] {
                Step::Add(..) => 1,
                Step::Double(_) => costs.double,
                Step::Scale(..) => costs.scale,
            };
            at += 1;
        }
        sum
    }

    /// Runs the program on bytes, with doublings that each add `offset` to their result. Inputs and
    /// outputs are padded with zeros.
    #[inline]
    pub const fn on_bytes(&self, input: [u8; 16], offset: u8) -> [u8; 16] {
        let mut values = [0; 16 + MOST_STEPS];
        values.split_at_mut(16).0.copy_from_slice(&input);
        let mut at = 0;
        while at < self.len {
            values[self.inputs + at] = match self.steps[at] {
                Step::Add(a, b) => values[a as usize] ^ values[b as usize],
                Step::Double(x) => <Gf256>::double(Gf256(values[x as usize])).0 ^ offset,
                Step::Scale(factor, x) => peasant(factor, values[x as usize]),
            };
            at += 1;
        }
        let (mut output, mut at) = ([0; 16], 0);
        while at < 16 && self.outputs[at] != ZERO {
            output[at] = values[self.outputs[at] as usize];
            at += 1;
        }
        output
    }
}
