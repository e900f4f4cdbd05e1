//! `hadamix hw`.

mod export;
mod search;
mod select;
mod verify;

use crate::error::Result;

/// Export, verify and measure the gate-level cores
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Export(export::Args),
    Verify(verify::Args),
    Search(search::Args),
}

pub(crate) fn run(args: Args) -> Result {
    match args.command {
        Command::Export(args) => export::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Search(args) => search::run(args),
    }
}
