//! The rounds on batches, with value i holding byte i of every block.
//!
//! Only the rounds that have a matrix are compiled for each one. The way in, the last round and the
//! way out are compiled once for a back end.

use hadamix_gf256::{lanes::Products, unroll};
use hadamix_kernels::{
    batch::Batches,
    sliced::{Sliced, State},
};

use super::mix::{Mix, Secret, shifts_rows};
use crate::schedule::Schedule;

/// A round is one long chain that ends in every value, so a batch alone leaves the CPU waiting. The
/// rounds of this many batches take turns.
const GROUP: usize = 4;

/// Whether batches run alone. With GFNI a batch stays in registers from round to round, and bit planes
/// have enough to do side by side.
const fn runs_alone<L: Sliced>() -> bool {
    L::Products::IS_INSTRUCTION || !L::Products::IS_VECTOR
}

/// Written out, like the copies of a batch: a build for size would keep a loop, and the batch in memory.
#[inline(always)]
fn blank<L: Sliced>(lanes: L) -> State<L> {
    let x = lanes.splat(0);
    [x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x]
}

/// What the shared part of the kernel needs of a matrix.
pub(super) struct Matrix<'a, L: Sliced> {
    pub(super) shift_rows: bool,
    /// See [`Mix::TAKES_MAPPED`].
    pub(super) takes_mapped: bool,
    pub(super) key_offset: &'a [u8; 16],
    pub(super) rounds: &'a Rounds<'a, L>,
}

/// Runs the rounds that have a matrix, with these keys, on some batches.
type Rounds<'a, L> = dyn Fn(&[<L as Sliced>::Key], &mut [State<L>]) + 'a;

#[inline(always)]
pub(super) fn run<L: Sliced, X: Mix<N>, const N: usize>(
    lanes: L,
    schedule: &Schedule,
    batches: &mut Batches<'_>,
) {
    let matrix = Matrix {
        shift_rows: shifts_rows::<X, N>(schedule),
        takes_mapped: X::TAKES_MAPPED,
        key_offset: X::key_offset::<L>(schedule.inverse),
        rounds: &|keys, states| rounds::<L, X, N>(lanes, schedule, keys, states),
    };
    with_room(lanes, schedule, &matrix, batches);
}

/// Makes room for the batches that run together.
#[inline(always)]
pub(super) fn with_room<L: Sliced>(
    lanes: L,
    schedule: &Schedule,
    matrix: &Matrix<'_, L>,
    batches: &mut Batches<'_>,
) {
    lanes.apart(
        #[inline(always)]
        move || {
            let blank = blank(lanes);
            let (mut one, mut group);
            let states: &mut [State<L>] =
                if const { runs_alone::<L>() } || batches.bytes() == 16 * L::BLOCKS {
                    one = [blank];
                    &mut one
                } else {
                    group = [blank; GROUP];
                    &mut group
                };
            in_and_out(lanes, schedule, matrix, states, batches);
        },
    );
}

#[inline(always)]
fn in_and_out<L: Sliced>(
    lanes: L,
    schedule: &Schedule,
    matrix: &Matrix<'_, L>,
    states: &mut [State<L>],
    batches: &mut Batches<'_>,
) {
    let (inverse, batch_bytes) = (schedule.inverse, 16 * L::BLOCKS);
    let (first, middle, last) = schedule.keys();
    let mapped = inverse && matrix.takes_mapped;
    let mut keys = [L::Key::default(); 13];
    let keys = &mut keys[..middle.len()];
    for (spread, key) in keys.iter_mut().zip(middle) {
        *spread = if const { L::KEEPS_MAPPED } && mapped {
            lanes.spread_mapped_key(key)
        } else {
            lanes.spread_key(inverse, key, matrix.key_offset)
        };
    }
    let last = lanes.spread_key(inverse, last, &[0; 16]);
    let mut scratch = blank(lanes);

    while batches.bytes() > 0 {
        let count = states.len().min(batches.bytes() / batch_bytes);
        let (states, counter) = (&mut states[..count], batches.counter());
        for (i, state) in states.iter_mut().enumerate() {
            match counter {
                Some(counter) => {
                    lanes.counters(
                        counter.value.wrapping_add((i * L::BLOCKS) as u128),
                        first,
                        state,
                    );
                }
                None => lanes.slice(batches.input(i, batch_bytes), first, mapped, state),
            }
        }
        (matrix.rounds)(keys, states);
        for state in states {
            let shift = matrix.shift_rows;
            if const { L::KEEPS_MAPPED } && mapped {
                match shift {
                    true => lanes.sub_mapped::<true>(true, state, &mut scratch),
                    false => lanes.sub_mapped::<false>(true, state, &mut scratch),
                }
            } else {
                substitute::<L, Secret, 4>(lanes, inverse, shift, state, &last, &mut scratch);
            }
            add_key(lanes, &last, 0, &mut scratch);
            let blocks = batches.next(batch_bytes);
            lanes.unslice(
                &mut scratch,
                inverse,
                middle.len() + 1,
                counter.is_some(),
                blocks,
            );
        }
    }
}

/// The rounds that have a matrix.
#[inline(always)]
fn rounds<L: Sliced, X: Mix<N>, const N: usize>(
    lanes: L,
    schedule: &Schedule,
    keys: &[L::Key],
    states: &mut [State<L>],
) {
    lanes.apart(
        #[inline(always)]
        move || {
            let factors = X::prepare(lanes, &schedule.factors);
            let (inverse, shift) = (schedule.inverse, schedule.shift_rows);
            let mut scratch = blank(lanes);
            if L::Products::IS_INSTRUCTION {
                let (stored, mut state) = (&mut states[0], blank(lanes));
                unroll!(I in 16 => { state[I] = stored[I] });
                for key in keys {
                    substitute::<L, X, N>(lanes, inverse, shift, &state, key, &mut scratch);
                    mix::<L, X, N>(lanes, &factors, inverse, &scratch, key, &mut state);
                }
                unroll!(I in 16 => { stored[I] = state[I] });
            } else {
                for key in keys {
                    for state in &mut *states {
                        substitute::<L, X, N>(lanes, inverse, shift, state, key, &mut scratch);
                        mix::<L, X, N>(lanes, &factors, inverse, &scratch, key, state);
                    }
                }
            }
        },
    );
}

/// The S-box and ShiftRows. `shift` is read only if `X` does not know.
#[inline(always)]
fn substitute<L: Sliced, X: Mix<N>, const N: usize>(
    lanes: L,
    inverse: bool,
    shift: bool,
    from: &State<L>,
    key: &L::Key,
    to: &mut State<L>,
) {
    if const { matches!(X::SHIFT_ROWS, Some(true)) } || const { X::SHIFT_ROWS.is_none() } && shift {
        match inverse {
            true if const { L::KEEPS_MAPPED && X::TAKES_MAPPED } => {
                lanes.sub_mapped::<true>(false, from, to)
            }
            true => lanes.sub_sliced::<true, true>(from, key, to),
            false => lanes.sub_sliced::<false, true>(from, key, to),
        }
    } else {
        match inverse {
            true if const { L::KEEPS_MAPPED && X::TAKES_MAPPED } => {
                lanes.sub_mapped::<false>(false, from, to)
            }
            true => lanes.sub_sliced::<true, false>(from, key, to),
            false => lanes.sub_sliced::<false, false>(from, key, to),
        }
    }
}

/// The matrix on every column, and the key.
#[inline(always)]
fn mix<L: Sliced, X: Mix<N>, const N: usize>(
    lanes: L,
    factors: &X::Factors<L>,
    inverse: bool,
    from: &State<L>,
    key: &L::Key,
    to: &mut State<L>,
) {
    let (from, to) = (from.as_chunks::<N>().0, to.as_chunks_mut::<N>().0);
    if L::UNROLLS {
        unroll!(COLUMN in 16 / N, at most 8 => {
            X::sliced(lanes, factors, inverse, &from[COLUMN], &mut to[COLUMN]);
            add_key(lanes, key, N * COLUMN, &mut to[COLUMN]);
        });
    } else {
        for column in 0..16 / N {
            X::sliced(lanes, factors, inverse, &from[column], &mut to[column]);
            add_key(lanes, key, N * column, &mut to[column]);
        }
    }
}

/// Adds the key from byte `offset` on, unless the S-box has done so.
#[inline(always)]
pub(super) fn add_key<L: Sliced, const N: usize>(
    lanes: L,
    key: &L::Key,
    offset: usize,
    values: &mut [L::Bytes; N],
) {
    if const { !L::Products::IS_VECTOR } {
        add_key_in_a_loop(lanes, key, offset, values);
    } else if const { !L::FOLDS_KEYS } {
        unroll!(I in N => { values[I] = values[I] ^ lanes.key_byte(key, offset + I) });
    }
}

/// In bit planes that is much code, so it is compiled once.
#[inline(never)]
fn add_key_in_a_loop<L: Sliced>(lanes: L, key: &L::Key, offset: usize, values: &mut [L::Bytes]) {
    for (i, value) in values.iter_mut().enumerate() {
        *value = *value ^ lanes.key_byte(key, (offset + i) % 16);
    }
}
