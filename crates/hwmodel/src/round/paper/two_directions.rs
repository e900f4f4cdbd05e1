//! What the paper's datapath needs, after the inversion, to decrypt as well (its section 3).

use hadamix_logic::netlist::{Builder, Byte, Wire};

use super::round::{LARGEST_REDUNDANT_COLUMN, PaperRound};
use crate::choices::Mix;
use crate::parts::linear::{FAST, block_matrix, map_each, matrix_block, product};
use crate::parts::tower::Redundant;
use crate::parts::tower::basis::{AFFINE_CONSTANT, Form};
use crate::parts::tower::inversion::widen;
use crate::parts::words::{
    add, bytes, constants, labelled, mask, select, selector, to_bus, two_way_selector,
};
use crate::schedule::{Outcome, Steering};

impl PaperRound {
    /// Figure 3: a path for each direction, of which the idle one sees constant inputs.
    pub(super) fn two_paths(
        &self,
        b: &mut Builder,
        steering: &Steering,
        inverses: &[Redundant],
        key: &[Byte],
        first: &[Byte],
    ) -> Outcome {
        let encrypting = b.not(steering.decrypts);
        let (encrypt_round, decrypt_round) = (
            b.and(steering.busy, encrypting),
            b.and(steering.busy, steering.decrypts),
        );
        // Ψ(C) = C', so adding M·C here leaves the decryption path linear: zero in, zero out.
        let constant = constants([self.basis.constant(); 16]);
        let constant = add(b, &constant, &self.excess_constant());
        let keyed = b.block("add_round_key", "add_round_key", |b| {
            let key = add(b, key, &constant);
            let shifted = self.variant.layer.unpermute(inverses);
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
        let first = self.prepare_decryption(b, steering.new_decrypts, first);

        let next = selector(b, |b| {
            for (name, input) in [
                ("first", &first),
                ("encrypted", &encrypted.full),
                ("decrypted", &decrypted),
            ] {
                b.label(name, &to_bus(input));
            }
            b.label("encrypt_round", &[encrypt_round]);
            if !self.variant.spec.gating {
                decrypted = mask(b, decrypt_round, &decrypted);
            }
            let bits = first
                .as_flattened()
                .iter()
                .zip(encrypted.full.as_flattened())
                .zip(decrypted.as_flattened());
            let bits = bits.map(|((&first, &encrypted), &decrypted)| {
                let (first, encrypted) = (
                    b.nand(steering.open, first),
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
                steering.decrypts,
                encrypted.as_flattened(),
                keyed.as_flattened(),
            );
            b.result("last_round", &last)
        });
        Outcome { next, last }
    }

    /// Both paths carry M·C to here, and it comes off as C and (M + I)·C.
    pub(super) fn leave_two_paths(&self, b: &mut Builder, last: &[Redundant]) -> Vec<Byte> {
        let dout = self.post_round(b, Form::Redundant, AFFINE_CONSTANT, last);
        add(
            b,
            &dout,
            &constants(self.variant.layer.excess_of(AFFINE_CONSTANT)),
        )
    }

    /// The demultiplexer. A complemented redundant word is the same element, so NORs do.
    fn gate(&self, b: &mut Builder, name: &str, pass: Wire, words: &[Redundant]) -> Vec<Redundant> {
        if !self.variant.spec.gating {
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
        let size = self.variant.layer.size();
        let matrix = |from| {
            block_matrix(size, |i, j| {
                self.basis
                    .lambda_from(from, &self.variant.layer.inverse_entry(i, j))
            })
        };
        let column = |(at, g): (usize, &[Redundant])| {
            b.block("decrypt_column", &format!("decrypt{at}"), |b| {
                b.label("g", g.as_flattened());
                let full = if size <= LARGEST_REDUNDANT_COLUMN {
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
    pub(super) fn prepare_decryption(
        &self,
        b: &mut Builder,
        reverse: Wire,
        x: &[Byte],
    ) -> Vec<Byte> {
        let slack = if self.variant.mix == Mix::Separate {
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
    pub(super) fn one_path(
        &self,
        b: &mut Builder,
        steering: &Steering,
        inverses: &[Redundant],
        key: &[Byte],
        first: &[Byte],
    ) -> Outcome {
        let (x, late_key) = b.block("mix_input", "mix_input", |b| {
            let encrypted = map_each(
                b,
                "phi",
                &self.basis.phi(),
                self.basis.constant(),
                &self.variant.layer.permute(inverses),
                FAST,
            );
            let narrowed = self.narrow(b, &self.variant.layer.unpermute(inverses));
            let decrypted = add(b, &narrowed, key);
            let x = select(b, steering.decrypts, &encrypted, &decrypted);
            let encrypting = b.not(steering.decrypts);
            let late_key = mask(b, encrypting, key);
            (labelled(b, "x", x), labelled(b, "late_key", late_key))
        });
        let mixed: Vec<Byte> = x
            .chunks(self.variant.layer.size())
            .flat_map(|x| self.unmerged_mix(b, self.variant.mix, x))
            .collect();
        let (full, last) = (add(b, &mixed, &late_key), add(b, &x, &late_key));
        let chosen = two_way_selector(b, steering.open, &full, first);
        Outcome {
            next: self.prepare_decryption(b, steering.new_decrypts, &chosen),
            last: last.into_flattened(),
        }
    }
}
