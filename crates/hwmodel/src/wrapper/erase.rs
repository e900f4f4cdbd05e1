//! How long it takes to erase a core through its ports.

use crate::protocol::{Operation, Protocol};

/// A reset, a key of zeros, blocks of zeros until they have pushed out all that the first of them
/// met, and another reset.
pub(crate) fn cycles(protocol: &Protocol) -> usize {
    3 + protocol.key_cycles(Operation::Encrypt) + 2 * protocol.latency()
}
