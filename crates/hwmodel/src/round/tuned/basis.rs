//! A wider family of bases, with the inversion circuit and the matrices that go with each.
//!
//! An element is a = l·α + h, for any α outside GF(2⁴). With the offset, that covers every basis
//! over GF(2⁴), and not only the normal ones, whose two elements are conjugates.
//!
//! The norm is a¹⁷ = μ·h·l + α¹⁷·l² + h², with μ = α + α¹⁶. The inversion circuit multiplies h·l by
//! β² + β³ whatever μ is, so it finds d = c·a¹⁷ with c = (β² + β³)/μ. Its result is
//! a/d = 1/(c·a¹⁶). Scaling and conjugation are linear, so the matrices that follow undo them.

use std::array::from_fn;

use hadamix_logic::netlist::{Builder, GateKind, Netlist, Wire};
use hadamix_logic::xor::BitMatrix;

use crate::parts::tower::Basis;
use crate::parts::tower::basis::{
    AFFINE_CONSTANT, Form, affine, inverse_affine, invert, multiply, power,
};
use crate::parts::tower::inversion::{Differences, PAIRS, differences, invert_norm, products};

/// Another root of x⁴ + x³ + x² + x + 1 would only reorder the bits.
const BETA: u8 = 0x0c;

fn conjugate(x: u8) -> u8 {
    power(x, 16)
}

/// One basis of the family, with the constant of its norm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TunedBasis {
    pub(super) basis: Basis,
    /// c.
    scale: u8,
}

impl TunedBasis {
    pub(super) fn new(alpha: u8, gamma: u8) -> TunedBasis {
        let scale = multiply(
            power(BETA, 2) ^ power(BETA, 3),
            invert(alpha ^ conjugate(alpha)),
        );
        TunedBasis {
            basis: Basis::with_halves(BETA, [alpha, 1], gamma),
            scale,
        }
    }

    /// The 30,600 distinct choices: 1/α would only exchange the halves.
    pub(super) fn all() -> impl Iterator<Item = TunedBasis> {
        let alphas = (0..=255).filter(|&alpha| alpha != conjugate(alpha) && alpha < invert(alpha));
        alphas
            .map(|alpha| TunedBasis::new(alpha, 1))
            .flat_map(|field| {
                field
                    .basis
                    .with_each_offset()
                    .map(move |basis| TunedBasis { basis, ..field })
            })
    }

    /// From the inversion's result: the affine map, then the matrix entry `u`.
    pub(super) fn omega(&self, u: u8) -> BitMatrix {
        let basis = &self.basis;
        let inverse = |y| basis.times_offset(multiply(self.scale, conjugate(y)));
        basis.map(Form::Redundant, Form::Tower, |y| {
            basis.times_offset(multiply(u, affine(inverse(y))))
        })
    }

    /// The matrix entry `v`, then the inverse affine map. Decryption keeps x as (x/(γ·c))¹⁶, so that
    /// the inversion returns γ/x, to which a round key can be added as it is.
    pub(super) fn lambda(&self, from: Form, v: u8) -> BitMatrix {
        let basis = &self.basis;
        let factor = basis.over_offset(invert(self.scale));
        let entry = basis.over_offset(v);
        basis.map(from, Form::Tower, |y| {
            conjugate(multiply(factor, inverse_affine(multiply(entry, y))))
        })
    }

    /// The constant that follows [`lambda`](Self::lambda).
    pub(super) fn inverse_constant(&self) -> u8 {
        let constant = self.basis.input().apply_to_byte(AFFINE_CONSTANT);
        self.lambda(Form::Tower, 1).apply_to_byte(constant)
    }

    /// From a tower byte a to a/d as a redundant word.
    pub(super) fn inversion(&self) -> Netlist {
        let mut b = Builder::new("inversion");
        let a = b.input("a", 8);
        let (l, h) = differences(&mut b, from_fn(|bit| a[bit]));
        let d = from_fn(|bit| self.norm_bit(&mut b, bit, l, h));
        let e = invert_norm(&mut b, d);
        // `products` exchanges the halves, which is the conjugate only in a normal basis.
        let inverse = products(&mut b, e, h, l);
        b.output("inverse", &inverse);
        b.finish().expect("the inversion is a well-formed circuit")
    }

    /// One bit of c·a¹⁷ in the five-bit encoding of even weight: a sum of four products H_ij·L_ij, and a
    /// linear term. Complementing a factor adds the other one, and the four pairs ij span all
    /// differences, so exactly one way to complement the eight factors supplies that term.
    fn norm_bit(&self, b: &mut Builder, bit: usize, l: Differences, h: Differences) -> Wire {
        let pairs_with_sum =
            |sum: usize| (0..10).filter(move |&at| (PAIRS[at].0 + PAIRS[at].1) % 5 == sum % 5);
        let pairs: Vec<usize> = pairs_with_sum(bit + 2)
            .chain(pairs_with_sum(bit + 3))
            .collect();
        let difference =
            |half: u8, at: usize| (half << 1 >> PAIRS[at].0 ^ half << 1 >> PAIRS[at].1) & 1 == 1;
        // The products vanish where a has one bit set, which leaves the linear term.
        let wanted: [bool; 8] = from_fn(|input| self.even_norm(1 << input) >> bit & 1 == 1);
        let flips_to_add = |half: &[bool]| {
            let adds = |flips: usize, input: usize| {
                (0..4).fold(false, |sum, term| {
                    sum ^ (flips >> term & 1 == 1 && difference(1 << input, pairs[term]))
                })
            };
            (0..16)
                .find(|&flips| (0..4).all(|input| adds(flips, input) == half[input]))
                .expect("the pairs span all differences")
        };
        let (h_flips, l_flips) = (flips_to_add(&wanted[..4]), flips_to_add(&wanted[4..]));
        let terms: [Wire; 4] = from_fn(|term| {
            let (l, h) = (l[pairs[term]], h[pairs[term]]);
            match (l_flips >> term & 1, h_flips >> term & 1) {
                (0, 0) => b.nand(l, h),
                (1, 1) => b.nor(l, h),
                (l_flip, _) => {
                    let (flipped, plain) = if l_flip == 1 { (l, h) } else { (h, l) };
                    let flipped = b.not(flipped);
                    b.nand(flipped, plain)
                }
            }
        });
        // All four gates give 1 at a = 0, so their sum needs no constant.
        b.reduce(GateKind::Xor, &terms)
    }

    fn even_norm(&self, tower_byte: u16) -> u8 {
        let a = self
            .basis
            .map(Form::Tower, Form::Aes, |x| x)
            .apply_to_byte(tower_byte);
        let powers = |bits: u8| {
            (0..5)
                .filter(|i| bits >> i & 1 == 1)
                .fold(0, |sum, i| sum ^ power(BETA, i))
        };
        let norm = multiply(self.scale, power(a, 17));
        (0..32u8)
            .find(|&bits| bits.count_ones() % 2 == 0 && powers(bits) == norm)
            .expect("a norm lies in GF(2^4)")
    }
}
