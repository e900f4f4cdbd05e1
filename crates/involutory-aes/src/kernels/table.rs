//! The `table` back end: one lookup per byte gives the S-box and a column of the matrix together.
//! **Variable-time.**

use cipher::InOutBuf;
use hadamix_gf256::{INV_SBOX, Matrix, SBOX, lanes::patterns::shift_rows, unroll};
use hadamix_kernels::fixed::{Fixed, Tables};

use crate::schedule::Schedule;

const fn tables<M: Fixed<N>, const N: usize>(inverse: bool) -> Tables<N> {
    let matrix = match M::CIRCULANT {
        true => Matrix::circulant(M::ROW),
        false => Matrix::hadamard(M::ROW),
    };
    Tables::new(&matrix, if inverse { &INV_SBOX } else { &SBOX })
}

/// One block, with the matrix of each direction.
#[inline(always)]
pub(super) fn block<Forward: Fixed<N>, Inverse: Fixed<N>, const N: usize>(
    schedule: &Schedule,
    shift: bool,
    block: InOutBuf<'_, '_, u8>,
) {
    if schedule.inverse {
        rounds::<Inverse, N, true>(schedule, shift, block);
    } else {
        rounds::<Forward, N, false>(schedule, shift, block);
    }
}

/// The state is one little-endian integer for each column, which the compiler keeps in registers.
#[inline(always)]
fn rounds<M: Fixed<N>, const N: usize, const INVERSE: bool>(
    schedule: &Schedule,
    shift: bool,
    mut block: InOutBuf<'_, '_, u8>,
) {
    let tables = &const { tables::<M, N>(INVERSE) };
    let (first, middle, last) = schedule.keys();
    let column = |bytes: &[u8], index: usize| Tables::<N>::word(&bytes.as_chunks().0[index]);
    let shifted = |state: &[u128; 8], at: usize| {
        let from = if shift {
            usize::from(shift_rows(INVERSE)[at])
        } else {
            at
        };
        (state[from / N] >> (8 * (from % N))) as u8
    };

    // One wide XOR, because four narrow ones lead LLVM to keep the state in a vector register.
    let whitened =
        u128::from_le_bytes(block.get_in().as_chunks().0[0]) ^ u128::from_le_bytes(*first);
    let mut state = [0; 8];
    unroll!(C in 16 / N, at most 8 => {
        state[C] = column(&whitened.to_le_bytes(), C);
    });
    for key in middle {
        let before = state;
        unroll!(C in 16 / N, at most 8 => {
            state[C] = tables.product(column(key, C), #[inline(always)] |i| shifted(&before, C * N + i));
        });
    }
    let sbox = if INVERSE { &INV_SBOX } else { &SBOX };
    let mut result = u128::from_le_bytes(*last);
    unroll!(I in 16 => {
        result ^= u128::from(sbox[usize::from(shifted(&state, I))]) << (8 * I);
    });
    block.get_out().copy_from_slice(&result.to_le_bytes());
}
