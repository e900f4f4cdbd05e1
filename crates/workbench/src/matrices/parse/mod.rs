//! Reads matrices as people paste them from papers, programs and spreadsheets. The result is the
//! matrix that the author meant, or an error.
//!
//! `layout` says which part of a file holds the matrix, and `lex` cuts that into tokens. These are
//! an XOR `program`, or else `find` looks for each `form` of the matrix among them. `stated` reads
//! all the other words for the field, and only then does `entry` give values.

/// A regular expression, compiled on first use.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile($pattern));
        &*PATTERN
    }};
}

/// [`Rules`]: regular expressions, each with what it means.
macro_rules! rules {
    ($($pattern:expr => $meaning:expr,)*) => {
        LazyLock::new(|| vec![$((compile($pattern), $meaning)),*])
    };
}

mod call;
mod doubt;
mod entry;
mod find;
mod form;
mod generator;
mod layout;
mod lex;
mod number;
mod program;
mod remark;
mod stated;
mod table;
mod token;

// The reader's parts share these names.
use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, format, mem::take, ops::Range, str::FromStr, sync::LazyLock, vec, vec::Vec};

use regex_lite::Regex;

use super::{DynMatrix, Error, Field, light};
use doubt::Doubt;
use entry::{Context, uncast};
use find::{Found, NOT_PART, SECOND_MATRIX};
use form::{Build, Form, Source, Step, Syntax, step};
pub use generator::Generator;
use generator::greek;
use layout::Layout;
use number::{BINARY, DECIMAL, HEX, Number, OCTAL, polynomial};
pub use remark::Remark;
use remark::{Fault, Place};
use stated::{Claim, GIVE_POLY, Given, Stated};
use table::{Allowed, Cell, Rows, cells, is_data, is_entry, is_row};
use token::{Token, append, count, has, inside, nodes, spell, split, trim, trim_end};

type Result<T = (), E = Fault> = std::result::Result<T, E>;
type Rules<T> = LazyLock<Vec<(Regex, T)>>;

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the reader's own patterns are valid")
}

/// Reads `had(01,02,04,06)`, `circ(02,03,01,01)`, `serial(4,1,2,2)^4`, one of
/// [`DynMatrix::names`], rows of entries, or an XOR program.
///
/// Rows may be lines of text, CSV, Markdown, LaTeX, JSON, or a program's arrays, with comments,
/// titles and captions around them. Entries are numbers, or polynomials in a [`Generator`]. A field
/// that the text states is obeyed, and a text with two readings is an error.
///
/// ```
/// use hadamix_workbench::matrices::{Field, Parser};
///
/// let latex = Parser::new().parse(r"\begin{pmatrix} 0e & 0b \\ 0b & 0e \end{pmatrix}")?;
/// let python = Parser::new().parse("M = [[14, 11], [11, 14]]")?;
/// assert_eq!(latex.matrix, python.matrix);
/// assert!(python.field_is_assumed);
///
/// let stated = Parser::new().parse("circ(α, α + 1) modulo α^4 + α + 1")?;
/// assert_eq!(stated.matrix.field(), Field::new(0x13)?);
///
/// assert!(Parser::new().parse("circ(14, 11)").is_err());
/// assert_eq!(Parser::new().decimal(true).parse("circ(14, 11)")?.matrix, python.matrix);
/// # Ok::<(), hadamix_workbench::matrices::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Parser {
    field: Option<Field>,
    radix: Option<u32>,
    generator: Option<Generator>,
    any_shape: bool,
}

/// A matrix, and what else its text says about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The matrix.
    pub matrix: DynMatrix,
    /// Whether nothing gave the field, so that it is [`Field::AES`].
    pub field_is_assumed: bool,
    /// The bits of a word, if the matrix is binary and its name or its file gives them.
    pub word_bits: Option<usize>,
    /// How many more matrices follow, if the text is the report of a search.
    pub unread_results: usize,
    /// The rows and columns of the text. If they differ, `matrix` pads them with zeros to a square.
    #[doc(hidden)]
    pub shape: (usize, usize),
}

impl Parser {
    /// A parser that takes the field and the radix from the text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the entries as elements of `field`, whatever the text or the matrix's name says.
    pub fn field(self, field: Field) -> Self {
        let field = Some(field);
        Self { field, ..self }
    }

    /// Takes entries that do not mark their radix as decimal if `decimal`, and otherwise as hex.
    pub fn decimal(self, decimal: bool) -> Self {
        let radix = Some(if decimal { DECIMAL } else { HEX });
        Self { radix, ..self }
    }

    /// Takes that name for the field's generator, even if it is a hex digit.
    pub fn generator(self, generator: Generator) -> Self {
        let generator = Some(generator);
        Self { generator, ..self }
    }

    /// Also takes rows that make no square; see [`Parsed::shape`].
    #[doc(hidden)]
    pub fn any_shape(self, any_shape: bool) -> Self {
        Self { any_shape, ..self }
    }

    /// Reads one matrix.
    pub fn parse(&self, text: &str) -> Result<Parsed, Error> {
        match self.read(text) {
            Ok(parsed) => parsed.ok_or(Error::Empty),
            Err(fault) => Err(Error::Syntax(fault.in_text(text).into())),
        }
    }

    fn read(&self, text: &str) -> Result<Option<Parsed>> {
        let (mut layout, mut code, mut notes) = (layout::read(text)?, Vec::new(), Vec::new());
        let unescaped = (layout.is_json && text.contains('\\')).then(|| layout::unescaped(text));
        let plain = unescaped.as_deref().unwrap_or(text);
        let range = |part| layout::range(text, part);
        for part in &layout.code {
            code.extend(lex::lex(plain, range(part), Some(&mut notes))?);
        }
        for part in &layout.notes {
            notes.extend(lex::lex(plain, range(part), None)?);
        }
        lex::pair_brackets(&mut code)?;
        for token in &mut code {
            token.is_generator = self.generator.is_some_and(|name| name.name() == token.word);
        }
        let program = program::read(&code, &notes, layout.circuit.map(|(_, inputs)| inputs))?;
        let reading = match layout.bits.take().or(program) {
            Some(rows) => Some((self.of_bits(&rows, &code, &notes, &layout)?, false)),
            None => self.of_forms(&code, &notes, &mut layout)?,
        };
        Ok(reading.map(|((matrix, shape), field_is_assumed)| {
            let divides = |&bits: &usize| bits > 1 && shape.0 % bits == 0 && shape.1 % bits == 0;
            let is_binary = matrix.field() == Field::BINARY;
            let word_bits = layout.word_bits.filter(|&bits| bits <= 64 && is_binary);
            Parsed {
                matrix,
                field_is_assumed,
                word_bits: word_bits.filter(divides),
                unread_results: layout.unread,
                shape,
            }
        }))
    }

    /// The matrix of a program, or of other bits that no form holds.
    fn of_bits(
        &self,
        rows: &[Vec<u8>],
        code: &[Token],
        notes: &[Token],
        layout: &Layout<'_>,
    ) -> Result<Shaped> {
        if self.field.is_none() {
            // Over a prime, `+` is no XOR.
            let lines = split(code, "\n").into_iter();
            let prose = lines.filter(|line| !has(line, "+ ^ ⊕ XOR"));
            Stated::scan(prose.flatten().chain(notes), false)?.refuse_foreign()?;
        }
        let mut matrix = DynMatrix::padded(Field::BINARY, rows);
        let mut shape = (rows.len(), rows[0].len());
        let words = layout.circuit.filter(|_| self.field != Some(Field::BINARY));
        if let Some(folded) = words.and_then(|(field, _)| matrix.in_words_of(field)) {
            let bits = folded.field().degree() as usize;
            (matrix, shape) = (folded, (shape.0.div_ceil(bits), shape.1 / bits));
        }
        // A program need not read its last inputs.
        if !self.any_shape && layout.circuit.is_none() {
            shape.1 = matrix.size();
        }
        let code = trim(code, "\n");
        let fits = self.any_shape || shape.0 == shape.1;
        code.require(fits, "begins a program whose matrix is not square")?;
        let outside = |_| code.fault("begins a circuit whose entries are outside the field");
        let matrix = matrix.over(self.field.unwrap_or(matrix.field()));
        Ok((matrix.map_err(outside)?, shape))
    }

    /// The matrix that every form in `code` gives, and whether its field is assumed.
    fn of_forms(
        &self,
        code: &[Token],
        notes: &[Token],
        layout: &mut Layout<'_>,
    ) -> Result<Option<(Shaped, bool)>> {
        let is_binary = self.field == Some(Field::BINARY);
        let allowed = Allowed {
            labels: layout.radix.is_none(),
            any_shape: self.any_shape,
            bits: (is_binary || self.radix.is_some()).then_some(is_binary),
        };
        let found = Found::in_code(code, allowed)?;
        let Some((first, others)) = found.forms.split_first() else {
            return found.fallback.map_or(Ok(None), Err);
        };
        let is_entry = |at| found.forms.iter().any(|form| form.place.contains(at));
        let prose = code.iter().filter(|token| !is_entry(&token.bytes.start));
        let prose = prose.chain(notes);
        let mut stated = Stated::scan(prose, first.syntax != Syntax::Plain)?;
        stated.claims.extend(found.claims);
        let mut own_field = None;
        if let Source::Named(matrix, word_bits) = &first.source {
            (own_field, layout.word_bits) = (Some(matrix.field()), *word_bits);
        }
        let is_bit = |cell: &Cell<'_>| matches!(count(cell), Some(0 | 1));
        let are_bits = first.rows.iter().flatten().all(is_bit);
        let field = match self.field.or(layout.field) {
            None if first.is_bits => stated.refuse_foreign().map(|()| Some(Field::BINARY))?,
            None => stated.field(are_bits)?.or(own_field),
            given => given,
        };
        // JSON's numbers are decimal, but not for certain if it has a key such as `"radix": 16`.
        let is_disputed = layout.is_json && stated.radices.iter().any(|&said| said != DECIMAL);
        let context = Context {
            stated: &stated,
            field,
            radix: layout.radix.filter(|_| !is_disputed).or(self.radix),
            generator: None,
        };
        let shaped = first.matrix(context)?;
        for (doubt, place) in &stated.doubts {
            if let Some(message) = doubt.about(first, &shaped.0) {
                return Err(place.fault(message));
            }
        }
        for form in others {
            let is_equal = form.matrix(context).is_ok_and(|other| other == shaped);
            form.place.require(is_equal, SECOND_MATRIX)?;
        }
        Ok(Some((shaped, field.is_none())))
    }
}

/// A matrix, padded with zeros if it is not square, and its rows and columns.
type Shaped = (DynMatrix, (usize, usize));
