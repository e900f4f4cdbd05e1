//! The wrapper's ports, under the names that AXI tools look for.

use crate::template::Declared;
use crate::wrapper::ADDRESS_BITS;

/// A signal's name and width, and whether the master drives it.
type Signal = (&'static str, usize, bool);

pub(super) const LITE_CHANNELS: [&[Signal]; 5] = [
    &[
        ("awaddr", ADDRESS_BITS, true),
        ("awvalid", 1, true),
        ("awready", 1, false),
    ],
    &[
        ("wdata", 32, true),
        ("wstrb", 4, true),
        ("wvalid", 1, true),
        ("wready", 1, false),
    ],
    &[
        ("bresp", 2, false),
        ("bvalid", 1, false),
        ("bready", 1, true),
    ],
    &[
        ("araddr", ADDRESS_BITS, true),
        ("arvalid", 1, true),
        ("arready", 1, false),
    ],
    &[
        ("rdata", 32, false),
        ("rresp", 2, false),
        ("rvalid", 1, false),
        ("rready", 1, true),
    ],
];

const STREAM: &[Signal] = &[
    ("tdata", 128, true),
    ("tkeep", 16, true),
    ("tlast", 1, true),
    ("tvalid", 1, true),
    ("tready", 1, false),
];

pub(super) fn ports() -> Vec<Declared> {
    let buses: [(&str, &[Signal], bool); 4] = [
        ("", &[("clk", 1, true), ("rst_n", 1, true)], true),
        ("s_axil_", &LITE_CHANNELS.concat(), true),
        ("s_axis_", STREAM, true),
        ("m_axis_", STREAM, false),
    ];
    let mut ports = Vec::new();
    for (prefix, signals, is_slave) in buses {
        ports.extend(signals.iter().map(|&(name, width, from_master)| Declared {
            name: format!("{prefix}{name}"),
            width,
            is_input: from_master == is_slave,
        }));
    }
    ports
}
