//! The kernels for any linear layer, which is public and given at run time.
//!
//! In a batch the layer is a map of bytes for each entry of its matrix. On whole blocks, where each
//! byte of a register would need another map, it is a sum of the images of the bits that are set.

use core::array::from_fn;

use cipher::InOutBuf;
use hadamix_gf256::{
    LinearLayer,
    lanes::{
        ByteMap, Job, Lanes, MapsBytes, Packed, Platform, Swar, Vector, WholeBlocks,
        patterns::Pattern,
    },
    unroll,
};
use hadamix_kernels::{
    batch::Batches,
    sliced::{BitPlanes, Sliced, State},
};

use super::{
    packed,
    sliced::{self, Matrix, add_key},
};
use crate::schedule::Schedule;

/// One direction of a layer, in the forms that the kernels of one back end take.
#[derive(Clone)]
#[repr(C, align(16))]
pub(crate) struct Tables {
    /// For each input byte of a column, its map to each output byte.
    entries: [[ByteMap; 16]; 16],
    /// For each input byte of a column and each of its bits from the top, the image in every column.
    images: [[[u8; 16]; 8]; 16],
    /// For each input byte of a column, the shuffle that fills every column with its own.
    broadcasts: [Pattern; 16],
    permutation: Pattern,
    /// How the map changes the constant that the forward S-box of a batch leaves to the key.
    key_offset: [u8; 16],
    /// 4, 8 or 16. Two columns of two bytes are taken as one.
    size: usize,
}

impl Tables {
    pub(crate) fn new(platform: Platform, layer: &LinearLayer) -> Self {
        let size = layer.column_bytes().max(4);
        let (byte_map, left_out) = platform.run(Forms);
        let mut tables = Self {
            entries: [[ByteMap::default(); 16]; 16],
            images: [[[0; 16]; 8]; 16],
            broadcasts: from_fn(|input| from_fn(|i| (i - i % size + input % size) as u8)),
            permutation: layer.permutation().sources(),
            key_offset: layer.mix([left_out; 16]).map(|byte| byte ^ left_out),
            size,
        };
        for input in 0..size {
            let only = |bit: usize| from_fn(|i| u8::from(i % size == input) << bit);
            let images: [[u8; 16]; 8] = from_fn(|bit| layer.mix(only(bit)));
            tables.images[input] = from_fn(|step| images[7 - step]);
            for output in 0..size {
                tables.entries[input][output] = byte_map(images.map(|image| image[output]));
            }
        }
        tables
    }

    /// The map on whole blocks, without the permutation, plus `sum`.
    #[inline(always)]
    fn mix<L: WholeBlocks>(&self, lanes: L, x: L::Bytes, mut sum: L::Bytes) -> L::Bytes {
        for (images, broadcast) in self.images.iter().zip(&self.broadcasts).take(self.size) {
            let mut bits = x.shuffle(broadcast);
            let mut term = lanes.splat(0);
            for image in images {
                term = term ^ lanes.select_by_top_bits(&mut bits, x.broadcast(image));
            }
            sum = sum ^ term;
        }
        sum
    }

    /// Puts the keys of the rounds that have a matrix through this map.
    pub(crate) fn mix_keys(&self, schedule: &mut Schedule) {
        for key in schedule.middle_keys_mut() {
            let zero = Swar.splat(0);
            self.mix(Swar, zero.broadcast(key), zero).store(key);
        }
    }

    /// As [`hadamix_kernels::traits::Keyed::packed`].
    #[inline]
    pub(crate) fn packed(&self, schedule: &Schedule, blocks: &mut InOutBuf<'_, '_, u8>) {
        match blocks.len() {
            16 => schedule
                .platform
                .run_narrow(OnBlocks(self, schedule, blocks)),
            _ => schedule.platform.run(OnBlocks(self, schedule, blocks)),
        }
    }

    #[inline]
    pub(crate) fn batches(&self, schedule: &Schedule, batches: &mut Batches<'_>) {
        schedule.platform.run(OnBatches(self, schedule, batches));
    }

    #[inline(always)]
    fn on_blocks<L: WholeBlocks>(
        &self,
        lanes: L,
        schedule: &Schedule,
        blocks: &mut InOutBuf<'_, '_, u8>,
    ) {
        let substitute = core::convert::identity(
            #[inline(always)]
            |x: L::Bytes, addend| {
                lanes.substitute(
                    schedule.inverse,
                    false,
                    x.shuffle(&self.permutation),
                    addend,
                )
            },
        );
        packed::with_rounds(
            lanes,
            schedule,
            blocks,
            #[inline(always)]
            |x, key| {
                let [before, after] = lanes.place_key(key);
                self.mix(lanes, substitute(x, before), after)
            },
            substitute,
        );
    }

    #[inline(always)]
    fn on_batches<L: Sliced>(&self, lanes: L, schedule: &Schedule, batches: &mut Batches<'_>) {
        let matrix = Matrix {
            takes_mapped: false,
            shift_rows: false,
            key_offset: if schedule.inverse {
                &[0; 16]
            } else {
                &self.key_offset
            },
            rounds: &|keys, states| {
                lanes.apart(
                    #[inline(always)]
                    move || self.sliced_rounds(lanes, schedule.inverse, keys, states),
                );
            },
        };
        sliced::with_room(lanes, schedule, &matrix, batches);
    }

    /// The rounds that have a matrix, and the permutation of the last one. The S-box does not mind
    /// that a permutation comes before it.
    #[inline(always)]
    fn sliced_rounds<L: Sliced>(
        &self,
        lanes: L,
        inverse: bool,
        keys: &[L::Key],
        states: &mut [State<L>],
    ) {
        let [mut permuted, mut substituted] = [[lanes.splat(0); 16]; 2];
        for key in keys {
            for state in &mut *states {
                self.permute::<L>(state, &mut permuted);
                match inverse {
                    true => lanes.sub_sliced::<true, false>(&permuted, key, &mut substituted),
                    false => lanes.sub_sliced::<false, false>(&permuted, key, &mut substituted),
                }
                self.columns(lanes, &substituted, state);
                add_key(lanes, key, 0, state);
            }
        }
        for state in states {
            self.permute::<L>(state, &mut permuted);
            *state = permuted;
        }
    }

    #[inline(always)]
    fn permute<L: Lanes>(&self, from: &State<L>, to: &mut State<L>) {
        for (value, &source) in to.iter_mut().zip(&self.permutation) {
            *value = from[usize::from(source) % 16];
        }
    }

    /// Four outputs at a time, whose sums stay in registers.
    #[inline(always)]
    fn columns<L: MapsBytes>(&self, lanes: L, from: &State<L>, to: &mut State<L>) {
        for (quad, outputs) in to.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let zero = lanes.splat(0);
            let mut sums = [zero, zero, zero, zero];
            let row = (4 * quad) & (self.size - 1);
            for (x, entries) in from[4 * quad - row..][..self.size]
                .iter()
                .zip(&self.entries)
            {
                let entries = &entries.as_chunks::<4>().0[row / 4];
                unroll!(I in 4 => { sums[I] = sums[I] ^ lanes.map_bytes(&entries[I], x) });
            }
            *outputs = sums;
        }
    }
}

/// Finds [`MapsBytes::byte_map`] and [`Vector::SBOX_OFFSET`] of the back end's batches.
struct Forms;

impl Job for Forms {
    type Output = (fn([u8; 8]) -> ByteMap, u8);

    #[inline(always)]
    fn vector<V: Vector>(self, _: V) -> Self::Output {
        (V::byte_map, V::SBOX_OFFSET)
    }

    fn portable(self) -> Self::Output {
        (BitPlanes::byte_map, 0)
    }
}

struct OnBlocks<'a, 'b, 'c>(&'a Tables, &'a Schedule, &'a mut InOutBuf<'b, 'c, u8>);

impl Job for OnBlocks<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        self.0.on_blocks(lanes, self.1, self.2);
    }

    #[inline(always)]
    fn portable(self) {
        Swar.apart(move || self.0.on_blocks(Swar, self.1, self.2));
    }
}

struct OnBatches<'a, 'b>(&'a Tables, &'a Schedule, &'a mut Batches<'b>);

impl Job for OnBatches<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        self.0.on_batches(lanes, self.1, self.2);
    }

    #[inline(always)]
    fn portable(self) {
        if cfg!(hadamix_compact) {
            unreachable!("a compact build has no batches in bit planes");
        }
        self.0.on_batches(BitPlanes, self.1, self.2);
    }
}
