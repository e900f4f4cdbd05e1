//! `hadamix hw verify`.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use hadamix::rsp;
use hwmodel::cores::verify::{self, Failure, Traffic, Vector};
use hwmodel::cores::{Operation, Spec};
use hwmodel::sim::{Simulate, Simulator, Waveform};
use serde::Serialize;

use super::select::CoreArgs;
use crate::error::{About, Error, Result};
use crate::output::Output;
use crate::{print, progress};

/// Each record of a NIST Monte Carlo file for ECB chains this many blocks.
const MONTE_CARLO_PASSES: usize = 1000;

/// Run known answers and random blocks through a core's gates
///
/// The core starts from a random power-up state. The random blocks come with stalls, new keys,
/// changes of direction and resets, and are compared with the software cipher.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix hw verify --direction both
  hadamix hw verify --cipher scheme1 vectors/scheme1.rsp
  hadamix hw verify --random 0 --vcd aes.vcd")]
pub(crate) struct Args {
    /// NIST-style ECB response files; records for another key size or direction are skipped
    #[arg(value_name = "FILE.rsp")]
    files: Vec<PathBuf>,
    /// The least number of random blocks
    #[arg(long, value_name = "BLOCKS", default_value_t = 20_000)]
    random: usize,
    /// The seed of the power-up state and the random blocks
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write a waveform of the first of the 256 simulated copies
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Replace the waveform file if it exists
    #[arg(long, requires = "vcd")]
    force: bool,
    #[command(flatten)]
    format: print::Format,
    #[command(flatten)]
    core: CoreArgs,
}

/// Known answers from one source.
#[derive(Serialize)]
struct Answers {
    source: String,
    blocks: usize,
    skipped_records: usize,
    passed: bool,
    /// Each vector, and how to find it in the source.
    #[serde(skip)]
    vectors: (Vec<Vector>, Vec<String>),
    #[serde(skip)]
    passes: usize,
}

#[derive(Serialize)]
struct RandomReport {
    blocks: usize,
    cycles: usize,
    stalls: usize,
    key_changes: usize,
    direction_changes: usize,
    resets: usize,
}

#[derive(Serialize)]
struct Report {
    core: String,
    seed: u64,
    known_answers: Vec<Answers>,
    random: Option<RandomReport>,
    passed: bool,
    failure: Option<String>,
}

pub(crate) fn run(args: Args) -> Result {
    let spec = args.core.spec()?;
    let mut known_answers = vec![examples(&spec)];
    for path in &args.files {
        known_answers.push(read(&spec, path).about(path.display())?);
    }
    if args
        .vcd
        .as_ref()
        .is_some_and(|path| path.as_os_str() == "-")
    {
        return Err(Error::usage("the report already goes to standard output")
            .hint("give --vcd a file name"));
    }
    let inputs: Vec<&Path> = args.files.iter().map(PathBuf::as_path).collect();
    let vcd = args
        .vcd
        .as_deref()
        .map(|path| Output::open(Some(path), args.force, &inputs))
        .transpose()?;

    let core = args.core.build()?;
    let mut report = Report {
        core: spec.module_name(),
        seed: args.seed,
        known_answers,
        random: None,
        passed: false,
        failure: None,
    };
    let mut sim = Simulator::new(core.netlist());
    sim.power_up(args.seed);
    let outcome = match vcd {
        None => check(&spec, &mut sim, args.random, &mut report),
        // A failed run is when the waveform is wanted most, so it is kept either way.
        Some(file) => {
            let mut waveform = Waveform::new(core.netlist(), sim, BufWriter::new(file.file()))
                .about(file.name())?;
            let outcome = check(&spec, &mut waveform, args.random, &mut report);
            waveform.finish().about(file.name())?;
            file.commit()?;
            outcome
        }
    };
    (report.passed, report.failure) = (outcome.is_ok(), outcome.err());
    args.format.report(&report, || text(&report))?;
    let hint = "a response file must be in ECB mode and for the cipher that --cipher names; --vcd shows the signals";
    report
        .failure
        .map_or(Ok(()), |failure| Err(Error::failed(failure).hint(hint)))
}

fn examples(spec: &Spec) -> Answers {
    let vectors = Vector::examples(spec);
    let names = vectors
        .iter()
        .map(|_| "the block of FIPS-197 appendix C".into())
        .collect();
    Answers {
        source: "built-in example".into(),
        blocks: vectors.len(),
        skipped_records: 0,
        passed: false,
        vectors: (vectors, names),
        passes: 1,
    }
}

fn read(spec: &Spec, path: &Path) -> Result<Answers> {
    let file = rsp::read(path)?;
    let (mut vectors, mut skipped_records) = ((Vec::new(), Vec::new()), 0);
    for record in &file.records {
        let ((inputs, rest), (outputs, _)) =
            (record.input().as_chunks(), record.output().as_chunks());
        if record.iv.is_some()
            || record.rounds.is_some()
            || record.key_bits.is_some()
            || !rest.is_empty()
        {
            let message = format!(
                "{} is not for a 16-byte block cipher in ECB mode",
                record.name()
            );
            return Err(Error::failed(message)
                .hint("use an ECB file; `hadamix kat check` runs the others in software"));
        }
        let operation = match record.direction {
            hadamix::Direction::Encrypt => Operation::Encrypt,
            hadamix::Direction::Decrypt => Operation::Decrypt,
        };
        let blocks = inputs.iter().zip(outputs).map(|(&input, &output)| Vector {
            operation,
            key: record.key.clone(),
            input,
            output,
        });
        let before = vectors.0.len();
        vectors.extend(
            blocks
                .filter(|vector| vector.suits(spec))
                .map(|vector| (vector, record.name())),
        );
        skipped_records += usize::from(vectors.0.len() == before);
    }
    if vectors.0.is_empty() {
        let message = format!("none of its records suits {}", spec.module_name());
        return Err(Error::failed(message).hint(
            "match the file with --key-bits 128 or 256, and --direction both for decryption",
        ));
    }
    let passes = if file.is_monte_carlo() {
        MONTE_CARLO_PASSES
    } else {
        1
    };
    Ok(Answers {
        source: path.display().to_string(),
        blocks: passes * vectors.0.len(),
        skipped_records,
        passed: false,
        vectors,
        passes,
    })
}

/// Stops at the first failure, and describes it.
fn check(
    spec: &Spec,
    sim: &mut impl Simulate,
    random: usize,
    report: &mut Report,
) -> std::result::Result<(), String> {
    let _spinner = progress::spinner("simulating");
    for answers in &mut report.known_answers {
        let (vectors, names) = &answers.vectors;
        verify::chained_answers(spec, &mut *sim, vectors, answers.passes).map_err(|failure| {
            match failure {
                Failure::Mismatch {
                    index: Some(at), ..
                } => format!("{}: {}: {failure}", answers.source, names[at]),
                _ => format!("{}: {failure}", answers.source),
            }
        })?;
        answers.passed = true;
    }
    if random > 0 {
        let traffic = verify::random_traffic(spec, sim, random, report.seed);
        let Traffic {
            blocks,
            cycles,
            stalls,
            key_changes,
            direction_changes,
            resets,
            ..
        } = traffic.map_err(|failure| format!("random blocks: {failure}"))?;
        report.random = Some(RandomReport {
            blocks,
            cycles,
            stalls,
            key_changes,
            direction_changes,
            resets,
        });
    }
    Ok(())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn text(report: &Report) -> String {
    let mut lines = Vec::new();
    for answers in report.known_answers.iter().filter(|answers| answers.passed) {
        let skipped = match answers.skipped_records {
            0 => String::new(),
            count => format!(
                ", {} for another key size or direction skipped",
                counted(count, "record")
            ),
        };
        lines.push(format!(
            "{}: {} right{skipped}",
            answers.source,
            counted(answers.blocks, "block")
        ));
    }
    if let Some(random) = &report.random {
        let events = [
            (random.stalls, "stall"),
            (random.key_changes, "key change"),
            (random.direction_changes, "direction change"),
            (random.resets, "reset"),
        ];
        let events = events.map(|(count, noun)| counted(count, noun)).join(", ");
        lines.push(format!(
            "random, seed {}: {} right, with {events}",
            report.seed,
            counted(random.blocks, "block")
        ));
    }
    lines.push(format!(
        "{}: {}",
        report.core,
        if report.passed { "passed" } else { "FAILED" }
    ));
    lines.join("\n")
}
