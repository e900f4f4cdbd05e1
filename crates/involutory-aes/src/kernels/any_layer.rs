//! The kernels for any linear layer, which is public and given at run time.
//!
//! In a batch the layer is a map of bytes for each entry of its matrix. On whole blocks, where each
//! byte of a register would need another map, it is a sum of the images of the bits that are set.

use core::array::from_fn;

use cipher::InOutBuf;
use hadamix_gf256::{
    LinearLayer, Permutation,
    lanes::{
        ByteMap, Job, Lanes, MapsBytes, Packed, Platform, Products, Vector, WholeBlocks,
        patterns::{Pattern, shift_rows},
    },
    unroll,
};
use hadamix_kernels::{
    batch::{Batches, sixteen},
    portable::{BitPlanes, Swar},
    sliced::{Sliced, State},
};

use super::{
    halves,
    mix::Secret,
    no_batches, packed,
    sliced::{self, Group, HalfRounds, Matrix, substitute},
};
use crate::schedule::Schedule;

/// For each of four input bytes, its map to each of four output bytes.
type Tile = [[ByteMap; 4]; 4];

/// One direction of a layer, in the forms that the kernels of one back end take.
#[derive(Clone)]
#[repr(C, align(16))]
pub(crate) struct Tables {
    /// The matrix in tiles: for each four output bytes of a column, a tile for each four input bytes.
    tiles: [[Tile; 4]; 4],
    /// For each input byte of a column and each of its bits from the top, the image in every column.
    images: [[[u8; 16]; 8]; 16],
    /// For each input byte of a column, the shuffle that fills every column with its own.
    broadcasts: [Pattern; 16],
    permutation: Pattern,
    moves: Moves,
    /// Where a round on a batch stores each of its outputs.
    places: Pattern,
    /// How the map changes the constant that the forward S-box of a batch leaves to the key.
    key_offset: [u8; 16],
    /// 4, 8 or 16. Two columns of two bytes are taken as one.
    size: usize,
}

/// How a batch does the permutation. The two usual ones only rename its values, at no cost.
#[derive(Clone, Copy, PartialEq)]
enum Moves {
    None,
    /// ShiftRows or, in decryption, its inverse.
    ShiftRows,
    Other,
}

impl Moves {
    fn of(permutation: Permutation, inverse: bool) -> Self {
        if permutation == Permutation::IDENTITY {
            Self::None
        } else if permutation.sources() == *shift_rows(inverse) {
            Self::ShiftRows
        } else {
            Self::Other
        }
    }
}

impl Tables {
    /// To decrypt, give the layer's inverse steps, and set `inverse`.
    #[inline]
    pub(crate) fn new(platform: Platform, layer: &LinearLayer, inverse: bool) -> Self {
        Swar.apart(move || Self::work_out(platform, layer, inverse))
    }

    #[inline(always)]
    fn work_out(platform: Platform, layer: &LinearLayer, inverse: bool) -> Self {
        let size = layer.column_bytes().max(4);
        let (byte_map, left_out) = platform.run(Forms);
        let moves = Moves::of(layer.permutation(), inverse);
        let mut tables = Self {
            tiles: Default::default(),
            images: [[[0; 16]; 8]; 16],
            broadcasts: from_fn(|input| from_fn(|i| (i - i % size + input % size) as u8)),
            permutation: layer.permutation().sources(),
            moves,
            places: match moves {
                Moves::Other => layer.permutation().inverse().sources(),
                _ => Permutation::IDENTITY.sources(),
            },
            key_offset: layer.mix([left_out; 16]).map(|byte| byte ^ left_out),
            size,
        };
        for input in 0..size {
            let only = |bit: usize| from_fn(|i| u8::from(i % size == input) << bit);
            let images: [[u8; 16]; 8] = from_fn(|bit| layer.mix(only(bit)));
            tables.images[input] = from_fn(|step| images[7 - step]);
            for output in 0..size {
                let tile = &mut tables.tiles[output / 4][input / 4];
                tile[input % 4][output % 4] = byte_map(images.map(|image| image[output]));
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
    #[inline]
    pub(crate) fn mix_keys(&self, schedule: &mut Schedule) {
        let platform = schedule.platform;
        platform.run(MixKeys(self, schedule));
    }

    /// The map on as many of the blocks as fill whole values. Returns the others.
    #[inline(always)]
    fn mix_blocks<'a, L: WholeBlocks>(&self, lanes: L, blocks: &'a mut [u8]) -> &'a mut [u8] {
        let (zero, mut values) = (lanes.splat(0), blocks.chunks_exact_mut(L::Bytes::BYTES));
        for value in &mut values {
            self.mix(lanes, zero.load(value), zero).store(value);
        }
        values.into_remainder()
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
    pub(crate) fn batches(&self, schedule: &Schedule, batches: &mut Batches<'_, '_>) {
        schedule.platform.run(OnBatches(self, schedule, batches));
    }

    #[inline(always)]
    fn on_blocks<L: WholeBlocks>(
        &self,
        lanes: L,
        schedule: &Schedule,
        blocks: &mut InOutBuf<'_, '_, u8>,
    ) {
        let last_round = core::convert::identity(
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
                let [before, after] = lanes.place_key(schedule.inverse, key);
                self.mix(lanes, last_round(x, before), after)
            },
            last_round,
        );
    }

    /// Whether the layer has the shape of AES's, which gets kernels of its own: with the size and the
    /// permutation as constants, half of the instructions fall away.
    fn is_like_aes(&self) -> bool {
        self.size == 4 && self.moves == Moves::ShiftRows
    }

    #[inline(always)]
    fn on_batches<L: Sliced>(
        &self,
        lanes: L,
        schedule: &Schedule,
        half_rounds: Option<&HalfRounds<'_, L>>,
        batches: &mut Batches<'_, '_>,
    ) {
        let inverse = schedule.inverse;
        let matrix = Matrix {
            shift_rows: self.moves == Moves::ShiftRows,
            key_offset: if inverse { &[0; 16] } else { &self.key_offset },
            rounds: &|keys, states| {
                if const { L::UNROLLS } && self.is_like_aes() {
                    lanes.apart(
                        #[inline(always)]
                        move || {
                            // Lookup tables do not fit the registers, so each is used on all four columns
                            // while it is there.
                            if const { L::Products::IS_INSTRUCTION } {
                                self.rounds_like_aes::<L, 4>(lanes, inverse, keys, states);
                            } else {
                                self.rounds_like_aes::<L, 16>(lanes, inverse, keys, states);
                            }
                        },
                    );
                } else {
                    lanes.apart(
                        #[inline(always)]
                        move || self.sliced_rounds(lanes, inverse, keys, states),
                    );
                }
            },
            half_rounds,
        };
        sliced::with_room(lanes, schedule, &matrix, batches);
    }

    /// The rounds that have a matrix, which takes `N` bytes at a time. Here and below, [`Secret`] only says
    /// that an argument decides on ShiftRows.
    #[inline(always)]
    fn rounds_like_aes<L: Sliced, const N: usize>(
        &self,
        lanes: L,
        inverse: bool,
        keys: &[L::Key],
        states: &mut Group<L>,
    ) {
        sliced::rounds::<L, Secret, N>(
            lanes,
            inverse,
            true,
            keys,
            states,
            #[inline(always)]
            |from, to| self.small_columns(lanes, from, to),
        );
    }

    /// The products with `N` / 4 columns of four bytes.
    #[inline(always)]
    fn small_columns<L: MapsBytes, const N: usize>(
        &self,
        lanes: L,
        from: &[L::Bytes; N],
        to: &mut [L::Bytes; N],
    ) {
        let (from, to) = (from.as_chunks::<4>().0, to.as_chunks_mut::<4>().0);
        let tile = &self.tiles[0][0];
        unroll!(OUTPUT in 4 => {
            let zero = lanes.splat(0);
            let mut sums = [zero, zero, zero, zero];
            for (input, maps) in tile.iter().enumerate() {
                for (sum, column) in sums.iter_mut().zip(from) {
                    *sum = *sum ^ lanes.map_bytes(&maps[OUTPUT], &column[input]);
                }
            }
            for (column, sum) in to.iter_mut().zip(&sums) {
                column[OUTPUT] = *sum;
            }
        });
    }

    /// The rounds that have a matrix, and any [other](Moves::Other) permutation of the last one. The
    /// S-box does not mind that a permutation comes before it, so each round stores its outputs where the
    /// next one's permutation would take them.
    #[inline(always)]
    fn sliced_rounds<L: Sliced>(
        &self,
        lanes: L,
        inverse: bool,
        keys: &[L::Key],
        states: &mut Group<L>,
    ) {
        let (shift, mut scratch) = (self.moves == Moves::ShiftRows, sixteen(lanes.splat(0)));
        if self.moves == Moves::Other {
            for state in states.iter_mut().flatten() {
                scratch = *state;
                for (value, &source) in state.iter_mut().zip(&self.permutation) {
                    *value = scratch[usize::from(source)];
                }
            }
        }
        for key in keys {
            for state in states.iter_mut().flatten() {
                substitute::<L, Secret, 4>(lanes, inverse, shift, state, key, &mut scratch);
                self.columns(lanes, &scratch, key, state);
            }
        }
    }

    /// Works out four outputs at a time, whose sums stay in registers. They start from the key, unless
    /// the S-box has added it.
    #[inline(always)]
    fn columns<L: Sliced>(&self, lanes: L, from: &State<L>, key: &L::Key, to: &mut State<L>) {
        let (inputs, quads_in_column) = (from.as_chunks::<4>().0, self.size / 4);
        for (quad, places) in self.places.as_chunks::<4>().0.iter().enumerate() {
            let zero = lanes.splat(0);
            let mut sums = [zero, zero, zero, zero];
            if const { !L::FOLDS_KEYS } {
                unroll!(I in 4 => { sums[I] = lanes.key_byte(key, 4 * quad + I) });
            }
            let row = quad & (quads_in_column - 1);
            for (inputs, tile) in inputs[quad - row..][..quads_in_column]
                .iter()
                .zip(&self.tiles[row])
            {
                for (x, maps) in inputs.iter().zip(tile) {
                    unroll!(I in 4 => { sums[I] = sums[I] ^ lanes.map_bytes(&maps[I], x) });
                }
            }
            // These indices are checked, and not masked: the optimiser would mask them in a vector
            // register, and take the ports that the products need.
            unroll!(I in 4 => { to[usize::from(places[I])] = sums[I] });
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

struct MixKeys<'a>(&'a Tables, &'a mut Schedule);

impl Job for MixKeys<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        packed::keep_unfolded_keys::<V>(self.1);
        let rest = self
            .0
            .mix_blocks(lanes, self.1.middle_keys_mut().as_flattened_mut());
        if const { V::Bytes::BYTES > 16 } {
            self.0.mix_blocks(lanes.narrow(), rest);
        }
    }

    #[inline(always)]
    fn portable(self) {
        Swar.apart(move || {
            self.0
                .mix_blocks(Swar, self.1.middle_keys_mut().as_flattened_mut())
        });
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

struct OnBatches<'a, 'b, 'c>(&'a Tables, &'a Schedule, &'a mut Batches<'b, 'c>);

impl Job for OnBatches<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        let Self(tables, schedule, batches) = self;
        let half_rounds;
        let mut if_any: Option<&HalfRounds<'_, V>> = None;
        if const { halves::exists::<V>(4) } && tables.is_like_aes() {
            half_rounds = |state: &mut State<V>| {
                lanes.apart(
                    #[inline(always)]
                    move || {
                        halves::rounds::<V, 4>(
                            lanes,
                            schedule,
                            state,
                            #[inline(always)]
                            |from, to| tables.small_columns(lanes, from, to),
                        );
                    },
                );
            };
            if_any = Some(&half_rounds);
        }
        tables.on_batches(lanes, schedule, if_any, batches);
    }

    #[inline(always)]
    fn portable(self) {
        if cfg!(hadamix_compact) {
            no_batches();
        }
        self.0.on_batches(BitPlanes, self.1, None, self.2);
    }
}
