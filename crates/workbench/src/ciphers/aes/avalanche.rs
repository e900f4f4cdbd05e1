//! The measured avalanche, with any layer.

use std::num::NonZeroU32;

use hadamix_gf256::SBOX;
use involutory_aes::reference;

use super::{BLOCK_BYTES, Rounds};
use crate::ciphers::avalanche::Avalanche;
use crate::{Control, Error};

impl Rounds {
    /// The most rounds that [`avalanche`](Self::avalanche) measures: those of a 256-bit key.
    pub const MAX_MEASURED: usize = 14;

    /// Measures the avalanche after each of rounds 1 to `rounds`, at most 14, under `samples`
    /// random 256-bit keys and blocks. The S-box and key expansion are those of AES. It fails only if
    /// `control` stops it.
    pub fn avalanche(
        &self,
        rounds: usize,
        samples: NonZeroU32,
        seed: u64,
        control: &Control<'_>,
    ) -> Result<Vec<Avalanche>, Error> {
        let rounds = rounds.min(Self::MAX_MEASURED);
        let tables = self.tables();
        let trial = |key: &[u8; 32], blocks: &[u8]| states(&tables, key, rounds, blocks);
        Avalanche::measure(BLOCK_BYTES, rounds, samples, seed, &trial, control)
    }

    /// For each state byte and each value of it, its share of the state after the matrix.
    fn tables(&self) -> Vec<[u128; 256]> {
        let share = |byte: usize, value: u8| {
            let alone = (u128::from(value) << (8 * byte)).to_le_bytes();
            u128::from_le_bytes(self.layer.apply(alone))
        };
        let table = |byte| SBOX.map(|value| share(byte, value));
        (0..BLOCK_BYTES).map(table).collect()
    }
}

/// All the blocks after each round. This is a second form of the round, because the reference cipher
/// would be far too slow for so many blocks. A test holds the two together.
fn states(tables: &[[u128; 256]], key: &[u8; 32], rounds: usize, blocks: &[u8]) -> Vec<Vec<u8>> {
    let round_keys = reference::round_keys(key).expect("32 bytes is a key size");
    let round_key = |round: usize| u128::from_le_bytes(round_keys[round]);
    let mut states = vec![Vec::with_capacity(blocks.len()); rounds];
    for &block in blocks.as_chunks().0 {
        let mut state = u128::from_le_bytes(block) ^ round_key(0);
        for (round, after) in (1..).zip(&mut states) {
            let shares = tables
                .iter()
                .zip(state.to_le_bytes())
                .map(|(table, x)| table[usize::from(x)]);
            state = shares.fold(round_key(round), |sum, share| sum ^ share);
            after.extend(state.to_le_bytes());
        }
    }
    states
}

#[cfg(test)]
mod tests {
    use std::array;

    use super::*;
    use involutory_aes::Scheme;
    use involutory_aes::reference::{self, Step};

    #[test]
    fn the_measured_rounds_are_those_of_the_cipher() {
        let key = array::from_fn(|i| 7 * i as u8);
        let block = array::from_fn(|i| 200 - 3 * i as u8);
        for &scheme in Scheme::ALL {
            let mut expected = Vec::new();
            let record = |round, step, state: &[u8; 16]| {
                if step == Step::AddRoundKey && (1..14).contains(&round) {
                    expected.push(state.to_vec());
                }
            };
            reference::encrypt(&scheme.layer(), &key, block, record).unwrap();
            assert_eq!(
                states(&Rounds::from(scheme).tables(), &key, 13, &block),
                expected
            );
        }
    }
}
