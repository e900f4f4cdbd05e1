//! The paper's datapath: the whole round in the tower field (its sections 3 and 4).
//!
//! Encryption stores Δ(γ·m) for the state m. Decryption stores the state after the inverse affine
//! map, so in both directions the register feeds the inversion with no selector in between.

use hadamix_logic::netlist::{Builder, Byte, Wire};
use hadamix_logic::xor::BitMatrix;

use super::masked_sbox;
use crate::choices::{Direction, Mix};
use crate::parts::linear::{
    FAST, SMALL, Slack, affine_block, block_matrix, map_each, matrix_block, product,
};
use crate::parts::tower::basis::{AFFINE_CONSTANT, Form};
use crate::parts::tower::inversion::{differences, invert_norm, norm, products};
use crate::parts::tower::{Basis, Redundant, invert};
use crate::parts::words::{add, bytes, constants, labelled, sum, to_bus, two_way_selector};
use crate::round::aes::key_expansion::{KeyBytes, KeyExpansion};
use crate::round::aes::masked::{self, MaskedBasis};
use crate::round::aes::{NOT_MASKED, Variant};
use crate::schedule::{Cut, KeyStep, MaskedRound, Outcome, Round, RoundEnd, Steering};
use crate::spec::Unsupported;

/// Up to this many bytes, a matrix takes the redundant words as they are. Under a larger one, a
/// level that drops the two redundant bits pays for itself.
pub(super) const LARGEST_REDUNDANT_COLUMN: usize = 4;

/// Between its two halves go the inverses of the state's bytes, as redundant words.
pub(super) struct PaperRound {
    pub(super) variant: Variant,
    pub(super) basis: Basis,
    pub(super) masked_basis: Option<MaskedBasis>,
}

/// The result of an encrypting round with the matrix, and without it.
pub(super) struct Encrypted {
    pub(super) full: Vec<Byte>,
    pub(super) last: Vec<Byte>,
}

impl Round for PaperRound {
    fn enter(&self, b: &mut Builder, _: &Steering, din: &[Byte], key: &[Byte]) -> Vec<Byte> {
        b.block("pre_round", "pre_round", |b| {
            b.label("first_key", &to_bus(key));
            let mapped = map_each(
                b,
                "to_tower",
                &self.basis.input(),
                0,
                din,
                self.input_slack(),
            );
            let whitened = add(b, &mapped, key);
            labelled(b, "whitened", whitened)
        })
    }

    fn first_state(&self, b: &mut Builder, steering: &Steering, first: &[Byte]) -> Vec<Byte> {
        match self.variant.spec.direction {
            Direction::Enc => first.to_vec(),
            Direction::Both => self.prepare_decryption(b, steering.new_decrypts, first),
        }
    }

    fn substitute(&self, b: &mut Builder, _: &Steering, cut: Cut, state: &[Byte]) -> Vec<Wire> {
        let inversion = |(at, &byte): (usize, &Byte)| {
            b.block("inversion", &format!("inversion{at}"), |b| invert(b, byte))
        };
        let inverses: Vec<Wire> = state.iter().enumerate().flat_map(inversion).collect();
        cut.pass(b, "inverses", &inverses)
    }

    fn key_step(&self) -> Box<dyn KeyStep + '_> {
        Box::new(KeyExpansion {
            size: self.variant.spec.key_size,
            bytes: self,
        })
    }

    fn masked(&self) -> Result<Box<dyn MaskedRound>, Unsupported> {
        masked::round(
            &self.variant,
            masked_sbox(self.masked_basis.ok_or(NOT_MASKED)?),
        )
    }

    fn origin(&self) -> String {
        self.basis.in_words()
    }
}

impl RoundEnd for PaperRound {
    fn mix(
        &self,
        b: &mut Builder,
        steering: &Steering,
        substituted: &[Wire],
        key: &[Byte],
        first: &[Byte],
    ) -> Outcome {
        let inverses: &[Redundant] = substituted.as_chunks().0;
        match (self.variant.spec.direction, self.variant.mix) {
            (Direction::Enc, _) => {
                let round = self.encryption_path(b, inverses, key);
                let next = two_way_selector(b, steering.open, &round.full, first);
                Outcome {
                    next,
                    last: round.last.into_flattened(),
                }
            }
            (Direction::Both, Mix::Separate) => self.two_paths(b, steering, inverses, key, first),
            (Direction::Both, _) => self.one_path(b, steering, inverses, key, first),
        }
    }

    fn leave(&self, b: &mut Builder, _: &Steering, last: &[Wire]) -> Vec<Byte> {
        match (self.variant.spec.direction, self.variant.mix) {
            (Direction::Both, Mix::Separate) => self.leave_two_paths(b, last.as_chunks().0),
            _ => self.post_round(b, Form::Tower, 0, &bytes(last)),
        }
    }
}

impl KeyBytes for PaperRound {
    fn encode(&self, byte: u8) -> u8 {
        self.basis.input().apply_to_byte(byte)
    }

    fn convert(&self, b: &mut Builder, key: &[Byte]) -> Vec<Byte> {
        map_each(b, "to_tower", &self.basis.input(), 0, key, SMALL)
    }

    fn sbox(&self, b: &mut Builder, cut: Cut, x: Byte) -> Byte {
        b.label("x", &x);
        let inverse = match cut {
            Cut::Register => b.block("split_inversion", "inversion", |b| split_inversion(b, x)),
            Cut::Wire => b.block("inversion", "inversion", |b| invert(b, x)),
        };
        let result = affine_block(
            b,
            "phi",
            &self.basis.phi(),
            self.basis.constant(),
            &inverse,
            FAST,
        );
        b.label("y", &result);
        result
    }
}

impl PaperRound {
    /// `din` has a whole round to reach the state, but only half of one in a pipelined core.
    pub(super) fn input_slack(&self) -> Slack {
        if self.variant.spec.pipeline {
            FAST
        } else {
            SMALL
        }
    }

    pub(super) fn post_round<const N: usize>(
        &self,
        b: &mut Builder,
        from: Form,
        constant: u8,
        last: &[[Wire; N]],
    ) -> Vec<Byte> {
        b.block("post_round", "post_round", |b| {
            b.label("last_round", last.as_flattened());
            let dout = map_each(
                b,
                "from_tower",
                &self.basis.output_from(from),
                constant,
                last,
                FAST,
            );
            labelled(b, "dout", dout)
        })
    }

    /// (M + I)·C for the whole state, in tower bytes.
    pub(super) fn excess_constant(&self) -> Vec<Byte> {
        let excess = self.variant.layer.excess_of(AFFINE_CONSTANT);
        constants(excess.map(|byte| self.encode(byte)))
    }

    /// The last round is Φ(f) + C + K, and a full round adds (M + I)·(Φ(f) + C) to it.
    pub(super) fn encryption_path(
        &self,
        b: &mut Builder,
        inverses: &[Redundant],
        key: &[Byte],
    ) -> Encrypted {
        let (size, excess) = (self.variant.layer.size(), self.excess_constant());
        let mut round = Encrypted {
            full: Vec::new(),
            last: Vec::new(),
        };
        for (at, (f, key)) in self
            .variant
            .layer
            .permute(inverses)
            .chunks(size)
            .zip(key.chunks(size))
            .enumerate()
        {
            b.block("encrypt_column", &format!("encrypt{at}"), |b| {
                b.label("f", f.as_flattened());
                b.label("round_key", &to_bus(key));
                let s = map_each(b, "phi", &self.basis.phi(), 0, f, FAST);
                let key = add(
                    b,
                    key,
                    &vec![Wire::constant_byte(self.basis.constant()); size],
                );
                let last = add(b, &s, &key);
                let full = match self.variant.mix {
                    Mix::Separate if self.variant.layer.is_like_mix_columns() => {
                        self.factored_mix_column(b, f, &s, &last)
                    }
                    Mix::Separate if self.variant.layer.is_small_hadamard() => {
                        self.factored_hadamard(b, f, &last)
                    }
                    Mix::Separate if size <= LARGEST_REDUNDANT_COLUMN => {
                        self.merged_column(b, f, &last)
                    }
                    Mix::Separate => {
                        let entry =
                            |i, j| self.basis.conjugate(&self.variant.layer.excess_entry(i, j));
                        let rest = matrix_block(b, &block_matrix(size, entry), &s);
                        add(b, &rest, &last)
                    }
                    mix => {
                        let mixed = self.unmerged_mix(b, mix, &s);
                        add(b, &mixed, &key)
                    }
                };
                let full = add(b, &full, &excess[size * at..][..size]);
                round.full.extend(labelled(b, "full", full));
                round.last.extend(labelled(b, "last", last));
            });
        }
        round
    }

    /// Figure 9(b): row i of (M + I)·s is 3·(s_i + s_(i+1)) + s_(i+2) + s_(i+3). If Φ has two
    /// levels, the round has five.
    fn factored_mix_column(
        &self,
        b: &mut Builder,
        f: &[Redundant],
        s: &[Byte],
        last: &[Byte],
    ) -> Vec<Byte> {
        let omega = self.basis.omega_of(&self.variant.layer.entry(0, 1));
        let row = |i: usize| {
            let pair = b.xor_bus(&f[i], &f[(i + 1) % 4]);
            let tripled = affine_block(b, "omega", &omega, 0, &pair, FAST);
            let others = b.xor_byte(s[(i + 2) % 4], s[(i + 3) % 4]);
            sum(b, &[last[i], others, tripled])
        };
        (0..4).map(row).collect()
    }

    /// The same idea for had(1, a, b, a + b): row 0 of (M + I)·s is a·(s_1 + s_3) + b·(s_2 + s_3),
    /// and each of the four products serves two rows.
    fn factored_hadamard(&self, b: &mut Builder, f: &[Redundant], last: &[Byte]) -> Vec<Byte> {
        let [a_odd, a_even, b_high, b_low] =
            [(1, 1, 3), (1, 0, 2), (2, 2, 3), (2, 0, 1)].map(|(column, i, j)| {
                let pair = b.xor_bus(&f[i], &f[j]);
                affine_block(
                    b,
                    "omega",
                    &self.basis.omega_of(&self.variant.layer.entry(0, column)),
                    0,
                    &pair,
                    FAST,
                )
            });
        (0..4)
            .map(|i| {
                sum(
                    b,
                    &[last[i], [a_odd, a_even][i % 2], [b_high, b_low][i / 2]],
                )
            })
            .collect()
    }

    /// Any small matrix: the affine map, M + I and the addition of `last` as one binary matrix.
    fn merged_column(&self, b: &mut Builder, f: &[Redundant], last: &[Byte]) -> Vec<Byte> {
        let omega = |i, j| self.basis.omega_of(&self.variant.layer.excess_entry(i, j));
        let omegas = block_matrix(f.len(), omega);
        let rows = (omegas.rows().iter().zip(omegas.inputs()..)).map(|(row, bit)| row | 1 << bit);
        let input = [f.as_flattened(), last.as_flattened()].concat();
        let matrix = BitMatrix::from_rows(input.len(), rows).expect("a small column fits");
        bytes(&product(b, &matrix, &input, FAST))
    }

    /// M alone, which serves both directions if it is an involution.
    pub(super) fn unmerged_mix(&self, b: &mut Builder, mix: Mix, x: &[Byte]) -> Vec<Byte> {
        self.variant
            .layer
            .mix(b, mix, &|entry| self.basis.conjugate(&entry), x)
    }
}

/// The inversion with a register before its last stage. The key passes a selector first, so this
/// cut balances its two cycles as the cut after the inversion does for the state.
fn split_inversion(b: &mut Builder, a: Byte) -> Redundant {
    b.label("a", &a);
    let (l, h) = differences(b, a);
    let d = norm(b, l, h);
    let e = invert_norm(b, d);
    let held_a = Cut::Register.pass(b, "a_held", &a);
    let held_e = Cut::Register.pass(b, "e_held", &e);
    let (l, h) = differences(b, bytes(&held_a)[0]);
    products(b, std::array::from_fn(|at| held_e[at]), l, h)
}
