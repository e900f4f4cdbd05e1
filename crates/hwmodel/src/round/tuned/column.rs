//! Builds slices as gates.

use hadamix_logic::netlist::{Builder, Byte, Wire};

use super::slice::{Gate, ROWS, Slice, Tap};

/// The wire of each signal in each row.
struct Copies(Vec<[Wire; ROWS]>);

impl Copies {
    fn new(slice: &Slice) -> Copies {
        Copies(vec![[Wire::ZERO; ROWS]; slice.signals()])
    }

    fn set_inputs(&mut self, row: usize, state: Byte, key: Byte) {
        self.0
            .iter_mut()
            .zip(state.into_iter().chain(key))
            .for_each(|(signal, wire)| signal[row] = wire);
    }

    fn read(&self, b: &mut Builder, row: usize, tap: Tap) -> Wire {
        let wire = self.0[tap.index()][(row + usize::from(tap.turn)) % ROWS];
        if tap.inverted { b.not(wire) } else { wire }
    }

    fn build(&mut self, b: &mut Builder, row: usize, (signal, gate): (usize, Gate)) {
        let pins = gate.taps.map(|tap| self.read(b, row, tap));
        self.0[signal][row] = b.gate(gate.op.kind(), &pins);
    }

    fn outputs(&self, b: &mut Builder, row: usize, slice: &Slice) -> Vec<Wire> {
        slice
            .outputs
            .iter()
            .map(|&tap| self.read(b, row, tap))
            .collect()
    }
}

/// One copy of a slice that reads nothing but its own byte.
pub(super) fn sbox(b: &mut Builder, slice: &Slice, x: Byte) -> Vec<Wire> {
    let mut copies = Copies::new(slice);
    copies.set_inputs(0, x, Wire::constant_byte(0));
    slice.numbered().for_each(|gate| copies.build(b, 0, gate));
    copies.outputs(b, 0, slice)
}

/// Four copies, and the outputs of each. The gates that read one byte alone get a block.
pub(super) fn column(
    b: &mut Builder,
    slice: &Slice,
    state: &[Byte],
    key: &[Byte],
) -> Vec<Vec<Wire>> {
    let (mut copies, local) = (Copies::new(slice), slice.local_signals());
    for row in 0..ROWS {
        copies.set_inputs(row, state[row], key[row]);
        b.block("sbox", &format!("sbox{row}"), |b| {
            b.label("a", &state[row]);
            slice
                .numbered()
                .filter(|gate| local[gate.0])
                .for_each(|gate| copies.build(b, row, gate));
        });
    }
    for gate in slice.numbered().filter(|gate| !local[gate.0]) {
        (0..ROWS).for_each(|row| copies.build(b, row, gate));
    }
    (0..ROWS).map(|row| copies.outputs(b, row, slice)).collect()
}
