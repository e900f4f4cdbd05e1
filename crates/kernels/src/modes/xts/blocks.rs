//! XTS on whole blocks. A block goes through the cipher with its tweak added before and after.
//!
//! A tweak is a little-endian polynomial modulo x^128 + x^7 + x^2 + x + 1, and each is the one before
//! it times x. To double them one by one would be a long chain. So a batch keeps its tweaks in
//! registers, and multiplies each by x^8, x^16 or x^32 for the next batch, which is a shift by bytes.

use core::hint::black_box;

use cipher::InOutBuf;
use hadamix_gf256::{
    lanes::{Carryless, CarrylessJob, CarrylessPlatform},
    tabulate, unroll,
};

use crate::modes::registers::{Aes, Batch, REGISTERS, batch_of, load_some, store_some};

/// x^128, reduced.
const OVERFLOW: u64 = 0x87;

/// The blocks in the largest batch.
const ROOM: usize = match CarrylessPlatform::WIDEST {
    0 => REGISTERS,
    widest => REGISTERS * widest,
};

/// The tweak of the next block.
#[inline]
pub(super) fn double(tweak: u128) -> u128 {
    // Hidden, so that the optimiser cannot make a branch of it.
    let overflows = black_box(((tweak >> 127) as u64).wrapping_neg());
    tweak << 1 ^ u128::from(overflows & OVERFLOW)
}

/// What is done with a block and its tweak.
pub(super) trait Step: Copy {
    /// Whether it needs [`Carryless::HAS_INSTRUCTIONS`].
    const NEEDS_INSTRUCTIONS: bool;

    /// Takes `USED` registers to which their tweaks have been added. It must call `between` with each
    /// number below 4.
    fn apply<L: Carryless, const USED: usize>(
        self,
        lanes: L,
        state: &mut Batch<L>,
        tweaks: &Batch<L>,
        between: impl FnMut(usize),
    );
}

/// All of XTS, with standard AES on the CPU's instructions.
impl<const INVERSE: bool> Step for Aes<'_, INVERSE> {
    const NEEDS_INSTRUCTIONS: bool = true;

    #[inline(always)]
    fn apply<L: Carryless, const USED: usize>(
        self,
        lanes: L,
        state: &mut Batch<L>,
        tweaks: &Batch<L>,
        between: impl FnMut(usize),
    ) {
        let (first, last) = (lanes.broadcast(self.first), self.last_key(lanes));
        unroll!(I in USED, at most 8 => { state[I] = state[I] ^ first });
        self.inner_rounds::<L, USED>(lanes, state, between);
        unroll!(I in USED, at most 8 => { state[I] = self.last_round(lanes, state[I], last ^ tweaks[I]) });
    }
}

/// Nothing but the sum with the tweak. Any other cipher runs between two such passes.
#[derive(Clone, Copy)]
pub(super) struct AddTweaks;

impl Step for AddTweaks {
    const NEEDS_INSTRUCTIONS: bool = false;

    #[inline(always)]
    fn apply<L: Carryless, const USED: usize>(
        self,
        _: L,
        _: &mut Batch<L>,
        _: &Batch<L>,
        mut between: impl FnMut(usize),
    ) {
        unroll!(STEP in 4 => { between(STEP) });
    }
}

/// Runs `step` on whole blocks, and moves `tweak` on to that of the block after them.
pub(super) struct Blocks<'a, S> {
    pub(super) step: S,
    pub(super) tweak: &'a mut u128,
    pub(super) data: InOutBuf<'a, 'a, u8>,
}

impl<S: Step> CarrylessJob for &mut Blocks<'_, S> {
    #[inline(always)]
    fn run<L: Carryless>(self, lanes: L) {
        if const { L::HAS_INSTRUCTIONS || !S::NEEDS_INSTRUCTIONS } {
            let first = lanes.number(*self.tweak);
            *self.tweak = run(lanes, self.step, first, self.data.reborrow());
        } else {
            unreachable!("this back end has no AES instructions");
        }
    }
}

#[inline(always)]
fn run<L: Carryless>(
    lanes: L,
    step: impl Step,
    first: L::Blocks,
    mut data: InOutBuf<'_, '_, u8>,
) -> u128 {
    let mut tweaks = first_tweaks(lanes, first);

    // Whole batches. Each step between the rounds moves two registers of tweaks on to the next batch.
    while data.len() >= REGISTERS * L::BYTES {
        let (mut batch, rest) = data.split_at(REGISTERS * L::BYTES);
        let (mut state, current) = (tweaks, tweaks);
        unroll!(I in 8 => { state[I] = state[I] ^ lanes.load(&batch.get_in()[I * L::BYTES..]) });
        step.apply::<L, REGISTERS>(
            lanes,
            &mut state,
            &current,
            #[inline(always)]
            |i| unroll!(J in 2, at most 4 => { tweaks[2 * i + J] = shift(lanes, tweaks[2 * i + J], L::BLOCKS) }),
        );
        unroll!(I in 8 => { lanes.store(state[I], &mut batch.get_out()[I * L::BYTES..]) });
        data = rest;
    }

    // The rest, a register at a time. These do not depend on each other, so the CPU overlaps them.
    let mut stored = [[0; 16]; ROOM];
    unroll!(I in 8 => { lanes.store(tweaks[I], stored[I * L::BLOCKS..].as_flattened_mut()) });
    let next = u128::from_le_bytes(stored[data.len() / 16]);
    for at in (0..data.len() / 16).step_by(L::BLOCKS) {
        let (bytes, tweaks) = (
            data.len().min(L::BYTES),
            lanes.load(stored[at..].as_flattened()),
        );
        let (mut piece, rest) = data.split_at(bytes);
        let mut state = batch_of(load_some(lanes, piece.get_in()) ^ tweaks);
        step.apply::<L, 1>(lanes, &mut state, &batch_of(tweaks), |_| ());
        store_some(lanes, state[0], piece.get_out());
        data = rest;
    }
    next
}

/// The tweaks of a batch. The first eight take multiplications, and the others are shifts of those.
#[inline(always)]
fn first_tweaks<L: Carryless>(lanes: L, first: L::Blocks) -> Batch<L> {
    // Block i has x^i in both of its halves.
    const POWERS: &[u8; 128] = &tabulate!(128, 0, |i| if i % 8 == 0 { 1 << (i / 16) } else { 0 });
    let mut tweaks = batch_of(first);
    for i in 0..8 / L::BLOCKS {
        let powers = lanes.load(&POWERS[i * L::BYTES..]);
        let low = lanes.multiply_low(tweaks[i], powers);
        let high = lanes.multiply_high(tweaks[i], powers);
        let overflow = lanes.multiply_low_by(lanes.swap_halves(high), OVERFLOW);
        tweaks[i] = low ^ lanes.shift_bytes(high, 8) ^ overflow;
    }
    unroll!(I in 8 => {
        if const { I * L::BLOCKS >= 8 } {
            tweaks[I] = shift(lanes, tweaks[I % (8 / L::BLOCKS)], I * L::BLOCKS / 8);
        }
    });
    tweaks
}

/// The product with x^(8 × `bytes`), for up to 8 bytes.
#[inline(always)]
fn shift<L: Carryless>(lanes: L, x: L::Blocks, bytes: usize) -> L::Blocks {
    let overflow = lanes.shift_bytes(x, bytes as isize - 16);
    lanes.shift_bytes(x, bytes as isize) ^ lanes.multiply_low_by(overflow, OVERFLOW)
}
