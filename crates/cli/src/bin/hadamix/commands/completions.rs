//! `hadamix completions`.

use crate::error::Result;
use crate::output::OutputArgs;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix completions bash -o hadamix.bash
  hadamix completions zsh -o _hadamix")]
pub(crate) struct Args {
    /// The shell that will load the script
    shell: clap_complete::Shell,
    #[command(flatten)]
    output: OutputArgs,
}

pub(crate) fn run(args: Args, mut program: clap::Command) -> Result {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "hadamix", &mut script);
    args.output.open(&[])?.write_and_commit(&script)
}
