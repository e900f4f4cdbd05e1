//! ECB, CBC and CTR on a stream of blocks, and the registers that set them up. No bus is known here.

mod register_map;

use minijinja::{Value, context};

use super::bits_for;
use crate::protocol::Protocol;
pub(super) use register_map::ADDRESS_BITS;

pub(super) const BLOCK_BITS: usize = 128;

/// The templates of the modules that a bus's top module instantiates.
pub(super) const MODULES: [&str; 3] = [
    include_str!("modes.v.in"),
    include_str!("output.v.in"),
    include_str!("queue.v.in"),
];

/// The registers, and the size of the queue of results.
pub(super) fn values(protocol: &Protocol) -> Value {
    // A result holds its slot until the edge after the core gives it, and the slot is known to be
    // free one edge later still. Meanwhile a core that takes blocks back to back starts two more.
    let back_to_back = protocol.blocks_in_flight() > 1;
    let depth = protocol.blocks_in_flight() + if back_to_back { 2 } else { 1 };
    context! {
        depth,
        slot_bits => bits_for(depth - 1),
        count_bits => bits_for(depth),
        address_bits => ADDRESS_BITS,
        registers => register_map::registers(protocol),
    }
}
