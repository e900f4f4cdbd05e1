//! Permutations of the 16 bytes of a block.

use crate::tabulate;

/// A permutation of 16 bytes, in which output byte i is input byte `pattern[i]`.
pub type Pattern = [u8; 16];

pub(crate) const ROTATE_QUADS: Pattern = [1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12];

/// ShiftRows of FIPS-197, done `times` times. It takes byte i from byte 5i, modulo 16, and its
/// order is 4.
#[inline(always)]
pub const fn shift_rows_times(times: usize) -> &'static Pattern {
    const POWERS: &[Pattern; 4] =
        &tabulate!(4, [0; 16], |n| tabulate!(16, 0, |i| (i * (4 * n + 1) % 16)
            as u8));
    &POWERS[times % 4]
}

/// ShiftRows, or its inverse.
#[inline(always)]
pub const fn shift_rows(inverse: bool) -> &'static Pattern {
    shift_rows_times(if inverse { 3 } else { 1 })
}

/// Exchanges byte i with byte i xor `mask`.
#[inline(always)]
pub(crate) const fn exchange(mask: usize) -> &'static Pattern {
    const ALL: &[Pattern; 16] = &tabulate!(16, [0; 16], |k| tabulate!(16, 0, |i| (i ^ k) as u8));
    &ALL[mask]
}

/// Bytes 4·`index` to 4·`index` + 3, four times.
#[inline(always)]
pub(crate) const fn repeat_quad(index: usize) -> &'static Pattern {
    const ALL: &[Pattern; 4] =
        &tabulate!(4, [0; 16], |quad| tabulate!(16, 0, |i| (4 * quad + i % 4)
            as u8));
    &ALL[index]
}
