//! `hadamix man`.

use clap::CommandFactory;

use crate::error::Result;
use crate::output::OutputArgs;

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix man -o hadamix.1")]
pub(crate) struct Args {
    #[command(flatten)]
    output: OutputArgs,
}

pub(crate) fn run(args: Args) -> Result {
    let mut page = Vec::new();
    clap_mangen::Man::new(crate::Cli::command()).render(&mut page)?;
    args.output.open(&[])?.write_and_commit(&page)
}
