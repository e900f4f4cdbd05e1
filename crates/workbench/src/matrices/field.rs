//! GF(2^m), m ≤ 8, with the polynomial chosen at run time.

use std::sync::OnceLock;
use std::{array, fmt};

use super::Error;
use hadamix_gf256::polynomial::{least_factor, remainder};

/// The field GF(2^m), m ≤ 8, given by an irreducible polynomial.
///
/// Elements are bytes whose bit i is the coefficient of x^i; addition is XOR. The arithmetic is
/// for public values: it is not constant-time.
///
/// ```
/// use hadamix_workbench::matrices::Field;
///
/// let field: Field = "x^4 + x + 1".parse()?;
/// assert_eq!(field, Field::new(0x13)?);
/// assert_eq!(field.mul(0x8, 0x2), 0x3);
/// assert!(Field::new(0x11).is_err());
/// # Ok::<(), hadamix_workbench::matrices::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub(super) polynomial: u16,
}

impl Field {
    /// GF(2^8) modulo 0x11b, the field of AES.
    pub const AES: Self = Self { polynomial: 0x11b };

    /// GF(2), the field of a matrix in bits.
    pub const BINARY: Self = Self { polynomial: 0x3 };

    /// The field modulo `polynomial`, which includes its leading term: `0x11b`, `0x13`, or `0x3`
    /// for GF(2). Fails unless it is irreducible and of degree 1 to 8.
    pub fn new(polynomial: u16) -> Result<Self, Error> {
        match polynomial {
            0 | 1 | 0x200.. => Err(Error::PolynomialDegree),
            // x and x + 1 make the same field.
            2 | 3 => Ok(Self::BINARY),
            _ => match least_factor(polynomial) {
                Some(factor) => Err(Error::ReduciblePolynomial { polynomial, factor }),
                None => Ok(Self { polynomial }),
            },
        }
    }

    /// The polynomial, with its leading term.
    pub const fn polynomial(self) -> u16 {
        self.polynomial
    }

    /// The m of GF(2^m).
    pub const fn degree(self) -> u32 {
        self.polynomial.ilog2()
    }

    /// The largest element, 2^m - 1.
    pub const fn max_element(self) -> u8 {
        ((1u16 << self.degree()) - 1) as u8
    }

    /// The product `a · b`.
    pub fn mul(self, a: u8, b: u8) -> u8 {
        self.multiples(a)[usize::from(b)]
    }

    /// The inverse of `a`, or `None` for zero.
    pub fn inv(self, a: u8) -> Option<u8> {
        self.tables().inverses[usize::from(a)]
    }

    /// `a · b` for every byte `b`.
    pub(super) fn multiples(self, a: u8) -> &'static [u8; 256] {
        &self.tables().products[usize::from(a)]
    }

    /// The images of the eight bits under multiplication by `a`: the columns of its bit matrix.
    pub(super) fn bit_columns(self, a: u8) -> [u8; 8] {
        array::from_fn(|bit| self.mul(a, 1 << bit))
    }

    /// Built on first use and shared, which keeps `Field` small and `Copy`.
    fn tables(self) -> &'static Tables {
        static TABLES: [OnceLock<Box<Tables>>; 0x200] = [const { OnceLock::new() }; 0x200];
        TABLES[usize::from(self.polynomial)].get_or_init(|| Box::new(Tables::new(self.polynomial)))
    }
}

struct Tables {
    products: Vec<[u8; 256]>,
    inverses: [Option<u8>; 256],
}

impl Tables {
    fn new(polynomial: u16) -> Self {
        let product = |a: u16, b: u16| {
            let unreduced = (0..8).fold(0, |sum, bit| sum ^ (a * (b & (1 << bit))));
            remainder(unreduced, polynomial) as u8
        };
        let products: Vec<[u8; 256]> = (0..256)
            .map(|a| array::from_fn(|b| product(a, b as u16)))
            .collect();
        let inverses = array::from_fn(|a| (0..=255).find(|&b| products[a][usize::from(b)] == 1));
        Self { products, inverses }
    }
}

impl Default for Field {
    fn default() -> Self {
        Self::AES
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GF(2^{}) modulo {:#x}", self.degree(), self.polynomial)
    }
}
