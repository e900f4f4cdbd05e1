//! Batches in vector registers, each of which holds the same word of many blocks.

use cipher::InOutBuf;
use hadamix_gf256::{
    lanes::{Packed, Products, Vector, WholeBlocks},
    unroll,
};
use hadamix_kernels::batch::{Batches, CounterBlock};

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
    batches: &mut Batches<'_>,
) {
    let (words, zero) = (InRegisters(lanes), lanes.splat(0));
    while batches.bytes() > 0 {
        let counter = if INVERSE { None } else { batches.counter() };
        let blocks = batches.next(16 * L::Bytes::BYTES);
        assert!(blocks.len() == 16 * L::Bytes::BYTES);
        let group = [[zero, zero], [zero, zero]];
        let mut groups = [group, group, group, group];
        match counter {
            Some(first) => count(words, first, &mut groups),
            None => slice(zero, blocks.get_in(), &mut groups),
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
        unslice(&groups, counter.is_some(), blocks);
    }
}

#[inline(always)]
fn slice<R: Packed>(zero: R, blocks: &[u8], groups: &mut Groups<R>) {
    unroll!(GROUP in 4 => {
        let (blocks, width) = (&blocks[4 * GROUP * R::BYTES..], R::BYTES);
        let [even0, odd0] = zero.load(blocks).unzip_words(zero.load(&blocks[width..]));
        let [even1, odd1] = zero.load(&blocks[2 * width..]).unzip_words(zero.load(&blocks[3 * width..]));
        groups[GROUP] = [even0.unzip_words(even1), odd0.unzip_words(odd1)];
    });
}

/// As [`slice`], on counters. They differ only in word 3, which is big-endian.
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

/// With `add_input`, the output is the sum of the batch and the input.
#[inline(always)]
fn unslice<R: Packed>(groups: &Groups<R>, add_input: bool, mut blocks: InOutBuf<'_, '_, u8>) {
    unroll!(GROUP in 4 => {
        let [[w0, w2], [w1, w3]] = groups[GROUP];
        let ([even0, even1], [odd0, odd1]) = (w0.zip_words(w2), w1.zip_words(w3));
        let ([a, b], [c, d]) = (even0.zip_words(odd0), even1.zip_words(odd1));
        let (mut values, start) = ([a, b, c, d], 4 * GROUP * R::BYTES);
        if add_input {
            let input = &blocks.get_in()[start..];
            unroll!(I in 4 => { values[I] = values[I] ^ a.load(&input[I * R::BYTES..]) });
        }
        let output = &mut blocks.get_out()[start..];
        unroll!(I in 4 => { values[I].store(&mut output[I * R::BYTES..]) });
    });
}
