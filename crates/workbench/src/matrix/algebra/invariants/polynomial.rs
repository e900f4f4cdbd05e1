//! Polynomials over a small field.

use std::fmt;

use crate::BinaryField;

/// A polynomial over a [`BinaryField`]. It displays as `x^2 + 03 x + 1`, with coefficients in hex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial {
    field: BinaryField,
    /// The last is not zero.
    coefficients: Vec<u8>,
}

impl Polynomial {
    pub(super) fn new(field: BinaryField, mut coefficients: Vec<u8>) -> Self {
        while coefficients.pop_if(|last| *last == 0).is_some() {}
        Self {
            field,
            coefficients,
        }
    }

    /// The coefficients, from the constant term up.
    pub fn coefficients(&self) -> &[u8] {
        &self.coefficients
    }

    /// `None` for zero.
    pub(super) fn degree(&self) -> Option<usize> {
        self.coefficients.len().checked_sub(1)
    }

    /// `self` + `a`·`b`.
    pub(super) fn plus_product(&self, a: &Self, b: &Self) -> Self {
        let mut sum = self.coefficients.clone();
        sum.resize(
            sum.len().max(a.coefficients.len() + b.coefficients.len()),
            0,
        );
        for (shift, &factor) in a.coefficients.iter().enumerate() {
            self.field
                .add_multiple(&mut sum[shift..], factor, &b.coefficients);
        }
        Self::new(self.field, sum)
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        Self::new(self.field, Vec::new()).plus_product(self, other)
    }

    /// The quotient and the remainder. The divisor is not zero.
    pub(super) fn divide(&self, divisor: &Self) -> (Self, Self) {
        let (field, degree) = (self.field, divisor.coefficients.len() - 1);
        let mut rest = self.coefficients.clone();
        let mut quotient = vec![0; rest.len().saturating_sub(degree)];
        for shift in (0..quotient.len()).rev() {
            quotient[shift] = field.mul(rest[shift + degree], divisor.leading_inverse());
            field.add_multiple(&mut rest[shift..], quotient[shift], &divisor.coefficients);
        }
        (Self::new(field, quotient), Self::new(field, rest))
    }

    fn leading_inverse(&self) -> u8 {
        let leading = self.coefficients.last();
        leading.and_then(|&c| self.field.inv(c)).unwrap_or(0)
    }

    pub(super) fn monic(&self) -> Self {
        self.times(&Self::new(self.field, vec![self.leading_inverse()]))
    }

    pub(super) fn gcd(&self, other: &Self) -> Self {
        let (mut a, mut b) = (self.clone(), other.clone());
        while b.degree().is_some() {
            let rest = a.divide(&b).1;
            (a, b) = (b, rest);
        }
        a.monic()
    }

    pub(super) fn power_modulo(&self, exponent: u128, modulus: &Self) -> Self {
        let bits = (0..u128::BITS - exponent.leading_zeros()).rev();
        bits.fold(Self::new(self.field, vec![1]), |power, bit| {
            match power.times(&power).divide(modulus).1 {
                square if exponent >> bit & 1 == 1 => square.times(self).divide(modulus).1,
                square => square,
            }
        })
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.coefficients.iter().enumerate().rev();
        for (index, (power, &c)) in terms.filter(|(_, c)| **c != 0).enumerate() {
            f.write_str(if index > 0 { " + " } else { "" })?;
            match (c, power) {
                (1, 0) => f.write_str("1")?,
                (1, _) => {}
                (_, 0) => write!(f, "{c:02x}")?,
                _ => write!(f, "{c:02x} ")?,
            }
            match power {
                0 => {}
                1 => f.write_str("x")?,
                _ => write!(f, "x^{power}")?,
            }
        }
        Ok(())
    }
}
