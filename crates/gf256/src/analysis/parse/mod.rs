//! Reads matrices as people paste them from papers, programs and spreadsheets.

mod layout;
mod lex;
mod number;

use std::string::String;
use std::vec::Vec;
use std::{fmt, vec};

use super::matrix::check_square;
use super::{DynMatrix, Error, Field};
use lex::Token;
use number::Number;

/// Reads `had(01,02,04,06)`, `circ(02,03,01,01)`, one of [`DynMatrix::names`], or rows of entries.
///
/// Rows may be lines of text, CSV, Markdown, LaTeX, or arrays of C, Rust, Python or MATLAB, with
/// comments, titles and captions around them.
///
/// ```
/// use hadamix_gf256::analysis::Parser;
///
/// let latex = Parser::new().parse(r"\begin{pmatrix} 02_x & 03_x \\ 03_x & 02_x \end{pmatrix}")?;
/// let python = Parser::new().parse("M = [[2, 3], [3, 2]]  # involutory")?;
/// assert_eq!(latex.matrix, python.matrix);
/// assert_eq!(latex.matrix, Parser::new().parse("had(02,03)")?.matrix);
/// # Ok::<(), hadamix_gf256::analysis::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Parser {
    field: Option<Field>,
    decimal: bool,
}

/// A matrix, and what its reader should be told about how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The matrix.
    pub matrix: DynMatrix,
    /// The places where the text could have meant something else.
    pub warnings: Vec<Warning>,
}

/// A way in which the text of a matrix could have meant something else.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The entries were read as hex, but nothing shows that they are, and it makes a difference.
    LooksDecimal {
        /// The first entry that has another value in decimal.
        entry: String,
    },
    /// One flat list was cut into rows.
    FlatList {
        /// The length of those rows.
        size: usize,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LooksDecimal { entry } => {
                write!(
                    f,
                    "the entries look decimal, but were read as hex ({entry} as 0x{entry})"
                )
            }
            Self::FlatList { size } => write!(
                f,
                "one flat list was read as {size} rows of {size}; \
                 if it is a first row, put it in had(...) or circ(...)"
            ),
        }
    }
}

type Builder = fn(Field, &[u8]) -> Result<DynMatrix, Error>;

fn builder(name: &str) -> Option<Builder> {
    match name.to_ascii_lowercase().as_str() {
        "had" | "hadamard" => Some(DynMatrix::hadamard),
        "cir" | "circ" | "circulant" => Some(DynMatrix::circulant),
        _ => None,
    }
}

impl Parser {
    /// A parser for hex entries in [`Field::AES`]. A named matrix comes in its own field.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the entries, even those of a named matrix, as elements of `field`.
    pub fn field(self, field: Field) -> Self {
        Self {
            field: Some(field),
            ..self
        }
    }

    /// Whether entries without `0x` or a trailing `x` are decimal.
    pub fn decimal(self, decimal: bool) -> Self {
        Self { decimal, ..self }
    }

    /// Reads one matrix.
    pub fn parse(&self, text: &str) -> Result<Parsed, Error> {
        if let Some(named) = DynMatrix::named(text.trim()) {
            let rows: Vec<&[u8]> = named.rows().collect();
            let matrix = DynMatrix::from_rows(self.field.unwrap_or(named.field()), &rows)?;
            return Ok(Parsed {
                matrix,
                warnings: Vec::new(),
            });
        }
        let body = layout::body(&lex::tokens(text));
        let build = body.call.and_then(builder);
        let mut rows = layout::rows(&body.tokens);
        let mut warnings = Vec::new();
        if build.is_some() {
            rows = vec![rows.concat()];
        } else if let Some(size) = layout::flat_array_side(&body.tokens, &rows) {
            rows = rows.concat().chunks(size).map(<[_]>::to_vec).collect();
            warnings.push(Warning::FlatList { size });
        }
        let values = self.values(&rows)?;
        let field = self.field.unwrap_or_default();
        let matrix = match build {
            Some(build) => build(field, &values[0])?,
            None => {
                let lengths: Vec<usize> = rows.iter().map(Vec::len).collect();
                check_square(&lengths, |row| Some(rows[row][0].line))?;
                DynMatrix::from_rows(field, &values)?
            }
        };
        warnings.extend(self.decimal_doubt(&rows));
        Ok(Parsed { matrix, warnings })
    }

    /// The entry point for fuzzing.
    #[doc(hidden)]
    pub fn parse_bytes(&self, bytes: &[u8]) -> Result<Parsed, Error> {
        self.parse(&String::from_utf8_lossy(bytes))
    }

    fn values(&self, rows: &[Vec<Token<'_>>]) -> Result<Vec<Vec<u8>>, Error> {
        let row_values = |(i, row): (usize, &Vec<Token<'_>>)| {
            row.iter()
                .enumerate()
                .map(|(j, token)| self.value(token, i + 1, j + 1))
                .collect()
        };
        rows.iter().enumerate().map(row_values).collect()
    }

    fn value(&self, token: &Token<'_>, row: usize, column: usize) -> Result<u8, Error> {
        let word = token.word().unwrap_or_default();
        let number = Number::read(word);
        let value = |decimal| number.as_ref()?.value(decimal);
        let field = self.field.unwrap_or_default();
        let fits = |value: u32| value <= field.max_element().into();
        match value(self.decimal) {
            Some(value) if fits(value) => Ok(value as u8),
            Some(_) => Err(Error::OutsideField {
                row,
                column,
                entry: excerpt(word),
                field,
                fits_as_decimal: value(true).is_some_and(fits),
            }),
            None => Err(Error::NotANumber {
                line: token.line,
                word: excerpt(word),
                decimal: self.decimal,
            }),
        }
    }

    fn decimal_doubt(&self, rows: &[Vec<Token<'_>>]) -> Option<Warning> {
        let words = || rows.iter().flatten().filter_map(Token::word);
        let value = |word, decimal| Number::read(word)?.value(decimal);
        let could_be_decimal = !self.decimal && words().all(|word| value(word, true).is_some());
        let entry = words().find(|word| value(word, true) != value(word, false))?;
        could_be_decimal.then(|| Warning::LooksDecimal {
            entry: excerpt(entry),
        })
    }
}

fn excerpt(word: &str) -> String {
    word.chars().take(32).collect()
}
