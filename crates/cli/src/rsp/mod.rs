//! Files of known answers, laid out as NIST's response files or as those of the AES competition.
//!
//! ```
//! let file = hadamix::rsp::parse(b"[DECRYPT]\nCOUNT = 7\nKEY = 00\nCIPHERTEXT = 01\nPLAINTEXT = 02")?;
//! assert_eq!(file.records[0].input(), [1]);
//! assert_eq!(file.records[0].name(), "[DECRYPT] COUNT = 7 (line 2)");
//! # Ok::<(), hadamix::rsp::Error>(())
//! ```

mod competition;
mod entries;
mod kind;
mod record;
mod write;

use std::path::Path;

use crate::{Mode, text};
use entries::Fault;
pub use record::Record;

/// The largest response file that [`read`] takes, in bytes.
pub const SIZE_LIMIT: usize = 16 << 20;

pub(crate) const OFFERED_MODES: &str = "only ECB, CBC, CTR, CFB128, OFB, GCM and XTS can be run";

/// A parsed response file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// The comment lines before the first record, without their `#`.
    pub header: Vec<String>,
    /// The records. A file from [`parse`] has at least one.
    pub records: Vec<Record>,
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
    /// The file is for the named mode, which cannot be run.
    #[error("the file is for the mode {0}; {OFFERED_MODES}")]
    UnsupportedMode(&'static str),
    /// It lists the state after each round.
    #[error(
        "the file lists intermediate values, which cannot be run as records; compare it with `hadamix block --trace`"
    )]
    IntermediateValues,
    /// It is JSON.
    #[error("the file is JSON, as from ACVP or Wycheproof; only response files (.rsp) can be run")]
    Json,
}

impl From<Fault> for Error {
    fn from(Fault { line, problem }: Fault) -> Self {
        Self::Syntax { line, problem }
    }
}

impl File {
    /// Whether the header marks a Monte Carlo test: by the word `MCT`, or in a file of the AES
    /// competition by the test's name.
    pub fn is_monte_carlo(&self) -> bool {
        self.header_words().any(|word| word == "MCT")
            || (self.is_from_competition() && competition::names_monte_carlo(&self.header))
    }

    /// Whether it came in the layout of the AES competition, whose Monte Carlo test is another.
    pub(crate) fn is_from_competition(&self) -> bool {
        self.header.iter().any(|line| line == competition::MARK)
    }

    /// The mode that the header names. The error is the name of one that is not offered.
    pub(crate) fn named_mode(&self) -> Result<Option<Mode>, &'static str> {
        kind::named_mode(self.header.iter().map(String::as_str))
    }

    fn header_words(&self) -> impl Iterator<Item = &str> {
        self.header
            .iter()
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric()))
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

fn parse_text(text: &str) -> Result<File, Error> {
    let file = match competition::has_layout(text) {
        true => parse_competition(text),
        false => parse_nist(text),
    };
    let file = file.and_then(|file| match file.records.is_empty() {
        true => Err(Error::NoRecords),
        false => Ok(file),
    });
    file.map_err(|error| match kind::unparsable_mode(text) {
        _ if kind::is_json(text) => Error::Json,
        Some(mode) => Error::UnsupportedMode(mode),
        None => error,
    })
}

fn parse_nist(text: &str) -> Result<File, Error> {
    if let Some(mode) = kind::announced_mode(text) {
        return Err(Error::UnsupportedMode(mode));
    }
    let entries = entries::read(text)?;
    Ok(File {
        header: kind::header(text).map(str::to_owned).collect(),
        records: entries
            .iter()
            .map(Record::decode)
            .collect::<Result<_, _>>()?,
    })
}

fn parse_competition(text: &str) -> Result<File, Error> {
    let (mut header, header_lines) = competition::header(text);
    if competition::names_intermediate_values(&header) {
        return Err(Error::IntermediateValues);
    }
    let records = competition::records(text, &header, header_lines)?;
    header.push(competition::MARK.to_owned());
    Ok(File { header, records })
}
