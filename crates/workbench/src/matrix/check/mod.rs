//! The job of `hadamix matrix check`.

mod report;

use hadamix_gf256::Backend;

use super::algebra::DynMatrix;
use super::prove::{Proof, Prover};
use super::read::Parsed;
use crate::{BinaryField, Control, Error, ErrorKind, Message};
pub use report::CheckReport;

/// The fields of published ciphers and matrices, besides AES's: those of Anubis and Sage, LED,
/// Twofish, Kuznyechik, SHARK, FOX and the lightweight matrices, and the other small ones.
const USUAL_FIELDS: [u16; 11] = [
    0x11d, 0x13, 0x169, 0x1c3, 0x1f5, 0x1f9, 0x165, 0x19, 0xb, 0xd, 0x7,
];

/// How [`check`] goes about its proof. The verdicts do not depend on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckOptions {
    /// Whether to ignore the matrix's structure and compute every minor, up to 16×16.
    pub exhaustive: bool,
    /// The instructions to compute with. By default they are the fastest that this CPU has.
    pub backend: Option<Backend>,
}

/// Proves whether a square matrix is invertible, involutory and MDS, and finds its exact branch
/// numbers and its invariants. If it has a word size, the verdicts are over words.
///
/// A matrix that is not MDS is a result and no error. [`Prover`] says which matrices are in reach.
pub fn check(
    parsed: &Parsed,
    options: &CheckOptions,
    control: &Control<'_>,
) -> Result<CheckReport, Error> {
    let matrix = parsed.square()?;
    let proof = prove(matrix, parsed.word_bits, options, control)?;
    let mut mds_in = Vec::new();
    if parsed.field_is_assumed && !proof.is_mds() {
        for field in USUAL_FIELDS.into_iter().flat_map(BinaryField::new) {
            control.fail_if_stopped()?;
            let other = matrix.over(field);
            if other.is_ok_and(|other| other.is_mds() == Some(true)) {
                mds_in.push(field);
            }
        }
    }
    Ok(CheckReport {
        matrix: matrix.clone(),
        word_bits: parsed.word_bits,
        field_is_assumed: parsed.field_is_assumed,
        exhaustive: options.exhaustive,
        proof,
        mds_in,
        invariants: matrix.invariants(),
        inverse: matrix.inverse(),
    })
}

fn prove(
    matrix: &DynMatrix,
    word_bits: Option<usize>,
    options: &CheckOptions,
    control: &Control<'_>,
) -> Result<Proof<u64>, Error> {
    let progress = |fraction| control.report(fraction);
    let prover = Prover::new()
        .backend(options.backend.unwrap_or_else(Backend::detect))
        .map_err(|error| Error::bad_request(error.to_string()))?
        .exhaustive(options.exhaustive)
        .progress(&progress)
        .stop_when(&control.stop);
    if let Some(word_bits) = word_bits {
        return prover.check_words(matrix, word_bits);
    }
    if options.exhaustive && !Prover::can_exhaust(matrix) {
        let n = matrix.size();
        let message = Message::with_options(&format!(
            "‹exhaustive› cannot compute every minor of a {n}x{n} matrix; its limit is 16x16"
        ));
        return Err(Error::bad_request(message)
            .advise("leave it out, and the matrix is proved by its structure if it has any"));
    }
    match prover.check(matrix) {
        Err(error) if error.kind() == ErrorKind::Unsettled && matrix.is_binary() => Err(
            Error::unsettled(format!("over single bits, {error}")).advise(
                "if it acts on words of W bits, pass ‹word_bits› W for the verdict over those",
            ),
        ),
        proof => proof.map(Proof::widened),
    }
}
