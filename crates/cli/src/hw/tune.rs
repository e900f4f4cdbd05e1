//! Several searches for a tuned core, and the choice among their results.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use hwmodel::cells::Library;
use hwmodel::cores::verify::Failure;
use hwmodel::cores::{Core, Direction};
use hwmodel::sim::Simulator;
use hwmodel::tuned::Design;
use rayon::prelude::*;

use super::mapping::{Mapping, Progress};

const CHECKED_BLOCKS: usize = 10_000;

/// What to search for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// What the core must do.
    pub direction: Direction,
    /// The length of each search: see [`Design::search`].
    pub effort: u32,
    /// The number of searches, whose seeds count up from that of `mapping`. There is at least one.
    pub tries: u16,
    /// How the designs are mapped to be ranked.
    pub mapping: Mapping,
    /// Whether to map the design of a single search too. Several are always mapped.
    pub always_maps: bool,
}

impl Settings {
    /// One search, with no mapping.
    pub fn new(direction: Direction, effort: u32) -> Settings {
        Settings {
            direction,
            effort,
            tries: 1,
            mapping: Mapping::default(),
            always_maps: false,
        }
    }
}

/// The best design found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// The design.
    pub design: Design,
    /// Its core, which has passed random traffic.
    pub core: Core,
    /// A line for each design that was mapped, best first: see [`Ranked`].
    pub ranking: Vec<String>,
}

/// The best design's core gave a wrong answer, which is a bug in the search.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{failure}")]
#[non_exhaustive]
pub struct WrongCore {
    /// What went wrong.
    pub failure: Box<Failure>,
    /// The command that repeats the search.
    pub command: String,
}

/// [Searches](search), [ranks](rank) the results on `library`, and checks the best.
///
/// `stage` is called with the name of each long piece of work, and returns its [`Progress`].
pub fn best<P: Fn(f64) + Sync>(
    settings: &Settings,
    library: &Library,
    stage: impl Fn(&str) -> P,
    stop: &AtomicBool,
) -> Result<Tuned, WrongCore> {
    let Settings {
        direction,
        effort,
        tries,
        mapping,
        always_maps,
    } = *settings;
    let seeds: Vec<u64> = (0..tries.max(1))
        .map(|offset| mapping.seed.wrapping_add(offset.into()))
        .collect();
    let designs = search(direction, effort, &seeds, &stage("annealing"), stop);
    let mut ranking = Vec::new();
    if tries > 1 || always_maps {
        ranking = rank(&designs, library, &mapping, &stage("mapping"), stop);
    }
    let design = ranking.first().map_or(&designs[0], |ranked| ranked.design);
    let core = design.core();
    let traffic = (core.recipe()).random_traffic(Simulator::new(core.netlist()), CHECKED_BLOCKS, 0);
    traffic.map_err(|failure| WrongCore {
        failure: failure.into(),
        command: design.command(),
    })?;
    Ok(Tuned {
        design: design.clone(),
        core,
        ranking: ranking.iter().map(Ranked::to_string).collect(),
    })
}

/// The result of [`Design::search`] for each of `seeds`, on all processors, best first by
/// [`Design::estimated_cost`]. Once `stop` is set, no search starts but the first.
pub fn search(
    direction: Direction,
    effort: u32,
    seeds: &[u64],
    progress: Progress,
    stop: &AtomicBool,
) -> Vec<Design> {
    let search = |&seed: &u64| {
        let mut reported = 0.0;
        let report = |done| {
            progress((done - std::mem::replace(&mut reported, done)) / seeds.len() as f64);
        };
        Design::search(direction, effort, seed, report, stop)
    };
    let wanted = seeds.par_iter().with_max_len(1);
    let wanted = wanted.filter(|&&seed| seed == seeds[0] || !stop.load(Ordering::Relaxed));
    let mut designs: Vec<Design> = wanted.map(search).collect();
    designs.sort_by_cached_key(Design::estimated_cost);
    designs
}

/// A design, and the figures of its core in cells. It prints as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ranked<'a> {
    /// The design.
    pub design: &'a Design,
    /// The area in gate equivalents.
    pub ge: f64,
    /// The shortest clock period.
    pub period_ns: f64,
    library: &'a str,
}

impl fmt::Display for Ranked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            design,
            ge,
            period_ns,
            library,
        } = self;
        write!(
            f,
            "{ge:.0} GE, {period_ns:.3} ns on {}: {}",
            // This line ends up in a comment of a design or of Verilog.
            library.escape_debug(),
            design.command()
        )
    }
}

/// Maps the core of each design, and sorts them by area × period, the least first. Those that
/// miss a period that `mapping` sets come last. Once `stop` is set, no further design is mapped.
pub fn rank<'a>(
    designs: &'a [Design],
    library: &'a Library,
    mapping: &Mapping,
    progress: Progress,
    stop: &AtomicBool,
) -> Vec<Ranked<'a>> {
    let measure = |design: &'a Design| {
        let core = design.core();
        let passes = mapping.passes_for(&core);
        let on_pass = || progress(1.0 / (passes * designs.len()) as f64);
        let mapped = (mapping.mapper(library, passes)).map_with_progress(core.netlist(), &on_pass);
        Ranked {
            design,
            ge: mapped.gate_equivalents(),
            period_ns: mapped.timing().period_ns,
            library: library.name(),
        }
    };
    let wanted = designs.par_iter().with_max_len(1);
    let wanted = wanted.filter(|_| !stop.load(Ordering::Relaxed));
    let mut ranked: Vec<_> = wanted.map(measure).collect();
    // A core that could run faster than the clock it is given gains nothing by that.
    let clock = |core: &Ranked| core.period_ns.max(mapping.period_ns.unwrap_or(0.0));
    let is_late = |core: &Ranked| {
        mapping
            .period_ns
            .is_some_and(|limit| core.period_ns > limit)
    };
    ranked.sort_by(|a, b| {
        let by_product = (a.ge * clock(a)).total_cmp(&(b.ge * clock(b)));
        is_late(a).cmp(&is_late(b)).then(by_product)
    });
    ranked
}
