//! Goes through the sets of probes, the smallest first, until one breaks the notion.

use super::formulas::Formulas;
use super::timeline::TimedSite;
use super::{Notion, Part, needs};
use crate::leakage::masking::{Shares, share_list};
use crate::leakage::{Cause, CheckError, Leak};

const MAX_PROBE_SETS: u64 = 20_000_000;

pub(super) struct Search<'a> {
    pub(super) part: &'a Part<'a>,
    pub(super) notion: Notion,
    pub(super) formulas: Formulas<'a>,
    pub(super) probes: &'a [TimedSite<'a>],
    pub(super) outputs: &'a [TimedSite<'a>],
    pub(super) probe_sets: u64,
}

impl<'a> Search<'a> {
    pub(super) fn run(&mut self) -> Result<Option<Leak>, CheckError> {
        let shares = self.part.shares;
        let present = (self.part.outputs.iter()).fold(0, |all, (share, _)| all | 1 << share);
        for size in 1..shares.max(2) {
            for outputs in (0..1 << shares).filter(|set: &Shares| set & !present == 0) {
                if let Some(more) = size.checked_sub(outputs.count_ones() as usize)
                    && let Some(leak) = self.extend(&mut Vec::new(), 0, more, outputs)?
                {
                    return Ok(Some(leak));
                }
            }
        }
        Ok(None)
    }

    /// Tries `chosen` with every choice of `more` probes from the index `from` on.
    fn extend(
        &mut self,
        chosen: &mut Vec<&'a TimedSite<'a>>,
        from: usize,
        more: usize,
        outputs: Shares,
    ) -> Result<Option<Leak>, CheckError> {
        if more == 0 {
            return self.decide(chosen, outputs);
        }
        for next in from..self.probes.len() {
            chosen.push(&self.probes[next]);
            if let Some(leak) = self.extend(chosen, next + 1, more - 1, outputs)? {
                return Ok(Some(leak));
            }
            chosen.pop();
        }
        Ok(None)
    }

    fn decide(
        &mut self,
        probes: &[&TimedSite<'_>],
        outputs: Shares,
    ) -> Result<Option<Leak>, CheckError> {
        self.probe_sets += 1;
        if self.probe_sets > MAX_PROBE_SETS {
            let limit = format!("it has over {MAX_PROBE_SETS} sets of probes");
            return Err(CheckError::TooLarge(limit));
        }
        let mut sites = probes.to_vec();
        let shared = self.outputs.iter().zip(&self.part.outputs);
        sites.extend(shared.filter_map(|(site, o)| (outputs >> o.0 & 1 == 1).then_some(site)));

        let Some(mut need) = self.forbidden_need(&sites, probes.len(), outputs)? else {
            return Ok(None);
        };
        // A share of the outputs is many wires, so the report keeps only those that the leak needs.
        for index in (probes.len()..sites.len()).rev() {
            let fewer = [&sites[..index], &sites[index + 1..]].concat();
            if let Ok(Some(still)) = self.forbidden_need(&fewer, probes.len(), outputs) {
                (sites, need) = (fewer, still);
            }
        }
        Ok(Some(self.leak(&sites, probes.len(), outputs, need)))
    }

    /// `sites` are `inner` probes, and wires of the shares `outputs`.
    fn forbidden_need(
        &mut self,
        sites: &[&TimedSite<'_>],
        inner: usize,
        outputs: Shares,
    ) -> Result<Option<Shares>, CheckError> {
        let (is_pini, every_share) = (self.notion == Notion::Pini, (1 << self.part.shares) - 1);
        let isolated =
            |need: Shares| (need & !outputs).count_ones() as usize <= inner && need != every_share;
        let in_reach = sites.iter().fold(0, |all, site| all | site.shares);
        if in_reach != every_share && (!is_pini || isolated(in_reach)) {
            return Ok(None);
        }
        let mut seen = Vec::new();
        for TimedSite { site, cycle, .. } in sites {
            for &wire in &site.sees {
                seen.push(self.formulas.of((wire, *cycle))?);
            }
        }
        let allowed = |need| if is_pini { isolated(need) } else { need == 0 };
        needs::forbidden_need(seen, &self.formulas.meanings, allowed)
    }

    fn leak(&self, sites: &[&TimedSite<'_>], inner: usize, outputs: Shares, need: Shares) -> Leak {
        let start = sites.iter().map(|site| site.cycle - site.depth).min();
        let probes = sites.iter().map(|timed| {
            let cycle = timed.cycle.abs_diff(start.unwrap_or(0));
            timed.site.describe(self.part.netlist, Some(cycle))
        });
        let (cause, detail) = if self.notion == Notion::Pini {
            let (outputs, need) = (share_list(outputs), share_list(need));
            let probes = if inner == 1 { "probe" } else { "probes" };
            let detail = format!(
                "not PINI: with {inner} inner {probes} and {outputs} of the outputs, what is seen \
                 depends on {need} of the inputs"
            );
            (Cause::NotPini, detail)
        } else {
            (Cause::SecretSeen, "what is seen depends on a secret".into())
        };
        Leak {
            cause,
            detail,
            probes: probes.collect(),
        }
    }
}
