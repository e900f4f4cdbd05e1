//! `hadamix matrix`.

mod check;
mod circuit;
mod search;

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
