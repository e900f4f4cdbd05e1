//! Truth tables of 256 rows, and what a replacement has to match.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The value of a signal in 256 cases, such as every value of eight inputs. The cases may be in any
/// order, as long as all tables have the same one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Table(pub [u64; 4]);

macro_rules! bitwise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Table {
            type Output = Table;

            #[inline(always)]
            fn $method(self, other: Table) -> Table {
                Table(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Table {
    type Output = Table;

    #[inline(always)]
    fn not(self) -> Table {
        self.inverted_if(true)
    }
}

impl Table {
    /// Whether the signal is 0 in every case.
    #[inline(always)]
    pub fn is_zero(self) -> bool {
        // The first word nearly always decides.
        self.0[0] == 0 && self.0[1] | self.0[2] | self.0[3] == 0
    }

    /// The complement if `invert`, and otherwise the table itself.
    #[inline(always)]
    #[must_use]
    pub fn inverted_if(self, invert: bool) -> Table {
        self ^ Table([u64::from(invert).wrapping_neg(); 4])
    }
}

/// A function to be rebuilt.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Its value in each case.
    pub value: Table,
    /// The cases in which that value matters. In the others a replacement may have any value.
    pub care: Table,
}

impl Target {
    /// A function whose value matters in every case.
    pub fn exactly(value: Table) -> Target {
        let care = !Table::default();
        Target { value, care }
    }

    /// What is left to build once `term` is one input of an XOR.
    #[inline(always)]
    #[must_use]
    pub fn less(self, term: Table) -> Target {
        let value = self.value ^ term;
        Target { value, ..self }
    }

    #[inline(always)]
    pub(super) fn inverted_if(self, invert: bool) -> Target {
        let value = self.value.inverted_if(invert);
        Target { value, ..self }
    }

    /// Whether `table` must be inverted to be the target, or `None` if it is not the target either way.
    #[inline(always)]
    pub(super) fn polarity_of(self, table: Table) -> Option<bool> {
        let difference = table ^ self.value;
        let inverted = !(difference & self.care).is_zero();
        (!inverted || (!difference & self.care).is_zero()).then_some(inverted)
    }

    /// The values of `table` in up to 64 of the cases that matter, complemented so that the first is 0.
    /// The key of a sum is the sum of the keys, and a table and its complement have the same one.
    #[inline(always)]
    pub(super) fn key_of(self, table: Table) -> u64 {
        let (care, word) = (self.care.0[0], table.0[0]);
        let first = care & care.wrapping_neg();
        (if word & first == 0 { word } else { !word }) & care
    }
}
