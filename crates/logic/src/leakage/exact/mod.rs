//! Proofs for circuits without feedback, by going through every set of probes.

mod formulas;
mod needs;
mod polynomial;
mod search;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};

use super::masking::Role;
use super::sites::{self, Site};
use super::{CheckError, Checker, Leak};
use crate::netlist::{Netlist, Node, Wire};
use crate::sort;
use formulas::Formulas;
use search::Search;
use timeline::Timeline;

/// What it means for a circuit of S shares to be secure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notion {
    /// Probe-isolating non-interference under glitches (Cassiers and Standaert, 2020). Any t probes
    /// and any u shares of the outputs, with t + u < S, depend only on those u shares of the inputs
    /// and t more. Circuits that have it stay secure however they are joined.
    Pini,
    /// Under glitches, what any S − 1 probes see is independent of the secrets, if each input is
    /// shared afresh.
    Probing,
    /// As [`Probing`](Self::Probing), but each probe sees only the settled value of its own wire. Real
    /// gates glitch, so a circuit that has only this can still leak.
    ProbingWithoutGlitches,
}

/// The result of [`Checker::prove`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// How many sets of probes were decided. A probe that sees only a part of what another does is
    /// left out.
    pub probe_sets: u64,
    /// A smallest set that breaks the notion. `None` if the notion is proved.
    pub leak: Option<Leak>,
}

impl Checker<'_> {
    /// Decides whether the circuit, as one pipeline, meets `notion`. Transitions are not covered.
    ///
    /// This suits a gadget or a few. It refuses a circuit that is too large, or in which shares or
    /// random bits go round a loop: [`structure`](Self::structure) is for those.
    pub fn prove(&self, notion: Notion) -> Result<Proof, CheckError> {
        let (netlist, roles) = (self.netlist, &self.roles);
        let is_named = |wire| roles.of(wire) != Role::Public;
        let named = netlist.wires().filter(|&wire| is_named(wire));
        let mut inner = self.sites.downstream(named, |_, _| true);
        inner.retain(|&wire| !is_named(wire));
        let flip_flops = self.sites.in_order(&inner);
        let flip_flops =
            flip_flops.map_err(|wire| CheckError::Feedback(netlist.wire_name(wire)))?;
        // Flip-flops that no share or random bit reaches are control, and as good as public inputs.
        let inner = BTreeSet::from_iter(inner);
        let inputs = netlist.wires().filter(|wire| {
            matches!(netlist.node(*wire), Node::Input | Node::Register { .. })
                && !inner.contains(wire)
        });
        let mut part = Part {
            netlist,
            shares: roles.shares,
            inputs: inputs.map(|wire| (wire, roles.of(wire))).collect(),
            flip_flops,
            probes: self.sites.flip_flops.values().cloned().collect(),
            outputs: Vec::new(),
        };
        for (site, &share) in self.sites.outputs.iter().zip(&roles.outputs) {
            match share {
                Some(share) if notion == Notion::Pini => part.outputs.push((share, site.clone())),
                _ => part.probes.push(site.clone()),
            }
        }
        if notion == Notion::ProbingWithoutGlitches {
            part.probes = netlist.wires().map(Site::on).collect();
        }
        let matters = |&wire: &Wire| {
            let sources = netlist.fan_in(wire);
            sources
                .iter()
                .any(|wire| is_named(*wire) || inner.contains(wire))
        };
        part.probes.retain(|site| site.sees.iter().any(matters));
        Ok(part.prove(notion)?.proof)
    }
}

/// A circuit without feedback, or such a part of a larger one.
pub(super) struct Part<'a> {
    pub(super) netlist: &'a Netlist,
    pub(super) shares: usize,
    /// The wires at which it begins.
    pub(super) inputs: BTreeMap<Wire, Role>,
    /// Each after those that it reads.
    pub(super) flip_flops: Vec<Wire>,
    pub(super) probes: Vec<Site>,
    /// With their shares.
    pub(super) outputs: Vec<(usize, Site)>,
}

pub(super) struct Verdict {
    pub(super) proof: Proof,
    /// Whether all outputs of one computation appear in the same cycle.
    pub(super) has_level_outputs: bool,
}

impl Part<'_> {
    pub(super) fn prove(&self, notion: Notion) -> Result<Verdict, CheckError> {
        let probes = sites::widest(self.probes.clone());
        let output_sites = self.outputs.iter().map(|(_, site)| site);
        let all: Vec<&Site> = probes.iter().chain(output_sites).collect();
        let Timeline { mut sites, misfit } = Timeline::new(self, notion, &all);
        let outputs = sites.split_off(probes.len());
        // Shallow probes have small formulas, so a leak there is found even if deeper ones are refused.
        sort::by_key(&mut sites, |site| site.depth);
        let mut search = Search {
            part: self,
            notion,
            formulas: Formulas::new(self, notion),
            probes: &sites,
            outputs: &outputs,
            probe_sets: 0,
        };
        let (leak, probe_sets) = (search.run()?, search.probe_sets);
        // A lone probe has been seen with all its past, however the computations overlap.
        let misfit = misfit.filter(|_| notion == Notion::Pini || self.shares > 2);
        if let (None, Some(wire)) = (&leak, misfit) {
            return Err(CheckError::NotAPipeline(self.netlist.wire_name(wire)));
        }
        Ok(Verdict {
            proof: Proof { probe_sets, leak },
            has_level_outputs: outputs.iter().all(|site| site.cycle == outputs[0].cycle),
        })
    }
}
