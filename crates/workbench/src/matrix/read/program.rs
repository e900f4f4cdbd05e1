//! XOR programs. The matrix is what the program computes: each signal is a set of inputs.

use std::collections::{BTreeMap, BTreeSet};

use super::fault::{Place, Result};
use super::find::SECOND_MATRIX;
use super::pattern::{Rules, pattern, rules};
use super::table::{cells, is_row};
use super::token::{Token, has, inside, nodes, spell, split};
use crate::matrix::algebra::DynMatrix;

/// Enough for the largest matrix with shared sums.
const MAX_GATES: usize = 1 << 15;

const TOO_LONG: &str = "is past the limit of 32,768 statements";
const SET_TWICE: &str = "gives an output a second value, as a second program would";
const NOT_A_SUM: &str = "is in an XOR program, but is not a sum of signals";
const NO_VALUE: &str = "reads a signal that has no value, and is none of up to 256 inputs";
const NO_OUTPUTS: &str = "begins a program whose outputs are not clear, or are not all set\n\
    name them y0, y1 and so on, up to 256";

const DECLARATION: &str = r"^(?:begin|def|fn|In|module|Out|pub|unused|void|(?:u?int|wire)[^=]*$)";

/// In turn, these bring a gate to the form `y0=x1+t2`, and a list of outputs to `[t1,0]`.
static REWRITES: Rules<&str> = rules![
    // Line numbers and types go, and `x_3`, `x[3]` and `x(3)` become `x3`.
    r"^(?:\d+[:.)]|(?:assign|auto|bool|const|int|let|mut|u\d+|uint\w+|unsigned|var|wire) )+" => "",
    r"\b([A-Za-z]+)(?:_(\d+)|\[(\d+)\]|\((\d+)\))" => "$1$2$3$4",
    r"^&|&(=)|\n|1'b|^return|\.$" => "$1",
    r"\^|⊕| xor | XOR " => "+",
    // NIST writes `XOR t1 x5 x9`.
    r"^XOR (\w+) (\w+) (\w+)$|^(\w+)=(?i:xor)\((\w+),(\w+)\)$" => "$1$4=$2$5+$3$6",
    r"^EQUAL (\w+) (\w+)$" => "$1=$2",
    r"^(\w+)\+=" => "$1=$1+",
    // Xiang et al. note the output that a value is: `x[3] = x[3] ^ x[9]    y[5]`.
    r"^(.*=.*\d) ?(y\d+)$" => "$2=$1",
];

/// The name of a signal and its index.
fn parts(signal: &str) -> (&str, Option<usize>) {
    let name = signal.trim_end_matches(|c: char| c.is_ascii_digit());
    (name, signal[name.len()..].parse().ok())
}

/// The statements of a program, also those in a function's braces, each with its rewritten text.
fn statements<'a>(tokens: &'a [Token], all: &mut Vec<(&'a [Token], String)>) -> Result {
    for line in split(tokens, "\n ; ↵") {
        let body = nodes(line).last().and_then(|last| inside(last, "{"));
        if let Some(body) = body.filter(|_| !has(line, "=")) {
            let head = &line[..line.len() - nodes(line).last().map_or(0, <[_]>::len)];
            all.push((head, spell(head)));
            statements(body, all)?;
            continue;
        }
        let is_several = has(line, ",") && split(line, ",").iter().all(|part| has(part, "="));
        for line in split(line, if is_several { "," } else { ";" }) {
            let mut text = spell(line);
            let could_be_gate = has(line, "= XOR EQUAL")
                || text.starts_with("[t")
                || text.contains("[x")
                || text.starts_with("return");
            for (pattern, with) in REWRITES.iter().filter(|_| could_be_gate) {
                text = pattern.replace_all(&text, *with).into_owned();
            }
            line.require(all.len() < MAX_GATES, TOO_LONG)?;
            all.extend(line.iter().any(Token::is_word).then_some((line, text)));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Machine {
    /// The inputs that each signal sums.
    values: BTreeMap<String, BTreeSet<usize>>,
    /// The name of the inputs, and the indices of those that are read.
    input: Option<String>,
    read: BTreeSet<usize>,
    /// The signals whose last value nothing reads.
    unread: BTreeSet<String>,
}

impl Machine {
    fn value(&mut self, signal: &str) -> Option<BTreeSet<usize>> {
        self.unread.remove(signal);
        if signal == "0" || self.values.contains_key(signal) {
            return Some(self.values.get(signal).cloned().unwrap_or_default());
        }
        let (name, index) = parts(signal);
        let is_input = self.input.get_or_insert_with(|| name.into()) == name;
        let index = index.filter(|&index| is_input && index <= DynMatrix::MAX_SIZE)?;
        self.read.insert(index);
        Some([index].into())
    }

    fn run(&mut self, gate: &str, line: &[Token]) -> Result {
        let ((targets, sum), mut value) =
            (gate.rsplit_once('=').unwrap_or_default(), BTreeSet::new());
        for operand in sum.replace(['(', ')'], "").split('+') {
            value = &value ^ &self.value(operand).ok_or_else(|| line.fault(NO_VALUE))?;
        }
        for target in targets.split('=') {
            let is_new = self.unread.insert(target.into()) || parts(target).0 != "y";
            line.require(is_new, SET_TWICE)?;
            self.values.insert(target.into(), value.clone());
        }
        Ok(())
    }

    /// The name of the outputs, which are the signals that nothing reads.
    fn outputs(&self) -> Option<String> {
        let mut names: BTreeSet<&str> = self.unread.iter().map(|name| parts(name).0).collect();
        names.retain(|&name| Some(name) != self.input.as_deref());
        match Vec::from_iter(names)[..] {
            [] => self.input.clone(),
            [name] if !["t", "T", "tmp", "temp"].contains(&name) => Some(name.into()),
            ref names => names.contains(&"y").then(|| "y".into()),
        }
    }
}

/// The outputs, if `text` lists them as `matrix circuit` does: `[t1,0]`, or in Verilog `y=x[3:2],n1`,
/// which has the last first.
fn listed(text: &str, inputs: usize) -> Option<Vec<String>> {
    if let Some(list) = text.strip_prefix('[') {
        let list = list.strip_suffix(']')?;
        return Some(list.split(',').map(String::from).collect());
    }
    let mut outputs = Vec::new();
    let items = text.strip_prefix("y=")?.rsplit(',');
    for item in items.take(DynMatrix::MAX_SIZE) {
        let slice = item.strip_prefix("x[");
        let slice = slice.and_then(|ends| ends.strip_suffix(']')?.split_once(':'));
        let (high, low): (u8, u8) = match slice {
            Some((high, low)) => (high.parse().ok()?, low.parse().ok()?),
            None if item == "x" => (inputs.checked_sub(1)?.try_into().ok()?, 0),
            None => {
                outputs.push(item.into());
                continue;
            }
        };
        outputs.extend((low..=high).map(|bit| format!("x{bit}")));
    }
    Some(outputs)
}

/// The rows of bits that `code` computes, if it is a program. `inputs` is known of hadamix's own.
pub(super) fn read(
    code: &[Token],
    notes: &[Token],
    inputs: Option<usize>,
) -> Result<Option<Vec<Vec<u8>>>> {
    let (mut lines, mut machine, mut others) = (Vec::new(), Machine::default(), Vec::new());
    if inputs.is_some() || code.iter().any(|token| token.is("= XOR EQUAL")) {
        statements(code, &mut lines)?;
    }
    // Any sum of names is a gate, but only a sum with numbered signals shows that this is a program.
    let gate = pattern!(r"^(?:[A-Za-z]\w*=)+\(*(?:[A-Za-z]\w*|0)\)*(?:\+\(*[A-Za-z]\w*\)*)*$");
    let numbered = pattern!(r"^(?:\w+=)+\(*[A-Za-z]+\d+(?:\+\(*[A-Za-z]+\d+\)*)+$");
    let mixed = pattern!(r"^[xy]\d+=(?:[A-Za-z]\w*\+)*x\d+(?:\+[A-Za-z]\w*)*$");
    let is_sure =
        |text: &str| text.contains('=') && (numbered.is_match(text) || mixed.is_match(text));
    let first = lines
        .iter()
        .find(|line| inputs.is_some() || is_sure(&line.1));
    let Some(&(first, _)) = first else {
        return Ok(None);
    };
    for (line, text) in &lines {
        if let Some(outputs) = listed(text, inputs.unwrap_or(0)) {
            for (index, output) in outputs.iter().enumerate() {
                machine.run(&format!("y{index}={output}"), line)?;
            }
        } else if gate.is_match(text) {
            machine.run(text, line)?;
        } else if !pattern!(DECLARATION).is_match(text) {
            others.push((line, text));
        }
    }
    let signals = machine.values.keys().map(|signal| parts(signal).0);
    let names: BTreeSet<&str> = signals.chain(machine.input.as_deref()).collect();
    for (line, text) in others {
        // A name with an index, as an argument, or with a new value.
        let uses = pattern!(r"\b([A-Za-z]+)(?:_?\d|\[)|\(([A-Za-z]+)[,)]|^([A-Za-z]+)=\D");
        let mut used = uses
            .captures_iter(text)
            .filter_map(|found| found.iter().flatten().last());
        let uses_signal = used.any(|name| names.contains(name.as_str()));
        let is_control = |word: &Token| word.is("do else for if loop while");
        line.require(
            !uses_signal && !line.first().is_some_and(is_control),
            NOT_A_SUM,
        )?;
        line.require(!is_row(&cells(line)) && !text.contains("[["), SECOND_MATRIX)?;
    }
    let name = machine.outputs().ok_or_else(|| first.fault(NO_OUTPUTS))?;
    let in_place = machine.input.as_ref() == Some(&name);
    let written = machine.values.keys().map(|signal| parts(signal));
    let written: BTreeSet<usize> = written
        .filter_map(|(n, index)| index.filter(|_| n == name))
        .collect();
    // An array counts from 0, even if the program leaves x[0] alone.
    let has_zero = written.contains(&0) || machine.read.contains(&0) || in_place && has(first, "[");
    let base = usize::from(!has_zero);
    let last_input = machine.read.last().map_or(0, |last| *last);
    let last_output = written.last().map_or(0, |last| *last);
    let last = if in_place { last_input } else { last_output };
    let columns = base..inputs.map_or(last_input + 1, |inputs| base + inputs);
    let is_set = (base..=last).all(|index| in_place || written.contains(&index));
    let fits = written.last() <= Some(&last) && columns.contains(&last_input) && base <= last;
    let is_small = last.max(columns.end.saturating_sub(1)) < DynMatrix::MAX_SIZE + base;
    // NIST declares `Outputs: y1:y16`, and a comment may say which output a value in place is.
    let declared = lines.iter().find(|(_, text)| text.starts_with("Outputs:"));
    let is_declared = declared.is_none_or(|(_, text)| parts(text).1.is_none_or(|n| n == last));
    let is_noted = in_place && pattern!(r"\by[_\[]?\d|(?i:permut|reorder)").is_match(&spell(notes));
    let is_clear = is_set && fits && is_small && is_declared && !is_noted;
    first.require(is_clear, NO_OUTPUTS)?;
    let row = |index| {
        let sum = machine.value(&format!("{name}{index}")).unwrap_or_default();
        let bit = |input| u8::from(sum.contains(&input));
        columns.clone().map(bit).collect()
    };
    Ok(Some((base..=last).map(row).collect()))
}
