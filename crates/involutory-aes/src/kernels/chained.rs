//! Encryption of one block with GFNI, in a form that is short enough to be inlined into a mode.
//!
//! In CBC and its kin each block waits for the one before it. A call to a kernel would put two trips
//! through memory into that chain, which is a fifth of its time. This kernel reads its matrix at run time,
//! so one copy in a mode serves every cipher.

use cipher::InOutBuf;
use hadamix_gf256::{
    AFFINE_CONSTANT,
    lanes::{
        Packed, Vector,
        patterns::{Pattern, shift_rows_times},
    },
    tabulate, unroll,
};
use hadamix_kernels::fixed;

use super::{mix::Mix, packed};
use crate::schedule::Schedule;

/// A public Hadamard matrix, with its place in a round.
pub(crate) struct Diagonals {
    /// The first row, padded with zeros.
    row: [u8; 16],
    size: usize,
    /// One half of [`fixed::DIAGONALS`].
    patterns: &'static [Pattern; 16],
    shift_rows: bool,
}

/// Without ShiftRows and with it, the shuffles after which pattern k has the effect of pattern k xor 1,
/// and of pattern k xor 2.
const NEIGHBOURS: &[[Pattern; 2]; 2] = &tabulate!(2, [[0; 16]; 2], |shifts| {
    tabulate!(2, [0; 16], |bit| tabulate!(16, 0, |i| {
        shift_rows_times(shifts)[shift_rows_times(4 - shifts)[i] as usize ^ (1 << bit)]
    }))
});

impl Diagonals {
    /// There are none for a secret matrix, whose entries must not be the indices of a table.
    pub(super) const fn of<X: Mix<N>, const N: usize>() -> Option<Self> {
        match (X::PUBLIC_ROW, X::SHIFT_ROWS) {
            (Some(row), Some(shift)) => Some(Self {
                row,
                size: N,
                patterns: &fixed::DIAGONALS[shift as usize],
                shift_rows: shift,
            }),
            _ => None,
        }
    }

    /// Encrypts one block. The lanes have 16 bytes.
    #[inline(always)]
    pub(crate) fn encrypt<V: Vector>(
        &self,
        lanes: V,
        schedule: &Schedule,
        mut block: InOutBuf<'_, '_, u8>,
    ) {
        let ((first, middle, last), zero) = (packed::keys::<V>(schedule), lanes.splat(0));
        let state = zero.load(block.get_in()) ^ zero.broadcast(first);
        let state = match self.size {
            ..=4 => self.rounds::<V, 4>(lanes, state, middle),
            8 => self.rounds::<V, 8>(lanes, state, middle),
            _ => self.largest_rounds(lanes, state, middle),
        };
        lanes
            .substitute(false, self.shift_rows, state, zero.broadcast(last))
            .store(block.get_out());
    }

    #[inline(always)]
    fn rounds<V: Vector, const N: usize>(
        &self,
        lanes: V,
        mut state: V::Bytes,
        keys: &[[u8; 16]],
    ) -> V::Bytes {
        let row = self
            .row
            .first_chunk::<N>()
            .expect("a row has up to 16 entries");
        for key in keys {
            state = fixed::sum_scaled_sboxes(
                lanes,
                row,
                state,
                state.broadcast(key),
                #[inline(always)]
                |k, term| term.shuffle(&self.patterns[k]),
            );
        }
        state
    }

    /// The rounds of a 16×16 matrix, whose time the number of instructions decides. Two shuffles before the
    /// S-boxes let three diagonals out of every four be summed first, and share the shuffle after them.
    #[inline(always)]
    fn largest_rounds<V: Vector>(&self, lanes: V, mut x: V::Bytes, keys: &[[u8; 16]]) -> V::Bytes {
        let (row, patterns) = (&self.row, self.patterns);
        let neighbours = &NEIGHBOURS[usize::from(self.shift_rows)];
        for key in keys {
            let [second, third] = [x.shuffle(&neighbours[0]), x.shuffle(&neighbours[1])];
            let mut terms = [x, x, x, x, x, x, x, x];
            unroll!(I in 4 => {
                let sum = lanes.xor3(
                    lanes.sub_scaled(row[4 * I], x),
                    lanes.sub_scaled(row[4 * I + 1], second),
                    lanes.sub_scaled(row[4 * I + 2], third),
                );
                terms[I] = sum.shuffle(&patterns[4 * I]);
            });
            unroll!(I in 4 => {
                terms[4 + I] = lanes.sub_scaled(row[4 * I + 3], x).shuffle(&patterns[4 * I + 3]);
            });
            // The constants of the 16 S-boxes cancel, so the key brings the one that is due.
            let key = x.broadcast(key) ^ lanes.splat(AFFINE_CONSTANT);
            x = fixed::sum_terms::<V, 8>(
                lanes,
                key,
                #[inline(always)]
                |k| terms[k],
            );
        }
        x
    }
}
