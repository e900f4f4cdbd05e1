//! One attempt: a few first matrices climb a little, and each round the better half climbs further.

use super::climb::Climb;
use super::{Goal, NIBBLE, WORDS, hadamard, sketch};
use crate::random::Random;
use crate::sort;
use crate::xor::Program;
use crate::xor::parameters::PARAMETERS;
use crate::xor::symmetry::Group;

/// No kind of start is best for every goal, so the attempts take them in turn.
pub(super) fn run(goal: Goal, number: u32, random: &mut Random) -> Option<Program> {
    let on_nibbles = Goal {
        word_bits: NIBBLE,
        ..goal
    };
    let found = match number % 4 {
        // Hardly any of the Hadamard matrices is an involution.
        0 | 2 if !goal.involutory => from_hadamard(on_nibbles, random),
        0 | 3 => from_sketches(on_nibbles, random),
        _ => from_sketches(goal, random),
    }?;
    let start = match found.inputs() < WORDS * goal.word_bits {
        true => on_both_nibbles(&found),
        false => found,
    };
    let group = &Group::trivial(start.inputs());
    Some(Climb { goal, group }.run(start, PARAMETERS.climb_steps, random))
}

fn from_hadamard(goal: Goal, random: &mut Random) -> Option<Program> {
    let group = &hadamard::symmetries();
    let climb = Climb { goal, group };
    let matrices = hadamard::matrices(random).into_iter();
    let starts = matrices.filter_map(|matrix| climb.start_from(matrix, random));
    winner(&climb, starts.collect(), random)
}

fn from_sketches(goal: Goal, random: &mut Random) -> Option<Program> {
    let group = &Group::trivial(WORDS * goal.word_bits);
    let climb = Climb { goal, group };
    let starts = (0..PARAMETERS.sketches).filter_map(|_| {
        let sketch = sketch::find(&goal, random)?;
        match goal.has_light_rows(&sketch.matrix()) {
            true => climb.shrink(sketch, random),
            false => climb.start_from(sketch.matrix(), random),
        }
    });
    winner(&climb, starts.collect(), random)
}

fn winner(climb: &Climb, mut programs: Vec<Program>, random: &mut Random) -> Option<Program> {
    loop {
        // Every round costs the same. With symmetries a step costs less, so there are more.
        let steps = PARAMETERS.climb_steps * climb.group.order() / programs.len().max(1);
        for program in &mut programs {
            *program = climb.run(program.clone(), steps, random);
        }
        sort::by_key(&mut programs, Program::cost);
        if programs.len() <= 2 {
            return programs.into_iter().next();
        }
        programs.truncate(programs.len().div_ceil(2));
    }
}

/// One copy of `half` on the low nibbles of four bytes and one on the high. A byte is zero only if
/// both its nibbles are, so that is MDS too.
fn on_both_nibbles(half: &Program) -> Program {
    let mut program = Program::new(&vec![0; 2 * half.inputs()]);
    let mut both = vec![None; program.inputs()];
    for shift in [0, NIBBLE] {
        let place = |bit: usize| bit / NIBBLE * 2 * NIBBLE + shift + bit % NIBBLE;
        let inputs: Vec<_> = (0..half.inputs()).map(|bit| Some(place(bit))).collect();
        let outputs = half.apply(&inputs, None, |a, b| Some(program.push(a?, b?)));
        for (bit, output) in outputs.into_iter().enumerate() {
            both[place(bit)] = output;
        }
    }
    program.with_outputs(both)
}
