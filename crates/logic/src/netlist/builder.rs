//! Describes a circuit in the order of its block diagram.

use std::collections::HashMap;

use super::node_list::NodeList;
use super::{Block, BlockId, BuildError, Byte, Gate, GateKind, Netlist, Node, Signal, Wire};
use crate::truth::{self, VARIABLE};

/// Builds a [`Netlist`]. Buses are slices of wires, least significant bit first.
///
/// Constants are folded and equal gates of one block are shared as they are added. Mistakes are
/// kept until [`finish`](Builder::finish), which reports the first.
#[derive(Clone, Debug)]
pub struct Builder {
    pub(super) graph: NodeList,
    /// Ports, blocks and signals so far. Its nodes are filled in at the end.
    pub(super) outline: Netlist,
    /// Declared wires and their drivers. In `graph` they stand as inputs.
    pub(super) declared: HashMap<Wire, Option<Wire>>,
    /// Flip-flops that await [`Builder::connect`].
    pub(super) unconnected: std::collections::BTreeSet<Wire>,
    pub(super) error: Option<BuildError>,
    pub(super) current: BlockId,
}

macro_rules! two_input_gates {
    ($($method:ident $kind:ident $formula:literal,)*) => {$(
        #[doc = concat!("`", $formula, "`")]
        pub fn $method(&mut self, a: Wire, b: Wire) -> Wire {
            self.gate(GateKind::$kind, &[a, b])
        }
    )*};
}

impl Builder {
    /// Starts a circuit whose top block is called `name`.
    pub fn new(name: &str) -> Builder {
        Builder {
            graph: NodeList::new(),
            outline: Netlist::flat(name, Vec::new()),
            declared: HashMap::new(),
            unconnected: Default::default(),
            error: None,
            current: BlockId::TOP,
        }
    }

    /// Adds an input port.
    pub fn input(&mut self, name: &str, width: usize) -> Vec<Wire> {
        let wires: Vec<_> = (0..width)
            .map(|_| self.graph.push(BlockId::TOP, Node::Input))
            .collect();
        let port = self.port(name, &wires);
        self.outline.inputs.push(port);
        wires
    }

    /// Adds an input port of one bit.
    pub fn input_bit(&mut self, name: &str) -> Wire {
        self.input(name, 1)[0]
    }

    /// Adds an output port.
    pub fn output(&mut self, name: &str, wires: &[Wire]) {
        let port = self.port(name, wires);
        self.outline.outputs.push(port);
    }

    /// Runs `body` inside a new block: an instance called `name` of a part called `kind`.
    ///
    /// Whatever wires cross the block's edge become its ports in Verilog; [`label`](Self::label)
    /// and [`result`](Self::result) choose the ports' names. A repeated `name` gets a number.
    pub fn block<T>(&mut self, kind: &str, name: &str, body: impl FnOnce(&mut Builder) -> T) -> T {
        let parent = self.current;
        let blocks = &mut self.outline.blocks;
        let name = super::unused_name(name, |name| {
            blocks
                .iter()
                .any(|block| block.parent == Some(parent) && block.name == name)
        });
        self.current = BlockId(blocks.len());
        blocks.push(Block {
            name,
            kind: kind.into(),
            parent: Some(parent),
            kept_apart: false,
        });
        let result = body(self);
        self.current = parent;
        result
    }

    /// Gives the current block's Verilog module the attribute `keep_hierarchy`, and its flip-flops
    /// `keep`, which ask synthesis tools to merge them with nothing else.
    /// A masked circuit needs that between its shares.
    pub fn keep_apart(&mut self) {
        self.outline.blocks[self.current.index()].kept_apart = true;
    }

    /// Names a bus within the current block, for Verilog, waveforms and reports.
    pub fn label(&mut self, name: &str, wires: &[Wire]) {
        let block = self.current;
        let wires = wires.iter().map(|&wire| self.own(wire)).collect();
        let signals = &mut self.outline.signals;
        let name = super::unused_name(name, |name| {
            signals
                .iter()
                .any(|signal| signal.block == block && signal.name == name)
        });
        signals.push(Signal { name, block, wires });
    }

    /// [Labels](Self::label) a bus that leaves the current block, and returns the wires to use outside.
    ///
    /// In Verilog the port is then whole, even if some of its bits only pass through the block.
    pub fn result(&mut self, name: &str, wires: &[Wire]) -> Vec<Wire> {
        let mut result: Vec<Wire> = Vec::new();
        for &wire in wires {
            let wire = self.own(wire);
            let inside = self
                .outline
                .ancestry(self.graph.owners[wire.index()])
                .any(|block| block == self.current);
            let as_it_is = wire.as_constant().is_some() || inside && !result.contains(&wire);
            result.push(if as_it_is {
                wire
            } else {
                self.graph
                    .push(self.current, Node::Gate(Gate::feed_through(wire)))
            });
        }
        self.label(name, &result);
        result
    }

    /// Adds a register and returns its outputs. Give it its inputs later, with [`connect`](Self::connect).
    pub fn register(&mut self, name: &str, width: usize) -> Vec<Wire> {
        let node = Node::Register {
            next: Wire::ZERO,
            enable: Wire::ONE,
        };
        let wires: Vec<_> = (0..width)
            .map(|_| self.graph.push(self.current, node))
            .collect();
        self.unconnected.extend(&wires);
        self.label(name, &wires);
        wires
    }

    /// Makes `register`, or a part of it, store `next` at every rising edge of the clock.
    pub fn connect(&mut self, register: &[Wire], next: &[Wire]) {
        self.connect_when(register, Wire::ONE, next);
    }

    /// Makes `register` store `next` at the edges at which `enable` is high, and hold otherwise.
    pub fn connect_when(&mut self, register: &[Wire], enable: Wire, next: &[Wire]) {
        let enable = self.own(enable);
        for (flop, next) in self.pairs(register, next) {
            if self.unconnected.remove(&flop) {
                self.graph.nodes[flop.index()] = Node::Register { next, enable };
            } else {
                self.fail(BuildError::DrivenTwice {
                    wire: self.wire_name(flop),
                });
            }
        }
    }

    /// Declares a bus to be used now and [driven](Self::drive) later.
    pub fn declare(&mut self, name: &str, width: usize) -> Vec<Wire> {
        let wires: Vec<_> = (0..width)
            .map(|_| self.graph.push(self.current, Node::Input))
            .collect();
        self.declared.extend(wires.iter().map(|&wire| (wire, None)));
        self.label(name, &wires);
        wires
    }

    /// Drives a [declared](Self::declare) bus, or a part of it.
    pub fn drive(&mut self, declared: &[Wire], source: &[Wire]) {
        for (wire, source) in self.pairs(declared, source) {
            match self.declared.get_mut(&wire) {
                Some(driver @ None) => *driver = Some(source),
                _ => self.fail(BuildError::DrivenTwice {
                    wire: self.wire_name(wire),
                }),
            }
        }
    }

    /// Adds a generic gate of any kind.
    pub fn gate(&mut self, kind: GateKind, inputs: &[Wire]) -> Wire {
        self.check_width(kind.arity(), inputs.len());
        let pins = std::array::from_fn(|pin| inputs.get(pin).map_or(Wire::ZERO, |&w| self.own(w)));
        self.graph.gate(self.current, kind, pins)
    }

    /// Adds a table gate, whose output is bit `r` of `truth_table` when each input `i` equals bit `i`
    /// of `r`. It takes up to [`Gate::MAX_INPUTS`] inputs.
    ///
    /// Unlike a generic gate, it is never simplified or shared. That suits a circuit that was made
    /// elsewhere, because the leakage checks must see the wires that its gates really read.
    pub fn table(&mut self, truth_table: u64, inputs: &[Wire]) -> Wire {
        let Some(variables) = VARIABLE.get(..inputs.len()) else {
            let (place, found) = (self.outline.block_path(self.current), inputs.len());
            self.fail(BuildError::TooManyInputs { place, found });
            return Wire::ZERO;
        };
        let function = truth::compose(truth_table, variables);
        if inputs.is_empty() {
            return Wire::constant(function != 0);
        }
        let gate = Gate::table(function, inputs).map_wires(|wire| self.own(wire));
        self.graph.push(self.current, Node::Gate(gate))
    }

    /// `!a`
    pub fn not(&mut self, a: Wire) -> Wire {
        self.gate(GateKind::Not, &[a])
    }

    two_input_gates! {
        and And "a & b",
        or Or "a | b",
        nand Nand "!(a & b)",
        nor Nor "!(a | b)",
        xor Xor "a ^ b",
        xnor Xnor "!(a ^ b)",
    }

    /// `if select { high } else { low }`
    pub fn mux(&mut self, select: Wire, low: Wire, high: Wire) -> Wire {
        self.gate(GateKind::Mux, &[select, low, high])
    }

    /// Combines `wires` with AND, OR or XOR gates, taking the earliest two first, which gives the
    /// shallowest tree. With no wires the result is 1 for AND and 0 otherwise.
    pub fn reduce(&mut self, kind: GateKind, wires: &[Wire]) -> Wire {
        let mut queue = wires.to_vec();
        loop {
            queue.sort_by_key(|&wire| (self.depth(wire), wire.as_constant().is_none()));
            match queue[..] {
                [] => return Wire::constant(kind == GateKind::And),
                [result] => return result,
                [a, b, ..] => {
                    queue.drain(..2);
                    queue.push(self.gate(kind, &[a, b]));
                }
            }
        }
    }

    /// The bitwise XOR of two buses.
    pub fn xor_bus(&mut self, a: &[Wire], b: &[Wire]) -> Vec<Wire> {
        self.pairs(a, b)
            .into_iter()
            .map(|(a, b)| self.xor(a, b))
            .collect()
    }

    /// The bitwise XOR of two bytes.
    pub fn xor_byte(&mut self, a: Byte, b: Byte) -> Byte {
        std::array::from_fn(|bit| self.xor(a[bit], b[bit]))
    }

    /// `bus` while `pass` is high, and zero otherwise.
    pub fn and_bus(&mut self, pass: Wire, bus: &[Wire]) -> Vec<Wire> {
        bus.iter().map(|&wire| self.and(pass, wire)).collect()
    }

    /// The bus `high` while `select` is high, and `low` otherwise.
    pub fn mux_bus(&mut self, select: Wire, low: &[Wire], high: &[Wire]) -> Vec<Wire> {
        self.pairs(low, high)
            .into_iter()
            .map(|(low, high)| self.mux(select, low, high))
            .collect()
    }

    /// The most gates, inverters aside, between `wire` and a register, input or declared wire.
    pub fn depth(&self, wire: Wire) -> u32 {
        self.graph.depths.get(wire.index()).copied().unwrap_or(0)
    }

    fn port(&mut self, name: &str, wires: &[Wire]) -> Signal {
        let mut ports = self.outline.inputs.iter().chain(&self.outline.outputs);
        if wires.is_empty() || name == "clk" || ports.any(|port| port.name == name) {
            self.fail(BuildError::BadPort { name: name.into() });
        }
        let wires = wires.iter().map(|&wire| self.own(wire)).collect();
        Signal::at_top(name, wires)
    }

    fn pairs(&mut self, a: &[Wire], b: &[Wire]) -> Vec<(Wire, Wire)> {
        self.check_width(a.len(), b.len());
        a.iter()
            .zip(b)
            .map(|(&a, &b)| (self.own(a), self.own(b)))
            .collect()
    }

    fn check_width(&mut self, expected: usize, found: usize) {
        if expected != found {
            let place = self.outline.block_path(self.current);
            self.fail(BuildError::WidthMismatch {
                place,
                expected,
                found,
            });
        }
    }

    /// `wire`, unless this builder cannot have made it.
    pub(super) fn own(&mut self, wire: Wire) -> Wire {
        if wire.index() < self.graph.nodes.len() {
            return wire;
        }
        self.fail(BuildError::ForeignWire {
            place: self.outline.block_path(self.current),
        });
        Wire::ZERO
    }

    pub(super) fn fail(&mut self, error: BuildError) {
        self.error.get_or_insert(error);
    }

    pub(super) fn wire_name(&self, wire: Wire) -> String {
        self.outline.name_in(self.graph.owners[wire.index()], wire)
    }
}
