//! AXI4-Stream for the data, and AXI4-Lite for the registers.

mod ports;

use minijinja::{Value, context};

use super::Front;
use crate::protocol::Operation;
use crate::protocol::answers::{Vector, hex};
use crate::template::{Declared, Templates};

pub(super) struct Axi;

impl Front for Axi {
    fn ports(&self) -> Vec<Declared> {
        ports::ports()
    }

    fn blocks(&self) -> &'static str {
        include_str!("blocks.v.in")
    }

    fn values(&self) -> Value {
        let names =
            |channel: &[(&str, _, _)]| channel.iter().map(|signal| signal.0).collect::<Value>();
        context! {
            bus_in_words => "AXI4-Stream, with AXI4-Lite registers",
            lite_channels => ports::LITE_CHANNELS.map(names),
        }
    }

    fn testbench(&self, templates: &Templates, values: Value, runs: &[&[Vector]]) -> String {
        let calls = |run: &&[Vector]| {
            let Vector { operation, key, .. } = &run[0];
            let decrypt = u8::from(*operation == Operation::Decrypt);
            let load = format!("load({decrypt}, {}, {})", key.len() / 4, on_bus(key));
            let send =
                |one: &Vector| format!("send({}, {})", on_bus(&one.input), on_bus(&one.output));
            context! { load, sends => run.iter().map(send).collect::<Value>() }
        };
        let port = |port: Declared| {
            context! { name => port.name, width => port.width, is_input => port.is_input }
        };
        let runs: Value = runs.iter().map(calls).collect();
        let ports: Value = ports::ports().into_iter().map(port).collect();
        templates.fill(
            include_str!("testbench.v.in"),
            context! { runs, ports, ..values },
        )
    }
}

/// A Verilog number with byte 0 in its low bits, where AXI has it.
fn on_bus(bytes: &[u8]) -> String {
    let reversed: Vec<u8> = bytes.iter().rev().copied().collect();
    format!("{}'h{}", 8 * bytes.len(), hex(&reversed))
}
