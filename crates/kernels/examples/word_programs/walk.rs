//! Shortens a circuit by simulated annealing.
//!
//! A move regroups two gates by the associative or the distributive law, which brings in one new
//! signal. Gates that can be made another way are then rewired at random, and those that nothing reads
//! any more are dropped.

use fastrand::Rng;

use crate::circuit::{Circuit, Gate, Row, double};

/// The chance of accepting one more instruction, at the start and at the end.
const UPHILL_ODDS: [f64; 2] = [0.005, 0.000_5];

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
                // 2x + 2y = 2(x + y).
                Gate::Double(x) => {
                    let mut halves = 0..circuit.values.len();
                    let y = halves.find(|&y| double(circuit.values[y]) == circuit.values[b])?;
                    Some(Gate::Add(x, y))
                }
            }
        }
        // 2x = 2(x + y) + 2y, for any y whose double is there.
        Gate::Double(x) => {
            let y = random.u32(..circuit.values.len() as u32) as usize;
            let y = circuit.gate(y).map_or(y, |gate| gate.operands()[0]);
            find(double(circuit.values[y]))?;
            Some(Gate::Double(find(circuit.values[x] ^ circuit.values[y])?))
        }
    }
}

/// Gives gates `source` as an operand where that keeps their value: `target`, and others by chance.
fn rewire(circuit: &mut Circuit, index: &Index, source: usize, target: usize, random: &mut Rng) {
    let (inputs, value) = (circuit.inputs(), circuit.values[source]);
    let doubled = double(value);
    for signal in (inputs..circuit.values.len()).filter(|&signal| signal != source) {
        let gate = match index.find(&circuit.values, circuit.values[signal] ^ value) {
            Some(other) => Gate::Add(source, other),
            None if circuit.values[signal] == doubled => Gate::Double(source),
            None => continue,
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
        let helper = helper(&current, &index, target, random);
        edited.clone_from(&current);
        let source = helper.map_or(old, |gate| {
            let known = index.find(&current.values, gate.value(&current.values));
            known.unwrap_or_else(|| edited.push(gate))
        });
        rewire(&mut edited, &index, source, target, random);
        if tidy(&edited, &mut next).is_none() {
            continue;
        }
        let [first, last] = UPHILL_ODDS;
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
