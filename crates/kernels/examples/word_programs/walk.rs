//! Shortens a circuit by simulated annealing.
//!
//! A move regroups two gates by the associative or the distributive law, which brings in one new
//! signal. Gates that can be made another way are then rewired at random, and those that nothing reads
//! any more are dropped.

use fastrand::Rng;

use crate::{
    circuit::{Circuit, Gate},
    rows::{Row, inverse, product, ratio, times},
    target::Target,
};

/// The chance of accepting one more unit of cost, at the start and at the end.
fn uphill_odds(target: Target) -> [f64; 2] {
    match target {
        Target::Doublings => [0.005, 0.000_5],
        Target::Instructions => [0.25, 0.08],
    }
}

/// Finds signals by their values.
struct Index(Vec<u16>);

impl Index {
    fn place(value: Row) -> usize {
        let folded = value as u64 ^ ((value >> 64) as u64).rotate_left(5);
        (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50) as usize
    }

    /// A rare collision hides a signal, which only loses a move.
    fn fill(&mut self, values: &[Row]) {
        for (signal, &value) in values.iter().enumerate().rev() {
            self.0[Self::place(value)] = signal as u16;
        }
    }

    fn find(&self, values: &[Row], value: Row) -> Option<usize> {
        let signal = usize::from(self.0[Self::place(value)]);
        (values.get(signal) == Some(&value)).then_some(signal)
    }
}

/// A signal that would give `target` another gate.
fn helper(circuit: &Circuit, index: &Index, target: usize, random: &mut Rng) -> Option<Gate> {
    let flip = |a, b, random: &mut Rng| if random.bool() { (a, b) } else { (b, a) };
    let find = |value| index.find(&circuit.values, value);
    match circuit.gate(target)? {
        Gate::Add(a, b) => {
            let (a, b) = flip(a, b, random);
            match circuit.gate(a)? {
                // (c + d) + b = (c + b) + d.
                Gate::Add(c, d) => Some(Gate::Add(flip(c, d, random).0, b)),
                // fx + fy = f(x + y).
                Gate::Scale(factor, x) => {
                    let wanted = times(inverse(factor), circuit.values[b]);
                    let y = circuit.values.iter().position(|&y| y == wanted)?;
                    Some(Gate::Add(x, y))
                }
            }
        }
        // fx = f(x + y) + fy, for any y whose product is there.
        Gate::Scale(factor, x) => {
            let y = random.u32(..circuit.values.len() as u32) as usize;
            let y = circuit.gate(y).map_or(y, |gate| gate.operands()[0]);
            find(times(factor, circuit.values[y]))?;
            Some(Gate::Scale(
                factor,
                find(circuit.values[x] ^ circuit.values[y])?,
            ))
        }
    }
}

/// Where a short random walk along the wires ends.
fn neighbour(circuit: &Circuit, mut signal: usize, random: &mut Rng) -> usize {
    for _ in 0..random.u32(2..5) {
        let reads = |&other: &usize| {
            circuit
                .gate(other)
                .is_some_and(|gate| gate.operands().contains(&signal))
        };
        let mut next = Vec::from_iter((signal..circuit.values.len()).filter(reads));
        next.extend(circuit.gate(signal).into_iter().flat_map(Gate::operands));
        signal = random.choice(next).unwrap_or(signal);
    }
    signal
}

/// As [`helper`], by moves that may bring in new factors and longer sums. It may add gates for its result to read.
fn bold_helper(
    circuit: &mut Circuit,
    index: &Index,
    target: usize,
    random: &mut Rng,
) -> Option<Gate> {
    let scaled = |circuit: &Circuit, factor, x| match circuit.gate(x) {
        Some(Gate::Scale(inner, y)) => Gate::Scale(product(factor, inner), y),
        _ => Gate::Scale(factor, x),
    };
    let mut operands = circuit.gate(target)?.operands();
    random.shuffle(&mut operands);
    let [a, b] = operands;
    match (circuit.gate(target)?, circuit.gate(a), random.bool()) {
        // fx + b = f(x + b/f).
        (Gate::Add(..), Some(Gate::Scale(factor, x)), true) => {
            let quotient = scaled(circuit, inverse(factor), b);
            Some(Gate::Add(x, circuit.find_or_push(quotient)))
        }
        // f(x + y) = fx + fy.
        (Gate::Scale(factor, _), Some(Gate::Add(x, y)), true) => {
            let first = circuit.find_or_push(scaled(circuit, factor, x));
            Some(Gate::Add(
                first,
                circuit.find_or_push(scaled(circuit, factor, y)),
            ))
        }
        // The target is a neighbour plus a multiple of any signal, or plus any two.
        _ => {
            let (values, neighbour) = (&circuit.values, neighbour(circuit, target, random));
            let rest = values[target] ^ values[neighbour];
            let ways =
                (0..values.len()).filter_map(|x| match index.find(values, rest ^ values[x]) {
                    Some(y) => (x != target && y != target).then_some(Gate::Add(x, y)),
                    None => Some(Gate::Scale(ratio(rest, values[x])?, x)),
                });
            random.choice(Vec::from_iter(ways))
        }
    }
}

/// Gives gates `source` as an operand where that keeps their value: `target`, and others by chance.
fn rewire(circuit: &mut Circuit, index: &Index, source: usize, target: usize, random: &mut Rng) {
    let (inputs, value) = (circuit.inputs(), circuit.values[source]);
    for signal in (inputs..circuit.values.len()).filter(|&signal| signal != source) {
        let gate = match index.find(&circuit.values, circuit.values[signal] ^ value) {
            Some(other) => Gate::Add(source, other),
            None => match ratio(circuit.values[signal], value) {
                Some(factor) if factor == 2 || circuit.target == Target::Instructions => {
                    Gate::Scale(factor, source)
                }
                _ => continue,
            },
        };
        let reads_signal = |s| {
            circuit
                .gate(s)
                .is_some_and(|g| g.operands().contains(&signal))
        };
        if !gate.operands().into_iter().any(reads_signal) && (signal == target || random.bool()) {
            circuit.gates[signal - inputs] = gate;
        }
    }
}

const UNSEEN: usize = usize::MAX;
const OPEN: usize = usize::MAX - 1;

/// Copies the gates that the outputs need, each after its operands. Fails on a cycle.
fn tidy(from: &Circuit, to: &mut Circuit) -> Option<()> {
    fn visit(
        from: &Circuit,
        to: &mut Circuit,
        names: &mut [usize],
        signal: usize,
    ) -> Option<usize> {
        if names[signal] == UNSEEN {
            names[signal] = OPEN;
            let gate = from.gate(signal)?;
            for operand in gate.operands() {
                visit(from, to, names, operand)?;
            }
            names[signal] = to.values.len();
            to.gates.push(gate.renamed(names));
            to.values.push(from.values[signal]);
        }
        (names[signal] != OPEN).then_some(names[signal])
    }
    let mut names: Vec<usize> = (0..from.inputs()).collect();
    names.resize(from.values.len(), UNSEEN);
    to.target = from.target;
    to.gates.clear();
    to.values.clear();
    to.values.extend(&from.values[..from.inputs()]);
    to.outputs.clone_from(&from.outputs);
    for (i, &output) in from.outputs.iter().enumerate() {
        to.outputs[i] = visit(from, to, &mut names, output)?;
    }
    Some(())
}

pub(crate) fn shorten(start: &Circuit, moves: u64, random: &mut Rng) -> Circuit {
    let mut index = Index(vec![0; 1 << 14]);
    let [mut current, mut edited, mut next] = [(); 3].map(|()| Circuit::default());
    tidy(start, &mut current).expect("the start has no cycle");
    let mut best = current.clone();
    index.fill(&current.values);
    for done in 0..moves {
        let mut any_signal = || random.u32(..current.values.len() as u32) as usize;
        let (target, old) = (any_signal(), any_signal());
        edited.clone_from(&current);
        let helper = match start.target == Target::Instructions && random.bool() {
            true => bold_helper(&mut edited, &index, target, random),
            false => helper(&current, &index, target, random),
        };
        let source = helper.map_or(old, |gate| {
            let is_new_way = edited.values.len() > current.values.len()
                && gate.value(&edited.values) == current.values[target];
            if is_new_way {
                edited.gates[target - start.inputs()] = gate;
            }
            let known = index.find(&current.values, gate.value(&edited.values));
            known.unwrap_or_else(|| edited.push(gate))
        });
        rewire(&mut edited, &index, source, target, random);
        if tidy(&edited, &mut next).is_none() {
            continue;
        }
        let [first, last] = uphill_odds(start.target);
        let odds = first + (last - first) * done as f64 / moves as f64;
        if (current.cost()..next.cost()).all(|_| random.f64() < odds) {
            std::mem::swap(&mut current, &mut next);
            index.fill(&current.values);
            if current.cost() <= best.cost() + 2 && current.time() < best.time() {
                best.clone_from(&current);
            }
        }
    }
    best
}
