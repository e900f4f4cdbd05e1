//! `hadamix matrix check`.

use std::sync::Arc;

use hadamix_workbench::matrix::{self, CheckOptions};

use crate::cipher_args::BackendArg;
use crate::error::Result;
use crate::matrices::{MatrixArgs, job};
use crate::print;

/// Prove whether a matrix is invertible, involutory and MDS, and find its exact branch numbers
///
/// Takes any square matrix up to 16x16, and larger ones that are Cauchy, block-diagonal, or
/// binary with small branch numbers. A matrix that is not MDS is a result, not a failure: the report
/// then shows a singular minor and a lightest input. With --word-bits, a binary matrix is proved over
/// words: any up to 8x8 words, and larger ones that are a matrix over a field.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix matrix check scheme3
  hadamix matrix check 'had(01,02,04,06)' --poly 0x11d
  hadamix matrix check mix-in-bits.txt --word-bits 8
  hadamix matrix check 'circ(14,11,13,9)' --decimal --json")]
pub(crate) struct Args {
    #[command(flatten)]
    matrix: MatrixArgs,
    /// Ignore the matrix's structure and compute every minor, up to 16x16
    #[arg(long)]
    exhaustive: bool,
    #[command(flatten)]
    backend: BackendArg,
    #[command(flatten)]
    format: print::Format,
}

pub(crate) fn run(args: Args) -> Result {
    let options = CheckOptions {
        exhaustive: args.exhaustive,
        backend: args.backend.get()?,
    };
    let parsed = args.matrix.read()?;
    let report = job::with_bar("minors", Arc::default(), |control| {
        matrix::check(&parsed, &options, control)
    })?;
    job::print_report(&report, args.format)
}
