//! The affine maps that make an S-box and its inverse of an inversion in another basis.

use hadamix_logic::netlist::{Builder, Byte, Wire};
use hadamix_logic::xor::BitMatrix;

use crate::parts::linear::{FAST, affine_block};
use crate::parts::shares::constant_for;
use crate::parts::words::bytes;

/// They are the same for a whole byte and for each of its shares. A whole byte counts as share 0.
pub(crate) struct SboxMaps {
    /// The way into the inversion, for the S-box and then for its inverse.
    pub(crate) before: [Affine; 2],
    /// The way out of it, likewise.
    pub(crate) after: [Affine; 2],
}

impl SboxMaps {
    pub(crate) fn before(&self, b: &mut Builder, share: usize, decrypts: Wire, x: Byte) -> Byte {
        let [forward, backward] = self.before.each_ref().map(|map| map.build(b, share, &x));
        bytes(&b.mux_bus(decrypts, &forward, &backward))[0]
    }

    /// The result of the S-box, and that of its inverse.
    pub(crate) fn after(&self, b: &mut Builder, share: usize, inverse: &[Wire]) -> (Byte, Byte) {
        (self
            .after
            .each_ref()
            .map(|map| map.build(b, share, inverse)))
        .into()
    }
}

/// `map(x) + constant`, as a block called `name`.
pub(crate) struct Affine {
    name: &'static str,
    pub(crate) map: BitMatrix,
    constant: u8,
}

impl Affine {
    pub(crate) fn new(name: &'static str, map: BitMatrix, constant: u8) -> Affine {
        Affine {
            name,
            map,
            constant,
        }
    }

    /// There is no block if it would change nothing.
    pub(crate) fn build(&self, b: &mut Builder, share: usize, x: &[Wire]) -> Byte {
        let constant = constant_for(share, self.constant);
        if self.map == BitMatrix::identity(8) && constant == 0 {
            return bytes(x)[0];
        }
        affine_block(b, self.name, &self.map, constant, x, FAST)
    }
}
