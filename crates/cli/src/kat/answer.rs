//! What a cipher makes of one record.

use involutory_aes::ModeError;

use super::chain::MonteCarlo;
use super::{Error, Suite};
use crate::ciphers::GcmEngine;
use crate::raw::Stream;
use crate::rsp::Record;
use crate::{Direction, Mode, Options};

/// The lengths of a tag that NIST SP 800-38D allows, in bytes.
pub(super) const TAG_LENGTHS: [usize; 7] = [16, 15, 14, 13, 12, 8, 4];

pub(super) struct Answer {
    /// The record as it should be: its inputs, with the outputs that the cipher gives for them.
    pub(super) record: Record,
    /// In a Monte Carlo test, the record that must follow it.
    pub(super) next: Option<Record>,
}

impl Suite {
    /// Runs `record` in its direction. Its outputs are ignored, but for the length of its tag.
    pub(super) fn answer(
        &self,
        record: &Record,
        mode: Mode,
        monte_carlo: Option<MonteCarlo>,
    ) -> Result<Answer, Error> {
        let options = Options {
            rounds: record.rounds.or(self.options.rounds),
            key_bits: record.key_bits.or(self.options.key_bits),
            ..self.options
        };
        let keyed = || self.cipher.keyed_weak(&record.key, options);
        let (mut answer, mut next) = (record.clone(), None);
        let mut text = record.input().to_vec();
        match (mode, monte_carlo) {
            (_, Some(test)) => {
                let following;
                (text, following) = test.run(&keyed()?, mode, record)?;
                next = Some(following);
            }
            (Mode::Gcm, _) => run_gcm(&*keyed()?.gcm()?, &mut answer, &mut text)?,
            (Mode::Xts, _) => {
                let xts = self.cipher.xts(&record.key, options)?;
                xts.run(record.direction, &mut text, tweak(record)?)?;
            }
            _ => Stream::new(&keyed()?, mode, record.direction, record.iv.as_deref())?
                .apply(&mut text)?,
        }
        match record.direction {
            Direction::Encrypt => answer.ciphertext = text,
            Direction::Decrypt => answer.plaintext = text,
        }
        Ok(Answer {
            record: answer,
            next,
        })
    }
}

/// Fails if `record` has the fields of another mode, or lacks one that `mode` needs.
pub(super) fn check_fields(record: &Record, mode: Mode) -> Result<(), Error> {
    match (record.evident_mode(), mode) {
        (Some(own), _) if own != mode => Err(Error::OtherMode(own, mode)),
        (_, Mode::Gcm) => iv_and_tag(record).map(drop),
        (_, Mode::Xts) => tweak(record).map(drop),
        _ => Ok(()),
    }
}

fn tweak(record: &Record) -> Result<[u8; 16], Error> {
    let tweak = record.iv.as_deref().and_then(|bytes| bytes.try_into().ok());
    tweak.ok_or(Error::NoTweak)
}

fn iv_and_tag(record: &Record) -> Result<(&[u8], &[u8]), Error> {
    match (&record.iv, &record.tag) {
        (Some(iv), Some(tag)) if TAG_LENGTHS.contains(&tag.len()) => Ok((iv, tag)),
        (Some(_), Some(tag)) => Err(ModeError::TagLength(tag.len()).into()),
        _ => Err(Error::NoTag),
    }
}

/// Transforms `text`, and puts into `record` the tag that encryption makes or the verdict of decryption.
fn run_gcm(gcm: &dyn GcmEngine, record: &mut Record, text: &mut Vec<u8>) -> Result<(), Error> {
    let ((iv, tag), associated) = (iv_and_tag(record)?, &record.associated_data);
    if record.direction == Direction::Encrypt {
        record.tag = Some(gcm.seal(iv, associated, text)?[..tag.len()].to_vec());
        return Ok(());
    }
    // Any other error means that the record could not be run, which must not count as a refusal.
    record.must_fail = match gcm.open(iv, associated, text, tag) {
        Err(ModeError::WrongTag) => true,
        other => other.map(|()| false)?,
    };
    if record.must_fail {
        text.clear();
    }
    Ok(())
}
