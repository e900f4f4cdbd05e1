//! Puts the gates of a circuit in an order that keeps few values alive at a time.

use fastrand::Rng;

use crate::circuit::Circuit;

/// The 16 registers of x86, less a doubling's constant and its temporary.
const REGISTERS: usize = 14;

/// Tries to move one gate, for each gate of the circuit.
const MOVES_PER_GATE: usize = 200;

/// Loads and stores beyond those of the inputs and outputs. When registers run out, the value that is
/// needed latest goes to memory (Belady's rule).
fn spills_in(circuit: &Circuit, order: &[usize]) -> usize {
    let operands = |&gate: &usize| circuit.gates[gate].operands();
    // When each step's operands and result are next read.
    let mut next_read = vec![usize::MAX; circuit.values.len()];
    let mut later = vec![[0; 3]; order.len()];
    for (time, gate) in order.iter().enumerate().rev() {
        let [a, b] = operands(gate);
        later[time] = [a, b, circuit.inputs() + gate].map(|signal| next_read[signal]);
        (next_read[a], next_read[b]) = (time, time);
    }
    let (mut held, mut spills) = (Vec::<(usize, usize)>::new(), 0);
    for (gate, later) in order.iter().zip(later) {
        let [a, b] = operands(gate);
        held.retain(|&(_, signal)| signal != a && signal != b);
        let touched = [
            (later[0], a),
            (later[1], b),
            (later[2], circuit.inputs() + gate),
        ];
        let distinct = &touched[usize::from(a == b)..];
        held.extend(distinct.iter().filter(|&&(read, _)| read != usize::MAX));
        while held.len() > REGISTERS {
            let latest = (0..held.len()).max_by_key(|&i| held[i]).unwrap_or(0);
            held.swap_remove(latest);
            spills += 1;
        }
    }
    spills
}

pub(crate) fn spills(circuit: &Circuit) -> usize {
    spills_in(circuit, &Vec::from_iter(0..circuit.gates.len()))
}

/// Starts from the order with the most work side by side, and moves gates while that does no harm.
pub(crate) fn for_few_spills(circuit: Circuit, random: &mut Rng) -> Circuit {
    let (inputs, count) = (circuit.inputs(), circuit.gates.len());
    let mut order = Vec::from_iter(0..count);
    let depths = circuit.depths();
    order.sort_by_key(|gate| depths[inputs + gate]);
    let reads =
        |gate: usize, other: usize| circuit.gates[gate].operands().contains(&(inputs + other));
    let mut fewest = spills_in(&circuit, &order);
    for _ in 0..MOVES_PER_GATE * count {
        if fewest == 0 {
            break;
        }
        let mut moved = order.clone();
        let from = random.u32(..count as u32) as usize;
        let gate = moved.remove(from);
        let earliest = moved
            .iter()
            .rposition(|&other| reads(gate, other))
            .map_or(0, |at| at + 1);
        let latest = moved
            .iter()
            .position(|&other| reads(other, gate))
            .unwrap_or(count - 1);
        moved.insert(random.u32(earliest as u32..=latest as u32) as usize, gate);
        let spills = spills_in(&circuit, &moved);
        if spills <= fewest {
            (order, fewest) = (moved, spills);
        }
    }

    let mut names = Vec::from_iter(0..inputs + count);
    let mut ordered = circuit.clone();
    ordered.gates.clear();
    ordered.values.truncate(inputs);
    for gate in order {
        names[inputs + gate] = ordered.push(circuit.gates[gate].renamed(&names));
    }
    ordered
        .outputs
        .iter_mut()
        .for_each(|output| *output = names[*output]);
    ordered
}
