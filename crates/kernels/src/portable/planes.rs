//! 64 bytes as eight bit planes, on which the S-box is a circuit of plain logic.

use core::ops::BitXor;

use hadamix_gf256::unroll;

use super::sbox;

/// 64 bytes as eight *bit planes*: word i holds bit i of each byte.
#[derive(Clone, Copy)]
pub struct Planes(pub [u64; 8]);

/// An array with one expression for each of the eight planes.
macro_rules! each_plane {
    ($bit:ident => $value:expr) => { each_plane!($bit => $value; 0 1 2 3 4 5 6 7) };
    ($bit:ident => $value:expr; $($number:literal)*) => {
        [$({ const $bit: usize = $number; $value }),*]
    };
}

impl BitXor for Planes {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, Self(b): Self) -> Self {
        let a = self.0;
        Self(each_plane!(BIT => a[BIT] ^ b[BIT]))
    }
}

impl Planes {
    /// The same byte, which may be secret, in all 64 places.
    #[inline(always)]
    pub fn splat(byte: u8) -> Self {
        Self(each_plane!(BIT => ((byte as i64) << (63 - BIT) >> 63) as u64))
    }

    /// Applies the S-box, or its inverse, to every byte of each value.
    #[inline(always)]
    pub fn substitute(inverse: bool, values: &mut [Self]) {
        if inverse {
            unsubstitute_all(values)
        } else {
            substitute_all(values)
        }
    }
}

/// One copy of the circuit serves every kernel, and its loop can be vectorised.
#[inline(never)]
fn substitute_all(values: &mut [Planes]) {
    for value in values {
        value.0 = sbox::substitute(false, value.0);
    }
}

#[inline(never)]
fn unsubstitute_all(values: &mut [Planes]) {
    for value in values {
        value.0 = sbox::substitute(true, value.0);
    }
}

/// Transposes 64×64 bits, by exchanging each bit of the row number with that of the column.
#[inline(never)]
pub fn transpose_bits(rows: &mut [u64; 64]) {
    unroll!(LEVEL in 6, at most 8 => {
        const STEP: usize = 1 << (LEVEL % 6);
        const MASK: u64 = u64::MAX / ((1 << STEP) + 1);
        for group in rows.chunks_exact_mut(2 * STEP) {
            let (low, high) = group.split_at_mut(STEP);
            for (low, high) in low.iter_mut().zip(high) {
                let moved = ((*low >> STEP) ^ *high) & MASK;
                *high ^= moved;
                *low ^= moved << STEP;
            }
        }
    });
}
