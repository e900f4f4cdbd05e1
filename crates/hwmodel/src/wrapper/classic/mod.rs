//! ECB, CBC and CTR on a stream of blocks, and the registers that set them up.
//! The templates leave empty blocks where a bus reaches the registers.

mod register_map;

use minijinja::{Value, context};

use super::{Modes, bits_for};
use crate::protocol::Protocol;

pub(super) const MODES: Modes = Modes {
    block_bits: 128,
    header: include_str!("header.v.in"),
    modules: &[
        include_str!("top.v.in"),
        include_str!("registers.v.in"),
        include_str!("modes.v.in"),
        include_str!("output.v.in"),
        include_str!("queue.v.in"),
    ],
    values,
};

/// The registers, and the size of the queue of results.
fn values(protocol: &Protocol) -> Value {
    // A result holds its slot until the edge after the core gives it, and the slot is known to be
    // free one edge later still. Meanwhile a core that takes blocks back to back starts two more.
    let back_to_back = protocol.blocks_in_flight() > 1;
    let depth = protocol.blocks_in_flight() + if back_to_back { 2 } else { 1 };
    context! {
        depth,
        slot_bits => bits_for(depth - 1),
        count_bits => bits_for(depth),
        modes_in_words => "ECB, CBC and CTR",
        registers => register_map::registers(protocol),
    }
}
