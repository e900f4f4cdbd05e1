//! AES's key step, forward and in reverse, in whichever basis a round keeps its bytes.
//!
//! The key state is a round key and, with a longer key, the *rest*: the two or four words that come
//! next in the run's direction, in the order of FIPS-197. In a core for any size the rest has four
//! words, of which a 192-bit key uses the last two and a 128-bit key the last one. So whatever the
//! size, the word before the four that a step works on is the state's last.

use hadamix_logic::netlist::{Builder, Byte, GateKind, Wire};

use super::substitution::Substitution;
use crate::choices::KeySize;
use crate::parts::words::{add, bytes, constants, labelled, mask, select};
use crate::schedule::{Control, Cut, KeyLength, KeyStep};

/// How a round holds the bytes of its keys.
pub(crate) trait KeyBytes {
    /// A byte of a round key in the round's basis.
    fn encode(&self, byte: u8) -> u8;

    /// The circuit of [`encode`](Self::encode).
    fn convert(&self, b: &mut Builder, key: &[Byte]) -> Vec<Byte>;

    /// The S-box in that basis.
    fn sbox(&self, b: &mut Builder, cut: Cut, x: Byte) -> Byte;

    /// Whether to put one XOR after the S-boxes in place of two, which takes more gates unless the
    /// core decrypts.
    fn is_flat(&self) -> bool {
        false
    }

    /// See [`KeyStep::source`]. The word that feeds the S-boxes is on the critical path, so it has a
    /// select line of its own.
    fn source(
        &self,
        b: &mut Builder,
        control: &Control,
        stored: &[Byte],
        working: &[Byte],
    ) -> Vec<Byte> {
        let last_word = stored.len() - 4;
        [
            select(b, control.open, &working[..last_word], &stored[..last_word]),
            select(b, control.busy, &stored[last_word..], &working[last_word..]),
        ]
        .concat()
    }
}

pub(crate) struct KeyExpansion<'a> {
    pub(crate) size: KeySize,
    pub(crate) bytes: &'a dyn KeyBytes,
}

impl KeyStep for KeyExpansion<'_> {
    fn state_bytes(&self) -> usize {
        self.size.bytes()
    }

    fn round_key_bytes(&self) -> usize {
        16
    }

    fn load(&self, b: &mut Builder, control: &Control, key: &[Byte]) -> Vec<Byte> {
        let key = self.bytes.convert(b, key);
        bytes(
            &(control.arriving_size)
                .select(b, |_, length| aligned(&key, KeySize::of_bits(length.bits))),
        )
    }

    fn source(
        &self,
        b: &mut Builder,
        control: &Control,
        stored: &[Byte],
        working: &[Byte],
    ) -> Vec<Byte> {
        self.bytes.source(b, control, stored, working)
    }

    fn step(&self, b: &mut Builder, control: &Control, cut: Cut, source: &[Byte]) -> Vec<Byte> {
        Step {
            control,
            cut,
            bytes: self.bytes,
        }
        .build(b, source)
    }

    /// Decryption begins with the last round key, and its rest is the end of the one before.
    fn last_state(&self, control: &Control, working: &[Byte]) -> Vec<(Wire, Vec<Byte>)> {
        let (round_key, rest) = working.split_at(16);
        vec![
            (control.capture, round_key.into()),
            (control.before_capture, round_key[16 - rest.len()..].into()),
        ]
    }

    /// Words 1 to 3 of a round key are sums of two neighbouring words of a later one, and an XOR is a
    /// quarter of the size of a flip-flop that holds. With a 192-bit key that later key has no fixed place.
    fn derive_from_later(&self, b: &mut Builder, cut: Cut, later: &[Vec<Byte>]) -> Vec<Byte> {
        let key = match self.size {
            KeySize::Bits128 => later.first(),
            KeySize::Bits256 => later.get(1),
            KeySize::Bits192 | KeySize::Any => None,
        };
        // A round needs its key after the affine map, and unless it is cut, after the inversion as well.
        let spare_levels = if cut == Cut::Register { 2 } else { 5 };
        let in_time =
            key.filter(|key| key.iter().flatten().all(|&bit| b.depth(bit) < spare_levels));
        in_time.map_or(Vec::new(), |key| add(b, &key[4..], &key[..12]))
    }
}

/// A key of `size` from the top of the port, as the registers hold it: with its last words last.
fn aligned(port: &[Byte], size: KeySize) -> Vec<Wire> {
    let (key, moved) = (&port[..size.bytes()], (size.bytes() - 16).max(4));
    [&port[..port.len() - moved], &key[key.len() - moved..]]
        .concat()
        .into_flattened()
}

/// What a step adds to its words, beside their neighbours.
struct Addition {
    /// The S-boxes' result, rotated if it should be.
    f: Vec<Byte>,
    constant: Byte,
    /// Those two belong to word 0.
    at_first: Wire,
    /// They belong to word 2.
    at_third: Wire,
}

/// The gates of one step.
struct Step<'a> {
    control: &'a Control,
    cut: Cut,
    bytes: &'a dyn KeyBytes,
}

impl Step<'_> {
    /// The key state one step after `source`.
    fn build(&self, b: &mut Builder, source: &[Byte]) -> Vec<Byte> {
        let (old, rest) = source.split_at(16);
        let reverse = self.control.reverse;
        let before = match rest.last_chunk::<4>() {
            Some(last_word) => last_word.to_vec(),
            // In reverse the word before is not at hand, but it is k2 + k3.
            None => {
                let correction = mask(b, reverse, &old[8..12]);
                add(b, &old[12..], &correction)
            }
        };
        let [at_first, at_third] = [0, 2].map(|at| self.when(b, |step| step.word() == Some(at)));
        // Word 2 takes its f from word 1: the new one forward, and the old one in reverse.
        let (forward, third_reverse) = (b.not(reverse), b.and(at_third, reverse));
        let (third_forward, with_before) = (b.and(at_third, forward), b.not(third_reverse));
        let [k0, k1, kept] = [
            (third_forward, &old[..4]),
            (at_third, &old[4..8]),
            (with_before, &before[..]),
        ]
        .map(|(pass, word)| mask(b, pass, word));
        let k01 = add(b, &k0, &k1);
        let word = add(b, &kept, &k01);

        let substituted: Vec<Byte> = (word.iter().enumerate())
            .map(|(at, &byte)| {
                b.block("key_sbox", &format!("sbox{at}"), |b| {
                    self.bytes.sbox(b, self.cut, byte)
                })
            })
            .collect();
        let mut rotated = substituted.clone();
        rotated.rotate_left(1);
        let rotates = self.when(b, |step| step != Substitution::Plain);
        let addition = Addition {
            f: select(b, rotates, &substituted, &rotated),
            constant: b.block("round_constant", "round_constant", |b| {
                self.round_constant(b)
            }),
            at_first,
            at_third,
        };
        let new = if self.bytes.is_flat() || at_first != Wire::ONE {
            self.combine_flat(b, old, &before, &addition)
        } else {
            self.combine(b, old, &addition.f, addition.constant)
        };
        let arranged = |b: &mut Builder, length: KeyLength| {
            self.arrange(b, KeySize::of_bits(length.bits), source, &new)
                .into_flattened()
        };
        bytes(&self.control.key_size.select(b, arranged))
    }

    /// The next round key and its rest, from the rest of `source` and the four `new` words.
    fn arrange(&self, b: &mut Builder, size: KeySize, source: &[Byte], new: &[Byte]) -> Vec<Byte> {
        let ((old, rest), reverse) = (source.split_at(16), self.control.reverse);
        match size {
            KeySize::Bits128 if rest.is_empty() => new.to_vec(),
            KeySize::Bits128 => {
                // In reverse the word before is new2 + new3, which is this sum.
                let before = add(b, &old[4..8], &old[12..]);
                [new, &new[..12], &select(b, reverse, &new[12..], &before)].concat()
            }
            KeySize::Bits192 => {
                let (spare, kept) = rest.split_at(rest.len() - 8);
                let ((low, high), spare) = (new.split_at(8), &new[..spare.len()]);
                let (forward, backward) = ([kept, low, spare, high], [high, kept, spare, low]);
                select(b, reverse, &forward.concat(), &backward.concat())
            }
            _ => [rest, new].concat(),
        }
    }

    /// As [`combine`](Self::combine), but f is added to each word directly, and may belong to word 2
    /// or to none. `before` is the word before word 0.
    fn combine_flat(
        &self,
        b: &mut Builder,
        old: &[Byte],
        before: &[Byte],
        addition: &Addition,
    ) -> Vec<Byte> {
        let [k0, k1, k2, k3] = [0, 4, 8, 12].map(|at| &old[at..at + 4]);
        let (
            reverse,
            Addition {
                at_first, at_third, ..
            },
        ) = (self.control.reverse, addition);
        let forward = b.not(reverse);
        let constant = [vec![addition.constant], constants([0; 3])].concat();

        let before0 = select(b, *at_first, before, &constant);
        let early0 = add(b, k0, &before0);
        let before1 = select(b, reverse, &early0, k0);
        let early1 = add(b, k1, &before1);
        let before2 = select(b, reverse, &early1, k1);
        let before2 = select(b, *at_third, &before2, &constant);
        let early2 = add(b, k2, &before2);
        let k2_reverse = mask(b, reverse, k2);
        let (k23, before3) = (add(b, k3, &k2_reverse), mask(b, forward, &early2));
        let early3 = add(b, &k23, &before3);

        // Forward, f carries on into the words after its own.
        let in_second = b.and(*at_first, forward);
        let in_third = b.or(in_second, *at_third);
        let in_fourth = b.and(in_third, forward);
        let [w1, w2, w3, w0] = [
            (early1, in_second),
            (early2, in_third),
            (early3, in_fourth),
            (early0, *at_first),
        ]
        .map(|(early, has_f)| {
            let f = mask(b, has_f, &addition.f);
            add(b, &early, &f)
        });
        [w0, w1, w2, w3].concat()
    }

    /// Forward, word i is k0 + ... + ki + f. In reverse it is k(i-1) + ki, and word 0 is k0 + f.
    /// Everything else is summed first, because f comes last.
    fn combine(&self, b: &mut Builder, old: &[Byte], f: &[Byte], constant: Byte) -> Vec<Byte> {
        let [k0, k1, k2, k3] = [0, 4, 8, 12].map(|at| &old[at..at + 4]);
        let zero = Wire::constant_byte(0);
        let k0_constant = add(b, k0, &[constant, zero, zero, zero]);
        let w0 = add(b, &k0_constant, f);
        if self.control.reverse == Wire::ZERO {
            let k12 = add(b, k1, k2);
            let k123 = add(b, &k12, k3);
            let [w1, w2, w3] = [k1, &k12, &k123].map(|rest| add(b, &w0, rest));
            return [w0, w1, w2, w3].concat();
        }
        let forward = b.not(self.control.reverse);
        let (k12, k23) = (add(b, k1, k2), add(b, k2, k3));
        let carried = mask(b, forward, &w0);
        let k0_reverse = mask(b, self.control.reverse, k0);
        let k1_forward = mask(b, forward, k1);
        let early = [add(b, k1, &k0_reverse), k12, add(b, &k23, &k1_forward)];
        let [w1, w2, w3] = early.map(|early| add(b, &early, &carried));
        [w0, w1, w2, w3].concat()
    }

    /// The `width` low bits of `value` for the step under way.
    fn decode(
        &self,
        b: &mut Builder,
        width: usize,
        value: impl Fn(Substitution) -> u8,
    ) -> Vec<Wire> {
        let control = self.control;
        control.key_size.select(b, |b, length| {
            let size = KeySize::of_bits(length.bits);
            let [forward, reverse] = [false, true].map(|reverse| {
                let bit = |bit| {
                    let raised: Vec<Wire> = (0..size.rounds())
                        .filter(|&step| {
                            value(Substitution::of(size, reverse, step)) >> bit & 1 == 1
                        })
                        .map(|step| control.steps[step])
                        .collect();
                    if raised.len() == size.rounds() {
                        Wire::ONE
                    } else {
                        b.reduce(GateKind::Or, &raised)
                    }
                };
                (0..width).map(bit).collect::<Vec<Wire>>()
            });
            b.mux_bus(control.reverse, &forward, &reverse)
        })
    }

    /// High in the steps for which `holds` is true.
    fn when(&self, b: &mut Builder, holds: impl Fn(Substitution) -> bool) -> Wire {
        self.decode(b, 1, |step| holds(step).into())[0]
    }

    /// Decodes the step into its round constant, already in the registers' basis.
    fn round_constant(&self, b: &mut Builder) -> Byte {
        b.label("step", &self.control.steps);
        let constant = self.decode(b, 8, |step| self.bytes.encode(step.constant()));
        labelled(b, "rcon", bytes(&constant))[0]
    }
}
