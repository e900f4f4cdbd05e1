//! What no change of basis alters: the invariant factors, and all that follows from them.

mod mersenne;
mod polynomial;

use super::dyn_matrix::DynMatrix;
use super::elimination::{Combination, Span, unit};
use crate::BinaryField;
use mersenne::{Mersenne, gcd};
pub use polynomial::Polynomial;

/// The invariants of a matrix over its own field.
///
/// ```
/// use hadamix_workbench::matrix::DynMatrix;
///
/// let aes = DynMatrix::named("aes").unwrap().invariants();
/// assert_eq!((aes.order, aes.fixed_dimension), (Some(4), 1));
/// assert_eq!(aes.minimal_polynomial.to_string(), "x^4 + 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invariants {
    /// The least k > 0 for which M^k is the identity. It is `None` for a singular matrix, which has no
    /// order, and where finding it needs numbers of more than 128 bits.
    pub order: Option<u128>,
    /// The dimension of the space of x with Mx = x, over the field.
    pub fixed_dimension: usize,
    /// The monic polynomial of least degree that has the matrix as a root.
    pub minimal_polynomial: Polynomial,
    /// The invariant factors other than 1. Each divides the next; the last is the minimal
    /// polynomial, and their product is the characteristic polynomial.
    pub invariant_factors: Vec<Polynomial>,
}

impl DynMatrix {
    /// The order, the fixed points' dimension, the minimal polynomial and the invariant factors.
    pub fn invariants(&self) -> Invariants {
        let invariant_factors = smith_form(relations(self));
        let minimal = invariant_factors.last().expect("a matrix has a row");
        let has_root_one = |p: &&Polynomial| p.coefficients().iter().fold(0, |s, c| s ^ c) == 0;
        Invariants {
            order: order_of_x(self.field(), minimal),
            fixed_dimension: invariant_factors.iter().filter(has_root_one).count(),
            minimal_polynomial: minimal.clone(),
            invariant_factors,
        }
    }
}

/// Spans the space by chains v, Mv, M²v, ..., each until it depends on all before it. Those
/// dependences are a small square of polynomials with the invariant factors of xI - M.
fn relations(matrix: &DynMatrix) -> Vec<Vec<Polynomial>> {
    let (n, field) = (matrix.size(), matrix.field());
    let (mut span, mut chains) = (Span::new(), Vec::new());
    for place in 0..n {
        let (start, mut vector) = (span.dimension(), unit(place, n));
        let dependence = loop {
            let next = matrix.apply(&vector);
            match span.add(Combination::given(field, vector, span.dimension(), n + 1)) {
                Some(zero) => break zero.factors,
                None => vector = next,
            }
        };
        if span.dimension() > start {
            chains.push((start..span.dimension(), dependence));
        }
    }
    let entry = |i: usize, j: usize| {
        let (chain, dependence) = (&chains[j].0, &chains[i].1);
        let end = chain.end + usize::from(i == j);
        let end = if j > i { chain.start } else { end };
        Polynomial::new(field, dependence[chain.start..end].to_vec())
    };
    let row = |i| (0..chains.len()).map(|j| entry(i, j)).collect();
    (0..chains.len()).map(row).collect()
}

/// The diagonal of the Smith form of a non-singular square, without its ones.
fn smith_form(mut rows: Vec<Vec<Polynomial>>) -> Vec<Polynomial> {
    let mut diagonal = Vec::new();
    // Euclid's algorithm: dividing by the least entry clears its row and column, or leaves a lesser.
    while let Some((_, i, j)) = least_entry(&rows) {
        let mut pivot_row = rows.swap_remove(i);
        let pivot = pivot_row[j].clone();
        for row in rows.iter_mut().filter(|row| row[j].degree().is_some()) {
            let quotient = row[j].divide(&pivot).0;
            for (entry, above) in row.iter_mut().zip(&pivot_row) {
                *entry = entry.plus_product(&quotient, above);
            }
        }
        if rows.iter().all(|row| row[j].degree().is_none()) {
            pivot_row.iter_mut().for_each(|p| *p = p.divide(&pivot).1);
            if pivot_row.iter().all(|p| p.degree().is_none()) {
                diagonal.push(pivot.monic());
                continue;
            }
            pivot_row[j] = pivot;
        }
        rows.push(pivot_row);
    }
    for i in 0..diagonal.len() {
        for j in i + 1..diagonal.len() {
            let common = diagonal[i].gcd(&diagonal[j]);
            diagonal[j] = diagonal[i].divide(&common).0.times(&diagonal[j]);
            diagonal[i] = common;
        }
    }
    diagonal.retain(|p| p.degree() > Some(0));
    diagonal
}

/// The degree, row and column of a non-zero entry of least degree.
fn least_entry(rows: &[Vec<Polynomial>]) -> Option<(usize, usize, usize)> {
    let least_in = |i: usize| {
        let entries = rows[i].iter().enumerate();
        entries.filter_map(|(j, p)| Some((p.degree()?, i, j))).min()
    };
    (0..rows.len()).filter_map(least_in).min()
}

/// Modulo the irreducible factors of degree d over GF(q), the order of x divides q^d - 1. Repeated
/// factors then multiply it by a power of two.
fn order_of_x(field: BinaryField, modulus: &Polynomial) -> Option<u128> {
    if modulus.coefficients()[0] == 0 {
        return None;
    }
    let [one, x] = [vec![1], vec![0, 1]].map(|c| Polynomial::new(field, c));
    let (mut rest, mut frobenius, mut order) = (modulus.clone(), x.clone(), 1_u128);
    for bits in (1..=128 / field.degree()).map(|d| d * field.degree()) {
        if rest == one {
            break;
        }
        frobenius = frobenius.power_modulo(1 << field.degree(), &rest);
        let factors = rest.gcd(&frobenius.plus_product(&one, &x));
        if factors == one {
            continue;
        }
        let mut part = Mersenne(bits).value();
        for prime in Mersenne(bits).primes() {
            while part.is_multiple_of(prime) && x.power_modulo(part / prime, &factors) == one {
                part /= prime;
            }
        }
        order = order.checked_mul(part / gcd(order, part))?;
        while let Some(common) = Some(rest.gcd(&factors)).filter(|common| *common != one) {
            rest = rest.divide(&common).0;
        }
    }
    if rest != one {
        return None;
    }
    while x.power_modulo(order, modulus) != one {
        order = order.checked_mul(2)?;
    }
    Some(order)
}
