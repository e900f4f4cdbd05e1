//! The AES S-box, computed at compile time.

use crate::Gf256;

/// The constant that the S-box adds last, after an inversion and a linear map.
pub const AFFINE_CONSTANT: u8 = 0x63;

/// The linear part of the S-box's affine map.
pub(crate) const fn affine_linear(x: u8) -> u8 {
    x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4)
}

/// The inverse of [`affine_linear`].
pub(crate) const fn inverse_affine_linear(x: u8) -> u8 {
    x.rotate_left(1) ^ x.rotate_left(3) ^ x.rotate_left(6)
}

/// The AES S-box. Indexing it with a secret leaks the secret through the cache.
pub const SBOX: [u8; 256] = {
    // 03 generates the field, and the inverse of its power e is its power 255 - e.
    let (mut powers, mut exponent) = ([<Gf256>::ONE; 256], 0);
    while exponent < 255 {
        powers[exponent + 1] = powers[exponent].double().add(powers[exponent]);
        exponent += 1;
    }
    let mut table = [AFFINE_CONSTANT; 256];
    while exponent > 0 {
        table[powers[exponent].0 as usize] ^= affine_linear(powers[255 - exponent].0);
        exponent -= 1;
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
