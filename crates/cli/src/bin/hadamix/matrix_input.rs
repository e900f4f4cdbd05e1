//! The arguments that name a matrix.

use std::path::{Path, PathBuf};

use hadamix_gf256::analysis::{self, DynMatrix, Field, Parser, Warning};

use crate::error::{Error, Result};
use crate::{input, print};

/// Enough for the largest matrix in LaTeX and UTF-16.
const MAX_FILE_BYTES: usize = 4 << 20;

const DECIMAL_HINT: &str = "add --decimal if the entries are decimal";

/// `MATRIX [--poly POLY] [--decimal]`.
#[derive(clap::Args)]
pub(crate) struct MatrixArgs {
    /// had(01,02,04,06), circ(02,03,01,01), a cipher's name, or a file of rows (- for standard input)
    #[arg(value_name = "MATRIX")]
    pub(crate) matrix: PathBuf,
    #[command(flatten)]
    notation: Notation,
}

impl MatrixArgs {
    pub(crate) fn read(&self) -> Result<DynMatrix> {
        self.notation.read(&self.matrix)
    }
}

/// `[--poly POLY] [--decimal]`, beside an argument called `matrix`.
#[derive(clap::Args)]
pub(crate) struct Notation {
    /// The field's polynomial, of degree 1 to 8 [default: 0x11b, or a named cipher's own]
    #[arg(long, value_name = "POLY", requires = "matrix")]
    poly: Option<Field>,
    /// Read entries without 0x as decimal, not hex
    #[arg(long, requires = "matrix")]
    decimal: bool,
}

impl Notation {
    /// Reads the matrix that `source` names or spells out, and prints any doubts about it.
    pub(crate) fn read(&self, source: &Path) -> Result<DynMatrix> {
        let parser = Parser::new().decimal(self.decimal);
        let parser = self.poly.map_or(parser, |field| parser.field(field));
        let parsed = match inline_text(source)? {
            Some(text) => parser
                .parse(text)
                .map_err(|e| with_hint(Error::usage(&e), &e))?,
            None => {
                let name = if input::names_stdin(source) {
                    Path::new("standard input")
                } else {
                    source
                };
                parser
                    .parse(&input::read_text(source, MAX_FILE_BYTES)?)
                    .map_err(|e| with_hint(Error::failed(&e), &e).about(name.display()))?
            }
        };
        for warning in &parsed.warnings {
            match warning {
                Warning::LooksDecimal { .. } => print::warning(format_args!(
                    "{warning}; {DECIMAL_HINT}, or write 0x before them if they are not"
                )),
                _ => print::warning(warning),
            }
        }
        Ok(parsed.matrix)
    }
}

/// The argument itself, unless it is the path of a file.
fn inline_text(source: &Path) -> Result<Option<&str>> {
    let Some(text) = source.to_str() else {
        return Ok(None);
    };
    if DynMatrix::named(text).is_some() {
        return Ok(Some(text));
    }
    if input::names_stdin(source) || source.exists() {
        return Ok(None);
    }
    let has_extension = source
        .extension()
        .and_then(|e| e.to_str())
        .is_some_and(|extension| extension.chars().all(|c| c.is_ascii_alphabetic()));
    if text.contains(['(', '[', '{', ',', ';', ' ', '\n']) && !has_extension {
        return Ok(Some(text));
    }
    if has_extension || text.contains(std::path::is_separator) {
        return Ok(None);
    }
    let names: Vec<_> = DynMatrix::names().collect();
    Err(Error::usage(format_args!(
        "{text:?} is neither a file nor a known matrix"
    ))
    .hint(format_args!(
        "give a file, 'had(...)', 'circ(...)', or one of {}",
        names.join(", ")
    )))
}

fn with_hint(error: Error, cause: &analysis::Error) -> Error {
    match cause {
        analysis::Error::OutsideField {
            fits_as_decimal: true,
            ..
        } => error.hint(DECIMAL_HINT),
        analysis::Error::OutsideField { .. } => error.hint("--poly chooses the field"),
        analysis::Error::NotANumber { decimal: true, .. } => {
            error.hint("leave out --decimal if the entries are hex")
        }
        _ => error,
    }
}
