//! A power, an inverse or a transpose, written after a matrix or an entry.

use super::token::{Token, spell};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Power(i32),
    Transpose,
}

/// The power, inverse or transpose that starts `tokens`, and what follows it.
pub(super) fn step(tokens: &[Token]) -> Option<(Step, &[Token])> {
    let length = match tokens {
        [tick, ..] if tick.is("'") => 1,
        [caret, minus, ..] if caret.is("^") && minus.is("-") => 3,
        [caret, raised, ..] if caret.is("^") => 1 + raised.span,
        [dot, name, call, ..] if dot.is(".") && !name.spaced && call.span == 2 => 4,
        [dot, name, ..] if dot.is(".") && !name.spaced => 2,
        _ => return None,
    };
    let (step, rest) = tokens.split_at_checked(length)?;
    let name = spell(step).replace(['.', '^', '(', ')'], "");
    let exponent = name.parse().ok().filter(|_| step[0].is("^"));
    let is_whole = step[length - 1].span == 1 && !spell(&step[1..]).contains(['.', '^']);
    let step = exponent.map(Step::Power).or(Step::named(&name));
    step.filter(|_| is_whole).map(|step| (step, rest))
}

impl Step {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "inv" | "inverse" => Some(Self::Power(-1)),
            "'" | "t" | "transpose" | "transposedmat" => Some(Self::Transpose),
            _ => None,
        }
    }
}
