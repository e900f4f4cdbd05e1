//! Finds other ways to compute one signal of a circuit, from signals that the circuit already has.
//!
//! This is resubstitution, as in Mishchenko and Brayton, "Scalable Logic Synthesis using a Simple Circuit
//! Structure" (2006). The signal to rebuild is the [`Target`], and the signals at hand are the
//! *divisors*. It compares their truth tables and nothing else, so it works on any [`Network`]. A search
//! chooses the divisors in its own working circuit, and prices what it is offered.
//!
//! | To get | Call |
//! |---|---|
//! | A divisor that is the target already | [`Resubstitution::equal`] |
//! | Every single gate that gives the target | [`Resubstitution::every_gate`] |
//! | One random circuit of a few gates, built in the network | [`Resubstitution::random_circuit`] |
//! | The same from XORs alone, for signals that are too wide for a table | [`Resubstitution::random_sum`] |
//!
//! ```
//! use hadamix_logic::netlist::GateKind;
//! use hadamix_logic::resubstitution::{Network, Resubstitution, Table, Target};
//!
//! /// A signal is a table's number, and whether it is inverted.
//! struct Tables(Vec<Table>);
//!
//! impl Network for Tables {
//!     type Signal = (usize, bool);
//!
//!     fn table(&self, (number, inverted): (usize, bool)) -> Table {
//!         self.0[number].inverted_if(inverted)
//!     }
//!
//!     fn inverted_if((number, inverted): (usize, bool), invert: bool) -> (usize, bool) {
//!         (number, inverted ^ invert)
//!     }
//! }
//!
//! let [a, b, c] = [0xaa, 0xcc, 0xf0].map(|rows| Table([rows; 4]));
//! let network = Tables(vec![a ^ b, b ^ c, a & c]);
//! let mut search = Resubstitution::default();
//! search.set_divisors((0..3).map(|number| (number, false)));
//!
//! let mut found = Vec::new();
//! search.every_gate(&network, Target::exactly(a ^ c), |kind, inputs| found.push((kind, inputs)));
//! assert_eq!(found, [(GateKind::Xor, [(1, false), (0, false)])]);
//! ```

mod random;
mod table;

pub use random::Rewire;
pub use table::{Table, Target};

use crate::netlist::GateKind;

/// The hash table of divisors has 2 to this power slots, a few times as many as there usually are.
const SLOT_BITS: u32 = 11;

/// A circuit whose signals have truth tables.
pub trait Network {
    /// A signal of the circuit, or its complement.
    type Signal: Copy;

    /// The truth table of `signal`.
    fn table(&self, signal: Self::Signal) -> Table;

    /// The complement of `signal` if `invert`, and otherwise `signal` itself.
    fn inverted_if(signal: Self::Signal, invert: bool) -> Self::Signal;
}

/// The divisors, and the space to search among them. Keep it from one target to the next, so that a
/// search allocates nothing.
#[derive(Clone, Debug)]
pub struct Resubstitution<S> {
    divisors: Vec<S>,
    /// For each divisor, counted from 1, its key and the number of the divisor before it in its slot.
    entries: Vec<(u64, u16)>,
    /// The number of the latest divisor whose key belongs here, or 0.
    slots: Vec<u16>,
    factors: Vec<S>,
    pairs: Vec<[S; 2]>,
}

impl<S> Default for Resubstitution<S> {
    fn default() -> Self {
        Self {
            divisors: Vec::new(),
            entries: Vec::new(),
            slots: Vec::new(),
            factors: Vec::new(),
            pairs: Vec::new(),
        }
    }
}

/// Which of the divisors that would complete an XOR are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Partners {
    All,
    /// At most one for each divisor, and now and then a collision hides it. That is enough for a
    /// random choice.
    Latest,
}

impl<S: Copy> Resubstitution<S> {
    /// Sets the signals that a replacement may read. None of them may depend on the target.
    ///
    /// # Panics
    ///
    /// If there are more than 65,535.
    pub fn set_divisors(&mut self, divisors: impl IntoIterator<Item = S>) {
        self.divisors.clear();
        (divisors.into_iter()).for_each(|divisor| self.divisors.push(divisor));
        assert!(self.divisors.len() <= u16::MAX.into(), "too many divisors");
    }

    /// The first divisor that is the target, in the polarity in which it is.
    pub fn equal<N: Network<Signal = S>>(&self, network: &N, target: Target) -> Option<S> {
        first_match(network, &self.divisors, target)
    }

    /// Offers every XOR, AND and NAND of two divisors, in any polarities, that is the target.
    /// An XOR is offered once, with any complement on its second input.
    pub fn every_gate<N: Network<Signal = S>>(
        &mut self,
        network: &N,
        target: Target,
        mut offer: impl FnMut(GateKind, [S; 2]),
    ) {
        self.list_sums_for(network, target, Partners::All);
        for &pair in &self.pairs {
            if let Some(inputs) = checked_sum(network, pair, target) {
                offer(GateKind::Xor, inputs);
            }
        }
        for (kind, invert) in [(GateKind::And, false), (GateKind::Nand, true)] {
            self.list_factors(network, target.inverted_if(invert));
            self.list_products(network, target.inverted_if(invert));
            self.pairs.iter().for_each(|&pair| offer(kind, pair));
        }
    }

    /// Lists the pairs that are likely to sum to the target. [`checked_sum`] makes sure.
    fn list_sums_for<N: Network<Signal = S>>(
        &mut self,
        network: &N,
        target: Target,
        partners: Partners,
    ) {
        let key = |divisor| target.key_of(network.table(divisor));
        self.list_sums(target.key_of(target.value), key, partners);
    }

    /// Lists the pairs of divisors whose keys add up to `wanted`, each with its later divisor first.
    fn list_sums(&mut self, wanted: u64, key_of: impl Fn(S) -> u64, partners: Partners) {
        // Multiplying by 2^64 over the golden ratio spreads any keys over the top bits.
        let slot =
            |key: u64| (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
        self.slots.clear();
        self.slots.resize(1 << SLOT_BITS, 0);
        // Entry 0 stands for an empty slot, which saves a branch that is hard to predict.
        self.entries.clear();
        self.entries.push((0, 0));
        (self.entries).extend(self.divisors.iter().map(|&divisor| (key_of(divisor), 0)));
        self.pairs.clear();
        for (number, &divisor) in (1..).zip(&self.divisors) {
            let (key, listed) = (self.entries[number].0, self.pairs.len());
            let mut other = usize::from(self.slots[slot(key ^ wanted)]);
            loop {
                let (other_key, before) = self.entries[other];
                if other_key == key ^ wanted && other != 0 {
                    self.pairs
                        .insert(listed, [divisor, self.divisors[other - 1]]);
                }
                if partners == Partners::Latest || before == 0 {
                    break;
                }
                other = before.into();
            }
            self.entries[number].1 = std::mem::replace(&mut self.slots[slot(key)], number as u16);
        }
    }

    /// Lists the divisors, in either polarity, that are 1 wherever the target must be.
    fn list_factors<N: Network<Signal = S>>(&mut self, network: &N, target: Target) {
        let ones = target.value & target.care;
        self.factors.clear();
        for &divisor in &self.divisors {
            for factor in [divisor, N::inverted_if(divisor, true)] {
                if (ones & !network.table(factor)).is_zero() {
                    self.factors.push(factor);
                }
            }
        }
    }

    /// Lists the pairs of factors whose AND is also 0 wherever the target must be.
    fn list_products<N: Network<Signal = S>>(&mut self, network: &N, target: Target) {
        let zeros = !target.value & target.care;
        self.pairs.clear();
        for (index, &a) in self.factors.iter().enumerate() {
            let left = zeros & network.table(a);
            let earlier = self.factors[..index].iter();
            let partners = earlier.filter(|&&b| (left & network.table(b)).is_zero());
            self.pairs.extend(partners.map(|&b| [a, b]));
        }
    }
}

/// `signal` or its complement, whichever is the target.
#[inline(always)]
fn matching<N: Network>(network: &N, signal: N::Signal, target: Target) -> Option<N::Signal> {
    let inverted = target.polarity_of(network.table(signal))?;
    Some(N::inverted_if(signal, inverted))
}

fn first_match<N: Network>(
    network: &N,
    signals: &[N::Signal],
    target: Target,
) -> Option<N::Signal> {
    (signals.iter()).find_map(|&signal| matching(network, signal, target))
}

/// The pair, with its second signal in the polarity that makes their XOR the target, if one does.
fn checked_sum<N: Network>(
    network: &N,
    [a, b]: [N::Signal; 2],
    target: Target,
) -> Option<[N::Signal; 2]> {
    Some([a, matching(network, b, target.less(network.table(a)))?])
}
