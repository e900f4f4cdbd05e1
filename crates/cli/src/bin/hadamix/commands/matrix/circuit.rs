//! `hadamix matrix circuit`.

use hadamix_workbench::matrices::DynMatrix;
use hwmodel::verilog::{self, ModuleName};
use hwmodel::xor::{self, BitMatrix, Depth, Optimizer, Program};
use serde_json::{Value, json};

use super::source;
use crate::commands::top_name;
use crate::error::{Error, Result};
use crate::matrices::MatrixArgs;
use crate::matrices::text::short_form;
use crate::output::OutputArgs;
use crate::{progress, signals};

/// Find a small circuit of two-input XORs that multiplies by a matrix
///
/// Over GF(2^m), bit b of word w is signal m*w + b, and bit 0 is the least significant. Every
/// circuit is proved equal to the matrix before it is printed, and the same arguments always give
/// the same circuit. The matrix need not be square. Ctrl-C ends the search with the best circuit
/// so far.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix matrix circuit aes
  hadamix matrix circuit 'had(01,02,04,06)' --poly 0x11d --effort 20 --seed 1
  hadamix matrix circuit aes --front
  hadamix matrix circuit aes --format c -o mix.c
  hadamix matrix circuit aes --depth 3 --verilog --top mix_column -o mix_column.v")]
pub(crate) struct Args {
    #[command(flatten)]
    input: MatrixArgs,
    /// The most XORs on any path, or `min` for the least possible [default: no bound]
    #[arg(long, visible_alias = "max-depth", value_name = "N", value_parser = depth)]
    depth: Option<Depth>,
    /// How long to search, on all cores: a unit is a few seconds of work; 0 answers at once
    #[arg(long, value_name = "N", default_value_t = 5)]
    effort: u32,
    /// The seed of the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the fewest XORs found at each depth, up to --depth, in place of one circuit
    #[arg(long, conflicts_with_all = ["format", "verilog", "top"])]
    front: bool,
    /// The language of the output
    #[arg(long, value_enum, default_value_t = Language::Listing, conflicts_with_all = ["verilog", "json"])]
    format: Language,
    /// The same as --format verilog
    #[arg(long, conflicts_with = "json")]
    verilog: bool,
    /// The name of the Verilog module [default: mix]
    #[arg(long, value_name = "NAME")]
    top: Option<ModuleName>,
    /// Print the circuit as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Language {
    /// One gate on each line
    Listing,
    /// A module with ports x and y
    Verilog,
    /// A bit-sliced function, mix(x, y)
    C,
    /// A bit-sliced function, mix(x)
    Rust,
    /// A bit-sliced function, mix(x)
    Python,
}

pub(super) fn depth(text: &str) -> std::result::Result<Depth, &'static str> {
    match text {
        "min" => Ok(Depth::Least),
        _ => text
            .parse()
            .map(Depth::AtMost)
            .or(Err("give a number of XOR levels, or min")),
    }
}

pub(crate) fn run(args: Args) -> Result {
    let language = if args.verilog {
        Language::Verilog
    } else {
        args.format
    };
    if args.top.is_some() && language != Language::Verilog {
        return Err(Error::usage("--top names a Verilog module").hint("add --format verilog"));
    }
    let top = args.top.clone();
    let top = top.unwrap_or_else(|| "mix".parse().expect("a legal name"));
    let top = top_name::unless_a_port(top, ["x", "y"].into_iter())?;
    let parsed = args.input.read_any_shape()?;
    let (matrix, (rows, columns), word_bits) = (parsed.matrix, parsed.shape, parsed.word_bits);
    let binary = bit_matrix(&matrix, rows, columns)?;

    let entries_per_word = word_bits.unwrap_or(1);
    let word_bits = word_bits.unwrap_or(matrix.field().degree() as usize);
    let output = args.output.open(&[&args.input.matrix])?;
    let programs = search(&args, &binary)?;
    let program = &programs[0];
    let is_cut_short = signals::was_interrupted();
    let text = if args.json {
        let mut report = match args.front {
            true => json!({ "front": programs.iter().map(to_json).collect::<Vec<_>>() }),
            false => to_json(program),
        };
        let entries: Vec<_> = matrix
            .rows()
            .take(rows)
            .map(|row| &row[..columns])
            .collect();
        report["size"] = (rows == columns).then_some(rows / entries_per_word).into();
        report["rows"] = (rows / entries_per_word).into();
        report["columns"] = (columns / entries_per_word).into();
        report["word_bits"] = word_bits.into();
        report["polynomial"] = format!("{:#x}", matrix.field().polynomial()).into();
        report["matrix"] = entries.into();
        report["seed"] = args.seed.into();
        report["effort"] = args.effort.into();
        report["interrupted"] = is_cut_short.into();
        report["direct_xor_count"] = binary.naive_xor_count().into();
        format!("{report:#}\n")
    } else {
        let name = short_form(&matrix).filter(|_| rows == columns);
        let (comment, body) = match language {
            Language::Listing if args.front => {
                let entries = name
                    .is_none()
                    .then(|| commented_rows(&matrix, rows, columns));
                ("#", entries.unwrap_or_default() + &front_table(&programs))
            }
            Language::Listing => ("#", program.to_string()),
            Language::Verilog => ("//", verilog::modules(&program.to_netlist("mix")?, &top)),
            Language::C => ("//", source::c(program)),
            Language::Rust => ("//", source::rust(program)),
            Language::Python => ("#", source::python(program)),
        };
        let name = name.unwrap_or_else(|| format!("a {rows}x{columns} matrix"));
        let (xors, direct) = (program.xor_count(), binary.naive_xor_count());
        let summary = match args.front {
            true => format!("The fewest XORs found at each depth ({direct} without sharing)"),
            false => format!(
                "{xors} XORs ({direct} without sharing), depth {}",
                program.depth()
            ),
        };
        format!(
            "{comment} y = M x for {name} over {}; bit b of word w is number {word_bits}w + b\n\
             {comment} {summary}, verified; effort {}, seed {}{}\n{body}",
            matrix.field(),
            args.effort,
            args.seed,
            if is_cut_short { ", interrupted" } else { "" },
        )
    };
    output.write_and_commit(text.as_bytes())
}

/// The fields that describe a circuit.
pub(super) fn to_json(program: &Program) -> Value {
    json!({
        "xor_count": program.xor_count(),
        "depth": program.depth(),
        "inputs": program.inputs(),
        "gates": program.gates(),
        "outputs": program.outputs(),
    })
}

/// The table of `--front` has no circuit to give its matrix, so these comments do.
fn commented_rows(matrix: &DynMatrix, rows: usize, columns: usize) -> String {
    let entry = |entry: &u8| match matrix.field().degree() {
        1 => format!(" {entry}"),
        _ => format!(" {entry:#04x}"),
    };
    let line = |row: &[u8]| {
        let entries: String = row[..columns].iter().map(entry).collect();
        format!("#  {entries}\n")
    };
    matrix.rows().take(rows).map(line).collect()
}

fn front_table(programs: &[Program]) -> String {
    let row = |program: &Program| format!("{:>5}  {:>4}\n", program.depth(), program.xor_count());
    format!(
        "depth  XORs\n{}",
        programs.iter().map(row).collect::<String>()
    )
}

/// One circuit, or with `--front` at least one.
fn search(args: &Args, matrix: &BitMatrix) -> Result<Vec<Program>> {
    const TICKS: u64 = 1000;
    let bar = progress::steps("searching", TICKS);
    let optimizer = Optimizer::new()
        .depth(args.depth.unwrap_or(Depth::Unbounded))
        .effort(args.effort)
        .seed(args.seed)
        .stop_when(signals::stop_search_on_interrupt());
    let show = |done: f64, gates| {
        bar.set_position((done * TICKS as f64) as u64);
        bar.set_message(format!("{gates} XORs"));
    };
    let found = match args.front {
        true => optimizer.front(matrix, show),
        false => optimizer
            .run_with_progress(matrix, show)
            .map(|one| vec![one]),
    };
    found.map_err(explain)
}

pub(super) fn explain(error: xor::Error) -> Error {
    use xor::Error::{TooShallow, TooShallowForMds, WordBits};
    match error {
        TooShallow { .. } | TooShallowForMds(_) | WordBits(_) => Error::usage(error),
        _ => Error::failed(error),
    }
}

/// The first `rows` and `columns` of `matrix`, in bits.
fn bit_matrix(matrix: &DynMatrix, rows: usize, columns: usize) -> Result<BitMatrix> {
    let (words, bits) = (matrix.size(), matrix.field().degree() as usize);
    let square = BitMatrix::of_word_map(words, bits, |x| matrix.apply(x)).map_err(|error| {
        Error::usage(format_args!(
            "this matrix acts on {} bits, and {error}",
            words * bits
        ))
        .hint(match matrix.is_binary() && bits > 1 {
            true => "if the entries are bits, say so with --word-bits or --poly 0x3",
            false => "give a smaller matrix, such as 16x16 over GF(2^8)",
        })
    })?;
    let kept = square.rows()[..rows * bits].iter().copied();
    Ok(BitMatrix::from_rows(columns * bits, kept)?)
}
