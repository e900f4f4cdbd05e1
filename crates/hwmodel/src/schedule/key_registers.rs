//! The two registers around a [`KeyStep`], which make each round key just in time.
//!
//! `stored` keeps the key state with which a run begins: the first, or the last when decrypting.
//! `working` keeps the one in use.

use hadamix_logic::netlist::{Builder, Byte};

use super::{Control, Cut, KeyStep};
use crate::parts::words::{from_bus, labelled, select, to_bus};

pub(crate) struct RoundKeys {
    /// The key under which a new block enters.
    pub(crate) first: Vec<Byte>,
    /// The key for the round in this cycle.
    pub(crate) current: Vec<Byte>,
}

impl RoundKeys {
    /// Names the keys in the block that reads them.
    pub(super) fn label(&self, b: &mut Builder) {
        b.label("first_key", &to_bus(&self.first));
        b.label("round_key", &to_bus(&self.current));
    }
}

pub(super) fn key_registers(
    b: &mut Builder,
    step: &dyn KeyStep,
    control: &Control,
    cut: Cut,
    key: &[Byte],
) -> RoundKeys {
    b.block("key_schedule", "key_schedule", |b| {
        let [stored, working] =
            ["stored", "working"].map(|name| from_bus(&b.register(name, 8 * step.state_bytes())));
        let [first, current] =
            [&stored, &working].map(|state| state[..step.round_key_bytes()].to_vec());
        b.label("first_key", &to_bus(&first));

        let loaded = b.block("key_input", "key_input", |b| {
            let loaded = step.load(b, control, key);
            labelled(b, "mapped", loaded)
        });
        let mut part = 0..0;
        for (capture, last) in step.last_state(control, &working) {
            part = part.end..part.end + last.len();
            let next = select(b, capture, &loaded[part.clone()], &last);
            let store = b.or(control.load_key, capture);
            b.connect_when(&to_bus(&stored[part.clone()]), store, &to_bus(&next));
        }

        let source = step.source(b, control, &stored, &working);
        let source = labelled(b, "source", source);
        let next = step.step(b, control, cut, &source);
        b.connect_when(&to_bus(&working), control.advance, &to_bus(&next));
        RoundKeys { first, current }
    })
}
