//! The job of `hadamix matrix search`.

mod hadamard;
mod hadamard_results;
mod options;
mod words;

use serde::{Serialize, Serializer};

use crate::{Control, Error, Message, Report, Table};
pub use hadamard::{Coverage, Search, SearchOutcome};
pub use hadamard_results::HadamardResults;
pub use options::{Family, SearchOptions};
pub use words::{WordMatrix, WordResults};

/// What [`search`] found, for each [`Family`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SearchReport {
    /// Involutory Hadamard matrices over a field.
    Hadamard(HadamardResults),
    /// Binary matrices on four words, with their circuits.
    Words(WordResults),
}

/// Finds MDS matrices, lightest first. Every result is proved.
pub fn search(options: &SearchOptions, control: &Control<'_>) -> Result<SearchReport, Error> {
    match options.family {
        Family::Hadamard { poly } => {
            hadamard_results::find(poly, options, control).map(SearchReport::Hadamard)
        }
        Family::Words {
            word_bits,
            involutory,
            depth,
            effort,
        } => words::find(word_bits, involutory, depth, effort, options, control)
            .map(SearchReport::Words),
    }
}

impl Report for SearchReport {
    fn text(&self) -> Message {
        match self {
            Self::Hadamard(results) => results.text(),
            Self::Words(results) => results.text(),
        }
    }

    fn table(&self) -> Option<Table> {
        Some(match self {
            Self::Hadamard(results) => results.table(),
            Self::Words(results) => results.table(),
        })
    }
}

impl Serialize for SearchReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = match self {
            Self::Hadamard(results) => results.json(),
            Self::Words(results) => results.json(),
        };
        json.serialize(serializer)
    }
}
