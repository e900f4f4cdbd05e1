//! `hadamix hw tune`.

use hwmodel::cells::{Library, Mapper};
use hwmodel::cores::{Direction, verify};
use hwmodel::sim::Simulator;
use hwmodel::tuned::Design;
use hwmodel::verilog::ModuleName;

use super::mapping::MappingArgs;
use super::report::in_parallel;
use crate::choice::one_of;
use crate::error::{Error, Result};
use crate::output::OutputArgs;
use crate::progress;

const CHECKED_BLOCKS: usize = 10_000;
/// The steps of the progress bar for one search.
const TICKS: u64 = 1000;

/// Repeat or extend the search behind --arch tuned
///
/// Prints the design that it finds: a basis and the gates of a round. With --tries or a mapping
/// option, each result is mapped to cells, and the one with the most throughput per gate is printed,
/// with the ranking after it. The core is checked on random blocks first.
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
    let output = args.output.open(args.mapping.liberty().as_slice())?;
    let library = args.mapping.library()?;
    let designs = search(&args)?;
    let (best, ranking) = if args.tries > 1 || args.mapping.asks_for_mapping() {
        rank(&args.mapping, &library, &designs)?
    } else {
        (&designs[0], Vec::new())
    };

    let core = best.core();
    verify::random_traffic(
        core.spec(),
        Simulator::new(core.netlist()),
        CHECKED_BLOCKS,
        0,
    )
    .map_err(|failure| {
        Error::failed(failure).hint(format!("please report this bug, with: {}", best.command()))
    })?;
    let (mut text, comment) = if args.verilog {
        let top = args.top.unwrap_or_else(|| ModuleName::of(core.netlist()));
        (core.verilog(&top), "//")
    } else {
        (best.to_string(), "#")
    };
    text.extend(ranking.iter().map(|line| format!("{comment} {line}\n")));
    output.write_and_commit(text)
}

fn search(args: &Args) -> Result<Vec<Design>> {
    let seeds: Vec<u64> = (0..args.tries)
        .map(|offset| args.mapping.seed().wrapping_add(offset.into()))
        .collect();
    let bar = progress::steps("annealing", TICKS * u64::from(args.tries));
    in_parallel(&seeds, |&seed| {
        let mut shown = 0;
        Ok(Design::search(args.direction, args.effort, seed, |done| {
            let ticks = (done * TICKS as f64) as u64;
            bar.inc(ticks - std::mem::replace(&mut shown, ticks));
        }))
    })
}

/// The design with the least mapped area × period, and a line for each design, best first.
fn rank<'a>(
    mapping: &MappingArgs,
    library: &Library,
    designs: &'a [Design],
) -> Result<(&'a Design, Vec<String>)> {
    let _spinner = progress::spinner("mapping");
    let figures = in_parallel(designs, |design| {
        let core = design.core();
        let passes = mapping.passes_or(Mapper::default_passes([core.netlist()]));
        let mapped = mapping
            .mapper(library, mapping.optimize.unwrap_or_default(), passes)
            .map(core.netlist());
        let (ge, ns) = (mapped.gate_equivalents(), mapped.timing().period_ns);
        Ok((
            ge * ns,
            format!(
                "{ge:.0} GE, {ns:.3} ns on {}: {}",
                library.name(),
                design.command()
            ),
        ))
    })?;
    let mut ranked: Vec<_> = designs.iter().zip(figures).collect();
    ranked.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
    Ok((
        ranked[0].0,
        ranked.into_iter().map(|(_, (_, line))| line).collect(),
    ))
}
