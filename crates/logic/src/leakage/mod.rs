//! Checks that a masked circuit keeps its secrets from an attacker who probes its wires.
//!
//! A secret is split into S *shares* that XOR to it, and the attacker probes S − 1 wires. Through
//! *glitches*, a probe sees every input and flip-flop from which logic leads to its wire. Through
//! *transitions*, it sees them in two consecutive cycles. A circuit of one share faces one probe.
//!
//! The checks read the gates of a [`Netlist`], generic or mapped, and are told only the roles of its ports.
//!
//! | Check | For | Gives |
//! |---|---|---|
//! | [`Checker::prove`] | A small circuit without feedback | A proof under glitches, or the probes that break it |
//! | [`Checker::structure`] | A whole design | A proof under glitches and transitions, or where that fails |
//! | [`Checker::sample_probes`], [`Checker::sample_probe_pairs`] | Any circuit | Evidence from simulation |
//! | [`sample_power`] | A mapped circuit | Welch's t on its simulated power |
//!
//! A proof is a guarantee within that model. A test by simulation is not: it can miss a small
//! leak, and each says what it cannot see. Neither models coupling between wires.
//!
//! The domain-oriented multiplier is secure alone, but lacks the property that makes gadgets safe
//! to join, [PINI](Notion::Pini):
//!
//! ```
//! use hadamix_logic::leakage::{Checker, Drive, Experiment, Masking, Notion, Sampling};
//! use hadamix_logic::netlist::Builder;
//!
//! let mut b = Builder::new("dom");
//! let (x, y, r) = (b.input("x", 2), b.input("y", 2), b.input_bit("r"));
//! let product = [0, 1].map(|i| {
//!     let (own, cross) = (b.and(x[i], y[i]), b.and(x[i], y[1 - i]));
//!     let masked = b.xor(cross, r);
//!     let terms = b.register(&format!("terms{i}"), 2);
//!     b.connect(&terms, &[own, masked]);
//!     b.xor(terms[0], terms[1])
//! });
//! b.output("product", &product);
//! let netlist = b.finish()?;
//!
//! let masking = Masking::new(2).shared("x").shared("y").shared("product").random("r");
//! let checker = Checker::new(&netlist, &masking)?;
//! assert!(checker.prove(Notion::Probing)?.leak.is_none());
//!
//! let leak = checker.prove(Notion::Pini)?.leak.unwrap();
//! assert_eq!(leak.probes[0].wire, "terms0[1]/D");
//! assert_eq!(leak.probes[0].sees, ["x[0]", "y[1]", "r"]);
//!
//! // By simulation, a fixed x and y look like random ones, until r is stuck at zero.
//! for (r, leaks) in [(Drive::Noise, false), (Drive::Value(vec![0]), true)] {
//!     let mut experiment = Experiment::new();
//!     experiment.set("x", Drive::Tested(vec![0])).set("y", Drive::Tested(vec![0]));
//!     experiment.set("r", r).run(3);
//!     let found = checker.sample_probes(&experiment, &Sampling::new(10_000))?;
//!     assert_eq!(!found.leaks.is_empty(), leaks);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod exact;
mod experiment;
mod leak;
mod masking;
mod power;
mod sampling;
mod sites;
mod statistics;
mod structure;

pub use error::CheckError;
pub use exact::{Notion, Proof};
pub use experiment::{Drive, Experiment};
pub use leak::{Cause, Leak, Probe};
pub use masking::Masking;
pub use power::{PowerTest, sample_power};
pub use sampling::Sampling;
pub use statistics::Statistics;
pub use structure::{Gadget, Structure};

use crate::netlist::Netlist;
use masking::Roles;
use sites::Sites;

/// A circuit and the roles of its ports, ready to be checked.
#[derive(Debug)]
pub struct Checker<'a> {
    netlist: &'a Netlist,
    roles: Roles,
    sites: Sites,
}

impl<'a> Checker<'a> {
    /// Finds the ports that `masking` names, and what each probe sees.
    pub fn new(netlist: &'a Netlist, masking: &Masking) -> Result<Self, CheckError> {
        Ok(Self {
            netlist,
            roles: Roles::new(netlist, masking)?,
            sites: Sites::new(netlist),
        })
    }
}
