//! An XOR circuit as a function in a programming language.
//!
//! The function is bit-sliced: each signal is a machine word, so one call does 64 products.

use hadamix_logic::xor::Program;

pub(super) fn c(program: &Program) -> String {
    let (gates, outputs) = statements(program, |name, sum| {
        format!("const uint64_t {name} = {sum};")
    });
    let stores = outputs.iter().enumerate();
    let stores: String = stores
        .map(|(i, y)| format!("    y[{i}] = {y};\n"))
        .collect();
    format!(
        "#include <stdint.h>\n\n\
         // x and y must not overlap.\n\
         void mix(const uint64_t x[{}], uint64_t y[{}]) {{\n{gates}{stores}}}\n",
        program.inputs(),
        outputs.len()
    )
}

pub(super) fn rust(program: &Program) -> String {
    let (gates, outputs) = statements(program, |name, sum| format!("let {name} = {sum};"));
    format!(
        "pub fn mix(x: &[u64; {}]) -> [u64; {}] {{\n{gates}    [{}]\n}}\n",
        program.inputs(),
        outputs.len(),
        outputs.join(", ")
    )
}

pub(super) fn python(program: &Program) -> String {
    let (gates, outputs) = statements(program, |name, sum| format!("{name} = {sum}"));
    format!(
        "def mix(x: list[int]) -> list[int]:\n{gates}    return [{}]\n",
        outputs.join(", ")
    )
}

/// An indented line for each gate, and the expression for each output.
fn statements(program: &Program, define: fn(&str, &str) -> String) -> (String, Vec<String>) {
    let name = |signal: usize| match signal.checked_sub(program.inputs()) {
        Some(gate) => format!("t{gate}"),
        None => format!("x[{signal}]"),
    };
    let line = |(signal, [a, b]): (usize, [usize; 2])| {
        let sum = format!("{} ^ {}", name(a), name(b));
        format!("    {}\n", define(&name(signal), &sum))
    };
    let gates = (program.inputs()..).zip(program.gates()).map(line);
    let outputs = program.outputs().into_iter();
    let outputs = outputs.map(|output| output.map_or_else(|| "0".to_owned(), name));
    (gates.collect(), outputs.collect())
}
