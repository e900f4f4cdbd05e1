//! The findings of `hadamix analyze`, as text and as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::referee::AesFindings;
use crate::ciphers::avalanche::Avalanche;
use crate::ciphers::dependence::Dependence;
use crate::ciphers::falcon::{Claim, Verdict};
use crate::{Message, Report, Table};

const LINE_WIDTH: usize = 80;

/// What [`analyze`](super::analyze) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalysisReport {
    /// The cipher's name, or a description of it.
    pub name: String,
    /// For each round, the input bytes that each byte of the state can depend on.
    pub dependence: Vec<Dependence>,
    /// The first round after which every byte can depend on every input byte, if there is one.
    pub rounds_to_full_diffusion: Option<usize>,
    /// The measured avalanche after each round.
    pub avalanche: Vec<Avalanche>,
    /// What only this kind of cipher has.
    pub findings: Findings,
}

/// The part of an [`AnalysisReport`] that differs from one kind of cipher to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Findings {
    /// The trails, symmetries and distinguishers of a cipher of the AES family.
    Aes(Box<AesFindings>),
    /// The verdict on the claim in FALCON's paper.
    Falcon(Verdict),
}

impl Report for AnalysisReport {
    fn text(&self) -> Message {
        let (heading, last) = match &self.findings {
            Findings::Aes(findings) => (
                findings.heading(&self.name),
                findings.sections().join("\n\n"),
            ),
            Findings::Falcon(verdict) => (self.name.clone(), verdict_text(verdict)),
        };
        let sections = [
            heading,
            self.diffusion(),
            self.figures(),
            self.grids(),
            last,
        ];
        Message::with_options(&sections.join("\n\n"))
    }

    /// The figures of each round.
    fn table(&self) -> Option<Table> {
        let mut headings = vec!["round", "byte pairs"];
        if let Findings::Aes(..) = self.findings {
            headings.extend(["active S-boxes", "linear active S-boxes", "bound from"]);
        }
        headings.extend(["bit pairs", "flip rate", "worst bias", "noise bound"]);
        let row = |(i, avalanche): (usize, &Avalanche)| {
            let mut row = vec![(i + 1).to_string(), self.dependence[i].pairs().to_string()];
            if let Findings::Aes(findings) = &self.findings {
                let active = &findings.active;
                row.extend([active.differential[i], active.linear[i]].map(|n| n.to_string()));
                row.push(findings.bound().to_owned());
            }
            row.push(avalanche.dependent_pairs().to_string());
            let rates = [
                avalanche.mean_rate(),
                avalanche.worst_bias(),
                avalanche.noise_bound(),
            ];
            row.extend(rates.map(|rate| format!("{rate:.3}")));
            row
        };
        let rows = self.avalanche.iter().enumerate().map(row).collect();
        Some(Table::new(headings, rows))
    }
}

impl Serialize for AnalysisReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

impl AnalysisReport {
    fn json(&self) -> Value {
        let measured = |avalanche: &Avalanche| {
            json!({
                "dependent_bit_pairs": avalanche.dependent_pairs(),
                "mean_rate": avalanche.mean_rate(),
                "worst_bias": avalanche.worst_bias(),
            })
        };
        let mut report = json!({
            "cipher": self.name,
            "rounds_to_full_diffusion": self.rounds_to_full_diffusion,
            "dependence": self.dependence.iter().map(Dependence::sources).collect::<Vec<_>>(),
            "samples": self.avalanche[0].samples(),
            "noise_bound": self.avalanche[0].noise_bound(),
            "avalanche": self.avalanche.iter().map(measured).collect::<Vec<_>>(),
        });
        match &self.findings {
            Findings::Aes(findings) => findings.add_to(&mut report),
            Findings::Falcon(verdict) => {
                report["two_round_claim"] =
                    json!({ "verdict": word(verdict.claim), "biased": verdict.biased });
            }
        }
        report
    }

    fn diffusion(&self) -> String {
        let group = |bytes: &Vec<usize>| {
            bytes
                .iter()
                .fold("\n ".to_owned(), |line, byte| format!("{line} {byte}"))
        };
        let groups: &[Vec<usize>] = match &self.findings {
            Findings::Aes(findings) => &findings.independent_groups,
            Findings::Falcon(_) => &[],
        };
        let answer = match (self.rounds_to_full_diffusion, groups.len()) {
            (Some(rounds), _) => rounds.to_string(),
            (None, 0 | 1) => {
                "never. The bytes form one group, but some never reach others.".to_owned()
            }
            (None, count) => format!(
                "never. These {count} independent groups of bytes never meet:{}",
                groups.iter().map(group).collect::<String>()
            ),
        };
        format!("Rounds to full diffusion: {answer}")
    }

    fn figures(&self) -> String {
        let bounds = |round: Option<usize>| match (&self.findings, round) {
            (Findings::Aes(findings), Some(i)) => {
                let active = &findings.active;
                format!("{:>16}{:>8}", active.differential[i], active.linear[i])
            }
            (Findings::Aes(..), None) => format!("{:>16}{:>8}", "active S-boxes", "linear"),
            (Findings::Falcon(_), _) => String::new(),
        };
        let mut lines = vec![format!(
            "round{:>12}{}{:>14}{:>11}{:>12}",
            "byte pairs",
            bounds(None),
            "bit pairs",
            "flip rate",
            "worst bias"
        )];
        for (i, (dependence, avalanche)) in self.dependence.iter().zip(&self.avalanche).enumerate()
        {
            let bits = avalanche.bits();
            lines.push(format!(
                "{:>5}{:>12}{}{:>14}{:>11.3}{:>12.3}",
                i + 1,
                format!("{}/{}", dependence.pairs(), (bits / 8).pow(2)),
                bounds(Some(i)),
                format!("{}/{}", avalanche.dependent_pairs(), bits.pow(2)),
                avalanche.mean_rate(),
                avalanche.worst_bias()
            ));
        }
        lines.push(
            match self.findings {
                Findings::Aes(..) => {
                    "\nByte pairs are those that can be dependent; active S-boxes are lower bounds."
                }
                Findings::Falcon(_) => "\nByte pairs are those that can be dependent.",
            }
            .to_owned(),
        );
        lines.push(format!(
            "The last three columns are measured on {} samples: a bias below {:.3} may be noise.",
            self.avalanche[0].samples(),
            self.avalanche[0].noise_bound()
        ));
        lines.join("\n")
    }

    /// One grid for each run of rounds with the same dependence, side by side.
    fn grids(&self) -> String {
        let bytes = self.dependence[0].sources().len();
        let mut last = 0;
        let grid = |run: &[Dependence]| {
            let first = last + 1;
            last += run.len();
            let title = if first == last {
                format!("round {first}")
            } else {
                format!("rounds {first}-{last}")
            };
            format!("{title}\n{}", run[0])
                .lines()
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let grids: Vec<_> = self.dependence.chunk_by(|a, b| a == b).map(grid).collect();
        let mut lines = vec![
            "Dependence: a row for each state byte, with # under each input byte that reaches it"
                .to_owned(),
        ];
        for band in grids.chunks(LINE_WIDTH / (bytes + 4)) {
            lines.push(String::new());
            for row in 0..=bytes {
                let label = row
                    .checked_sub(1)
                    .map_or_else(String::new, |byte| byte.to_string());
                let cells: String = band
                    .iter()
                    .map(|grid| format!("  {:bytes$}", grid[row]))
                    .collect();
                lines.push(format!("{label:>2}{}", cells.trim_end()));
            }
        }
        lines.join("\n")
    }
}

fn word(claim: Claim) -> &'static str {
    match claim {
        Claim::Holds => "holds",
        Claim::Fails => "fails",
        Claim::Unconfirmed => "unconfirmed",
    }
}

fn verdict_text(verdict: &Verdict) -> String {
    let avalanche = &verdict.avalanche;
    let bias = if verdict.biased {
        "The avalanche is not yet even"
    } else {
        "No bias stands out from the noise"
    };
    let advice = if verdict.claim == Claim::Unconfirmed {
        " Raise ‹samples› to see the rest."
    } else {
        ""
    };
    format!(
        "The paper's claim of full diffusion in two rounds: {}.\n\
         After two rounds, flips were seen in {} of {} pairs of bits.{advice}\n\
         {bias}: the worst is {:.3}, and noise explains up to {:.3}.",
        word(verdict.claim),
        avalanche.dependent_pairs(),
        avalanche.bits().pow(2),
        avalanche.worst_bias(),
        avalanche.noise_bound()
    )
}
