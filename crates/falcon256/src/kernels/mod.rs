//! Runs the rounds in the layout that suits each back end.

mod columns;
mod packed;
mod planes;
mod sliced;
#[cfg(feature = "table")]
mod table;
mod words;

use cipher::InOutBuf;
use hadamix_gf256::lanes::{Job, Platform, Vector};
use hadamix_kernels::{batch::Batches, portable::Swar};

use crate::{
    key::Parameters,
    round::{self, RoundKeys, WholePairs},
    schedule::Schedule,
};
use packed::InOneValue;

// These are not generic, so that each kernel is compiled once, and not into every mode.

pub(crate) fn expand_key(platform: Platform, parameters: Parameters<'_>, keys: &mut RoundKeys) {
    platform.run_narrow(OnWholeBlocks(Expansion(&parameters, keys)));
}

/// One block, or any number that fills pairs of the widest registers.
pub(crate) fn packed(schedule: &Schedule, inverse: bool, blocks: &mut InOutBuf<'_, '_, u8>) {
    let is_one = blocks.len() == 32;
    let keyed = (schedule, inverse);
    let job = OnWholeBlocks(Blocks(&keyed, blocks));
    match is_one {
        true => schedule.platform.run_narrow(job),
        false => schedule.platform.run(job),
    }
}

pub(crate) fn batches(schedule: &Schedule, inverse: bool, batches: &mut Batches<'_, '_>) {
    match inverse {
        true => schedule.platform.run(InBatches::<true>(schedule, batches)),
        false => schedule.platform.run(InBatches::<false>(schedule, batches)),
    }
}

#[inline(always)]
pub(crate) fn packed_inline<V: Vector>(
    lanes: V,
    schedule: &Schedule,
    inverse: bool,
    blocks: &mut InOutBuf<'_, '_, u8>,
) {
    Blocks(&(schedule, inverse), blocks).run(InOneValue(lanes));
}

/// Work on pairs that are loaded as whole blocks.
trait PairWork {
    fn run<P: WholePairs>(self, pairs: P);
}

struct OnWholeBlocks<W>(W);

impl<W: PairWork> Job for OnWholeBlocks<W> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        self.0.run(InOneValue(lanes));
    }

    #[inline(never)]
    fn portable(self) {
        self.0.run(InOneValue(Swar));
    }

    #[cfg(feature = "table")]
    #[inline(never)]
    fn table(self) {
        self.0.run(words::ByWord(table::Lookups));
    }
}

struct Expansion<'a>(&'a Parameters<'a>, &'a mut RoundKeys);

impl PairWork for Expansion<'_> {
    #[inline(always)]
    fn run<P: WholePairs>(self, pairs: P) {
        round::expand_key(pairs, *self.0, self.1);
    }
}

/// The flag says whether to decrypt.
struct Blocks<'a, 'b, 'c>(&'a (&'a Schedule, bool), &'a mut InOutBuf<'b, 'c, u8>);

impl PairWork for Blocks<'_, '_, '_> {
    #[inline(always)]
    fn run<P: WholePairs>(self, pairs: P) {
        let Self(&(schedule, inverse), blocks) = self;
        let (mut blocks, mut at) = (blocks.reborrow(), 0);
        while at < blocks.len() {
            let mut states = [pairs.load(&blocks.get_in()[at..])];
            match inverse {
                true => round::run::<P, true, 1>(pairs, schedule.keys(), &mut states),
                false => round::run::<P, false, 1>(pairs, schedule.keys(), &mut states),
            }
            pairs.store(states[0], &mut blocks.get_out()[at..]);
            at += P::BYTES;
        }
    }
}

struct InBatches<'a, 'b, 'c, const INVERSE: bool>(&'a Schedule, &'a mut Batches<'b, 'c>);

impl<const INVERSE: bool> Job for InBatches<'_, '_, '_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        sliced::run::<V, INVERSE>(lanes, self.0, self.1);
    }

    #[inline(never)]
    fn portable(self) {
        if cfg!(hadamix_compact) {
            // Such a build has no batches, and no room for a message.
            unreachable!();
        }
        planes::run::<INVERSE>(self.0, self.1);
    }
}
