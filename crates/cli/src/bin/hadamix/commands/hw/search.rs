//! `hadamix hw search`.

use hwmodel::cores::Direction;
use hwmodel::tower::{self, Candidate};
use serde::Serialize;

use crate::choice::one_of;
use crate::error::Result;
use crate::{print, progress};

/// Rank every tower-field isomorphism and offset by the cost of its matrices
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix hw search
  hadamix hw search --rank xor --direction enc --limit 5")]
pub(crate) struct Args {
    /// What to sort by
    #[arg(long, value_enum, default_value_t = Rank::Depth)]
    rank: Rank,
    /// The datapath whose matrices are summed
    #[arg(long, default_value = "both", value_parser = one_of(Direction::ALL, Direction::name))]
    direction: Direction,
    /// How many choices to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    #[command(flatten)]
    format: print::Format,
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Rank {
    /// The ones in all matrices
    Weight,
    /// XOR gates after optimising each matrix, which takes seconds
    Xor,
    /// The XOR levels of Phi, then of the deepest matrix
    Depth,
}

#[derive(Serialize)]
struct Report {
    rank: Rank,
    direction: &'static str,
    sum: &'static str,
    choices: usize,
    two_level_phi: usize,
    two_level_phi_without_offset: usize,
    best: Vec<Row>,
    best_without_offset: Option<Row>,
}

#[derive(Serialize)]
struct Row {
    basis: String,
    weight: u32,
    xor_count: u32,
    phi_depth: u32,
    deepest: u32,
}

impl From<&Candidate> for Row {
    fn from(candidate: &Candidate) -> Row {
        Row {
            basis: candidate.basis().to_string(),
            weight: candidate.weight(),
            xor_count: candidate.xor_count(),
            phi_depth: candidate.phi_depth(),
            deepest: candidate.deepest(),
        }
    }
}

pub(crate) fn run(args: Args) -> Result {
    let rank = match args.rank {
        Rank::Weight => tower::Rank::Weight,
        Rank::Xor => tower::Rank::XorCount,
        Rank::Depth => tower::Rank::Depth,
    };
    let bar = progress::steps("searching", tower::Basis::all().count() as u64);
    let all = tower::search(args.direction, rank, || bar.inc(1));
    let plain = || {
        all.iter()
            .filter(|candidate| candidate.basis().gamma() == 1)
    };
    let two_level = |candidate: &&Candidate| candidate.phi_depth() <= 2;
    let report = Report {
        rank: args.rank,
        direction: args.direction.name(),
        sum: match args.direction {
            Direction::Enc => "32 In + 20 Phi + 16 (Omega1 + Out)",
            _ => "32 In + 20 Phi + 16 (Omega1 + Out + Psi + Lambda0..3)",
        },
        choices: all.len(),
        two_level_phi: all.iter().filter(two_level).count(),
        two_level_phi_without_offset: plain().filter(two_level).count(),
        best: all.iter().take(args.limit).map(Row::from).collect(),
        best_without_offset: plain().next().map(Row::from),
    };
    drop(bar);
    args.format.report(&report, || text(&report))
}

fn text(report: &Report) -> String {
    let line = |row: &Row| {
        format!(
            "{}  {:6}  {:4}  {:9}  {:7}\n",
            row.basis, row.weight, row.xor_count, row.phi_depth, row.deepest
        )
    };
    format!(
        "basis     weight  XORs  Phi depth  deepest\n{}best without an offset:\n{}\n\
         Phi has two XOR levels for {} of {} choices, {} of them without an offset.\n\
         Weight and XORs are summed over {}.\n\
         A basis is beta,alpha,gamma, as --basis takes it.",
        report.best.iter().map(line).collect::<String>(),
        report
            .best_without_offset
            .iter()
            .map(line)
            .collect::<String>(),
        report.two_level_phi,
        report.choices,
        report.two_level_phi_without_offset,
        report.sum,
    )
}
