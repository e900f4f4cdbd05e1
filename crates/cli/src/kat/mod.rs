//! Known-answer tests: running and writing [response files](crate::rsp).
//!
//! ```
//! use hadamix::kat::Suite;
//!
//! let file = Suite::new("scheme1".parse()?).generate(2, 0)?;
//! assert!(Suite::new("scheme1".parse()?).check(&file)?.mismatches.is_empty());
//! assert!(!Suite::new("scheme3".parse()?).check(&file)?.mismatches.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod generate;

use crate::raw::{self, Stream};
use crate::rsp::{File, Record};
use crate::{Cipher, CipherError, CipherName, Mode, Options};

/// The length of the inner loop of NIST's AES validation suite (AESAVS, section 6.4).
const MONTE_CARLO_STEPS: usize = 1000;

/// What to test.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Suite {
    /// The cipher.
    pub cipher: CipherName,
    /// Its options. A record's own `ROUNDS` and `KEYBITS` come first.
    pub options: Options,
    /// The mode. Without one it is the mode that the file's header names, or else ECB.
    pub mode: Option<Mode>,
    /// Whether each record is a Monte Carlo test, whatever the header says.
    pub monte_carlo: bool,
}

/// The result of running a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The mode that was run.
    pub mode: Mode,
    /// Whether the records were run as Monte Carlo tests.
    pub monte_carlo: bool,
    /// Each wrong record, with what the cipher gave instead of its output.
    pub mismatches: Vec<(Record, Vec<u8>)>,
}

/// Why a test cannot be run at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The key or an option does not suit the cipher.
    #[error(transparent)]
    Cipher(#[from] CipherError),
    /// The IV or the text does not suit the mode.
    #[error(transparent)]
    Mode(#[from] raw::Error),
    /// The header names a mode that is not offered, such as CFB8.
    #[error("the header names the mode {0}; only ECB, CBC, CTR, CFB128 and OFB can be run")]
    UnsupportedMode(String),
    /// The records have IVs, and nothing says for which mode.
    #[error("the records have an IV, but the header names no mode")]
    UnknownMode,
    /// NIST defines no such Monte Carlo test.
    #[error("a Monte Carlo test takes a single block, in ecb, cbc, cfb or ofb")]
    MonteCarlo,
    /// One of the above, in the named record.
    #[error("{0}: {1}")]
    InRecord(String, Box<Error>),
}

impl Suite {
    /// Tests `cipher` with its default options, in the way that each file's header says.
    pub fn new(cipher: CipherName) -> Self {
        Self {
            cipher,
            options: Options::default(),
            mode: None,
            monte_carlo: false,
        }
    }

    /// Runs every record in the direction of its section.
    pub fn check(&self, file: &File) -> Result<Outcome, Error> {
        let mode = self.mode.map_or_else(|| mode_of(file), Ok)?;
        let monte_carlo = self.monte_carlo || file.is_monte_carlo();
        let mut mismatches = Vec::new();
        for record in &file.records {
            let answer = self
                .answer(record, mode, monte_carlo)
                .map_err(|error| Error::InRecord(record.name(), Box::new(error)))?;
            if answer.output != record.output() {
                mismatches.push((record.clone(), answer.output));
            }
        }
        Ok(Outcome {
            mode,
            monte_carlo,
            mismatches,
        })
    }

    fn answer(&self, record: &Record, mode: Mode, monte_carlo: bool) -> Result<Answer, Error> {
        let options = Options {
            rounds: record.rounds.or(self.options.rounds),
            key_bits: record.key_bits.or(self.options.key_bits),
            ..self.options
        };
        let cipher = Cipher::new(self.cipher, &record.key, options)?;
        let mut stream = Stream::new(&cipher, mode, record.direction, record.iv.as_deref())?;
        let mut output = record.input().to_vec();
        let mut previous = record.iv.clone().unwrap_or_default();
        if monte_carlo && (mode == Mode::Ctr || output.len() != cipher.block_size()) {
            return Err(Error::MonteCarlo);
        }
        stream.apply(&mut output)?;
        // ECB feeds back its last output; the other modes feed the IV, then the output before last.
        for _ in 1..if monte_carlo { MONTE_CARLO_STEPS } else { 1 } {
            if mode == Mode::Ecb {
                previous.clone_from(&output);
            }
            std::mem::swap(&mut previous, &mut output);
            stream.apply(&mut output)?;
        }
        Ok(Answer { previous, output })
    }
}

struct Answer {
    /// In a Monte Carlo test, the output of the step before the last.
    previous: Vec<u8>,
    output: Vec<u8>,
}

/// NIST's headers have a line such as `AESVS MMT test data for CFB128`.
fn mode_of(file: &File) -> Result<Mode, Error> {
    for word in file.header_words() {
        let name = if word == "CFB128" { "CFB" } else { word };
        if let Some(&mode) = Mode::ALL
            .iter()
            .find(|mode| mode.name().to_uppercase() == name)
        {
            return Ok(mode);
        }
        if matches!(word, "CFB1" | "CFB8" | "CFB64") {
            return Err(Error::UnsupportedMode(word.to_owned()));
        }
    }
    if file.records.iter().any(|record| record.iv.is_some()) {
        return Err(Error::UnknownMode);
    }
    Ok(Mode::Ecb)
}
