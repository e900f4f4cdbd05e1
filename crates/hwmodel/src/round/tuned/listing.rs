//! A design as text, which is how the built-in ones are kept.

use std::fmt;

use super::basis::TunedBasis;
use super::design::Design;
use super::slice::{Gate, INPUTS, Op, Slice, Tap};
use crate::choices::Direction;

const OPS: [(Op, &str); 3] = [(Op::Xor, "xor"), (Op::Nand, "nand"), (Op::Nor, "nor")];

/// `s0` to `s7` are the state byte, `k0` to `k7` the key byte and `t0` onwards the gates. `!` is
/// the complement, and `@n` reads the copy `n` rows further down.
impl fmt::Display for Tap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let not = if self.inverted { "!" } else { "" };
        match self.index() {
            bit @ ..8 => write!(f, "{not}s{bit}"),
            bit @ ..INPUTS => write!(f, "{not}k{}", bit - 8),
            signal => write!(f, "{not}t{}", signal - INPUTS),
        }?;
        if self.turn == 0 {
            Ok(())
        } else {
            write!(f, "@{}", self.turn)
        }
    }
}

fn parse_tap(text: &str) -> Option<Tap> {
    let (name, turn) = text.split_once('@').unwrap_or((text, "0"));
    let (kind, number) = name.trim_start_matches('!').split_at_checked(1)?;
    let signal = 8 * "skt".find(kind)? + number.parse::<usize>().ok()?;
    Some(
        Tap::of(signal)
            .turned(turn.parse().ok()?)
            .inverted_if(name.starts_with('!')),
    )
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (signal, Gate { op, taps: [a, b] }) in self.numbered() {
            writeln!(f, "{} = {a} {} {b}", Tap::of(signal), OPS[op as usize].1)?;
        }
        f.write_str("outputs")?;
        self.outputs.iter().try_for_each(|tap| write!(f, " {tap}"))
    }
}

fn parse_slice<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Slice> {
    let mut slice = Slice::default();
    for line in lines {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["outputs", ref taps @ ..] => {
                slice.outputs = taps
                    .iter()
                    .map(|tap| parse_tap(tap))
                    .collect::<Option<_>>()?;
                return Some(slice);
            }
            [_, "=", a, name, b] => {
                let op = OPS.iter().find(|op| op.1 == name)?.0;
                slice.gates.push(Gate {
                    op,
                    taps: [parse_tap(a)?, parse_tap(b)?],
                });
            }
            _ => {}
        }
    }
    None
}

/// The command that made it; α and γ; then the gates of a round's slice and of the key schedule's S-box.
impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Design {
            field,
            round,
            key_sbox,
            ..
        } = self;
        let command = self.command();
        let (alpha, gamma) = (field.basis.alpha(), field.basis.gamma());
        writeln!(
            f,
            "# {command}\nbasis {alpha:02x},{gamma:02x}\n\n# round\n{round}\n\n# key S-box\n{key_sbox}"
        )
    }
}

/// Reads a built-in design. It does not check that the circuit is right; the tests do.
pub(super) fn parse(text: &str, direction: Direction) -> Option<Design> {
    let mut lines = text.lines();
    let mut command = lines.next()?.rsplit(' ');
    let (seed, effort) = (command.next()?.parse().ok()?, command.nth(1)?.parse().ok()?);
    let basis = lines.find_map(|line| line.strip_prefix("basis "))?;
    let mut bytes = basis
        .split(',')
        .map(|byte| u8::from_str_radix(byte, 16).ok());
    let field = TunedBasis::new(bytes.next()??, bytes.next()??);
    Some(Design {
        direction,
        effort,
        seed,
        is_cut_short: false,
        field,
        round: parse_slice(&mut lines)?,
        key_sbox: parse_slice(&mut lines)?,
    })
}
