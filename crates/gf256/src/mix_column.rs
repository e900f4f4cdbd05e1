//! MixColumn on a 32-bit word by rotations, after Grzegorz Kraszewski's PowerPC notes.
//!
//! A column is a big-endian word: row 0 is the top byte. All the functions are constant-time.
//!
//! ```
//! use hadamix_gf256::mix_column;
//!
//! assert_eq!(mix_column::aes(0xdb13_5345), 0x8e4d_a1bc);
//! assert_eq!(mix_column::aes_inverse(0x8e4d_a1bc), 0xdb13_5345);
//! ```

/// Doubles each of the eight bytes of a word in the field of AES, in constant time.
#[inline(always)]
pub const fn double_bytes(bytes: u64) -> u64 {
    let top = bytes & 0x8080_8080_8080_8080;
    // top - (top >> 7) is 0x7f in the bytes that overflow. A multiplication is shorter, but its
    // time depends on the operands on some small processors.
    ((bytes ^ top) << 1) ^ (top.wrapping_sub(top >> 7) & 0x1b1b_1b1b_1b1b_1b1b)
}

#[inline(always)]
const fn double(column: u32) -> u32 {
    double_bytes(column as u64) as u32
}

/// The product with circ(02, 03, 01, 01): each diagonal of a circulant matrix is a rotation.
#[inline]
pub const fn aes(column: u32) -> u32 {
    let twice = double(column);
    twice ^ (twice ^ column).rotate_left(8) ^ column.rotate_left(16) ^ column.rotate_left(24)
}

/// The inverse of [`aes`], from circ(0e, 0b, 0d, 09) = circ(02, 03, 01, 01) × circ(05, 00, 04, 00).
#[inline]
pub const fn aes_inverse(column: u32) -> u32 {
    aes(column ^ double(double(column ^ column.rotate_left(16))))
}

/// The product with Scheme 1's had(01, 02, 04, 06), which is its own inverse.
///
/// Row i xor 2 is a rotation by 16, row i xor 3 a byte reversal, and row i xor 1 is both.
#[inline]
pub const fn scheme1(column: u32) -> u32 {
    let reversed = column.swap_bytes();
    let by_four = column.rotate_left(16) ^ reversed;
    let by_two = reversed.rotate_left(16) ^ reversed;
    column ^ double(by_two ^ double(by_four))
}
