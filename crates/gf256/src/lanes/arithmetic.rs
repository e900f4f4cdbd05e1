//! The field arithmetic that every back end has.

use core::ops::BitXor;

use super::Packed;
use crate::{AFFINE_CONSTANT, program::Costs};

/// How a back end multiplies by a public factor, which decides the best form of a matrix product.
pub trait Products {
    /// The time that a product takes.
    const COSTS: Costs;
    /// Whether a product is one instruction, whatever the factor.
    const IS_INSTRUCTION: bool = Self::COSTS.scale == 1;
    /// Whether a product is done in vector registers.
    const IS_VECTOR: bool = true;
}

/// A product is one instruction.
pub enum ByInstruction {}

impl Products for ByInstruction {
    const COSTS: Costs = Costs {
        double: 1,
        scale: 1,
    };
}

/// A product is two lookups in registers, one for each half of the byte.
pub enum ByLookup {}

impl Products for ByLookup {
    const COSTS: Costs = Costs {
        double: 3,
        scale: 5,
    };
}

/// A product is a loop of doublings.
pub enum ByDoubling {}

impl Products for ByDoubling {
    const COSTS: Costs = Costs {
        double: 1,
        scale: 16,
    };
    const IS_VECTOR: bool = false;
}

/// A linear map of bytes, in a form that only the back end that made it knows.
pub type ByteMap = [[u8; 16]; 2];

/// Arithmetic on many field elements at once.
pub trait Lanes: Copy {
    /// The field elements.
    type Bytes: Copy + BitXor<Output = Self::Bytes>;
    /// A secret factor, prepared for [`scale_secret`](Self::scale_secret).
    type Secret: Copy;
    /// How a product is done.
    type Products: Products;

    /// What [`double`](Self::double) adds to every byte, where that saves an instruction.
    const DOUBLING_OFFSET: u8 = 0;

    /// Whether the S-box instruction adds a key for free. Round keys then come before the matrix,
    /// and are stored multiplied by its inverse. [`WholeBlocks::folds_key`] has the one exception.
    const FOLDS_KEYS: bool = false;

    /// Runs `work` in a function of its own, which has the back end's instructions enabled. Only
    /// code that is inlined into it gets them, so mark `work`, and all that it calls,
    /// `#[inline(always)]`.
    fn apart<T>(self, work: impl FnOnce() -> T) -> T;

    /// As [`apart`](Self::apart), but the compiler may inline the function after it has optimised it. Use
    /// it for code that a kernel repeats, which is then optimised once and not at each use.
    fn once<T>(self, work: impl FnOnce() -> T) -> T;

    /// Calls [`once`](Self::once) in a debug build, to keep that build small, and otherwise runs `work` in
    /// line. It is for work so short that a call would halve its speed, since a build that is optimised
    /// for size would keep the call.
    #[inline(always)]
    fn once_in_debug<T>(self, work: impl FnOnce() -> T) -> T {
        if cfg!(debug_assertions) {
            self.once(work)
        } else {
            work()
        }
    }

    /// The same byte, which may be secret, in every lane.
    fn splat(self, byte: u8) -> Self::Bytes;

    /// The product with 2, plus [`DOUBLING_OFFSET`](Self::DOUBLING_OFFSET).
    fn double(self, x: &Self::Bytes) -> Self::Bytes;

    /// The product with a public factor.
    fn scale(self, factor: u8, x: &Self::Bytes) -> Self::Bytes;

    /// Prepares a secret factor.
    fn secret(self, factor: u8) -> Self::Secret;

    /// The product with a secret factor.
    fn scale_secret(self, factor: &Self::Secret, x: &Self::Bytes) -> Self::Bytes;
}

/// Lanes that can put each byte through any linear map.
pub trait MapsBytes: Lanes {
    /// Prepares the public map that sends bit i of a byte to `images[i]`.
    fn byte_map(images: [u8; 8]) -> ByteMap;

    /// Puts each byte through a map that [`byte_map`](Self::byte_map) has prepared.
    fn map_bytes(self, map: &ByteMap, x: &Self::Bytes) -> Self::Bytes;
}

/// Lanes whose values hold whole blocks.
pub trait WholeBlocks: Lanes<Bytes: Packed> {
    /// The S-box and, if `shift`, ShiftRows, or their inverses; and then the sum with `addend`.
    fn substitute(
        self,
        inverse: bool,
        shift: bool,
        x: Self::Bytes,
        addend: Self::Bytes,
    ) -> Self::Bytes;

    /// Returns `value`, with zero in place of each byte whose byte in `x` has its top bit clear. It then
    /// shifts each byte of `x` left by one bit, so that eight calls walk through the bits of `x` from
    /// the top. After the eighth call, the contents of `x` are unspecified.
    fn select_by_top_bits(self, x: &mut Self::Bytes, value: Self::Bytes) -> Self::Bytes;

    /// Whether a round on whole blocks adds its key before the matrix.
    ///
    /// That is [`FOLDS_KEYS`](Lanes::FOLDS_KEYS), except in encryption with GFNI. There the products are
    /// part of the S-box's instruction, which leaves no place between the two for a key.
    #[inline(always)]
    fn folds_key(inverse: bool) -> bool {
        Self::FOLDS_KEYS && (inverse || !Self::Products::IS_INSTRUCTION)
    }

    /// Returns what a round adds before its matrix, and what it adds after it. One of them is the round
    /// key and the other is zero, as [`folds_key`](Self::folds_key) decides.
    #[inline(always)]
    fn place_key(self, inverse: bool, key: Self::Bytes) -> [Self::Bytes; 2] {
        if Self::folds_key(inverse) {
            [key, self.splat(0)]
        } else {
            [self.splat(0), key]
        }
    }

    /// The sum of three, which the optimiser must not regroup where it is one instruction.
    #[inline(always)]
    fn xor3(self, a: Self::Bytes, b: Self::Bytes, c: Self::Bytes) -> Self::Bytes {
        a ^ b ^ c
    }

    /// The S-box, with a product between its linear map and its constant: that is
    /// `factor` × (S-box(x) + 0x63) + 0x63. GFNI does it in one instruction.
    #[inline(always)]
    fn sub_scaled(self, factor: u8, x: Self::Bytes) -> Self::Bytes {
        let constant = self.splat(AFFINE_CONSTANT);
        self.scale(factor, &self.substitute(false, false, x, constant)) ^ constant
    }

    /// As [`Packed::rotate_words`]. Some back ends have a quicker way than their register alone has.
    #[inline(always)]
    fn rotate_words(self, x: Self::Bytes, counts: [u32; 2]) -> Self::Bytes {
        x.rotate_words(counts)
    }
}
