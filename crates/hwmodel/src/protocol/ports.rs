//! The list of a core's ports.

use super::timing::Protocol;

/// A port of a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Port {
    /// Its name.
    pub name: &'static str,
    /// The number of bits.
    pub width: usize,
    /// Whether it is an input, or else an output.
    pub is_input: bool,
    pub(super) purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Control,
    Key,
    Data,
    Masks,
}

impl Protocol {
    /// The ports in the order of the Verilog module, where they follow the clock, `clk`.
    pub fn ports(&self) -> Vec<Port> {
        use Purpose::{Control, Data, Key, Masks};
        let input = |name, width, purpose| Port {
            name,
            width,
            is_input: true,
            purpose,
        };
        let output = |name, width, purpose| Port {
            is_input: false,
            ..input(name, width, purpose)
        };
        let (shares, seeded) = (self.shares(), usize::from(self.has_generator()));
        let ports = [
            input("rst_n", 1, Control),
            input("key", shares * self.key_bits(), Key),
            input("key_size", 2 * usize::from(self.has_several_keys()), Key),
            input("key_load", 1, Key),
            input("decrypt", self.decrypts.into(), Key),
            input("din", shares * self.block_bits, Data),
            input("start", 1, Data),
            input("random", (1 - seeded) * self.random_bits(), Masks),
            input("seed", self.seed_bits(), Masks),
            input("seed_load", seeded, Masks),
            output("ready", 1, Control),
            output("dout", shares * self.block_bits, Data),
            output("valid", 1, Data),
        ];
        ports.into_iter().filter(|port| port.width > 0).collect()
    }

    pub(super) fn seed_bits(&self) -> usize {
        self.seeding().map_or(0, |seeding| seeding.seed_bits)
    }
}
