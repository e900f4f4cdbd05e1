//! The proof for a whole design: it is made of PINI gadgets, logic that stays within one share, and
//! public control. Such a design is secure under glitches (Cassiers and Standaert, 2020).
//!
//! For transitions it asks that no gadget take its own output too soon. That condition is the
//! project's own lemma, and weaker than the published one (Cassiers and Standaert, 2021).

mod audit;
mod classes;
mod gadgets;
mod shares;

use super::sites::Site;
use super::{Checker, Leak};
use audit::Audit;
use gadgets::Groups;

/// The result of [`Checker::structure`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Structure {
    /// The gadgets that were found.
    pub gadgets: Vec<Gadget>,
    /// The flip-flops outside the gadgets that hold a share.
    pub share_flip_flops: usize,
    /// The flip-flops that no secret reaches.
    pub public_flip_flops: usize,
    /// The random bits in use outside the gadgets. The proof holds even if the attacker knows them.
    pub public_random_bits: usize,
    /// How many bits the [joined](super::Masking::joined) outputs have. For each, the proof also covers
    /// the XOR of its shares.
    pub joined_bits: usize,
    /// In how many places the proof fails. The design is proved secure if there are none.
    pub faults: usize,
    /// Descriptions of the first few faults.
    pub leaks: Vec<Leak>,
}

/// Flip-flops whose secrecy rests on random bits, with the logic before them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gadget {
    /// The path of its block, which is empty for the top one.
    pub block: String,
    /// How many flip-flops it has.
    pub flip_flops: usize,
    /// How many random bits it takes in each cycle.
    pub random_bits: usize,
    /// Whether it was proved [PINI](super::Notion::Pini).
    pub is_proved: bool,
    /// How many sets of probes were decided.
    pub probe_sets: u64,
}

impl Checker<'_> {
    /// Proves a design of any size secure under glitches and transitions, whatever its public inputs
    /// do, or says where the proof fails. A fault need not be a leak that an attacker can use.
    ///
    /// A *gadget* is a group of flip-flops in one [block](crate::netlist::Builder::block) that read
    /// the same random bits, or each other. So give each multiplier a block of its own, and one block
    /// to multipliers that share random bits. A group that feeds itself, such as a stored key that is
    /// refreshed, is no gadget and has to keep the shares apart like all other logic.
    pub fn structure(&self) -> Structure {
        let groups = Groups::find(self);
        let shares::Assignment { share_of, carriers } = shares::assign(self, &groups);
        let mut audit = Audit {
            checker: self,
            groups: &groups,
            share_of: &share_of,
            result: Structure::default(),
        };
        audit.random_bits();
        let holders: Vec<&Site> = (carriers.iter())
            .filter_map(|wire| self.sites.flip_flops.get(wire))
            .collect();
        audit.shares_apart(&holders);
        audit.joins();
        audit.public_wires();
        audit.gadgets();
        Structure {
            share_flip_flops: holders.len() - groups.gadget_of.len(),
            public_flip_flops: self.sites.flip_flops.len() - holders.len(),
            ..audit.result
        }
    }
}
