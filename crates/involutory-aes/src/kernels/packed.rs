//! The rounds on whole blocks, one in each run of 16 bytes.

use cipher::InOutBuf;
use hadamix_gf256::lanes::{Packed, WholeBlocks};

use super::mix::{Mix, shifts_rows};
use crate::schedule::Schedule;

#[inline(always)]
pub(super) fn run<L: WholeBlocks, X: Mix<N>, const N: usize>(
    lanes: L,
    schedule: &Schedule,
    blocks: &mut InOutBuf<'_, '_, u8>,
) {
    let factors = X::prepare(lanes, &schedule.row);
    let (inverse, shift) = (schedule.inverse, shifts_rows::<X, N>(schedule));
    with_rounds(
        lanes,
        schedule,
        blocks,
        #[inline(always)]
        |x, key| X::packed_round(lanes, &factors, inverse, shift, x, key),
        #[inline(always)]
        |x, key| lanes.substitute(inverse, shift, x, key),
    );
}

/// The first round key, those of the rounds with a matrix, and the last, as these lanes add them.
#[inline(always)]
pub(super) fn keys<L: WholeBlocks>(schedule: &Schedule) -> (&[u8; 16], &[[u8; 16]], &[u8; 16]) {
    let (first, middle, last) = schedule.keys();
    match L::FOLDS_KEYS == L::folds_key(schedule.inverse) {
        true => (first, middle, last),
        false => (first, &schedule.unfolded.get()[..middle.len()], last),
    }
}

/// Call this before the keys are folded. It keeps a copy of them if these lanes will need one.
#[inline(always)]
pub(super) fn keep_unfolded_keys<L: WholeBlocks>(schedule: &mut Schedule) {
    if L::FOLDS_KEYS != L::folds_key(schedule.inverse) {
        schedule.unfolded.set(&schedule.keys);
    }
}

/// One value at a time. The values do not depend on each other, so the CPU overlaps them. Each round
/// takes a value and its key.
#[inline(always)]
pub(super) fn with_rounds<L: WholeBlocks>(
    lanes: L,
    schedule: &Schedule,
    blocks: &mut InOutBuf<'_, '_, u8>,
    round: impl Fn(L::Bytes, L::Bytes) -> L::Bytes,
    last_round: impl Fn(L::Bytes, L::Bytes) -> L::Bytes,
) {
    let ((first, middle, last), zero) = (keys::<L>(schedule), lanes.splat(0));
    let (mut blocks, mut at) = (blocks.reborrow(), 0);
    while at < blocks.len() {
        let mut state = zero.load_fresh(&blocks.get_in()[at..]) ^ zero.broadcast(first);
        for key in middle {
            state = round(state, zero.broadcast(key));
        }
        last_round(state, zero.broadcast(last)).store(&mut blocks.get_out()[at..]);
        at += L::Bytes::BYTES;
    }
}

/// Multiplies the keys of the rounds that have a matrix by its inverse. A value holds one block.
#[inline(always)]
pub(super) fn unmix_keys<L: WholeBlocks, X: Mix<N>, const N: usize>(
    lanes: L,
    schedule: &mut Schedule,
) {
    let factors = X::prepare(lanes, &schedule.row);
    keep_unfolded_keys::<L>(schedule);
    for key in schedule.middle_keys_mut() {
        X::unmix(lanes, &factors, lanes.splat(0).broadcast(key)).store(key);
    }
}
