//! From records to text, with the names and the order that NIST's files have for each mode.

use std::fmt;

use super::entries::LENGTHS;
use super::{File, Record};
use crate::{Direction, Mode};

/// Writes the file in the form that [`parse`](super::parse) reads.
impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in &self.header {
            writeln!(f, "# {line}")?;
        }
        let (mut section, mut stated) = (None, None);
        for record in &self.records {
            let mode = record.evident_mode();
            if section.replace((record.direction, mode)) != Some((record.direction, mode)) {
                writeln!(f, "\n{}", record.section())?;
                stated = None;
            }
            let lengths = record.lengths();
            if mode == Some(Mode::Gcm) && stated.replace(lengths) != Some(lengths) {
                writeln!(f)?;
                for ((_, name), bits) in LENGTHS.iter().zip(lengths) {
                    writeln!(f, "[{name} = {bits}]")?;
                }
            }
            writeln!(f)?;
            for line in lines(record) {
                writeln!(f, "{}", line.trim_end())?;
            }
        }
        Ok(())
    }
}

fn lines(record: &Record) -> Vec<String> {
    let [count, key, iv, plaintext, ciphertext] = match record.evident_mode() {
        Some(Mode::Gcm) => ["Count", "Key", "IV", "PT", "CT"],
        Some(_) => ["COUNT", "Key", "i", "PT", "CT"],
        None => ["COUNT", "KEY", "IV", "PLAINTEXT", "CIPHERTEXT"],
    };
    let number = |name: &str, value: Option<usize>| Some(format!("{name} = {}", value?));
    let bytes =
        |name: &str, value: Option<&Vec<u8>>| Some(format!("{name} = {}", ::hex::encode(value?)));
    let plaintext = match record.must_fail {
        true => Some("FAIL".to_owned()),
        false => bytes(plaintext, Some(&record.plaintext)),
    };
    let ciphertext = bytes(ciphertext, Some(&record.ciphertext));
    let tag = bytes("Tag", record.tag.as_ref());
    let associated_data = bytes("AAD", tag.as_ref().and(Some(&record.associated_data)));
    let start = [
        number(count, record.count),
        number("DataUnitLen", record.sector_bits),
        number("ROUNDS", record.rounds),
        number("KEYBITS", record.key_bits),
        bytes(key, Some(&record.key)),
        bytes(iv, record.iv.as_ref()),
    ];
    let texts = match record.direction {
        Direction::Encrypt => [plaintext, associated_data, ciphertext, tag],
        Direction::Decrypt => [ciphertext, associated_data, tag, plaintext],
    };
    start.into_iter().chain(texts).flatten().collect()
}
