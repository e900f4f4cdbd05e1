//! Batches in vector registers, each of which holds the same word of many blocks.

use core::convert::identity;

use hadamix_gf256::{
    lanes::{Packed, Products, Vector, WholeBlocks},
    unroll,
};
use hadamix_kernels::batch::{Batches, CounterBlock, sixteen};

use super::{
    columns::InColumns,
    words::{ByWord, InRegisters, Words},
};
use crate::{round, schedule::Schedule};

/// A batch of 16 registers as four groups, each with the even pair and the odd pair of its blocks.
type Groups<R> = [[[R; 2]; 2]; 4];

#[inline(always)]
pub(super) fn run<L: Vector, const INVERSE: bool>(
    lanes: L,
    schedule: &Schedule,
    batches: &mut Batches<'_, '_>,
) {
    let (words, zero) = (InRegisters(lanes), lanes.splat(0));
    while batches.bytes() > 0 {
        let counter = if INVERSE { None } else { batches.counter() };
        let group = [[zero, zero], [zero, zero]];
        let mut groups = [group, group, group, group];
        match counter {
            Some(first) => count(words, first, &mut groups),
            None => slice(zero, batches, &mut groups),
        }
        if L::Products::IS_INSTRUCTION {
            round::run::<_, INVERSE, 4>(ByWord(words), schedule.keys(), &mut groups);
        } else {
            let pair = [zero, zero, zero, zero, zero, zero, zero, zero];
            let mut states = [[pair, pair]];
            unroll!(I in 16 => { states[0][I / 8][I % 8] = groups[I % 4][I / 8][I / 4 % 2] });
            round::run::<_, INVERSE, 1>(InColumns(lanes), schedule.keys(), &mut states);
            unroll!(I in 16 => { groups[I % 4][I / 8][I / 4 % 2] = states[0][I / 8][I % 8] });
        }
        unslice(&groups, batches);
    }
}

#[inline(always)]
fn slice<R: Packed>(zero: R, batches: &Batches<'_, '_>, groups: &mut Groups<R>) {
    let mut blocks = sixteen(zero);
    batches.load(0, &mut blocks);
    unroll!(GROUP in 4 => {
        let [even0, odd0] = blocks[4 * GROUP].unzip_words(blocks[4 * GROUP + 1]);
        let [even1, odd1] = blocks[4 * GROUP + 2].unzip_words(blocks[4 * GROUP + 3]);
        groups[GROUP] = [even0.unzip_words(even1), odd0.unzip_words(odd1)];
    });
}

/// As [`slice()`], on counters. They differ only in word 3, which is big-endian.
#[inline(always)]
fn count<L: WholeBlocks>(
    words: InRegisters<L>,
    first: CounterBlock<'_>,
    groups: &mut Groups<L::Bytes>,
) {
    const NUMBERS: &[u8; 64] = &{
        let (mut numbers, mut word) = ([0; 64], 0);
        while word < 8 {
            numbers[8 * word] = word as u8;
            word += 1;
        }
        numbers
    };
    let [w0, w1, w2] = [
        words.splat(first.word(0)),
        words.splat(first.word(1)),
        words.splat(first.word(2)),
    ];
    let low = words.splat(first.value as u64).add_words(w0.load(NUMBERS));
    unroll!(GROUP in 4 => {
        let low = low.add_words(words.splat((GROUP * L::Bytes::BYTES / 8) as u64));
        groups[GROUP] = [[w0, w2], [w1, low.exchange(7)]];
    });
}

#[inline(always)]
fn unslice<R: Packed>(groups: &Groups<R>, batches: &mut Batches<'_, '_>) {
    let mut blocks = sixteen(groups[0][0][0]);
    unroll!(GROUP in 4 => {
        let [[w0, w2], [w1, w3]] = groups[GROUP];
        let ([even0, even1], [odd0, odd1]) = (w0.zip_words(w2), w1.zip_words(w3));
        [blocks[4 * GROUP], blocks[4 * GROUP + 1]] = even0.zip_words(odd0);
        [blocks[4 * GROUP + 2], blocks[4 * GROUP + 3]] = even1.zip_words(odd1);
    });
    batches.store_next(&mut blocks, identity, identity);
}
