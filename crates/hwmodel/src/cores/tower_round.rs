//! The paper's datapath: the whole round in the tower field (its sections 3 and 4).
//!
//! Encryption stores Δ(γ·m) for the state m. Decryption stores the state after the inverse affine
//! map, so in both directions the register feeds the inversion with no selector in between.

use super::control::Control;
use super::frame::Datapath;
use super::key_schedule::RoundKeys;
use super::layer::Layer;
use super::linear::{
    FAST, SMALL, Slack, add, affine_block, block_matrix, bytes, from_bus, labelled, map_each, mask,
    matrix_block, product, select, selector, sum, to_bus, two_way_selector,
};
use super::{Direction, Mix, Spec};
use crate::netlist::{Builder, Byte, Wire};
use crate::tower::basis::{AFFINE_CONSTANT, Form, multiply};
use crate::tower::inversion::{differences, invert_norm, norm, products, widen};
use crate::tower::{Basis, LinearMap, Redundant, invert};

pub(crate) struct TowerRound {
    pub(crate) spec: Spec,
    pub(crate) basis: Basis,
    pub(crate) layer: Layer,
}

/// The result of a round with the matrix, and without it.
struct Round {
    full: Vec<Byte>,
    last: Vec<Byte>,
}

impl Datapath for TowerRound {
    fn spell_key_byte(&self, byte: u8) -> u8 {
        self.basis.input().apply(byte.into())
    }

    fn key_input(&self, b: &mut Builder, key: &[Byte]) -> Vec<Byte> {
        map_each(b, "to_tower", &self.basis.input(), 0, key, SMALL)
    }

    fn key_sbox(&self, b: &mut Builder, byte: Byte) -> Byte {
        b.label("x", &byte);
        let inverse = if self.spec.pipeline {
            b.block("split_inversion", "inversion", |b| split_inversion(b, byte))
        } else {
            b.block("inversion", "inversion", |b| invert(b, byte))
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

    fn rounds(
        &self,
        b: &mut Builder,
        control: &Control,
        keys: &RoundKeys,
        din: &[Byte],
    ) -> Vec<Byte> {
        let state = from_bus(&b.register("state", 128));
        let first = b.block("pre_round", "pre_round", |b| {
            b.label("first_key", &to_bus(&keys.first));
            let mapped = map_each(
                b,
                "to_tower",
                &self.basis.input(),
                0,
                din,
                self.input_slack(),
            );
            let whitened = add(b, &mapped, &keys.first);
            labelled(b, "whitened", whitened)
        });
        let inverses = self.invert_state(b, &state);
        let (next, dout) = match (self.spec.direction, self.spec.mixing()) {
            (Direction::Enc, _) => {
                let round = self.encryption_path(b, &inverses, &keys.current);
                let next = two_way_selector(b, control.open, &round.full, &first);
                (next, self.post_round(b, Form::Tower, 0, &round.last))
            }
            (Direction::Both, Mix::Separate) => {
                self.two_paths(b, control, &inverses, &keys.current, &first)
            }
            (Direction::Both, _) => self.one_path(b, control, &inverses, &keys.current, &first),
        };
        b.connect(&to_bus(&state), &to_bus(&next));
        dout
    }
}

impl TowerRound {
    /// `din` has a whole round to reach the state, but only half of one in a pipelined core.
    fn input_slack(&self) -> Slack {
        if self.spec.pipeline { FAST } else { SMALL }
    }

    fn invert_state(&self, b: &mut Builder, state: &[Byte]) -> Vec<Redundant> {
        let inverses: Vec<Redundant> = (state.iter().enumerate())
            .map(|(at, &byte)| b.block("inversion", &format!("inversion{at}"), |b| invert(b, byte)))
            .collect();
        if !self.spec.pipeline {
            return inverses;
        }
        let delayed = b.register("inverses", 160);
        b.connect(&delayed, inverses.as_flattened());
        delayed.as_chunks().0.to_vec()
    }

    fn post_round<const N: usize>(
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

    /// The last round is Φ(f) + C + K, and a full round adds (M + I)·Φ(f) to it. Every matrix here
    /// has rows that sum to 1, so the constant needs no mixing.
    fn encryption_path(&self, b: &mut Builder, inverses: &[Redundant], key: &[Byte]) -> Round {
        let size = self.layer.size();
        let mut round = Round {
            full: Vec::new(),
            last: Vec::new(),
        };
        for (at, (f, key)) in self
            .layer
            .shift_rows(inverses)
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
                let full = match self.spec.mixing() {
                    Mix::Separate if self.layer.is_standard() => {
                        self.factored_mix_column(b, f, &s, &last)
                    }
                    Mix::Separate if self.layer.is_small_hadamard() => {
                        self.factored_hadamard(b, f, &last)
                    }
                    Mix::Separate => {
                        let entry = |i, j| self.scaling(self.layer.entry(i, j) ^ u8::from(i == j));
                        let rest = matrix_block(b, &block_matrix(size, entry), &s);
                        add(b, &rest, &last)
                    }
                    mix => {
                        let mixed = self.unmerged_mix(b, mix, &s);
                        add(b, &mixed, &key)
                    }
                };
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
        let omega = self.basis.omega(self.layer.entry(0, 1));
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
                    &self.basis.omega(self.layer.entry(0, column)),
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

    fn scaling(&self, factor: u8) -> LinearMap {
        self.basis
            .map(Form::Tower, Form::Tower, |x| multiply(factor, x))
    }

    /// M alone. It commutes with the offset, so it serves both directions if it is an involution.
    fn unmerged_mix(&self, b: &mut Builder, mix: Mix, x: &[Byte]) -> Vec<Byte> {
        self.layer.mix(b, mix, &|factor| self.scaling(factor), x)
    }

    /// Figure 3: a path for each direction, of which the idle one sees constant inputs.
    fn two_paths(
        &self,
        b: &mut Builder,
        control: &Control,
        inverses: &[Redundant],
        key: &[Byte],
        first: &[Byte],
    ) -> (Vec<Byte>, Vec<Byte>) {
        let encrypting = b.not(control.decrypting);
        let (encrypt_round, decrypt_round) = (
            b.and(control.busy, encrypting),
            b.and(control.busy, control.decrypting),
        );
        // Ψ(C) = C', so adding C here leaves the decryption path linear: zero in, zero out.
        let constant = vec![Wire::constant_byte(self.basis.constant()); 16];
        let keyed = b.block("add_round_key", "add_round_key", |b| {
            let key = add(b, key, &constant);
            let shifted = self.layer.inverse_shift_rows(inverses);
            b.label("f", shifted.as_flattened());
            let key: Vec<Redundant> = key.into_iter().map(widen).collect();
            let keyed = b.xor_bus(shifted.as_flattened(), key.as_flattened());
            b.result("g", &keyed)
        });
        let keyed: &[Redundant] = keyed.as_chunks().0;
        let encrypt_input = self.gate(b, "encrypt_gate", encrypting, inverses);
        let decrypt_input = self.gate(b, "decrypt_gate", decrypt_round, keyed);
        let encrypted = self.encryption_path(b, &encrypt_input, key);
        let mut decrypted = self.decryption_path(b, &decrypt_input);
        let first = self.prepare_decryption(b, control.reverse_input, first);

        let next = selector(b, |b| {
            for (name, input) in [
                ("first", &first),
                ("encrypted", &encrypted.full),
                ("decrypted", &decrypted),
            ] {
                b.label(name, &to_bus(input));
            }
            b.label("encrypt_round", &[encrypt_round]);
            if !self.spec.gating {
                decrypted = mask(b, decrypt_round, &decrypted);
            }
            let bits = first
                .as_flattened()
                .iter()
                .zip(encrypted.full.as_flattened())
                .zip(decrypted.as_flattened());
            let bits = bits.map(|((&first, &encrypted), &decrypted)| {
                let (first, encrypted) = (
                    b.nand(control.open, first),
                    b.nand(encrypt_round, encrypted),
                );
                let either = b.nand(first, encrypted);
                b.or(either, decrypted)
            });
            bytes(&bits.collect::<Vec<_>>())
        });
        let last = b.block("output_selector", "output_selector", |b| {
            b.label("encrypted", &to_bus(&encrypted.last));
            let encrypted: Vec<Redundant> = add(b, &encrypted.last, &constant)
                .into_iter()
                .map(widen)
                .collect();
            let last = b.mux_bus(
                control.decrypting,
                encrypted.as_flattened(),
                keyed.as_flattened(),
            );
            b.result("last_round", &last)
        });
        (
            next,
            self.post_round::<10>(b, Form::Redundant, AFFINE_CONSTANT, last.as_chunks().0),
        )
    }

    /// The demultiplexer. A complemented redundant word is the same element, so NORs do.
    fn gate(&self, b: &mut Builder, name: &str, pass: Wire, words: &[Redundant]) -> Vec<Redundant> {
        if !self.spec.gating {
            return words.to_vec();
        }
        b.block("path_gate", name, |b| {
            b.label("pass", &[pass]);
            b.label("x", words.as_flattened());
            let stop = b.not(pass);
            let gated: Vec<Redundant> = words
                .iter()
                .map(|word| word.map(|wire| b.nor(stop, wire)))
                .collect();
            b.label("y", gated.as_flattened());
            gated
        })
    }

    /// The inverse matrix and the inverse affine map as one map: the sums of Λ.
    fn decryption_path(&self, b: &mut Builder, g: &[Redundant]) -> Vec<Byte> {
        let size = self.layer.size();
        let matrix = |from| {
            block_matrix(size, |i, j| {
                self.basis.lambda_from(from, self.layer.inverse_entry(i, j))
            })
        };
        let column = |(at, g): (usize, &[Redundant])| {
            b.block("decrypt_column", &format!("decrypt{at}"), |b| {
                b.label("g", g.as_flattened());
                // Under a large matrix, a level that drops the two redundant bits pays for itself.
                let full = if size == 4 {
                    bytes(&product(
                        b,
                        &matrix(Form::Redundant),
                        g.as_flattened(),
                        FAST,
                    ))
                } else {
                    let g = self.narrow(b, g);
                    matrix_block(b, &matrix(Form::Tower), &g)
                };
                labelled(b, "full", full)
            })
        };
        g.chunks(size).enumerate().flat_map(column).collect()
    }

    fn narrow(&self, b: &mut Builder, words: &[Redundant]) -> Vec<Byte> {
        map_each(
            b,
            "narrow",
            &self.basis.map(Form::Redundant, Form::Tower, |x| x),
            0,
            words,
            FAST,
        )
    }

    /// Ψ(x) + C' when `reverse` is high, and x otherwise.
    fn prepare_decryption(&self, b: &mut Builder, reverse: Wire, x: &[Byte]) -> Vec<Byte> {
        let slack = if self.spec.mixing() == Mix::Separate {
            self.input_slack()
        } else {
            FAST
        };
        b.block("inverse_affine", "inverse_affine", |b| {
            b.label("x", &to_bus(x));
            let mapped = map_each(
                b,
                "psi",
                &self.basis.psi(),
                self.basis.inverse_constant(),
                x,
                slack,
            );
            let chosen = select(b, reverse, x, &mapped);
            labelled(b, "y", chosen)
        })
    }

    /// One involutory matrix for both directions. The affine maps cannot merge with it, but the
    /// first and the later steps of decryption can share Ψ.
    fn one_path(
        &self,
        b: &mut Builder,
        control: &Control,
        inverses: &[Redundant],
        key: &[Byte],
        first: &[Byte],
    ) -> (Vec<Byte>, Vec<Byte>) {
        let (x, late_key) = b.block("mix_input", "mix_input", |b| {
            let encrypted = map_each(
                b,
                "phi",
                &self.basis.phi(),
                self.basis.constant(),
                &self.layer.shift_rows(inverses),
                FAST,
            );
            let narrowed = self.narrow(b, &self.layer.inverse_shift_rows(inverses));
            let decrypted = add(b, &narrowed, key);
            let x = select(b, control.decrypting, &encrypted, &decrypted);
            let encrypting = b.not(control.decrypting);
            let late_key = mask(b, encrypting, key);
            (labelled(b, "x", x), labelled(b, "late_key", late_key))
        });
        let mixed: Vec<Byte> = x
            .chunks(self.layer.size())
            .flat_map(|x| self.unmerged_mix(b, self.spec.mixing(), x))
            .collect();
        let (full, last) = (add(b, &mixed, &late_key), add(b, &x, &late_key));
        let chosen = two_way_selector(b, control.open, &full, first);
        (
            self.prepare_decryption(b, control.reverse_input, &chosen),
            self.post_round(b, Form::Tower, 0, &last),
        )
    }
}

/// The inversion with a register before its last stage. The key passes a selector first, so this
/// cut balances its two cycles as the cut after the inversion does for the state.
fn split_inversion(b: &mut Builder, a: Byte) -> Redundant {
    b.label("a", &a);
    let (l, h) = differences(b, a);
    let d = norm(b, l, h);
    let e = invert_norm(b, d);
    let (held_a, held_e) = (b.register("a_held", 8), b.register("e_held", 10));
    b.connect(&held_a, &a);
    b.connect(&held_e, &e);
    let (l, h) = differences(b, bytes(&held_a)[0]);
    products(b, std::array::from_fn(|at| held_e[at]), l, h)
}
