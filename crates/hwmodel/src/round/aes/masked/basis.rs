//! The tower GF(((2²)²)²) in which a masked S-box inverts, and its products as gates.
//!
//! Two bits are an element of GF(2²) in the basis (w, w²). Two of those are an element of GF(2⁴) in
//! the basis (z, z⁴), where z + z⁴ = 1 and z⁵ = w. Two of those, h and l, are the byte h·u + l·v.
//! In both small bases, conjugation only swaps the halves.

use hadamix_logic::netlist::{Builder, Wire};
use hadamix_logic::xor::BitMatrix;

use crate::parts::tower::basis::{invert, multiply, power};
use crate::protection::shares::gadget::{Terms, sum, with};

/// The three bytes of the AES field that fix the bases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MaskedBasis {
    pub(crate) z: u8,
    pub(crate) u: u8,
    pub(crate) v: u8,
}

impl MaskedBasis {
    /// The map from two nibbles, h and l, to the AES byte h·`first` + l·`second`.
    fn spanned_by(&self, first: u8, second: u8) -> BitMatrix {
        let w = power(self.z, 5);
        let pair = |x: u8| [multiply(x, w), multiply(x, multiply(w, w))];
        let nibble = |x: u8| [self.z, self.z ^ 1].map(|z| pair(multiply(x, z)));
        BitMatrix::from_byte_columns([first, second].into_iter().flat_map(nibble).flatten())
    }

    /// From h and l to an AES byte.
    pub(crate) fn decoding(&self) -> BitMatrix {
        self.spanned_by(self.u, self.v)
    }

    pub(crate) fn encoding(&self) -> BitMatrix {
        self.decoding().inverse().expect("u and v are independent")
    }

    /// The factor t for which x¹⁷ = t·(h·l + a linear function of h and l).
    fn scale(&self) -> u8 {
        multiply(self.u, power(self.v, 16)) ^ multiply(power(self.u, 16), self.v)
    }

    /// That linear function, whose result is in the low nibble. The sum is the *norm* N.
    pub(crate) fn norm_addend(&self) -> BitMatrix {
        let (decoding, over_scale) = (self.decoding(), invert(self.scale()));
        let nibbles = self.spanned_by(1, 0);
        let nibble_of = |x: u8| (0..16u8).find(|&bits| nibbles.apply_to_byte(bits) == x);
        // On a single bit, h·l is zero.
        let norm = |x: u8| nibble_of(multiply(power(x, 17), over_scale));
        let columns = (0..8).map(|bit| norm(decoding.apply_to_byte(1u8 << bit)));
        BitMatrix::from_byte_columns(columns.map(|bits| bits.expect("a norm lies in GF(2⁴)")))
    }

    /// From h/N and l/N to the AES byte 1/x, which is x¹⁶/x¹⁷.
    pub(super) fn inverse_decoding(&self) -> BitMatrix {
        let conjugate = |x: u8| multiply(power(x, 16), invert(self.scale()));
        self.spanned_by(conjugate(self.u), conjugate(self.v))
    }
}

/// The conjugate in GF(2²) or GF(2⁴): the square or the fourth power.
pub(super) fn conjugate(x: &[Wire]) -> Vec<Wire> {
    let (low, high) = x.split_at(x.len() / 2);
    [high, low].concat()
}

/// An element of GF(2²) *spread* for a product: both bits and their sum. Multiplying by w rotates
/// those three.
pub(super) fn spread2(b: &mut Builder, x: &[Wire]) -> Vec<Wire> {
    vec![x[0], x[1], b.xor(x[0], x[1])]
}

/// An element of GF(2⁴) spread likewise: its halves, and w times their sum, each in three bits.
pub(super) fn spread4(b: &mut Builder, x: &[Wire]) -> Vec<Wire> {
    let sum = b.xor_bus(&x[..2], &x[2..]);
    let mut scaled = spread2(b, &sum);
    scaled.rotate_left(1);
    [spread2(b, &x[..2]), spread2(b, &x[2..]), scaled].concat()
}

/// The element of GF(2⁴) that was spread.
pub(super) fn gathered(spread: &[Wire]) -> Vec<Wire> {
    [&spread[..2], &spread[3..5]].concat()
}

/// A product in GF(2²). Only one factor is spread, so the other may arrive later.
pub(super) fn product2(b: &mut Builder, spread: &[Wire], x: &[Wire]) -> Terms {
    // NANDs are smaller than ANDs, and the two inversions in each sum cancel.
    vec![
        vec![b.nand(x[0], spread[1]), b.nand(x[1], spread[2])],
        vec![b.nand(x[0], spread[2]), b.nand(x[1], spread[0])],
    ]
}

/// The same in GF(2⁴), by Karatsuba: (a₀x₀ + e, a₁x₁ + e) with e = w·(a₀ + a₁)·(x₀ + x₁).
pub(super) fn product4(b: &mut Builder, spread: &[Wire], x: &[Wire]) -> Terms {
    let x_sum = b.xor_bus(&x[..2], &x[2..]);
    let e = product2(b, &spread[6..], &x_sum);
    let e = sum(b, &e);
    let halves = [0, 1].map(|at| with(product2(b, &spread[3 * at..], &x[2 * at..]), [&e]));
    halves.concat()
}

/// N⁵ + N₀·N₁ for the halves of N, which is w·(N₀ + N₁)².
pub(super) fn small_norm_addend(b: &mut Builder, norm: &[Wire]) -> Vec<Wire> {
    let sum = b.xor_bus(&norm[..2], &norm[2..]);
    vec![sum[0], b.xor(sum[0], sum[1])]
}
