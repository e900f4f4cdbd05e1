//! The findings of `hadamix analyze`, as text and as JSON.

use std::num::NonZeroU32;

use hadamix_workbench::aes::{Avalanche, Dependence, Rounds};
use hadamix_workbench::falcon::{self, Claim, Verdict};
use involutory_aes::Permutation;
use serde_json::{Value, json};

use super::referee::Findings;
use crate::error::Result;
use crate::matrices::text::{as_read, drawn};
use crate::matrices::{ASSUMED_FIELD, GivenLayer};
use crate::print::Table;

const LINE_WIDTH: usize = 80;

pub(super) struct Report {
    pub(super) name: String,
    pub(super) avalanche: Vec<Avalanche>,
    dependence: Vec<Dependence>,
    full_diffusion: Option<usize>,
    groups: Vec<Vec<usize>>,
    family: Family,
    /// How the user gave the layer, unless the cipher is built in.
    given: Option<GivenLayer>,
}

enum Family {
    Aes(Rounds, Box<Findings>),
    Falcon(Verdict),
}

impl Report {
    pub(super) fn of_aes(
        name: String,
        rounds: &Rounds,
        count: usize,
        samples: NonZeroU32,
        seed: u64,
    ) -> Result<Self> {
        let findings = Findings::of(rounds, count, seed)?;
        Ok(Self {
            name,
            avalanche: rounds.avalanche(count, samples, seed),
            dependence: rounds.dependence().take(count).collect(),
            full_diffusion: rounds.rounds_to_full_diffusion(),
            groups: rounds.independent_groups(),
            family: Family::Aes(rounds.clone(), findings.into()),
            given: None,
        })
    }

    pub(super) fn of_falcon(name: String, count: usize, samples: NonZeroU32, seed: u64) -> Self {
        Self {
            name,
            avalanche: falcon::avalanche(count, samples, seed),
            dependence: falcon::dependence().take(count).collect(),
            full_diffusion: falcon::rounds_to_full_diffusion(),
            groups: Vec::new(),
            family: Family::Falcon(falcon::verdict(samples, seed)),
            given: None,
        }
    }

    pub(super) fn of_layer(self, given: Option<GivenLayer>) -> Self {
        Self { given, ..self }
    }

    fn field_is_assumed(&self) -> bool {
        self.given
            .as_ref()
            .is_some_and(|given| given.field_is_assumed)
    }

    pub(super) fn to_json(&self) -> Value {
        let measured = |avalanche: &Avalanche| {
            json!({
                "dependent_bit_pairs": avalanche.dependent_pairs(),
                "mean_rate": avalanche.mean_rate(),
                "worst_bias": avalanche.worst_bias(),
            })
        };
        let mut report = json!({
            "cipher": self.name,
            "rounds_to_full_diffusion": self.full_diffusion,
            "dependence": self.dependence.iter().map(Dependence::sources).collect::<Vec<_>>(),
            "samples": self.avalanche[0].samples(),
            "noise_bound": self.avalanche[0].noise_bound(),
            "avalanche": self.avalanche.iter().map(measured).collect::<Vec<_>>(),
        });
        match &self.family {
            Family::Aes(rounds, findings) => {
                let matrix = rounds.matrix();
                report["matrix"] = json!(matrix.rows().collect::<Vec<_>>());
                report["polynomial"] = json!(format!("{:#x}", matrix.field().polynomial()));
                report["field_assumed"] = json!(self.field_is_assumed());
                report["shift_rows"] = json!(rounds.shift_rows());
                report["independent_groups"] = json!(self.groups);
                report["permutation"] = json!(rounds.layer().permutation().sources());
                report["word_bits"] = json!(rounds.layer().map().word_bits());
                findings.add_to(&mut report);
            }
            Family::Falcon(verdict) => {
                report["two_round_claim"] =
                    json!({ "verdict": word(verdict.claim), "biased": verdict.biased });
            }
        }
        report
    }

    pub(super) fn to_text(&self) -> String {
        let mut sections = vec![self.heading(), self.diffusion(), self.table(), self.grids()];
        match &self.family {
            Family::Aes(_, findings) => sections.extend(findings.sections()),
            Family::Falcon(verdict) => sections.push(verdict_text(verdict)),
        }
        sections.join("\n\n")
    }

    /// The figures of each round.
    pub(super) fn to_table(&self) -> Table {
        let mut headings = vec!["round", "byte pairs"];
        if let Family::Aes(..) = self.family {
            headings.extend(["active S-boxes", "linear active S-boxes", "bound from"]);
        }
        headings.extend(["bit pairs", "flip rate", "worst bias", "noise bound"]);
        let row = |(i, avalanche): (usize, &Avalanche)| {
            let mut row = vec![(i + 1).to_string(), self.dependence[i].pairs().to_string()];
            if let Family::Aes(_, findings) = &self.family {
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
        Table { headings, rows }
    }

    fn heading(&self) -> String {
        let Family::Aes(rounds, findings) = &self.family else {
            return self.name.clone();
        };
        let permutation = match rounds.layer().permutation() {
            Permutation::SHIFT_ROWS => "with ShiftRows".to_owned(),
            Permutation::IDENTITY => "without ShiftRows".to_owned(),
            other => format!("with the permutation {other}"),
        };
        let active = &findings.active;
        let bound = if active.branch_numbers_are_exact {
            ""
        } else {
            "at least "
        };
        let mut remarks = String::new();
        if self.field_is_assumed() {
            remarks += &format!(", {ASSUMED_FIELD}");
        }
        let moves = rounds.layer().permutation();
        if let Some(given) = self
            .given
            .as_ref()
            .filter(|_| moves != Permutation::IDENTITY)
        {
            remarks += &format!("\n\n{}", drawn(moves, given.row_order));
        }
        format!(
            "{}, {permutation}\n{}\n\nBranch number: {bound}{} (linear: {bound}{}){remarks}",
            self.name,
            as_read(rounds.matrix()),
            active.branch_number,
            active.linear_branch_number
        )
    }

    fn diffusion(&self) -> String {
        let group = |bytes: &Vec<usize>| {
            bytes
                .iter()
                .fold("\n ".to_owned(), |line, byte| format!("{line} {byte}"))
        };
        let answer = match (self.full_diffusion, self.groups.len()) {
            (Some(rounds), _) => rounds.to_string(),
            (None, 0 | 1) => {
                "never. The bytes form one group, but some never reach others.".to_owned()
            }
            (None, count) => format!(
                "never. These {count} independent groups of bytes never meet:{}",
                self.groups.iter().map(group).collect::<String>()
            ),
        };
        format!("Rounds to full diffusion: {answer}")
    }

    fn table(&self) -> String {
        let bounds = |round: Option<usize>| match (&self.family, round) {
            (Family::Aes(_, findings), Some(i)) => {
                let active = &findings.active;
                format!("{:>16}{:>8}", active.differential[i], active.linear[i])
            }
            (Family::Aes(..), None) => format!("{:>16}{:>8}", "active S-boxes", "linear"),
            (Family::Falcon(_), _) => String::new(),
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
            match self.family {
                Family::Aes(..) => {
                    "\nByte pairs are those that can be dependent; active S-boxes are lower bounds."
                }
                Family::Falcon(_) => "\nByte pairs are those that can be dependent.",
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
        _ => "unconfirmed",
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
        " Raise --samples to see the rest."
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
