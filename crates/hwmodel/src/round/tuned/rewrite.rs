//! Proposes another way to compute one signal, the *root*, from up to three new gates and the signals
//! at hand, the *divisors*. This is resubstitution, as in Mishchenko and Brayton, "Scalable Logic
//! Synthesis using a Simple Circuit Structure" (2006).
//!
//! A *local* signal depends on its own state byte alone, so it is part of the S-box and has a truth
//! table of 256 bits. Its replacement need only agree on the *care set*: the inputs at which the signal
//! can be seen from outside. Any other signal is a sum over several bytes, too wide for a table, and is
//! matched by its *digest*: a hash that is linear, so that the digest of a sum is the sum of the digests.

use hadamix_logic::random::Random;

use super::cost::Estimate;
use super::parameters::PARAMETERS;
use super::slice::{INPUTS, Op, ROWS, Slice, Tap};
use super::values::{Table, Values};

/// The hash table of divisors has 2 to this power slots, a few times as many as there are divisors.
const SLOT_BITS: u32 = 11;

/// Space that is kept from one proposal to the next.
#[derive(Default)]
pub(super) struct Scratch {
    /// Whether each signal depends on the root.
    affected: Vec<bool>,
    /// The signals that the root may be made of.
    divisors: Vec<Tap>,
    /// A hash of each divisor that is linear in its value, and a table that finds a divisor by it.
    keys: Vec<u64>,
    slots: Vec<u16>,
    pairs: Vec<[Tap; 2]>,
}

pub(super) struct Rewriter<'a> {
    /// New gates are appended here.
    pub(super) slice: &'a mut Slice,
    pub(super) values: &'a Values,
    pub(super) estimate: &'a Estimate,
    pub(super) random: &'a mut Random,
    pub(super) scratch: &'a mut Scratch,
    pub(super) root: usize,
}

impl Rewriter<'_> {
    /// A replacement for the root. Outside the S-box it may be off by a constant.
    pub(super) fn propose(&mut self) -> Option<Tap> {
        let gate = self.slice.gates[self.root - INPUTS];
        let local = self.values.local[self.root];
        if local && self.random.one_in(PARAMETERS.dual_gate_odds) {
            let [a, b] = gate.taps.map(|tap| tap.inverted_if(true));
            let dual = match gate.op {
                Op::Xor => self.slice.xor(a, gate.taps[1]),
                Op::Nand => self.slice.push(Op::Nor, a, b),
                Op::Nor => self.slice.push(Op::Nand, a, b),
            };
            return Some(dual.inverted_if(true));
        }
        self.collect_divisors(local);
        if local {
            let care = self
                .values
                .care_set(self.slice, self.root, &self.scratch.affected);
            let gates = self.random.pick(&PARAMETERS.gates_in_sbox);
            self.logic(self.values.tables[self.root], care, gates)
        } else {
            let gates = self.random.pick(&PARAMETERS.gates_in_sum);
            self.sum(self.values.digest(Tap::of(self.root)), gates)
        }
    }

    fn collect_divisors(&mut self, local: bool) {
        let Scratch {
            affected, divisors, ..
        } = self.scratch;
        affected.clear();
        affected.resize(self.slice.signals(), false);
        affected[self.root] = true;
        for (signal, gate) in self.slice.numbered().skip(self.root + 1 - INPUTS) {
            affected[signal] = affected[gate.taps[0].index()] | affected[gate.taps[1].index()];
        }
        let latest =
            self.estimate.arrival(self.root) + self.random.below(PARAMETERS.most_delay) as f32;
        let usable = |signal: usize| !affected[signal] && self.estimate.arrival(signal) < latest;
        divisors.clear();
        if local {
            divisors.extend(
                (0..affected.len())
                    .filter(|&signal| self.values.local[signal] && usable(signal))
                    .map(Tap::of),
            );
            return;
        }
        // Only what reaches an output through XORs alone can be a term of a sum.
        let mut summed = vec![false; affected.len()];
        self.slice
            .outputs
            .iter()
            .for_each(|tap| summed[tap.index()] = true);
        for (signal, gate) in self.slice.numbered().rev() {
            if summed[signal] && gate.op == Op::Xor {
                gate.taps.iter().for_each(|tap| summed[tap.index()] = true);
            }
        }
        for signal in (0..affected.len()).filter(|&signal| summed[signal] && usable(signal)) {
            divisors.extend((0..ROWS as u8).map(|turn| Tap::of(signal).turned(turn)));
        }
    }

    /// A divisor a step or three from the root: likely to be of use, unlike most.
    fn nearby(&mut self) -> Option<Tap> {
        let mut tap = Tap::of(self.root);
        for _ in 0..self.random.pick(&PARAMETERS.steps_back) {
            let Some(gate) = self.slice.gate(tap.index()) else {
                break;
            };
            tap = self.random.pick(&gate.taps).turned(tap.turn);
        }
        if self.random.one_in(PARAMETERS.step_forward_odds) {
            let old_gates = self
                .slice
                .numbered()
                .take(self.scratch.affected.len() - INPUTS);
            let reads = old_gates.flat_map(|(signal, gate)| gate.taps.map(|read| (signal, read)));
            let mut count = 0;
            let from = tap;
            for (reader, read) in
                reads.filter(|&(reader, read)| read.signal == from.signal && reader != self.root)
            {
                count += 1;
                if self.random.one_in(count) {
                    tap = Tap::of(reader).turned(from.turn.wrapping_sub(read.turn));
                }
            }
        }
        let stays_local =
            !self.values.local[self.root] || tap.turn == 0 && self.values.local[tap.index()];
        (stays_local && !self.scratch.affected[tap.index()]).then_some(Tap {
            inverted: false,
            ..tap
        })
    }

    /// A signal with the given digest, by at most `gates` XORs.
    fn sum(&mut self, digest: u64, gates: usize) -> Option<Tap> {
        let values = self.values;
        if let Some(&known) = self
            .scratch
            .divisors
            .iter()
            .find(|&&tap| values.digest(tap) == digest)
        {
            return Some(known);
        }
        let [a, b] = if gates > 1 {
            let term = self.nearby()?;
            [term, self.sum(digest ^ values.digest(term), gates - 1)?]
        } else {
            self.find_sums(digest, |tap| values.digest(tap));
            self.pick_pair()?
        };
        Some(self.slice.xor(a, b))
    }

    /// Lists the pairs of divisors whose keys add up to `wanted`. Now and then a collision hides one.
    fn find_sums(&mut self, wanted: u64, key: impl Fn(Tap) -> u64) {
        let Scratch {
            divisors,
            keys,
            slots,
            pairs,
            ..
        } = self.scratch;
        // Multiplying by 2^64 over the golden ratio spreads any keys over the top bits.
        let slot =
            |key: u64| (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
        keys.clear();
        keys.extend(divisors.iter().map(|&tap| key(tap)));
        slots.clear();
        slots.resize(1 << SLOT_BITS, 0);
        pairs.clear();
        for (index, &key) in keys.iter().enumerate() {
            let other = usize::from(slots[slot(key ^ wanted)]);
            if keys[other] == key ^ wanted && other != index {
                pairs.push([divisors[index], divisors[other]]);
            }
            slots[slot(key)] = index as u16;
        }
    }

    /// One of the listed pairs, other than the root's present operands.
    fn pick_pair(&mut self) -> Option<[Tap; 2]> {
        let present = self.slice.gates[self.root - INPUTS].taps;
        let is_present = |tap: &Tap| {
            present
                .iter()
                .any(|old| (old.signal, old.turn) == (tap.signal, tap.turn))
        };
        self.scratch
            .pairs
            .retain(|pair| !pair.iter().all(is_present));
        (!self.scratch.pairs.is_empty()).then(|| self.random.pick(&self.scratch.pairs))
    }

    /// `tap` or its complement, whichever equals `target` on `care`.
    fn matching(&self, tap: Tap, target: Table, care: Table) -> Option<Tap> {
        let difference = self.values.table(tap) ^ target;
        let inverted = !(difference & care).is_zero();
        (!inverted || (!difference & care).is_zero()).then_some(tap.inverted_if(inverted))
    }

    /// A local signal that equals `target` on `care`, by at most `gates` gates.
    fn logic(&mut self, target: Table, care: Table, gates: usize) -> Option<Tap> {
        let divisors = &self.scratch.divisors;
        let (before, after) = divisors.split_at(self.random.below(divisors.len()));
        if let Some(known) = after
            .iter()
            .chain(before)
            .find_map(|&tap| self.matching(tap, target, care))
        {
            return Some(known);
        }
        // A sum, an inverted product or a product, beginning with any of the three.
        let first = self.random.below(3);
        (first..first + 3).find_map(|choice| match choice % 3 {
            0 => self.logic_sum(target, care, gates),
            form => {
                let invert = form == 1;
                Some(
                    self.logic_product(target.inverted_if(invert), care, gates)?
                        .inverted_if(invert),
                )
            }
        })
    }

    fn logic_sum(&mut self, target: Table, care: Table, gates: usize) -> Option<Tap> {
        let values = self.values;
        let [a, b] = if gates > 1 {
            let term = self.nearby()?;
            [
                term,
                self.logic(target ^ values.table(term), care, gates - 1)?,
            ]
        } else {
            // The values at up to 64 of the inputs that matter, complemented so that the first is 0.
            let first = care.0[0] & care.0[0].wrapping_neg();
            let key = |table: Table| table.inverted_if(table.0[0] & first != 0).0[0] & care.0[0];
            self.find_sums(key(target), |tap| key(values.table(tap)));
            let [a, b] = self.pick_pair()?;
            [a, self.matching(b, target ^ values.table(a), care)?]
        };
        Some(self.slice.xor(a, b))
    }

    fn logic_product(&mut self, target: Table, care: Table, gates: usize) -> Option<Tap> {
        let values = self.values;
        let (ones, zeros) = (target & care, !target & care);
        let mut factors = Vec::new();
        for &tap in &self.scratch.divisors {
            for tap in [tap, tap.inverted_if(true)] {
                if (ones & !values.table(tap)).is_zero() {
                    factors.push(tap);
                }
            }
        }
        if factors.is_empty() {
            return None;
        }
        let [a, b] = if gates > 1 {
            let factor = self.random.pick(&factors);
            [
                factor,
                self.logic(target, care & values.table(factor), gates - 1)?,
            ]
        } else {
            self.scratch.pairs.clear();
            for (index, &a) in factors.iter().enumerate() {
                let left = zeros & values.table(a);
                let partners = factors[..index]
                    .iter()
                    .filter(|&&b| (left & values.table(b)).is_zero());
                self.scratch.pairs.extend(partners.map(|&b| [a, b]));
            }
            self.pick_pair()?
        };
        // De Morgan gives two forms. Mostly take one that needs no inverter.
        let as_nor = if a.inverted == b.inverted {
            a.inverted ^ self.random.one_in(PARAMETERS.needless_inverters_odds)
        } else {
            self.random.one_in(2)
        };
        let [a, b] = [a, b].map(|tap| tap.inverted_if(as_nor));
        Some(
            self.slice
                .push(if as_nor { Op::Nor } else { Op::Nand }, a, b)
                .inverted_if(!as_nor),
        )
    }
}
