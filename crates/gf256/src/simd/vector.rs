//! What the vector back ends have in common.

use core::ops::BitAnd;

use crate::lanes::{MapsBytes, Packed, WholeBlocks};

/// An index at which [`Register::lookup`] finds zero, even with its low four bits changed. x86 looks
/// at bit 7 for that, AltiVec at bit 4, and the others at both.
pub(super) const NOWHERE: u8 = 0x90;

/// The pattern of [`Packed::push_quads_up`], for [`Register::lookup`].
pub(super) const QUADS_UP: [u8; 16] = [
    NOWHERE, NOWHERE, NOWHERE, NOWHERE, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
];

/// Constants that even an unoptimised build does not have to put together.
pub trait Constants {
    /// The same byte everywhere. The value of `self` is not used.
    fn constant<const BYTE: u8>(&self) -> Self;
}

/// A vector register, made of runs of 16 bytes.
pub trait Register: Packed + Constants + BitAnd<Output = Self> {
    /// Whether [`lookup`](Self::lookup) takes any index: one whose top bit is set finds zero, and
    /// otherwise only its low four bits count.
    const LOOKUP_TESTS_TOP_BIT: bool = false;

    /// Looks up indices below 16 in the same run of `self`. Those from 0x90 to 0x9f find zero.
    fn lookup(self, indices: Self) -> Self;

    /// The low four bits of each byte.
    #[inline(always)]
    fn low_nibbles(self) -> Self {
        self & self.constant::<0x0f>()
    }

    /// The high four bits of each byte, moved down.
    fn high_nibbles(self) -> Self;

    /// 0xff for each byte whose top bit is set, and otherwise 0.
    fn top_bits(self) -> Self;

    /// See [`WholeBlocks::select_by_top_bits`].
    #[inline(always)]
    fn select_by_top_bits(&mut self, value: Self) -> Self {
        let mask = self.top_bits();
        *self = self.add_bytes(*self);
        mask & value
    }

    /// Adds bytes, modulo 256.
    fn add_bytes(self, other: Self) -> Self;

    /// Interleaves the bytes of each run: those of the low halves, and those of the high halves.
    fn interleave(self, other: Self) -> [Self; 2];

    /// Fills a register with one byte, given four copies of it. A load can repeat four bytes across a
    /// register at no cost, whereas repeating one byte takes another instruction. The value of `self` is not used.
    fn fill(self, copies: &[u8; 4]) -> Self;
}

/// One of the four AES instructions.
#[derive(Clone, Copy)]
pub struct AesRound {
    /// A round of the equivalent inverse cipher.
    pub inverse: bool,
    /// Without MixColumns.
    pub last: bool,
}

/// Lanes in a vector register.
pub trait Vector: WholeBlocks<Bytes: Register> + MapsBytes {
    /// The same back end's lanes on registers of 16 bytes.
    type Narrow: Vector;

    /// Whether the CPU has AES instructions.
    const HAS_AES: bool;

    /// Whether this register is wider than 16 bytes, and one AES instruction works on all of it.
    const WIDE_AES: bool;

    /// The constant that the caller must add to every byte after a forward [`bare_sbox`](Self::bare_sbox).
    const SBOX_OFFSET: u8 = 0;

    /// Returns the lanes on registers of 16 bytes.
    fn narrow(self) -> Self::Narrow;

    /// A round of standard AES on each run of 16 bytes. Panics without [`HAS_AES`](Self::HAS_AES).
    fn aes_round(self, round: AesRound, x: Self::Bytes, key: Self::Bytes) -> Self::Bytes;

    /// MixColumns or its inverse on each run of 16 bytes. Panics without [`HAS_AES`](Self::HAS_AES).
    #[inline(always)]
    fn aes_mix_columns(self, inverse: bool, x: Self::Bytes) -> Self::Bytes {
        // The last round of the other direction undoes all of a round but its matrix.
        let zero = self.splat(0);
        let x = self.aes_round(
            AesRound {
                inverse: !inverse,
                last: true,
            },
            x,
            zero,
        );
        self.aes_round(
            AesRound {
                inverse,
                last: false,
            },
            x,
            zero,
        )
    }

    /// The S-box or its inverse in the fewest instructions. With
    /// [`FOLDS_KEYS`](crate::lanes::Lanes::FOLDS_KEYS) that is the last round of AES, which also
    /// does ShiftRows or its inverse and adds `key`. Otherwise `key` is not used.
    fn bare_sbox(self, inverse: bool, x: Self::Bytes, key: Self::Bytes) -> Self::Bytes;
}
