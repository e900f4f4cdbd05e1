//! One random replacement of a few gates, as a move for annealing.
//!
//! There are too many such circuits to list. So the last gate takes one input by guess, and the rest of
//! the target is then a smaller problem of the same kind.

use super::{Network, Partners, Resubstitution, Target, checked_sum, first_match};
use crate::random::Random;

/// A network in which the target is one gate, and to which gates can be added.
pub trait Rewire: Network {
    /// A signal that is likely to be a useful term of the target, such as one a few gates before it.
    /// It must not depend on the target. `None` gives this attempt up.
    fn guess_term(&self, random: &mut Random) -> Option<Self::Signal>;

    /// Whether these are the inputs that the target's gate has now, in any polarities.
    fn is_present(&self, inputs: [Self::Signal; 2]) -> bool;

    /// Adds the XOR of two signals.
    fn add_xor(&mut self, inputs: [Self::Signal; 2]) -> Self::Signal;

    /// Adds the AND of two signals. `random` may choose among the ways to build it.
    fn add_and(&mut self, inputs: [Self::Signal; 2], random: &mut Random) -> Self::Signal;
}

impl<S: Copy> Resubstitution<S> {
    /// A signal that is the target, for which at most `gates` gates were added to `network`. With
    /// `None`, nothing was added, and another attempt may still succeed.
    pub fn random_circuit<N: Rewire<Signal = S>>(
        &mut self,
        network: &mut N,
        target: Target,
        gates: usize,
        random: &mut Random,
    ) -> Option<S> {
        let (before, after) = self.divisors.split_at(random.below(self.divisors.len()));
        let known =
            first_match(network, after, target).or_else(|| first_match(network, before, target));
        if known.is_some() || gates == 0 {
            return known;
        }
        // An XOR, a NAND or an AND, beginning with any of the three.
        let first = random.below(3);
        (first..first + 3).find_map(|form| match form % 3 {
            0 => self.random_xor(network, target, gates, random),
            form => {
                let invert = form == 1;
                let product =
                    self.random_and(network, target.inverted_if(invert), gates, random)?;
                Some(N::inverted_if(product, invert))
            }
        })
    }

    /// As [`random_circuit`](Self::random_circuit), but from XORs alone and without truth tables.
    ///
    /// Signals are compared by a `digest`: a hash for which the digest of an XOR is the XOR of the
    /// digests. The result is a signal whose digest is `wanted`.
    pub fn random_sum<N: Rewire<Signal = S>>(
        &mut self,
        network: &mut N,
        digest: impl Fn(S) -> u64 + Copy,
        wanted: u64,
        gates: usize,
        random: &mut Random,
    ) -> Option<S> {
        let known = (self.divisors.iter().copied()).find(|&divisor| digest(divisor) == wanted);
        let inputs = match (known, gates) {
            (Some(_), _) | (None, 0) => return known,
            (None, 1) => {
                self.list_sums(wanted, digest, Partners::Latest);
                self.pick_pair(network, random)?
            }
            (None, _) => {
                let term = network.guess_term(random)?;
                let rest = wanted ^ digest(term);
                [
                    term,
                    self.random_sum(network, digest, rest, gates - 1, random)?,
                ]
            }
        };
        Some(network.add_xor(inputs))
    }

    fn random_xor<N: Rewire<Signal = S>>(
        &mut self,
        network: &mut N,
        target: Target,
        gates: usize,
        random: &mut Random,
    ) -> Option<S> {
        let inputs = if gates > 1 {
            let term = network.guess_term(random)?;
            let rest = target.less(network.table(term));
            [term, self.random_circuit(network, rest, gates - 1, random)?]
        } else {
            self.list_sums_for(network, target, Partners::Latest);
            checked_sum(network, self.pick_pair(network, random)?, target)?
        };
        Some(network.add_xor(inputs))
    }

    fn random_and<N: Rewire<Signal = S>>(
        &mut self,
        network: &mut N,
        target: Target,
        gates: usize,
        random: &mut Random,
    ) -> Option<S> {
        self.list_factors(network, target);
        if self.factors.is_empty() {
            return None;
        }
        let inputs = if gates > 1 {
            // Where the factor is 0 the product is right already.
            let factor = random.pick(&self.factors);
            let care = target.care & network.table(factor);
            let rest = Target { care, ..target };
            [
                factor,
                self.random_circuit(network, rest, gates - 1, random)?,
            ]
        } else {
            self.list_products(network, target);
            self.pick_pair(network, random)?
        };
        Some(network.add_and(inputs, random))
    }

    /// One of the listed pairs, other than the inputs that the target has now.
    fn pick_pair(
        &mut self,
        network: &impl Rewire<Signal = S>,
        random: &mut Random,
    ) -> Option<[S; 2]> {
        self.pairs.retain(|&pair| !network.is_present(pair));
        (!self.pairs.is_empty()).then(|| random.pick(&self.pairs))
    }
}
