//! Checks a core's masking, by the methods of [`hwmodel::leakage`].

mod figures;

use hwmodel::cells::{Library, MappedNetlist};
use hwmodel::cores::Core;
use hwmodel::leakage::{CheckError, Checker, Experiment, Masking, Sampling, Secret, sample_power};
use hwmodel::netlist::Netlist;
use hwmodel::view::View;

use super::Mapping;
pub use figures::{
    GadgetFigures, LeakFigures, OrderFigures, PowerFigures, ProbeFigures, ProofFigures, Report,
    SampleFigures,
};

/// One of the checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Test {
    /// Each gadget is PINI, and the rest of the core keeps the shares apart.
    Proof,
    /// Fixed against random data, and then key, on every probe of the core.
    Probes,
    /// The same on pairs of probes of one S-box. Only three shares resist those, so only they take it.
    Pairs,
    /// Welch's t on the simulated power of the core, and of one S-box.
    Power,
}

impl Test {
    /// Every test, in the order in which they run.
    pub const ALL: &[Test] = &[Test::Proof, Test::Probes, Test::Pairs, Test::Power];

    /// `proof`, `probes`, `pairs` or `power`.
    pub const fn name(self) -> &'static str {
        match self {
            Test::Proof => "proof",
            Test::Probes => "probes",
            Test::Pairs => "pairs",
            Test::Power => "power",
        }
    }

    /// Whether a core of `shares` shares takes this test.
    pub fn suits(self, shares: usize) -> bool {
        self != Test::Pairs || shares > 2
    }
}

/// Which tests to make, and how large. By default they are those of `hadamix hw leakage`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The tests. Any that does not [suit](Test::suits) the core is left out.
    pub tests: Vec<Test>,
    /// The runs of each experiment on probes.
    pub runs: u32,
    /// The power traces of the core.
    pub traces: u32,
    /// The power traces of the S-box.
    pub sbox_traces: u32,
    /// How to map the core. Its seed is also that of the runs and traces.
    pub mapping: Mapping,
    /// Whether every test reads the cells. Otherwise only that of the power does.
    pub on_cells: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tests: Test::ALL.to_vec(),
            runs: 1_000_000,
            traces: 1024,
            sbox_traces: 50_000,
            mapping: Mapping::default(),
            on_cells: false,
        }
    }
}

impl Settings {
    /// What the proof and the probes read.
    fn view<'a>(&self, netlist: &'a Netlist, cells: Option<&MappedNetlist<'_>>) -> View<'a> {
        match cells {
            Some(cells) if self.on_cells => cells.view(),
            _ => netlist.view(),
        }
    }
}

/// Makes the tests of `settings` on `core`, with the cells of `library` where cells are needed.
///
/// `stage` is called with the name of each long piece of work, and returns its
/// [`Progress`](super::Progress).
///
/// # Errors
///
/// If a test could not be made. A leak is no error: see [`Report::passed`].
pub fn check<P: Fn(f64) + Sync>(
    core: &Core,
    library: &Library,
    settings: &Settings,
    stage: impl Fn(&str) -> P,
) -> Result<Report, CheckError> {
    let (protocol, seed) = (core.protocol(), settings.mapping.seed);
    let wants = |test: Test| settings.tests.contains(&test) && test.suits(protocol.shares());
    let needs_cells = settings.on_cells || wants(Test::Power);
    let map = |netlist: &Netlist| {
        let (progress, passes) = (stage("mapping"), settings.mapping.passes_for(core));
        let mapper = settings.mapping.mapper(library, passes);
        mapper.map_with_progress(netlist, &|| progress(1.0 / passes as f64))
    };
    let sampling = |runs| Sampling::new(runs).seed(seed);

    let mut report = Report::new(core, needs_cells.then_some(library), settings);
    let (masking, cells) = (protocol.masking(), needs_cells.then(|| map(core.netlist())));
    let view = settings.view(core.netlist(), cells.as_ref());
    let checker = Checker::new(&view, &masking)?;
    report.proof = wants(Test::Proof).then(|| checker.structure().into());
    for &secret in Secret::ALL.iter().filter(|_| wants(Test::Probes)) {
        let progress = stage(&format!("probes, fixed against random {}", secret.name()));
        let experiment = core.probe_experiment(secret);
        let sampling = sampling(settings.runs).on_progress(&progress);
        let found = checker.sample_probes(&experiment, &sampling)?;
        (report.probes).push(SampleFigures::new(secret, &experiment, found));
    }

    let (sbox_masking, sbox_experiment) = protocol.sbox_experiment();
    let sbox = (core.recipe().masked_sbox()).filter(|_| wants(Test::Pairs) || wants(Test::Power));
    let sbox_cells = sbox.as_ref().filter(|_| needs_cells).map(map);
    if let Some(sbox) = sbox.as_ref().filter(|_| wants(Test::Pairs)) {
        let view = settings.view(sbox, sbox_cells.as_ref());
        let progress = stage("pairs of probes");
        let sampling = sampling(settings.runs).on_progress(&progress);
        let checker = Checker::new(&view, &sbox_masking)?;
        let found = checker.sample_probe_pairs(&sbox_experiment, &sampling)?;
        report.pairs = Some(SampleFigures::new(Secret::Data, &sbox_experiment, found));
    }

    let mut power = |circuit, cells, masking: &Masking, experiment: &Experiment, traces| {
        let progress = stage(&format!("power of the {circuit}"));
        let sampling = sampling(traces).on_progress(&progress);
        let found = sample_power(cells, masking, experiment, &sampling)?;
        (report.power).push(PowerFigures::new(circuit, protocol.shares(), found));
        Ok::<(), CheckError>(())
    };
    if let Some(cells) = cells.as_ref().filter(|_| wants(Test::Power)) {
        power(
            "core",
            cells,
            &masking,
            &core.power_experiment(),
            settings.traces,
        )?;
    }
    if let Some(cells) = sbox_cells.as_ref().filter(|_| wants(Test::Power)) {
        power(
            "S-box",
            cells,
            &sbox_masking,
            &sbox_experiment,
            settings.sbox_traces,
        )?;
    }
    Ok(report.judged())
}
