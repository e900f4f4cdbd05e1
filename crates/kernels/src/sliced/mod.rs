//! Batches of 16-byte blocks as 16 values, of which value i holds byte i of every block. ShiftRows
//! then only renames values, and a matrix needs no shuffle.

mod bit_planes;
mod planes;
mod vectors;

use hadamix_gf256::lanes::{Lanes, MapsBytes};

use crate::batch::Batches;
pub use bit_planes::BitPlanes;
pub use planes::{gather_word, scatter_word};
pub use vectors::rotate_indices;

/// One batch.
pub type State<L> = [<L as Lanes>::Bytes; 16];

/// Lanes that can hold a batch.
pub trait Sliced: MapsBytes {
    /// The number of blocks in a batch.
    const BLOCKS: usize;

    /// Whether a round is a chain of quick instructions, which are best written out for all 16
    /// values. Otherwise the values are in memory anyway, and loops are less code.
    const UNROLLS: bool;

    /// A round key, ready for [`key_byte`](Self::key_byte).
    type Key: Copy + Default;

    /// Prepares the sum of `key` and `offset`, to be the key that follows an S-box.
    fn spread_key(self, inverse: bool, key: &[u8; 16], offset: &[u8; 16]) -> Self::Key;

    /// One byte of a round key, in every lane.
    fn key_byte(self, key: &Self::Key, index: usize) -> Self::Bytes;

    /// Transposes in batch number `index` of those that are left, and adds `key` to each block.
    fn slice(
        self,
        batches: &Batches<'_, '_>,
        index: usize,
        key: &[u8; 16],
        state: &mut State<Self>,
    );

    /// As [`slice`](Self::slice), on the big-endian counters from `first` on, which are public.
    fn counters(self, first: u128, key: &[u8; 16], state: &mut State<Self>);

    /// The S-box and, if `SHIFT`, ShiftRows, or their inverses. With
    /// [`FOLDS_KEYS`](Lanes::FOLDS_KEYS) it adds `key` too. It may reorder the blocks, the same way
    /// in every value.
    fn sub_sliced<const INVERSE: bool, const SHIFT: bool>(
        self,
        from: &State<Self>,
        key: &Self::Key,
        to: &mut State<Self>,
    );

    /// Transposes out the next batch, after `rounds` calls of [`sub_sliced`](Self::sub_sliced). In counter
    /// mode, the output is the sum of the batch and the input.
    fn unslice(
        self,
        state: &mut State<Self>,
        inverse: bool,
        rounds: usize,
        batches: &mut Batches<'_, '_>,
    );
}
