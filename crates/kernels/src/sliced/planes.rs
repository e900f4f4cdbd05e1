//! A batch in bit planes.
//!
//! The long functions run `apart`, so that every matrix shares one copy of each.

use core::array::from_fn;

use cipher::InOutBuf;
use hadamix_gf256::lanes::{Lanes, patterns::shift_rows};

use super::{Sliced, State};
use crate::batch::Batches;
use crate::portable::{BitPlanes, Planes, transpose_bits};

/// The 64 bit planes of a word, which `of_block` gives for each of 64 blocks.
#[inline(always)]
pub fn gather_word(of_block: impl Fn(usize) -> u64) -> [u64; 64] {
    let mut planes = from_fn(of_block);
    transpose_bits(&mut planes);
    planes
}

/// Writes bit planes as little-endian word number `word` of each of 64 blocks. With `add_input`,
/// the input is added.
#[inline]
pub fn scatter_word(
    planes: &mut [u64; 64],
    word: usize,
    add_input: bool,
    blocks: &mut InOutBuf<'_, '_, u8>,
) {
    BitPlanes.apart(move || {
        transpose_bits(planes);
        let words_per_block = blocks.len() / (64 * 8);
        if add_input {
            let input = blocks.get_in().as_chunks().0[word..]
                .iter()
                .step_by(words_per_block);
            for (sum, bytes) in planes.iter_mut().zip(input) {
                *sum ^= u64::from_le_bytes(*bytes);
            }
        }
        let output = blocks.get_out().as_chunks_mut().0[word..]
            .iter_mut()
            .step_by(words_per_block);
        for (bytes, value) in output.zip(planes) {
            *bytes = value.to_le_bytes();
        }
    });
}

/// Transposes in the little-endian blocks that `block` gives, plus `key`.
#[inline(always)]
fn gather(block: impl Fn(usize) -> u128, key: &[u8; 16], state: &mut [Planes; 16]) {
    for (half, values) in state.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let planes =
            gather_word(|i| ((block(i) ^ u128::from_le_bytes(*key)) >> (64 * half)) as u64);
        *values = from_fn(|byte| Planes(planes.as_chunks().0[byte]));
    }
}

impl Sliced for BitPlanes {
    const BLOCKS: usize = 64;
    const UNROLLS: bool = false;

    type Key = [u8; 16];

    #[inline]
    fn spread_key(self, _: bool, key: &[u8; 16], offset: &[u8; 16]) -> [u8; 16] {
        from_fn(|i| key[i] ^ offset[i])
    }

    #[inline(always)]
    fn key_byte(self, key: &[u8; 16], index: usize) -> Planes {
        self.splat(key[index])
    }

    #[inline]
    fn slice(
        self,
        batches: &Batches<'_, '_>,
        index: usize,
        key: &[u8; 16],
        state: &mut State<Self>,
    ) {
        BitPlanes.apart(move || {
            let blocks = &batches.input(index * 16 * 64).as_chunks().0[..64];
            gather(|i| u128::from_le_bytes(blocks[i]), key, state);
        });
    }

    #[inline]
    fn counters(self, first: u128, key: &[u8; 16], state: &mut State<Self>) {
        BitPlanes.apart(move || {
            gather(|i| first.wrapping_add(i as u128).swap_bytes(), key, state);
        });
    }

    #[inline]
    fn sub_sliced<const INVERSE: bool, const SHIFT: bool>(
        self,
        from: &State<Self>,
        _: &[u8; 16],
        to: &mut State<Self>,
    ) {
        for (i, (value, &source)) in to.iter_mut().zip(shift_rows(INVERSE)).enumerate() {
            *value = from[if SHIFT { usize::from(source) } else { i }];
        }
        Planes::substitute(INVERSE, to);
    }

    #[inline]
    fn unslice(self, state: &mut State<Self>, _: bool, _: usize, batches: &mut Batches<'_, '_>) {
        let (add_input, mut blocks) = (batches.counter().is_some(), batches.next(16 * 64));
        BitPlanes.apart(move || {
            for (half, bytes) in state.as_chunks::<8>().0.iter().enumerate() {
                let planes = &mut from_fn(|bit| bytes[bit / 8].0[bit % 8]);
                scatter_word(planes, half, add_input, &mut blocks);
            }
        });
    }
}
