//! The `table` back end: one lookup per byte gives the S-box and a column of the matrix together.
//! **Variable-time.**

use cipher::InOut;
use hadamix_gf256::{INV_SBOX, SBOX, lanes::shift_rows, tables::Tables, unroll};

use crate::{Block, Diffusion, Layer, keyed::Direction};

const fn tables<const N: usize>(layer: Layer, inverse: bool) -> Tables<N> {
    let layer = if inverse { layer.inverse() } else { layer };
    let (mut rows, mut at) = ([[0; N]; N], 0);
    while at < N * N {
        rows[at / N][at % N] = layer.entry(at / N, at % N);
        at += 1;
    }
    Tables::new(
        &hadamix_gf256::Matrix::from_rows(rows),
        if inverse { &INV_SBOX } else { &SBOX },
    )
}

/// The state is one little-endian integer for each column, which the compiler keeps in registers.
#[inline(always)]
pub(super) fn block<M: Diffusion<N>, const N: usize, const INVERSE: bool>(
    keyed: &Direction,
    mut block: InOut<'_, '_, Block>,
) {
    let tables = &const { tables::<N>(Layer::of::<M, N>(), INVERSE) };
    let (first, middle, last) = keyed.keys();
    let column = |bytes: &[u8], index: usize| Tables::<N>::word(&bytes.as_chunks().0[index]);
    let shifted = |state: &[u128; 8], at: usize| {
        let from = if M::SHIFT_ROWS {
            usize::from(shift_rows(INVERSE)[at])
        } else {
            at
        };
        (state[from / N] >> (8 * (from % N))) as u8
    };

    // One wide XOR, because four narrow ones lead LLVM to keep the state in a vector register.
    let whitened = u128::from_le_bytes((*block.get_in()).into()) ^ u128::from_le_bytes(*first);
    let mut state = [0; 8];
    unroll!(C in 16 / N => {
        state[C] = column(&whitened.to_le_bytes(), C);
    });
    for key in middle {
        let before = state;
        unroll!(C in 16 / N => {
            state[C] = tables.product(column(key, C), #[inline(always)] |i| shifted(&before, C * N + i));
        });
    }
    let sbox = if INVERSE { &INV_SBOX } else { &SBOX };
    let mut result = u128::from_le_bytes(*last);
    unroll!(I in 16 => {
        result ^= u128::from(sbox[usize::from(shifted(&state, I))]) << (8 * I);
    });
    *block.get_out() = result.to_le_bytes().into();
}
