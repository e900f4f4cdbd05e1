//! The report of a search for Hadamard matrices.

use serde_json::{Value, json};

use super::hadamard::{Coverage, Search};
use super::options::SearchOptions;
use crate::matrix::algebra::DynMatrix;
use crate::matrix::text::{SEARCH_COLUMNS, short_form};
use crate::{BinaryField, Control, Error, Message, Table};

/// The lightest involutory MDS Hadamard matrices that a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HadamardResults {
    /// The number of rows.
    pub size: usize,
    /// The field of the entries.
    pub field: BinaryField,
    /// The seed of the search.
    pub seed: u64,
    /// The matrices, lightest first.
    pub matrices: Vec<DynMatrix>,
    /// Among which matrices these are known to be the lightest.
    pub coverage: Coverage,
}

pub(super) fn find(
    field: BinaryField,
    options: &SearchOptions,
    control: &Control<'_>,
) -> Result<HadamardResults, Error> {
    let SearchOptions { size, seed, .. } = *options;
    let mut search = Search::new(field, size).seed(seed);
    if let Some(count) = options.count {
        search = search.count(count.get());
    }
    if let Some(limit) = options.seconds {
        search = search.time_limit(limit);
    }
    let outcome = search.run_until(&control.stop)?;
    Ok(HadamardResults {
        size,
        field,
        seed,
        matrices: outcome.matrices,
        coverage: outcome.coverage,
    })
}

impl HadamardResults {
    /// The coverage as one word for JSON, and as a sentence.
    fn coverage_words(&self) -> (&'static str, &'static str) {
        match self.coverage {
            Coverage::AllHadamard => ("all-hadamard", "No other such matrix is lighter."),
            Coverage::AllCauchy => ("all-cauchy", "No other Hadamard-Cauchy one is lighter."),
            Coverage::Interrupted => (
                "interrupted",
                "The search was interrupted, so lighter ones may exist.",
            ),
            Coverage::TimedOut => (
                "timed-out",
                "Time ran out, so lighter ones may exist; raise ‹seconds› to find them.",
            ),
        }
    }

    pub(super) fn json(&self) -> Value {
        let describe = |matrix: &DynMatrix| {
            json!({
                "matrix": short_form(matrix),
                "row": matrix.hadamard_row(),
                "direct_xor_count": matrix.direct_xor_count(),
            })
        };
        json!({
            "size": self.size,
            "polynomial": self.field.polynomial_in_hex(),
            "seed": self.seed,
            "coverage": self.coverage_words().0,
            "matrices": self.matrices.iter().map(describe).collect::<Value>(),
        })
    }

    pub(super) fn table(&self) -> Table {
        // A table without this column is over AES's field.
        let polynomial = (self.field != BinaryField::AES).then(|| self.field.polynomial_in_hex());
        let row = |matrix: &DynMatrix| {
            let cost = matrix.direct_xor_count().to_string();
            let cells = [cost, short_form(matrix).unwrap_or_default()];
            cells.into_iter().chain(polynomial.clone()).collect()
        };
        let mut headings = vec!["direct XORs", "matrix"];
        headings.extend(polynomial.is_some().then_some("polynomial"));
        let is_cut_short = matches!(self.coverage, Coverage::TimedOut | Coverage::Interrupted);
        Table {
            caveat: is_cut_short.then(|| Message::with_options(self.coverage_words().1)),
            ..Table::new(headings, self.matrices.iter().map(row).collect())
        }
    }

    pub(super) fn text(&self) -> Message {
        let row = |row: &Vec<String>| format!("{:>11}  {}\n", row[0], row[1]);
        let rows: String = self.table().rows.iter().map(row).collect();
        let (n, field, count) = (self.size, self.field, self.matrices.len());
        Message::with_options(&format!(
            "Involutory MDS Hadamard {n}x{n} matrices over {field}\n\n\
             {SEARCH_COLUMNS}\n{rows}\n\
             {count} proved, each with its own set of entries. {}",
            self.coverage_words().1
        ))
    }
}
