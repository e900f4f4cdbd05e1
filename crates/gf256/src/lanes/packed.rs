//! Moving the bytes and the words of whole blocks.

use core::ops::BitXor;

use super::patterns::{self, Pattern};

/// A value that holds one or more *runs* of 16 bytes. A run can also be seen as two little-endian
/// *words* of 64 bits, or as four *quads* of four bytes.
///
/// The methods that make a new value still take `self`, because having a value is what proves that
/// the CPU has its instructions.
pub trait Packed: Copy + BitXor<Output = Self> {
    /// The number of bytes.
    const BYTES: usize;

    /// Loads the first [`BYTES`](Self::BYTES) bytes. The value of `self` is not used.
    fn load(self, bytes: &[u8]) -> Self;

    /// As [`load`](Self::load), for bytes that may just have been stored a word at a time.
    #[inline(always)]
    fn load_fresh(self, bytes: &[u8]) -> Self {
        self.load(bytes)
    }

    /// Stores into the first [`BYTES`](Self::BYTES) bytes.
    fn store(self, bytes: &mut [u8]);

    /// The same 16 bytes in every run. The value of `self` is not used.
    fn broadcast(self, bytes: &[u8; 16]) -> Self;

    /// Permutes each run. The named permutations below are for back ends on which this is slow.
    fn shuffle(self, pattern: &Pattern) -> Self;

    /// Exchanges byte i of each run with byte i xor `mask`.
    #[inline(always)]
    fn exchange(self, mask: usize) -> Self {
        self.shuffle(patterns::exchange(mask))
    }

    /// ShiftRows on each run, or its inverse.
    #[inline(always)]
    fn shift_rows(self, inverse: bool) -> Self {
        self.shuffle(patterns::shift_rows(inverse))
    }

    /// Moves each byte one place down within its quad, as RotWord of FIPS-197 does.
    #[inline(always)]
    fn rotate_quads(self) -> Self {
        self.shuffle(&patterns::ROTATE_QUADS)
    }

    /// Fills each run with one of its quads.
    #[inline(always)]
    fn repeat_quad(self, index: usize) -> Self {
        self.shuffle(patterns::repeat_quad(index))
    }

    /// Moves each run up by one quad, and puts zeros at its start.
    fn push_quads_up(self) -> Self;

    /// Adds words, modulo 2^64.
    fn add_words(self, other: Self) -> Self;

    /// Subtracts words, modulo 2^64.
    fn sub_words(self, other: Self) -> Self;

    /// Rotates the two words of each run left, each by its own count from 1 to 63.
    fn rotate_words(self, counts: [u32; 2]) -> Self;

    /// The even words and the odd words of `self` followed by `other`.
    fn unzip_words(self, other: Self) -> [Self; 2];

    /// The inverse of [`unzip_words`](Self::unzip_words), which on one run is the same.
    #[inline(always)]
    fn zip_words(self, odd: Self) -> [Self; 2] {
        self.unzip_words(odd)
    }
}
