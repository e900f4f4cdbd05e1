//! `hadamix hw report`.

mod figures;
mod plot;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use hwmodel::cells::{Goal, Library, Mapper, Performance};
use hwmodel::cores::{Arch, Core, Spec};

use super::mapping::MappingArgs;
use super::select::CoreArgs;
use crate::error::{Error, Result};
use crate::output::Output;
use crate::{print, progress};
use figures::{CoreFigures, MappedFigures, Report};

const BLOCKS: std::ops::RangeInclusive<i64> = Performance::MIN_BLOCKS as i64..=1_000_000;

/// Measure a core's gates, area, timing and power
#[derive(clap::Args)]
#[command(after_help = "\
Without --liberty the cells come from a small built-in generic library.

Examples:
  hadamix hw report --arch paper --direction both
  hadamix hw report --liberty cells.lib.gz --optimize area --json
  hadamix hw report --liberty cells.lib.gz --compare --plot area-latency.svg")]
pub(crate) struct Args {
    /// Tabulate every architecture, for both goals unless --optimize names one
    #[arg(long, conflicts_with = "arch")]
    compare: bool,
    /// Draw the comparison's area against latency in this SVG file
    #[arg(long, short_alias = 'o', value_name = "FILE", requires = "compare")]
    plot: Option<PathBuf>,
    /// Replace the plot if it exists
    #[arg(long, requires = "plot")]
    force: bool,
    /// The random blocks over which power is averaged [default: 32, or 16 with --compare]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(BLOCKS))]
    blocks: Option<u32>,
    #[command(flatten)]
    format: print::Format,
    #[command(flatten)]
    mapping: MappingArgs,
    #[command(flatten)]
    core: CoreArgs,
}

pub(crate) fn run(args: Args) -> Result {
    let specs = specs(&args)?;
    let plot = args
        .plot
        .as_deref()
        .map(|path| open_plot(path, &args))
        .transpose()?;
    let library = args.mapping.library()?;
    let cores = {
        let _spinner = progress::spinner("building");
        in_parallel(&specs, |spec| spec.build().map_err(Error::usage))?
    };
    let report = measure(&args, &library, &cores)?;
    if let Some(plot) = plot {
        plot.write_and_commit(plot::svg(&report)?)?;
    }
    args.format
        .report(&report, || match (args.compare, args.plot.is_some()) {
            (false, _) => text::one_core(&report),
            (true, true) => text::comparison(&report),
            (true, false) => {
                text::comparison(&report) + "Add --plot FILE.svg to draw area against latency."
            }
        })
}

/// The chosen core, or for a comparison each architecture that is built with its options.
fn specs(args: &Args) -> Result<Vec<Spec>> {
    let chosen = args.core.spec()?;
    if !args.compare {
        return Ok(vec![chosen]);
    }
    let specs = Arch::ALL.iter().filter_map(|&arch| {
        let mut spec = chosen;
        spec.arch = arch;
        let left_out = |reason: &_| print::warning(format!("leaving out {arch}: {reason}"));
        spec.check().inspect_err(left_out).is_ok().then_some(spec)
    });
    Ok(specs.collect())
}

fn open_plot(path: &Path, args: &Args) -> Result<Output> {
    if crate::input::names_stdin(path) {
        return Err(
            Error::usage("the table goes to standard output").hint("give --plot a file name")
        );
    }
    Output::open(Some(path), args.force, args.mapping.liberty().as_slice())
}

fn measure(args: &Args, library: &Library, cores: &[Core]) -> Result<Report> {
    let goals = match args.mapping.optimize {
        None if args.compare => Goal::ALL.to_vec(),
        goal => vec![goal.unwrap_or_default()],
    };
    let mut jobs: Vec<_> = (cores.iter())
        .flat_map(|core| goals.iter().map(move |&goal| (core, goal)))
        .collect();
    // The large cores go first, so that none is left to run alone at the end.
    let size = |core: &Core| core.netlist().nodes().len() as u64;
    jobs.sort_by_key(|job| std::cmp::Reverse(size(job.0)));
    // Every core gets the same treatment.
    let passes = args.mapping.passes_or(Mapper::default_passes(
        jobs.iter().map(|job| job.0.netlist()),
    ));
    let blocks = args.blocks.unwrap_or(if args.compare { 16 } else { 32 }) as usize;
    let seed = args.mapping.seed();

    // The bar counts in nodes visited; simulating a block takes about a tenth of a pass.
    let work = |core: &Core| size(core) * (10 * passes + blocks * figures::directions(core)) as u64;
    let bar = progress::steps(
        "mapping and simulating",
        jobs.iter().map(|job| work(job.0)).sum(),
    );
    let measured = in_parallel(&jobs, |&(core, goal)| {
        let mapper = args.mapping.mapper(library, goal, passes);
        let mapped = mapper.map_with_progress(core.netlist(), &|| bar.inc(10 * size(core)));
        let performance =
            Performance::measure(core.spec(), &mapped, blocks, seed, &|| bar.inc(size(core)))?;
        Ok(MappedFigures::new(core.spec(), goal, &mapped, &performance))
    })?;
    let mut figures: Vec<_> = cores.iter().map(CoreFigures::new).collect();
    for ((core, _), mapped) in jobs.iter().zip(measured) {
        let owner = figures
            .iter_mut()
            .find(|entry| entry.arch == core.spec().arch.name());
        owner.expect("each job has a core").mapped.push(mapped);
    }
    Ok(Report {
        library: library.name().into(),
        generic_library: args.mapping.liberty().is_none(),
        passes,
        seed,
        clock_gating: !args.mapping.no_clock_gating,
        power_blocks: blocks,
        cores: figures,
    })
}

/// The result of `work` for each of `items`, from as many threads as there are processors.
pub(super) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let queue = Mutex::new(items.iter().enumerate());
    let next = || queue.lock().ok()?.next();
    let worker = || -> Vec<_> {
        std::iter::from_fn(next)
            .map(|(index, item)| (index, work(item)))
            .collect()
    };
    let threads = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(items.len());
    let mut results = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = worker();
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    });
    results.sort_by_key(|entry| entry.0);
    results.into_iter().map(|entry| entry.1).collect()
}
