//! A batch in vector registers.

use core::hint::black_box;

use hadamix_gf256::{
    lanes::{
        Packed, Register, Vector,
        patterns::{shift_rows, shift_rows_times},
        substitute_by_shuffles,
    },
    tabulate, unroll,
};

use super::{Sliced, State};
use crate::batch::Batches;

/// Each byte of a round key four times, as [`Register::fill`] takes it.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
#[allow(unreachable_pub, reason = "it is reached as `Sliced::Key`")]
pub struct SpreadKey([[u8; 4]; 16]);

#[inline(always)]
fn spread<R: Register>(key: R) -> SpreadKey {
    const QUADS: &[u8; 64] = &tabulate!(64, 0, |i| i as u8 / 4);
    let mut spread = SpreadKey([[0; 4]; 16]);
    let bytes = spread.0.as_flattened_mut();
    unroll!(PART in 64 / R::BYTES, at most 4 => {
        key.lookup(key.load(&QUADS[PART * R::BYTES..])).store(&mut bytes[PART * R::BYTES..]);
    });
    spread
}

impl<V: Vector> Sliced for V {
    const BLOCKS: usize = V::Bytes::BYTES;
    const UNROLLS: bool = V::HAS_AES;

    type Key = SpreadKey;

    #[inline(always)]
    fn spread_key(self, inverse: bool, key: &[u8; 16], offset: &[u8; 16]) -> SpreadKey {
        let left_out = self.splat(if inverse { 0 } else { V::SBOX_OFFSET });
        spread(left_out.broadcast(key) ^ (left_out.broadcast(offset) ^ left_out))
    }

    #[inline(always)]
    fn key_byte(self, key: &SpreadKey, index: usize) -> V::Bytes {
        self.splat(0).fill(&key.0[index])
    }

    #[inline(always)]
    fn slice(self, batches: &Batches<'_, '_>, index: usize, key: &[u8; 16], state: &mut State<V>) {
        let key = self.splat(0).broadcast(key);
        batches.load(index, state);
        unroll!(I in 16 => { state[I] = state[I] ^ key });
        transpose(self, state);
    }

    /// Counters differ in their last byte, and otherwise at most by one carry out of it.
    #[inline(always)]
    fn counters(self, first: u128, key: &[u8; 16], state: &mut State<V>) {
        // Which block each lane holds, after `slice`.
        let numbers: &[u8; 64] =
            &const { tabulate!(64, 0, |i| (i % 16 * (Self::BLOCKS / 16) + i / 16) as u8) };
        let zero = self.splat(0);
        let last_bytes = zero.load(numbers).add_bytes(self.splat(first as u8));
        let [first, last] = [
            first >> 8,
            first.wrapping_add(Self::BLOCKS as u128 - 1) >> 8,
        ];
        // Filling a register from memory is free. Left to itself, the optimiser would shuffle each byte
        // out of the register that it came from.
        let upper = &spread(zero.broadcast(&(last << 8).to_be_bytes()) ^ zero.broadcast(key));
        let upper = black_box(upper);
        unroll!(I in 16 => { state[I] = self.key_byte(upper, I) });
        state[15] = state[15] ^ last_bytes;
        if first != last {
            let before_carry = last_bytes.top_bits();
            let changes = &spread(zero.broadcast(&((first ^ last) << 8).to_be_bytes()));
            let changes = black_box(changes);
            for (i, value) in state[..15].iter_mut().enumerate() {
                *value = *value ^ (before_carry & self.key_byte(changes, i));
            }
        }
    }

    #[inline(always)]
    fn sub_sliced<const INVERSE: bool, const SHIFT: bool>(
        self,
        from: &State<V>,
        key: &SpreadKey,
        to: &mut State<V>,
    ) {
        if V::HAS_AES {
            self.once_in_debug(
                #[inline(always)]
                move || {
                    unroll!(STEP in 16 => {
                        // Without ShiftRows the two directions load the same values. In the same order,
                        // LLVM would move all those loads in front of the branch, and spill them.
                        let i = if INVERSE && !SHIFT { 15 - STEP } else { STEP };
                        let x = from[const { order::<INVERSE, SHIFT>()[if INVERSE && !SHIFT { 15 - STEP } else { STEP }] as usize }];
                        to[i] = self.bare_sbox(INVERSE, x, self.key_byte(key, i));
                    });
                },
            );
        } else {
            sub_in_a_loop(self, INVERSE, order::<INVERSE, SHIFT>(), from, to);
        }
    }

    #[inline(always)]
    fn unslice(
        self,
        state: &mut State<V>,
        inverse: bool,
        rounds: usize,
        batches: &mut Batches<'_, '_>,
    ) {
        // The ShiftRows in an AES instruction has only reordered the lanes. After the transposition
        // that is an order of registers, which costs nothing to undo.
        let shifts = if inverse { 3 * rounds } else { rounds };
        // ShiftRows moves register i by 4·(i mod 4) places each time.
        let step = if V::FOLDS_KEYS { 4 * shifts } else { 0 };
        transpose(self, state);
        batches.store_next(
            state,
            #[inline(always)]
            |i| i + i % 4 * step,
            #[inline(always)]
            |i| i + i % 4 * 3 * step,
        );
    }
}

/// Where each value of a round comes from.
#[inline(always)]
const fn order<const INVERSE: bool, const SHIFT: bool>() -> &'static [u8; 16] {
    if SHIFT {
        shift_rows(INVERSE)
    } else {
        shift_rows_times(0)
    }
}

/// An S-box of many instructions is compiled once for all the kernels.
#[inline(always)]
fn sub_in_a_loop<V: Vector>(
    lanes: V,
    inverse: bool,
    order: &[u8; 16],
    from: &State<V>,
    to: &mut State<V>,
) {
    lanes.apart(
        #[inline(always)]
        move || {
            let mut i = 0;
            while i < 16 {
                let pair = [
                    from[order[i] as usize % 16],
                    from[order[i + 1] as usize % 16],
                ];
                [to[i], to[i + 1]] = substitute_by_shuffles(inverse, pair);
                i += 2;
            }
        },
    );
}

/// Transposes 16×16 bytes in each run.
#[inline(always)]
fn transpose<V: Vector>(lanes: V, state: &mut State<V>) {
    rotate_indices(lanes, state);
    rotate_indices(lanes, state);
    rotate_indices(lanes, state);
    rotate_indices(lanes, state);
}

/// Number the bytes of a run by their register and then their place. This rotates the bits of that
/// number left by one.
#[inline(always)]
pub fn rotate_indices<V: Vector, const N: usize>(lanes: V, registers: &mut [V::Bytes; N]) {
    lanes.once_in_debug(
        #[inline(always)]
        move || {
            let before = *registers;
            unroll!(I in N / 2, at most 8 => {
                [registers[2 * I], registers[2 * I + 1]] = before[I].interleave(before[I + N / 2]);
            });
        },
    );
}
