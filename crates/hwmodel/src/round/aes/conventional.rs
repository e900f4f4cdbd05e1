//! The conventional round, around any S-box: SubBytes, the permutation, the matrix and the round key.
//!
//! The tower and table rounds are this round, and so is every masked one. They have the same key step
//! and XOR optimiser as the paper's round, so that they are fair baselines.

use hadamix_logic::netlist::{Builder, Byte, Wire};
use hadamix_logic::xor::BitMatrix;

use super::Variant;
use super::key_expansion::{KeyBytes, KeyExpansion};
use crate::choices::Mix;
use crate::parts::linear::{block_matrix, matrix_block};
use crate::parts::words::{add, bytes, labelled, mask, select, selector, two_way_selector};
use crate::schedule::{Cut, KeyStep, MaskedRound, Outcome, Round, RoundEnd, Steering};
use crate::spec::Unsupported;

/// Between its two halves go the results of all the S-boxes, and then those of their inverses.
pub(crate) struct Conventional<S> {
    pub(super) variant: Variant,
    pub(super) sbox: S,
}

/// An S-box on whole AES bytes.
pub(crate) trait Sbox {
    /// The S-box of `x` and its inverse S-box. Only the one that `decrypts` asks for need be right.
    fn substitute(&self, b: &mut Builder, cut: Cut, decrypts: Wire, x: Byte) -> (Byte, Byte);

    /// See [`Round::masked`].
    fn masked(&self, variant: &Variant) -> Result<Box<dyn MaskedRound>, Unsupported>;

    /// See [`Round::origin`].
    fn origin(&self) -> String {
        String::new()
    }
}

/// What the end of the round must know of its S-box. The defaults are for AES bytes.
pub(crate) trait Home {
    /// Adds the round key inside the matrix's circuit: a few more gates, and up to two levels fewer.
    const KEY_IN_MATRIX: bool = false;

    /// A linear map of AES bytes, for bytes in the *home* basis, in which the state and keys are kept.
    fn in_basis(&self, map: BitMatrix) -> BitMatrix {
        map
    }

    /// From that basis to AES bytes.
    fn leave_home(&self, _: &mut Builder, x: &[Byte]) -> Vec<Byte> {
        x.to_vec()
    }
}

impl Home for Box<dyn Sbox> {}

pub(crate) fn round(variant: Variant, sbox: Box<dyn Sbox>) -> Result<Box<dyn Round>, Unsupported> {
    variant.has_no_gating()?;
    Ok(Box::new(Conventional { variant, sbox }))
}

impl Round for Conventional<Box<dyn Sbox>> {
    fn enter(&self, b: &mut Builder, _: &Steering, din: &[Byte], key: &[Byte]) -> Vec<Byte> {
        add(b, din, key)
    }

    fn substitute(
        &self,
        b: &mut Builder,
        steering: &Steering,
        cut: Cut,
        state: &[Byte],
    ) -> Vec<Wire> {
        let sbox = |(at, &x): (usize, &Byte)| {
            b.block("sbox", &format!("sbox{at}"), |b| {
                self.labelled_sbox(b, cut, steering.early_decrypts, x)
            })
        };
        both_directions(state.iter().enumerate().map(sbox))
    }

    fn key_step(&self) -> Box<dyn KeyStep + '_> {
        Box::new(KeyExpansion {
            size: self.variant.spec.key_size,
            bytes: self,
        })
    }

    fn masked(&self) -> Result<Box<dyn MaskedRound>, Unsupported> {
        self.sbox.masked(&self.variant)
    }

    fn origin(&self) -> String {
        self.sbox.origin()
    }
}

impl KeyBytes for Conventional<Box<dyn Sbox>> {
    fn encode(&self, byte: u8) -> u8 {
        byte
    }

    fn convert(&self, _: &mut Builder, key: &[Byte]) -> Vec<Byte> {
        key.to_vec()
    }

    fn sbox(&self, b: &mut Builder, cut: Cut, x: Byte) -> Byte {
        self.labelled_sbox(b, cut, Wire::ZERO, x).0
    }
}

impl Conventional<Box<dyn Sbox>> {
    fn labelled_sbox(&self, b: &mut Builder, cut: Cut, decrypts: Wire, x: Byte) -> (Byte, Byte) {
        b.label("x", &x);
        let (forward, backward) = self.sbox.substitute(b, cut, decrypts, x);
        (
            labelled(b, "y", vec![forward])[0],
            labelled(b, "inverse_y", vec![backward])[0],
        )
    }
}

/// The wires between the round's halves, from the S-box and inverse S-box of each byte.
pub(super) fn both_directions(results: impl Iterator<Item = (Byte, Byte)>) -> Vec<Wire> {
    let (forward, backward): (Vec<_>, Vec<_>) = results.unzip();
    [forward, backward].concat().into_flattened()
}

impl<S: Home> RoundEnd for Conventional<S> {
    fn mix(
        &self,
        b: &mut Builder,
        steering: &Steering,
        substituted: &[Wire],
        key: &[Byte],
        first: &[Byte],
    ) -> Outcome {
        let (Variant { layer, mix, .. }, decrypting) = (&self.variant, steering.decrypts);
        let (forward, backward) = substituted.as_chunks().0.split_at(16);
        let forward = layer.permute(forward);
        let decrypted = add(b, &layer.unpermute(backward), key);
        if *mix != Mix::Separate {
            let column = |b: &mut Builder, x: &[Byte]| {
                layer.mix(b, *mix, &|entry| self.sbox.in_basis(entry), x)
            };
            let x = select(b, decrypting, &forward, &decrypted);
            let encrypting = b.not(decrypting);
            let late_key = mask(b, encrypting, key);
            let mixed: Vec<Byte> = x.chunks(layer.size()).flat_map(|x| column(b, x)).collect();
            let full = add(b, &mixed, &late_key);
            let next = two_way_selector(b, steering.open, &full, first);
            return Outcome {
                next,
                last: add(b, &x, &late_key).into_flattened(),
            };
        }
        let encrypted = add(b, &forward, key);
        let mixed = if S::KEY_IN_MATRIX && layer.size() < 16 {
            self.columns_with_key(b, &forward, key)
        } else {
            // (M + I)·s on top of the last round, so that one key addition serves both.
            let rest = self.columns(b, &forward, |i, j| layer.excess_entry(i, j));
            add(b, &rest, &encrypted)
        };
        let next = if decrypting == Wire::ZERO {
            two_way_selector(b, steering.open, &mixed, first)
        } else {
            let unmixed = self.columns(b, &decrypted, |i, j| layer.inverse_entry(i, j));
            selector(b, |b| {
                let earlier = select(b, steering.open, &mixed, first);
                let decrypt_round = b.and(steering.busy, decrypting);
                select(b, decrypt_round, &earlier, &unmixed)
            })
        };
        Outcome {
            next,
            last: select(b, decrypting, &encrypted, &decrypted).into_flattened(),
        }
    }

    fn leave(&self, b: &mut Builder, _: &Steering, last: &[Wire]) -> Vec<Byte> {
        self.sbox.leave_home(b, &bytes(last))
    }
}

impl<S: Home> Conventional<S> {
    /// M·s + k as one matrix, whose inputs must fit the optimiser's 128.
    fn columns_with_key(&self, b: &mut Builder, state: &[Byte], key: &[Byte]) -> Vec<Byte> {
        let size = self.variant.layer.size();
        let matrix = block_matrix(size, |i, j| {
            self.sbox.in_basis(self.variant.layer.entry(i, j))
        });
        let rows = (8 * size..)
            .zip(matrix.rows())
            .map(|(key_bit, row)| row | 1 << key_bit);
        let matrix = BitMatrix::from_rows(16 * size, rows).expect("a column has at most 8 bytes");
        (state.chunks(size).zip(key.chunks(size)))
            .flat_map(|(column, key)| matrix_block(b, &matrix, &[column, key].concat()))
            .collect()
    }

    fn columns(
        &self,
        b: &mut Builder,
        state: &[Byte],
        entry: impl Fn(usize, usize) -> BitMatrix,
    ) -> Vec<Byte> {
        let matrix = block_matrix(self.variant.layer.size(), |i, j| {
            self.sbox.in_basis(entry(i, j))
        });
        state
            .chunks(self.variant.layer.size())
            .flat_map(|column| matrix_block(b, &matrix, column))
            .collect()
    }
}
