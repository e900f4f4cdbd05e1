//! Truncated impossible differentials, by meeting in the middle.

use super::patterns::{Costs, IMPOSSIBLE, PATTERNS, Transitions, moved, permuted_patterns};
use super::{BLOCK_BYTES, Rounds};

/// Two blocks that differ in `input_byte` alone never encrypt to two that differ in `output_byte`
/// alone, in the cipher of `rounds` rounds, whose last has no matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImpossibleDifferential {
    /// The number of rounds. The search stops at [`Rounds::MAX_MEASURED`].
    pub rounds: usize,
    /// The active byte of the plaintext.
    pub input_byte: usize,
    /// The active byte of the ciphertext.
    pub output_byte: usize,
    /// Whether the matrix's own patterns were followed. With only its branch number and its zero
    /// entries, a longer one may have been missed.
    pub is_exact: bool,
}

impl Rounds {
    /// The longest impossible differential from one byte to one byte that holds for any S-box.
    ///
    /// It follows all the patterns that each input byte leads to, and all that lead to each output
    /// byte, half of the way each. A pair is impossible if the two sets do not meet.
    pub fn impossible_differential(&self) -> ImpossibleDifferential {
        let forwards = Transitions::of_differences(&self.map_on_bytes());
        let backwards = forwards.reversed();
        let permutation = self.layer.permutation();
        let [permuted, origins] = [permutation, permutation.inverse()].map(permuted_patterns);
        let only = |byte: usize| {
            let mut costs = vec![IMPOSSIBLE; PATTERNS];
            costs[1 << byte] = 0;
            costs
        };
        let mut from_input: Vec<Costs> = (0..BLOCK_BYTES).map(only).collect();
        let mut to_last_sboxes = from_input.clone();
        let found = |rounds, input_byte, last_sbox: usize| ImpossibleDifferential {
            rounds,
            input_byte,
            output_byte: permutation.inverse().sources()[last_sbox].into(),
            is_exact: forwards.is_exact(),
        };
        let mut longest = found(1, 0, 1);
        for (rounds, sources) in (2..=Self::MAX_MEASURED).zip(self.sources()) {
            for (from, to) in from_input.iter_mut().zip(&mut to_last_sboxes) {
                match rounds % 2 {
                    0 => *from = forwards.mix(moved(from, &origins)),
                    _ => *to = moved(&backwards.mix(std::mem::take(to)), &permuted),
                }
            }
            let is_impossible = |&(input, last): &(usize, usize)| {
                let mut middle = from_input[input].iter().zip(&to_last_sboxes[last]);
                sources[last] >> input & 1 == 0 || !middle.any(|costs| costs == (&0, &0))
            };
            let mut pairs = (0..BLOCK_BYTES).flat_map(|i| (0..BLOCK_BYTES).map(move |j| (i, j)));
            match pairs.find(is_impossible) {
                Some((input, last)) => longest = found(rounds, input, last),
                None => break,
            }
        }
        longest
    }
}
