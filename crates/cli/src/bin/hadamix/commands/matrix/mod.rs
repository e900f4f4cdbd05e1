//! `hadamix matrix`.

mod check;
mod circuit;
mod search;

use hadamix_gf256::analysis::DynMatrix;

use crate::error::Result;

/// Prove, find and cost diffusion matrices
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(check::Args),
    Search(search::Args),
    Circuit(circuit::Args),
}

pub(crate) fn run(args: Args) -> Result {
    match args.command {
        Command::Check(args) => check::run(args),
        Command::Search(args) => search::run(args),
        Command::Circuit(args) => circuit::run(args),
    }
}

fn hex_entries(entries: &[u8], separator: &str) -> String {
    let entries: Vec<_> = entries.iter().map(|entry| format!("{entry:02x}")).collect();
    entries.join(separator)
}

/// `had(...)` or `circ(...)`, if the matrix is one.
fn short_form(matrix: &DynMatrix) -> Option<String> {
    let (name, row) = match matrix.hadamard_row() {
        Some(row) => ("had", row),
        None => ("circ", matrix.circulant_row()?),
    };
    Some(format!("{name}({})", hex_entries(row, ",")))
}
