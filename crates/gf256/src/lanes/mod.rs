//! Field arithmetic on many bytes at once, written once for every processor.
//!
//! A *back end* is the code for one set of instructions, such as AVX2 or NEON. Its *lanes* are a value
//! without data, whose methods work on all the bytes of a register. Lanes can only be had after the CPU
//! was found to have their instructions, so their methods are safe.
//!
//! Write the work as a [`Job`], and give it to a [`Platform`]:
//!
//! ```
//! use hadamix_gf256::Gf256;
//! use hadamix_gf256::lanes::{Job, Packed, Platform, Vector};
//!
//! struct Triple<'a>(&'a mut [u8; 64]);
//!
//! impl Job for Triple<'_> {
//!     type Output = ();
//!
//!     #[inline(always)]
//!     fn vector<V: Vector>(self, lanes: V) {
//!         for bytes in self.0.chunks_exact_mut(V::Bytes::BYTES) {
//!             lanes.scale(3, &lanes.splat(0).load(bytes)).store(bytes);
//!         }
//!     }
//!
//!     fn portable(self) {
//!         *self.0 = self.0.map(|byte| (Gf256::new(3) * Gf256(byte)).0);
//!     }
//! }
//!
//! let mut bytes = [0x80; 64];
//! Platform::detect().run(Triple(&mut bytes));
//! assert_eq!(bytes, [0x9b; 64]);
//! ```
//!
//! | Trait of the lanes | What it adds | Who has it |
//! |---|---|---|
//! | [`Lanes`] | Sums and products of field elements | All |
//! | [`MapsBytes`] | Any linear map of a byte | Vector lanes |
//! | [`WholeBlocks`] | The S-box, on values that are [`Packed`] with blocks of 16 bytes | Vector lanes, and [`Swar`] |
//! | [`Vector`] | The AES instructions, on values that are a [`Register`] | Vector lanes |
//!
//! [`Swar`] is the lanes of the portable back end, which any code may use. For many blocks at once, that
//! back end has the S-box on [`Planes`].
//!
//! GCM and XTS multiply whole blocks, not bytes. Their lanes are [`Carryless`], and their work is a
//! [`CarrylessJob`], which a [`CarrylessPlatform`] runs.
//!
//! Patterns, counts, and factors that are not called secret are public, so a method may branch on them.
//! No method branches on anything else, or uses it as an index.

mod arithmetic;
mod carryless;
mod packed;
pub mod patterns;

pub use arithmetic::{
    ByDoubling, ByInstruction, ByLookup, ByteMap, Lanes, MapsBytes, Products, WholeBlocks,
};
pub use carryless::{Carryless, CarrylessJob};
pub use packed::Packed;

pub use crate::{
    portable::{Planes, Swar, TwoWords, transpose_bits},
    simd::{
        AesRound, CarrylessPlatform, Constants, Job, Platform, Register, Shape, Vector,
        substitute_by_shuffles,
    },
};
