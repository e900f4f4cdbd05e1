//! Proposes another way to compute one signal of a slice, the *root*. This chooses the signals that it
//! may be made of, the *divisors*, and [`hadamix_logic::resubstitution`] finds up to three new gates.
//!
//! A *local* signal depends on its own state byte alone, so it is part of the S-box and has a truth
//! table of 256 bits. Its replacement need only agree on the *care set*: the inputs at which the signal
//! can be seen from outside. Any other signal is a sum over several bytes, too wide for a table, and is
//! matched by its *digest*: a hash that is linear, so that the digest of a sum is the sum of the digests.

use hadamix_logic::random::Random;
use hadamix_logic::resubstitution::{Network, Resubstitution, Rewire, Table, Target};

use super::cost::Estimate;
use super::parameters::PARAMETERS;
use super::slice::{INPUTS, Op, ROWS, Slice, Tap};
use super::values::Values;

/// Space that is kept from one proposal to the next.
#[derive(Default)]
pub(super) struct Scratch {
    affected: Vec<bool>,
    search: Resubstitution<Tap>,
}

/// A slice as seen from its root.
struct Site<'a> {
    /// New gates are appended here.
    slice: &'a mut Slice,
    values: &'a Values,
    root: usize,
    /// Whether each signal that the slice had at first depends on the root.
    affected: &'a [bool],
}

/// A replacement for the signal `root`, whose new gates are appended to `slice`. Outside the S-box it
/// may be off by a constant.
pub(super) fn propose(
    slice: &mut Slice,
    root: usize,
    values: &Values,
    estimate: &Estimate,
    random: &mut Random,
    Scratch { affected, search }: &mut Scratch,
) -> Option<Tap> {
    let local = values.local[root];
    if local && random.one_in(PARAMETERS.dual_gate_odds) {
        return Some(dual(slice, root));
    }
    affected.clear();
    affected.resize(slice.signals(), false);
    affected[root] = true;
    for (signal, gate) in slice.numbered().skip(root + 1 - INPUTS) {
        affected[signal] = affected[gate.taps[0].index()] | affected[gate.taps[1].index()];
    }
    let latest = estimate.arrival(root) + random.below(PARAMETERS.most_delay) as f32;
    let usable = |signal: usize| !affected[signal] && estimate.arrival(signal) < latest;
    let signals = 0..slice.signals();
    let site = &mut Site {
        slice,
        values,
        root,
        affected,
    };
    if local {
        let divisors = signals.filter(|&signal| values.local[signal] && usable(signal));
        search.set_divisors(divisors.map(Tap::of));
        let target = Target {
            value: values.tables[root],
            care: values.care_set(site.slice, root, affected),
        };
        let gates = random.pick(&PARAMETERS.gates_in_sbox);
        search.random_circuit(site, target, gates, random)
    } else {
        let summed = summed_signals(site.slice);
        let terms = signals.filter(|&signal| summed[signal] && usable(signal));
        let in_each_row = |signal| (0..ROWS as u8).map(move |turn| Tap::of(signal).turned(turn));
        search.set_divisors(terms.flat_map(in_each_row));
        let (digest, gates) = (
            |tap| values.digest(tap),
            random.pick(&PARAMETERS.gates_in_sum),
        );
        search.random_sum(site, digest, digest(Tap::of(root)), gates, random)
    }
}

/// The same function as the gate `root`, from its inverted inputs.
fn dual(slice: &mut Slice, root: usize) -> Tap {
    let gate = slice.gates[root - INPUTS];
    let [a, b] = gate.taps.map(|tap| tap.inverted_if(true));
    let dual = match gate.op {
        Op::Xor => slice.xor(a, gate.taps[1]),
        Op::Nand => slice.push(Op::Nor, a, b),
        Op::Nor => slice.push(Op::Nand, a, b),
    };
    dual.inverted_if(true)
}

/// Whether each signal reaches an output through XORs alone. Only those can be terms of a sum.
fn summed_signals(slice: &Slice) -> Vec<bool> {
    let mut summed = vec![false; slice.signals()];
    (slice.outputs.iter()).for_each(|tap| summed[tap.index()] = true);
    for (signal, gate) in slice.numbered().rev() {
        if summed[signal] && gate.op == Op::Xor {
            gate.taps.iter().for_each(|tap| summed[tap.index()] = true);
        }
    }
    summed
}

impl Network for Site<'_> {
    type Signal = Tap;

    #[inline(always)]
    fn table(&self, tap: Tap) -> Table {
        self.values.table(tap)
    }

    #[inline(always)]
    fn inverted_if(tap: Tap, invert: bool) -> Tap {
        tap.inverted_if(invert)
    }
}

impl Rewire for Site<'_> {
    /// A signal up to three gates before the root, or one that reads such a signal.
    fn guess_term(&self, random: &mut Random) -> Option<Tap> {
        let mut tap = Tap::of(self.root);
        for _ in 0..random.pick(&PARAMETERS.steps_back) {
            let Some(gate) = self.slice.gate(tap.index()) else {
                break;
            };
            tap = random.pick(&gate.taps).turned(tap.turn);
        }
        if random.one_in(PARAMETERS.step_forward_odds) {
            let old_gates = self.slice.numbered().take(self.affected.len() - INPUTS);
            let reads = old_gates.flat_map(|(signal, gate)| gate.taps.map(|read| (signal, read)));
            let mut count = 0;
            let from = tap;
            for (reader, read) in
                reads.filter(|&(reader, read)| read.signal == from.signal && reader != self.root)
            {
                count += 1;
                if random.one_in(count) {
                    tap = Tap::of(reader).turned(from.turn.wrapping_sub(read.turn));
                }
            }
        }
        let stays_local =
            !self.values.local[self.root] || tap.turn == 0 && self.values.local[tap.index()];
        (stays_local && !self.affected[tap.index()]).then_some(Tap {
            inverted: false,
            ..tap
        })
    }

    fn is_present(&self, inputs: [Tap; 2]) -> bool {
        let present = self.slice.gates[self.root - INPUTS].taps;
        let is_read = |tap: &Tap| {
            (present.iter()).any(|old| (old.signal, old.turn) == (tap.signal, tap.turn))
        };
        inputs.iter().all(is_read)
    }

    fn add_xor(&mut self, [a, b]: [Tap; 2]) -> Tap {
        self.slice.xor(a, b)
    }

    /// De Morgan gives two forms, a NAND and a NOR. This mostly takes one that needs no inverter.
    fn add_and(&mut self, [a, b]: [Tap; 2], random: &mut Random) -> Tap {
        let as_nor = if a.inverted == b.inverted {
            a.inverted ^ random.one_in(PARAMETERS.needless_inverters_odds)
        } else {
            random.one_in(2)
        };
        let [a, b] = [a, b].map(|tap| tap.inverted_if(as_nor));
        let op = if as_nor { Op::Nor } else { Op::Nand };
        self.slice.push(op, a, b).inverted_if(!as_nor)
    }
}
