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

// The functions are `inline`, so that a program that does not call them does not compile them.

use hadamix_gf256::{INV_SBOX, SBOX};

use crate::{
    Error, Layer, LinearLayer, Permutation,
    key_expansion::{Key, RoundKeys},
};

/// A step of a round. In decryption it stands for the step's inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The S-box on each byte.
    SubBytes,
    /// Row r moves r columns to the left, or the layer's own permutation in place of that.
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

/// The cipher with any layer and any number of rounds, under one key.
///
/// ```
/// use involutory_aes::{Scheme, reference::Reference};
///
/// let four_rounds = Reference::new(&Scheme::Aes.into(), &[0; 16])?.with_rounds(4)?;
/// let ciphertext = four_rounds.encrypt([7; 16], |_, _, _| ());
/// assert_eq!(four_rounds.decrypt(ciphertext, |_, _, _| ()), [7; 16]);
/// # Ok::<(), involutory_aes::Error>(())
/// ```
#[derive(Clone)]
pub struct Reference {
    layer: LinearLayer,
    inverse: LinearLayer,
    round_keys: RoundKeys,
    full_rounds: usize,
    rounds: usize,
}

impl Reference {
    /// The cipher with the 10, 12 or 14 rounds of a key of 16, 24 or 32 bytes.
    #[inline]
    pub fn new(layer: &LinearLayer, key: &[u8]) -> Result<Self, Error> {
        let rounds = Key::new(key)?.rounds();
        Ok(Self {
            layer: layer.clone(),
            inverse: layer.inverse_steps(),
            round_keys: round_keys(key)?,
            full_rounds: rounds,
            rounds,
        })
    }

    /// The reduced cipher: the first `rounds` + 1 round keys, and no matrix in round `rounds`.
    #[inline]
    pub fn with_rounds(self, rounds: usize) -> Result<Self, Error> {
        match self.full_rounds {
            most if (1..=most).contains(&rounds) => Ok(Self { rounds, ..self }),
            most => Err(Error::Rounds { rounds, most }),
        }
    }

    /// Encrypts a block. `observe` gets the round, the step, and the state after it.
    pub fn encrypt(
        &self,
        block: [u8; 16],
        observe: impl FnMut(usize, Step, &[u8; 16]),
    ) -> [u8; 16] {
        self.run(self.steps(), &SBOX, &self.layer, block, observe)
    }

    /// Decrypts a block by undoing the steps of encryption, last first; the rounds count down.
    pub fn decrypt(
        &self,
        block: [u8; 16],
        observe: impl FnMut(usize, Step, &[u8; 16]),
    ) -> [u8; 16] {
        self.run(self.steps().rev(), &INV_SBOX, &self.inverse, block, observe)
    }

    /// Round 0 only adds the key, and the last round has no matrix.
    fn steps(&self) -> impl DoubleEndedIterator<Item = (usize, Step)> {
        let round = [
            Step::SubBytes,
            Step::ShiftRows,
            Step::MixColumns,
            Step::AddRoundKey,
        ];
        let all = (0..=self.rounds).flat_map(move |number| round.map(|step| (number, step)));
        all.filter(move |&(number, step)| match step {
            Step::SubBytes => number > 0,
            Step::ShiftRows => number > 0 && self.layer.permutation() != Permutation::IDENTITY,
            Step::MixColumns => number > 0 && number < self.rounds,
            Step::AddRoundKey => true,
        })
    }

    fn run(
        &self,
        steps: impl Iterator<Item = (usize, Step)>,
        sbox: &[u8; 256],
        layer: &LinearLayer,
        mut state: [u8; 16],
        mut observe: impl FnMut(usize, Step, &[u8; 16]),
    ) -> [u8; 16] {
        for (round, step) in steps {
            state = match step {
                Step::SubBytes => state.map(|byte| sbox[usize::from(byte)]),
                Step::ShiftRows => layer.permutation().apply(state),
                Step::MixColumns => layer.mix(state),
                Step::AddRoundKey => core::array::from_fn(|i| state[i] ^ self.round_keys[round][i]),
            };
            observe(round, step, &state);
        }
        state
    }
}

/// Shows no key.
impl core::fmt::Debug for Reference {
    #[inline]
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Reference")
            .field("rounds", &self.rounds)
            .finish_non_exhaustive()
    }
}

/// The 11, 13 or 15 round keys of a key of 16, 24 or 32 bytes, followed by zeros.
#[inline]
pub fn round_keys(key: &[u8]) -> Result<[[u8; 16]; 15], Error> {
    let mut round_keys = RoundKeys::default();
    Key::new(key)?.expand_vartime(&mut round_keys);
    Ok(round_keys)
}

/// [`Reference::encrypt`] with all the rounds.
pub fn encrypt(
    layer: &Layer,
    key: &[u8],
    block: [u8; 16],
    observe: impl FnMut(usize, Step, &[u8; 16]),
) -> Result<[u8; 16], Error> {
    Ok(keyed(layer, key)?.encrypt(block, observe))
}

/// [`Reference::decrypt`] with all the rounds.
pub fn decrypt(
    layer: &Layer,
    key: &[u8],
    block: [u8; 16],
    observe: impl FnMut(usize, Step, &[u8; 16]),
) -> Result<[u8; 16], Error> {
    Ok(keyed(layer, key)?.decrypt(block, observe))
}

#[inline]
fn keyed(layer: &Layer, key: &[u8]) -> Result<Reference, Error> {
    let described = LinearLayer::try_from(layer).or(Err(Error::MatrixSize(layer.size())))?;
    Reference::new(&described, key)
}
