//! Verilog's syntax. Every module that this crate writes goes through here: blocks, mapped netlists
//! and the models of cells.

const LINE_WIDTH: usize = 100;

/// Whom a module is laid out for.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// For people: the header declares the ports, and long statements are broken.
    Readable,
    /// For timing and layout tools, in the plain shape that synthesis writes: the body declares the
    /// ports, and each statement has one line.
    Structural,
}

/// A module that is being written. All names given to it must be legal already.
#[derive(Default)]
pub(crate) struct ModuleText {
    /// Each port's direction, width and name.
    ports: Vec<(&'static str, usize, String)>,
    lines: Vec<String>,
}

impl ModuleText {
    pub(crate) fn input(&mut self, name: &str, width: usize) {
        self.ports.push(("input", width, name.into()));
    }

    pub(crate) fn output(&mut self, name: &str, width: usize) {
        self.ports.push(("output", width, name.into()));
    }

    pub(crate) fn wire(&mut self, name: &str, width: usize) {
        self.statement(format!("wire {}{name};", range(width)));
    }

    pub(crate) fn register(&mut self, name: &str, width: usize) {
        self.statement(format!("reg  {}{name};", range(width)));
    }

    /// Declares a wire of one bit, and drives it.
    pub(crate) fn define(&mut self, name: &str, value: &str) {
        self.statement(format!("wire {name} = {value};"));
    }

    pub(crate) fn assign(&mut self, target: &str, value: &str) {
        self.statement(format!("assign {target} = {value};"));
    }

    /// `connections` pair each port of `module` with an expression, which is empty to leave it open.
    pub(crate) fn instance(&mut self, module: &str, name: &str, connections: &[(String, String)]) {
        let connections = connections.iter();
        let list: Vec<_> = connections
            .map(|(port, to)| format!(".{port}({to})"))
            .collect();
        self.statement(format!("{module} {name} ({});", list.join(", ")));
    }

    pub(crate) fn statement(&mut self, text: String) {
        self.lines.push(text);
    }

    /// Adds an empty line, unless there is one already or nothing comes before it.
    pub(crate) fn paragraph(&mut self) {
        if self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.lines.push(String::new());
        }
    }

    /// Everything that follows `module NAME`. Equal blocks are found by this text, and share one name.
    pub(crate) fn finish(self, layout: Layout) -> String {
        let ports = self.ports.iter();
        let (header, body): (_, String) = match layout {
            Layout::Readable => {
                let declare = |(direction, width, name): &(&str, usize, String)| {
                    format!("  {direction:6} wire {}{name}", range(*width))
                };
                let header = Vec::from_iter(ports.map(declare)).join(",\n");
                let body = self.lines.iter().map(|line| wrap(line));
                (format!("\n{header}\n"), body.collect())
            }
            Layout::Structural => {
                let header = Vec::from_iter(ports.clone().map(|port| &*port.2)).join(", ");
                let declarations = ports.map(|(direction, width, name)| {
                    format!("{direction} {}{name};", range(*width))
                });
                let body = declarations.chain(self.lines);
                (header, body.map(|line| format!("  {line}\n")).collect())
            }
        };
        format!(" ({header});\n{body}endmodule\n")
    }
}

/// A constant of one bit.
pub(crate) fn literal(value: bool) -> String {
    format!("1'b{}", u8::from(value))
}

fn range(width: usize) -> String {
    match width {
        1 => String::new(),
        _ => format!("[{}:0] ", width - 1),
    }
}

/// Indents a statement and breaks it after commas.
fn wrap(statement: &str) -> String {
    let mut lines = vec![String::from("  ")];
    for piece in statement.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.trim().is_empty() || line.len() + piece.len() <= LINE_WIDTH => {
                line.push_str(piece)
            }
            _ => lines.push(format!("      {piece}")),
        }
    }
    lines
        .iter()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}
