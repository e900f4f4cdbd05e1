//! What a referee asks of an AES-like round: trails, symmetries and distinguishers.

use involutory_aes::Permutation;
use serde_json::{Value, json};

use crate::ciphers::aes::{
    ActiveSboxes, ImpossibleDifferential, Integral, Multiset, Rounds, Symmetries,
};
use crate::matrix::GivenLayer;
use crate::matrix::text::{ASSUMED_FIELD, as_read, drawn};
use crate::{Control, Error, ErrorKind};

/// A byte that is not balanced sums to zero under all these keys once in 2^32 runs.
const INTEGRAL_KEYS: u32 = 4;

/// What [`analyze`](super::analyze) finds for the AES family alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AesFindings {
    /// The rounds that were analysed.
    pub rounds: Rounds,
    /// How the caller gave the layer, unless the cipher is built in.
    pub given: Option<GivenLayer>,
    /// The finest groups of bytes that never meet. A cipher with full diffusion has one.
    pub independent_groups: Vec<Vec<usize>>,
    /// The branch numbers, and the bounds on active S-boxes with their trails.
    pub active: ActiveSboxes,
    /// The byte permutations that commute with the keyless round.
    pub symmetries: Symmetries,
    /// The longest impossible differential from one byte to one byte.
    pub impossible: ImpossibleDifferential,
    /// The longest integral from one byte.
    pub integral: Integral,
    /// A bit for each byte that summed to zero when the reduced cipher was run on that integral.
    pub zero_sums: u16,
}

impl AesFindings {
    pub(super) fn of(
        rounds: Rounds,
        given: Option<&GivenLayer>,
        count: usize,
        seed: u64,
        control: &Control<'_>,
    ) -> Result<Self, Error> {
        let integral = rounds.integral();
        let zero_sums = rounds
            .run_integral(integral.active_byte, integral.rounds, INTEGRAL_KEYS, seed)
            .expect("an integral has no more rounds than the cipher");
        if integral.balanced_bytes() & !zero_sums != 0 {
            let message = "the reduced cipher contradicts the integral";
            return Err(Error::new(ErrorKind::Bug, message));
        }
        // These two prove the matrix, which takes a while if it is large.
        let active = rounds.active_sboxes(count);
        control.fail_if_stopped()?;
        let impossible = rounds.impossible_differential();
        control.fail_if_stopped()?;
        Ok(Self {
            given: given.cloned(),
            independent_groups: rounds.independent_groups(),
            active,
            symmetries: rounds.symmetries(),
            impossible,
            integral,
            zero_sums,
            rounds,
        })
    }

    fn field_is_assumed(&self) -> bool {
        self.given
            .as_ref()
            .is_some_and(|given| given.field_is_assumed)
    }

    pub(super) fn add_to(&self, report: &mut Value) {
        let Self {
            active,
            symmetries,
            impossible,
            integral,
            ..
        } = self;
        let trail = |trail: &Option<Vec<u16>>| {
            json!(
                trail
                    .as_ref()
                    .map(|t| t.iter().map(|&p| bytes_of(p)).collect::<Vec<_>>())
            )
        };
        let (matrix, layer) = (self.rounds.matrix(), self.rounds.layer());
        report["matrix"] = matrix.rows().collect();
        report["polynomial"] = json!(matrix.field().polynomial_in_hex());
        report["field_assumed"] = json!(self.field_is_assumed());
        report["shift_rows"] = json!(self.rounds.shift_rows());
        report["independent_groups"] = json!(self.independent_groups);
        report["permutation"] = json!(layer.permutation().sources());
        report["word_bits"] = json!(layer.map().word_bits());
        report["branch_number"] = json!(active.branch_number);
        report["linear_branch_number"] = json!(active.linear_branch_number);
        report["branch_numbers_are_exact"] = json!(active.branch_numbers_are_exact);
        report["active_sboxes"] = json!(active.differential);
        report["linear_active_sboxes"] = json!(active.linear);
        report["active_sboxes_bound"] = json!(self.bound());
        report["trail"] = trail(&active.trail);
        report["linear_trail"] = trail(&active.linear_trail);
        let members = symmetries.members.iter().map(|member| {
            json!({ "permutation": member.permutation.sources(), "classes": member.classes })
        });
        report["symmetries"] = json!({
            "order": symmetries.order,
            "members": members.collect::<Vec<_>>(),
            "common_classes": symmetries.common_classes,
        });
        report["impossible_differential"] = json!({
            "rounds": impossible.rounds,
            "input": [impossible.input_byte],
            "output": [impossible.output_byte],
            "exact": impossible.is_exact,
        });
        report["integral"] = json!({
            "rounds": integral.rounds,
            "active_byte": integral.active_byte,
            "output": integral.output.map(letter).iter().collect::<String>(),
            "balanced_bytes": bytes_of(integral.balanced_bytes()),
            "keys_run": INTEGRAL_KEYS,
            "zero_sum_bytes": bytes_of(self.zero_sums),
        });
    }

    /// What the bounds on active S-boxes come from.
    pub(super) fn bound(&self) -> &'static str {
        match self.active.trail {
            Some(_) => "activity patterns",
            None => "branch number",
        }
    }

    /// The layer and its branch numbers, under the cipher's `name`.
    pub(super) fn heading(&self, name: &str) -> String {
        let moves = self.rounds.layer().permutation();
        let permutation = match moves {
            Permutation::SHIFT_ROWS => "with ShiftRows".to_owned(),
            Permutation::IDENTITY => "without ShiftRows".to_owned(),
            other => format!("with the permutation {other}"),
        };
        let bound = match self.active.branch_numbers_are_exact {
            true => "",
            false => "at least ",
        };
        let mut text = format!(
            "{name}, {permutation}\n{}\n\nBranch number: {bound}{} (linear: {bound}{})",
            as_read(self.rounds.matrix()),
            self.active.branch_number,
            self.active.linear_branch_number
        );
        if self.field_is_assumed() {
            text += &format!(", {ASSUMED_FIELD}");
        }
        if let Some(given) = &self.given
            && moves != Permutation::IDENTITY
        {
            text += &format!("\n\n{}", drawn(moves, given.row_order));
        }
        text
    }

    pub(super) fn sections(&self) -> [String; 3] {
        [self.trails(), self.symmetry(), self.distinguishers()]
    }

    fn trails(&self) -> String {
        let (Some(trail), Some(linear)) = (&self.active.trail, &self.active.linear_trail) else {
            return "The bounds on active S-boxes come from the branch number alone, so no trail is shown:\n\
                    the patterns of a matrix on 16 bytes that is not MDS are out of reach."
                .to_owned();
        };
        let mut text = format!(
            "Truncated trails that attain the last bounds, with # for each active S-box\n\
             round  {:23}  linear",
            "differential"
        );
        for (round, (&left, &right)) in (1..).zip(trail.iter().zip(linear)) {
            let [left, right] =
                [left, right].map(|p| format!("{} {:>3}", marks(p), p.count_ones()));
            text += &format!("\n{round:>5}  {left}  {right}");
        }
        text
    }

    fn symmetry(&self) -> String {
        let Symmetries { order, members, .. } = &self.symmetries;
        if members.is_empty() {
            return "No byte permutation but the identity commutes with the keyless round.".into();
        }
        let listed = match members.len() as u64 + 1 == *order {
            true => "But for the identity, they are",
            false => "These generate them",
        };
        let mut text = format!(
            "{order} byte permutations commute with the keyless round. {listed},\n\
             each with its invariant subspace, in which bytes of the same letter are equal:"
        );
        for member in members {
            let permutation = member.permutation.to_string();
            text += &format!("\n  {permutation}  {}", subspace(&member.classes));
        }
        let common = subspace(&self.symmetries.common_classes);
        text + &format!("\n  {:37}  {common}", "all of them")
    }

    fn distinguishers(&self) -> String {
        let (impossible, integral) = (&self.impossible, &self.integral);
        let length = |rounds| match rounds {
            1 => "1 round".to_owned(),
            Rounds::MAX_MEASURED => format!("{rounds} rounds, which is all of them"),
            _ => format!("{rounds} rounds"),
        };
        let caveat = match impossible.is_exact {
            true => "",
            false => " (from the branch number and the zero entries alone)",
        };
        let input = grouped(|byte| {
            if byte == integral.active_byte {
                'A'
            } else {
                'C'
            }
        });
        format!(
            "In these two the last round has no matrix, as in the cipher.\n\
             Longest impossible differential: {}{caveat}\n  {}  never gives  {}\n\
             Longest integral from one byte: {}\n  {input}  gives  {}\n  \
             A takes all values, C is constant, E takes each an even number of times, ? is unknown.\n  \
             In the reduced cipher, under {INTEGRAL_KEYS} random keys, {} bytes summed to zero; {} must.",
            length(impossible.rounds),
            marks(1 << impossible.input_byte),
            marks(1 << impossible.output_byte),
            length(integral.rounds),
            grouped(|byte| letter(integral.output[byte])),
            self.zero_sums.count_ones(),
            integral.balanced_bytes().count_ones()
        )
    }
}

fn letter(values: Multiset) -> char {
    match values {
        Multiset::Constant => 'C',
        Multiset::All => 'A',
        Multiset::Even => 'E',
        Multiset::Balanced => 'B',
        Multiset::Unknown => '?',
    }
}

fn bytes_of(pattern: u16) -> Vec<usize> {
    (0..16).filter(|byte| pattern >> byte & 1 == 1).collect()
}

/// A symbol for each byte, in fours.
fn grouped(symbol: impl Fn(usize) -> char) -> String {
    let groups = [0, 4, 8, 12].map(|start| (start..start + 4).map(&symbol).collect::<String>());
    groups.join(" ")
}

fn marks(pattern: u16) -> String {
    grouped(|byte| if pattern >> byte & 1 == 1 { '#' } else { '.' })
}

fn subspace(classes: &[Vec<usize>]) -> String {
    let name = |byte| {
        let mut named = ('a'..).zip(classes);
        named
            .find(|(_, class)| class.contains(&byte))
            .map_or('?', |(name, _)| name)
    };
    format!("{}  {} bits", grouped(name), 8 * classes.len())
}
