//! The job of `hadamix analyze`.

mod referee;
mod report;

use std::num::NonZeroU32;

use involutory_aes::Scheme;

use super::aes::Rounds;
use super::falcon::{self, Verdict};
use crate::matrix::GivenLayer;
use crate::{Control, Error};
pub use referee::AesFindings;
pub use report::{AnalysisReport, Findings};

/// The cipher to analyse.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// A built-in cipher of the AES family.
    Scheme(Scheme),
    /// AES with the caller's own layer.
    Layer(Box<GivenLayer>),
    /// FALCON.
    Falcon,
}

/// How far [`analyze`] goes.
#[derive(Clone, Copy, Debug)]
pub struct AnalysisOptions {
    /// The report covers rounds 1 to this: at most 14, or 20 for FALCON.
    pub rounds: usize,
    /// The number of random keys and blocks over which the avalanche is measured.
    pub samples: NonZeroU32,
    /// The seed of those keys and blocks.
    pub seed: u64,
}

impl Default for AnalysisOptions {
    fn default() -> Self {
        Self {
            rounds: 6,
            samples: const { NonZeroU32::new(4096).unwrap() },
            seed: 0,
        }
    }
}

/// Finds how a cipher spreads a difference: which bytes depend on which, and the measured avalanche.
/// For the AES family it adds trails, symmetries and distinguishers, and for FALCON a verdict on its
/// paper's claim.
///
/// Every round analysed has its matrix, like every round of the AES family but the last. Only the
/// impossible differential and the integral end with a round that has none.
pub fn analyze(
    subject: &Subject,
    options: &AnalysisOptions,
    control: &Control<'_>,
) -> Result<AnalysisReport, Error> {
    match subject {
        Subject::Scheme(scheme) => of_aes(
            scheme.name().into(),
            (*scheme).into(),
            None,
            options,
            control,
        ),
        Subject::Layer(given) => {
            if let Some(bits) = given.word_bits.filter(|&bits| bits != 8) {
                return Err(Error::bad_request(format!(
                    "the matrix acts on words of {bits} bits, and the analysis counts active bytes"
                ))
                .advise("to analyse it between AES's S-boxes on bytes, pass ‹word_bits› 8"));
            }
            let n = given.layer.column_bytes();
            let name = format!("AES with a {n}x{n} matrix");
            of_aes(name, (&given.layer).into(), Some(given), options, control)
        }
        Subject::Falcon => of_falcon(options, control),
    }
}

fn of_aes(
    name: String,
    rounds: Rounds,
    given: Option<&GivenLayer>,
    options: &AnalysisOptions,
    control: &Control<'_>,
) -> Result<AnalysisReport, Error> {
    let count = options.rounds_within("the AES family", Rounds::MAX_MEASURED)?;
    Ok(AnalysisReport {
        name,
        dependence: rounds.dependence().take(count).collect(),
        rounds_to_full_diffusion: rounds.rounds_to_full_diffusion(),
        avalanche: rounds.avalanche(count, options.samples, options.seed, control)?,
        findings: Findings::Aes(
            AesFindings::of(rounds, given, count, options.seed, control)?.into(),
        ),
    })
}

fn of_falcon(options: &AnalysisOptions, control: &Control<'_>) -> Result<AnalysisReport, Error> {
    let count = options.rounds_within("FALCON", falcon256::MAX_ROUNDS)?;
    let measured = count.max(falcon::CLAIMED_ROUNDS);
    let mut avalanche = falcon::avalanche(measured, options.samples, options.seed, control)?;
    let verdict = Verdict::of(&avalanche);
    avalanche.truncate(count);
    Ok(AnalysisReport {
        name: "falcon".into(),
        dependence: falcon::dependence().take(count).collect(),
        rounds_to_full_diffusion: falcon::rounds_to_full_diffusion(),
        avalanche,
        findings: Findings::Falcon(verdict),
    })
}

impl AnalysisOptions {
    fn rounds_within(&self, cipher: &str, most: usize) -> Result<usize, Error> {
        match self.rounds {
            0 => Err(Error::bad_request("there is no round to analyse").advise("raise ‹rounds›")),
            rounds if rounds > most => {
                let message = format!("{cipher} has at most {most} rounds");
                Err(Error::bad_request(message).advise("lower ‹rounds›"))
            }
            rounds => Ok(rounds),
        }
    }
}
