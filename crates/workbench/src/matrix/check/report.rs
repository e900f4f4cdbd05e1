//! The verdicts on a matrix, as JSON and as text.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::matrix::algebra::{DynMatrix, Invariants, Minor};
use crate::matrix::prove::{Branch, Method, Proof};
use crate::matrix::text::{ASSUMED_FIELD, as_read, indented};
use crate::{BinaryField, Message, Report};

/// Readers of JSON that use floating point would round a larger number.
const MAX_JSON_INTEGER: u64 = 1 << 53;

/// What [`check`](super::check) proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckReport {
    /// The matrix.
    pub matrix: DynMatrix,
    /// The bits of a word, if the matrix is binary and was proved over words.
    pub word_bits: Option<usize>,
    /// Whether nothing gave the field, so that it is AES's.
    pub field_is_assumed: bool,
    /// Whether the caller asked for every minor to be computed.
    pub exhaustive: bool,
    /// The verdicts and the branch numbers, with their witnesses.
    pub proof: Proof<u64>,
    /// The usual fields in which the matrix is MDS, if it is not in the one that was assumed.
    pub mds_in: Vec<BinaryField>,
    /// The order, the fixed points and the invariant factors.
    pub invariants: Invariants,
    /// The inverse, if there is one.
    pub inverse: Option<DynMatrix>,
}

impl Report for CheckReport {
    fn text(&self) -> Message {
        Message::with_options(&self.lines().join("\n"))
    }

    fn warning(&self) -> Option<Message> {
        let warning = "above 16x16, ‹exhaustive› computes every minor of each independent block, \
            not of the whole matrix";
        (self.exhaustive && self.proof.method == Method::Blocks)
            .then(|| Message::with_options(warning))
    }
}

impl Serialize for CheckReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

impl CheckReport {
    fn words(&self) -> usize {
        self.proof.differential.input.len()
    }

    fn other_polynomials(&self) -> Vec<String> {
        let polynomial = |field: &BinaryField| field.polynomial_in_hex();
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
            parts.push(format!("; it is MDS with ‹poly› {polynomials}"));
        }
        if self.word_bits.is_none() && self.matrix.is_binary() {
            parts.push("; for words of W bits, pass ‹word_bits› W".to_owned());
        }
        parts.concat()
    }

    fn invariant_factors(&self) -> Vec<String> {
        let factors = self.invariants.invariant_factors.iter();
        factors.map(ToString::to_string).collect()
    }

    fn json(&self) -> Value {
        let (matrix, proof, invariants) = (&self.matrix, &self.proof, &self.invariants);
        let witness = |b: &Branch<u64>| json!({ "input": b.input, "output": b.output });
        let rows = |matrix: &DynMatrix| json!(matrix.rows().collect::<Vec<_>>());
        let minor = proof.singular_minor.as_ref();
        let order = invariants.order.map(|order| match u64::try_from(order) {
            Ok(order @ ..=MAX_JSON_INTEGER) => json!(order),
            _ => json!(order.to_string()),
        });
        json!({
            "size": self.words(),
            "word_bits": self.word_bits.unwrap_or(matrix.field().degree() as usize),
            "polynomial": matrix.field().polynomial_in_hex(),
            "field_assumed": self.field_is_assumed,
            "matrix": rows(matrix),
            "invertible": proof.invertible,
            "involutory": proof.involutory,
            "mds": proof.is_mds(),
            "mds_with_polynomials": self.other_polynomials(),
            "branch_number": proof.differential.number,
            "linear_branch_number": proof.linear.number,
            "direct_xor_count": matrix.direct_xor_count(),
            "method": proof.method.to_string(),
            "singular_minor": minor.map(|minor| json!({ "rows": minor.rows, "columns": minor.columns })),
            "singular_minors_by_size": proof.singular_minors_by_size,
            "lightest": witness(&proof.differential),
            "lightest_linear": witness(&proof.linear),
            "order": order,
            "fixed_dimension": invariants.fixed_dimension,
            "minimal_polynomial": invariants.minimal_polynomial.to_string(),
            "invariant_factors": self.invariant_factors(),
            "inverse": self.inverse.as_ref().map(|inverse| json!({ "matrix": rows(inverse) })),
        })
    }

    fn lines(&self) -> Vec<String> {
        let (matrix, proof, n) = (&self.matrix, &self.proof, self.words());
        let yes_no = |holds| if holds { "yes" } else { "no" };
        let branch = |branch: &Branch<u64>| match branch.number {
            number if number > n => number.to_string(),
            number => format!("{number} (MDS would be {})", n + 1),
        };
        let scope = self.scope();
        let mut lines = vec![
            as_read(matrix),
            String::new(),
            format!("invertible            {}", yes_no(proof.invertible)),
            format!("involutory            {}", yes_no(proof.involutory)),
            format!("MDS                   {}{scope}", yes_no(proof.is_mds())),
            format!("branch number         {}", branch(&proof.differential)),
            format!("linear branch number  {}", branch(&proof.linear)),
            format!("direct XOR count      {}", matrix.direct_xor_count()),
            format!("proved by             {}", proof.method),
        ];
        let minor = proof.singular_minor.as_ref();
        if let Some((minor, counts)) = minor.zip(proof.singular_minors_by_size.as_ref()) {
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
            lines.push(self.witness("A lightest input", &proof.differential));
            if matrix.transpose() != *matrix {
                let title = "A lightest input of the transpose (linear)";
                lines.push(self.witness(title, &proof.linear));
            }
        }
        if let Some(inverse) = self.inverse.as_ref().filter(|_| !proof.involutory) {
            lines.push(format!("\nThe inverse\n{}", indented(inverse)));
        }
        lines
    }

    fn invariant_lines(&self) -> [String; 4] {
        let invariants = &self.invariants;
        let order = match invariants.order {
            Some(order) => order.to_string(),
            None if self.proof.invertible => "not computed: it needs more than 128 bits".into(),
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

    fn witness(&self, title: &str, branch: &Branch<u64>) -> String {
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
