//! `[IN] [-o OUT]`: a stream from a file or pipe into safe output, with progress.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hadamix::{Direction, StreamError};
use indicatif::ProgressBar;

use crate::error::{Error, Result};
use crate::input::{Input, names_stdin};
use crate::output::{Output, OutputArgs, binary_on_terminal};
use crate::progress;

/// Work that ends sooner shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(next_help_heading = None)]
pub(crate) struct TransferArgs {
    /// The file to read; `-` is standard input
    #[arg(value_name = "IN", default_value = "-")]
    pub(crate) input: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
}

impl TransferArgs {
    /// A key read from standard input would leave no data to read there.
    pub(crate) fn check_stdin(&self, others: &[&Path]) -> Result {
        if names_stdin(&self.input) && others.iter().any(|path| names_stdin(path)) {
            return Err(Error::usage(
                "standard input cannot supply both the data and another file",
            )
            .hint("name the file to read as IN"));
        }
        Ok(())
    }

    /// Opens both ends. `others` are the key file and the like, which the output may not replace.
    pub(crate) fn open(&self, direction: Direction, others: &[&Path]) -> Result<Transfer> {
        self.check_stdin(others)?;
        let input = Input::open(Some(&self.input))?;
        let output = self
            .output
            .open(&[&[self.input.as_path()], others].concat())?;
        let output = if direction == Direction::Encrypt {
            output.binary()?
        } else {
            output
        };
        Ok(Transfer { input, output })
    }
}

pub(crate) struct Transfer {
    input: Input,
    output: Output,
}

impl Transfer {
    pub(crate) fn source(&self) -> Source<'_> {
        let file = &self.input.file;
        let shows_progress = !file.is_terminal() && !self.output.file().is_terminal();
        Source {
            file,
            shows_progress,
            count: 0,
            flowing_since: None,
            bar: None,
        }
    }

    pub(crate) fn sink(&self) -> Sink<'_> {
        let file = self.output.file();
        Sink {
            file,
            text_only: file.is_terminal(),
        }
    }

    /// Names the file that `error` is about; `explain` words what is wrong with the data.
    pub(crate) fn blame<E>(&self, error: StreamError<E>, explain: fn(E) -> Error) -> Error
    where
        E: std::error::Error + 'static,
    {
        match error {
            StreamError::Write(error) if error.kind() == io::ErrorKind::InvalidData => {
                binary_on_terminal()
            }
            StreamError::Write(error) => Error::from(error).about(self.output.name()),
            StreamError::Read(error) => Error::from(error).about(&self.input.name),
            StreamError::Data(error) => explain(error).about(&self.input.name),
            other => other.into(),
        }
    }

    pub(crate) fn commit(self) -> Result {
        self.output.commit()
    }
}

pub(crate) struct Source<'a> {
    file: &'a File,
    shows_progress: bool,
    count: u64,
    flowing_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.count += count as u64;
        // The clock starts after the header, so that a passphrase prompt does not count.
        if self.shows_progress
            && self.count > 1 << 16
            && self
                .flowing_since
                .get_or_insert_with(Instant::now)
                .elapsed()
                > PROGRESS_DELAY
        {
            let total = || {
                self.file
                    .metadata()
                    .ok()
                    .filter(|m| m.is_file())
                    .map(|m| m.len())
            };
            let start = || progress::bytes(total(), self.count);
            self.bar.get_or_insert_with(start).set_position(self.count);
        }
        Ok(count)
    }
}

/// On a terminal, decrypted text is shown and anything else is refused.
pub(crate) struct Sink<'a> {
    file: &'a File,
    text_only: bool,
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.text_only && !is_text(bytes) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// UTF-8 without control codes. Either end of a piece may fall inside a character.
fn is_text(bytes: &[u8]) -> bool {
    let continuation = bytes
        .iter()
        .take(3)
        .take_while(|&&byte| byte & 0xc0 == 0x80)
        .count();
    let bytes = &bytes[continuation..];
    let is_printable = |c: char| !c.is_control() || c.is_ascii_whitespace();
    str::from_utf8(bytes)
        .err()
        .is_none_or(|error| error.error_len().is_none())
        && String::from_utf8_lossy(bytes).chars().all(is_printable)
}
