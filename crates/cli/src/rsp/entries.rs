//! The grammar of NIST's response files: which lines make a record, and what their fields are called.
//!
//! This is the project's one reader of such files. The tests of the other crates compile this very
//! file through crates/test-support, for every target, so it must use nothing but the standard library.

/// What one line of a record gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FieldName {
    Count,
    Rounds,
    KeyBits,
    Key,
    Iv,
    Plaintext,
    Ciphertext,
    AssociatedData,
    Tag,
    /// A line of its own, without a value. It says that decryption must refuse the tag.
    Fail,
    SectorBits,
    Tweak,
    SectorNumber,
}

/// Each field's name in messages, and then any other name that files use for it.
const NAMES: [(FieldName, &str); 15] = [
    (FieldName::Count, "COUNT"),
    (FieldName::Rounds, "ROUNDS"),
    (FieldName::KeyBits, "KEYBITS"),
    (FieldName::Key, "KEY"),
    (FieldName::Iv, "IV"),
    (FieldName::Plaintext, "PLAINTEXT"),
    (FieldName::Ciphertext, "CIPHERTEXT"),
    (FieldName::AssociatedData, "AAD"),
    (FieldName::Tag, "TAG"),
    (FieldName::Fail, "FAIL"),
    (FieldName::SectorBits, "DataUnitLen"),
    (FieldName::Tweak, "i"),
    (FieldName::SectorNumber, "DataUnitSeqNumber"),
    (FieldName::Plaintext, "PT"),
    (FieldName::Ciphertext, "CT"),
];

/// The sections of a GCM file, such as `[Taglen = 96]`, and the field whose bits each one states.
/// Every record has a ciphertext, but one that must fail has no plaintext.
pub(super) const LENGTHS: [(FieldName, &str); 5] = [
    (FieldName::Key, "Keylen"),
    (FieldName::Iv, "IVlen"),
    (FieldName::Ciphertext, "PTlen"),
    (FieldName::AssociatedData, "AADlen"),
    (FieldName::Tag, "Taglen"),
];

impl FieldName {
    /// The field called `name`, in any case.
    pub(super) fn named(name: &str) -> Option<Self> {
        let is_it = |(_, known): &&(Self, &str)| name.trim().eq_ignore_ascii_case(known);
        NAMES.iter().find(is_it).map(|&(field, _)| field)
    }

    pub(super) fn name(self) -> &'static str {
        NAMES[self as usize].1
    }
}

/// A line that breaks the grammar.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) line: usize,
    pub(super) problem: String,
}

pub(super) fn fault(line: usize, problem: impl Into<String>) -> Fault {
    let problem = problem.into();
    Fault { line, problem }
}

/// One `NAME = VALUE` line. The value is still text.
#[derive(Clone, Debug)]
pub(super) struct Assignment {
    pub(super) field: FieldName,
    pub(super) value: String,
    pub(super) line: usize,
    /// The number of characters on the line before the value.
    pub(super) indent: usize,
}

impl Assignment {
    /// `name` and `value` are all that stands to the left and to the right of the `=`.
    pub(super) fn new(name: &str, value: &str, line: usize) -> Result<Self, Fault> {
        let field = FieldName::named(name).filter(|&field| field != FieldName::Fail);
        let field = field.ok_or_else(|| {
            let problem = "unknown field; the fields are COUNT, ROUNDS, KEYBITS, KEY, IV, PLAINTEXT and \
                CIPHERTEXT, for GCM also AAD and TAG, and for XTS DataUnitLen and i or DataUnitSeqNumber";
            fault(line, problem)
        })?;
        Ok(Self {
            field,
            value: value.to_owned(),
            line,
            indent: name.chars().count() + 1,
        })
    }
}

/// What the lines in square brackets say about the records under them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Section {
    /// True under `[DECRYPT]`, false under `[ENCRYPT]`, and `None` under neither.
    pub(super) decrypts: Option<bool>,
    /// The bits that each of [`LENGTHS`] states.
    pub(super) lengths: [Option<usize>; LENGTHS.len()],
}

impl Section {
    fn read(&mut self, heading: &str, line: usize) -> Result<(), Fault> {
        let (name, bits) = heading.split_once('=').unwrap_or((heading, ""));
        let is = |known: &str| name.trim().eq_ignore_ascii_case(known);
        if let Some(index) = LENGTHS.iter().position(|(_, known)| is(known)) {
            let problem = format!("{} is not a whole number", LENGTHS[index].1);
            self.lengths[index] = Some(bits.trim().parse().or(Err(fault(line, problem)))?);
        } else if name == heading && (is("ENCRYPT") || is("DECRYPT")) {
            *self = Self {
                decrypts: Some(is("DECRYPT")),
                ..Self::default()
            };
        } else {
            let problem =
                "the section is not [ENCRYPT], [DECRYPT], or a length of GCM such as [IVlen = 96]";
            return Err(fault(line, problem));
        }
        Ok(())
    }
}

/// The lines of one record, before their values are decoded.
#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    /// The line on which it starts.
    pub(super) line: usize,
    pub(super) section: Section,
    pub(super) assignments: Vec<Assignment>,
}

impl Entry {
    pub(super) fn get(&self, field: FieldName) -> Option<&Assignment> {
        self.assignments.iter().find(|given| given.field == field)
    }

    pub(super) fn has(&self, field: FieldName) -> bool {
        self.get(field).is_some()
    }

    /// Whether the record tests decryption. NIST's GCM files have no section that says so, but their
    /// records give the input before the output.
    pub(super) fn decrypts(&self) -> bool {
        let line = |field| self.get(field).map_or(usize::MAX, |given| given.line);
        let starts_from_ciphertext = line(FieldName::Ciphertext) < line(FieldName::Plaintext);
        (self.section.decrypts).unwrap_or(self.has(FieldName::Tag) && starts_from_ciphertext)
    }

    /// Whether `field` belongs to the next record. A blank line alone ends nothing, so that
    /// double-spaced and unspaced files both work.
    fn ends_before(&self, field: FieldName, after_blank: bool) -> bool {
        use FieldName::*;
        let is_complete =
            self.has(Key) && self.has(Ciphertext) && (self.has(Plaintext) || self.has(Fail));
        let is_heading = matches!(field, Count | Rounds | KeyBits | SectorBits);
        self.has(field) || (after_blank && is_heading && is_complete)
    }
}

/// What a line holds before any `#`, and after it.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    line.split_once('#').unwrap_or((line, ""))
}

/// Groups the lines of `text` into records.
pub(super) fn read(text: &str) -> Result<Vec<Entry>, Fault> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut section = Section::default();
    let (mut is_blank, mut is_new_section) = (false, false);
    for (whole, line) in text.lines().zip(1..) {
        let content = split_comment(whole).0;
        let trimmed = content.trim();
        let after_blank = std::mem::replace(&mut is_blank, trimmed.is_empty());
        if content.contains('\x1b') {
            let problem = "the line has a terminal's colour codes; save the file without them";
            return Err(fault(line, problem));
        } else if let Some(heading) = trimmed.strip_prefix('[').and_then(|s| s.strip_suffix(']')) {
            section.read(heading, line)?;
            is_new_section = true;
        } else if !is_blank {
            let mut assignment = assignment(content, line)?;
            let open = entries.last().filter(|_| !is_new_section);
            if assignment.field == FieldName::Tweak && is_count(&assignment, open) {
                assignment.field = FieldName::Count;
            }
            if open.is_none_or(|entry| entry.ends_before(assignment.field, after_blank)) {
                entries.push(Entry {
                    line,
                    section,
                    assignments: Vec::new(),
                });
            }
            is_new_section = false;
            let last = entries.len() - 1;
            entries[last].assignments.push(assignment);
        }
    }
    Ok(entries)
}

fn assignment(content: &str, line: usize) -> Result<Assignment, Fault> {
    match content.split_once('=') {
        Some((name, value)) => Assignment::new(name, value, line),
        None if FieldName::named(content) == Some(FieldName::Fail) => Ok(Assignment {
            field: FieldName::Fail,
            value: String::new(),
            line,
            indent: 0,
        }),
        None => Err(fault(line, "expected NAME = VALUE, [SECTION] or # comment")),
    }
}

/// `I` numbers the records of some files, and is the tweak in those of XTS. A tweak follows a
/// `DataUnitLen`, or else shows itself by its 32 digits, which no count has.
fn is_count(i: &Assignment, open: Option<&Entry>) -> bool {
    i.value.trim().len() < 32 && !open.is_some_and(|entry| entry.has(FieldName::SectorBits))
}
