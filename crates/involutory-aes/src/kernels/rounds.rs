//! The sequence of rounds, on each layout of the state.

use core::convert::identity;

use cipher::{Array, InOut, InOutBuf};
use hadamix_gf256::{
    diagonals::sub_and_shift,
    lanes::{Lanes, Packed, Products, Sliced, shift_rows},
    unroll,
};

use super::mix::Mix;
use crate::{Block, key_expansion::RoundKeys, keyed::Direction};

/// A batch, with value i holding byte i of every block: ShiftRows only renames values, and the
/// matrix needs no shuffle.
#[inline(always)]
pub(super) fn sliced<L: Sliced, X: Mix<N>, const N: usize>(
    lanes: L,
    inverse: bool,
    keyed: &Direction,
    mut blocks: InOutBuf<'_, '_, Block>,
) {
    let (first, middle, last) = keyed.keys();
    let factors = X::prepare(lanes, &keyed.factors);
    let shift = X::shift_rows(keyed);

    let (first, last) = (lanes.spread_key(first), lanes.spread_key(last));
    let mut spread = [first; 13];
    for (spread, key) in spread.iter_mut().zip(middle) {
        *spread = lanes.spread_key(key);
    }

    let mut state = lanes.slice(Array::slice_as_flattened(blocks.get_in()));
    add_sliced_key(lanes, &mut state, &first, 0);
    for key in &spread[..middle.len()] {
        state = sub_and_shift_sliced(lanes, inverse, shift, &state);
        let columns = state.as_chunks_mut::<N>().0;
        let mut mix = identity(
            #[inline(always)]
            |index: usize| {
                columns[index] = X::sliced(lanes, &factors, inverse, columns[index]);
                add_sliced_key(lanes, &mut columns[index], key, N * index);
            },
        );
        // Registers cannot be indexed. Bit planes are in memory anyway, and a loop is less code.
        if const { matches!(L::PRODUCTS, Products::Doubling) } {
            (0..16 / N).for_each(mix);
        } else {
            unroll!(INDEX in 16 / N => { mix(INDEX) });
        }
    }
    state = sub_and_shift_sliced(lanes, inverse, shift, &state);
    add_sliced_key(lanes, &mut state, &last, 0);
    lanes.unslice(
        state,
        middle.len() + 1,
        Array::slice_as_flattened_mut(blocks.get_out()),
    );
}

#[inline(always)]
fn sub_and_shift_sliced<L: Sliced>(
    lanes: L,
    inverse: bool,
    shift: bool,
    state: &[L::Bytes; 16],
) -> [L::Bytes; 16] {
    let mut shifted = *state;
    if shift {
        unroll!(I in 16 => {
            shifted[I] = state[usize::from(shift_rows(inverse)[I])];
        });
    }
    lanes.sub_sliced(inverse, &shifted)
}

#[inline(always)]
fn add_sliced_key<L: Sliced, const N: usize>(
    lanes: L,
    values: &mut [L::Bytes; N],
    key: &L::Key,
    offset: usize,
) {
    for (i, value) in values.iter_mut().enumerate() {
        *value = *value ^ lanes.key_byte(key, offset + i);
    }
}

/// One block in one value.
#[inline(always)]
pub(super) fn packed<L: Lanes<Bytes: Packed>, X: Mix<N>, const N: usize>(
    lanes: L,
    inverse: bool,
    keyed: &Direction,
    mut block: InOut<'_, '_, Block>,
) {
    let (first, middle, last) = keyed.keys();
    let factors = X::prepare(lanes, &keyed.row);
    let shift = X::shift_rows(keyed);
    let zero = lanes.splat(0);

    let mut state = zero.load_fresh(block.get_in()) ^ zero.load(first);
    for key in middle {
        state = X::packed_round(lanes, &factors, inverse, shift, state, zero.load(key));
    }
    (sub_and_shift(lanes, inverse, shift, state) ^ zero.load(last)).store(block.get_out());
}

/// The round keys of the equivalent inverse cipher: reversed, the inner ones through the matrix.
#[inline(always)]
pub(super) fn reverse_keys<L: Lanes<Bytes: Packed>, X: Mix<N>, const N: usize>(
    lanes: L,
    encrypt: &Direction,
    keys: &mut RoundKeys,
) {
    let (first, middle, last) = encrypt.keys();
    let factors = X::prepare(lanes, &encrypt.row);
    let zero = lanes.splat(0);

    keys[0] = *last;
    for (reversed, key) in keys[1..].iter_mut().zip(middle.iter().rev()) {
        X::packed(lanes, &factors, true, zero.load(key), zero).store(reversed);
    }
    keys[middle.len() + 1] = *first;
}
