//! `hadamix hw export`.

use std::path::PathBuf;

use hwmodel::cores::verify::Vector;
use hwmodel::verilog::ModuleName;

use super::select::CoreArgs;
use crate::error::{Error, Result};
use crate::output::{Output, OutputArgs};

const RANDOM_VECTORS: usize = 30;

/// Write a core as Verilog-2001
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix hw export --direction both --top aes -o aes.v
  hadamix hw export --arch paper --top aes -o aes.v --testbench aes_tb.v")]
pub(crate) struct Args {
    /// The name of the top module [default: such as aes128_paper_enc]
    #[arg(long, value_name = "NAME")]
    top: Option<ModuleName>,
    /// Also write a self-checking testbench, the module NAME_tb, to this file
    #[arg(long, value_name = "FILE")]
    testbench: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    core: CoreArgs,
}

pub(crate) fn run(args: Args) -> Result {
    let spec = args.core.spec()?;
    if args.testbench.is_some() && resolved(&args.testbench) == resolved(&args.output.output) {
        return Err(
            Error::usage("the core and the testbench would go to the same file")
                .hint("give -o and --testbench different names"),
        );
    }
    let output = args.output.open(&[])?;
    let testbench = args
        .testbench
        .as_deref()
        .map(|path| Output::open(Some(path), args.output.force, &[]))
        .transpose()?;

    let core = args.core.build()?;
    let top = args.top.unwrap_or_else(|| ModuleName::of(core.netlist()));
    output.write_and_commit(core.verilog(&top))?;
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
