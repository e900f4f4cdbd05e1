//! Three multipliers in the field of AES, which the paper that proposes Schemes 1 to 3 compares.
//!
//! They are here to be measured. Two of them index tables with their operands, so use
//! [`Gf256::mul`] on secrets.

use crate::Gf256;

/// The Russian peasant's method: double `a` and halve `b`. It needs no table, and is how
/// [`Gf256::mul`] works.
#[inline]
pub const fn peasant(a: u8, b: u8) -> u8 {
    <Gf256>::mul(Gf256(a), Gf256(b)).0
}

/// Horner's rule on two bits of `a` at a time, with 8 bytes of tables.
#[inline]
pub const fn horner_vartime(a: u8, b: u8) -> u8 {
    windowed::<2, 4>(a, b)
}

/// The paper's own method: Horner's rule on three bits at a time, with 16 bytes of tables.
#[inline]
pub const fn three_bit_vartime(a: u8, b: u8) -> u8 {
    windowed::<3, 8>(a, b)
}

/// Horner's rule on `BITS` bits of `a` at a time; the last window takes what is left.
#[inline(always)]
const fn windowed<const BITS: u32, const ENTRIES: usize>(a: u8, b: u8) -> u8 {
    let of_b = multiples::<ENTRIES>(b);
    // What the bits shifted out of the byte are worth: their product with x^8.
    let overflow = const { &multiples::<ENTRIES>(0x1b) };
    let mut left = 8 - BITS;
    let mut product = of_b[(a >> left) as usize];
    while left > 0 {
        let step = if left < BITS { left } else { BITS };
        left -= step;
        let window = (a >> left) & ((1 << step) - 1);
        product =
            (product << step) ^ overflow[(product >> (8 - step)) as usize] ^ of_b[window as usize];
    }
    product
}

/// The products of `b` with the first `ENTRIES` bytes: 0, 1, 2 and so on.
#[inline(always)]
pub const fn multiples<const ENTRIES: usize>(b: u8) -> [u8; ENTRIES] {
    let mut table = [0; ENTRIES];
    let mut i = 1;
    while i < ENTRIES {
        table[i] = if i % 2 == 0 {
            <Gf256>::double(Gf256(table[i / 2])).0
        } else {
            table[i - 1] ^ b
        };
        i += 1;
    }
    table
}
