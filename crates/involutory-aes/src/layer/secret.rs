//! Derives a matrix from secret bytes, in constant time.

use hadamix_gf256::Gf256;

use super::Layer;
use crate::Error;

impl Layer {
    /// Derives a matrix that is always involutory and MDS from uniformly random bytes, such as a
    /// KDF's output, in constant time. It has ShiftRows if it is below 16×16. Size 2 never
    /// reaches full diffusion, so only [`SecretMatrixAes::new_weak`](crate::SecretMatrixAes::new_weak) takes it.
    ///
    /// **This adds very little secrecy.** It picks, as good as evenly, among 254 matrices of
    /// size 2, 64,008 of size 4 (16 bits), 15,873,984 of size 8 (24 bits) and 3,809,756,160 of
    /// size 16 (32 bits). The key must be strong enough by itself.
    ///
    /// The matrix is Hadamard-Cauchy: row\[i\] = c / (p\[size\] + p\[i\]), where p is linear and
    /// one-to-one in the bits of its index, p\[1\] = 1, and c makes the row sum to 1. For
    /// k = 0, 1, ..., let w be little-endian 32-bit word k of `secret` and m = 2^(k+1); then
    /// p\[m\] is number ⌊w·(256 − m) / 2^32⌋, from 0, of the bytes that are not among p\[0..m\].
    pub fn from_secret(size: usize, secret: &[u8; 16]) -> Result<Self, Error> {
        let mut layer = Self::zero(size)?;
        let mut points = [0; 32];
        points[1] = 1;
        for (step, word) in secret.as_chunks().0[..size.ilog2() as usize]
            .iter()
            .enumerate()
        {
            let known = 2 << step;
            let rank = (u64::from(u32::from_le_bytes(*word)) * (256 - known as u64)) >> 32;
            let outside = nth_outside(&points[..known], rank as u32);
            for i in 0..known {
                points[known + i] = points[i] ^ outside;
            }
        }
        let mut sum = <Gf256>::ZERO;
        for (entry, &point) in layer.row.iter_mut().zip(&points[size..2 * size]) {
            *entry = <Gf256>::inv(Gf256(point)).0;
            sum += Gf256(*entry);
        }
        let scale = sum.inv();
        layer.row = layer.row.map(|entry| (Gf256(entry) * scale).0);
        layer.is_dense = true;
        Ok(layer)
    }
}

/// Byte number `rank` of those not in `taken`: the least x with x = rank + |{taken ≤ x}|.
fn nth_outside(taken: &[u8], rank: u32) -> u8 {
    let mut x = rank;
    for _ in taken {
        // The borrow of a subtraction compares without a branch.
        let at_most_x = taken
            .iter()
            .map(|&byte| u32::from(byte).wrapping_sub(x.wrapping_add(1)) >> 31);
        x = at_most_x.fold(rank, u32::wrapping_add);
    }
    x as u8
}
