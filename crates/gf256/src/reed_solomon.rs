//! The product with [`SCHEME3_MDS`](crate::named::SCHEME3_MDS) in 49 multiplications.
//!
//! That matrix takes the values of a polynomial of degree below 16 on {00..0f} to its values on
//! {10..1f}. So it is an inverse additive FFT followed by a forward one, here in the basis of
//! Lin, Chung and Han over the subspaces that 01, 02, 04 and 08 span.

use crate::{
    Algebra, Gf256,
    program::{self, INPUTS, Indexed, Product, Program, Signal, Step},
};

/// The product of [`SCHEME3_MDS`](crate::named::SCHEME3_MDS) with `vector`.
#[inline(always)]
pub fn extend<A: Algebra>(algebra: &mut A, vector: [A::Element; 16]) -> [A::Element; 16] {
    let mut output = vector;
    let mut algebra = Indexed(algebra, |factor| factor);
    program::run::<Extension, _, 16, 16>(&mut algebra, &vector, &mut output);
    output
}

/// The steps of [`extend`], as a [`Program`].
pub struct Extension;

impl Product for Extension {
    const PROGRAM: &'static Program = &{
        let (mut program, mut vector) = (Program::new(16), INPUTS);
        transform(&mut program, true, 0, &mut vector);
        transform(&mut program, false, 0x10, &mut vector);
        program.set_outputs(&vector);
        program
    };
}

/// Between a polynomial's coefficients and its values on the points from `first` on. One half is
/// finished before the other is begun, so that it can stay in registers.
#[inline]
const fn transform(program: &mut Program, inverse: bool, first: usize, vector: &mut [Signal]) {
    let half = vector.len() / 2;
    if half == 0 {
        return;
    }
    let (low, high) = vector.split_at_mut(half);
    if inverse {
        transform(program, true, first, low);
        transform(program, true, first + half, high);
    }
    let (factor, mut i) = (twiddle(half.ilog2() as usize, first), 0);
    while i < half {
        if inverse {
            high[i] = program.add(high[i], low[i]);
        }
        if factor != 0 {
            let term = program.push(Step::Scale(factor, high[i]));
            low[i] = program.add(low[i], term);
        }
        if !inverse {
            high[i] = program.add(high[i], low[i]);
        }
        i += 1;
    }
    if !inverse {
        transform(program, false, first, low);
        transform(program, false, first + half, high);
    }
}

/// s(point) / s(2^level), where s is the polynomial that vanishes on 0..2^level.
#[inline]
const fn twiddle(level: usize, point: usize) -> u8 {
    // s is linear, so the next level's is s(x)·(s(x) + s(2^level)).
    #[inline]
    const fn vanishing(level: usize, point: usize) -> Gf256 {
        if level == 0 {
            return Gf256(point as u8);
        }
        let below = vanishing(level - 1, point);
        below.mul(below.add(vanishing(level - 1, 1 << (level - 1))))
    }
    vanishing(level, point)
        .mul(vanishing(level, 1 << level).inv())
        .0
}
