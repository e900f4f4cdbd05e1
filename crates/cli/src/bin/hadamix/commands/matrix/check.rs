//! `hadamix matrix check`.

use hadamix_gf256::Backend;
use hadamix_workbench::matrices::{
    self as analysis, DynMatrix, Field, Invariants, Method, Minor, Prover, WordBranch, WordReport,
};
use serde_json::{Value, json};

use crate::cipher_args::BackendArg;
use crate::error::{Error, Result};
use crate::matrices::text::{as_read, indented};
use crate::matrices::{ASSUMED_FIELD, MatrixArgs};
use crate::{print, progress};

const PROGRESS_STEPS: u64 = 1000;

/// Readers of JSON that use floating point would round a larger number.
const MAX_JSON_INTEGER: u64 = 1 << 53;

/// The fields of published ciphers and matrices, besides AES's: those of Anubis and Sage, LED,
/// Twofish, Kuznyechik, SHARK, FOX and the lightweight matrices, and the other small ones.
const USUAL_FIELDS: [u16; 11] = [
    0x11d, 0x13, 0x169, 0x1c3, 0x1f5, 0x1f9, 0x165, 0x19, 0xb, 0xd, 0x7,
];

/// Prove whether a matrix is invertible, involutory and MDS, and find its exact branch numbers
///
/// Takes any square matrix up to 16x16, and larger ones that are Cauchy, block-diagonal, or
/// binary with small branch numbers. A matrix that is not MDS is a result, not a failure: the report
/// then shows a singular minor and a lightest input. With --word-bits, a binary matrix is proved over
/// words: any up to 8x8 words, and larger ones that are a matrix over a field.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix matrix check scheme3
  hadamix matrix check 'had(01,02,04,06)' --poly 0x11d
  hadamix matrix check mix-in-bits.txt --word-bits 8
  hadamix matrix check 'circ(14,11,13,9)' --decimal --json")]
pub(crate) struct Args {
    #[command(flatten)]
    matrix: MatrixArgs,
    /// Ignore the matrix's structure and compute every minor, up to 16x16
    #[arg(long)]
    exhaustive: bool,
    #[command(flatten)]
    backend: BackendArg,
    #[command(flatten)]
    format: print::Format,
}

pub(crate) fn run(args: Args) -> Result {
    let backend = args.backend.get()?.unwrap_or_else(Backend::detect);
    let parsed = args.matrix.read()?;
    let (matrix, word_bits) = (parsed.matrix, parsed.word_bits);
    if args.exhaustive && word_bits.is_none() && !Prover::can_exhaust(&matrix) {
        let n = matrix.size();
        return Err(Error::usage(format_args!(
            "--exhaustive cannot compute every minor of a {n}x{n} matrix; its limit is 16x16"
        ))
        .hint("leave it out, and the matrix is proved by its structure if it has any"));
    }
    let report = {
        let bar = progress::steps("minors", PROGRESS_STEPS);
        let show = |done: f64| bar.set_position((done * PROGRESS_STEPS as f64) as u64);
        let prover = Prover::new()
            .backend(backend)?
            .exhaustive(args.exhaustive)
            .progress(&show);
        match word_bits {
            Some(word_bits) => prover.check_words(&matrix, word_bits)?,
            None => prover
                .check(&matrix)
                .map_err(|error| explain(error, &matrix))?
                .into(),
        }
    };
    if args.exhaustive && report.method == Method::Blocks {
        print::warning(
            "above 16x16, --exhaustive computes every minor of each independent block, not of the whole matrix",
        );
    }
    let is_mds_in = |field: &Field| {
        matrix
            .over(*field)
            .is_ok_and(|other| other.is_mds() == Some(true))
    };
    let usual = USUAL_FIELDS.into_iter().flat_map(Field::new);
    let checked = Checked {
        field_is_assumed: parsed.field_is_assumed,
        mds_in: match parsed.field_is_assumed && !report.is_mds() {
            true => usual.filter(is_mds_in).collect(),
            false => Vec::new(),
        },
        invariants: matrix.invariants(),
        inverse: matrix.inverse(),
        matrix,
        word_bits,
        report,
    };
    args.format.report(&checked.to_json(), || checked.to_text())
}

fn explain(error: analysis::Error, matrix: &DynMatrix) -> Error {
    if !matrix.is_binary() {
        return error.into();
    }
    Error::failed(format_args!("over single bits, {error}"))
        .hint("if it acts on words of W bits, pass --word-bits W for the verdict over those")
}

struct Checked {
    matrix: DynMatrix,
    word_bits: Option<usize>,
    field_is_assumed: bool,
    /// The other usual fields in which it is MDS, if it is not in the one that was assumed.
    mds_in: Vec<Field>,
    report: WordReport,
    invariants: Invariants,
    inverse: Option<DynMatrix>,
}

impl Checked {
    fn words(&self) -> usize {
        self.report.differential.input.len()
    }

    fn other_polynomials(&self) -> Vec<String> {
        let polynomial = |field: &Field| format!("{:#x}", field.polynomial());
        self.mds_in.iter().map(polynomial).collect()
    }

    /// What the verdict on MDS is over.
    fn scope(&self) -> String {
        let mut parts = vec![match self.word_bits {
            Some(1) => ", over single bits".to_owned(),
            Some(bits) => format!(", over {} words of {bits} bits", self.words()),
            None if self.matrix.is_binary() => ", over single bits".to_owned(),
            None => String::new(),
        }];
        if self.field_is_assumed {
            parts.push(format!(", {ASSUMED_FIELD}"));
        }
        if !self.mds_in.is_empty() {
            let polynomials = self.other_polynomials().join(" or ");
            parts.push(format!("; it is MDS with --poly {polynomials}"));
        }
        if self.word_bits.is_none() && self.matrix.is_binary() {
            parts.push("; for words of W bits, pass --word-bits W".to_owned());
        }
        parts.concat()
    }

    fn invariant_factors(&self) -> Vec<String> {
        let factors = self.invariants.invariant_factors.iter();
        factors.map(ToString::to_string).collect()
    }

    fn to_json(&self) -> Value {
        let (matrix, report, invariants) = (&self.matrix, &self.report, &self.invariants);
        let witness = |b: &WordBranch| json!({ "input": b.input, "output": b.output });
        let rows = |matrix: &DynMatrix| json!(matrix.rows().collect::<Vec<_>>());
        let minor = report.singular_minor.as_ref();
        let order = invariants.order.map(|order| match u64::try_from(order) {
            Ok(order @ ..=MAX_JSON_INTEGER) => json!(order),
            _ => json!(order.to_string()),
        });
        json!({
            "size": self.words(),
            "word_bits": self.word_bits.unwrap_or(matrix.field().degree() as usize),
            "polynomial": format!("{:#x}", matrix.field().polynomial()),
            "field_assumed": self.field_is_assumed,
            "matrix": rows(matrix),
            "invertible": report.invertible,
            "involutory": report.involutory,
            "mds": report.is_mds(),
            "mds_with_polynomials": self.other_polynomials(),
            "branch_number": report.differential.number,
            "linear_branch_number": report.linear.number,
            "direct_xor_count": matrix.direct_xor_count(),
            "method": report.method.to_string(),
            "singular_minor": minor.map(|minor| json!({ "rows": minor.rows, "columns": minor.columns })),
            "singular_minors_by_size": report.singular_minors_by_size,
            "lightest": witness(&report.differential),
            "lightest_linear": witness(&report.linear),
            "order": order,
            "fixed_dimension": invariants.fixed_dimension,
            "minimal_polynomial": invariants.minimal_polynomial.to_string(),
            "invariant_factors": self.invariant_factors(),
            "inverse": self.inverse.as_ref().map(|inverse| json!({ "matrix": rows(inverse) })),
        })
    }

    fn to_text(&self) -> String {
        let (matrix, report, n) = (&self.matrix, &self.report, self.words());
        let yes_no = |holds| if holds { "yes" } else { "no" };
        let branch = |branch: &WordBranch| match branch.number {
            number if number > n => number.to_string(),
            number => format!("{number} (MDS would be {})", n + 1),
        };
        let scope = self.scope();
        let mut lines = vec![
            as_read(matrix),
            String::new(),
            format!("invertible            {}", yes_no(report.invertible)),
            format!("involutory            {}", yes_no(report.involutory)),
            format!("MDS                   {}{scope}", yes_no(report.is_mds())),
            format!("branch number         {}", branch(&report.differential)),
            format!("linear branch number  {}", branch(&report.linear)),
            format!("direct XOR count      {}", matrix.direct_xor_count()),
            format!("proved by             {}", report.method),
        ];
        let minor = report.singular_minor.as_ref();
        if let Some((minor, counts)) = minor.zip(report.singular_minors_by_size.as_ref()) {
            let (total, size) = (counts.iter().sum::<u64>(), minor.rows.len());
            let smallest = counts[size - 1];
            lines.push(format!(
                "singular minors       {total} ({smallest} of size {size}x{size})"
            ));
        }
        lines.extend(self.invariant_lines());
        if let Some(minor) = minor {
            lines.push(self.minor_text(minor));
        }
        if minor.is_some() || self.word_bits.is_some() {
            lines.push(self.witness("A lightest input", &report.differential));
            if matrix.transpose() != *matrix {
                let title = "A lightest input of the transpose (linear)";
                lines.push(self.witness(title, &report.linear));
            }
        }
        if let Some(inverse) = self.inverse.as_ref().filter(|_| !report.involutory) {
            lines.push(format!("\nThe inverse\n{}", indented(inverse)));
        }
        lines.join("\n")
    }

    fn invariant_lines(&self) -> [String; 4] {
        let invariants = &self.invariants;
        let order = match invariants.order {
            Some(order) => order.to_string(),
            None if self.report.invertible => "not computed: it needs more than 128 bits".into(),
            None => "none".into(),
        };
        let factors = self.invariant_factors();
        let counted = factors.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => run[0].clone(),
            count => format!("{} ({count} times)", run[0]),
        });
        let (dimension, degree) = (invariants.fixed_dimension, self.matrix.field().degree());
        [
            format!("order                 {order}"),
            format!("fixed points          dimension {dimension} over GF(2^{degree})"),
            format!("minimal polynomial    {}", invariants.minimal_polynomial),
            format!(
                "invariant factors     {}",
                counted.collect::<Vec<_>>().join("; ")
            ),
        ]
    }

    fn minor_text(&self, minor: &Minor) -> String {
        match self.word_bits {
            Some(_) => format!("\nA singular block of words: {minor}, counted from 0"),
            None => format!(
                "\nA singular minor: {minor}, counted from 0\n{}",
                indented(&minor.of(&self.matrix))
            ),
        }
    }

    fn witness(&self, title: &str, branch: &WordBranch) -> String {
        let digits = self.word_bits.unwrap_or(8).div_ceil(4);
        let side = |vector: &[u64]| {
            let active = vector.iter().filter(|&&word| word != 0).count();
            let words: Vec<_> = vector.iter().map(|w| format!("{w:0digits$x}")).collect();
            format!("{}  ({active} non-zero)", words.join(" "))
        };
        format!(
            "\n{title}\n  in   {}\n  out  {}",
            side(&branch.input),
            side(&branch.output)
        )
    }
}
