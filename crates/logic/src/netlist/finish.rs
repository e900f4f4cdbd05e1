//! Turns a builder's drawing into a checked, ordered netlist without dead gates.

use super::node_list::NodeList;
use super::{BuildError, Builder, Netlist, Node, Wire};

impl Builder {
    /// Checks the circuit and removes every gate and flip-flop that no output depends on.
    pub fn finish(self) -> Result<Netlist, BuildError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let undriven = self.declared.iter().filter(|(_, driver)| driver.is_none());
        if let Some(&wire) = undriven
            .map(|(wire, _)| wire)
            .chain(&self.unconnected)
            .min()
        {
            return Err(BuildError::Undriven {
                wire: self.wire_name(wire),
            });
        }
        let drawing = Some(Box::new(self.tidied(true)?));
        Ok(Netlist {
            drawing,
            ..self.tidied(false)?
        })
    }

    fn tidied(&self, feed_throughs: bool) -> Result<Netlist, BuildError> {
        let (graph, renamed) = self.in_order(feed_throughs)?;
        let mut netlist = Netlist {
            nodes: graph.nodes,
            owners: graph.owners,
            ..self.outline.clone()
        };
        netlist.rename_signals(|wire| renamed[wire.index()]);
        netlist.tidy();
        Ok(netlist)
    }

    /// Copies the graph so that each gate follows its inputs. Declared wires give way to their
    /// drivers, which lets constants fold through them.
    fn in_order(&self, feed_throughs: bool) -> Result<(NodeList, Vec<Option<Wire>>), BuildError> {
        let old = &self.graph;
        let mut graph = NodeList::new();
        let mut renamed = vec![None; old.nodes.len()];
        renamed[..2].copy_from_slice(&[Some(Wire::ZERO), Some(Wire::ONE)]);
        let mut on_path = vec![false; old.nodes.len()];
        for root in (2..old.nodes.len()).map(Wire::at) {
            let mut path = vec![root];
            while let Some(&wire) = path.last() {
                let (at, driver) = (wire.index(), self.declared.get(&wire).copied().flatten());
                let needs = match &old.nodes[at] {
                    Node::Gate(gate) => gate.inputs(),
                    _ => driver.as_slice(),
                };
                on_path[at] = true;
                if let Some(&next) = needs.iter().find(|need| renamed[need.index()].is_none()) {
                    if on_path[next.index()] {
                        return Err(self.loop_error(&path, next));
                    }
                    path.push(next);
                    continue;
                }
                path.pop();
                if renamed[at].is_none() {
                    let new = |wire: Wire| renamed[wire.index()].unwrap_or(Wire::ZERO);
                    renamed[at] = Some(match (driver, old.nodes[at]) {
                        (Some(driver), _) => new(driver),
                        (_, node @ Node::Gate(gate)) if feed_throughs && gate.is_feed_through() => {
                            graph.push(old.owners[at], node.map_wires(new))
                        }
                        (_, Node::Gate(gate)) => graph.copy(old.owners[at], gate.map_wires(new)),
                        (_, node) => graph.push(old.owners[at], node),
                    });
                }
            }
        }
        graph.rename_register_inputs(|wire| renamed[wire.index()].unwrap_or(Wire::ZERO));
        Ok((graph, renamed))
    }

    /// Only a declared wire can close a loop, so the loop has a wire with a name.
    fn loop_error(&self, path: &[Wire], repeated: Wire) -> BuildError {
        let mut cycle = path.iter().skip_while(|&&wire| wire != repeated);
        let named = cycle
            .find(|wire| self.declared.contains_key(wire))
            .unwrap_or(&repeated);
        BuildError::CombinationalLoop {
            wire: self.wire_name(*named),
        }
    }
}

impl Netlist {
    /// Renumbers the ports and labels. A label that lost a wire is dropped.
    pub(super) fn rename_signals(&mut self, rename: impl Fn(Wire) -> Option<Wire>) {
        for list in [&mut self.inputs, &mut self.outputs, &mut self.signals] {
            list.retain_mut(|signal| {
                let wires: Option<Vec<_>> = signal.wires.iter().map(|&wire| rename(wire)).collect();
                signal.wires = wires.unwrap_or_default();
                !signal.wires.is_empty()
            });
        }
    }

    /// Removes what no output depends on, and the inverters that a gate can do without.
    pub(super) fn tidy(&mut self) {
        self.sweep();
        self.merge_inverters();
        self.sweep();
    }

    fn sweep(&mut self) {
        let mut live = vec![false; self.nodes.len()];
        let ports = self.inputs.iter().chain(&self.outputs);
        let mut pending: Vec<Wire> = ports.flat_map(|port| port.wires.clone()).collect();
        pending.extend([Wire::ZERO, Wire::ONE]);
        while let Some(wire) = pending.pop() {
            if !std::mem::replace(&mut live[wire.index()], true) {
                pending.extend(self.nodes[wire.index()].reads());
            }
        }
        let kept: Vec<usize> = (0..live.len()).filter(|&at| live[at]).collect();
        let mut renamed = vec![None; live.len()];
        for (new, &old) in kept.iter().enumerate() {
            renamed[old] = Some(Wire::at(new));
        }
        let rename = |wire: Wire| renamed[wire.index()].unwrap_or(Wire::ZERO);
        self.nodes = kept
            .iter()
            .map(|&at| self.nodes[at].map_wires(rename))
            .collect();
        self.owners = kept.iter().map(|&at| self.owners[at]).collect();
        self.rename_signals(|wire| renamed[wire.index()]);
    }

    /// Replaces a gate that feeds only an inverter by its complement, so constants cost nothing.
    fn merge_inverters(&mut self) {
        let mut readers = vec![0u32; self.nodes.len()];
        for wire in (self.nodes.iter().flat_map(Node::reads)).chain(self.output_wires()) {
            readers[wire.index()] += 1;
        }
        for at in 0..self.nodes.len() {
            if let Some(source) = self.nodes[at].inverted()
                && let Node::Gate(gate) = self.nodes[source.index()]
                && let Some(complement) = gate.complement()
                && !gate.is_feed_through()
                && readers[source.index()] == 1
                && self.owners[source.index()] == self.owners[at]
            {
                self.nodes[at] = Node::Gate(complement);
            }
        }
    }
}
