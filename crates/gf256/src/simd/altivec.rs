//! The `altivec` back end, in either byte order. It keeps to the instructions of the first AltiVec,
//! which has no words of 64 bits. The target feature decides whether they are there.

#[cfg(target_arch = "powerpc")]
use core::arch::powerpc::*;
#[cfg(target_arch = "powerpc64")]
use core::arch::powerpc64::*;
use core::mem::transmute;

use super::{
    Register,
    instruction_set::{RawRegister, Splat},
    nibbles::Nibbles,
    pointers::{start, start_mut},
    vector::{NOWHERE, QUADS_UP},
};
use crate::{
    lanes::{Packed, patterns::Pattern},
    tabulate,
};

pub(super) const fn is_supported() -> bool {
    true
}

instruction_set! {
    Altivec { aes: false, wide_aes: false, ternary_logic: false }
}

pub(super) type Wide = Nibbles<Altivec, Vr>;
pub(super) type Narrow = Wide;

#[derive(Clone, Copy)]
pub(super) struct Vr(vector_unsigned_char);

register!(Vr, 16, xor: vec_xor, and: vec_and);

/// For each count of bytes, the pattern that rotates both words left by it.
const ROTATIONS: &[Pattern; 9] = &tabulate!(9, [0; 16], |count| tabulate!(16, 0, |i| (i & 8
    | (i + 8 - count) & 7)
    as u8));

/// Moves the low quad of each word to the high one, and clears the low one.
const LOW_TO_HIGH: &Pattern = &tabulate!(16, 0, |i| if i & 4 == 0 { NOWHERE } else { i as u8 - 4 });

impl Vr {
    intrinsics! {
        fn pick(self, other: Self, pattern: &Pattern) -> Self { Self(vec_perm(self.0, other.0, self.broadcast(pattern).0)) }
        fn swap_if_big_endian(self) -> Self { if cfg!(target_endian = "big") { self.exchange(3) } else { self } }
        fn quads(self) -> vector_unsigned_int { transmute::<Self, vector_unsigned_int>(self) }
        fn with_quads(self, quads: vector_unsigned_int) -> Self { transmute::<vector_unsigned_int, Self>(quads) }
        fn rotate(self, count: u32) -> Self {
            let (bytes, bits) = (count as usize / 8, count as u8 % 8);
            let whole = self.shuffle(&ROTATIONS[bytes]);
            if bits == 0 {
                return whole;
            }
            let below = self.shuffle(&ROTATIONS[bytes + 1]);
            Self(vec_or(vec_sl(whole.0, Self::splat(bits).0), vec_sr(below.0, Self::splat(8 - bits).0)))
        }
    }
}

impl Packed for Vr {
    const BYTES: usize = 16;

    intrinsics! {
        fn load(self, bytes: &[u8]) -> Self { start::<16>(bytes).cast::<Self>().read_unaligned() }
        fn store(self, bytes: &mut [u8]) { start_mut::<16>(bytes).cast::<Self>().write_unaligned(self) }
        fn broadcast(self, bytes: &[u8; 16]) -> Self { transmute::<[u8; 16], Self>(*bytes) }
        fn shuffle(self, pattern: &Pattern) -> Self { self.pick(self, pattern) }
        fn push_quads_up(self) -> Self { self.lookup(self.broadcast(&QUADS_UP)) }
        fn add_words(self, other: Self) -> Self {
            let [a, b] = [self.swap_if_big_endian().quads(), other.swap_if_big_endian().quads()];
            let carries = self.with_quads(vec_addc(a, b)).lookup(self.broadcast(LOW_TO_HIGH));
            self.with_quads(vec_add(vec_add(a, b), carries.quads())).swap_if_big_endian()
        }
        fn sub_words(self, other: Self) -> Self { (self ^ Self::splat(0xff)).add_words(other) ^ Self::splat(0xff) }
        fn rotate_words(self, counts: [u32; 2]) -> Self {
            if counts[0] == counts[1] {
                return self.rotate(counts[0]);
            }
            let pattern = &const { tabulate!(16, 0, |i| (i + 2 * (i & 8)) as u8) };
            self.rotate(counts[0]).pick(self.rotate(counts[1]), pattern)
        }
        fn unzip_words(self, other: Self) -> [Self; 2] {
            let [even, odd] = &const {
                tabulate!(2, [0; 16], |word| tabulate!(16, 0, |i| (8 * word + i + (i & 8)) as u8))
            };
            [self.pick(other, even), self.pick(other, odd)]
        }
    }
}

impl Register for Vr {
    intrinsics! {
        fn lookup(self, indices: Self) -> Self { Self(vec_perm(self.0, Self::splat(0).0, indices.0)) }
        fn high_nibbles(self) -> Self { Self(vec_sr(self.0, Self::splat(4).0)) }
        fn top_bits(self) -> Self { transmute::<vector_bool_char, Self>(vec_cmpgt(self.0, Self::splat(0x7f).0)) }
        fn add_bytes(self, other: Self) -> Self { Self(vec_add(self.0, other.0)) }
        fn fill(self, copies: &[u8; 4]) -> Self { self.with_quads(vec_splats(u32::from_ne_bytes(*copies))) }
        fn interleave(self, other: Self) -> [Self; 2] {
            let [low, high] = &const {
                tabulate!(2, [0; 16], |half| tabulate!(16, 0, |i| (8 * half + i / 2 + 16 * (i % 2)) as u8))
            };
            [self.pick(other, low), self.pick(other, high)]
        }
    }
}

impl RawRegister for Vr {
    type Narrow = Self;
}
