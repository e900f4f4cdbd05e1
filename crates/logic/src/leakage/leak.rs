//! What a failed check reports.

use std::fmt;

/// The most leaks that one check describes. A single fault often shows in hundreds of places.
pub(super) const MAX_LEAKS: usize = 8;

/// The most names that are printed from one list.
const MAX_NAMES: usize = 8;

/// A place where a circuit leaks, or where the proof that it does not breaks down.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leak {
    /// The kind of fault.
    pub cause: Cause,
    /// The fault in a sentence.
    pub detail: String,
    /// The probes that show it.
    pub probes: Vec<Probe>,
}

/// A probe on one wire.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// The wire's [name](crate::netlist::Netlist::wire_name). `NAME/D` is the input of the flip-flop `NAME`.
    pub wire: String,
    /// The cycle of the experiment or, in a proof, the cycles since the first input that matters.
    /// `None` for a fault in the wiring, which is there in every cycle.
    pub cycle: Option<usize>,
    /// The wires whose values it sees.
    pub sees: Vec<String>,
}

/// The kind of a [`Leak`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The distribution of what the probes see depends on a secret.
    SecretSeen,
    /// The probes depend on more shares than [PINI](super::Notion::Pini) allows.
    NotPini,
    /// One probe sees two shares, or the only one.
    SharesMeet,
    /// A share reaches a public output, an enable or a source of random bits.
    SecretInPublic,
    /// A gadget's random bit is also used elsewhere.
    RandomReused,
    /// A gadget takes its own output so soon that transitions can join the two.
    OwnOutput,
    /// A gadget could be neither proved nor broken.
    Unproved,
}

impl Cause {
    /// A name in lower case, such as `shares-meet`.
    pub const fn name(self) -> &'static str {
        match self {
            Cause::SecretSeen => "secret-seen",
            Cause::NotPini => "not-pini",
            Cause::SharesMeet => "shares-meet",
            Cause::SecretInPublic => "secret-in-public",
            Cause::RandomReused => "random-reused",
            Cause::OwnOutput => "own-output",
            Cause::Unproved => "unproved",
        }
    }
}

/// The first few of `names`, and how many follow.
pub(super) fn abridged(names: &[String]) -> String {
    match names.split_at_checked(MAX_NAMES) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = (self.cycle).map_or("any cycle".into(), |cycle| format!("cycle {cycle}"));
        let sees = abridged(&self.sees);
        write!(f, "a probe on {} in {when} sees {sees}", self.wire)
    }
}

/// The detail, then an indented line for each probe.
impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)?;
        (self.probes.iter()).try_for_each(|probe| write!(f, "\n  {probe}"))
    }
}
