//! The layout of the AES competition's files, such as ecb_vt.txt and cbc_d_m.txt.
//!
//! The header is plain prose, and names the direction. Each `KEYSIZE` opens a section, in which each
//! `I` opens a record. Fields before a section's first `I` belong to all its records.

use super::entries::{Assignment, Entry, Fault, FieldName, fault, split_comment};
use super::record::Record;

/// The header line by which a file remembers this layout, even when it is written out in the other.
pub(super) const MARK: &str = "From a file in the layout of the AES competition";

/// Whether `text` has fields of this layout, and none of the other's `[SECTION]` lines.
pub(super) fn has_layout(text: &str) -> bool {
    let lines = || text.lines().map(|line| split_comment(line).0);
    let is_telling = |(name, _)| is_key_size(name) || name.trim() == "I";
    // XTS calls its tweak `i`.
    let is_xts = |(name, _)| FieldName::named(name) == Some(FieldName::SectorBits);
    lines().filter_map(assignment).any(is_telling)
        && !lines().filter_map(assignment).any(is_xts)
        && !lines().any(|line| line.trim().starts_with('[') && line.trim().ends_with(']'))
}

pub(super) fn names_monte_carlo(header: &[String]) -> bool {
    mentions(header, "monte carlo")
}

pub(super) fn names_intermediate_values(header: &[String]) -> bool {
    mentions(header, "intermediate value")
}

fn mentions(header: &[String], phrase: &str) -> bool {
    let plain = |line: &String| line.to_lowercase().replace('-', " ");
    header.iter().any(|line| plain(line).contains(phrase))
}

fn is_key_size(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("KEYSIZE")
}

fn is_rule(line: &str) -> bool {
    line.trim().len() > 2 && line.trim().bytes().all(|byte| byte == b'=')
}

/// The two sides of `NAME=VALUE`, where the name is one word.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let is_word = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
    line.split_once('=')
        .filter(|(name, _)| is_word(name.trim()))
}

/// The header, and the number of lines before the first field. A description that stands before the
/// first rule of `=` signs is no part of the header, unless nothing follows the rule.
pub(super) fn header(text: &str) -> (Vec<String>, usize) {
    let is_field = |line: &str| {
        let name = assignment(split_comment(line).0).map(|(name, _)| name.trim());
        name.is_some_and(|name| is_key_size(name) || FieldName::named(name).is_some())
    };
    let prose: Vec<&str> = text.lines().take_while(|line| !is_field(line)).collect();
    let words = |lines: &[&str]| -> Vec<String> {
        let lines = lines
            .iter()
            .map(|line| line.trim_matches(|c: char| c == '#' || c.is_whitespace()));
        lines
            .filter(|line| !line.is_empty() && !is_rule(line))
            .map(str::to_owned)
            .collect()
    };
    let rule = prose.iter().position(|line| is_rule(line));
    let after_rule = rule
        .map(|rule| words(&prose[rule..]))
        .filter(|lines| !lines.is_empty());
    (after_rule.unwrap_or_else(|| words(&prose)), prose.len())
}

/// The records of `text`, whose first `header_lines` gave `header`.
pub(super) fn records(
    text: &str,
    header: &[String],
    header_lines: usize,
) -> Result<Vec<Record>, Fault> {
    let mut section = KeySizeSection {
        decrypts: header.iter().any(|line| line.contains("DECRYPT")),
        ..KeySizeSection::default()
    };
    let mut records = Vec::new();
    for (whole, line) in text.lines().zip(1..).skip(header_lines) {
        let content = split_comment(whole).0;
        if content.trim().is_empty() || is_rule(content) {
            continue;
        }
        let (name, value) =
            assignment(content).ok_or_else(|| match content.contains("FILENAME") {
                true => fault(line, "another file starts here; give each one on its own"),
                false => fault(line, "expected NAME=VALUE, or a rule of = signs"),
            })?;
        if is_key_size(name) {
            records.extend(section.finish_record()?);
            let bits = value.trim().parse();
            section.key_bits = Some(bits.or(Err(fault(line, "KEYSIZE is not a whole number")))?);
            section.common = Entry::default();
            continue;
        }
        let mut given = Assignment::new(name, value, line)?;
        // In this layout `I` is always the record's number.
        if matches!(given.field, FieldName::Count | FieldName::Tweak) {
            records.extend(section.finish_record()?);
            section.open.insert(Entry::default()).line = line;
            given.field = FieldName::Count;
            // A remark may follow the number, as in `I=1 Round=0`.
            given.value = value.split_whitespace().take(1).collect();
        }
        section.add(given)?;
    }
    records.extend(section.finish_record()?);
    Ok(records)
}

#[derive(Default)]
struct KeySizeSection {
    decrypts: bool,
    key_bits: Option<usize>,
    /// The fields before the first `I`.
    common: Entry,
    /// The record since the last `I`.
    open: Option<Entry>,
}

impl KeySizeSection {
    fn add(&mut self, given: Assignment) -> Result<(), Fault> {
        let entry = self.open.as_mut().unwrap_or(&mut self.common);
        if entry.has(given.field) {
            let problem = format!(
                "a second {}; start each record with I=NUMBER",
                given.field.name()
            );
            return Err(fault(given.line, problem));
        }
        entry.assignments.push(given);
        Ok(())
    }

    fn finish_record(&mut self) -> Result<Option<Record>, Fault> {
        let Some(mut entry) = self.open.take() else {
            return Ok(None);
        };
        // The record's own fields come first, so they win over the section's.
        entry
            .assignments
            .extend_from_slice(&self.common.assignments);
        entry.section.decrypts = Some(self.decrypts);
        let record = Record::decode(&entry)?;
        let bits = record.key_bits.unwrap_or(8 * record.key.len());
        match self.key_bits {
            Some(stated) if stated != bits => Err(fault(
                record.line,
                format!("the key has {bits} bits, but KEYSIZE is {stated}"),
            )),
            _ => Ok(Some(record)),
        }
    }
}
