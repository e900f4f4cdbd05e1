//! `hadamix hw export`.

use std::path::PathBuf;

use hwmodel::cells::{Library, MappedNetlist, MappedSimulator, Mapper};
use hwmodel::cores::Core;
use hwmodel::cores::verify::{self, Vector};
use hwmodel::verilog::ModuleName;

use super::mapping::MappingArgs;
use super::select::CoreArgs;
use crate::error::{About, Error, Result};
use crate::output::{Output, OutputArgs};
use crate::progress;

const RANDOM_VECTORS: usize = 30;
/// The random blocks that a mapped netlist must get right before it is written.
const CHECKED_BLOCKS: usize = 1024;

/// Write a core as Verilog-2001
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix hw export --direction both --top aes -o aes.v
  hadamix hw export --arch paper --top aes -o aes.v --testbench aes_tb.v
  hadamix hw export --liberty cells.lib.gz --top aes -o aes_mapped.v")]
pub(crate) struct Args {
    /// The name of the top module [default: such as aes128_paper_enc]
    #[arg(long, value_name = "NAME")]
    top: Option<ModuleName>,
    /// Also write a self-checking testbench, the module NAME_tb, to this file
    #[arg(long, value_name = "FILE")]
    testbench: Option<PathBuf>,
    /// Also write simulation models of the library's cells to this file
    #[arg(long, value_name = "FILE", requires = "liberty")]
    cell_models: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    mapping: MappingArgs,
    #[command(flatten)]
    core: CoreArgs,
}

pub(crate) fn run(args: Args) -> Result {
    let spec = args.core.spec()?;
    check_usage(&args)?;
    let liberty = args.mapping.liberty();
    let output = args.output.open(liberty.as_slice())?;
    let open = |path: &Option<PathBuf>| {
        let open = |path| Output::open(Some(path), args.output.force, liberty.as_slice());
        path.as_deref().map(open).transpose()
    };
    let (testbench, cell_models) = (open(&args.testbench)?, open(&args.cell_models)?);
    let library = liberty.map(|_| args.mapping.library()).transpose()?;

    let core = args.core.build()?;
    let top = args.top.unwrap_or_else(|| ModuleName::of(core.netlist()));
    if let Some(library) = &library {
        let (mapped, settings) = map(&core, library, &args.mapping)?;
        output.write_and_commit(format!(
            "{}\n{settings}\n{}",
            core.header(),
            mapped.verilog(&top)
        ))?;
        if let Some(cell_models) = cell_models {
            cell_models.write_and_commit(mapped.cell_models())?;
        }
    } else {
        output.write_and_commit(core.verilog(&top))?;
    }
    if let Some(testbench) = testbench {
        let vectors = [
            Vector::examples(&spec),
            Vector::random(&spec, RANDOM_VECTORS, 0),
        ]
        .concat();
        testbench.write_and_commit(core.testbench(&top, &vectors)?)?;
    }
    Ok(())
}

fn check_usage(args: &Args) -> Result {
    if args.mapping.is_adjusted() && args.mapping.liberty().is_none() {
        return Err(Error::usage("--optimize, --passes, --seed and --no-clock-gating apply only to a netlist of library cells")
            .hint("add --liberty FILE"));
    }
    let mut files = vec![("-o", resolved(&args.output.output))];
    for (option, path) in [
        ("--testbench", &args.testbench),
        ("--cell-models", &args.cell_models),
    ] {
        if path.is_none() {
            continue;
        }
        let file = resolved(path);
        if let Some((other, _)) = files.iter().find(|entry| entry.1 == file) {
            return Err(Error::usage("two outputs would go to the same file")
                .hint(format!("give {other} and {option} different names")));
        }
        files.push((option, file));
    }
    Ok(())
}

/// The core in library cells, checked against the software, and a comment on how it was made.
fn map<'a>(
    core: &Core,
    library: &'a Library,
    args: &MappingArgs,
) -> Result<(MappedNetlist<'a>, String)> {
    let (goal, seed) = (args.optimize.unwrap_or_default(), args.seed());
    let passes = args.passes_or(Mapper::default_passes([core.netlist()]));
    let bar = progress::steps("mapping", passes as u64);
    let mapped = args
        .mapper(library, goal, passes)
        .map_with_progress(core.netlist(), &|| bar.inc(1));
    verify::random_traffic(
        core.spec(),
        MappedSimulator::new(&mapped),
        CHECKED_BLOCKS,
        seed,
    )
    .about("the mapped netlist")?;
    let gating = if args.no_clock_gating {
        " --no-clock-gating"
    } else {
        ""
    };
    let settings = format!(
        "// Mapped with: --liberty FILE --optimize {goal} --passes {passes} --seed {seed}{gating}"
    );
    Ok((mapped, settings))
}

/// One spelling for a file that may not exist yet. `None` is standard output.
fn resolved(path: &Option<PathBuf>) -> Option<PathBuf> {
    let path = path.as_ref().filter(|path| path.as_os_str() != "-")?;
    let in_real_folder = || {
        let absolute = std::path::absolute(path).ok()?;
        Some(
            absolute
                .parent()?
                .canonicalize()
                .ok()?
                .join(absolute.file_name()?),
        )
    };
    Some(
        path.canonicalize()
            .ok()
            .or_else(in_real_folder)
            .unwrap_or_else(|| path.clone()),
    )
}
