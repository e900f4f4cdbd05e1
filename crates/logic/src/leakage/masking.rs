//! The roles of a circuit's ports.

use super::CheckError;
use crate::netlist::{Netlist, Wire};

pub(super) const MAX_SHARES: usize = 16;

/// A set of shares, with bit i for share i.
pub(super) type Shares = u32;

/// How a circuit is masked. Every port that is not named here is public.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Masking {
    shares: usize,
    shared: Vec<String>,
    joined: Vec<String>,
    random: Vec<String>,
}

impl Masking {
    /// A masking with 1 to 16 shares.
    pub fn new(shares: usize) -> Self {
        Self {
            shares,
            shared: Vec::new(),
            joined: Vec::new(),
            random: Vec::new(),
        }
    }

    /// Names an input or output that holds whole shares side by side, share 0 in the low bits.
    #[must_use]
    pub fn shared(mut self, port: &str) -> Self {
        self.shared.push(port.into());
        self
    }

    /// Names a [shared](Self::shared) output whose value is no secret, so that its user may XOR the
    /// shares together. [`Checker::structure`](super::Checker::structure) then attaches that join,
    /// and proves that a probe on it sees the port's settled shares and nothing behind them.
    ///
    /// That those shares are fresh, and hold only what may be published, is for the designer to show.
    #[must_use]
    pub fn joined(mut self, port: &str) -> Self {
        self.joined.push(port.into());
        self.shared(port)
    }

    /// Names an input, or a register such as `generator.masks`, whose bits the proofs may take to
    /// be uniform and fresh in every cycle.
    #[must_use]
    pub fn random(mut self, source: &str) -> Self {
        self.random.push(source.into());
        self
    }
}

/// What a wire carries into a circuit, or into a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Public,
    Random,
    /// One share of the bit whose share 0 is on the wire `first`.
    Share {
        share: usize,
        first: Wire,
    },
}

/// A [`Masking`] as it applies to one netlist.
#[derive(Debug)]
pub(super) struct Roles {
    pub(super) shares: usize,
    of_wire: Vec<Role>,
    /// The share of each output bit, port after port. A public one has none.
    pub(super) outputs: Vec<Option<usize>>,
    /// The indices of the output ports whose shares are joined.
    pub(super) joined: Vec<usize>,
}

impl Roles {
    pub(super) fn new(netlist: &Netlist, masking: &Masking) -> Result<Self, CheckError> {
        let shares = masking.shares;
        if !(1..=MAX_SHARES).contains(&shares) {
            return Err(CheckError::Shares(shares));
        }
        for name in &masking.shared {
            let mut ports = netlist.inputs().iter().chain(netlist.outputs());
            match ports.find(|port| port.name == *name) {
                None => return Err(CheckError::NoPort(name.clone())),
                Some(port) if port.wires.len() % shares != 0 => {
                    return Err(CheckError::UnevenPort(name.clone()));
                }
                _ if masking.random.contains(name) => {
                    return Err(CheckError::TwoRoles(name.clone()));
                }
                _ => {}
            }
        }
        let mut of_wire = vec![Role::Public; netlist.wires().len()];
        for port in (netlist.inputs().iter()).filter(|port| masking.shared.contains(&port.name)) {
            let width = port.wires.len() / shares;
            for (bit, wire) in port.wires.iter().enumerate() {
                let (share, first) = (bit / width, port.wires[bit % width]);
                of_wire[wire.index()] = Role::Share { share, first };
            }
        }
        if of_wire.iter().all(|&role| role == Role::Public) {
            return Err(CheckError::NoSecret);
        }
        for name in &masking.random {
            for wire in random_source(netlist, name)? {
                of_wire[wire.index()] = Role::Random;
            }
        }
        let outputs = netlist.outputs().iter().flat_map(|port| {
            let (is_shared, bits) = (masking.shared.contains(&port.name), port.wires.len());
            (0..bits).map(move |bit| is_shared.then(|| bit / (bits / shares)))
        });
        let output_index = |name: &String| {
            let index = netlist.outputs().iter().position(|port| port.name == *name);
            index.ok_or_else(|| CheckError::JoinedInput(name.clone()))
        };
        Ok(Self {
            joined: (masking.joined.iter().map(output_index)).collect::<Result<_, _>>()?,
            shares,
            of_wire,
            outputs: outputs.collect(),
        })
    }

    /// The role that the masking gives to `wire`: public, for any wire that it does not name.
    pub(super) fn of(&self, wire: Wire) -> Role {
        self.of_wire[wire.index()]
    }
}

fn random_source(netlist: &Netlist, name: &str) -> Result<Vec<Wire>, CheckError> {
    if let Some(port) = netlist.inputs().iter().find(|port| port.name == name) {
        return Ok(port.wires.clone());
    }
    let is_named = |wire| {
        let bit = netlist.wire_name(wire);
        (bit.strip_prefix(name)).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
    };
    let flip_flops = netlist.registers().map(|(wire, ..)| wire);
    let wires: Vec<Wire> = flip_flops.filter(|&wire| is_named(wire)).collect();
    if wires.is_empty() {
        return Err(CheckError::NoRandomSource(name.into()));
    }
    Ok(wires)
}

/// The members of `shares` in words, such as "shares 0 and 2".
pub(super) fn share_list(shares: Shares) -> String {
    let members = (0..MAX_SHARES).filter(|share| shares >> share & 1 == 1);
    let mut numbers: Vec<String> = members.map(|share| share.to_string()).collect();
    match numbers.pop() {
        None => "no share".into(),
        Some(only) if numbers.is_empty() => format!("share {only}"),
        Some(last) => format!("shares {} and {last}", numbers.join(", ")),
    }
}
