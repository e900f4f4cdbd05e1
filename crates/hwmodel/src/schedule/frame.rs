//! What every schedule has: the ports, the rule for accepting a request, and the output gate.

use std::collections::BTreeMap;

use hadamix_logic::netlist::{Builder, Byte, Netlist, Wire};

use super::Plan;
use super::key_lengths::LengthLines;
use crate::parts::words::{from_bus, labelled, mask, to_bus};
use crate::protocol::Protocol;

/// The input ports by name, and those of them that the control reads.
pub(crate) struct Inputs {
    pub(crate) ports: BTreeMap<&'static str, Vec<Wire>>,
    pub(crate) requests: Requests,
}

impl Inputs {
    pub(crate) fn new(b: &mut Builder, plan: &Plan, protocol: &Protocol) -> Inputs {
        let ports: BTreeMap<&str, Vec<Wire>> = (protocol.ports().into_iter())
            .filter(|port| port.is_input)
            .map(|port| (port.name, b.input(port.name, port.width)))
            .collect();
        let requests = Requests {
            rst_n: ports["rst_n"][0],
            key_load: ports["key_load"][0],
            decrypt: ports.get("decrypt").map_or(Wire::ZERO, |port| port[0]),
            key_size: LengthLines::decode(
                b,
                &plan.keys,
                ports.get("key_size").map_or(&[], |port| port),
            ),
            start: ports["start"][0],
        };
        Inputs { ports, requests }
    }

    pub(super) fn data(&self) -> DataPorts {
        DataPorts {
            key: from_bus(&self.ports["key"]),
            din: from_bus(&self.ports["din"]),
            requests: self.requests.clone(),
        }
    }
}

/// The input ports that carry data, and those that tell them apart.
pub(crate) struct DataPorts {
    pub(crate) key: Vec<Byte>,
    pub(crate) din: Vec<Byte>,
    pub(crate) requests: Requests,
}

/// The input ports that carry no data. Those that a core lacks are constant.
#[derive(Clone)]
pub(crate) struct Requests {
    pub(crate) rst_n: Wire,
    pub(crate) key_load: Wire,
    pub(crate) decrypt: Wire,
    pub(crate) key_size: LengthLines,
    pub(crate) start: Wire,
}

impl Requests {
    /// Whether `start` asks for a block. If `key_load` is high too, the key wins.
    pub(crate) fn block(&self, b: &mut Builder) -> Wire {
        let no_key = b.not(self.key_load);
        b.and(self.start, no_key)
    }

    /// Whether this edge accepts a block, and whether it accepts a key. No block is accepted from a
    /// reset until a key has been.
    pub(super) fn accepted(&self, b: &mut Builder, ready: Wire) -> (Wire, Wire) {
        let (keyed, load_key) = (b.register("keyed", 1)[0], b.and(ready, self.key_load));
        let next_keyed = set_or_keep(b, self.rst_n, load_key, keyed, Wire::ONE);
        b.connect(&[keyed], &[next_keyed]);
        let (can_start, block) = (b.and(ready, keyed), self.block(b));
        (b.and(can_start, block), load_key)
    }
}

/// The output ports.
pub(crate) struct Outputs {
    pub(super) ready: Wire,
    pub(super) dout: Vec<Wire>,
    pub(super) valid: Wire,
}

impl Outputs {
    pub(crate) fn finish(self, mut b: Builder) -> Netlist {
        b.output("ready", &[self.ready]);
        b.output("dout", &self.dout);
        b.output("valid", &[self.valid]);
        b.finish().expect("the cores are well-formed circuits")
    }
}

/// `result` while `showing` is high, and zero otherwise. Without it the rounds, and what an idle core
/// computes, would give the key to whatever reads `dout`.
pub(super) fn output_gate(b: &mut Builder, showing: Wire, result: Vec<Byte>) -> Vec<Byte> {
    if showing == Wire::ONE {
        return result;
    }
    b.block("output_gate", "output_gate", |b| {
        b.label("valid", &[showing]);
        b.label("result", &to_bus(&result));
        let dout = mask(b, showing, &result);
        labelled(b, "dout", dout)
    })
}

/// The next value of a flag that `set` raises and that stays up while `keep` is high.
pub(super) fn set_or_keep(b: &mut Builder, rst_n: Wire, set: Wire, flag: Wire, keep: Wire) -> Wire {
    let kept = b.and(flag, keep);
    let raised = b.or(set, kept);
    b.and(raised, rst_n)
}
