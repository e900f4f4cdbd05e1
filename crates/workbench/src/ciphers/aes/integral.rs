//! Integral distinguishers from one active byte.

use std::array;

use involutory_aes::reference::Reference;
use involutory_aes::{Error, LinearMap, Scheme};

use super::{BLOCK_BYTES, Rounds};

/// What is known of the values that one byte has in 256 blocks. Unless it is `Unknown`, they sum to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Multiset {
    /// They are equal.
    Constant,
    /// Each value occurs once.
    All,
    /// Each value occurs an even number of times.
    Even,
    /// They sum to zero, which does not survive an S-box.
    Balanced,
    /// Nothing is known.
    Unknown,
}

/// What the ciphertexts have in common when one byte of the plaintext takes all its values, in the
/// cipher of `rounds` rounds, whose last has no matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Integral {
    /// The number of rounds. The search stops at [`Rounds::MAX_MEASURED`].
    pub rounds: usize,
    /// The byte of the plaintext that takes all values.
    pub active_byte: usize,
    /// The bytes of the ciphertext.
    pub output: [Multiset; BLOCK_BYTES],
}

impl Integral {
    /// A bit for each byte of the ciphertext that sums to zero under every key.
    pub fn balanced_bytes(&self) -> u16 {
        bits_where(|byte| self.output[byte] != Multiset::Unknown)
    }
}

impl Rounds {
    /// The longest integral that following each byte's [`Multiset`] proves, from any one byte.
    pub fn integral(&self) -> Integral {
        let longest_from = |active_byte| {
            let mut state = [Multiset::Constant; BLOCK_BYTES];
            state[active_byte] = Multiset::All;
            let each_length = (1..=Self::MAX_MEASURED).map(|rounds| {
                let output = self.layer.permutation().apply(state.map(through_sbox));
                state = array::from_fn(|byte| self.mixed(&output, byte));
                Integral {
                    rounds,
                    active_byte,
                    output,
                }
            });
            each_length
                .take_while(|integral| integral.balanced_bytes() != 0)
                .last()
        };
        let all = (0..BLOCK_BYTES).rev().filter_map(longest_from);
        all.max_by_key(|integral| (integral.rounds, integral.balanced_bytes().count_ones()))
            .expect("one round keeps every byte's property")
    }

    /// Runs the reduced cipher on all 256 values of `active_byte`, under `keys` 256-bit keys and
    /// blocks drawn from `seed`. It returns a bit for each byte that summed to zero every time.
    pub fn run_integral(
        &self,
        active_byte: usize,
        rounds: usize,
        keys: u32,
        seed: u64,
    ) -> Result<u16, Error> {
        let source = Reference::new(&Scheme::Aes.into(), &u128::from(seed).to_le_bytes())?;
        let random = |counter: u128| source.encrypt(counter.to_le_bytes(), |_, _, _| ());
        let mut seen = 0;
        for trial in 0..u128::from(keys) {
            let [left, right, mut block] = [0, 1, 2].map(|i| random(3 * trial + i));
            let cipher =
                Reference::new(&self.layer, &[left, right].concat())?.with_rounds(rounds)?;
            seen |= (0..=255).fold(0, |sum, value| {
                block[active_byte] = value;
                sum ^ u128::from_le_bytes(cipher.encrypt(block, |_, _, _| ()))
            });
        }
        Ok(bits_where(|byte| seen.to_le_bytes()[byte] == 0))
    }

    /// What the matrix makes of `state` in one byte.
    fn mixed(&self, state: &[Multiset; BLOCK_BYTES], byte: usize) -> Multiset {
        let term = |from: usize| {
            let block = self.block(byte, from);
            let is_singular = || {
                let map = LinearMap::from_columns(&block.map(u128::from), 8);
                map.and_then(|map| map.inverse()).is_err()
            };
            match state[from] {
                _ if block == [0; 8] => Multiset::Constant,
                Multiset::All if is_singular() => Multiset::Even,
                other => other,
            }
        };
        let add = |sum, term| match (sum, term) {
            (Multiset::Constant, other) | (other, Multiset::Constant) => other,
            (Multiset::Unknown, _) | (_, Multiset::Unknown) => Multiset::Unknown,
            _ => Multiset::Balanced,
        };
        (0..BLOCK_BYTES).map(term).fold(Multiset::Constant, add)
    }
}

fn through_sbox(values: Multiset) -> Multiset {
    match values {
        Multiset::Balanced => Multiset::Unknown,
        kept => kept,
    }
}

fn bits_where(holds: impl Fn(usize) -> bool) -> u16 {
    (0..BLOCK_BYTES).fold(0, |bits, byte| bits | u16::from(holds(byte)) << byte)
}
