//! A slice: one byte's share of a round, from the state register to the selector.
//!
//! MixColumns is circulant, so a column is four copies of one circuit, each of which may read
//! signals of the other three. Searching one copy covers the inversion and the linear layer together.
//!
//! A slice is the tuner's own working circuit, because a `Netlist` cannot say that a gate reads another
//! copy, and is too slow to rebuild for each of millions of moves. A slice is read from a netlist here,
//! and `column` builds it as gates again before anything simulates, counts or exports it.

use hadamix_logic::netlist::{GateKind, Netlist};

pub(super) const ROWS: usize = 4;
/// Signals 0 to 7 are the state byte and 8 to 15 the key byte. The gates follow.
pub(super) const INPUTS: usize = 16;

/// A signal, as read by a gate or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tap {
    pub(super) signal: u16,
    /// In the copy for row i, this is the signal of row i + `turn`.
    pub(super) turn: u8,
    pub(super) inverted: bool,
}

impl Tap {
    pub(super) fn of(signal: usize) -> Tap {
        Tap {
            signal: signal as u16,
            turn: 0,
            inverted: false,
        }
    }

    pub(super) fn index(self) -> usize {
        self.signal.into()
    }

    pub(super) fn turned(self, rows: u8) -> Tap {
        Tap {
            turn: self.turn.wrapping_add(rows) % ROWS as u8,
            ..self
        }
    }

    pub(super) fn inverted_if(self, invert: bool) -> Tap {
        Tap {
            inverted: self.inverted ^ invert,
            ..self
        }
    }

    /// What this tap reads once its signal has been replaced by `source`.
    pub(super) fn through(self, source: Tap) -> Tap {
        source.turned(self.turn).inverted_if(self.inverted)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    Xor,
    Nand,
    Nor,
}

impl Op {
    pub(super) fn kind(self) -> GateKind {
        match self {
            Op::Xor => GateKind::Xor,
            Op::Nand => GateKind::Nand,
            Op::Nor => GateKind::Nor,
        }
    }
}

/// NAND and NOR read only functions of their own state byte, so every signal is a sum of one
/// function of each state byte and of key bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gate {
    pub(super) op: Op,
    pub(super) taps: [Tap; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Slice {
    /// Each after the gates that it reads.
    pub(super) gates: Vec<Gate>,
    pub(super) outputs: Vec<Tap>,
}

impl Slice {
    pub(super) fn signals(&self) -> usize {
        INPUTS + self.gates.len()
    }

    pub(super) fn gate(&self, signal: usize) -> Option<Gate> {
        signal.checked_sub(INPUTS).map(|index| self.gates[index])
    }

    /// Each gate with its signal.
    pub(super) fn numbered(&self) -> impl DoubleEndedIterator<Item = (usize, Gate)> {
        self.gates
            .iter()
            .enumerate()
            .map(|(index, &gate)| (INPUTS + index, gate))
    }

    /// Adds a gate, to the copy that holds its first operand.
    pub(super) fn push(&mut self, op: Op, a: Tap, b: Tap) -> Tap {
        let taps = [a, b].map(|tap| tap.turned(a.turn.wrapping_neg()));
        self.gates.push(Gate { op, taps });
        Tap::of(self.signals() - 1).turned(a.turn)
    }

    pub(super) fn xor(&mut self, a: Tap, b: Tap) -> Tap {
        self.push(Op::Xor, a, b)
    }

    /// A slice whose outputs are those of `netlist`, a circuit of two-input gates on the state byte.
    pub(super) fn from_netlist(netlist: &Netlist) -> Slice {
        let mut slice = Slice::default();
        let state: Vec<Tap> = (0..8).map(Tap::of).collect();
        // The builder has folded all constants away, so their values are not used.
        slice.outputs = netlist.apply(&state, [state[0]; 2], |kind, [a, b, _]| {
            let op = match kind {
                GateKind::Not => return a.inverted_if(true),
                GateKind::Xor | GateKind::Xnor => Op::Xor,
                GateKind::Nand | GateKind::And => Op::Nand,
                GateKind::Nor | GateKind::Or => Op::Nor,
                _ => unreachable!("the inversion has no selector"),
            };
            slice.push(op, a, b).inverted_if(kind != op.kind())
        });
        slice
    }

    /// Writes this slice to `result` in topological order, without unread gates, and with `source`
    /// in place of `signal`. `source` must not depend on `signal`.
    pub(super) fn replace_into(&self, signal: usize, source: Tap, result: &mut Slice) {
        result.gates.clear();
        result.outputs.clear();
        let mut copier = Copier {
            from: self,
            result,
            copies: vec![None; self.signals()],
        };
        for input in 0..INPUTS {
            copier.copies[input] = Some(Tap::of(input));
        }
        copier.copies[signal] = Some(copier.copy(source));
        for &output in &self.outputs {
            let tap = copier.copy(output);
            copier.result.outputs.push(tap);
        }
    }

    /// This slice without its unread gates.
    pub(super) fn swept(&self) -> Slice {
        let mut result = Slice::default();
        self.replace_into(0, Tap::of(0), &mut result);
        result
    }

    /// Whether each signal is computed from its own state byte alone.
    pub(super) fn local_signals(&self) -> Vec<bool> {
        let mut local = Vec::with_capacity(self.signals());
        local.extend((0..INPUTS).map(|input| input < 8));
        for gate in &self.gates {
            local.push(
                gate.taps
                    .iter()
                    .all(|tap| tap.turn == 0 && local[tap.index()]),
            );
        }
        local
    }
}

struct Copier<'a> {
    from: &'a Slice,
    result: &'a mut Slice,
    copies: Vec<Option<Tap>>,
}

impl Copier<'_> {
    #[inline]
    fn copy(&mut self, tap: Tap) -> Tap {
        tap.through(self.copies[tap.index()].unwrap_or_else(|| self.copy_gate(tap.index())))
    }

    fn copy_gate(&mut self, signal: usize) -> Tap {
        let Gate { op, taps: [a, b] } = self.from.gates[signal - INPUTS];
        let (a, b) = (self.copy(a), self.copy(b));
        let copy = self.result.push(op, a, b);
        self.copies[signal] = Some(copy);
        copy
    }
}
