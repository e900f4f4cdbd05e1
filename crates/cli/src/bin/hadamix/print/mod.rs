//! Results on standard output, and messages on standard error.
//!
//! Unlike `println!`, nothing here panics on a closed pipe or a full disk, and control codes are
//! escaped.

mod numbers;

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::AnsiColor;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::escape;
pub(crate) use numbers::{counted, grouped};

/// Prints `text` and ends its last line. A closed pipe is an error that ends the program quietly.
pub(crate) fn line(text: impl Display) -> Result {
    let mut text = escape::text(text);
    if !text.ends_with('\n') {
        text.push('\n');
    }
    io::stdout()
        .write_all(text.as_bytes())
        .map_err(Error::of_standard_output)
}

/// The `--json` flag of a command that reports.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Format {
    /// Print the report as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

impl Format {
    /// Prints `value` as JSON, or else `text()`.
    ///
    /// A closed pipe is no error here, so that a failed check still sets the exit status.
    pub(crate) fn report<T: Display>(
        self,
        value: &impl Serialize,
        text: impl FnOnce() -> T,
    ) -> Result {
        let printed = if self.json {
            line(serde_json::to_string_pretty(value)?)
        } else {
            line(text())
        };
        match printed {
            Err(error) if error.is_closed_pipe() => Ok(()),
            other => other,
        }
    }
}

pub(crate) fn note(message: impl Display) {
    labelled("note", AnsiColor::Cyan, &message);
}

pub(crate) fn warning(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, &message);
}

pub(crate) fn error(error: &Error) {
    if error.is_closed_pipe() {
        return;
    }
    labelled("error", AnsiColor::Red, &error.message());
    if let Some(hint) = error.advice() {
        labelled("hint", AnsiColor::Cyan, &hint);
    }
}

/// `anstream` drops the colour unless standard error is a terminal and `NO_COLOR` is unset.
fn labelled(label: &str, colour: AnsiColor, message: &dyn Display) {
    let style = colour.on_default().bold();
    let message = escape::text(message);
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}
