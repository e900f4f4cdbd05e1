//! The rounds that have a matrix, on a batch that is at most half full.
//!
//! A batch of 64 blocks is large beside a network packet, whose end would pay for all of it. But a round
//! with ShiftRows and a matrix of up to 8×8 treats the two halves of a block alike. So byte i and byte
//! i + 8 can share a register, in even and odd lanes, and eight registers do the work of sixteen.

use core::hint::black_box;

use hadamix_gf256::{
    lanes::{
        Packed, Products, Register, Vector,
        patterns::{Pattern, shift_rows, shift_rows_times},
    },
    tabulate, unroll,
};
use hadamix_kernels::{batch::sixteen, sliced::State};

use crate::schedule::Schedule;

/// The S-box instruction also does ShiftRows on the lanes, which keeps even lanes even, but parts the
/// two bytes of a block. For each number of those shifts modulo 4, this shuffle exchanges the two.
const PARTNERS: &[Pattern; 4] = &tabulate!(4, [0; 16], |shifts| {
    tabulate!(16, 0, |lane| shift_rows_times(4 - shifts)
        [shift_rows_times(shifts)[lane] as usize ^ 1])
});

/// Likewise, the shuffles that take the first and the second half of each block out of a shared register.
/// They leave the lanes in the order that the rounds would have given to a register of their own.
const SEPARATE: &[[Pattern; 2]; 4] = &tabulate!(4, [[0; 16]; 2], |shifts| {
    tabulate!(2, [0; 16], |half| tabulate!(16, 0, |lane| {
        let block = shift_rows_times(shifts)[lane] as usize % 8;
        shift_rows_times(4 - shifts)[2 * block + half]
    }))
});

/// For each shared register, its two bytes of a round key, twice. It lies within one cache line.
#[repr(align(64))]
struct SharedKey([[u8; 4]; 16]);

/// The places of those bytes in the round key.
const KEY_BYTES: &[u8; 64] = &tabulate!(64, 0, |i| (i / 4 % 8 + i % 2 * 8) as u8);

/// Whether there is such a kernel for these lanes and a matrix of this size. Smaller batches waste too
/// little to be worth the code.
pub(super) const fn exists<V: Vector>(size: usize) -> bool {
    V::Products::IS_INSTRUCTION && V::Bytes::BYTES == 64 && size <= 8
}

/// The batch has its blocks in the first eight lanes of each run. `column` is the product with one
/// column.
#[inline(always)]
pub(super) fn rounds<V: Vector, const N: usize>(
    lanes: V,
    schedule: &Schedule,
    state: &mut State<V>,
    column: impl Fn(&[V::Bytes; N], &mut [V::Bytes; N]),
) {
    let (keys, zero) = (schedule.keys().1, lanes.splat(0));
    let (mut shared, mut substituted) = (sixteen(zero), sixteen(zero));
    unroll!(I in 8 => { shared[I] = state[I].interleave(state[I + 8])[0] });
    let (mut shifts, shifts_in_round) = (0, if schedule.inverse { 3 } else { 1 });
    for key in keys {
        let mut spread = SharedKey([[0; 4]; 16]);
        let bytes = zero.broadcast(key).lookup(zero.load(KEY_BYTES));
        bytes.store(spread.0.as_flattened_mut());
        // From memory, a register is filled for free.
        let (key, partners) = (black_box(&spread), &PARTNERS[shifts % 4]);
        match schedule.inverse {
            true => substitute::<V, true>(lanes, &shared, partners, key, &mut substituted),
            false => substitute::<V, false>(lanes, &shared, partners, key, &mut substituted),
        }
        let (from, to) = (
            substituted.as_chunks::<N>().0,
            shared.as_chunks_mut::<N>().0,
        );
        unroll!(COLUMN in 8 / N, at most 4 => { column(&from[COLUMN], &mut to[COLUMN]) });
        shifts += shifts_in_round;
    }
    let [first, second] = &SEPARATE[shifts % 4];
    unroll!(I in 8 => { (state[I], state[I + 8]) = (shared[I].shuffle(first), shared[I].shuffle(second)) });
}

/// ShiftRows, the S-box and the key. A byte that comes from the other half of the block changes lanes
/// with its partner.
#[inline(always)]
fn substitute<V: Vector, const INVERSE: bool>(
    lanes: V,
    from: &State<V>,
    partners: &Pattern,
    key: &SharedKey,
    to: &mut State<V>,
) {
    unroll!(I in 8 => {
        let source = const { shift_rows(INVERSE)[I] as usize };
        let x = if source < 8 { from[source % 8] } else { from[source % 8].shuffle(partners) };
        to[I] = lanes.bare_sbox(INVERSE, x, x.fill(&key.0[I]));
    });
}
