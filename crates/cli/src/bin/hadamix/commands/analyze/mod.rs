//! `hadamix analyze`.

mod referee;
mod report;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use hadamix::CipherName;
use hadamix::heat_map::HeatMap;
use hadamix_gf256::LinearLayer;
use hadamix_workbench::aes::Rounds;

use crate::cipher_args::cipher_name;
use crate::error::{Error, Result};
use crate::matrices::{GivenLayer, LayerArgs};
use crate::output::Output;
use crate::print::TableFormat;
use crate::{print, progress};
use report::Report;

/// Show how a cipher spreads a difference: dependence, trails, symmetries, distinguishers and avalanche
///
/// Every round analysed has its matrix, like every round of the AES family but the last. Only the
/// impossible differential and the integral end with a round that has none.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix analyze --cipher scheme2
  hadamix analyze --matrix khazad --no-shift-rows --json
  hadamix analyze --matrix bits.txt --word-bits 8 --rounds 8 --format latex
  hadamix analyze --cipher falcon --rounds 4 --heat-map falcon.png")]
pub(crate) struct Args {
    /// A built-in cipher
    #[arg(long, value_parser = cipher_name(), required_unless_present = "matrix", conflicts_with_all = LayerArgs::IDS)]
    cipher: Option<CipherName>,
    #[command(flatten)]
    layer: LayerArgs,
    /// Report on rounds 1 to N: at most 14, or 20 for FALCON
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=20))]
    rounds: u8,
    /// The random keys and blocks over which the avalanche is measured
    #[arg(long, value_name = "N", default_value = "4096")]
    samples: NonZeroU32,
    /// The seed of those keys and blocks
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Draw the avalanche in this .svg or .png file
    #[arg(short = 'o', long, value_name = "FILE")]
    heat_map: Option<PathBuf>,
    /// Replace the heat map's file if it exists
    #[arg(long, requires = "heat_map")]
    force: bool,
    /// How to print the report
    #[arg(long = "format", value_name = "FORMAT", value_enum, default_value_t = TableFormat::Text, conflicts_with = "json")]
    table: TableFormat,
    #[command(flatten)]
    format: print::Format,
}

pub(crate) fn run(args: Args) -> Result {
    let inputs: Vec<&Path> = args.layer.source().into_iter().collect();
    let heat_map = match args.heat_map.as_deref() {
        Some(path) => Some((
            encoder(path)?,
            Output::open(Some(path), args.force, &inputs)?,
        )),
        None => None,
    };
    let report = analyze(&args)?;
    // The report comes first, so that a failure to print it replaces no file.
    args.format.report(&report.to_json(), || {
        args.table.render(&report.to_table(), || report.to_text())
    })?;
    if let Some((encode, output)) = heat_map {
        let title = format!("Avalanche of {}, {} samples", report.name, args.samples);
        output.write_and_commit(encode(&HeatMap::new(&title, &report.avalanche)))?;
    }
    Ok(())
}

fn encoder(path: &Path) -> Result<fn(&HeatMap) -> Vec<u8>> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("svg") => Ok(|map| map.to_svg().into_bytes()),
        Some("png") => Ok(HeatMap::to_png),
        _ => Err(
            Error::usage("the heat map's format is not clear from its name")
                .about(path.display())
                .hint("end the name in .svg or .png"),
        ),
    }
}

fn analyze(args: &Args) -> Result<Report> {
    let given = args.layer.read_with(LinearLayer::of_any_column)?;
    let word_bits = given.as_ref().and_then(|given| given.word_bits);
    if let Some(bits) = word_bits.filter(|&bits| bits != 8) {
        return Err(Error::usage(format_args!(
            "the matrix acts on words of {bits} bits, and the analysis counts active bytes"
        ))
        .hint("to analyse it between AES's S-boxes on bytes, pass --word-bits 8"));
    }
    let (name, layer) = match (&given, args.cipher) {
        (Some(GivenLayer { layer, .. }), _) => {
            let n = layer.column_bytes();
            let rounds = Rounds::from(layer.clone());
            (format!("AES with a {n}x{n} matrix"), Some(rounds))
        }
        (None, Some(CipherName::Aes(scheme))) => (scheme.name().to_owned(), Some(scheme.into())),
        (None, Some(name @ CipherName::Falcon)) => (name.to_string(), None),
        (None, _) => return Err(Error::usage("give --cipher or --matrix")),
    };
    let count = args.rounds.into();
    if layer.is_some() && count > Rounds::MAX_MEASURED {
        let most = Rounds::MAX_MEASURED;
        let error = Error::usage(format_args!("the AES family has at most {most} rounds"));
        return Err(error.hint("lower --rounds"));
    }
    let _spinner = progress::spinner("analysing");
    Ok(match layer {
        Some(rounds) => {
            Report::of_aes(name, &rounds, count, args.samples, args.seed)?.of_layer(given)
        }
        None => Report::of_falcon(name, count, args.samples, args.seed),
    })
}
