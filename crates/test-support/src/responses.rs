//! Known answers for tests, through the command line's reader of response files.

// Depending on the crate `hadamix` would build the whole workspace for every test and probe, on every
// target. So its reader needs only the standard library, and is compiled here from the same file.
#[path = "../../cli/src/rsp/entries.rs"]
#[expect(
    dead_code,
    reason = "only the command line reports where a value stands"
)]
mod entries;

use std::path::Path;

use entries::{Entry, FieldName};

/// One record of a response file. A field may be asked for by any of its names, in any case.
pub struct Record(Entry);

impl Record {
    /// The bytes of a field that is written in hex.
    pub fn bytes(&self, field: &str) -> Vec<u8> {
        hex::decode(self.text(field)).unwrap()
    }

    /// The value of a field that is written in decimal.
    pub fn number(&self, field: &str) -> usize {
        self.text(field).parse().unwrap()
    }

    /// Whether the record has this field, or for `FAIL` this line.
    pub fn has(&self, field: &str) -> bool {
        self.0.has(FieldName::named(field).expect(field))
    }

    /// Whether the record tests decryption.
    pub fn decrypts(&self) -> bool {
        self.0.decrypts()
    }

    fn text(&self, field: &str) -> &str {
        let given = FieldName::named(field).and_then(|field| self.0.get(field));
        given.expect(field).value.trim()
    }
}

/// The records of a response file in UTF-8. It panics if the file is malformed or has none.
pub fn records(path: impl AsRef<Path>) -> Vec<Record> {
    let entries = entries::read(&std::fs::read_to_string(path).unwrap()).unwrap();
    assert!(!entries.is_empty());
    entries.into_iter().map(Record).collect()
}

/// The records of the file with this name in the project's folder vectors/.
pub fn vectors(name: &str) -> Vec<Record> {
    records(format!(
        "{}/../../vectors/{name}.rsp",
        env!("CARGO_MANIFEST_DIR")
    ))
}
