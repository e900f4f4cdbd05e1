//! Carry-less multiplication on a processor that has no instruction for it.

use crate::{lanes::Carryless, simd::AesRound};

/// One block in a `u128`.
#[derive(Clone, Copy)]
pub(crate) struct Integers;

/// Whether a product of more than 32 bits is known to take the same time for all factors. On some 32-bit
/// processors, such as the Cortex-M3, it ends early if a factor is small. The target does not name the
/// exact processor, and WebAssembly runs on any, so of the 32-bit ones only x86 and AArch64 are trusted.
const LONG_PRODUCTS_ARE_SAFE: bool = cfg!(any(
    target_pointer_width = "64",
    target_arch = "x86",
    target_arch = "x86_64",
    target_arch = "aarch64"
));

// No unit test runs on these targets, so their builds check the choice, with or without an operating system.
#[cfg(any(target_arch = "arm", target_arch = "riscv32", target_arch = "wasm32"))]
const _: () = assert!(!LONG_PRODUCTS_ARE_SAFE);

/// The carry-less product, out of ordinary ones. It takes constant time if they do.
#[inline(always)]
fn multiply(a: u64, b: u64) -> u128 {
    if LONG_PRODUCTS_ARE_SAFE {
        by_long_products(a, b)
    } else {
        by_short_products(a, b)
    }
}

/// An ordinary product adds up the same terms as a carry-less one, so the lowest bit of each column's
/// sum is right until a carry reaches it. Each factor is therefore split into four parts, which keep
/// every fourth bit. In the product of two parts, the three bits between two columns take the
/// carries. They can count to 15, and a part has 16 bits, so the lowest four bits of `a` go separately.
#[inline]
fn by_long_products(a: u64, b: u64) -> u128 {
    const EVERY_FOURTH: u128 = u128::MAX / 15;
    let part = |x: u64, i: usize| u128::from(x & (EVERY_FOURTH as u64) << i);
    let mut product = 0;
    for column in 0..4 {
        let term = |i: usize| part(a & !15, i) * part(b, (4 + column - i) % 4);
        product |= (term(0) ^ term(1) ^ term(2) ^ term(3)) & EVERY_FOURTH << column;
    }
    // Four bits times bits that lie four apart put one term in each column, so nothing carries.
    (0..4).fold(product, |sum, i| sum ^ (u128::from(a & 15) * part(b, i)))
}

/// The same idea on pieces of 16 bits. Their parts have at most six bits, so every third bit will do.
#[inline]
fn by_short_products(a: u64, b: u64) -> u128 {
    const EVERY_THIRD: u32 = 0x4924_9249;
    let part = |x: u16, i: usize| u32::from(x) & EVERY_THIRD << i;
    let of_pieces = |a: u16, b: u16| {
        (0..3).fold(0, |product, column| {
            let term = |i: usize| part(a, i) * part(b, (3 + column - i) % 3);
            product | (term(0) ^ term(1) ^ term(2)) & EVERY_THIRD << column
        })
    };
    let mut product = 0;
    for (i, j) in (0..16).map(|pair| (pair / 4 * 16, pair % 4 * 16)) {
        product ^= u128::from(of_pieces((a >> i) as u16, (b >> j) as u16)) << (i + j);
    }
    product
}

/// Up to 15 bytes as a little-endian number. It reads two pieces that may overlap, which is quicker
/// than a copy of a length that the compiler does not know.
#[inline(always)]
pub(crate) fn read_short(bytes: &[u8]) -> u128 {
    macro_rules! by_pieces {
        ($($piece:ty)*) => {$(
            if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
                let [first, last] = [<$piece>::from_le_bytes(first), <$piece>::from_le_bytes(last)];
                return u128::from(first) | u128::from(last) << (8 * (bytes.len() - size_of::<$piece>()));
            }
        )*};
    }
    by_pieces!(u64 u32 u16 u8);
    0
}

/// The inverse of [`read_short`].
#[inline(always)]
pub(crate) fn write_short(number: u128, bytes: &mut [u8]) {
    macro_rules! by_pieces {
        ($($piece:ty)*) => {$(
            if let Some(last) = bytes.len().checked_sub(size_of::<$piece>()) {
                bytes[last..].copy_from_slice(&((number >> (8 * last)) as $piece).to_le_bytes());
                return bytes[..size_of::<$piece>()].copy_from_slice(&(number as $piece).to_le_bytes());
            }
        )*};
    }
    by_pieces!(u64 u32 u16 u8);
}

/// Methods that are too short to be worth a call.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

impl Carryless for Integers {
    type Blocks = u128;
    type Narrow = Self;

    const BLOCKS: usize = 1;
    const HAS_INSTRUCTIONS: bool = false;

    inlined! {
        fn narrow(self) -> Self { self }
        fn load(self, bytes: &[u8]) -> u128 { self.broadcast(&bytes.as_chunks().0[0]) }
        fn store(self, x: u128, bytes: &mut [u8]) { bytes[..16].copy_from_slice(&x.to_le_bytes()) }
        fn load_short(self, bytes: &[u8]) -> u128 { read_short(bytes) }
        fn store_short(self, x: u128, bytes: &mut [u8]) { write_short(x, bytes) }
        fn broadcast(self, bytes: &[u8; 16]) -> u128 { u128::from_le_bytes(*bytes) }
        fn number(self, number: u128) -> u128 { number }
        fn widen(self, x: u128) -> u128 { x }
        fn sum_of_blocks(self, x: u128) -> u128 { x }
        fn reverse_bytes(self, x: u128) -> u128 { x.swap_bytes() }
        fn swap_halves(self, x: u128) -> u128 { x.rotate_left(64) }
        fn sort_halves(self, a: u128, b: u128) -> [u128; 2] { [a << 64 >> 64 | b << 64, a >> 64 | b >> 64 << 64] }
        fn shift_bytes(self, x: u128, places: isize) -> u128 {
            if places < 0 { x >> (8 * -places) } else { x << (8 * places) }
        }
        fn add_counters(self, x: u128, steps: u128) -> u128 {
            x >> 32 << 32 | u128::from((x as u32).wrapping_add(steps as u32))
        }
        fn multiply_low(self, a: u128, b: u128) -> u128 { multiply(a as u64, b as u64) }
        fn multiply_high(self, a: u128, b: u128) -> u128 { multiply((a >> 64) as u64, (b >> 64) as u64) }
        fn multiply_low_by(self, x: u128, mut constant: u64) -> u128 {
            let mut product = 0;
            while constant != 0 {
                product ^= u128::from(x as u64) << constant.trailing_zeros();
                constant &= constant - 1;
            }
            product
        }
        fn aes_round(self, _: AesRound, _: u128, _: u128) -> u128 {
            unreachable!("this back end has no AES instructions")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_product_is_that_of_shifts_and_sums() {
        // All ones give every column its most carries.
        let words = [0, 1, 15, 1 << 63, u64::MAX, !15, 0x9e37_79b9_7f4a_7c15];
        for a in words {
            for b in words {
                let bits = (0..64).filter(|bit| b >> bit & 1 == 1);
                let expected = bits.fold(0, |sum, bit| sum ^ u128::from(a) << bit);
                assert_eq!(by_long_products(a, b), expected);
                assert_eq!(by_short_products(a, b), expected);
                assert_eq!(Integers.multiply_low_by(a.into(), b), expected);
            }
        }
    }
}
