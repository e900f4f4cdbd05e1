//! Follows one computation through a pipeline, by giving each probe the cycle in which it passes.
//!
//! Probes on different computations have no random bit in common, so they tell no more together
//! than apart, and one computation is all that a proof has to cover.

use std::collections::{BTreeSet, HashMap};

use super::{Notion, Part};
use crate::leakage::masking::{Role, Shares};
use crate::leakage::sites::Site;
use crate::netlist::Wire;

/// Inputs of a part, each with how many cycles ago it entered.
type History = BTreeSet<(Wire, isize)>;

pub(super) struct TimedSite<'a> {
    pub(super) site: &'a Site,
    pub(super) cycle: isize,
    /// How many cycles before that its oldest input entered.
    pub(super) depth: isize,
    /// The shares from which a path leads to it.
    pub(super) shares: Shares,
}

pub(super) struct Timeline<'a> {
    pub(super) sites: Vec<TimedSite<'a>>,
    /// An input that ties successive computations together, if there is one.
    pub(super) misfit: Option<Wire>,
}

impl<'a> Timeline<'a> {
    pub(super) fn new(part: &Part<'_>, notion: Notion, sites: &[&'a Site]) -> Self {
        let histories = histories(part, sites);
        // Under PINI the shares are given, so only random bits link one probe to another.
        let link = |&(wire, age): &(Wire, isize)| match part.inputs[&wire] {
            Role::Random => Some((wire, age)),
            Role::Share { first, .. } if notion != Notion::Pini => Some((first, age)),
            _ => None,
        };
        let mut users: HashMap<Wire, Vec<(usize, isize)>> = HashMap::new();
        for (site, history) in histories.iter().enumerate() {
            for (wire, age) in history.iter().filter_map(link) {
                users.entry(wire).or_default().push((site, age));
            }
        }
        let (mut cycles, mut misfit) = (vec![None; sites.len()], None);
        for start in 0..sites.len() {
            let mut pending = vec![(start, *cycles[start].get_or_insert(0))];
            while let Some((site, cycle)) = pending.pop() {
                for (wire, age) in histories[site].iter().filter_map(link) {
                    for (other, other_age) in users.remove(&wire).unwrap_or_default() {
                        let due = cycle - age + other_age;
                        match cycles[other] {
                            None => pending.push((other, *cycles[other].insert(due))),
                            Some(given) if given != due => misfit = misfit.or(Some(wire)),
                            Some(_) => {}
                        }
                    }
                }
            }
        }
        let timed = (sites.iter().zip(cycles).zip(&histories)).map(|((site, cycle), history)| {
            let shares = history.iter().map(|(wire, _)| match part.inputs[wire] {
                Role::Share { share, .. } => 1 << share,
                _ => 0,
            });
            TimedSite {
                site,
                cycle: cycle.unwrap_or(0),
                depth: history.iter().map(|&(_, age)| age).max().unwrap_or(0),
                shares: shares.fold(0, |all, share| all | share),
            }
        });
        let sites = timed.collect();
        Self { sites, misfit }
    }
}

fn histories(part: &Part<'_>, sites: &[&Site]) -> Vec<History> {
    let is_input = |wire| part.inputs.contains_key(&wire);
    let history = |site: &Site, stored: &HashMap<Wire, History>| {
        let mut history = History::new();
        for source in (site.sees.iter()).flat_map(|&wire| part.netlist.fan_in_until(wire, is_input))
        {
            match stored.get(&source) {
                Some(past) => history.extend(past.iter().map(|&(wire, age)| (wire, age + 1))),
                None => history.extend([(source, 0)]),
            }
        }
        history
    };
    let mut stored = HashMap::new();
    for &flip_flop in &part.flip_flops {
        let site = Site::before(part.netlist, flip_flop, is_input);
        stored.insert(flip_flop, history(&site, &stored));
    }
    sites.iter().map(|site| history(site, &stored)).collect()
}
