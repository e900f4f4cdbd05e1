//! What GCM and XTS ask of a back end: arithmetic on blocks of 16 bytes.

use core::ops::{BitAnd, BitXor};

use crate::simd::AesRound;

/// Registers that hold one, two or four blocks of 16 bytes, with carry-less multiplication.
///
/// A block is read as a little-endian number, which has a low and a high half of 64 bits. The
/// carry-less product of two halves is their product as polynomials over GF(2), and fills a block.
///
/// Lengths, shifts and the constants of [`multiply_low_by`](Self::multiply_low_by) are public. No
/// method branches on, or indexes with, anything else.
pub trait Carryless: Copy {
    /// A register.
    type Blocks: Copy + BitXor<Output = Self::Blocks> + BitAnd<Output = Self::Blocks>;
    /// The same arithmetic on one block.
    type Narrow: Carryless;

    /// The blocks in a register.
    const BLOCKS: usize;
    /// The bytes in a register.
    const BYTES: usize = 16 * Self::BLOCKS;
    /// Whether the CPU does the products, and the rounds of AES, in one instruction each.
    const HAS_INSTRUCTIONS: bool;

    /// The lanes of one block.
    fn narrow(self) -> Self::Narrow;

    /// Runs `work`, which must be marked `#[inline(always)]`. A debug build makes a function of it. If
    /// all of a kernel were in line there, it would take half a megabyte of stack.
    #[inline(always)]
    fn once_in_debug<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Loads the first [`BYTES`](Self::BYTES) bytes.
    fn load(self, bytes: &[u8]) -> Self::Blocks;

    /// Stores into the first [`BYTES`](Self::BYTES) bytes.
    fn store(self, x: Self::Blocks, bytes: &mut [u8]);

    /// Loads fewer bytes than a register holds, and fills the rest of it with zeros.
    fn load_short(self, bytes: &[u8]) -> Self::Blocks;

    /// Fills fewer bytes than a register holds from its start.
    fn store_short(self, x: Self::Blocks, bytes: &mut [u8]);

    /// The same 16 bytes in every block.
    fn broadcast(self, bytes: &[u8; 16]) -> Self::Blocks;

    /// The same number in every block. It is quicker than [`broadcast`](Self::broadcast) if the
    /// number has just been computed outside the vector registers.
    fn number(self, number: u128) -> Self::Blocks;

    /// A register with `x` as its first block, and zeros after it.
    fn widen(self, x: <Self::Narrow as Carryless>::Blocks) -> Self::Blocks;

    /// The XOR of the blocks of a register.
    fn sum_of_blocks(self, x: Self::Blocks) -> <Self::Narrow as Carryless>::Blocks;

    /// Reverses the bytes of each block.
    fn reverse_bytes(self, x: Self::Blocks) -> Self::Blocks;

    /// Exchanges the halves of each block.
    fn swap_halves(self, x: Self::Blocks) -> Self::Blocks;

    /// Two registers: one whose blocks have the low halves of those of `a` and of `b`, in this order,
    /// and one whose blocks have their high halves.
    fn sort_halves(self, a: Self::Blocks, b: Self::Blocks) -> [Self::Blocks; 2];

    /// Shifts each block up by 0 to 15 bytes, or down if `places` is negative.
    fn shift_bytes(self, x: Self::Blocks, places: isize) -> Self::Blocks;

    /// Adds the lowest 32 bits of each block of `steps`, whose other bits must be zero, to those of
    /// `x`. The sum wraps around, and leaves the other bits of `x` as they are.
    fn add_counters(self, x: Self::Blocks, steps: Self::Blocks) -> Self::Blocks;

    /// The carry-less product of the low halves of each pair of blocks.
    fn multiply_low(self, a: Self::Blocks, b: Self::Blocks) -> Self::Blocks;

    /// The carry-less product of the high halves of each pair of blocks.
    fn multiply_high(self, a: Self::Blocks, b: Self::Blocks) -> Self::Blocks;

    /// The carry-less product of the low half of each block and a constant with few bits set.
    #[inline(always)]
    fn multiply_low_by(self, x: Self::Blocks, constant: u64) -> Self::Blocks {
        self.multiply_low(x, self.broadcast(&u128::from(constant).to_le_bytes()))
    }

    /// Returns `x`, at no cost. The optimiser cannot look through this, and keeps all such calls in their
    /// order. Without it, it would regroup work that a kernel has interleaved for the CPU's sake.
    #[inline(always)]
    fn pin(self, x: Self::Blocks) -> Self::Blocks {
        x
    }

    /// A round of standard AES on each block. Panics without
    /// [`HAS_INSTRUCTIONS`](Self::HAS_INSTRUCTIONS).
    fn aes_round(self, round: AesRound, x: Self::Blocks, key: Self::Blocks) -> Self::Blocks;
}

/// Work that can be done on any [`Carryless`] lanes.
///
/// Mark [`run`](Self::run), and all that it calls, `#[inline(always)]`: only code that is inlined
/// into the back end's entry point is compiled with its instructions.
pub trait CarrylessJob {
    /// Does the work.
    fn run<L: Carryless>(self, lanes: L);
}
