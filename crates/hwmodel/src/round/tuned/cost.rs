//! A quick estimate of a core's area × period from its slice.
//!
//! The real mapper takes seconds, and the search needs millions of estimates. So each gate is given the
//! cell that the mapper would likely choose, by the polarities in which it is read and by whether it
//! can merge with its one reader into a compound cell. One pass back from the outputs finds the loads,
//! and one pass forward the arrival times.
//!
//! Delays are straight lines in the load, rounded from NanGate 45 nm cells of the smallest drive.
//! Only additions, multiplications and divisions are used, so every machine gets the same numbers.

use super::slice::{INPUTS, Op, ROWS, Slice};

/// Area in GE, input load in fF with its wire, and delay in ps as `intrinsic + slope × load`.
#[derive(Clone, Copy)]
struct Cell {
    area: f32,
    pin: f32,
    intrinsic: f32,
    slope: f32,
}

const fn cell(area: f32, pin: f32, intrinsic: f32, slope: f32) -> Cell {
    Cell {
        area,
        pin,
        intrinsic,
        slope,
    }
}

pub(super) const XOR_AREA: f32 = XOR.area;
const XOR: Cell = cell(2.0, 2.7, 36.0, 4.2);
const NAND: Cell = cell(1.0, 2.0, 12.0, 2.9);
const NOR: Cell = cell(1.0, 2.0, 14.0, 4.4);
/// A NAND or NOR with its inverter in one cell.
const AND: Cell = cell(1.33, 1.6, 30.0, 2.4);
const OR: Cell = cell(1.33, 1.6, 38.0, 2.4);
/// An AND or OR that is part of the compound cell that reads it, as in AOI21 and OAI22.
const INNER: Cell = cell(0.33, 2.0, 3.0, 0.0);
const INVERTER: Cell = cell(0.67, 2.0, 8.0, 2.3);
const FLIP_FLOP: Cell = cell(0.0, 0.0, 84.0, 2.4);

/// What follows an output of the slice.
#[derive(Clone, Copy)]
pub(super) struct Sink {
    /// In fF.
    pub(super) load: f32,
    /// The ps from here to the end of the cycle.
    pub(super) delay: f32,
}

/// The rest of the core, as one slice sees it.
#[derive(Clone)]
pub(super) struct Surroundings {
    /// The GE of everything else, divided by the number of slices.
    pub(super) area: f32,
    pub(super) sinks: Vec<Sink>,
    /// The period that the rest of the core needs anyway.
    pub(super) floor: f32,
}

#[derive(Clone, Copy, Default)]
struct Net {
    /// The load that needs the signal as it is, and the load that needs its complement.
    load: [f32; 2],
    /// The load of XORs and outputs, which can take either.
    indifferent: f32,
    /// The NANDs and NORs that read the net.
    readers: u8,
    /// Whether one of those is the inside of a compound cell already.
    read_by_inner: bool,
    inner: bool,
    /// How many of the four copies are distinct gates.
    copies: f32,
    /// When each polarity is ready, and when the first is.
    arrival: [f32; 2],
    first: f32,
}

#[derive(Clone, Default)]
pub(super) struct Estimate {
    /// In GE, for one slice and its share of the rest.
    pub(super) area: f32,
    /// In ps.
    pub(super) period: f32,
    nets: Vec<Net>,
}

/// The larger of two times, plus a little when they are within `smoothing`. Shortening one of many equal
/// paths is progress, and a plain maximum would not show it.
fn later(a: f32, b: f32, smoothing: f32) -> f32 {
    let overlap = (smoothing - (a - b).abs()).max(0.0);
    a.max(b) + overlap * overlap * (0.25 / smoothing)
}

impl Estimate {
    pub(super) fn of(slice: &Slice, surroundings: &Surroundings, smoothing: f32) -> Estimate {
        let mut estimate = Estimate::default();
        estimate.update(slice, surroundings, smoothing);
        estimate
    }

    pub(super) fn product(&self) -> f32 {
        self.area * self.period
    }

    pub(super) fn arrival(&self, signal: usize) -> f32 {
        self.nets[signal].first
    }

    pub(super) fn update(&mut self, slice: &Slice, surroundings: &Surroundings, smoothing: f32) {
        self.count_copies(slice);
        self.find_loads(slice, surroundings);
        self.area = surroundings.area;
        for input in 0..INPUTS {
            self.drive(input, FLIP_FLOP, 0.0, false);
        }
        for (signal, gate) in slice.numbered() {
            let [a, b] = gate.taps.map(|tap| {
                let net = &self.nets[tap.index()];
                let time = if gate.op == Op::Xor {
                    net.first
                } else {
                    net.arrival[usize::from(tap.inverted)]
                };
                (
                    time,
                    net.inner.then(|| slice.gates[tap.index() - INPUTS].op),
                )
            });
            let (mut cell, either_polarity) = cell_for(gate.op, &self.nets[signal]);
            for inner in [a.1, b.1].into_iter().flatten() {
                cell = compound(cell, gate.op, inner);
            }
            self.drive(signal, cell, later(a.0, b.0, smoothing), either_polarity);
        }
        let ends = slice
            .outputs
            .iter()
            .zip(&surroundings.sinks)
            .map(|(tap, sink)| self.arrival(tap.index()) + sink.delay);
        self.period = later(soft_maximum(ends, smoothing), surroundings.floor, smoothing);
    }

    /// A column has four copies of each gate, but some copies are equal and are built once. If row i
    /// adds x of rows i and i + 2, so does row i + 2, which leaves two distinct sums. Adding those
    /// two gives the same signal in all four rows, and so one gate.
    fn count_copies(&mut self, slice: &Slice) {
        self.nets.clear();
        self.nets.resize(
            slice.signals(),
            Net {
                copies: ROWS as f32,
                ..Net::default()
            },
        );
        for (signal, gate) in slice.numbered() {
            let [a, b] = gate.taps;
            let copies = self.nets[a.index()].copies.max(self.nets[b.index()].copies);
            // The operands are one signal, half of its distinct copies apart.
            let folds = a.signal == b.signal && f32::from(2 * b.turn) % (2.0 * copies) == copies;
            self.nets[signal].copies = if folds { copies / 2.0 } else { copies };
        }
    }

    fn find_loads(&mut self, slice: &Slice, surroundings: &Surroundings) {
        for (tap, sink) in slice.outputs.iter().zip(&surroundings.sinks) {
            self.nets[tap.index()].indifferent += ROWS as f32 * sink.load;
        }
        for (signal, gate) in slice.numbered().rev() {
            let net = &mut self.nets[signal];
            net.inner = gate.op != Op::Xor
                && net.readers == 1
                && !net.read_by_inner
                && net.load[0] + net.indifferent == 0.0;
            let (inner, load) = (net.inner, net.copies * cell_for(gate.op, net).0.pin);
            for tap in gate.taps {
                let source = &mut self.nets[tap.index()];
                if gate.op == Op::Xor {
                    source.indifferent += load;
                } else {
                    source.load[usize::from(tap.inverted)] += load;
                    source.readers = source.readers.saturating_add(1);
                    source.read_by_inner |= inner;
                }
            }
        }
    }

    /// Times a signal whose cell starts at `start`, and adds its area.
    #[inline]
    fn drive(&mut self, signal: usize, cell: Cell, start: f32, either_polarity: bool) {
        let net = &mut self.nets[signal];
        let share = 1.0 / net.copies;
        let [plain, inverted] = net.load.map(|load| load * share);
        let needs_inverter = inverted > 0.0 && (plain > 0.0 || !either_polarity);
        let load = plain
            + net.indifferent * share
            + if needs_inverter {
                INVERTER.pin
            } else {
                inverted
            };
        net.first = start + cell.intrinsic + cell.slope * load;
        net.arrival = [net.first; 2];
        self.area += cell.area * net.copies / ROWS as f32;
        if needs_inverter {
            net.arrival[1] += INVERTER.intrinsic + INVERTER.slope * inverted;
            self.area += INVERTER.area;
        }
    }
}

/// The cell for a gate, and whether it gives the complement at no further cost.
#[inline]
fn cell_for(op: Op, net: &Net) -> (Cell, bool) {
    let only_complement = net.load[1] > 0.0 && net.load[0] == 0.0;
    match op {
        Op::Xor => (XOR, true),
        _ if net.inner => (INNER, true),
        Op::Nand if only_complement => (AND, true),
        Op::Nor if only_complement => (OR, true),
        Op::Nand => (NAND, false),
        Op::Nor => (NOR, false),
    }
}

/// `outer` with an inner gate on one input. Transistors in series are slow, above all in a NOR.
fn compound(outer: Cell, op: Op, inner: Op) -> Cell {
    let has_inverter = outer.pin == AND.pin;
    // What the third input adds to the cell.
    let (area, intrinsic, slope) = match (op, inner, has_inverter) {
        (Op::Nand, Op::Nand, _) => (0.0, 3.0, 0.4), // NAND3, AND3
        (Op::Nor, Op::Nor, false) => (0.0, 10.0, 2.8), // NOR3
        (Op::Nor, Op::Nor, true) => (0.0, 24.0, 0.2), // OR3
        (Op::Nand, _, false) => (0.0, 3.0, 1.3),    // OAI21
        (_, _, false) => (0.0, 5.0, 0.5),           // AOI21
        (_, _, true) => (0.33, 6.0, 0.0),           // either, and an inverter
    };
    cell(
        outer.area + area,
        outer.pin,
        outer.intrinsic + intrinsic,
        outer.slope + slope,
    )
}

/// As [`later`], for many times.
fn soft_maximum(times: impl Iterator<Item = f32> + Clone, smoothing: f32) -> f32 {
    // The level that the times exceed by `smoothing` in all, by Newton's method.
    let mut level = times.clone().fold(0.0, f32::max) - smoothing;
    for _ in 0..3 {
        let above = times.clone().filter(|&time| time > level);
        let (count, sum) = above.fold((0.0, 0.0), |(count, sum), time| (count + 1.0, sum + time));
        level = (sum - smoothing) / count;
    }
    level + smoothing
}
