//! Chooses the parities to test.
//!
//! A pilot batch runs twice with the same masks and the groups exchanged. A bit that comes out the
//! same both times does not depend on the tested secret, and a parity of such bits needs no test.
//! Any other bit *follows* the secret. A *source* is an input or a flip-flop: what a probe sees.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::Order;
use super::batch::{Batch, Bench, Bit, Layout};
use super::plane::Plane;
use super::relations::relations;
use super::tally::Tally;
use crate::leakage::sites::{self, Site};
use crate::leakage::{CheckError, Checker};
use crate::netlist::{Node, Wire};
use crate::parallel;
use crate::random::Random;
use crate::sort;

/// A probe with up to this many varying bits can have all its parities tested.
const MAX_WHOLE_BITS: usize = 12;
/// How many parities that may add for each cycle. The narrowest probes come first.
const WHOLE_BUDGET: usize = 1 << 15;
/// The most pairs of probes in an experiment.
const MAX_PAIRS: usize = 2_000_000;
/// Their parities are all in memory at once, and this many take nearly 2 GiB.
const MAX_PAIR_PARITIES: usize = 150_000_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Activity {
    /// The same in all runs, or not worth a test, like the output of an inverter.
    Still,
    Varies,
    FollowsSecret,
}

/// What is tested at the end of one cycle, beyond single bits and pairs.
pub(super) struct Window {
    pub(super) now: usize,
    /// The cycles in which its probes are placed.
    pub(super) cycles: RangeInclusive<usize>,
    /// Sets of bits whose every parity is tested.
    wholes: Vec<Vec<Bit>>,
    relations: BTreeSet<Vec<Bit>>,
    /// How many probes, or pairs, see something that follows the secret.
    pub(super) exposed: usize,
    /// How many of those have every parity tested.
    pub(super) whole: usize,
    pub(super) widest: usize,
}

pub(super) struct Plan {
    order: Order,
    layout: Layout,
    pub(super) probes: Vec<Site>,
    /// For each input and flip-flop, those that some probe sees along with it, itself included.
    neighbours: BTreeMap<Wire, Vec<Wire>>,
    /// By cycle and wire.
    activity: Vec<Vec<Activity>>,
    pub(super) windows: Vec<Window>,
}

impl Plan {
    pub(super) fn new(
        checker: &Checker<'_>,
        bench: &Bench,
        order: Order,
        random: Random,
    ) -> Result<Self, CheckError> {
        let probes = sites::widest(checker.sites.all().cloned().collect());
        let Bench { stimulus, .. } = bench;
        if order == Order::Second && (probes.len() * stimulus.cycles).pow(2) / 2 > MAX_PAIRS {
            let limit = format!("the experiment has over {MAX_PAIRS} pairs of probes");
            return Err(CheckError::TooLarge(limit));
        }
        let mut plan = Self {
            order,
            layout: bench.layout,
            neighbours: neighbours(&probes),
            probes,
            activity: Vec::new(),
            windows: Vec::new(),
        };
        let tells_more = |wire: &Wire| match checker.netlist.node(*wire) {
            Node::Gate(gate) => gate.inputs().len() > 1,
            _ => true,
        };
        let wires: Vec<Wire> = checker.netlist.wires().filter(tells_more).collect();
        let mut pilot = Batch::new(bench, random.clone());
        let mut mirror = Batch::new(bench, random).with_groups_exchanged();
        for now in 0..stimulus.cycles {
            rayon::join(|| pilot.advance(&wires), || mirror.advance(&wires));
            let mut activities = vec![Activity::Still; bench.layout.wires];
            for &wire in &wires {
                let bit = bench.layout.bit(wire, now) as usize;
                activities[wire.index()] = activity(&pilot.planes[bit], &mirror.planes[bit]);
            }
            plan.activity.push(activities);
            let cycles = match order {
                Order::First if now >= stimulus.first_tested => now..=now,
                Order::Second if now + 1 == stimulus.cycles => 0..=now,
                _ => continue,
            };
            plan.windows.push(plan.window(cycles, &pilot.planes));
        }
        Ok(plan)
    }

    /// The bits of `wires` in `cycle` that are not still, and whether each follows the secret.
    fn bits(&self, wires: &[Wire], cycle: usize) -> impl Iterator<Item = (Bit, bool)> {
        wires.iter().filter_map(move |&wire| {
            let activity = self.activity[cycle][wire.index()];
            let bit = self.layout.bit(wire, cycle);
            (activity != Activity::Still).then_some((bit, activity == Activity::FollowsSecret))
        })
    }

    fn window(&self, cycles: RangeInclusive<usize>, pilot: &[Plane]) -> Window {
        // What each probe sees in each cycle, and whether any of that follows the secret.
        let mut sights: Vec<(Vec<Bit>, bool)> = Vec::new();
        for cycle in cycles.clone() {
            for probe in &self.probes {
                let both = cycle.saturating_sub(1)..=cycle;
                let (bits, follow): (Vec<_>, Vec<_>) =
                    both.flat_map(|cycle| self.bits(&probe.sees, cycle)).unzip();
                sights.push((bits, follow.contains(&true)));
            }
        }
        let seconds = |first: usize| match self.order {
            Order::First => first..first + 1,
            Order::Second => first..sights.len(),
        };
        let sets = |first: usize| {
            let exposed = seconds(first).map(move |second| [first, second]);
            exposed.filter(|pair| pair.iter().any(|&sight| sights[sight].1))
        };
        let examine = |[first, second]: [usize; 2]| {
            let mut bits = [&sights[first].0[..], &sights[second].0].concat();
            bits.sort();
            bits.dedup();
            let (width, relations) = (bits.len(), relations(&bits, pilot));
            (width, (width <= MAX_WHOLE_BITS).then_some(bits), relations)
        };
        let examine_all = |first| Vec::from_iter(sets(first).map(examine));
        let examined = parallel::map(sights.len(), examine_all, |_| {});
        let mut examined: Vec<_> = examined.into_iter().flatten().collect();
        sort::by_key(&mut examined, |&(width, ..)| width);

        let mut budget = WHOLE_BUDGET * cycles.clone().count();
        let mut window = Window {
            now: *cycles.end(),
            cycles,
            wholes: Vec::new(),
            relations: BTreeSet::new(),
            exposed: examined.len(),
            whole: 0,
            widest: examined.last().map_or(0, |&(width, ..)| width),
        };
        for (width, narrow, relations) in examined {
            match narrow.filter(|_| 1 << width <= budget) {
                Some(bits) => {
                    budget -= 1 << width;
                    window.whole += 1;
                    window.wholes.push(bits);
                }
                None => window.relations.extend(relations),
            }
        }
        // A probe that is too wide over two cycles may still be narrow in one.
        for probe in self.probes.iter().filter(|_| self.order == Order::First) {
            let (bits, follow): (Vec<_>, Vec<_>) = self.bits(&probe.sees, window.now).unzip();
            let fits = bits.len() <= MAX_WHOLE_BITS && 1 << bits.len() <= budget;
            let covers = |whole: &Vec<Bit>| bits.iter().all(|bit| whole.contains(bit));
            if fits && follow.contains(&true) && !window.wholes.iter().any(covers) {
                budget -= 1 << bits.len();
                window.wholes.push(bits);
            }
        }
        window
    }

    /// The parities of `window`, the shortest first.
    pub(super) fn tally(&self, window: &Window) -> Result<Tally, CheckError> {
        let mut tally = Tally::default();
        let wires: Vec<Wire> = (0..self.layout.wires).map(Wire::at).collect();
        let everywhere = |wires| -> Vec<(Bit, bool)> {
            (window
                .cycles
                .clone()
                .flat_map(|cycle| self.bits(wires, cycle)))
            .collect()
        };
        let exposed: Vec<Bit> = partners(&everywhere(&wires), false).collect();
        tally.add(&[], exposed.iter().copied());
        match self.order {
            Order::First => self.for_each_pair(window.now, |(first, follows), seconds| {
                tally.add(&[first], partners(seconds, follows));
            }),
            Order::Second => {
                let sources: Vec<Wire> = self.neighbours.keys().copied().collect();
                self.add_across_probes(window, &exposed, &everywhere(&sources), &mut tally)?;
            }
        }
        for bits in &window.wholes {
            for set in (0..1usize << bits.len()).filter(|set| set.count_ones() > 1) {
                let members = (0..bits.len()).filter(|index| set >> index & 1 == 1);
                let stem: Vec<Bit> = members.map(|index| bits[index]).collect();
                tally.add(&stem, bits[set.ilog2() as usize + 1..].iter().copied());
            }
        }
        for relation in &window.relations {
            tally.add(&relation[1..], [relation[0]]);
        }
        Ok(tally)
    }

    /// Each bit in `cycle`, with the bits that a probe then sees along with it. No pair comes twice.
    fn for_each_pair(&self, cycle: usize, mut visit: impl FnMut((Bit, bool), &[(Bit, bool)])) {
        for (&wire, neighbours) in &self.neighbours {
            for first in self.bits(&[wire], cycle) {
                let later = &neighbours[neighbours.partition_point(|&other| other <= wire)..];
                let before = cycle
                    .checked_sub(1)
                    .map(|cycle| self.bits(neighbours, cycle));
                let seconds = self.bits(later, cycle).chain(before.into_iter().flatten());
                visit(first, &Vec::from_iter(seconds));
            }
        }
    }

    /// Each of `wires` with any other or any source, and each pair within a probe with any source.
    fn add_across_probes(
        &self,
        window: &Window,
        wires: &[Bit],
        sources: &[(Bit, bool)],
        tally: &mut Tally,
    ) -> Result<(), CheckError> {
        let masks = || {
            sources
                .iter()
                .filter(|source| !source.1)
                .map(|source| source.0)
        };
        let mut pairs = Vec::new();
        for cycle in window.cycles.clone() {
            self.for_each_pair(cycle, |(first, follows), seconds| {
                pairs.extend(
                    seconds
                        .iter()
                        .map(|&(bit, too)| ([first, bit], follows || too)),
                );
            });
        }
        for (index, &wire) in wires.iter().enumerate() {
            tally.add(&[wire], masks().chain(wires[index + 1..].iter().copied()));
            check_size(tally)?;
        }
        for (pair, follows) in pairs {
            let thirds = partners(sources, follows).filter(|bit| !pair.contains(bit));
            tally.add(&pair, thirds);
            check_size(tally)?;
        }
        Ok(())
    }
}

fn check_size(tally: &Tally) -> Result<(), CheckError> {
    if tally.len() > MAX_PAIR_PARITIES {
        let limit = format!("it has over {MAX_PAIR_PARITIES} parities");
        return Err(CheckError::TooLarge(limit));
    }
    Ok(())
}

/// Those of `bits` that are worth adding to a stem: all of them, if it follows the secret already.
fn partners(bits: &[(Bit, bool)], stem_follows: bool) -> impl Iterator<Item = Bit> {
    (bits.iter()).filter_map(move |&(bit, follows)| (stem_follows || follows).then_some(bit))
}

fn activity(Plane(pilot): &Plane, Plane(mirror): &Plane) -> Activity {
    let first_run = (pilot[0] & 1).wrapping_neg();
    if pilot != mirror {
        Activity::FollowsSecret
    } else if pilot.iter().any(|&word| word != first_run) {
        Activity::Varies
    } else {
        Activity::Still
    }
}

fn neighbours(probes: &[Site]) -> BTreeMap<Wire, Vec<Wire>> {
    let mut seen_with: BTreeMap<Wire, Vec<Wire>> = BTreeMap::new();
    for probe in probes {
        for &wire in &probe.sees {
            let wires = seen_with.entry(wire).or_default();
            wires.extend(&probe.sees);
            wires.sort();
            wires.dedup();
        }
    }
    seen_with
}
