//! What a matrix product needs from whatever holds field elements.

use crate::multiply;

/// Addition, and multiplication by a matrix entry (a `Factor`).
///
/// Every product in this crate is written once over this trait. On [`Bytes`] it computes, on a
/// [`Counter`] it counts operations, on vector registers it is a kernel, and on wires a circuit.
pub trait Algebra<Factor = u8> {
    /// What holds one field element, or the same element of many blocks.
    type Element: Copy;

    /// The sum of two elements.
    fn add(&mut self, a: Self::Element, b: Self::Element) -> Self::Element;

    /// The product of an element with a matrix entry.
    fn scale(&mut self, factor: Factor, element: Self::Element) -> Self::Element;

    /// The sum of two matrix entries. It could be precomputed, so it is counted apart.
    #[inline(always)]
    fn add_entries(&mut self, a: u8, b: u8) -> u8 {
        a ^ b
    }
}

/// Plain bytes, multiplied by the function inside: one from [`multiply`], say.
#[derive(Clone, Copy, Debug)]
pub struct Bytes<Multiply = fn(u8, u8) -> u8>(pub Multiply);

impl Default for Bytes {
    /// Bytes in the field of AES.
    fn default() -> Self {
        Self(multiply::peasant)
    }
}

impl<Multiply: FnMut(u8, u8) -> u8> Algebra for Bytes<Multiply> {
    type Element = u8;

    #[inline(always)]
    fn add(&mut self, a: u8, b: u8) -> u8 {
        a ^ b
    }

    #[inline(always)]
    fn scale(&mut self, factor: u8, element: u8) -> u8 {
        self.0(element, factor)
    }
}

/// Counts operations in place of doing them.
///
/// ```
/// use hadamix_gf256::{Counter, hadamard};
///
/// let mut count = Counter::default();
/// hadamard::recursive_product(&mut count, &[1, 2, 4, 6], [(); 4]);
/// assert_eq!((count.multiplications, count.additions + count.entry_additions), (9, 20));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counter {
    /// Products of an element with a matrix entry.
    pub multiplications: usize,
    /// Sums of two elements.
    pub additions: usize,
    /// Sums of two matrix entries, which a fixed matrix has precomputed.
    pub entry_additions: usize,
}

impl Algebra for Counter {
    type Element = ();

    fn add(&mut self, (): (), (): ()) {
        self.additions += 1;
    }

    fn scale(&mut self, _: u8, (): ()) {
        self.multiplications += 1;
    }

    fn add_entries(&mut self, a: u8, b: u8) -> u8 {
        self.entry_additions += 1;
        a ^ b
    }
}
