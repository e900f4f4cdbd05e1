//! The options that say how a core is mapped to a cell library.

use std::io::Read;
use std::path::{Path, PathBuf};

use hadamix::hw::Mapping;
use hwmodel::cells::{Goal, LibertyReader, Library, LibraryError};

use super::boundary::{self, BoundaryArgs};
use crate::choice::one_of;
use crate::error::{About, Error, Result};
use crate::input::Input;
use crate::output::Outputs;
use crate::{print, progress};

/// The largest Liberty file that is read, in MiB.
const FILE_LIMIT: u64 = 1024;
/// The most faulty cells that each get a warning.
const MAX_WARNINGS: usize = 3;
const MAX_PASSES: i64 = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Cell library")]
pub(super) struct MappingArgs {
    /// Map to the cells of this Liberty file, plain or gzipped; repeat it for a library in several files
    #[arg(long, value_name = "FILE")]
    liberty: Vec<PathBuf>,
    /// Leave out the cells whose names match this, with * and ?; may be repeated
    #[arg(long, value_name = "PATTERN", requires = "liberty")]
    dont_use: Vec<String>,
    /// Estimate wires by this model of the library [default: the one that it selects for the core's area, or its default]
    #[arg(long, value_name = "MODEL", requires = "liberty")]
    wire_load: Option<String>,
    /// The least area, or the least area × clock period [default: speed, or area with --period]
    #[arg(long, value_name = "GOAL", value_parser = one_of(Goal::ALL, Goal::name))]
    pub(super) optimize: Option<Goal>,
    /// Passes of the search; more take longer and gain a little [default: by the core's size]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_PASSES))]
    passes: Option<u32>,
    /// The seed of the search, and of random blocks [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Hold registers with multiplexers, even if the library has a clock gate
    #[arg(long)]
    no_clock_gating: bool,
    #[command(flatten)]
    pub(super) boundary: Box<BoundaryArgs>,
}

impl MappingArgs {
    pub(super) fn liberty(&self) -> Vec<&Path> {
        self.liberty.iter().map(PathBuf::as_path).collect()
    }

    /// Whether an option of the search itself was given.
    pub(super) fn is_adjusted(&self) -> bool {
        self.optimize.is_some()
            || self.passes.is_some()
            || self.seed.is_some()
            || self.no_clock_gating
    }

    /// Whether any option but `--seed` was given.
    pub(super) fn asks_for_mapping(&self) -> bool {
        !self.liberty.is_empty()
            || self.optimize.is_some()
            || self.passes.is_some()
            || self.no_clock_gating
            || self.boundary.is_given()
    }

    /// The library in the files, or the built-in one, with the boundary that the options give. It is
    /// an error if one of the `outputs` is a file that the library includes.
    pub(super) fn library(&self, outputs: &mut Outputs) -> Result<Library> {
        let mut library = self.cells(outputs)?;
        (self.boundary.surroundings().set_in(&mut library)).map_err(boundary::explain)?;
        Ok(library)
    }

    fn cells(&self, outputs: &mut Outputs) -> Result<Library> {
        if self.liberty.is_empty() {
            return Ok(Library::generic());
        }
        let spinner = progress::spinner("reading the library");
        let patterns = self.dont_use.iter();
        let mut reader = patterns.fold(LibertyReader::new(), |reader, name| reader.dont_use(name));
        if let Some(name) = &self.wire_load {
            reader = reader.wire_load(name);
        }
        let mut names = Vec::new();
        for path in &self.liberty {
            let (name, contents) = read(path)?;
            reader
                .add(contents, path)
                .map_err(|error| explain(error).about(&name))?;
            names.push(name);
        }
        drop(spinner);
        let included = reader.included_files().iter().map(PathBuf::as_path);
        outputs.add_inputs(&included.collect::<Vec<_>>())?;
        for pattern in reader.unmatched_patterns() {
            print::warning(format_args!(
                "--dont-use {pattern:?} matches no cell's whole name"
            ));
        }
        let library = reader
            .finish()
            .map_err(|error| explain(error).about(names.join(", ")))?;
        let mut faulty = library.passed_over().iter().filter(|cell| cell.is_faulty());
        for cell in faulty.by_ref().take(MAX_WARNINGS) {
            print::warning(format_args!("passing over {}", cell.reason()));
        }
        if let more @ 1.. = faulty.count() {
            print::warning(format_args!(
                "and {more} more faulty cells, which `hw report --json` lists"
            ));
        }
        Ok(library)
    }

    pub(super) fn settings(&self) -> Mapping {
        let mut mapping = Mapping::aiming_at(self.optimize, self.boundary.period);
        mapping.passes = self.passes.map(|passes| passes as usize);
        mapping.seed = self.seed.unwrap_or(mapping.seed);
        mapping.clock_gating = !self.no_clock_gating;
        mapping
    }

    /// Warns if the netlist called `name` misses the period or breaks design rules.
    pub(super) fn warn_of_shortfalls(&self, name: &str, period_ns: f64, rule_violations: usize) {
        if let Some(wanted) = self.boundary.period.filter(|&wanted| period_ns > wanted) {
            print::warning(format_args!(
                "{name} misses --period {wanted}: the shortest found is {period_ns:.4} ns"
            ));
        }
        if rule_violations > 0 {
            print::warning(format_args!(
                "{name} breaks max_transition, max_fanout or max_capacitance on {rule_violations} of its nets"
            ));
        }
    }
}

/// A file's name and contents.
fn read(path: &Path) -> Result<(String, Vec<u8>)> {
    let Input { file, name } = Input::open(Some(path))?;
    let (mut file, mut bytes) = (file.take(FILE_LIMIT << 20), Vec::new());
    file.read_to_end(&mut bytes).about(&name)?;
    if file.limit() == 0 {
        let error = Error::failed(format!("it is larger than {FILE_LIMIT} MiB"));
        return Err(error
            .about(name)
            .hint("use the library's NLDM view, which is smaller"));
    }
    bytes.shrink_to_fit();
    Ok((name, bytes))
}

fn explain(error: LibraryError) -> Error {
    let hint = match error {
        LibraryError::DuplicateCell(_) => {
            "give each file once, or leave the cell out with --dont-use"
        }
        LibraryError::MissingCell(_) => {
            "repeat --liberty for each file of a library that has several"
        }
        LibraryError::NoSuchWireLoad(_) => {
            "--wire-load takes the name of a wire_load or wire_load_table group"
        }
        LibraryError::Invalid { .. } => return Error::failed(error),
        _ => "--liberty takes a whole standard-cell library as Liberty text (.lib or .lib.gz)",
    };
    Error::failed(error).hint(hint)
}
