//! The one form of a circuit, and the builder that makes it.
//!
//! Every circuit in this crate is a [`Netlist`], whether it was built gate by gate, mapped to a
//! library's cells or found by the XOR optimiser. The simulator, the Verilog writer, the mapper and the
//! leakage checks all read that form.
//!
//! ```
//! use hadamix_logic::netlist::{Builder, GateKind};
//!
//! let mut b = Builder::new("parity");
//! let data = b.input("data", 8);
//! let sample = b.input_bit("sample");
//! let odd = b.block("xor_tree", "tree", |b| b.reduce(GateKind::Xor, &data));
//! let stored = b.register("stored", 1);
//! b.connect_when(&stored, sample, &[odd]);
//! b.output("odd", &stored);
//!
//! let netlist = b.finish()?;
//! assert_eq!(netlist.counts().of(GateKind::Xor), 7);
//! assert_eq!(netlist.critical_path().xor_levels(), 3);
//! # Ok::<(), hadamix_logic::netlist::BuildError>(())
//! ```

mod builder;
mod error;
mod finish;
mod gate;
mod instance;
mod listing;
mod lower;
mod node_list;
mod stats;
mod walk;

pub use builder::Builder;
pub use error::BuildError;
pub use gate::{Byte, Gate, GateKind, Node, Wire};
pub(crate) use listing::sum_of_products;
pub use stats::{BlockCounts, CriticalPath, GateCounts};

/// Identifies a [`Block`] of one netlist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(usize);

impl BlockId {
    /// The whole circuit.
    pub const TOP: BlockId = BlockId(0);

    /// The block's position in [`Netlist::blocks`].
    pub const fn index(self) -> usize {
        self.0
    }
}

/// A named part of a circuit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// The name of this instance, unique within its parent.
    pub name: String,
    /// What sort of part it is; the stem of its Verilog module's name.
    pub kind: String,
    /// The enclosing block. Only the top block has none.
    pub parent: Option<BlockId>,
    /// Whether synthesis must keep it apart from the rest; see [`Builder::keep_apart`].
    pub kept_apart: bool,
}

/// A named bus: a port, a register or a label.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signal {
    /// The name within its block.
    pub name: String,
    /// The block that gave the name.
    pub block: BlockId,
    /// The bits, least significant first.
    pub wires: Vec<Wire>,
}

impl Signal {
    /// A bus of the top block.
    pub(crate) fn at_top(name: &str, wires: Vec<Wire>) -> Signal {
        let (name, block) = (name.into(), BlockId::TOP);
        Signal { name, block, wires }
    }
}

/// The name of one bit of a bus that is `width` bits wide, such as `dout[3]`. A single bit has no index.
pub(crate) fn bit_name(bus: &str, bit: usize, width: usize) -> String {
    match width {
        1 => bus.into(),
        _ => format!("{bus}[{bit}]"),
    }
}

/// A checked circuit on one implicit clock: every wire has a driver, and every loop has a register.
///
/// Methods that take a [`Wire`] or a [`BlockId`] expect one of this netlist's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Netlist {
    nodes: Vec<Node>,
    owners: Vec<BlockId>,
    blocks: Vec<Block>,
    pub(crate) inputs: Vec<Signal>,
    pub(crate) outputs: Vec<Signal>,
    pub(crate) signals: Vec<Signal>,
    /// The same circuit with the wires that only pass through a block still there, for Verilog.
    drawing: Option<Box<Netlist>>,
}

impl Netlist {
    /// A circuit of one block, still without ports. `nodes` start with the two constants.
    pub(crate) fn flat(name: &str, nodes: Vec<Node>) -> Netlist {
        let top = Block {
            name: name.into(),
            kind: name.into(),
            parent: None,
            kept_apart: false,
        };
        Netlist {
            owners: vec![BlockId::TOP; nodes.len()],
            nodes,
            blocks: vec![top],
            inputs: Vec::new(),
            outputs: Vec::new(),
            signals: Vec::new(),
            drawing: None,
        }
    }

    /// Appends a node to the top block, as it is. A gate must read earlier wires only.
    pub(crate) fn push(&mut self, node: Node) -> Wire {
        self.nodes.push(node);
        self.owners.push(BlockId::TOP);
        Wire::at(self.nodes.len() - 1)
    }

    /// The name of the top block.
    pub fn name(&self) -> &str {
        &self.blocks[0].name
    }

    /// The driver of each wire, by [`Wire::index`]. A gate comes after the wires that it reads.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// What drives `wire`.
    pub fn node(&self, wire: Wire) -> &Node {
        &self.nodes[wire.index()]
    }

    /// Every wire, in the order of [`nodes`](Self::nodes).
    pub fn wires(&self) -> impl DoubleEndedIterator<Item = Wire> + ExactSizeIterator + use<> {
        (0..self.nodes.len()).map(Wire::at)
    }

    /// Every gate with its output, each after the gates that it reads.
    pub fn gates(&self) -> impl Iterator<Item = (Wire, Gate)> {
        self.wires()
            .filter_map(|wire| match self.nodes[wire.index()] {
                Node::Gate(gate) => Some((wire, gate)),
                _ => None,
            })
    }

    /// Every flip-flop as its output, next value and enable.
    pub fn registers(&self) -> impl Iterator<Item = (Wire, Wire, Wire)> {
        self.wires()
            .filter_map(|wire| match self.nodes[wire.index()] {
                Node::Register { next, enable } => Some((wire, next, enable)),
                _ => None,
            })
    }

    /// The input ports. The clock is not among them.
    pub fn inputs(&self) -> &[Signal] {
        &self.inputs
    }

    /// The output ports.
    pub fn outputs(&self) -> &[Signal] {
        &self.outputs
    }

    /// The registers and labelled buses of all blocks.
    pub fn signals(&self) -> &[Signal] {
        &self.signals
    }

    /// Every block, each after its parent.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The block `id`.
    pub fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.0]
    }

    /// The innermost block around the driver of `wire`.
    pub fn block_of(&self, wire: Wire) -> BlockId {
        self.owners[wire.index()]
    }

    /// The instance names down to `id`, joined by dots. The top block's name stands only for itself.
    pub fn block_path(&self, id: BlockId) -> String {
        let block = self.block(id);
        match block.parent {
            None | Some(BlockId::TOP) => block.name.clone(),
            Some(parent) => format!("{}.{}", self.block_path(parent), block.name),
        }
    }

    /// A name for `wire`, such as `counter.state[3]`. This searches all signals.
    pub fn wire_name(&self, wire: Wire) -> String {
        self.name_in(self.block_of(wire), wire)
    }

    /// A copy in which the gate that drives `wire` has the opposite output, to test that a check
    /// notices a fault. `None` unless that is a generic gate of two inputs.
    pub fn with_fault(&self, wire: Wire) -> Option<Netlist> {
        let Node::Gate(gate) = *self.nodes.get(wire.index())? else {
            return None;
        };
        let mut faulty = Netlist {
            drawing: None,
            ..self.clone()
        };
        faulty.nodes[wire.index()] = Node::Gate(gate.complement()?);
        Some(faulty)
    }

    pub(crate) fn drawing(&self) -> &Netlist {
        self.drawing.as_deref().unwrap_or(self)
    }

    pub(crate) fn children(&self, id: BlockId) -> impl Iterator<Item = BlockId> {
        (0..self.blocks.len())
            .map(BlockId)
            .filter(move |&child| self.block(child).parent == Some(id))
    }

    /// `id`, its parent, and so on up to the top.
    pub(crate) fn ancestry(&self, id: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(id), |&block| self.block(block).parent)
    }

    fn name_in(&self, owner: BlockId, wire: Wire) -> String {
        let local = self.signals.iter().filter(|signal| signal.block == owner);
        let mut candidates = self.inputs.iter().chain(&self.outputs).chain(local);
        let found = candidates.find_map(|signal| {
            let bit = signal.wires.iter().position(|&other| other == wire)?;
            Some((
                signal.block,
                bit_name(&signal.name, bit, signal.wires.len()),
            ))
        });
        match found.unwrap_or_else(|| (owner, format!("n{}", wire.index()))) {
            (BlockId::TOP, name) => name,
            (block, name) => format!("{}.{name}", self.block_path(block)),
        }
    }
}

/// `wanted`, or the first of `wanted_2`, `wanted_3`, ... that is not taken.
pub(crate) fn unused_name(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    for number in 2.. {
        if !taken(&name) {
            break;
        }
        name = format!("{wanted}_{number}");
    }
    name
}
