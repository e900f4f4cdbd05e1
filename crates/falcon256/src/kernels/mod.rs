//! Runs the rounds in the layout that suits each back end.

mod packed;
mod planes;
mod sliced;
#[cfg(feature = "table")]
mod table;

use cipher::{Array, InOut, InOutBuf};
use hadamix_gf256::{
    diagonals::Diagonals,
    named,
    portable::Swar,
    simd::{Job, Platform, Vector},
};

use crate::{
    Block,
    key::Parameters,
    keyed::Schedule,
    round::{self, RoundKeys, SinglePairs},
};
use packed::InOneValue;

/// The matrix of F.
const MATRIX: Diagonals<8> = Diagonals {
    row: named::SCHEME2.rows()[0],
    circulant: false,
};

// These are not generic, so that each kernel is compiled once, and not into every mode.

pub(crate) fn expand_key(platform: Platform, parameters: Parameters<'_>, keys: &mut RoundKeys) {
    platform.run(OnOneBlock(Expansion(parameters, keys)));
}

pub(crate) fn encrypt_one(schedule: &Schedule, block: InOut<'_, '_, Block>) {
    schedule
        .platform
        .run(OnOneBlock(One::<false>(schedule, block)));
}

pub(crate) fn decrypt_one(schedule: &Schedule, block: InOut<'_, '_, Block>) {
    schedule
        .platform
        .run(OnOneBlock(One::<true>(schedule, block)));
}

pub(crate) fn encrypt_batch(schedule: &Schedule, blocks: InOutBuf<'_, '_, Block>) {
    schedule.platform.run(Batch::<false>(schedule, blocks));
}

pub(crate) fn decrypt_batch(schedule: &Schedule, blocks: InOutBuf<'_, '_, Block>) {
    schedule.platform.run(Batch::<true>(schedule, blocks));
}

#[inline(always)]
pub(crate) fn one_inline<V: Vector, const INVERSE: bool>(
    lanes: V,
    schedule: &Schedule,
    block: InOut<'_, '_, Block>,
) {
    One::<INVERSE>(schedule, block).run(InOneValue(lanes));
}

/// Work on the pairs of a single block.
trait Work {
    fn run<P: SinglePairs>(self, pairs: P);
}

struct OnOneBlock<W>(W);

impl<W: Work> Job for OnOneBlock<W> {
    type Output = ();

    #[inline(always)]
    fn vector<Wide: Vector, Narrow: Vector>(self, _: Wide, narrow: Narrow) {
        self.0.run(InOneValue(narrow));
    }

    #[inline(never)]
    fn portable(self) {
        self.0.run(InOneValue(Swar));
    }

    #[cfg(feature = "table")]
    #[inline(never)]
    fn table(self) {
        self.0.run(sliced::ByWord(table::Lookups));
    }
}

struct Expansion<'a>(Parameters<'a>, &'a mut RoundKeys);

impl Work for Expansion<'_> {
    #[inline(always)]
    fn run<P: SinglePairs>(self, pairs: P) {
        round::expand_key(pairs, self.0, self.1);
    }
}

struct One<'a, const INVERSE: bool>(&'a Schedule, InOut<'a, 'a, Block>);

impl<const INVERSE: bool> Work for One<'_, INVERSE> {
    #[inline(always)]
    fn run<P: SinglePairs>(mut self, pairs: P) {
        let mut states = [pairs.load(self.1.get_in().as_ref())];
        round::run(pairs, INVERSE, self.0.keys(), &mut states);
        pairs.store(states[0], self.1.get_out().as_mut());
    }
}

struct Batch<'a, const INVERSE: bool>(&'a Schedule, InOutBuf<'a, 'a, Block>);

impl<const INVERSE: bool> Job for Batch<'_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn vector<Wide: Vector, Narrow: Vector>(mut self, wide: Wide, _: Narrow) {
        let mut states = sliced::slice(wide, Array::slice_as_flattened(self.1.get_in()));
        round::run(
            sliced::ByWord(sliced::InRegisters(wide)),
            INVERSE,
            self.0.keys(),
            &mut states,
        );
        sliced::unslice(states, Array::slice_as_flattened_mut(self.1.get_out()));
    }

    #[inline(never)]
    fn portable(mut self) {
        let mut states = [planes::slice(Array::slice_as_flattened(self.1.get_in()))];
        round::run(
            sliced::ByWord(planes::InPlanes),
            INVERSE,
            self.0.keys(),
            &mut states,
        );
        planes::unslice(&states[0], Array::slice_as_flattened_mut(self.1.get_out()));
    }
}
