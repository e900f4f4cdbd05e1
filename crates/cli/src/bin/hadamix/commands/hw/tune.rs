//! `hadamix hw tune`.

use hadamix::hw::export::Export;
use hadamix::hw::tune;
use hwmodel::cores::{Arch, Direction, Spec};
use hwmodel::verilog::ModuleName;

use super::export::explain;
use super::mapping::MappingArgs;
use crate::choice::one_of;
use crate::error::{Error, Result};
use crate::output::{OutputArgs, Outputs};
use crate::{progress, signals};

/// Repeat or extend the search behind --arch tuned
///
/// Prints the design that it finds: a basis and the gates of a round. With --tries or a mapping
/// option, each result is mapped to cells, and the one with the most throughput per gate is printed,
/// with the ranking after it. The core is checked on random blocks first. The search is for AES's
/// matrix alone. Ctrl-C ends it with the best design so far.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix hw tune --direction both --effort 10 --seed 7
  hadamix hw tune --tries 4 --liberty cells.lib.gz --verilog --top aes -o aes.v")]
pub(crate) struct Args {
    /// Encrypt only, or also decrypt
    #[arg(long, default_value = "enc", value_parser = one_of(Direction::ALL, Direction::name))]
    direction: Direction,
    /// How long each search runs; a unit takes one to two seconds
    #[arg(long, value_name = "N", default_value_t = 60)]
    effort: u32,
    /// Search from this many seeds, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    tries: u16,
    /// Print the whole core as Verilog, not the design
    #[arg(long)]
    verilog: bool,
    /// The name of the top module [default: such as aes128_tuned_enc]
    #[arg(long, value_name = "NAME", requires = "verilog")]
    top: Option<ModuleName>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    mapping: MappingArgs,
}

pub(crate) fn run(args: Args) -> Result {
    let recipe = Spec::new(Arch::Tuned, args.direction).into();
    let export = Export::bare(&recipe, args.top).map_err(|error| explain(error, &recipe))?;
    let mut outputs = Outputs::new(args.output.force, &args.mapping.liberty());
    let output = outputs.open("-o", args.output.path())?;
    let library = args.mapping.library(&mut outputs)?;
    let mut settings = tune::Settings::new(args.direction, args.effort);
    settings.tries = args.tries;
    settings.mapping = args.mapping.settings();
    settings.always_maps = args.mapping.asks_for_mapping();
    let stop = signals::stop_search_on_interrupt();
    let best = tune::best(&settings, &library, progress::fractions, &stop).map_err(|error| {
        Error::failed(&error).hint(format!("please report this bug, with: {}", error.command))
    })?;
    let (mut text, comment) = match args.verilog {
        true => (export.gates(&best.core), "//"),
        false => (best.design.to_string(), "#"),
    };
    text.extend(
        best.ranking
            .iter()
            .map(|line| format!("{comment} {line}\n")),
    );
    output.write_and_commit(text)
}
