//! The reader's options, and the order of its stages.

use hadamix_gf256::LayerError;

use super::cell::Cell;
use super::entry::{Context, Shaped};
use super::fault::{Place, Result};
use super::find::{Found, SECOND_MATRIX};
use super::form::{Source, Syntax};
use super::generator::GeneratorName;
use super::layout;
use super::layout::Layout;
use super::lex::{lex, pair_brackets};
use super::modulus::Modulus;
use super::number::{DECIMAL, HEX};
use super::parsed::Parsed;
use super::program;
use super::stated::Stated;
use super::table::Allowed;
use super::token::{Token, count, has, split, trim};
use crate::matrix::algebra::DynMatrix;
use crate::{BinaryField, Error, ErrorKind, Message};

const MAX_WORD_BITS: usize = 64;

/// Reads `had(01,02,04,06)`, `circ(02,03,01,01)`, `serial(4,1,2,2)^4`, one of
/// [`DynMatrix::names`], rows of entries, or an XOR program.
///
/// Rows may be lines of text, CSV, Markdown, LaTeX, JSON, or a program's arrays, with comments,
/// titles and captions around them. Entries are numbers, or polynomials in a [`GeneratorName`]. A field
/// that the text states is obeyed, and a text with two readings is an error.
///
/// ```
/// use hadamix_workbench::BinaryField;
/// use hadamix_workbench::matrix::Parser;
///
/// let latex = Parser::new().parse(r"\begin{pmatrix} 0e & 0b \\ 0b & 0e \end{pmatrix}")?;
/// let python = Parser::new().parse("M = [[14, 11], [11, 14]]")?;
/// assert_eq!(latex.matrix, python.matrix);
/// assert!(python.field_is_assumed);
///
/// let stated = Parser::new().parse("circ(α, α + 1) modulo α^4 + α + 1")?;
/// assert_eq!(stated.matrix.field(), BinaryField::new(0x13)?);
///
/// assert!(Parser::new().parse("circ(14, 11)").is_err());
/// assert_eq!(Parser::new().decimal().parse("circ(14, 11)")?.matrix, python.matrix);
/// # Ok::<(), hadamix_workbench::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Parser {
    poly: Option<Modulus>,
    radix: Option<u32>,
    generator: Option<GeneratorName>,
    word_bits: Option<usize>,
    any_shape: bool,
}

impl Parser {
    /// A parser that takes the field and the radix from the text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the entries as elements of this field, whatever the text or the matrix's name says. It
    /// is given as a [`BinaryField`], or as a [`Modulus`], which may also name the generator.
    pub fn poly(self, poly: impl Into<Modulus>) -> Self {
        let poly = Some(poly.into());
        Self { poly, ..self }
    }

    /// Takes entries that do not mark their radix as hex.
    pub fn hex(self) -> Self {
        let radix = Some(HEX);
        Self { radix, ..self }
    }

    /// Takes entries that do not mark their radix as decimal.
    pub fn decimal(self) -> Self {
        let radix = Some(DECIMAL);
        Self { radix, ..self }
    }

    /// Takes that name for the field's generator, even if it is a hex digit.
    pub fn generator(self, generator: GeneratorName) -> Self {
        let generator = Some(generator);
        Self { generator, ..self }
    }

    /// Takes the matrix as a binary one that acts on words of 1 to 64 bits, where bit b of word w is
    /// number `word_bits`·w + b.
    pub fn word_bits(self, word_bits: usize) -> Self {
        let word_bits = Some(word_bits);
        Self { word_bits, ..self }
    }

    /// Sets whether rows that make no square are a matrix too. Only [`circuit`](crate::matrix::circuit)
    /// takes such a matrix.
    pub fn any_shape(self, any_shape: bool) -> Self {
        Self { any_shape, ..self }
    }

    /// Reads one matrix.
    pub fn parse(&self, text: &str) -> Result<Parsed, Error> {
        self.check_options()?;
        let parsed = self.read(text).map_err(|fault| fault.in_text(text))?;
        let parsed = parsed.ok_or_else(|| {
            let message =
                "no matrix found; give its rows, had(...), circ(...), an XOR program or a cipher's name";
            Error::new(ErrorKind::BadText { place: None }, message)
        })?;
        let word_bits = self.word_bits.unwrap_or(1);
        let mut sides = <[usize; 2]>::from(parsed.shape).into_iter();
        match sides.find(|bits| bits % word_bits != 0) {
            Some(bits) => Err(Error::from(LayerError::WordBits { bits, word_bits })
                .advise("check ‹word_bits›, and that no row or column is missing")),
            None => Ok(parsed),
        }
    }

    fn check_options(&self) -> Result<(), Error> {
        match (self.word_bits, self.field()) {
            (Some(bits), _) if !(1..=MAX_WORD_BITS).contains(&bits) => Err(Error::bad_request(
                format!("a word has 1 to {MAX_WORD_BITS} bits, not {bits}"),
            )),
            (Some(_), Some(field)) if field != BinaryField::GF2 => {
                let message = Message::with_options(&format!(
                    "‹word_bits› says that the matrix is binary, and ‹poly› that it is over {field}"
                ));
                Err(Error::bad_request(message)
                    .advise("leave out ‹word_bits› for a matrix over a field"))
            }
            _ => Ok(()),
        }
    }

    /// The field, if the options give it.
    fn field(&self) -> Option<BinaryField> {
        let of_bits = self.word_bits.map(|_| BinaryField::GF2);
        self.poly.map(|poly| poly.field).or(of_bits)
    }

    fn read(&self, text: &str) -> Result<Option<Parsed>> {
        let (mut layout, mut code, mut notes) = (layout::read(text)?, Vec::new(), Vec::new());
        let unescaped = (layout.is_json && text.contains('\\')).then(|| layout::unescaped(text));
        let plain = unescaped.as_deref().unwrap_or(text);
        let range = |part| layout::range(text, part);
        for part in &layout.code {
            code.extend(lex(plain, range(part), Some(&mut notes))?);
        }
        for part in &layout.notes {
            notes.extend(lex(plain, range(part), None)?);
        }
        pair_brackets(&mut code)?;
        // The letter of a polynomial names the generator, unless the letters are said to be hex.
        let variable = self.poly.and_then(|poly| poly.variable);
        let generator = self
            .generator
            .or(variable.filter(|_| self.radix != Some(HEX)));
        for token in &mut code {
            token.is_generator = generator.is_some_and(|name| name.name() == token.word);
        }
        let program = program::read(&code, &notes, layout.circuit.map(|(_, inputs)| inputs))?;
        let reading = match layout.bits.take().or(program) {
            Some(rows) => Some((self.of_bits(&rows, &code, &notes, &layout)?, false)),
            None => self.of_forms(&code, &notes, &mut layout)?,
        };
        Ok(reading.map(|((matrix, shape), field_is_assumed)| {
            let divides = |&bits: &usize| bits > 1 && shape.0 % bits == 0 && shape.1 % bits == 0;
            let is_binary = matrix.field() == BinaryField::GF2;
            let word_bits = layout
                .word_bits
                .filter(|&bits| bits <= MAX_WORD_BITS && is_binary);
            Parsed {
                matrix,
                field_is_assumed,
                word_bits: self.word_bits.or(word_bits.filter(divides)),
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
        if self.field().is_none() {
            // Over a prime, `+` is no XOR.
            let lines = split(code, "\n").into_iter();
            let prose = lines.filter(|line| !has(line, "+ ^ ⊕ XOR"));
            Stated::scan(prose.flatten().chain(notes), false)?.refuse_foreign()?;
        }
        let mut matrix = DynMatrix::padded(BinaryField::GF2, rows);
        let mut shape = (rows.len(), rows[0].len());
        let words = layout
            .circuit
            .filter(|_| self.field() != Some(BinaryField::GF2));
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
        let matrix = matrix.over(self.field().unwrap_or(matrix.field()));
        Ok((matrix.map_err(outside)?, shape))
    }

    /// The matrix that every form in `code` gives, and whether its field is assumed.
    fn of_forms(
        &self,
        code: &[Token],
        notes: &[Token],
        layout: &mut Layout<'_>,
    ) -> Result<Option<(Shaped, bool)>> {
        let is_binary = self.field() == Some(BinaryField::GF2);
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
        let field = match self.field().or(layout.field) {
            None if first.is_bits => stated.refuse_foreign().map(|()| Some(BinaryField::GF2))?,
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
        let shaped = context.matrix(first)?;
        for (doubt, place) in &stated.doubts {
            if let Some(message) = doubt.about(first, &shaped.0) {
                return Err(place.fault(message));
            }
        }
        for form in others {
            let is_equal = context.matrix(form).is_ok_and(|other| other == shaped);
            form.place.require(is_equal, SECOND_MATRIX)?;
        }
        Ok(Some((shaped, field.is_none())))
    }
}
