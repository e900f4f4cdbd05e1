//! `hadamix matrix search`.

use std::num::NonZeroUsize;
use std::time::Duration;

use hadamix_workbench::matrices::{Coverage, DynMatrix, Field, Search, SearchOutcome};
use serde_json::json;

use super::word_search;
use crate::error::{Error, Result};
use crate::matrices::text::{SEARCH_COLUMNS, short_form};
use crate::print::{Table, TableFormat};
use crate::{print, progress, signals};

/// Find MDS matrices, lightest first
///
/// By default they are involutory Hadamard matrices over a field, and
/// the cost is the direct XOR count: the two-input gates that the whole matrix takes when each
/// output bit is computed on its own. Sizes 4 and 8 go through all Hadamard matrices in order of
/// cost, and size 16 through all Hadamard-Cauchy matrices. Every result is proved.
///
/// With --word-bits they are binary matrices on four words, the cost is the XORs of a circuit, and
/// each comes with its circuit.
///
/// Ctrl-C ends the search with the best matrices so far.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix matrix search --size 4
  hadamix matrix search --size 8 --poly 0x1c3 --seed 7 --seconds 30
  hadamix matrix search --size 16 --count 3 --json
  hadamix matrix search --word-bits 8 --involutory --depth 3")]
pub(crate) struct Args {
    /// The number of rows: 4, 8 or 16
    #[arg(long, value_name = "N", default_value_t = 4)]
    pub(super) size: usize,
    /// The field's polynomial, of degree 3 to 8
    #[arg(long, value_name = "POLY", default_value = "0x11b")]
    poly: Field,
    /// The most matrices to print [default: 10, or 1 with --word-bits]
    #[arg(long, value_name = "N")]
    pub(super) count: Option<NonZeroUsize>,
    /// Seeds --word-bits. Above size 4, picks among equally light matrices and the orders of their entries
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// Above size 4 [default: 10] or with --word-bits, the time after which the best so far are printed
    #[arg(long, value_name = "S", value_parser = duration)]
    pub(super) seconds: Option<Duration>,
    #[command(flatten)]
    pub(super) words: word_search::Args,
    /// How to print the results
    #[arg(long = "format", value_name = "FORMAT", value_enum, default_value_t = TableFormat::Text, conflicts_with = "json")]
    pub(super) table: TableFormat,
    #[command(flatten)]
    pub(super) format: print::Format,
}

fn duration(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|s| Duration::try_from_secs_f64(s).ok());
    seconds.ok_or("give a number of seconds, such as 10 or 0.5")
}

pub(crate) fn run(args: Args) -> Result {
    if let Some(word_bits) = args.words.word_bits {
        return word_search::run(&args, word_bits);
    }
    let outcome = {
        let _spinner = progress::spinner("searching");
        let search = Search::new(args.poly, args.size).count(args.count.map_or(10, usize::from));
        search
            .seed(args.seed)
            .time_limit(args.seconds.unwrap_or(Duration::from_secs(10)))
            .run_until(&signals::stop_search_on_interrupt())
            .map_err(Error::usage)?
    };
    let describe = |matrix: &DynMatrix| {
        json!({
            "matrix": short_form(matrix),
            "row": matrix.hadamard_row(),
            "direct_xor_count": matrix.direct_xor_count(),
        })
    };
    let (coverage, meaning) = match outcome.coverage {
        Coverage::AllHadamard => ("all-hadamard", "No other such matrix is lighter."),
        Coverage::AllCauchy => ("all-cauchy", "No other Hadamard-Cauchy one is lighter."),
        _ if signals::was_interrupted() => (
            "interrupted",
            "The search was interrupted, so lighter ones may exist.",
        ),
        _ => (
            "timed-out",
            "Time ran out, so lighter ones may exist; raise --seconds to find them.",
        ),
    };
    let report = json!({
        "size": args.size,
        "polynomial": format!("{:#x}", args.poly.polynomial()),
        "seed": args.seed,
        "coverage": coverage,
        "matrices": outcome.matrices.iter().map(describe).collect::<Vec<_>>(),
    });
    // A table without this column is over AES's field.
    let polynomial = (args.poly != Field::AES).then(|| format!("{:#x}", args.poly.polynomial()));
    let row = |matrix: &DynMatrix| {
        let cost = matrix.direct_xor_count().to_string();
        let cells = [cost, short_form(matrix).unwrap_or_default()];
        cells.into_iter().chain(polynomial.clone()).collect()
    };
    let mut table = Table {
        headings: vec!["direct XORs", "matrix"],
        rows: outcome.matrices.iter().map(row).collect(),
    };
    table
        .headings
        .extend(polynomial.is_some().then_some("polynomial"));
    if args.table != TableFormat::Text && outcome.coverage == Coverage::TimedOut {
        print::warning(meaning);
    }
    let text = || as_text(&args, &outcome, meaning);
    args.format
        .report(&report, || args.table.render(&table, text))
}

fn as_text(args: &Args, outcome: &SearchOutcome, meaning: &str) -> String {
    let (n, field) = (args.size, args.poly);
    let row = |matrix: &DynMatrix| {
        format!(
            "{:>11}  {}\n",
            matrix.direct_xor_count(),
            short_form(matrix).unwrap_or_default()
        )
    };
    let rows: String = outcome.matrices.iter().map(row).collect();
    format!(
        "Involutory MDS Hadamard {n}x{n} matrices over {field}\n\n\
         {SEARCH_COLUMNS}\n{rows}\n\
         {} proved, each with its own set of entries. {meaning}",
        outcome.matrices.len()
    )
}
