//! Writes a boundary and a clock as Synopsys Design Constraints (SDC).

use super::boundary::Boundary;
use super::library::{Library, Units};
use super::mapped::{CLOCK, MappedNetlist};
use super::timing::CLOCK_MARGIN;
use super::wires::GroupName;
use crate::netlist::Signal;
use crate::verilog::port_names;

/// The ports of a module, as patterns for `get_ports`.
struct Ports<'a> {
    clock: Option<&'a str>,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

fn pattern(name: &str, width: usize) -> String {
    match width {
        1 => name.into(),
        _ => format!("{name}[*]"),
    }
}

impl MappedNetlist<'_> {
    /// The constraints of [`verilog`](Self::verilog): a clock of this period, the library's
    /// [`boundary`](Library::boundary), and the conditions and wires that the netlist is timed with,
    /// in the units of the library's first file.
    ///
    /// Without a period, the clock leaves the netlist 4% to spare, or more if slews that are a fifth
    /// slower would need it.
    pub fn sdc(&self, period_ns: Option<f64>) -> String {
        let own = || (self.cautious_period_ns() * CLOCK_MARGIN * 1e3).ceil() / 1e3;
        let period_ns = period_ns.unwrap_or_else(own);
        let mut names = port_names(&self.netlist).0.into_iter();
        let mut patterns = |ports: &[Signal]| {
            let ports = ports.iter().zip(&mut names);
            Vec::from_iter(ports.map(|(port, name)| pattern(&name, port.wires.len())))
        };
        let ports = Ports {
            clock: self.clock_wires()[CLOCK.index()].then_some("clk"),
            inputs: patterns(self.netlist.inputs()),
            outputs: patterns(self.netlist.outputs()),
        };
        let Library {
            boundary,
            units,
            conditions,
            ..
        } = self.library;
        let mut text = constraints(&ports, period_ns, boundary, Some(*units));
        let mut choose = |command: &str, name: &Option<GroupName>| {
            if let Some(name) = name {
                let [group, library] = [&name.group, &name.library].map(|name| tcl_word(name));
                text += &format!("{command} {group} -library {library}\n");
            }
        };
        choose("set_operating_conditions", conditions);
        // This comes last, as a tool that lacks wire_load_table may stop at it.
        choose("set_wire_load_model -name", &self.wire_load().name);
        text
    }
}

impl Boundary {
    /// The constraints of a module that is not mapped yet, with times in ns. `inputs`, which leave
    /// out the clock, and `outputs` hold each port's name and width. The load is left out, as its
    /// unit depends on the library.
    #[doc(hidden)]
    pub fn sdc(
        &self,
        period_ns: f64,
        clock: &str,
        inputs: &[(&str, usize)],
        outputs: &[(&str, usize)],
    ) -> String {
        let patterns = |ports: &[(&str, usize)]| {
            let patterns = ports.iter().map(|&(name, width)| pattern(name, width));
            patterns.collect()
        };
        let ports = Ports {
            clock: Some(clock),
            inputs: patterns(inputs),
            outputs: patterns(outputs),
        };
        constraints(&ports, period_ns, self, None)
    }
}

fn constraints(
    ports: &Ports<'_>,
    period_ns: f64,
    boundary: &Boundary,
    units: Option<Units>,
) -> String {
    let Units { time_ps, load_ff } = units.unwrap_or_default();
    let time = |ns: f64| number(ns * 1e3 / time_ps);
    let get = |patterns: &[String]| format!("[get_ports {}]", tcl_word(&patterns.join(" ")));
    let (inputs, outputs) = (get(&ports.inputs), get(&ports.outputs));
    // Without a port the clock is virtual.
    let source = (ports.clock).map_or(String::new(), |port| format!(" {}", get(&[port.into()])));
    let mut lines = vec![
        format!(
            "set_units -time {}{}",
            unit(time_ps, ["ps", "ns"]),
            units.map_or(String::new(), |_| format!(
                " -capacitance {}",
                unit(load_ff, ["fF", "pF"])
            ))
        ),
        format!("create_clock -name clk -period {}{source}", time(period_ns)),
    ];
    if !ports.inputs.is_empty() {
        let delay = time(boundary.input_delay_ns);
        lines.push(format!("set_input_delay -clock clk {delay} {inputs}"));
        let drive = |cell| format!("set_driving_cell -lib_cell {} {inputs}", tcl_word(cell));
        lines.extend(boundary.driving_cell.as_deref().map(drive));
    }
    if !ports.outputs.is_empty() {
        let delay = time(boundary.output_delay_ns);
        lines.push(format!("set_output_delay -clock clk {delay} {outputs}"));
        let load = number(boundary.output_load_ff / load_ff);
        lines.extend(units.map(|_| format!("set_load {load} {outputs}")));
    }
    lines.join("\n") + "\n"
}

/// `count` of the `small` unit, as `set_units` takes it. Some tools refuse a count of 1.
fn unit(count: f64, [small, thousandfold]: [&str; 2]) -> String {
    let (count, symbol) = match number(count) {
        1e3.. => (number(count / 1e3), thousandfold),
        count => (count, small),
    };
    match count {
        1.0 => symbol.into(),
        _ => format!("{count}{symbol}"),
    }
}

/// Without the noise in the last digits that a change of unit leaves.
fn number(value: f64) -> f64 {
    (value * 1e9).round() / 1e9
}

/// `text` as one word in which Tcl finds no command or variable.
fn tcl_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if text.chars().all(is_plain) {
        return text.into();
    }
    if text.chars().all(|c| is_plain(c) || " []*".contains(c)) {
        return format!("{{{text}}}");
    }
    let escape = |unit: u16| match char::from_u32(unit.into()) {
        Some(c) if is_plain(c) => c.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::tcl_word;

    #[test]
    fn a_name_stays_one_word() {
        assert_eq!(tcl_word("BUF_X1"), "BUF_X1");
        assert_eq!(tcl_word("a[*] b"), "{a[*] b}");
        assert_eq!(tcl_word("a}\n$b"), r"a\u007d\u000a\u0024b");
    }
}
