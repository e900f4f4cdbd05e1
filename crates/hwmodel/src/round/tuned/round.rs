//! The selectors and the maps around the slices.
//!
//! This is not the conventional round with a better S-box: the search merges the inversion and the
//! linear layer into one circuit. The state is kept with its rows already shifted, so that both
//! directions mix the same columns.

use hadamix_logic::netlist::{Builder, Byte, Wire};
use hadamix_logic::xor::{BitMatrix, Depth};
use involutory_aes::Scheme;

use super::column;
use super::design::Design;
use super::start::program;
use crate::choices::{Direction, KeySize};
use crate::parts::tower::basis::Form;
use crate::parts::tower::inversion::{Redundant, widen};
use crate::parts::words::{add, bytes, labelled, one_of, select, selector, to_bus};
use crate::round::aes::NOT_MASKED;
use crate::round::aes::key_expansion::{KeyBytes, KeyExpansion};
use crate::round::aes::layer::Layer;
use crate::schedule::{
    Control, Cut, DataPorts, KeyStep, MaskedRound, Outcome, Round, RoundEnd, Steering,
};
use crate::spec::Unsupported;

pub(super) struct TunedRound {
    design: Design,
    layer: Layer,
}

impl TunedRound {
    pub(super) fn new(design: Design) -> TunedRound {
        TunedRound {
            design,
            layer: Layer::of(Scheme::Aes),
        }
    }

    fn decrypts(&self) -> bool {
        self.design.direction == Direction::Both
    }

    /// The outputs of the slice for each byte of the state. [`start::round`](super::start::round) lists them.
    fn slices(&self, b: &mut Builder, state: &[Byte], key: &[Byte]) -> Vec<Vec<Wire>> {
        let column = |(at, (state, key)): (usize, (&[Byte], &[Byte]))| {
            b.block("column", &format!("column{at}"), |b| {
                b.label("state", &to_bus(state));
                b.label("round_key", &to_bus(key));
                let rows = column::column(b, &self.design.round, state, key);
                for (row, outputs) in rows.iter().enumerate() {
                    b.label(&format!("row{row}"), outputs);
                }
                rows
            })
        };
        (state.chunks(4).zip(key.chunks(4)).enumerate())
            .flat_map(column)
            .collect()
    }

    /// The state for a new block that is to be decrypted.
    fn first_decrypted(&self, b: &mut Builder, first: &[Byte]) -> Vec<Byte> {
        let field = &self.design.field;
        let (psi, constant) = (field.lambda(Form::Tower, 1), field.inverse_constant());
        (self.layer).unpermute(&map_words(b, "psi", psi, constant, first.as_flattened()))
    }
}

impl Round for TunedRound {
    /// An edge accepts a key or a block, never both, so one map serves both ports.
    fn read_ports(&self, b: &mut Builder, ports: DataPorts) -> DataPorts {
        let mapped = b.block("input", "input", |b| {
            let (block, key_load) = (ports.requests.block(b), ports.requests.key_load);
            let chosen = one_of(b, &[(block, &ports.din), (key_load, &ports.key)]);
            let mapped = map_words(
                b,
                "to_tower",
                self.design.field.basis.input(),
                0,
                chosen.as_flattened(),
            );
            labelled(b, "mapped", mapped)
        });
        DataPorts {
            key: mapped.clone(),
            din: mapped,
            ..ports
        }
    }

    fn enter(&self, b: &mut Builder, _: &Steering, din: &[Byte], key: &[Byte]) -> Vec<Byte> {
        add(b, din, key)
    }

    fn first_state(&self, b: &mut Builder, steering: &Steering, first: &[Byte]) -> Vec<Byte> {
        let decrypted = self.first_decrypted(b, first);
        select(
            b,
            steering.new_decrypts,
            &self.layer.permute(first),
            &decrypted,
        )
    }

    /// A slice has no middle, so the last round of an unrolled core is cut before it.
    fn substitute(&self, b: &mut Builder, _: &Steering, cut: Cut, state: &[Byte]) -> Vec<Wire> {
        cut.pass(b, "held", state.as_flattened())
    }

    fn key_step(&self) -> Box<dyn KeyStep + '_> {
        Box::new(KeyExpansion {
            size: KeySize::Bits128,
            bytes: self,
        })
    }

    fn masked(&self) -> Result<Box<dyn MaskedRound>, Unsupported> {
        Err(NOT_MASKED)
    }

    fn origin(&self) -> String {
        format!("Its round is the result of: {}\n", self.design.command())
    }
}

impl RoundEnd for TunedRound {
    fn mix(
        &self,
        b: &mut Builder,
        steering: &Steering,
        substituted: &[Wire],
        key: &[Byte],
        first: &[Byte],
    ) -> Outcome {
        let slices = self.slices(b, &bytes(substituted), key);
        let byte =
            |at: usize| -> Vec<Byte> { slices.iter().map(|outputs| bytes(outputs)[at]).collect() };
        let (encrypted, first_encrypted) =
            (self.layer.permute(&byte(0)), self.layer.permute(first));
        if !self.decrypts() {
            // Exactly one line is high, so complementing inputs and result changes nothing, but it
            // lets the inverting cell feed the register with no inverter between.
            let next = selector(b, |b| {
                let [encrypted, first] =
                    [&encrypted, &first_encrypted].map(|state| complement(b, state));
                let chosen = one_of(b, &[(steering.busy, &encrypted), (steering.open, &first)]);
                complement(b, &chosen)
            });
            return Outcome {
                next,
                last: byte(1).into_flattened(),
            };
        }

        let first_decrypted = self.first_decrypted(b, first);
        let decrypted = self.layer.unpermute(&byte(1));
        let next = selector(b, |b| {
            let [load_encrypted, load_decrypted] = split(b, steering.open, steering.new_decrypts);
            let [encrypt_round, decrypt_round] = split(b, steering.busy, steering.decrypts);
            let loaded = one_of(
                b,
                &[
                    (load_encrypted, &first_encrypted),
                    (load_decrypted, &first_decrypted),
                ],
            );
            one_of(
                b,
                &[
                    (Wire::ONE, &loaded),
                    (encrypt_round, &encrypted),
                    (decrypt_round, &decrypted),
                ],
            )
        });
        // The last round of encryption, and then that of decryption, both as redundant words.
        let last_decrypted = slices.iter().flat_map(|outputs| &outputs[24..]).copied();
        let last = byte(2)
            .into_iter()
            .flat_map(widen)
            .chain(last_decrypted)
            .collect();
        Outcome { next, last }
    }

    fn leave(&self, b: &mut Builder, steering: &Steering, last: &[Wire]) -> Vec<Byte> {
        if !self.decrypts() {
            return bytes(last);
        }
        let (encrypted, decrypted): (&[Redundant], _) = last.as_chunks().0.split_at(16);
        let chosen = b.block("output_selector", "output_selector", |b| {
            let [shows_encrypted, shows_decrypted] = split(b, steering.showing, steering.decrypts);
            one_of(
                b,
                &[(shows_encrypted, encrypted), (shows_decrypted, decrypted)],
            )
        });
        map_words(
            b,
            "from_tower",
            self.design.field.basis.output(),
            0,
            chosen.as_flattened(),
        )
    }

    /// The selector between the directions is also the gate, as the map after it takes zero to zero.
    fn gates_result(&self) -> bool {
        self.decrypts()
    }
}

impl KeyBytes for TunedRound {
    fn encode(&self, byte: u8) -> u8 {
        self.design.field.basis.input().apply_to_byte(byte)
    }

    /// [`Round::read_ports`] has converted the key.
    fn convert(&self, _: &mut Builder, key: &[Byte]) -> Vec<Byte> {
        key.to_vec()
    }

    fn sbox(&self, b: &mut Builder, _: Cut, x: Byte) -> Byte {
        b.label("x", &x);
        let y = column::sbox(b, &self.design.key_sbox, x);
        labelled(b, "y", bytes(&y))[0]
    }

    fn is_flat(&self) -> bool {
        true
    }

    /// The words that feed the S-boxes are on the critical path, so their select lines have flip-flops
    /// of their own. Those have no reset, or synthesis would merge them with `open` and `busy`; they
    /// are right from the edge that loads a key.
    fn source(
        &self,
        b: &mut Builder,
        control: &Control,
        stored: &[Byte],
        working: &[Byte],
    ) -> Vec<Byte> {
        let (from_stored, from_working) = (
            b.register("from_stored", 1)[0],
            b.register("from_working", 1)[0],
        );
        let stopping = b.not(control.continuing);
        b.connect(
            &[from_stored, from_working],
            &[stopping, control.continuing],
        );
        // The S-boxes read the last word, from byte 12 on. In reverse they read the one before it too.
        let critical = if control.reverse == Wire::ZERO { 12 } else { 8 };
        [
            one_of(
                b,
                &[
                    (control.open, &stored[..critical]),
                    (control.busy, &working[..critical]),
                ],
            ),
            one_of(
                b,
                &[
                    (from_stored, &stored[critical..]),
                    (from_working, &working[critical..]),
                ],
            ),
        ]
        .concat()
    }
}

fn complement(b: &mut Builder, state: &[Byte]) -> Vec<Byte> {
    state
        .iter()
        .map(|byte| byte.map(|wire| b.not(wire)))
        .collect()
}

/// `line` while `direction` is low, and `line` while it is high.
fn split(b: &mut Builder, line: Wire, direction: Wire) -> [Wire; 2] {
    [b.not(direction), direction].map(|direction| b.and(line, direction))
}

/// A block for each word of `input`, which computes `map(word) + constant`.
fn map_words(
    b: &mut Builder,
    kind: &str,
    map: BitMatrix,
    constant: u8,
    input: &[Wire],
) -> Vec<Byte> {
    let program = program(&[map], Depth::Least);
    let block = |word: &[Wire]| {
        b.block(kind, kind, |b| {
            b.label("x", word);
            let image = program.apply(word, Wire::ZERO, |x, y| b.xor(x, y));
            let sum = b.xor_bus(&image, &Wire::constant_byte(constant));
            labelled(b, "y", bytes(&sum))
        })
    };
    input.chunks(program.inputs()).flat_map(block).collect()
}
