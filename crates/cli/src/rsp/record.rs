//! One known answer, and the checks that its fields must pass.

use std::str::FromStr;

use super::entries::{Entry, Fault, FieldName, LENGTHS, fault};
use crate::{Direction, Mode, hex};

/// One known answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The line on which it starts.
    pub line: usize,
    /// The direction that its section names. Without such a section it is encryption, except for a
    /// record of GCM that gives its ciphertext first.
    pub direction: Direction,
    /// `COUNT`.
    pub count: Option<usize>,
    /// `ROUNDS`, for FALCON or a reduced cipher of the AES family.
    pub rounds: Option<usize>,
    /// `KEYBITS`, for FALCON.
    pub key_bits: Option<usize>,
    /// `KEY`. In XTS it is the key for the data, and then the key for the tweak.
    pub key: Vec<u8>,
    /// `IV`. In XTS it is the tweak: `i`, or `DataUnitSeqNumber` as 16 bytes with the lowest first.
    pub iv: Option<Vec<u8>>,
    /// `PLAINTEXT`, which only GCM allows to be empty. A record that must fail has none.
    pub plaintext: Vec<u8>,
    /// `CIPHERTEXT`, which is as long as the plaintext.
    pub ciphertext: Vec<u8>,
    /// `AAD`: the data that GCM authenticates but does not encrypt.
    pub associated_data: Vec<u8>,
    /// `TAG`, which every record of GCM has.
    pub tag: Option<Vec<u8>>,
    /// Whether it has the line `FAIL`, which says that decryption must refuse the tag.
    pub must_fail: bool,
    /// The length of the sector in bits, which every record of XTS has. It is `DataUnitLen`, or else
    /// the length of the text.
    pub sector_bits: Option<usize>,
}

impl Record {
    /// Says where the record is in its file, such as `[DECRYPT] COUNT = 7 (line 2)`.
    pub fn name(&self) -> String {
        let count = self
            .count
            .map(|count| format!(" COUNT = {count}"))
            .unwrap_or_default();
        format!("{}{count} (line {})", self.section(), self.line)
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

    /// The mode that the record's fields give away. Those of the classic modes all look alike.
    pub(crate) fn evident_mode(&self) -> Option<Mode> {
        let gcm = self.tag.as_ref().map(|_| Mode::Gcm);
        gcm.or(self.sector_bits.map(|_| Mode::Xts))
    }

    pub(super) fn section(&self) -> &'static str {
        match self.direction {
            Direction::Encrypt => "[ENCRYPT]",
            Direction::Decrypt => "[DECRYPT]",
        }
    }

    /// The bits in each field of [`LENGTHS`].
    pub(super) fn lengths(&self) -> [usize; LENGTHS.len()] {
        let bytes = |field: &Option<Vec<u8>>| field.as_ref().map_or(0, Vec::len);
        let (text, associated) = (self.ciphertext.len(), self.associated_data.len());
        [
            self.key.len(),
            bytes(&self.iv),
            text,
            associated,
            bytes(&self.tag),
        ]
        .map(|n| 8 * n)
    }

    pub(super) fn decode(entry: &Entry) -> Result<Self, Fault> {
        use FieldName::*;
        let sector_number = number(entry, SectorNumber)?.map(|n| u128::to_le_bytes(n).to_vec());
        let mut record = Self {
            line: entry.line,
            direction: match entry.decrypts() {
                true => Direction::Decrypt,
                false => Direction::Encrypt,
            },
            count: number(entry, Count)?,
            rounds: number(entry, Rounds)?,
            key_bits: number(entry, KeyBits)?,
            key: bytes(entry, Key)?.unwrap_or_default(),
            iv: bytes(entry, Iv)?.or(bytes(entry, Tweak)?).or(sector_number),
            plaintext: bytes(entry, Plaintext)?.unwrap_or_default(),
            ciphertext: bytes(entry, Ciphertext)?.unwrap_or_default(),
            associated_data: bytes(entry, AssociatedData)?.unwrap_or_default(),
            tag: bytes(entry, Tag)?,
            must_fail: entry.has(Fail),
            sector_bits: number(entry, SectorBits)?,
        };
        if entry.has(Tweak) || entry.has(SectorNumber) {
            record.sector_bits.get_or_insert(8 * record.plaintext.len());
        }
        let problem = wrong_fields(entry).or_else(|| record.wrong_lengths(entry));
        problem.map_or(Ok(record), |problem| Err(fault(entry.line, problem)))
    }

    fn wrong_lengths(&self, entry: &Entry) -> Option<String> {
        let (plain, cipher) = (self.plaintext.len(), self.ciphertext.len());
        let is_gcm = self.tag.is_some();
        if (plain != cipher && !self.must_fail) || (cipher == 0 && !is_gcm) {
            return Some(format!(
                "PLAINTEXT has {plain} bytes and CIPHERTEXT {cipher}; they must be equally long{}",
                if is_gcm { "" } else { " and not empty" }
            ));
        }
        if let Some(bits) = self.sector_bits.filter(|bits| bits.div_ceil(8) != plain) {
            return Some(format!(
                "the text has {plain} bytes, but DataUnitLen is {bits} bits"
            ));
        }
        // A tag that was cut short would otherwise pass as a shorter tag.
        let stated = LENGTHS.iter().zip(entry.section.lengths);
        stated
            .zip(self.lengths())
            .find_map(|(((field, section), stated), bits)| {
                let stated = stated.filter(|&stated| stated != bits)?;
                Some(format!(
                    "{} has {bits} bits, but {section} is {stated}",
                    field.name()
                ))
            })
    }
}

/// Names a field that is missing, or two that cannot stand together.
fn wrong_fields(entry: &Entry) -> Option<String> {
    use FieldName::*;
    const CLASHES: [(FieldName, FieldName); 7] = [
        (Fail, Plaintext),
        (Iv, Tweak),
        (Iv, SectorNumber),
        (Tweak, SectorNumber),
        (Tag, Tweak),
        (Tag, SectorNumber),
        (Tag, SectorBits),
    ];
    let needs = [
        (Key, true),
        (Plaintext, !entry.has(Fail)),
        (Ciphertext, true),
        (Tag, entry.has(AssociatedData) || entry.has(Fail)),
        (Iv, entry.has(Tag)),
    ];
    let is_missing = |&(field, is_needed): &(FieldName, bool)| is_needed && !entry.has(field);
    let has_both = |&(one, other): &(FieldName, FieldName)| entry.has(one) && entry.has(other);
    if let Some((field, _)) = needs.into_iter().find(is_missing) {
        Some(format!("the record has no {}", field.name()))
    } else if let Some((one, other)) = CLASHES.into_iter().find(has_both) {
        Some(format!(
            "the record has both {} and {}",
            one.name(),
            other.name()
        ))
    } else {
        let problem = "only decryption can FAIL, but the record is under [ENCRYPT]";
        (entry.has(Fail) && !entry.decrypts()).then(|| problem.to_owned())
    }
}

fn number<T: FromStr>(entry: &Entry, field: FieldName) -> Result<Option<T>, Fault> {
    let Some(given) = entry.get(field) else {
        return Ok(None);
    };
    let problem = |_| {
        fault(
            given.line,
            format!("{} is not a whole number", field.name()),
        )
    };
    given.value.trim().parse().map(Some).map_err(problem)
}

fn bytes(entry: &Entry, field: FieldName) -> Result<Option<Vec<u8>>, Fault> {
    let Some(given) = entry.get(field) else {
        return Ok(None);
    };
    // Padding makes the columns in hex errors those of the line.
    let padded = " ".repeat(given.indent) + &given.value;
    let problem = |error| fault(given.line, format!("{}: {error}", field.name()));
    hex::decode(&padded).map(Some).map_err(problem)
}
