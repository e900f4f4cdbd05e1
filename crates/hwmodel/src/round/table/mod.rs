//! The textbook baseline: the conventional round, with each S-box decoded from its table.

mod lookup;

use hadamix_gf256::{INV_SBOX, SBOX};
use hadamix_logic::netlist::{Builder, Byte, Wire};

use super::aes::conventional::{self, Sbox};
use super::aes::{NOT_MASKED, Variant};
use crate::parts::words::bytes;
use crate::schedule::{Cut, MaskedRound, Round};
use crate::spec::{Unsupported, refuse_if};
use lookup::lookup;

pub(super) fn round(variant: Variant) -> Result<Box<dyn Round>, Unsupported> {
    refuse_if(
        variant.spec.basis.is_some(),
        "the table architecture has no tower field, so it takes no basis",
    )?;
    conventional::round(variant, Box::new(Tables))
}

struct Tables;

impl Sbox for Tables {
    fn substitute(&self, b: &mut Builder, cut: Cut, decrypts: Wire, x: Byte) -> (Byte, Byte) {
        let (forward, backward) = (lookup(b, &SBOX, x), lookup(b, &INV_SBOX, x));
        if cut == Cut::Wire {
            return (forward, backward);
        }
        // A selector is smaller than a second register.
        let chosen = b.mux_bus(decrypts, &forward, &backward);
        let held = bytes(&cut.pass(b, "held", &chosen))[0];
        (held, held)
    }

    fn masked(&self, _: &Variant) -> Result<Box<dyn MaskedRound>, Unsupported> {
        Err(NOT_MASKED)
    }
}
