//! The S-box from lookups in tables of 16 bytes, for CPUs without AES instructions. The method is Mike
//! Hamburg's ("Accelerating AES with Vector Permute Instructions", CHES 2009); the tables are derived
//! here.
//!
//! Take t outside GF(2^4) with t·t' = 1, where t' = t^16, and write a byte as x = i·t + j·t' with i and
//! j in GF(2^4). With k = i + j and a = (t + t')², the norm x·x' is N = k² + a·i·j, and
//!
//! ```text
//! p = j + 1 / (1/i + a/k) = N / (k + a·i)
//! q = i + 1 / (1/j + a/k) = N / (k + a·j)
//! ```
//!
//! take nothing but sums and functions of one nibble. The inverse x'/N is then u/p + v/q, where
//! u = (t + (1 + a)·t') / a² and v = u'. A division by zero gives an index at which the next lookup
//! finds zero, so it acts as infinity, and no input is a special case.

use super::{Register, vector::NOWHERE};
use crate::{
    Gf256,
    sbox::{AFFINE_CONSTANT, affine_linear, inverse_affine_linear},
    tabulate,
};

type Table = [u8; 16];

/// 03 generates the field, so its 15th power has t^17 = 1, and its 17th generates GF(2^4).
const T: Gf256 = Gf256(3).pow(15);
const TRACE: Gf256 = T.add(T.pow(16));
const A: Gf256 = TRACE.mul(TRACE);
const U: Gf256 = T.add(Gf256::ONE.add(A).mul(T.pow(16))).mul(A.mul(A).inv());

/// The element of GF(2^4) that each nibble stands for.
const ELEMENTS: [Gf256; 16] = {
    let generator = Gf256(3).pow(17);
    let (mut elements, mut nibble) = ([Gf256::ZERO; 16], 1);
    while nibble < 16 {
        elements[nibble] = elements[nibble / 2]
            .mul(generator)
            .add(Gf256(nibble as u8 % 2));
        nibble += 1;
    }
    elements
};

/// In GF(2^4) the inverse is the 14th power.
const RECIPROCALS: [Gf256; 16] = tabulate!(16, Gf256::ZERO, |n| ELEMENTS[n].pow(14));

const fn nibble(element: Gf256) -> u8 {
    let mut nibble = 0;
    while ELEMENTS[nibble].0 != element.0 {
        nibble += 1;
    }
    nibble as u8
}

/// `numerator` divided by each nibble.
const fn quotients(numerator: Gf256) -> Table {
    let mut table = tabulate!(16, 0, |n| nibble(numerator.mul(RECIPROCALS[n])));
    table[0] = NOWHERE;
    table
}

/// i in the high nibble and k in the low one. As x + x' = k·(t + t'), and x = i·(t + t') + k·t'.
const fn solve_for_coordinates(x: u8) -> u8 {
    let (x, over_trace) = (Gf256(x), const { TRACE.inv() });
    let k = x.add(x.pow(16)).mul(over_trace);
    let i = x.add(k.mul(const { T.pow(16) })).mul(over_trace);
    nibble(i) << 4 | nibble(k)
}

/// The coordinates are linear in the byte, so the compiler has to solve only for single bits.
const fn coordinates(x: u8) -> u8 {
    const OF_BITS: [u8; 8] = tabulate!(8, 0, |bit| solve_for_coordinates(1 << bit));
    let (mut sum, mut bit) = (0, 0);
    while bit < 8 {
        sum ^= (x >> bit & 1) * OF_BITS[bit];
        bit += 1;
    }
    sum
}

/// The maps into and out of the inversion, which take in the S-box's affine map.
struct Ends {
    /// The coordinates from the low and from the high nibble of a byte.
    into: [Table; 2],
    /// The terms of the result from p and from q.
    out_of: [Table; 2],
}

const fn ends(inverse: bool) -> Ends {
    let factors = [U, U.pow(16)];
    Ends {
        into: tabulate!(2, [0; 16], |half| tabulate!(16, 0, |n| {
            let byte = (n << (4 * half)) as u8;
            coordinates(match (inverse, half) {
                (false, _) => byte,
                (true, 0) => inverse_affine_linear(byte ^ AFFINE_CONSTANT),
                (true, _) => inverse_affine_linear(byte),
            })
        })),
        out_of: tabulate!(2, [0; 16], |term| tabulate!(16, 0, |n| {
            let byte = factors[term].mul(RECIPROCALS[n]).0;
            if inverse { byte } else { affine_linear(byte) }
        })),
    }
}

const ENDS: &[Ends; 2] = &[ends(false), ends(true)];
const ONE_OVER: &Table = &quotients(Gf256::ONE);
const A_OVER: &Table = &quotients(A);

/// The S-box without its constant 0x63, or the inverse S-box, for a CPU without AES instructions.
///
/// It takes one register or two. Two take turns at each step, so that the CPU need not look far ahead
/// for work.
#[inline(always)]
pub fn substitute_by_shuffles<R: Register, const N: usize>(inverse: bool, mut x: [R; N]) -> [R; N] {
    const { assert!(N == 1 || N == 2) };
    let Ends { into, out_of } = &ENDS[inverse as usize];
    let any = x[0];
    let (mut i, mut j, mut k, mut a_over_k, mut p, mut q) = (x, x, x, x, x, x);
    macro_rules! each {
        ($n:ident: $($step:expr;)*) => {$(
            { let $n = 0; $step }
            if const { N == 2 } { let $n = N - 1; $step }
        )*};
    }
    let (one_over, a_over) = (any.broadcast(ONE_OVER), any.broadcast(A_OVER));
    each! { n:
        x[n] = any.broadcast(&into[0]).lookup(x[n].low_nibbles())
            ^ any.broadcast(&into[1]).lookup(x[n].high_nibbles());
        (i[n], k[n]) = (x[n].high_nibbles(), x[n].low_nibbles());
        (j[n], a_over_k[n]) = (i[n] ^ k[n], a_over.lookup(k[n]));
        (p[n], q[n]) = (one_over.lookup(i[n]) ^ a_over_k[n], one_over.lookup(j[n]) ^ a_over_k[n]);
        (p[n], q[n]) = (one_over.lookup(p[n]) ^ j[n], one_over.lookup(q[n]) ^ i[n]);
        x[n] = any.broadcast(&out_of[0]).lookup(p[n]) ^ any.broadcast(&out_of[1]).lookup(q[n]);
    }
    x
}
