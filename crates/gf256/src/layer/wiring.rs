//! Which bytes of a block feed which in a round, and whether a cipher's rounds connect them all.

use core::{array, hint::black_box};

use super::{LinearLayer, Permutation};
use crate::tabulate;

/// For each byte of the state, a bit for each byte of the input that can affect it.
pub type Sources = [u16; 16];

/// The paths through one round of the AES family. The S-box and the key keep each byte to itself, so
/// the paths are those of the permutation and of the matrix's non-zero entries.
pub struct Wiring {
    /// All ones at `[from][to]` if byte `from` before the round feeds byte `to` after it, and otherwise zero.
    feeds: [[u16; 16]; 16],
}

impl Wiring {
    /// Before the first round, each byte depends on itself alone.
    pub const START: Sources = tabulate!(16, 0, |byte| 1 << byte);

    /// The round whose matrix is had(`row`), of a size that divides 16. This and the methods are
    /// constant-time in the entries of the row.
    pub const fn of_hadamard(row: &[u8], shift_rows: bool) -> Self {
        // Byte i feeds byte j through entry i xor j, which lies beyond the row if they are in different
        // columns. Adding 255 carries unless the entry is zero, and `black_box` keeps the compiler from
        // turning the masks back into branches.
        let masks = black_box(tabulate!(16, 0, |i| match i < row.len() {
            true => ((row[i] as u16).wrapping_add(0xff) >> 8).wrapping_neg(),
            false => 0,
        }));
        let moved = Permutation::shift_rows_if(shift_rows).sources();
        let (mut feeds, mut place) = ([[0; 16]; 16], 0);
        while place < 16 {
            feeds[moved[place] as usize] = tabulate!(16, 0, |to| masks[place ^ to]);
            place += 1;
        }
        Self { feeds }
    }

    /// The round with any layer, which is public.
    pub fn of_layer(layer: &LinearLayer) -> Self {
        let size = layer.column_bytes();
        let mut feeds = [[0; 16]; 16];
        for (place, from) in layer.permutation().sources().into_iter().enumerate() {
            let images = &layer.map().columns()[8 * (place % size)..][..8];
            let column = images.iter().fold(0, |any, image| any | image);
            let reached = (column << (8 * (place - place % size))).to_le_bytes();
            feeds[usize::from(from)] = array::from_fn(|to| u16::from(reached[to] != 0) * u16::MAX);
        }
        Self { feeds }
    }

    /// The sources one round later.
    pub const fn after_round(&self, before: &Sources) -> Sources {
        let (mut after, mut from) = ([0; 16], 0);
        while from < 16 {
            after = tabulate!(16, 0, |to| after[to] | before[from] & self.feeds[from][to]);
            from += 1;
        }
        after
    }

    /// The sources of the output of a cipher of `rounds` rounds, but for their order. The last round
    /// has no matrix, so it spreads nothing.
    pub const fn after_cipher(&self, rounds: usize) -> Sources {
        let (mut sources, mut round) = (Self::START, 1);
        while round < rounds {
            sources = self.after_round(&sources);
            round += 1;
        }
        sources
    }

    /// Whether every byte of that cipher's output depends on every byte of its input.
    pub const fn diffuses_fully(&self, rounds: usize) -> bool {
        let sources = self.after_cipher(rounds);
        let (mut common, mut byte) = (u16::MAX, 0);
        while byte < 16 {
            common &= sources[byte];
            byte += 1;
        }
        common == u16::MAX
    }
}
