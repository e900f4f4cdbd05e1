//! The product with [`SCHEME3_MDS`](crate::named::SCHEME3_MDS) in 49 multiplications.
//!
//! That matrix takes the values of a polynomial of degree below 16 on {00..0f} to its values on
//! {10..1f}. So it is an inverse additive FFT followed by a forward one, here in the basis of
//! Lin, Chung and Han over the subspaces that 01, 02, 04 and 08 span.

use crate::{Algebra, Gf256, unroll};

/// The product of [`SCHEME3_MDS`](crate::named::SCHEME3_MDS) with `vector`.
#[inline(always)]
pub fn extend<A: Algebra>(algebra: &mut A, mut vector: [A::Element; 16]) -> [A::Element; 16] {
    unroll!(LEVEL in 4 => {
        unroll!(I in 16 => {
            if const { I >> LEVEL & 1 == 0 } {
                const PAIR: usize = I | 1 << LEVEL;
                vector[PAIR] = algebra.add(vector[PAIR], vector[I]);
                if const { twiddle(LEVEL, I) != 0 } {
                    let term = algebra.scale(const { twiddle(LEVEL, I) }, vector[PAIR]);
                    vector[I] = algebra.add(vector[I], term);
                }
            }
        });
    });
    unroll!(STEP in 4 => {
        const LEVEL: usize = 3 - STEP % 4;
        unroll!(I in 16 => {
            if const { I >> LEVEL & 1 == 0 } {
                const PAIR: usize = I | 1 << LEVEL;
                let term = algebra.scale(const { twiddle(LEVEL, 0x10 | I) }, vector[PAIR]);
                vector[I] = algebra.add(vector[I], term);
                vector[PAIR] = algebra.add(vector[PAIR], vector[I]);
            }
        });
    });
    vector
}

/// s(point) / s(2^level), where s is the polynomial that vanishes on 0..2^level.
const fn twiddle(level: usize, point: usize) -> u8 {
    // s is linear, so the next level's is s(x)·(s(x) + s(2^level)).
    const fn vanishing(level: usize, point: usize) -> Gf256 {
        if level == 0 || level > 3 {
            return Gf256(point as u8);
        }
        let below = vanishing(level - 1, point);
        below.mul(below.add(vanishing(level - 1, 1 << (level - 1))))
    }
    vanishing(level, point)
        .mul(vanishing(level, 1 << level).inv())
        .0
}
