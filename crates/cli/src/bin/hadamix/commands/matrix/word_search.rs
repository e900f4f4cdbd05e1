//! `hadamix matrix search --word-bits`: binary MDS matrices, by the size of their circuits.

use std::time::Duration;

use hadamix_workbench::matrices::{DynMatrix, Field, Prover};
use hwmodel::xor::{self, Depth, MdsSearch, Program};
use serde_json::json;

use super::{circuit, search};
use crate::error::{Error, Result};
use crate::matrices::text::CIRCUIT_HEADING;
use crate::print::Table;
use crate::{progress, signals};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Search binary 4x4 matrices on words of 4 or 8 bits, by the XORs of their circuits
    #[arg(long, value_name = "W", conflicts_with = "poly")]
    pub(super) word_bits: Option<usize>,
    /// With --word-bits, only matrices that are their own inverses
    #[arg(long, requires = "word_bits")]
    involutory: bool,
    /// With --word-bits, the most XORs on any path: 3 or more, or `min` [default: no bound]
    #[arg(long, value_name = "N", requires = "word_bits", value_parser = circuit::depth)]
    depth: Option<Depth>,
    /// With --word-bits, how many attempts to make, of a second or two each [default: 48, or as many as --seconds allows]
    #[arg(long, value_name = "N", requires = "word_bits", value_parser = clap::value_parser!(u32).range(1..))]
    effort: Option<u32>,
}

/// A matrix that the prover has passed, and its circuit.
struct Found {
    matrix: DynMatrix,
    involutory: bool,
    program: Program,
}

impl Found {
    /// The search has its own test for MDS. This one shares no code with it.
    fn prove(program: Program, word_bits: usize) -> Result<Self> {
        let bits = |&row: &u128| {
            (0..program.inputs())
                .map(|bit| (row >> bit & 1) as u8)
                .collect()
        };
        let rows: Vec<Vec<u8>> = program.matrix().rows().iter().map(bits).collect();
        let matrix = DynMatrix::from_rows(Field::BINARY, &rows)?;
        let report = Prover::new().check_words(&matrix, word_bits)?;
        if !report.is_mds() {
            return Err(Error::failed(xor::Error::Unverified));
        }
        Ok(Self {
            matrix,
            involutory: report.involutory,
            program,
        })
    }

    fn rows(&self, separator: &str) -> String {
        let digits = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        self.matrix
            .rows()
            .map(digits)
            .collect::<Vec<_>>()
            .join(separator)
    }

    fn to_json(&self) -> serde_json::Value {
        let mut report = circuit::to_json(&self.program);
        report["matrix"] = self.rows("; ").into();
        report["involutory"] = self.involutory.into();
        report["direct_xor_count"] = self.matrix.direct_xor_count().into();
        report
    }
}

pub(super) fn run(common: &search::Args, word_bits: usize) -> Result {
    let args = &common.words;
    if common.size != 4 {
        return Err(Error::usage("--word-bits searches 4x4 matrices only").hint("leave out --size"));
    }
    let effort = args.effort.unwrap_or(match common.seconds {
        Some(_) => u32::MAX,
        None => MdsSearch::DEFAULT_EFFORT,
    });
    let search = MdsSearch::new(word_bits)
        .involutory(args.involutory)
        .depth(args.depth.unwrap_or(Depth::Unbounded))
        .seed(common.seed)
        .stop_when(signals::stop_search_on_interrupt())
        .effort(effort)
        .time_limit(common.seconds.unwrap_or(Duration::MAX));
    let outcome = {
        let _spinner = progress::spinner("searching");
        search.run().map_err(circuit::explain)?
    };
    let best = outcome
        .programs
        .into_iter()
        .take(common.count.map_or(1, usize::from));
    let found: Vec<Found> = best
        .map(|program| Found::prove(program, word_bits))
        .collect::<Result<_>>()?;
    if found.is_empty() {
        return Err(
            Error::failed("the search found no such matrix").hint("raise --effort or --seconds")
        );
    }

    let report = json!({
        "size": common.size,
        "word_bits": word_bits,
        "polynomial": format!("{:#x}", Field::BINARY.polynomial()),
        "seed": common.seed,
        "effort": outcome.effort,
        "matrices": found.iter().map(Found::to_json).collect::<Vec<_>>(),
    });
    let row = |found: &Found| {
        let program = &found.program;
        vec![
            program.xor_count().to_string(),
            program.depth().to_string(),
            found.rows("; "),
        ]
    };
    let table = Table {
        headings: vec!["XORs", "depth", "matrix"],
        rows: found.iter().map(row).collect(),
    };
    let describe = |found: &Found| {
        format!(
            "# {} on 4 words of {word_bits} bits, proved; bit b of word w is number {word_bits}w + b\n\
             # {} XORs, depth {}; effort {}, seed {}\n{}\n{CIRCUIT_HEADING}\n{}",
            if found.involutory {
                "An involutory MDS matrix"
            } else {
                "An MDS matrix"
            },
            found.program.xor_count(),
            found.program.depth(),
            outcome.effort,
            common.seed,
            found.rows("\n"),
            found.program,
        )
    };
    let text = || {
        found
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join("\n")
            .trim_end()
            .to_owned()
    };
    common
        .format
        .report(&report, || common.table.render(&table, text))
}
