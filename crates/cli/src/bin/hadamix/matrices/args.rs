//! The arguments that name a matrix.

use std::path::{Path, PathBuf};

use hadamix_gf256::LayerError;
use hadamix_workbench::matrices::{self as analysis, DynMatrix, Field, Generator, Parsed, Parser};

use crate::error::{Error, Result};
use crate::{input, print};

/// Enough for the largest matrix in LaTeX and UTF-16.
const MAX_FILE_BYTES: usize = 4 << 20;

/// What a verdict adds if nothing gave the field.
pub(crate) const ASSUMED_FIELD: &str = "in AES's field 0x11b, which was assumed";

/// `MATRIX` and its [`Notation`].
#[derive(clap::Args)]
pub(crate) struct MatrixArgs {
    /// had(01,02,04,06), circ(02,03,01,01), a cipher's name, or a file of rows (- for standard input)
    #[arg(value_name = "MATRIX")]
    pub(crate) matrix: PathBuf,
    #[command(flatten)]
    notation: Notation,
}

impl MatrixArgs {
    /// A square matrix, for a report that says itself whether the field was assumed.
    pub(crate) fn read(&self) -> Result<Parsed> {
        self.notation.read(&self.matrix, false)
    }

    /// A matrix of any shape, padded with zeros to a square.
    pub(crate) fn read_any_shape(&self) -> Result<Parsed> {
        self.notation
            .read(&self.matrix, true)
            .inspect(note_assumed_field)
    }
}

/// How to read the argument called `matrix`.
#[derive(clap::Args)]
pub(super) struct Notation {
    /// The field's polynomial, like 0x13 or x^4+x+1 [default: the one that the matrix states, or else 0x11b]
    #[arg(long, value_name = "POLY", requires = "matrix", value_parser = Field::with_variable)]
    poly: Option<(Field, Option<Generator>)>,
    /// Read entries that do not mark their radix as hex
    #[arg(long, requires = "matrix", conflicts_with = "decimal")]
    hex: bool,
    /// Read entries that do not mark their radix as decimal
    #[arg(long, requires = "matrix")]
    decimal: bool,
    /// Read this letter or word as the field's generator x, that is 02, and not as a hex digit
    #[arg(long, value_name = "NAME", requires = "matrix")]
    generator: Option<Generator>,
    /// The matrix is binary and acts on words of W bits: bit b of word w is number W*w + b
    #[arg(long, value_name = "W", requires = "matrix", value_parser = clap::value_parser!(u8).range(1..=64))]
    word_bits: Option<u8>,
}

impl Notation {
    /// Reads the matrix that `source` names or spells out.
    pub(super) fn read(&self, source: &Path, any_shape: bool) -> Result<Parsed> {
        let parser = self.parser()?.any_shape(any_shape);
        let mut parsed = match inline_text(source)? {
            Some(text) => parser
                .parse(text)
                .map_err(|cause| explain(cause, Error::usage))?,
            None => {
                let name = if input::names_stdin(source) {
                    Path::new("standard input")
                } else {
                    source
                };
                let parsed = parser.parse(&input::read_text(source, MAX_FILE_BYTES)?);
                parsed.map_err(|cause| explain(cause, Error::failed).about(name.display()))?
            }
        };
        if parsed.unread_results > 0 {
            let count = parsed.unread_results + 1;
            print::warning(format_args!(
                "the search lists {count} matrices; only the first was read"
            ));
        }
        if let Some(word_bits) = self.word_bits.map(usize::from) {
            let sides = <[usize; 2]>::from(parsed.shape);
            if let Some(bits) = sides.into_iter().find(|bits| bits % word_bits != 0) {
                return Err(Error::usage(LayerError::WordBits { bits, word_bits })
                    .hint("check --word-bits, and that no row or column is missing"));
            }
            parsed.word_bits = Some(word_bits);
        }
        Ok(parsed)
    }

    fn parser(&self) -> Result<Parser> {
        let (poly, variable) = self.poly.unzip();
        let field = match (poly, self.word_bits) {
            (Some(field), Some(_)) if field != Field::BINARY => {
                return Err(Error::usage(format_args!(
                    "--word-bits says that the matrix is binary, and --poly that it is over {field}"
                ))
                .hint("leave out --word-bits for a matrix over a field"));
            }
            (_, Some(_)) => Some(Field::BINARY),
            (field, None) => field,
        };
        let mut parser = field.map_or(Parser::new(), |field| Parser::new().field(field));
        if self.hex || self.decimal {
            parser = parser.decimal(self.decimal);
        }
        // The letter of `--poly a^4+a+1` names the generator, unless the letters are said to be hex.
        let generator = self.generator.or(variable.flatten().filter(|_| !self.hex));
        Ok(generator.map_or(parser, |name| parser.generator(name)))
    }
}

fn explain(cause: analysis::Error, error: fn(String) -> Error) -> Error {
    let error = error(cause.to_string());
    match cause {
        analysis::Error::Syntax(remark) => remark.advice.into_iter().fold(error, Error::hint),
        _ => error,
    }
}

/// Says that the field was assumed, where it matters: zeros and ones act alike in every GF(2^8).
pub(super) fn note_assumed_field(parsed: &Parsed) {
    if parsed.field_is_assumed && !parsed.matrix.is_binary() {
        print::note(format_args!(
            "the matrix is {ASSUMED_FIELD}; --poly gives the field"
        ));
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
    // The `.T` of `aes.T` is a transpose.
    let extension = source.extension().and_then(|extension| extension.to_str());
    let is_extension = |end: &str| end != "T" && end.chars().all(|c| c.is_ascii_alphabetic());
    if extension.is_some_and(is_extension) {
        return Ok(None);
    }
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let (name, power) = text.split_at(text.find(|c| !is_name(c)).unwrap_or(text.len()));
    let is_power = DynMatrix::named(name).is_some() && !power.contains(std::path::is_separator);
    if is_power || text.contains(['(', '[', '{', ',', ';', ' ', '\n', '^']) {
        return Ok(Some(text));
    }
    if text.contains(std::path::is_separator) {
        return Ok(None);
    }
    let could_be_key = hadamix::hex::decode(text).is_ok_and(|bytes| bytes.len() >= 8);
    let subject = match could_be_key {
        true => "the argument".to_owned(),
        false => format!("{text:?}"),
    };
    let names: Vec<_> = DynMatrix::names().collect();
    Err(Error::usage(format_args!(
        "{subject} is neither a file nor a known matrix"
    ))
    .hint(format_args!(
        "give a file, 'had(...)', 'circ(...)', or one of {}",
        names.join(", ")
    )))
}
