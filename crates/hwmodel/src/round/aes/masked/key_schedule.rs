//! The masked key schedule, which serves all the blocks in flight with one S-box.
//! That makes it another circuit than the unmasked key step, which has four S-boxes and no time to spare.
//!
//! `stored` keeps the first round key, and the second too for a 256-bit key. When decrypting they
//! are the last ones. `working` keeps the round key in use, and for a 256-bit key the next one.
//!
//! A step needs a word of four substituted bytes, and a byte takes four cycles. So the S-box works a
//! step ahead: in each cycle one byte leaves it and completes a row of the next key, and that row's
//! last byte enters it. RotWord moves each byte up a row, so the rows take their turns in an order
//! that shifts from step to step. The last step of a run feeds it the stored key, for the next run.
//! While the core is idle the S-box gets zeros, and a reset clears every register outside it.

use hadamix_logic::netlist::{Builder, Byte, GateKind, Wire};

use super::sbox::MaskedSbox;
use crate::choices::KeySize;
use crate::parts::shares::{Masks, each_share};
use crate::parts::words::{add, bytes, from_bus, labelled, mask, one_of, select, to_bus};
use crate::round::aes::substitution::Substitution;
use crate::schedule::interleaved::control::{connect_one_hot, delayed_unless_reset, rotated};
use crate::schedule::{RoundKeys, Turns};

pub(super) struct KeySchedule<'a> {
    pub(super) size: KeySize,
    pub(super) turns: &'a Turns,
    pub(super) sbox: &'a MaskedSbox,
}

/// A control signal for 128 bits of each share, early in their cycle. One flip-flop would be too slow
/// for so many gates, so it has several.
struct Copies(Vec<Wire>);

impl Copies {
    const PER_SHARE: usize = 4;

    /// `next` is the signal's value in the next cycle.
    fn new(b: &mut Builder, name: &str, next: Wire, shares: usize) -> Copies {
        let next = vec![next; Self::PER_SHARE * shares];
        b.block("copies", name, |b| {
            b.keep_apart();
            // Yosys would merge the equal bits of one register, whatever its attributes.
            let copies: Vec<Wire> = next.iter().map(|_| b.register("copy", 1)[0]).collect();
            b.connect(&copies, &next);
            Copies(copies)
        })
    }

    /// `x` while the signal is high, and zero otherwise.
    fn mask(&self, b: &mut Builder, share: usize, x: &[Byte]) -> Vec<Byte> {
        let parts = x.chunks(x.len() / Self::PER_SHARE);
        let copies = parts.zip(&self.0[Self::PER_SHARE * share..]);
        copies
            .flat_map(|(part, &copy)| mask(b, copy, part))
            .collect()
    }
}

/// The public signals that steer every share.
struct KeyLines {
    /// One-hot: a step starts from `working`, from `stored`, or from the state's copy of that.
    source: [Copies; 3],
    /// One-hot: the row that enters the S-box from the next key, or from the stored one.
    entering: [Vec<Wire>; 2],
    /// The row, if any, for which a byte leaves the S-box.
    leaving: Vec<Wire>,
    constant: Byte,
}

impl KeyLines {
    /// The substituted word with its round constant, as far as its bytes have left the S-box.
    fn collect(&self, b: &mut Builder, share: usize, byte: Byte, rst_n: Wire) -> Vec<Byte> {
        let held = from_bus(&b.register("substituted", 32));
        let mut arriving = [byte; 4];
        // As with any constant, one share adds all of it.
        if share == 0 {
            arriving[0] = b.xor_byte(byte, self.constant);
        }
        let row = |row: usize| select(b, self.leaving[row], &held[row..=row], &arriving[row..=row]);
        let word: Vec<Byte> = (0..4).flat_map(row).collect();
        let next = mask(b, rst_n, &word);
        b.connect(&to_bus(&held), &to_bus(&next));
        word
    }
}

impl KeySchedule<'_> {
    /// `key` has each share of the port. `state` has each share of the state register, which must
    /// take `first` whenever [`Turns::replacing_key`] is high.
    pub(super) fn build(
        &self,
        b: &mut Builder,
        key: &[Vec<Byte>],
        state: &[Vec<Byte>],
        masks: &mut Masks,
    ) -> Vec<RoundKeys> {
        let shares = key.len();
        b.block("key_schedule", "key_schedule", |b| {
            let lines = b.block("key_control", "key_control", |b| self.lines(b, shares));
            let refresh = b.block("refresh", "refresh", |b| self.refresh(b, shares, masks));
            let (entering, inputs): (Vec<_>, Vec<_>) = each_share(b, "key_byte", shares, |b, i| {
                let byte = bytes(&b.register("byte", 8));
                let passed = mask(b, self.turns.substituting, &byte)[0];
                let x = self.sbox.maps.before(b, i, Wire::ZERO, passed);
                (byte[0], labelled(b, "x", vec![x])[0])
            })
            .into_iter()
            .unzip();
            let inverse = self.sbox.invert(b, "inversion", &inputs, masks);
            each_share(b, "keys", shares, |b, i| {
                b.label("key", &to_bus(&key[i]));
                b.label("state", &to_bus(&state[i]));
                let stored = from_bus(&b.register("stored", self.size.bits()));
                let working = from_bus(&b.register("working", self.size.bits()));
                // Each mask goes to two neighbouring shares, so the key stays the same.
                let masks = &refresh[i.saturating_sub(1)..(i + 1).min(shares - 1)];
                self.store(b, &key[i], masks, &stored, &working[..16]);

                let byte = self.sbox.after(b, i, &inverse[i]).0;
                let word = lines.collect(b, i, byte, self.turns.rst_n);
                let sources = [&working[..16], &stored[..16], &state[i]];
                let gated = [0, 1, 2].map(|at| lines.source[at].mask(b, i, sources[at]));
                let source = one_of(b, &gated.each_ref().map(|key| (Wire::ONE, &key[..])));
                let ahead = self.step(b, &source, &word, &stored, &working);
                let rows = (lines.entering.iter().zip(&ahead))
                    .flat_map(|(lines, word)| lines.iter().zip(word.chunks(1)));
                let gated: Vec<_> = rows.map(|(&line, byte)| mask(b, line, byte)).collect();
                let gated: Vec<_> = gated.iter().map(|byte| (Wire::ONE, &byte[..])).collect();
                let byte = one_of(b, &gated);
                b.connect(&entering[i], &byte[0]);
                RoundKeys {
                    first: labelled(b, "first_key", source),
                    current: labelled(b, "round_key", working[..16].to_vec()),
                }
            })
        })
    }

    fn lines(&self, b: &mut Builder, shares: usize) -> KeyLines {
        let Turns { steps, phases, .. } = self.turns;
        let Turns { active, rst_n, .. } = *self.turns;
        let last = steps[steps.len() - 1];
        // High in the steps for which `holds` is true.
        let during = |b: &mut Builder, holds: &dyn Fn(usize) -> bool| {
            let chosen: Vec<Wire> = (0..steps.len())
                .filter(|&at| holds(at))
                .map(|at| steps[at])
                .collect();
            match chosen.len() == steps.len() {
                true => Wire::ONE,
                false => b.reduce(GateKind::Or, &chosen),
            }
        };
        // Both directions rotate in the same steps.
        let rotates = during(b, &|step| {
            Substitution::of(self.size, false, (step + 1) % steps.len()) != Substitution::Plain
        });
        let mut was_rotating = rotates;
        if rotates != Wire::ONE {
            was_rotating = b.register("rotating", 1)[0];
            let next = b.mux(active, was_rotating, rotates);
            let next = b.and(next, rst_n);
            b.connect(&[was_rotating], &[next]);
        }

        // After a rotation, a step begins with the row on which the one before ended.
        let previous = b.register("previous_row", 4);
        let not_repeating = b.nand(phases[0], was_rotating);
        let advance = b.and(active, not_repeating);
        let row = b.mux_bus(advance, &previous, &rotated(&previous));
        connect_one_hot(b, rst_n, &previous, &row, 0);
        let moved_up = [&previous[1..], &previous[..1]].concat();
        let destination = b.mux_bus(was_rotating, &previous, &moved_up);
        // The row travels beside its byte. A reset drops it, so that no old byte is ever collected.
        let mut leaving = b.and_bus(self.turns.substituting, &destination);
        for line in &mut leaving {
            for _ in 0..3 {
                *line = delayed_unless_reset(b, "destination", rst_n, *line);
            }
        }

        let [forward, backward] = [false, true].map(|reverse| -> Vec<Wire> {
            let constant = |step| Substitution::of(self.size, reverse, step).constant();
            let bit = |bit: u8| {
                during(b, &|step| {
                    self.sbox.home_constant(constant(step)) >> bit & 1 == 1
                })
            };
            (0..8).map(bit).collect()
        });
        // A new key may replace the stored one during step 0, whose rest then reads the copy.
        let (first_step, replaced) = (self.turns.next_first_step, self.turns.replacing_key);
        let still_stored = b.not(replaced);
        let source = [
            ("from_working", b.not(first_step)),
            ("from_stored", b.and(first_step, still_stored)),
            ("from_state", b.and(first_step, replaced)),
        ];
        let (not_last, row) = (b.not(last), b.and_bus(rst_n, &row));
        KeyLines {
            source: source.map(|(name, next)| Copies::new(b, name, next, shares)),
            entering: [b.and_bus(not_last, &row), b.and_bus(last, &row)],
            leaving,
            constant: bytes(&b.mux_bus(self.turns.reverse, &forward, &backward))[0],
        }
    }

    /// For each pair of neighbouring shares, a mask as long as the key. One word in turn is not zero.
    fn refresh(&self, b: &mut Builder, shares: usize, masks: &mut Masks) -> Vec<Vec<Byte>> {
        let spread = |_| {
            let word = bytes(&masks.take(32));
            b.label("random", word.as_flattened());
            let turns = self.turns.refreshing.iter();
            let spread = turns.flat_map(|&turn| mask(b, turn, &word)).collect();
            labelled(b, "mask", spread)
        };
        (1..shares).map(spread).collect()
    }

    fn store(
        &self,
        b: &mut Builder,
        key: &[Byte],
        masks: &[Vec<Byte>],
        stored: &[Byte],
        round_key: &[Byte],
    ) {
        let refreshed = (masks.iter()).fold(stored.to_vec(), |sum, mask| add(b, &sum, mask));
        let parts = refreshed.chunks(16).zip(self.turns.capture);
        let kept: Vec<Byte> = parts
            .flat_map(|(part, capture)| select(b, capture, part, round_key))
            .collect();
        let key = self.sbox.enter_home(b, key);
        let not_loading = b.not(self.turns.load_key);
        let choices = [(not_loading, &kept), (self.turns.load_key, &key)].map(|(line, choice)| {
            let line = b.and(line, self.turns.rst_n);
            mask(b, line, choice)
        });
        let next = one_of(b, &choices.each_ref().map(|key| (Wire::ONE, &key[..])));
        b.connect(&to_bus(stored), &to_bus(&next));
    }

    /// Connects `working`. Returns the word that the next step substitutes, and the word that the
    /// next run substitutes first.
    fn step(
        &self,
        b: &mut Builder,
        source: &[Byte],
        substituted: &[Byte],
        stored: &[Byte],
        working: &[Byte],
    ) -> [Vec<Byte>; 2] {
        let Turns {
            steps,
            phases,
            reverse,
            upcoming_reverse,
            rst_n,
            ..
        } = self.turns;
        let w: Vec<&[Byte]> = source.chunks(4).collect();
        // The substituted word comes late, so all else is added first.
        let differences = [1, 2, 3].map(|at| add(b, w[at - 1], w[at]));
        let total = add(b, &differences[0], &differences[2]);
        let [first, second, last] =
            [w[0], &differences[0], &total].map(|sum| add(b, sum, substituted));
        let third = add(b, &second, w[2]);
        let forward = [second, third, last.clone()].concat();
        let new = [first, select(b, *reverse, &forward, &differences.concat())].concat();

        let (next, ahead) = if self.size == KeySize::Bits128 {
            // Backwards, a step substitutes the sum of the last two words.
            let backward = [add(b, w[1], w[3]), add(b, &stored[8..12], &stored[12..])];
            let ahead = [
                select(b, *reverse, &last, &backward[0]),
                select(b, *upcoming_reverse, &stored[12..], &backward[1]),
            ];
            (new, ahead)
        } else {
            // No key follows the last, which leaves room for the next run's second.
            let newest = select(b, steps[steps.len() - 1], &new, &stored[16..]);
            let ahead = [new[12..].to_vec(), stored[28..].to_vec()];
            ([&working[16..], &newest].concat(), ahead)
        };
        let (reset, next) = (b.not(*rst_n), mask(b, *rst_n, &next));
        let enable = b.or(phases[3], reset);
        b.connect_when(&to_bus(working), enable, &to_bus(&next));
        ahead
    }
}
