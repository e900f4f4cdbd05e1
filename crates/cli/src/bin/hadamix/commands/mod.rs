//! One module per command, each with its `Args` and a `run`.

mod analyze;
mod completions;
mod hw;
mod man;
mod matrix;

use crate::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    // Ciphers and files.

    // Diffusion layers.
    Matrix(matrix::Args),
    Analyze(analyze::Args),

    // Hardware.
    Hw(hw::Args),

    // The program itself.
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            // Ciphers and files.

            // Diffusion layers.
            Self::Matrix(args) => matrix::run(args),
            Self::Analyze(args) => analyze::run(args),

            // Hardware.
            Self::Hw(args) => hw::run(args),

            // The program itself.
            Self::Completions(args) => completions::run(args),
            Self::Man(args) => man::run(args),
        }
    }
}
