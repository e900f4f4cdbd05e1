//! The forms in which a job's result can be shown.

use serde::Serialize;

use super::message::Message;

/// The result of a job. It owns its data, and serialises to the JSON that the command prints.
pub trait Report: Serialize {
    /// The whole report, for a person.
    fn text(&self) -> Message;

    /// The report's main table, if it has one.
    fn table(&self) -> Option<Table> {
        None
    }

    /// What to show beside the report, in whichever form that is shown.
    fn warning(&self) -> Option<Message> {
        None
    }
}

/// A table for a spreadsheet or a paper.
///
/// The cells are this crate's own words and numbers, in which only a comma needs quoting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    /// The name of each column.
    pub headings: Vec<&'static str>,
    /// The cells of each row.
    pub rows: Vec<Vec<String>>,
    /// A limit of the result that the whole report states, and that the cells cannot.
    pub caveat: Option<Message>,
}

impl Table {
    pub(crate) fn new(headings: Vec<&'static str>, rows: Vec<Vec<String>>) -> Self {
        Self {
            headings,
            rows,
            caveat: None,
        }
    }

    /// The table as comma-separated values.
    pub fn to_csv(&self) -> String {
        let quoted = |cell: &String| match cell.contains(',') {
            true => format!("\"{cell}\""),
            false => cell.clone(),
        };
        let mut lines = vec![self.headings.join(",")];
        for row in &self.rows {
            lines.push(row.iter().map(quoted).collect::<Vec<_>>().join(","));
        }
        lines.join("\n")
    }

    /// The table as a LaTeX `tabular`.
    pub fn to_latex(&self) -> String {
        let line = |row: &Vec<String>| format!("{} \\\\\n", row.join(" & "));
        format!(
            "\\begin{{tabular}}{{{}}}\n\\hline\n{} \\\\\n\\hline\n{}\\hline\n\\end{{tabular}}",
            "r".repeat(self.headings.len()),
            self.headings.join(" & "),
            self.rows.iter().map(line).collect::<String>()
        )
    }
}
