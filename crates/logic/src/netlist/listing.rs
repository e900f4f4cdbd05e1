//! Gates as formulas, and a netlist as a list of them.

use std::fmt::Write;

use super::{Gate, GateKind, Netlist, Node, Wire};
use crate::truth::{self, Truth};

impl Netlist {
    /// One line for each gate, such as `t0 = x3 ^ x8`.
    ///
    /// Bit 3 of the port `x` is `x3`, and the other wires are `t0` onwards. An output that has no gate
    /// of its own gets a line such as `y1 = x2` or `y1 = 0`, and a flip-flop gets
    /// `t0 = register(next, enable)`.
    pub fn listing(&self) -> String {
        let bits = |ports: &[super::Signal]| -> Vec<(Wire, String)> {
            let bits = ports.iter().flat_map(|port| {
                (port.wires.iter().enumerate())
                    .map(|(bit, &wire)| (wire, format!("{}{bit}", port.name)))
            });
            bits.collect()
        };
        let outputs = bits(&self.outputs);
        let constant = |node: &Node| match node {
            Node::Constant(value) => Some(u8::from(*value).to_string()),
            _ => None,
        };
        let mut names: Vec<_> = self.nodes.iter().map(constant).collect();
        for (wire, name) in bits(&self.inputs).into_iter().chain(outputs.clone()) {
            names[wire.index()].get_or_insert(name);
        }
        let mut temporaries = (0..).map(|number| format!("t{number}"));
        let names = names.into_iter();
        let names: Vec<String> = names
            .filter_map(|name| name.or_else(|| temporaries.next()))
            .collect();
        let name = |wire: Wire| names[wire.index()].clone();

        let mut text = String::new();
        for (node, target) in self.nodes.iter().zip(&names) {
            let value = match *node {
                Node::Gate(gate) => gate.formula(&name),
                Node::Register { next, enable } => {
                    format!("register({}, {})", name(next), name(enable))
                }
                Node::Constant(_) | Node::Input => continue,
            };
            let _ = writeln!(text, "{target} = {value}");
        }
        for (wire, target) in outputs.iter().filter(|bit| name(bit.0) != bit.1) {
            let _ = writeln!(text, "{target} = {}", name(*wire));
        }
        text
    }
}

impl Gate {
    /// The gate in the operators that C and Verilog share. `name` is also asked for the constants.
    pub(crate) fn formula(&self, name: &dyn Fn(Wire) -> String) -> String {
        let inputs: Vec<String> = self.inputs().iter().copied().map(name).collect();
        match (self.kind(), &inputs[..]) {
            (_, [a, _]) if self.is_feed_through() => a.clone(),
            (Some(GateKind::Not), [a]) => format!("~{a}"),
            (Some(GateKind::And), [a, b]) => format!("{a} & {b}"),
            (Some(GateKind::Or), [a, b]) => format!("{a} | {b}"),
            (Some(GateKind::Nand), [a, b]) => format!("~({a} & {b})"),
            (Some(GateKind::Nor), [a, b]) => format!("~({a} | {b})"),
            (Some(GateKind::Xor), [a, b]) => format!("{a} ^ {b}"),
            (Some(GateKind::Xnor), [a, b]) => format!("~({a} ^ {b})"),
            (Some(GateKind::Mux), [select, low, high]) => format!("{select} ? {high} : {low}"),
            _ => sum_of_products(self.truth_table(), &inputs)
                .unwrap_or_else(|| name(Wire::constant(self.truth_table() != 0))),
        }
    }
}

/// `function` of the named `variables`, such as `a & ~b | c`, or `None` if it is a constant.
pub(crate) fn sum_of_products(function: Truth, variables: &[String]) -> Option<String> {
    let product = |literals: Vec<(usize, bool)>| {
        let literal = |&(variable, value): &(usize, bool)| {
            format!("{}{}", if value { "" } else { "~" }, variables[variable])
        };
        literals.iter().map(literal).collect::<Vec<_>>().join(" & ")
    };
    let products = truth::prime_cover(function, variables.len()).into_iter();
    (function != 0 && function != !0).then(|| products.map(product).collect::<Vec<_>>().join(" | "))
}
