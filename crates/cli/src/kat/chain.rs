//! Monte Carlo tests: a record feeds the cipher its own results, and starts where the one before ended.

use super::Error;
use crate::raw::Stream;
use crate::rsp::{File, Record};
use crate::{Cipher, Direction, Mode};

/// Whose Monte Carlo test it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MonteCarlo {
    /// That of NIST's validation suite (AESAVS, section 6.4).
    Validation,
    /// That of the AES competition.
    Competition,
}

impl MonteCarlo {
    /// The test that goes with the layout of `file`.
    pub(super) fn of(file: &File) -> Self {
        match file.is_from_competition() {
            true => Self::Competition,
            false => Self::Validation,
        }
    }

    /// How often one record runs the cipher.
    pub(crate) fn steps(self) -> usize {
        match self {
            Self::Validation => 1000,
            Self::Competition => 10_000,
        }
    }

    /// Runs the test of `record`. Returns its output, and the record that must follow it, in which the
    /// output is still a copy of the input.
    pub(super) fn run(
        self,
        cipher: &Cipher,
        mode: Mode,
        record: &Record,
    ) -> Result<(Vec<u8>, Record), Error> {
        let mut output = record.input().to_vec();
        let is_defined = matches!(mode, Mode::Ecb | Mode::Cbc | Mode::Cfb | Mode::Ofb);
        if !is_defined || output.len() != cipher.block_size() {
            return Err(Error::MonteCarlo);
        }
        let mut stream = Stream::new(cipher, mode, record.direction, record.iv.as_deref())?;
        // Otherwise a step takes the output before the last, or at first the IV.
        let feeds_last_output = mode == Mode::Ecb
            || (self, record.direction) == (Self::Competition, Direction::Decrypt);
        let mut previous = record.iv.clone().unwrap_or_default();
        stream.apply(&mut output)?;
        for _ in 1..self.steps() {
            if feeds_last_output {
                previous.clone_from(&output);
            }
            std::mem::swap(&mut previous, &mut output);
            stream.apply(&mut output)?;
        }

        let mut next = record.clone();
        let last_bytes = previous.iter().chain(&output).rev();
        (next.key.iter_mut().rev().zip(last_bytes)).for_each(|(key, byte)| *key ^= byte);
        let (input, iv) = match feeds_last_output {
            true => (&output, &previous),
            false => (&previous, &output),
        };
        next.iv = record.iv.as_ref().map(|_| iv.clone());
        (next.plaintext, next.ciphertext) = (input.clone(), input.clone());
        Ok((output, next))
    }
}

/// Whether `record` belongs to the same chain as `due`. A new one starts at `COUNT = 0`, and with
/// another direction, key length or number of rounds.
pub(super) fn continues(record: &Record, due: &Record) -> bool {
    let test = |r: &Record| (r.direction, r.key.len(), r.key_bits, r.rounds);
    record.count != Some(0) && test(record) == test(due)
}

/// The first field in which `record` departs from the one that is `due`. Only the first `key_bits`
/// of the keys count.
pub(super) fn broken_link(
    record: &Record,
    due: &Record,
    key_bits: Option<usize>,
) -> Option<&'static str> {
    let bits = key_bits.unwrap_or(8 * due.key.len());
    let bit =
        |key: &[u8], index: usize| key.get(index / 8).map(|byte| byte & (0x80 >> (index % 8)));
    if (0..bits).any(|index| bit(&record.key, index) != bit(&due.key, index)) {
        Some("KEY")
    } else if record.iv != due.iv {
        Some("IV")
    } else if record.input() != due.input() {
        Some(match record.direction {
            Direction::Encrypt => "PLAINTEXT",
            Direction::Decrypt => "CIPHERTEXT",
        })
    } else {
        None
    }
}
