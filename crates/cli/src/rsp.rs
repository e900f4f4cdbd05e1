//! NIST-style response files: records of known answers.
//!
//! ```
//! let file = hadamix::rsp::parse(b"[DECRYPT]\nCOUNT = 7\nKEY = 00\nCIPHERTEXT = 01\nPLAINTEXT = 02")?;
//! assert_eq!(file.records[0].input(), [1]);
//! assert_eq!(file.records[0].name(), "[DECRYPT] COUNT = 7 (line 2)");
//! # Ok::<(), hadamix::rsp::Error>(())
//! ```

use std::fmt;
use std::path::Path;

use crate::{Direction, hex, text};

/// The largest response file that [`read`] takes, in bytes.
pub const SIZE_LIMIT: usize = 16 << 20;

/// A parsed response file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// The comment lines before the first record, without their `#`.
    pub header: Vec<String>,
    /// The records. [`parse`] never returns none.
    pub records: Vec<Record>,
}

/// One known answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The line on which it starts.
    pub line: usize,
    /// The section that it stands in; encryption if there is none.
    pub direction: Direction,
    /// `COUNT`.
    pub count: Option<usize>,
    /// `ROUNDS`, for FALCON.
    pub rounds: Option<usize>,
    /// `KEYBITS`, for FALCON.
    pub key_bits: Option<usize>,
    /// `KEY`.
    pub key: Vec<u8>,
    /// `IV`.
    pub iv: Option<Vec<u8>>,
    /// `PLAINTEXT`, never empty.
    pub plaintext: Vec<u8>,
    /// `CIPHERTEXT`, as long as the plaintext.
    pub ciphertext: Vec<u8>,
}

/// Why a response file was rejected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It could not be read as text.
    #[error(transparent)]
    Text(#[from] text::Error),
    /// A line or a record is malformed.
    #[error("line {line}: {problem}")]
    Syntax {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// There is nothing to check.
    #[error("no records: expected groups of KEY, PLAINTEXT and CIPHERTEXT lines")]
    NoRecords,
}

impl File {
    /// Whether the header has the word `MCT`, which marks a Monte Carlo test.
    pub fn is_monte_carlo(&self) -> bool {
        self.header_words().any(|word| word == "MCT")
    }

    pub(crate) fn header_words(&self) -> impl Iterator<Item = &str> {
        self.header
            .iter()
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric()))
    }
}

impl Record {
    /// How to find the record in its file.
    pub fn name(&self) -> String {
        let count = self
            .count
            .map(|count| format!(" COUNT = {count}"))
            .unwrap_or_default();
        format!("[{}]{count} (line {})", section(self.direction), self.line)
    }

    /// The text that goes into the cipher, in the record's direction.
    pub fn input(&self) -> &[u8] {
        match self.direction {
            Direction::Encrypt => &self.plaintext,
            Direction::Decrypt => &self.ciphertext,
        }
    }

    /// The text that must come out.
    pub fn output(&self) -> &[u8] {
        match self.direction {
            Direction::Encrypt => &self.ciphertext,
            Direction::Decrypt => &self.plaintext,
        }
    }
}

fn section(direction: Direction) -> &'static str {
    match direction {
        Direction::Encrypt => "ENCRYPT",
        Direction::Decrypt => "DECRYPT",
    }
}

/// Reads and parses a file of at most [`SIZE_LIMIT`] bytes.
pub fn read(path: &Path) -> Result<File, Error> {
    parse_text(&text::read(path, SIZE_LIMIT)?)
}

/// Parses a response file in any encoding that [`text::decode`] takes.
pub fn parse(bytes: &[u8]) -> Result<File, Error> {
    parse_text(&text::decode(bytes)?)
}

fn syntax(line: usize, problem: impl Into<String>) -> Error {
    Error::Syntax {
        line,
        problem: problem.into(),
    }
}

fn parse_text(text: &str) -> Result<File, Error> {
    let mut file = File::default();
    let mut draft = Draft::default();
    let mut direction = Direction::Encrypt;
    let mut is_blank = false;
    for (whole, line) in text.lines().zip(1..) {
        let (content, comment) = whole.split_once('#').unwrap_or((whole, ""));
        let trimmed = content.trim();
        let after_blank = std::mem::replace(&mut is_blank, trimmed.is_empty());
        if trimmed.is_empty() {
            if file.records.is_empty() && draft.seen.is_empty() && !comment.is_empty() {
                file.header.push(comment.trim().to_owned());
            }
        } else if let Some(name) = trimmed.strip_prefix('[').and_then(|s| s.strip_suffix(']')) {
            draft.finish(&mut file)?;
            direction = [Direction::Encrypt, Direction::Decrypt]
                .into_iter()
                .find(|&known| name.trim().eq_ignore_ascii_case(section(known)))
                .ok_or_else(|| syntax(line, "the section is neither [ENCRYPT] nor [DECRYPT]"))?;
        } else {
            let (name, value) = content
                .split_once('=')
                .ok_or_else(|| syntax(line, "expected NAME = VALUE, [SECTION] or # comment"))?;
            let field = Field::named(name.trim()).ok_or_else(|| {
                let known = FIELDS.map(|(_, name)| name).join(", ");
                syntax(line, format!("unknown field; the fields are {known}"))
            })?;
            // A blank line alone ends nothing, so that double-spaced and unspaced files both work.
            let is_heading = matches!(field, Field::Count | Field::Rounds | Field::KeyBits);
            let is_complete = REQUIRED.iter().all(|field| draft.seen.contains(field));
            if draft.seen.contains(&field) || (after_blank && is_heading && is_complete) {
                draft.finish(&mut file)?;
            }
            if draft.seen.is_empty() {
                (draft.record.line, draft.record.direction) = (line, direction);
            }
            // Padding makes the columns in hex errors those of the line.
            let value = " ".repeat(name.chars().count() + 1) + value;
            draft
                .set(field, &value)
                .map_err(|problem| syntax(line, problem))?;
        }
    }
    draft.finish(&mut file)?;
    if file.records.is_empty() {
        return Err(Error::NoRecords);
    }
    Ok(file)
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Count,
    Rounds,
    KeyBits,
    Key,
    Iv,
    Plaintext,
    Ciphertext,
}

const FIELDS: [(Field, &str); 7] = [
    (Field::Count, "COUNT"),
    (Field::Rounds, "ROUNDS"),
    (Field::KeyBits, "KEYBITS"),
    (Field::Key, "KEY"),
    (Field::Iv, "IV"),
    (Field::Plaintext, "PLAINTEXT"),
    (Field::Ciphertext, "CIPHERTEXT"),
];

const REQUIRED: [Field; 3] = [Field::Key, Field::Plaintext, Field::Ciphertext];

impl Field {
    fn named(name: &str) -> Option<Self> {
        FIELDS
            .iter()
            .find(|(_, known)| name.eq_ignore_ascii_case(known))
            .map(|&(field, _)| field)
    }

    fn name(self) -> &'static str {
        FIELDS[self as usize].1
    }
}

/// The record being read.
#[derive(Default)]
struct Draft {
    record: Record,
    seen: Vec<Field>,
}

impl Draft {
    fn set(&mut self, field: Field, value: &str) -> Result<(), String> {
        let name = field.name();
        let number = || {
            value
                .trim()
                .parse()
                .map_err(|_| format!("{name} is not a whole number"))
        };
        let bytes = || hex::decode(value).map_err(|error| format!("{name}: {error}"));
        match field {
            Field::Count => self.record.count = Some(number()?),
            Field::Rounds => self.record.rounds = Some(number()?),
            Field::KeyBits => self.record.key_bits = Some(number()?),
            Field::Key => self.record.key = bytes()?,
            Field::Iv => self.record.iv = Some(bytes()?),
            Field::Plaintext => self.record.plaintext = bytes()?,
            Field::Ciphertext => self.record.ciphertext = bytes()?,
        }
        self.seen.push(field);
        Ok(())
    }

    fn finish(&mut self, file: &mut File) -> Result<(), Error> {
        let Self { record, seen } = std::mem::take(self);
        if seen.is_empty() {
            return Ok(());
        }
        if let Some(missing) = REQUIRED.iter().find(|field| !seen.contains(field)) {
            return Err(syntax(
                record.line,
                format!("the record has no {}", missing.name()),
            ));
        }
        let (plain, cipher) = (record.plaintext.len(), record.ciphertext.len());
        if plain != cipher || plain == 0 {
            let problem = format!(
                "PLAINTEXT has {plain} bytes and CIPHERTEXT {cipher}; they must be equally long and not empty"
            );
            return Err(syntax(record.line, problem));
        }
        file.records.push(record);
        Ok(())
    }
}

/// Writes the file in the form that [`parse`] reads.
impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in &self.header {
            writeln!(f, "# {line}")?;
        }
        let mut direction = None;
        for record in &self.records {
            if direction.replace(record.direction) != Some(record.direction) {
                writeln!(f, "\n[{}]", section(record.direction))?;
            }
            writeln!(f)?;
            let number = |value: Option<usize>| value.map(|value| value.to_string());
            let mut fields = [
                (Field::Count, number(record.count)),
                (Field::Rounds, number(record.rounds)),
                (Field::KeyBits, number(record.key_bits)),
                (Field::Key, Some(::hex::encode(&record.key))),
                (Field::Iv, record.iv.as_ref().map(::hex::encode)),
                (Field::Plaintext, Some(::hex::encode(&record.plaintext))),
                (Field::Ciphertext, Some(::hex::encode(&record.ciphertext))),
            ];
            if record.direction == Direction::Decrypt {
                fields[5..].reverse();
            }
            for (field, value) in fields {
                if let Some(value) = value {
                    writeln!(f, "{}", format!("{} = {value}", field.name()).trim_end())?;
                }
            }
        }
        Ok(())
    }
}
