//! Permutations of the inputs that only permute the outputs, such as a circulant's rotations.
//!
//! They are found from the ones of the matrix alone, so the order of its rows and columns does not
//! matter.

use super::matrix::ones;
use super::parameters::PARAMETERS;
use super::problem::Problem;
use crate::random::Random;
use crate::sort;

/// The image of each input.
type Permutation = Vec<usize>;

/// A small group of symmetries, of which all but the identity move every input. Its members are
/// called turns, and turn 0 is the identity.
#[derive(Clone)]
pub(super) struct Group {
    turns: Vec<Permutation>,
    products: [[u8; Self::MAX_ORDER]; Self::MAX_ORDER],
    inverses: [u8; Self::MAX_ORDER],
}

impl Group {
    /// Enough for a 16×16 Hadamard or circulant matrix.
    pub(super) const MAX_ORDER: usize = 16;

    pub(super) fn trivial(inputs: usize) -> Self {
        Self::of(vec![(0..inputs).collect()])
    }

    /// `turns` must be a group, with the identity first.
    pub(super) fn of(turns: Vec<Permutation>) -> Self {
        let mut products = [[0; Self::MAX_ORDER]; Self::MAX_ORDER];
        let mut inverses = [0; Self::MAX_ORDER];
        for (a, outer) in turns.iter().enumerate() {
            for (b, inner) in turns.iter().enumerate() {
                let product = compose(outer, inner);
                let index = turns.iter().position(|turn| *turn == product);
                products[a][b] = index.expect("a group holds its products") as u8;
                if products[a][b] == 0 {
                    inverses[a] = b as u8;
                }
            }
        }
        Self {
            turns,
            products,
            inverses,
        }
    }

    pub(super) fn order(&self) -> usize {
        self.turns.len()
    }

    /// The turn that does `inner` and then `outer`.
    pub(super) fn product(&self, outer: u16, inner: u16) -> u16 {
        self.products[outer as usize % Self::MAX_ORDER][inner as usize % Self::MAX_ORDER].into()
    }

    pub(super) fn inverse(&self, turn: u16) -> u16 {
        self.inverses[turn as usize].into()
    }

    pub(super) fn images(&self, input: usize) -> impl Iterator<Item = usize> {
        self.turns.iter().map(move |turn| turn[input])
    }

    /// The group that this one and `extra` generate, if it is of the kind that a `Group` holds.
    fn with(&self, extra: &Permutation) -> Option<Self> {
        let mut turns = self.turns.clone();
        let mut done = 0;
        while done < turns.len() {
            for factor in self.turns.iter().chain([extra]) {
                let product = compose(&turns[done], factor);
                if !turns.contains(&product) {
                    let fixes_one = product.iter().enumerate().any(|(from, &to)| from == to);
                    if fixes_one || turns.len() == Self::MAX_ORDER {
                        return None;
                    }
                    turns.push(product);
                }
            }
            done += 1;
        }
        Some(Self::of(turns))
    }

    /// A random chain of groups, each within the one before it, that ends with the trivial group.
    pub(super) fn chain(
        symmetries: &[Permutation],
        inputs: usize,
        random: &mut Random,
    ) -> Vec<Self> {
        let mut chain = vec![Self::trivial(inputs)];
        loop {
            let last = &chain[0];
            let mut larger: Vec<Self> = (symmetries.iter())
                .filter_map(|symmetry| last.with(symmetry))
                .filter(|group| group.order() > last.order())
                .collect();
            let Some(least) = larger.iter().map(Self::order).min() else {
                return chain;
            };
            larger.retain(|group| group.order() == least);
            chain.insert(0, larger.swap_remove(random.below(larger.len())));
        }
    }
}

fn compose(outer: &Permutation, inner: &Permutation) -> Permutation {
    inner.iter().map(|&input| outer[input]).collect()
}

/// Some symmetries of the matrix that keep its arrival times and deadlines.
pub(super) fn sample(problem: &Problem, random: &mut Random) -> Vec<Permutation> {
    let mut found: Vec<Permutation> = (0..PARAMETERS.symmetry_guesses)
        .filter_map(|_| guess(problem, random))
        .filter(|permutation| keeps(problem, permutation))
        .collect();
    found.extend(
        found
            .iter()
            .map(|one| compose(one, one))
            .collect::<Vec<_>>(),
    );
    sort::by(&mut found, Ord::cmp);
    found.dedup();
    found
}

fn keeps(problem: &Problem, permutation: &Permutation) -> bool {
    let outputs = |image: &dyn Fn(usize) -> usize| {
        let moved = |&row| ones(row).fold(0u128, |sum, input| sum | 1 << image(input));
        let rows = problem.matrix.rows().iter().map(moved);
        let mut outputs: Vec<_> = rows.zip(problem.deadlines).collect();
        sort::by(&mut outputs, Ord::cmp);
        outputs
    };
    let arrivals = problem.arrivals;
    (0..arrivals.len()).all(|input| arrivals[input] == arrivals[permutation[input]])
        && outputs(&|input| input) == outputs(&|input| permutation[input])
}

/// Colours the inputs twice, by what can be told of them. While several share a colour, it marks one
/// of them in each colouring, and lets the mark spread. Inputs of equal colour are then matched.
fn guess(problem: &Problem, random: &mut Random) -> Option<Permutation> {
    let mut from: Vec<u64> = problem.arrivals.iter().map(|&level| level.into()).collect();
    spread(problem, &mut from);
    let mut to = from.clone();
    let alike = |colours: &[u64], colour: u64| -> Vec<usize> {
        (0..colours.len())
            .filter(|&input| colours[input] == colour)
            .collect()
    };
    for input in 0..from.len() {
        let images = alike(&to, from[input]);
        if images.len() != alike(&from, from[input]).len() {
            return None;
        }
        if images.len() > 1 {
            let mark = random.word();
            (from[input], to[random.pick(&images)]) = (mark, mark);
            spread(problem, &mut from);
            spread(problem, &mut to);
        }
    }
    let images = from.iter().map(|&colour| alike(&to, colour).pop());
    images.collect()
}

/// Mixes into each input's colour those of the inputs that share a row with it.
fn spread(problem: &Problem, colours: &mut [u64]) {
    let scramble = |colour: u64| Random::new(colour).word();
    for _ in 0..PARAMETERS.colour_rounds {
        let old: Vec<u64> = colours.iter().map(|&colour| scramble(colour)).collect();
        for (&row, &deadline) in problem.matrix.rows().iter().zip(problem.deadlines) {
            let sum = ones(row).fold(deadline.into(), |sum: u64, input| {
                sum.wrapping_add(old[input])
            });
            let of_row = scramble(sum);
            ones(row).for_each(|input| colours[input] = colours[input].wrapping_add(of_row));
        }
    }
}
