//! Resubstitution, against trying every gate.

use std::collections::BTreeSet;

use fastrand::Rng;
use hadamix_logic::netlist::GateKind;
use hadamix_logic::random::Random;
use hadamix_logic::resubstitution::{Network, Resubstitution, Rewire, Table, Target};

const DIVISORS: usize = 24;

/// Signal 2n is table n, and signal 2n + 1 is its complement.
struct Tables(Vec<Table>);

impl Network for Tables {
    type Signal = usize;

    fn table(&self, signal: usize) -> Table {
        self.0[signal / 2].inverted_if(signal % 2 == 1)
    }

    fn inverted_if(signal: usize, invert: bool) -> usize {
        signal ^ usize::from(invert)
    }
}

impl Tables {
    fn add(&mut self, kind: GateKind, inputs: [usize; 2]) -> usize {
        let [a, b] = inputs.map(|signal| self.table(signal));
        self.0.push(kind.eval([a, b, a]));
        2 * (self.0.len() - 1)
    }
}

impl Rewire for Tables {
    fn guess_term(&self, random: &mut Random) -> Option<usize> {
        Some(2 * random.below(DIVISORS))
    }

    fn is_present(&self, _: [usize; 2]) -> bool {
        false
    }

    fn add_xor(&mut self, inputs: [usize; 2]) -> usize {
        self.add(GateKind::Xor, inputs)
    }

    fn add_and(&mut self, inputs: [usize; 2], _: &mut Random) -> usize {
        self.add(GateKind::And, inputs)
    }
}

/// Gates on four inputs, so that many are related, and one more gate as the target.
fn problem(seed: u64) -> (Tables, Resubstitution<usize>, Target) {
    let mut random = Rng::with_seed(seed);
    let mut table = || Table([(); 4].map(|()| random.u64(..)));
    let mut tables = Tables([(); 4].map(|()| table()).into());
    // A care set that is empty in the first word leaves nothing to hash.
    let cares = [
        !Table::default(),
        tables.0[0] | tables.0[1],
        Table([0, !0, 0, !0]),
    ];
    while tables.0.len() <= DIVISORS {
        let inputs = [(); 2].map(|()| random.usize(..2 * tables.0.len()));
        tables.add([GateKind::Xor, GateKind::And][random.usize(..2)], inputs);
    }
    let (value, care) = (tables.0.pop().unwrap(), cares[seed as usize % 3]);
    let mut search = Resubstitution::default();
    search.set_divisors((0..DIVISORS).map(|number| 2 * number));
    (tables, search, Target { value, care })
}

fn meets(table: Table, target: Target) -> bool {
    (table ^ target.value) & target.care == Table::default()
}

#[test]
fn every_gate_that_gives_the_target_is_offered() {
    for seed in 0..200 {
        let (tables, mut search, target) = problem(seed);
        let mut expected = BTreeSet::new();
        for kind in [GateKind::Xor, GateKind::And, GateKind::Nand] {
            let pairs = (0..2 * DIVISORS).flat_map(|a| (0..a).map(move |b| [a, b]));
            for [a, b] in
                pairs.filter(|[a, b]| kind != GateKind::Xor || a % 2 == 0 && a / 2 != b / 2)
            {
                let [x, y] = [a, b].map(|signal| tables.table(signal));
                expected.extend(meets(kind.eval([x, y, x]), target).then_some((kind, [a, b])));
            }
        }
        let mut found = BTreeSet::new();
        search.every_gate(&tables, target, |kind, inputs| {
            assert!(found.insert((kind, inputs)))
        });
        assert_eq!(found, expected, "seed {seed}");
        let equal = (0..2 * DIVISORS).find(|&signal| meets(tables.table(signal), target));
        assert_eq!(search.equal(&tables, target), equal, "seed {seed}");
    }
}

#[test]
fn a_random_circuit_gives_the_target_within_its_gates() {
    let mut sizes = [0; 4];
    for seed in 0..2000 {
        let (mut tables, mut search, target) = problem(seed);
        let (gates, mut random) = (seed as usize % 4, Random::new(seed));
        let found = search.random_circuit(&mut tables, target, gates, &mut random);
        let added = tables.0.len() - DIVISORS;
        assert!(
            added <= gates && (found.is_some() || added == 0),
            "seed {seed}"
        );
        if let Some(signal) = found {
            assert!(meets(tables.table(signal), target), "seed {seed}");
            sizes[added] += 1;
        }
    }
    assert!(sizes.iter().all(|&count| count > 10), "{sizes:?}");
}
