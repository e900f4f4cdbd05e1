//! Each wire in each cycle as a polynomial in what entered the circuit then and before.

use std::collections::HashMap;

use super::needs::Meanings;
use super::polynomial::{MAX_VARIABLES, Polynomial, Variables};
use super::{Notion, Part};
use crate::leakage::CheckError;
use crate::leakage::masking::Role;
use crate::netlist::{Node, Wire};
use crate::truth;

/// A wire in one cycle.
pub(super) type Moment = (Wire, isize);

pub(super) struct Formulas<'a> {
    part: &'a Part<'a>,
    notion: Notion,
    known: HashMap<Moment, Polynomial>,
    /// By the moment of a bit's first share, and the share.
    variables: HashMap<(Moment, usize), Variables>,
    pub(super) meanings: Meanings,
}

impl<'a> Formulas<'a> {
    pub(super) fn new(part: &'a Part<'a>, notion: Notion) -> Self {
        Self {
            part,
            notion,
            known: HashMap::new(),
            variables: HashMap::new(),
            meanings: Meanings {
                random: Variables::default(),
                shares: vec![Variables::default(); part.shares],
            },
        }
    }

    pub(super) fn of(&mut self, wanted: Moment) -> Result<Polynomial, CheckError> {
        let mut pending = vec![wanted];
        while let Some(&moment @ (wire, cycle)) = pending.last() {
            if self.known.contains_key(&moment) {
                pending.pop();
                continue;
            }
            if let Some(&role) = self.part.inputs.get(&wire) {
                let formula = self.input(moment, role)?;
                self.known.insert(moment, formula);
                continue;
            }
            let (function, reads) = match self.part.netlist.node(wire) {
                Node::Constant(value) => (truth::constant(*value), Vec::new()),
                Node::Register { next, .. } => (truth::VARIABLE[0], vec![(*next, cycle - 1)]),
                Node::Gate(gate) => {
                    let reads = gate.inputs().iter().map(|&input| (input, cycle));
                    (gate.truth_table(), reads.collect())
                }
                Node::Input => unreachable!("each input that a part reads has a role"),
            };
            match Option::<Vec<_>>::from_iter(reads.iter().map(|read| self.known.get(read))) {
                Some(arguments) => {
                    let formula = Polynomial::compose(function, &arguments)?;
                    self.known.insert(moment, formula);
                }
                None => pending.extend(reads),
            }
        }
        Ok(self.known[&wanted].clone())
    }

    fn input(&mut self, moment: Moment, role: Role) -> Result<Polynomial, CheckError> {
        let mut terms = Vec::new();
        match role {
            Role::Share { share, first } if self.notion != Notion::Pini => {
                // Here a sharing is fresh: share 0 is the secret plus the others, which are random.
                // The secret takes the part of share 0 in the meanings.
                let slots = if share == 0 {
                    0..self.part.shares
                } else {
                    share..share + 1
                };
                for slot in slots {
                    let meaning = if slot == 0 { role } else { Role::Random };
                    terms.push(self.variable((first, moment.1), slot, meaning)?);
                }
            }
            _ => terms.push(self.variable(moment, 0, role)?),
        }
        Ok(Polynomial::sum_of(terms))
    }

    fn variable(&mut self, at: Moment, slot: usize, role: Role) -> Result<Variables, CheckError> {
        if let Some(&variable) = self.variables.get(&(at, slot)) {
            return Ok(variable);
        } else if self.variables.len() == MAX_VARIABLES {
            let limit = format!("its probes depend on over {MAX_VARIABLES} bits");
            return Err(CheckError::TooLarge(limit));
        }
        let variable = Variables::only(self.variables.len());
        self.variables.insert((at, slot), variable);
        let Meanings { random, shares } = &mut self.meanings;
        match role {
            Role::Public => {}
            Role::Random => *random = *random | variable,
            Role::Share { share, .. } => shares[share] = shares[share] | variable,
        }
        Ok(variable)
    }
}
