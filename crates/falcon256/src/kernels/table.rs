//! The `table` back end, which is the method of FALCON's paper: F is eight lookups of a word each.
//! **Variable-time.**

use hadamix_gf256::{SBOX, named};
use hadamix_kernels::fixed::Tables;

use super::words::{ByWord, Words};
use crate::round::{State, WholePairs};

static TABLES: Tables<8> = Tables::new(&named::SCHEME2, &SBOX);

#[derive(Clone, Copy)]
pub(super) struct Lookups;

impl Words for Lookups {
    type Word = u64;

    #[inline(always)]
    fn splat(self, word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn xor(self, a: &u64, b: &u64) -> u64 {
        a ^ b
    }

    #[inline(always)]
    fn add(self, a: &u64, b: &u64) -> u64 {
        a.wrapping_add(*b)
    }

    #[inline(always)]
    fn sub(self, a: &u64, b: &u64) -> u64 {
        a.wrapping_sub(*b)
    }

    #[inline(always)]
    fn rotate_left(self, a: &u64, count: u32) -> u64 {
        a.rotate_left(count)
    }

    #[inline(always)]
    fn f(self, a: &u64) -> u64 {
        TABLES.product(0, |i| (a >> (8 * i)) as u8) as u64
    }
}

impl WholePairs for ByWord<Lookups> {
    const BYTES: usize = 32;

    #[inline(always)]
    fn bytes(self, pair: &[u64; 2]) -> [u8; 16] {
        (u128::from(pair[0]) | u128::from(pair[1]) << 64).to_le_bytes()
    }

    #[inline(always)]
    fn load(self, block: &[u8]) -> State<Self> {
        let word = |i: usize| u64::from_le_bytes(block.as_chunks().0[i]);
        [[word(0), word(2)], [word(1), word(3)]]
    }

    #[inline(always)]
    fn store(self, state: State<Self>, block: &mut [u8]) {
        for (i, word) in block[..32].as_chunks_mut().0.iter_mut().enumerate() {
            *word = state[i % 2][i / 2].to_le_bytes();
        }
    }
}
