//! The search for binary MDS matrices by the size of their circuits, and its report.
//!
//! The search itself is `hadamix-logic`'s, because it steers the inner steps of the XOR optimiser.

use std::num::NonZeroU32;
use std::time::Duration;

use hadamix_logic::xor::{self, Depth, MdsSearch, Program};
use serde_json::{Value, json};

use super::options::SearchOptions;
use crate::matrix::algebra::DynMatrix;
use crate::matrix::circuit::circuit_json;
use crate::matrix::prove::Prover;
use crate::matrix::text::CIRCUIT_HEADING;
use crate::{BinaryField, Control, Error, Message, Table};

const WORDS: usize = 4;

/// The binary MDS matrices on four words for which a search found the smallest circuits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WordResults {
    /// The size of a word.
    pub word_bits: usize,
    /// The seed of the search.
    pub seed: u64,
    /// The attempts that were made. With this effort and no time limit, the results are the same.
    pub effort: u32,
    /// One or more matrices, the one with the smallest circuit first.
    pub matrices: Vec<WordMatrix>,
}

/// A binary matrix that is proved to be MDS over its words, and its circuit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WordMatrix {
    /// The matrix.
    pub matrix: DynMatrix,
    /// Whether it is its own inverse.
    pub involutory: bool,
    /// The circuit.
    pub circuit: Program,
}

pub(super) fn find(
    word_bits: usize,
    involutory: bool,
    depth: Depth,
    effort: Option<NonZeroU32>,
    options: &SearchOptions,
    control: &Control<'_>,
) -> Result<WordResults, Error> {
    if options.size != WORDS {
        let message = Message::with_options("‹word_bits› searches 4x4 matrices only");
        return Err(Error::bad_request(message).advise("leave out ‹size›"));
    }
    let effort = match (effort, options.seconds) {
        (Some(effort), _) => effort.get(),
        (None, Some(_)) => u32::MAX,
        (None, None) => MdsSearch::DEFAULT_EFFORT,
    };
    let outcome = MdsSearch::new(word_bits)
        .involutory(involutory)
        .depth(depth)
        .seed(options.seed)
        .stop_when(control.stop.clone())
        .effort(effort)
        .time_limit(options.seconds.unwrap_or(Duration::MAX))
        .run()?;
    if outcome.programs.is_empty() {
        return Err(Error::unsettled("the search found no such matrix")
            .advise("raise ‹effort› or ‹seconds›"));
    }
    let count = options.count.map_or(1, usize::from);
    let best = outcome.programs.into_iter().take(count);
    let proved = best.map(|circuit| WordMatrix::prove(circuit, word_bits));
    Ok(WordResults {
        word_bits,
        seed: options.seed,
        effort: outcome.effort,
        matrices: proved.collect::<Result<_, _>>()?,
    })
}

impl WordMatrix {
    /// The search has its own test for MDS. This one shares no code with it.
    fn prove(circuit: Program, word_bits: usize) -> Result<Self, Error> {
        let bits = circuit.matrix();
        let entry = |i: usize, j: usize| (bits.rows()[i] >> j & 1) as u8;
        let matrix = DynMatrix::from_fn(BinaryField::GF2, circuit.inputs(), entry);
        let proof = Prover::new().check_words(&matrix, word_bits)?;
        if !proof.is_mds() {
            return Err(xor::Error::Unverified.into());
        }
        Ok(Self {
            matrix,
            involutory: proof.involutory,
            circuit,
        })
    }

    fn rows(&self, separator: &str) -> String {
        let digits = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        let rows: Vec<String> = self.matrix.rows().map(digits).collect();
        rows.join(separator)
    }
}

impl WordResults {
    pub(super) fn json(&self) -> Value {
        let describe = |found: &WordMatrix| {
            let mut report = circuit_json(&found.circuit);
            report["matrix"] = found.rows("; ").into();
            report["involutory"] = found.involutory.into();
            report["direct_xor_count"] = found.matrix.direct_xor_count().into();
            report
        };
        json!({
            "size": WORDS,
            "word_bits": self.word_bits,
            "polynomial": BinaryField::GF2.polynomial_in_hex(),
            "seed": self.seed,
            "effort": self.effort,
            "matrices": self.matrices.iter().map(describe).collect::<Value>(),
        })
    }

    pub(super) fn table(&self) -> Table {
        let row = |found: &WordMatrix| {
            let (xors, depth) = (found.circuit.xor_count(), found.circuit.depth());
            vec![xors.to_string(), depth.to_string(), found.rows("; ")]
        };
        let rows = self.matrices.iter().map(row).collect();
        Table::new(vec!["XORs", "depth", "matrix"], rows)
    }

    pub(super) fn text(&self) -> Message {
        let (word_bits, effort, seed) = (self.word_bits, self.effort, self.seed);
        let describe = |found: &WordMatrix| {
            let kind = if found.involutory { "involutory " } else { "" };
            format!(
                "# An {kind}MDS matrix on {WORDS} words of {word_bits} bits, proved; \
                 bit b of word w is number {word_bits}w + b\n\
                 # {} XORs, depth {}; effort {effort}, seed {seed}\n{}\n{CIRCUIT_HEADING}\n{}",
                found.circuit.xor_count(),
                found.circuit.depth(),
                found.rows("\n"),
                found.circuit,
            )
        };
        let described: Vec<String> = self.matrices.iter().map(describe).collect();
        described.join("\n").trim_end().into()
    }
}
