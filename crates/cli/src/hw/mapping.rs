//! How cores are mapped to a library, and a mapped core that has been checked.

use std::fmt;

use hwmodel::cells::{Boundary, Goal, Library, MappedNetlist, MappedSimulator, Mapper};
use hwmodel::cores::Core;
use hwmodel::cores::verify::Failure;
use hwmodel::verilog::ModuleName;
use serde::Serialize;

/// The random blocks that a mapped netlist must get right.
const CHECKED_BLOCKS: usize = 1024;

/// Is called, from any thread, with each fraction of the work as it is done. They add up to about 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// The settings of the mapper. By default it is as [`Mapper::new`] makes it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mapping {
    /// What to strive for.
    pub goal: Goal,
    /// A clock period to meet: see [`Mapper::period_ns`].
    pub period_ns: Option<f64>,
    /// The passes of the search, or `None` for as many as suit each core's size.
    pub passes: Option<usize>,
    /// The seed of the search, and of random blocks.
    pub seed: u64,
    /// Whether the library's clock gate may be used.
    pub clock_gating: bool,
}

impl Default for Mapping {
    fn default() -> Self {
        Self {
            goal: Goal::default(),
            period_ns: None,
            passes: None,
            seed: 0,
            clock_gating: true,
        }
    }
}

impl Mapping {
    /// The settings for a goal and a clock period, if either is given. With a period alone, the goal
    /// is the least area that meets it.
    pub fn aiming_at(goal: Option<Goal>, period_ns: Option<f64>) -> Mapping {
        let goal = goal.or(period_ns.map(|_| Goal::Area)).unwrap_or_default();
        Mapping {
            goal,
            period_ns,
            ..Mapping::default()
        }
    }

    /// `core` in the cells of `library`, and its Verilog under a header that says how it was made.
    ///
    /// # Errors
    ///
    /// If the cells get a random block wrong or break the masking, which is a bug in the mapper or the
    /// library's reader.
    pub fn export<'a>(
        &self,
        core: &Core,
        library: &'a Library,
        top: &ModuleName,
        progress: Progress,
    ) -> Result<(MappedNetlist<'a>, String), Failure> {
        // The first pass of a large core takes seconds.
        progress(0.0);
        let passes = self.passes_for(core);
        let mapper = self.mapper(library, passes);
        let mapped = mapper.map_with_progress(core.netlist(), &|| progress(1.0 / passes as f64));
        core.protocol().check_masking(&mapped)?;
        core.recipe()
            .random_traffic(MappedSimulator::new(&mapped), CHECKED_BLOCKS, self.seed)?;
        // A line break in the name would end the comment.
        let wires = |name: &str| format!("// Wire-load model: {}\n", name.escape_default());
        let wires = mapped.wire_load_model().map(wires).unwrap_or_default();
        let verilog = format!(
            "{}\n// Mapped with: --liberty FILE --optimize {} {}\n//   {}\n{wires}{}",
            core.header(),
            self.goal,
            self.options(Some(passes)),
            BoundaryFigures::of(library),
            mapped.verilog(top)
        );
        Ok((mapped, verilog))
    }

    /// The options, but for the goal, that repeat a mapping of `passes` passes, or of each core's own.
    pub(super) fn options(&self, passes: Option<usize>) -> String {
        let passes = passes.map_or(String::new(), |passes| format!("--passes {passes} "));
        let mut options = format!("{passes}--seed {}", self.seed);
        if !self.clock_gating {
            options += " --no-clock-gating";
        }
        options.extend(self.period_ns.map(|ns| format!(" --period {ns}")));
        options
    }

    pub(super) fn passes_for(&self, core: &Core) -> usize {
        let default = || Mapper::default_passes(core.netlist());
        self.passes.unwrap_or_else(default)
    }

    pub(super) fn mapper<'a>(&self, library: &'a Library, passes: usize) -> Mapper<'a> {
        let mapper = Mapper::new(library).goal(self.goal).passes(passes);
        let mapper = mapper.seed(self.seed).clock_gating(self.clock_gating);
        self.period_ns.map_or(mapper, |ns| mapper.period_ns(ns))
    }
}

/// The design around a core: see [`Boundary`]. It prints as the options that give it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BoundaryFigures {
    /// The cell that drives each input, unless they are ideal.
    pub driving_cell: Option<String>,
    /// When an unloaded input changes.
    pub input_delay_ns: f64,
    /// The load on each output.
    pub output_load_ff: f64,
    /// How long before the next edge an output must be ready.
    pub output_delay_ns: f64,
    #[serde(skip)]
    is_ideal: bool,
}

impl BoundaryFigures {
    pub(super) fn of(library: &Library) -> Self {
        let boundary = library.boundary();
        Self {
            driving_cell: boundary.driving_cell.clone(),
            input_delay_ns: boundary.input_delay_ns,
            output_load_ff: boundary.output_load_ff,
            output_delay_ns: boundary.output_delay_ns,
            is_ideal: *boundary == Boundary::IDEAL,
        }
    }
}

impl fmt::Display for BoundaryFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_ideal {
            return f.write_str("--ideal-io");
        }
        if let Some(cell) = &self.driving_cell {
            // This ends up in a comment of the Verilog, which a line break would end.
            write!(f, "--driving-cell {} ", cell.escape_default())?;
        }
        write!(
            f,
            "--input-delay {} --output-load {} --output-delay {}",
            self.input_delay_ns, self.output_load_ff, self.output_delay_ns
        )
    }
}
