//! GF(2^m), m ≤ 8, with the polynomial chosen at run time.

use std::sync::OnceLock;
use std::{array, fmt};

use hadamix_gf256::polynomial::{least_factor, remainder};

use crate::job::Error;

/// The field GF(2^m), m ≤ 8, given by an irreducible polynomial.
///
/// Elements are bytes whose bit i is the coefficient of x^i; addition is XOR. The arithmetic is
/// for public values: it is not constant-time.
///
/// ```
/// use hadamix_workbench::BinaryField;
///
/// let field: BinaryField = "x^4 + x + 1".parse()?;
/// assert_eq!(field, BinaryField::new(0x13)?);
/// assert_eq!(field.mul(0x8, 0x2), 0x3);
/// assert!(BinaryField::new(0x11).is_err());
/// # Ok::<(), hadamix_workbench::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BinaryField {
    polynomial: u16,
}

impl BinaryField {
    /// GF(2^8) modulo 0x11b, the field of AES.
    pub const AES: Self = Self { polynomial: 0x11b };

    /// GF(2), the field of a matrix in bits.
    pub const GF2: Self = Self { polynomial: 0x3 };

    /// The field modulo `polynomial`, which includes its leading term: `0x11b`, `0x13`, or `0x3`
    /// for GF(2). Fails unless it is irreducible and of degree 1 to 8.
    pub fn new(polynomial: u16) -> Result<Self, Error> {
        match polynomial {
            0 | 1 | 0x200.. => Err(Error::bad_request(
                "the polynomial is not of degree 1 to 8, and fields above GF(2^8) are not \
                 supported; give it with its leading term, like 0x11b, 0x13, or 0x3 for GF(2)",
            )),
            // x and x + 1 make the same field.
            2 | 3 => Ok(Self::GF2),
            _ => match least_factor(polynomial) {
                Some(factor) => Err(Error::bad_request(format!(
                    "the polynomial {polynomial:#x} is reducible ({factor:#x} divides it), so it makes \
                     no field; give an irreducible one with its leading term, like 0x11b or 0x13"
                ))),
                None => Ok(Self { polynomial }),
            },
        }
    }

    /// The polynomial, with its leading term.
    pub const fn polynomial(self) -> u16 {
        self.polynomial
    }

    /// The polynomial as reports give it, like `0x11b`.
    pub(crate) fn polynomial_in_hex(self) -> String {
        format!("{:#x}", self.polynomial)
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
    pub(crate) fn multiples(self, a: u8) -> &'static [u8; 256] {
        &self.tables().products[usize::from(a)]
    }

    /// Adds `factor` times `vector` to the start of `sum`.
    pub(crate) fn add_multiple(self, sum: &mut [u8], factor: u8, vector: &[u8]) {
        if factor != 0 {
            let multiples = self.multiples(factor);
            for (sum, &entry) in sum.iter_mut().zip(vector) {
                *sum ^= multiples[usize::from(entry)];
            }
        }
    }

    /// The images of the eight bits under multiplication by `a`: the columns of its bit matrix.
    pub(crate) fn bit_columns(self, a: u8) -> [u8; 8] {
        array::from_fn(|bit| self.mul(a, 1 << bit))
    }

    /// Built on first use and shared, which keeps `BinaryField` small and `Copy`.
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

impl Default for BinaryField {
    fn default() -> Self {
        Self::AES
    }
}

impl fmt::Display for BinaryField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GF(2^{}) modulo {:#x}", self.degree(), self.polynomial)
    }
}
