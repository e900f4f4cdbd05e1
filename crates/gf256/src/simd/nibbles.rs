//! Field arithmetic without GFNI: the S-box from the last AES round, and products from two
//! lookups in registers, one for each half of the byte.

use super::{AesRound, Register, Vector};
use crate::{
    lanes::{Lanes, Products, scale_by_doubling, shift_rows},
    multiply::{multiples, peasant},
};

/// A register whose existence also proves the AES instructions.
pub(super) trait AesRegister: Register {
    fn aes_round(self, round: AesRound, key: Self) -> Self;
}

/// For each factor, its products with the 16 low nibbles and with the 16 high ones.
const TABLES: [[[u8; 16]; 2]; 256] = {
    let (mut tables, mut factor) = ([[[0; 16]; 2]; 256], 0);
    while factor < 256 {
        tables[factor] = [
            multiples(factor as u8),
            multiples(peasant(factor as u8, 16)),
        ];
        factor += 1;
    }
    tables
};

/// For each bit, 0xff at the nibbles that have it.
const HAS_BIT: [[u8; 16]; 4] = {
    let (mut masks, mut at) = ([[0; 16]; 4], 0);
    while at < 64 {
        masks[at / 16][at % 16] = crate::field::bit_mask(at as u8, at as u32 / 16);
        at += 1;
    }
    masks
};

#[derive(Clone, Copy)]
pub(super) struct Nibbles<R>(pub(super) R);

impl<R: AesRegister> Lanes for Nibbles<R> {
    type Bytes = R;
    type Secret = [R; 2];

    const PRODUCTS: Products = Products::Lookup;

    #[inline(always)]
    fn splat(self, byte: u8) -> R {
        self.0.fill(byte)
    }

    #[inline(always)]
    fn sub_bytes(self, inverse: bool, x: R) -> R {
        self.sub_unordered(inverse, x).shuffle(shift_rows(!inverse))
    }

    #[inline(always)]
    fn double(self, x: R) -> R {
        x.add_bytes(x) ^ (x.top_bits() & self.splat(0x1b))
    }

    #[inline(always)]
    fn scale(self, factor: u8, x: R) -> R {
        if factor < 4 {
            return scale_by_doubling(self, factor, x);
        }
        let [low, high] = &const { &TABLES }[usize::from(factor)];
        self.scale_secret(&[x.broadcast(low), x.broadcast(high)], x)
    }

    #[inline(always)]
    fn secret(self, factor: u8) -> [R; 2] {
        let mut multiple = self.splat(factor);
        let mut tables = [self.splat(0); 2];
        for bit in 0..8 {
            tables[bit / 4] = tables[bit / 4] ^ (multiple & multiple.broadcast(&HAS_BIT[bit % 4]));
            multiple = self.double(multiple);
        }
        tables
    }

    #[inline(always)]
    fn scale_secret(self, [low, high]: &[R; 2], x: R) -> R {
        low.lookup(x & self.splat(0x0f)) ^ high.lookup(x.high_nibbles())
    }
}

impl<R: AesRegister> Vector for Nibbles<R> {
    const SUB_SHIFTS_ROWS: bool = true;
    const WIDE_AES: bool = false;

    #[inline(always)]
    fn aes_round(self, round: AesRound, x: R, key: R) -> R {
        x.aes_round(round, key)
    }
}
