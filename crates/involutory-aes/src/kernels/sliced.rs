//! The rounds on batches, with value i holding byte i of every block.
//!
//! Only the rounds that have a matrix are compiled for each one. The way in, the last round and the
//! way out are compiled once for a back end.

use core::hint::black_box;

use hadamix_gf256::{
    lanes::{Products, Vector},
    unroll,
};
use hadamix_kernels::{
    batch::{Batches, sixteen},
    sliced::{Sliced, State},
};

use super::{
    halves,
    mix::{Mix, Secret, shifts_rows},
};
use crate::schedule::Schedule;

/// A round is one long chain that ends in every value, so a batch alone leaves the CPU waiting. Batches
/// therefore run in groups of this many, each of whose steps can overlap with that of the batch before.
const GROUP: usize = 4;

/// The same for batches that [stay in registers](stays_in_registers). Four would be a little slower.
const GROUP_IN_REGISTERS: usize = 2;

/// Whether a batch goes through all its rounds in registers, before the next one starts. Otherwise the
/// batches of a group take turns with each round.
const fn stays_in_registers<L: Sliced>() -> bool {
    L::Products::IS_INSTRUCTION && L::BLOCKS == 64
}

#[inline(always)]
fn blank<L: Sliced>(lanes: L) -> State<L> {
    sixteen(lanes.splat(0))
}

/// What the shared part of the kernel needs of a matrix.
pub(super) struct Matrix<'a, L: Sliced> {
    pub(super) shift_rows: bool,
    pub(super) key_offset: &'a [u8; 16],
    pub(super) rounds: &'a Rounds<'a, L>,
    pub(super) half_rounds: Option<&'a HalfRounds<'a, L>>,
}

/// Room for the batches that run together. An empty place costs nothing, whereas clearing one would slow
/// a short message down.
pub(super) type Group<L> = [Option<State<L>>];

/// Runs the rounds that have a matrix, with these keys, on some batches.
type Rounds<'a, L> = dyn Fn(&[<L as Sliced>::Key], &mut Group<L>) + 'a;

/// The same on one batch that is at most half full: see [`halves`].
pub(super) type HalfRounds<'a, L> = dyn Fn(&mut State<L>) + 'a;

#[inline(always)]
pub(super) fn run_on_vectors<V: Vector, X: Mix<N>, const N: usize>(
    lanes: V,
    schedule: &Schedule,
    batches: &mut Batches<'_, '_>,
) {
    let half_rounds;
    let mut if_any: Option<&HalfRounds<'_, V>> = None;
    if const { halves::exists::<V>(N) && !matches!(X::SHIFT_ROWS, Some(false)) }
        && shifts_rows::<X, N>(schedule)
    {
        half_rounds = |state: &mut State<V>| {
            lanes.apart(
                #[inline(always)]
                move || {
                    let factors = X::prepare(lanes, &schedule.factors);
                    halves::rounds::<V, N>(
                        lanes,
                        schedule,
                        state,
                        #[inline(always)]
                        |from, to| X::sliced(lanes, &factors, schedule.inverse, from, to),
                    );
                },
            );
        };
        if_any = Some(&half_rounds);
    }
    run::<V, X, N>(lanes, schedule, if_any, batches);
}

#[inline(always)]
pub(super) fn run<L: Sliced, X: Mix<N>, const N: usize>(
    lanes: L,
    schedule: &Schedule,
    half_rounds: Option<&HalfRounds<'_, L>>,
    batches: &mut Batches<'_, '_>,
) {
    let matrix = Matrix {
        shift_rows: shifts_rows::<X, N>(schedule),
        key_offset: X::key_offset::<L>(schedule.inverse),
        rounds: &|keys, states| {
            lanes.apart(
                #[inline(always)]
                move || {
                    let (factors, inverse) =
                        (X::prepare(lanes, &schedule.factors), schedule.inverse);
                    rounds::<L, X, N>(
                        lanes,
                        inverse,
                        schedule.shift_rows,
                        keys,
                        states,
                        #[inline(always)]
                        |from, to| X::sliced(lanes, &factors, inverse, from, to),
                    );
                },
            );
        },
        half_rounds,
    };
    with_room(lanes, schedule, &matrix, batches);
}

/// Makes room for the batches that run together.
#[inline(always)]
pub(super) fn with_room<L: Sliced>(
    lanes: L,
    schedule: &Schedule,
    matrix: &Matrix<'_, L>,
    batches: &mut Batches<'_, '_>,
) {
    lanes.apart(
        #[inline(always)]
        move || {
            let (mut one, mut pair, mut group);
            // Bit planes have enough to do side by side in one batch.
            let states: &mut Group<L> = if const { !L::Products::IS_VECTOR } {
                one = [None];
                &mut one
            } else if const { stays_in_registers::<L>() } {
                pair = [None; GROUP_IN_REGISTERS];
                &mut pair
            } else {
                group = [None; GROUP];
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
    states: &mut Group<L>,
    batches: &mut Batches<'_, '_>,
) {
    let (inverse, batch_bytes) = (schedule.inverse, 16 * L::BLOCKS);
    let (first, middle, last) = schedule.keys();
    let (mut keys, offset) = ([L::Key::default(); 14], *matrix.key_offset);
    let (keys, after_them) = keys.split_at_mut(middle.len());
    for (spread, key) in keys.iter_mut().zip(middle) {
        *spread = lanes.spread_key(inverse, key, &offset);
    }
    // Beside the others, this one stays in memory, from where its bytes are loaded for free.
    after_them[0] = lanes.spread_key(inverse, last, &[0; 16]);
    let last = &after_them[0];
    let mut scratch = blank(lanes);

    while batches.bytes() > 0 {
        let count = states.len().min(batches.bytes().div_ceil(batch_bytes));
        let (states, counter) = (&mut states[..count], batches.counter());
        for (i, place) in states.iter_mut().enumerate() {
            // Bit planes never fit in registers, so a second copy of them would only take stack.
            let mut in_registers;
            let state = if const { L::Products::IS_VECTOR } {
                in_registers = blank(lanes);
                &mut in_registers
            } else {
                place.get_or_insert_with(|| blank(lanes))
            };
            match counter {
                Some(counter) => {
                    lanes.counters(
                        counter.value.wrapping_add((i * L::BLOCKS) as u128),
                        first,
                        state,
                    );
                }
                None => lanes.slice(batches, i, first, state),
            }
            if const { L::Products::IS_VECTOR } {
                // Moving the array as a whole would copy it through memory.
                let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = *state;
                *place = Some([a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]);
            }
        }
        let ends_in_half = batches.bytes() <= count * batch_bytes - batch_bytes / 2;
        if const { stays_in_registers::<L>() }
            && ends_in_half
            && let Some(half_rounds) = matrix.half_rounds
            && let [full @ .., Some(half)] = states
        {
            (matrix.rounds)(keys, full);
            half_rounds(half);
        } else {
            (matrix.rounds)(keys, states);
        }
        for state in states.iter().flatten() {
            let shift = matrix.shift_rows;
            substitute::<L, Secret, 4>(lanes, inverse, shift, state, last, &mut scratch);
            add_key(lanes, last, 0, &mut scratch);
            lanes.unslice(&mut scratch, inverse, middle.len() + 1, batches);
        }
    }
}

/// The rounds that have a matrix. `column` is the product with one column, and `shift` is read only if `X`
/// does not know.
#[inline(always)]
pub(super) fn rounds<L: Sliced, X: Mix<N>, const N: usize>(
    lanes: L,
    inverse: bool,
    shift: bool,
    keys: &[L::Key],
    states: &mut Group<L>,
    column: impl Fn(&[L::Bytes; N], &mut [L::Bytes; N]),
) {
    // LLVM aligns the stack for local variables, but not for the registers that it spills. Those could
    // then lie across cache lines, and be up to a third slower in some runs of a program.
    if const { align_of::<L::Bytes>() > 16 } {
        let local = lanes.splat(0);
        black_box(&local);
    }
    let mut scratch = blank(lanes);
    if const { stays_in_registers::<L>() } {
        for stored in states.iter_mut().flatten() {
            let mut state = blank(lanes);
            unroll!(I in 16 => { state[I] = stored[I] });
            for key in keys {
                substitute::<L, X, N>(lanes, inverse, shift, &state, key, &mut scratch);
                mix(lanes, &column, &scratch, key, &mut state);
            }
            unroll!(I in 16 => { stored[I] = state[I] });
        }
    } else {
        for key in keys {
            for state in states.iter_mut().flatten() {
                substitute::<L, X, N>(lanes, inverse, shift, state, key, &mut scratch);
                mix(lanes, &column, &scratch, key, state);
            }
        }
    }
}

/// The S-box and ShiftRows. `shift` is read only if `X` does not know.
#[inline(always)]
pub(super) fn substitute<L: Sliced, X: Mix<N>, const N: usize>(
    lanes: L,
    inverse: bool,
    shift: bool,
    from: &State<L>,
    key: &L::Key,
    to: &mut State<L>,
) {
    if const { matches!(X::SHIFT_ROWS, Some(true)) } || const { X::SHIFT_ROWS.is_none() } && shift {
        match inverse {
            true => lanes.sub_sliced::<true, true>(from, key, to),
            false => lanes.sub_sliced::<false, true>(from, key, to),
        }
    } else {
        match inverse {
            true => lanes.sub_sliced::<true, false>(from, key, to),
            false => lanes.sub_sliced::<false, false>(from, key, to),
        }
    }
}

/// The matrix on every column, and the key.
#[inline(always)]
fn mix<L: Sliced, const N: usize>(
    lanes: L,
    product: &impl Fn(&[L::Bytes; N], &mut [L::Bytes; N]),
    from: &State<L>,
    key: &L::Key,
    to: &mut State<L>,
) {
    let (from, to) = (from.as_chunks::<N>().0, to.as_chunks_mut::<N>().0);
    if L::UNROLLS {
        unroll!(COLUMN in 16 / N, at most 8 => {
            product(&from[COLUMN], &mut to[COLUMN]);
            add_key(lanes, key, N * COLUMN, &mut to[COLUMN]);
        });
    } else {
        for column in 0..16 / N {
            product(&from[column], &mut to[column]);
            add_key(lanes, key, N * column, &mut to[column]);
        }
    }
}

/// Adds the key from byte `offset` on, unless the S-box has done so.
#[inline(always)]
fn add_key<L: Sliced, const N: usize>(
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
