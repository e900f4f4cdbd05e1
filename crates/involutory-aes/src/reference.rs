//! The cipher as its specification reads, one step at a time. **Variable-time**, and slow: it is
//! for tests and traces.
//!
//! ```
//! use involutory_aes::{Scheme, reference};
//!
//! let layer = Scheme::Scheme1.layer();
//! let ciphertext = reference::encrypt(&layer, &[0; 16], [0; 16], |round, step, state| {
//!     println!("{round:2} {:12} {state:02x?}", step.name());
//! })?;
//! assert_eq!(reference::decrypt(&layer, &[0; 16], ciphertext, |_, _, _| ())?, [0; 16]);
//! # Ok::<(), involutory_aes::Error>(())
//! ```

use hadamix_gf256::{INV_SBOX, SBOX, multiply::peasant};

use crate::{
    Error, Layer,
    key_expansion::{Key, RoundKeys},
};

/// A step of a round. In decryption it stands for the step's inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The S-box on each byte.
    SubBytes,
    /// Row r moves r columns to the left.
    ShiftRows,
    /// The matrix on each run of as many bytes as it has columns.
    MixColumns,
    /// XOR with the round key.
    AddRoundKey,
}

impl Step {
    /// The name in FIPS-197.
    pub const fn name(self) -> &'static str {
        match self {
            Self::SubBytes => "SubBytes",
            Self::ShiftRows => "ShiftRows",
            Self::MixColumns => "MixColumns",
            Self::AddRoundKey => "AddRoundKey",
        }
    }
}

/// Encrypts a block. `observe` gets the round, the step, and the state after it.
pub fn encrypt(
    layer: &Layer,
    key: &[u8],
    block: [u8; 16],
    observe: impl FnMut(usize, Step, &[u8; 16]),
) -> Result<[u8; 16], Error> {
    let key = Key::new(key)?;
    Ok(run(
        steps(layer, key.rounds()),
        layer,
        false,
        key,
        block,
        observe,
    ))
}

/// Decrypts a block by undoing the steps of [`encrypt`], last first; the rounds count down.
pub fn decrypt(
    layer: &Layer,
    key: &[u8],
    block: [u8; 16],
    observe: impl FnMut(usize, Step, &[u8; 16]),
) -> Result<[u8; 16], Error> {
    let key = Key::new(key)?;
    Ok(run(
        steps(layer, key.rounds()).rev(),
        &layer.inverse(),
        true,
        key,
        block,
        observe,
    ))
}

/// Round 0 only adds the key, and the last round has no matrix.
fn steps(layer: &Layer, rounds: usize) -> impl DoubleEndedIterator<Item = (usize, Step)> {
    let round = [
        Step::SubBytes,
        Step::ShiftRows,
        Step::MixColumns,
        Step::AddRoundKey,
    ];
    let all = (0..=rounds).flat_map(move |number| round.map(|step| (number, step)));
    all.filter(move |&(number, step)| match step {
        Step::SubBytes => number > 0,
        Step::ShiftRows => number > 0 && layer.shift_rows(),
        Step::MixColumns => number > 0 && number < rounds,
        Step::AddRoundKey => true,
    })
}

fn run(
    steps: impl Iterator<Item = (usize, Step)>,
    layer: &Layer,
    inverse: bool,
    key: Key<'_>,
    mut state: [u8; 16],
    mut observe: impl FnMut(usize, Step, &[u8; 16]),
) -> [u8; 16] {
    let mut round_keys = RoundKeys::default();
    key.expand_vartime(&mut round_keys);
    let (sbox, shift) = if inverse { (&INV_SBOX, 3) } else { (&SBOX, 1) };
    let n = layer.size();
    for (round, step) in steps {
        state = core::array::from_fn(|i| match step {
            Step::SubBytes => sbox[usize::from(state[i])],
            Step::ShiftRows => {
                let (row, column) = (i % 4, i / 4);
                state[row + 4 * ((column + shift * row) % 4)]
            }
            Step::MixColumns => {
                let terms = (0..n).map(|j| peasant(layer.entry(i % n, j), state[i / n * n + j]));
                terms.fold(0, |sum, term| sum ^ term)
            }
            Step::AddRoundKey => state[i] ^ round_keys[round][i],
        });
        observe(round, step, &state);
    }
    state
}
