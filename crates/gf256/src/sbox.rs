//! The AES S-box, computed at compile time.

use crate::Gf256;

/// The constant of the S-box's affine map.
pub(crate) const AFFINE_CONSTANT: u8 = 0x63;

/// The linear part of the S-box's affine map.
pub(crate) const fn affine_linear(x: u8) -> u8 {
    x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4)
}

/// The AES S-box. Indexing it with a secret leaks the secret through the cache.
pub const SBOX: [u8; 256] = {
    let mut table = [0; 256];
    let mut x = 0;
    while x < 256 {
        table[x] = affine_linear(<Gf256>::inv(Gf256(x as u8)).0) ^ AFFINE_CONSTANT;
        x += 1;
    }
    table
};

/// The inverse of [`SBOX`].
pub const INV_SBOX: [u8; 256] = {
    let mut table = [0; 256];
    let mut x = 0;
    while x < 256 {
        table[SBOX[x] as usize] = x as u8;
        x += 1;
    }
    table
};
