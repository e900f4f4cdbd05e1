//! Wires, gates and the other things that drive a wire.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::truth::{self, MAX_VARIABLES, Truth, VARIABLE};

/// One bit of a circuit.
///
/// A wire belongs to the [`Builder`](super::Builder) or [`Netlist`](super::Netlist) that gave it
/// out. Finishing a builder renumbers every wire but the two constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(u32);

/// Eight wires, least significant first.
pub type Byte = [Wire; 8];

impl Wire {
    /// The constant 0.
    pub const ZERO: Wire = Wire(0);
    /// The constant 1.
    pub const ONE: Wire = Wire(1);

    /// [`Wire::ONE`] or [`Wire::ZERO`].
    pub const fn constant(value: bool) -> Wire {
        Wire(value as u32)
    }

    /// The bits of `value` as constant wires.
    pub fn constant_byte(value: u8) -> Byte {
        std::array::from_fn(|bit| Wire::constant(value >> bit & 1 == 1))
    }

    /// The wire's value, if it is a constant.
    pub fn as_constant(self) -> Option<bool> {
        (self.0 < 2).then_some(self.0 == 1)
    }

    /// The position of the wire's driver in [`Netlist::nodes`](super::Netlist::nodes).
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn at(index: usize) -> Wire {
        assert!(
            index <= u32::MAX as usize,
            "a circuit has fewer than 2^32 wires"
        );
        Wire(index as u32)
    }
}

/// The function of a *generic* gate: one of the few that the builder simplifies and the reports count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GateKind {
    /// `!a`
    Not,
    /// `a & b`
    And,
    /// `a | b`
    Or,
    /// `!(a & b)`
    Nand,
    /// `!(a | b)`
    Nor,
    /// `a ^ b`
    Xor,
    /// `!(a ^ b)`
    Xnor,
    /// `if select { high } else { low }`, with inputs in the order select, low, high.
    Mux,
}

impl GateKind {
    /// The number of inputs.
    pub const fn arity(self) -> usize {
        match self {
            GateKind::Not => 1,
            GateKind::Mux => 3,
            _ => 2,
        }
    }

    /// The usual name, in capitals.
    pub const fn name(self) -> &'static str {
        match self {
            GateKind::Not => "NOT",
            GateKind::And => "AND",
            GateKind::Or => "OR",
            GateKind::Nand => "NAND",
            GateKind::Nor => "NOR",
            GateKind::Xor => "XOR",
            GateKind::Xnor => "XNOR",
            GateKind::Mux => "MUX",
        }
    }

    /// Evaluates the gate on `bool`s, or on every bit of a word. Spare inputs are ignored.
    #[inline(always)]
    pub fn eval<T>(self, [a, b, c]: [T; 3]) -> T
    where
        T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>,
    {
        match self {
            GateKind::Not => !a,
            GateKind::And => a & b,
            GateKind::Or => a | b,
            GateKind::Nand => !(a & b),
            GateKind::Nor => !(a | b),
            GateKind::Xor => a ^ b,
            GateKind::Xnor => !(a ^ b),
            GateKind::Mux => (!a & b) | (a & c),
        }
    }

    /// The two-input gate with the opposite output.
    const fn complement(self) -> Option<GateKind> {
        Some(match self {
            GateKind::And => GateKind::Nand,
            GateKind::Nand => GateKind::And,
            GateKind::Or => GateKind::Nor,
            GateKind::Nor => GateKind::Or,
            GateKind::Xor => GateKind::Xnor,
            GateKind::Xnor => GateKind::Xor,
            GateKind::Not | GateKind::Mux => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Function {
    Generic(GateKind),
    Table { arity: u8, truth: Truth },
}

/// A gate and the wires that it reads.
///
/// It is either a generic gate, which has a [`kind`](Self::kind), or a *table gate*, which computes any
/// function of its inputs. A cell of a library is a table gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    function: Function,
    /// Padded with [`Wire::ZERO`].
    pins: [Wire; MAX_VARIABLES],
}

fn padded(wires: &[Wire]) -> [Wire; MAX_VARIABLES] {
    std::array::from_fn(|pin| wires.get(pin).copied().unwrap_or(Wire::ZERO))
}

impl Gate {
    /// The most wires that a gate can read.
    pub const MAX_INPUTS: usize = MAX_VARIABLES;

    /// Spare pins must be [`Wire::ZERO`].
    pub(crate) fn generic(kind: GateKind, pins: [Wire; 3]) -> Gate {
        Gate {
            function: Function::Generic(kind),
            pins: padded(&pins),
        }
    }

    /// `truth` must depend on no more variables than there are `inputs`.
    pub(crate) fn table(truth: Truth, inputs: &[Wire]) -> Gate {
        let arity = inputs.len() as u8;
        Gate {
            function: Function::Table { arity, truth },
            pins: padded(inputs),
        }
    }

    /// A bare wire through a block, as `a & a`. Only a netlist's drawing keeps these.
    pub(super) fn feed_through(a: Wire) -> Gate {
        Gate::generic(GateKind::And, [a, a, Wire::ZERO])
    }

    pub(super) fn is_feed_through(&self) -> bool {
        self.kind() == Some(GateKind::And) && self.pins[0] == self.pins[1]
    }

    /// The gate's function, or `None` for a table gate.
    pub fn kind(&self) -> Option<GateKind> {
        match self.function {
            Function::Generic(kind) => Some(kind),
            Function::Table { .. } => None,
        }
    }

    /// The kind of a gate in a netlist that is known to have [generic gates](super::Netlist::in_generic_gates) only.
    pub(crate) fn generic_kind(&self) -> GateKind {
        self.kind().expect("table gates have been taken apart")
    }

    /// The inputs of a generic gate, padded with [`Wire::ZERO`].
    pub(crate) fn generic_pins(&self) -> [Wire; 3] {
        [self.pins[0], self.pins[1], self.pins[2]]
    }

    /// The wires that the gate reads.
    pub fn inputs(&self) -> &[Wire] {
        &self.pins[..match self.function {
            Function::Generic(kind) => kind.arity(),
            Function::Table { arity, .. } => arity.into(),
        }]
    }

    /// The gate's function, whether it is generic or not. Bit `r` is the output when each input `i`
    /// equals bit `i` of `r`.
    pub fn truth_table(&self) -> u64 {
        match self.function {
            Function::Generic(kind) => kind.eval([VARIABLE[0], VARIABLE[1], VARIABLE[2]]),
            Function::Table { truth, .. } => truth,
        }
    }

    /// The gate's output in 64 independent cases, given the value of each input wire in them.
    pub fn eval(&self, value_of: impl FnMut(Wire) -> u64) -> u64 {
        let values: Vec<u64> = self.inputs().iter().copied().map(value_of).collect();
        truth::compose(self.truth_table(), &values)
    }

    /// The two-input generic gate with the opposite output.
    pub(super) fn complement(self) -> Option<Gate> {
        let function = Function::Generic(self.kind()?.complement()?);
        Some(Gate { function, ..self })
    }

    pub(super) fn map_wires(mut self, mut map: impl FnMut(Wire) -> Wire) -> Gate {
        let arity = self.inputs().len();
        (self.pins[..arity].iter_mut()).for_each(|pin| *pin = map(*pin));
        self
    }
}

/// What drives a wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Node {
    /// A fixed value.
    Constant(bool),
    /// A bit of an input port.
    Input,
    /// A flip-flop on the one implicit clock. It has no reset: a synchronous reset is logic.
    Register {
        /// The value stored at a rising edge.
        next: Wire,
        /// The flip-flop holds its value while this is low. [`Wire::ONE`] if it never holds.
        enable: Wire,
    },
    /// A combinational gate.
    Gate(Gate),
}

impl Node {
    /// The wires that the node reads: a gate's inputs, or a flip-flop's data and enable.
    pub fn reads(&self) -> impl Iterator<Item = Wire> + use<> {
        let (pins, count) = match *self {
            Node::Constant(_) | Node::Input => (padded(&[]), 0),
            Node::Register { next, enable } => (padded(&[next, enable]), 2),
            Node::Gate(gate) => (gate.pins, gate.inputs().len()),
        };
        pins.into_iter().take(count)
    }

    pub(crate) fn map_wires(self, mut map: impl FnMut(Wire) -> Wire) -> Node {
        match self {
            Node::Constant(_) | Node::Input => self,
            Node::Register { next, enable } => Node::Register {
                next: map(next),
                enable: map(enable),
            },
            Node::Gate(gate) => Node::Gate(gate.map_wires(map)),
        }
    }

    /// The wire that the node inverts, if it is a generic inverter.
    pub(super) fn inverted(&self) -> Option<Wire> {
        match self {
            Node::Gate(gate) if gate.kind() == Some(GateKind::Not) => Some(gate.pins[0]),
            _ => None,
        }
    }
}
