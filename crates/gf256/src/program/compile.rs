//! Gives each signal of a program a slot, which is reused once the signal has been read for the last
//! time.

use super::{MOST_STEPS, Program, Step, ZERO};

pub(super) const ADD: u8 = 0;
pub(super) const DOUBLE: u8 = 1;
pub(super) const SCALE: u8 = 2;
const PAST_THE_END: u8 = 3;

/// A step on slots.
#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub(super) kind: u8,
    pub(super) to: u8,
    pub(super) first: u8,
    /// The slot of a sum's other operand, or the factor of a product.
    pub(super) second: u8,
}

/// A program on slots. The inputs start in the first ones.
pub(super) struct Compiled {
    pub(super) steps: [Instruction; MOST_STEPS],
    pub(super) outputs: [u8; 16],
    /// The number of slots, which is at most 64.
    pub(super) slots: usize,
}

#[inline]
const fn operands(step: Step) -> [usize; 2] {
    match step {
        Step::Add(a, b) => [a as usize, b as usize],
        Step::Double(x) | Step::Scale(_, x) => [x as usize; 2],
    }
}

impl Compiled {
    #[inline]
    pub(super) const fn new(program: &Program) -> Self {
        assert!(!program.overflowed, "the program is too long");
        let (mut last_read, mut at) = ([0; 16 + MOST_STEPS], 0);
        while at < program.len {
            let [a, b] = operands(program.steps[at]);
            (last_read[a], last_read[b]) = (at, at);
            at += 1;
        }
        let mut outputs = 0;
        while outputs < 16 && program.outputs[outputs] != ZERO {
            last_read[program.outputs[outputs] as usize] = usize::MAX;
            outputs += 1;
        }

        let mut code = Self {
            steps: [Instruction {
                kind: PAST_THE_END,
                to: 0,
                first: 0,
                second: 0,
            }; MOST_STEPS],
            outputs: [0; 16],
            slots: program.inputs,
        };
        let mut slot_of = crate::tabulate!(16 + MOST_STEPS, 0, |input| input as u8);
        let (mut taken, mut at) = ((1_u64 << program.inputs) - 1, 0);
        while at < program.len {
            let [a, b] = operands(program.steps[at]);
            taken &= !(((last_read[a] == at) as u64) << slot_of[a]);
            taken &= !(((last_read[b] == at) as u64) << slot_of[b]);
            assert!(
                taken != u64::MAX,
                "the program has too many values at one time"
            );
            let to = taken.trailing_ones() as u8;
            taken |= 1 << to;
            if to as usize == code.slots {
                code.slots += 1;
            }
            let (kind, second) = match program.steps[at] {
                Step::Add(..) => (ADD, slot_of[b]),
                Step::Double(_) => (DOUBLE, 0),
                Step::Scale(factor, _) => (SCALE, factor),
            };
            code.steps[at] = Instruction {
                kind,
                to,
                first: slot_of[a],
                second,
            };
            slot_of[program.inputs + at] = to;
            at += 1;
        }
        while outputs > 0 {
            outputs -= 1;
            code.outputs[outputs] = slot_of[program.outputs[outputs] as usize];
        }
        code
    }
}
