//! A finished netlist as a part of a larger one.

use std::collections::BTreeMap;

use super::{Block, BlockId, BuildError, Builder, Netlist, Node, Signal, Wire};

impl Builder {
    /// Adds a copy of `netlist` as a [block](Self::block) called `name`, with a bus for each of its
    /// input ports. Returns its output ports by name.
    ///
    /// The copy keeps its inner blocks and labels, and shares the clock. As in any block, constants
    /// fold into it, and what no output depends on is removed. To feed an output back to an input,
    /// [`declare`](Self::declare) that bus first.
    ///
    /// ```
    /// use hadamix_logic::netlist::{Builder, GateKind};
    ///
    /// let mut b = Builder::new("parity");
    /// let data = b.input("data", 4);
    /// let odd = b.reduce(GateKind::Xor, &data);
    /// b.output("odd", &[odd]);
    /// let parity = b.finish()?;
    ///
    /// let mut b = Builder::new("nibble_parities");
    /// let byte = b.input("byte", 8);
    /// let low = b.instantiate(&parity, "low", &[("data", &byte[..4])]);
    /// let high = b.instantiate(&parity, "high", &[("data", &byte[4..])]);
    /// b.output("odd", &[low["odd"][0], high["odd"][0]]);
    /// assert_eq!(b.finish()?.counts().of(GateKind::Xor), 6);
    /// # Ok::<(), hadamix_logic::netlist::BuildError>(())
    /// ```
    pub fn instantiate(
        &mut self,
        netlist: &Netlist,
        name: &str,
        inputs: &[(&str, &[Wire])],
    ) -> BTreeMap<String, Vec<Wire>> {
        let part = netlist.drawing();
        self.block(part.name(), name, |b| {
            let blocks = b.copy_blocks(part);
            let mut copies = b.bind_inputs(part, inputs);
            b.copy_nodes(part, &blocks, &mut copies);
            let copied = |signal: &Signal| -> Vec<Wire> {
                signal
                    .wires
                    .iter()
                    .map(|wire| copies[wire.index()])
                    .collect()
            };
            // The ports come first, so that they keep their names beside a label of the same name.
            for port in &part.inputs {
                b.label(&port.name, &copied(port));
            }
            let output = |port: &Signal| (port.name.clone(), b.result(&port.name, &copied(port)));
            let outputs = part.outputs.iter().map(output).collect();
            for signal in &part.signals {
                b.current = blocks[signal.block.index()];
                b.label(&signal.name, &copied(signal));
            }
            outputs
        })
    }

    /// The block here for each of `part`'s. Its top block is the current one.
    fn copy_blocks(&mut self, part: &Netlist) -> Vec<BlockId> {
        if part.block(BlockId::TOP).kept_apart {
            self.keep_apart();
        }
        let mut copies = vec![self.current];
        for block in &part.blocks[1..] {
            let parent = block.parent.map(|parent| copies[parent.index()]);
            copies.push(BlockId(self.outline.blocks.len()));
            self.outline.blocks.push(Block {
                parent,
                ..block.clone()
            });
        }
        copies
    }

    /// The wire here for each of `part`'s, filled in for its inputs.
    fn bind_inputs(&mut self, part: &Netlist, inputs: &[(&str, &[Wire])]) -> Vec<Wire> {
        let place = self.outline.block_path(self.current);
        for &(name, _) in inputs {
            if !part.inputs.iter().any(|port| port.name == name) {
                let (place, name) = (place.clone(), name.into());
                self.fail(BuildError::NoSuchInput { place, name });
            }
        }
        let mut copies = vec![Wire::ZERO; part.nodes.len()];
        for port in &part.inputs {
            let wire = format!("{place}.{}", port.name);
            let mut buses = inputs.iter().filter(|(name, _)| *name == port.name);
            match (buses.next(), buses.next()) {
                (None, _) => self.fail(BuildError::Undriven { wire }),
                (_, Some(_)) => self.fail(BuildError::DrivenTwice { wire }),
                (Some((_, bus)), _) if bus.len() != port.wires.len() => {
                    self.fail(BuildError::WidthMismatch {
                        place: wire,
                        expected: port.wires.len(),
                        found: bus.len(),
                    });
                }
                (Some((_, bus)), _) => {
                    for (inner, &outer) in port.wires.iter().zip(*bus) {
                        copies[inner.index()] = self.own(outer);
                    }
                }
            }
        }
        copies
    }

    fn copy_nodes(&mut self, part: &Netlist, blocks: &[BlockId], copies: &mut [Wire]) {
        for (at, &node) in part.nodes.iter().enumerate() {
            let block = blocks[part.owners[at].index()];
            copies[at] = match (node, node.map_wires(|wire| copies[wire.index()])) {
                (Node::Constant(value), _) => Wire::constant(value),
                (Node::Input, _) => copies[at],
                (Node::Gate(old), Node::Gate(gate))
                    if !old.is_feed_through() || gate.inputs()[0].as_constant().is_some() =>
                {
                    self.graph.copy(block, gate)
                }
                (_, copy) => self.graph.push(block, copy),
            };
        }
        // A flip-flop may read a later wire, whose copy is known only now.
        for (stored, ..) in part.registers() {
            self.graph.nodes[copies[stored.index()].index()] =
                part.nodes[stored.index()].map_wires(|wire| copies[wire.index()]);
        }
    }
}
