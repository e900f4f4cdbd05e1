//! `hadamix matrix search`.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use hadamix_workbench::matrix::{self, Depth, Family, SearchOptions};
use hadamix_workbench::{BinaryField, Control};

use super::circuit;
use crate::error::Result;
use crate::matrices::job::{self, TableArgs};
use crate::{progress, signals};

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
    size: usize,
    /// The field's polynomial, of degree 3 to 8
    #[arg(long, value_name = "POLY", default_value = "0x11b")]
    poly: BinaryField,
    /// The most matrices to print [default: 10, or 1 with --word-bits]
    #[arg(long, value_name = "N")]
    count: Option<NonZeroUsize>,
    /// Seeds --word-bits. Above size 4, picks among equally light matrices and the orders of their entries
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Above size 4 [default: 10] or with --word-bits, the time after which the best so far are printed
    #[arg(long, value_name = "S", value_parser = duration)]
    seconds: Option<Duration>,
    /// Search binary 4x4 matrices on words of 4 or 8 bits, by the XORs of their circuits
    #[arg(long, value_name = "W", conflicts_with = "poly")]
    word_bits: Option<usize>,
    /// With --word-bits, only matrices that are their own inverses
    #[arg(long, requires = "word_bits")]
    involutory: bool,
    /// With --word-bits, the most XORs on any path: 3 or more, or `min` [default: no bound]
    #[arg(long, value_name = "N", requires = "word_bits", value_parser = circuit::depth)]
    depth: Option<Depth>,
    /// With --word-bits, how many attempts to make, of a second or two each [default: 48, or as many as --seconds allows]
    #[arg(long, value_name = "N", requires = "word_bits", value_parser = clap::value_parser!(u32).range(1..))]
    effort: Option<u32>,
    #[command(flatten)]
    format: TableArgs,
}

fn duration(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|s| Duration::try_from_secs_f64(s).ok());
    seconds.ok_or("give a number of seconds, such as 10 or 0.5")
}

pub(crate) fn run(args: Args) -> Result {
    let family = match args.word_bits {
        None => Family::Hadamard { poly: args.poly },
        Some(word_bits) => Family::Words {
            word_bits,
            involutory: args.involutory,
            depth: args.depth.unwrap_or(Depth::Unbounded),
            effort: args.effort.and_then(NonZeroU32::new),
        },
    };
    let options = SearchOptions {
        family,
        size: args.size,
        count: args.count,
        seed: args.seed,
        seconds: args.seconds,
    };
    let control = Control {
        stop: signals::stop_search_on_interrupt(),
        ..Control::default()
    };
    let report = {
        let _spinner = progress::spinner("searching");
        matrix::search(&options, &control).map_err(job::explain)?
    };
    args.format.print(&report)
}
