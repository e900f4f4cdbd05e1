//! `hadamix matrix circuit`.

use hadamix_workbench::Report;
use hadamix_workbench::matrix::{self, CircuitOptions, Depth};
use hwmodel::verilog::ModuleName;

use crate::commands::top_name;
use crate::error::{Error, Result};
use crate::matrices::{MatrixArgs, job};
use crate::output::OutputArgs;
use crate::signals;

/// Find a small circuit of two-input XORs that multiplies by a matrix
///
/// Over GF(2^m), bit b of word w is signal m*w + b, and bit 0 is the least significant. Every
/// circuit is proved equal to the matrix before it is printed, and the same arguments always give
/// the same circuit. The matrix need not be square. Ctrl-C ends the search with the best circuit
/// so far.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix matrix circuit aes
  hadamix matrix circuit 'had(01,02,04,06)' --poly 0x11d --effort 20 --seed 1
  hadamix matrix circuit aes --front
  hadamix matrix circuit aes --format c -o mix.c
  hadamix matrix circuit aes --depth 3 --verilog --top mix_column -o mix_column.v")]
pub(crate) struct Args {
    #[command(flatten)]
    input: MatrixArgs,
    /// The most XORs on any path, or `min` for the least possible [default: no bound]
    #[arg(long, visible_alias = "max-depth", value_name = "N", value_parser = depth)]
    depth: Option<Depth>,
    /// How long to search, on all cores: a unit is a few seconds of work; 0 answers at once
    #[arg(long, value_name = "N", default_value_t = CircuitOptions::default().effort)]
    effort: u32,
    /// The seed of the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the fewest XORs found at each depth, up to --depth, in place of one circuit
    #[arg(long, conflicts_with_all = ["format", "verilog", "top"])]
    front: bool,
    /// The language of the output
    #[arg(long, value_enum, default_value_t = Language::Listing, conflicts_with_all = ["verilog", "json"])]
    format: Language,
    /// The same as --format verilog
    #[arg(long, conflicts_with = "json")]
    verilog: bool,
    /// The name of the Verilog module [default: mix]
    #[arg(long, value_name = "NAME")]
    top: Option<ModuleName>,
    /// Print the circuit as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Language {
    /// One gate on each line
    Listing,
    /// A module with ports x and y
    Verilog,
    /// A bit-sliced function, mix(x, y)
    C,
    /// A bit-sliced function, mix(x)
    Rust,
    /// A bit-sliced function, mix(x)
    Python,
}

pub(super) fn depth(text: &str) -> std::result::Result<Depth, &'static str> {
    match text {
        "min" => Ok(Depth::Least),
        _ => text
            .parse()
            .map(Depth::AtMost)
            .or(Err("give a number of XOR levels, or min")),
    }
}

pub(crate) fn run(args: Args) -> Result {
    let language = if args.verilog {
        Language::Verilog
    } else {
        args.format
    };
    if args.top.is_some() && language != Language::Verilog {
        return Err(Error::usage("--top names a Verilog module").hint("add --format verilog"));
    }
    let top = args.top.clone();
    let top = top.unwrap_or_else(|| "mix".parse().expect("a legal name"));
    let top = top_name::unless_a_port(top, ["x", "y"].into_iter())?;
    let options = CircuitOptions {
        depth: args.depth.unwrap_or(Depth::Unbounded),
        effort: args.effort,
        seed: args.seed,
        front: args.front,
    };
    let parsed = args.input.read_any_shape()?;
    let output = args.output.open(&[&args.input.matrix])?;
    let stop = signals::stop_search_on_interrupt();
    let report = job::with_bar("searching", stop, |control| {
        matrix::circuit(&parsed, &options, control)
    })?;
    let text = match language {
        _ if args.json => serde_json::to_string_pretty(&report)? + "\n",
        Language::Listing => job::with_flags(&report.text()),
        Language::Verilog => report.source(&matrix::Language::Verilog(top)),
        Language::C => report.source(&matrix::Language::C),
        Language::Rust => report.source(&matrix::Language::Rust),
        Language::Python => report.source(&matrix::Language::Python),
    };
    output.write_and_commit(text.as_bytes())
}
