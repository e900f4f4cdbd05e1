//! GHASH, the hash function of GCM.
//!
//! Under the key H, the hash of the blocks X1 to Xn is X1·H^n + … + Xn·H in GF(2^128). With the powers
//! of H at hand the products do not wait for each other, and a whole *group* of blocks shares one
//! reduction. The hash of the groups before is added to the first block of the next.
//!
//! **Bit order.** GHASH takes the top bit of a byte for its lowest coefficient, and the CPU's
//! multiplication does the opposite. So this computes POLYVAL instead, as RFC 8452 shows in its
//! appendix A: with the bytes of each block reversed, and the key multiplied by x, that gives GHASH
//! with its bytes reversed. POLYVAL's product of a and b is a·b·x^-128, modulo
//! x^128 + x^127 + x^126 + x^121 + 1.

use core::{hint::black_box, mem::replace};

use hadamix_gf256::{
    lanes::{Carryless, CarrylessJob, CarrylessPlatform},
    unroll,
};

use crate::modes::registers::{REGISTERS, load_some};
#[cfg(feature = "zeroize")]
use crate::traits::wipe;

/// The terms x^127, x^126 and x^121 of the modulus, divided by x^64.
const MODULUS: u64 = 0xc2 << 56;

/// The blocks in a group. A reduction in software is cheap beside the products, so there it is one.
const fn group<L: Carryless>() -> usize {
    match L::HAS_INSTRUCTIONS {
        true => BATCHES_IN_GROUP * REGISTERS * L::BLOCKS,
        false => 1,
    }
}

const BATCHES_IN_GROUP: usize = 2;

/// Room for the largest group, and for a register of zeros after it.
const POWERS: usize = match CarrylessPlatform::WIDEST {
    0 => 2,
    widest => (BATCHES_IN_GROUP * REGISTERS + 1) * widest,
};

/// The key H and its powers.
#[derive(Clone)]
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub(super) struct HashKey {
    /// One for each block of a group, from the highest down to H itself.
    powers: [[u8; 16]; POWERS],
    /// For each of those, its [`half_sums`] with the power that is one register further on.
    half_sums: [[u8; 16]; POWERS],
    pub(super) platform: CarrylessPlatform,
}

impl HashKey {
    /// A value with no key yet. The powers are then written in place, as a move would leave a copy.
    #[inline(always)]
    pub(super) fn blank(platform: CarrylessPlatform) -> Self {
        Self {
            powers: [[0; 16]; POWERS],
            half_sums: [[0; 16]; POWERS],
            platform,
        }
    }

    /// Sets the key from the encryption of the zero block.
    #[inline]
    pub(super) fn set(&mut self, key: &[u8; 16]) {
        self.platform.run(SetKey(self, key));
    }

    /// Hashes `data` onto `hash`, which has its bytes reversed. Zeros fill the last block.
    #[inline]
    pub(super) fn absorb(&self, hash: &mut [u8; 16], data: &[u8]) {
        if !data.is_empty() {
            self.platform.run(&mut Absorb(self, hash, data));
        }
    }
}

#[cfg(feature = "zeroize")]
impl Drop for HashKey {
    #[inline]
    fn drop(&mut self) {
        wipe(self.powers.as_flattened_mut());
        wipe(self.half_sums.as_flattened_mut());
    }
}

struct SetKey<'a>(&'a mut HashKey, &'a [u8; 16]);

impl CarrylessJob for SetKey<'_> {
    #[inline(always)]
    fn run<L: Carryless>(self, lanes: L) {
        let (powers, group) = (&mut self.0.powers, group::<L>());
        let key = u128::from_be_bytes(*self.1);
        // Hidden, so that the optimiser cannot make a branch of it.
        let overflow = black_box((key >> 127).wrapping_neg());
        powers[group - 1] = (key << 1 ^ overflow & (u128::from(MODULUS) << 64 | 1)).to_le_bytes();

        // The highest known power times each known power doubles their number.
        let mut known = 1;
        while known < group {
            let (new, old) = powers[group - 2 * known..group].split_at_mut(known);
            match known < L::BLOCKS {
                true => multiply_by_first(lanes.narrow(), old, new),
                false => multiply_by_first(lanes, old, new),
            }
            known *= 2;
        }
        for at in (0..group).step_by(L::BLOCKS) {
            let pair = powers[at..].as_flattened();
            let sums = half_sums(lanes, lanes.load(pair), lanes.load(&pair[L::BYTES..]));
            lanes.store(sums, self.0.half_sums[at..].as_flattened_mut());
        }
    }
}

#[inline(always)]
fn multiply_by_first<L: Carryless>(lanes: L, from: &[[u8; 16]], to: &mut [[u8; 16]]) {
    let first = lanes.broadcast(&from[0]);
    let from = from.as_flattened().chunks_exact(L::BYTES);
    for (from, to) in from.zip(to.as_flattened_mut().chunks_exact_mut(L::BYTES)) {
        let mut products = Products::zero(lanes);
        products.add_one(lanes.load(from), first, half_sums(lanes, first, first));
        lanes.store(products.reduce(), to);
    }
}

/// The sum of the two halves of each block: that of `a` in the low half, and that of `b` in the high.
#[inline(always)]
fn half_sums<L: Carryless>(lanes: L, a: L::Blocks, b: L::Blocks) -> L::Blocks {
    let [lows, highs] = lanes.sort_halves(a, b);
    lows ^ highs
}

/// A sum of products that has not been reduced, in the three parts of Karatsuba's method:
/// (a0 + a1·x^64)(b0 + b1·x^64) = a0·b0 + ((a0 + a1)(b0 + b1) + a0·b0 + a1·b1)·x^64 + a1·b1·x^128.
struct Products<L: Carryless> {
    lanes: L,
    low: L::Blocks,
    of_sums: L::Blocks,
    high: L::Blocks,
}

impl<L: Carryless> Products<L> {
    #[inline(always)]
    fn zero(lanes: L) -> Self {
        let zero = lanes.broadcast(&[0; 16]);
        Self {
            lanes,
            low: zero,
            of_sums: zero,
            high: zero,
        }
    }

    /// Adds the product of each block with its power. `sums` are the [`half_sums`] of the powers.
    #[inline(always)]
    fn add_one(&mut self, x: L::Blocks, powers: L::Blocks, sums: L::Blocks) {
        self.add_outer_parts(x, powers);
        self.of_sums = self.of_sums ^ self.lanes.multiply_low(x ^ self.lanes.swap_halves(x), sums);
    }

    /// The same for two registers, whose half sums then take three instructions and not four.
    #[inline(always)]
    fn add_two(&mut self, x: [L::Blocks; 2], powers: [L::Blocks; 2], sums: L::Blocks) {
        let (lanes, ours) = (self.lanes, half_sums(self.lanes, x[0], x[1]));
        self.add_outer_parts(x[0], powers[0]);
        self.add_outer_parts(x[1], powers[1]);
        (self.low, self.high) = (lanes.pin(self.low), lanes.pin(self.high));
        self.of_sums = lanes
            .pin(self.of_sums ^ lanes.multiply_low(ours, sums) ^ lanes.multiply_high(ours, sums));
    }

    #[inline(always)]
    fn add_outer_parts(&mut self, a: L::Blocks, b: L::Blocks) {
        self.low = self.low ^ self.lanes.multiply_low(a, b);
        self.high = self.high ^ self.lanes.multiply_high(a, b);
    }

    /// Divides by x^128, in two steps of Montgomery's reduction.
    #[inline(always)]
    fn reduce(&self) -> L::Blocks {
        let middle = self.of_sums ^ self.low ^ self.high;
        self.high ^ self.lower(middle ^ self.lower(self.low))
    }

    /// Divides by x^64. The low half times the modulus is added first, which clears that half. The
    /// modulus's term x^128 puts it into the high half of the result, and so the halves change places.
    #[inline(always)]
    fn lower(&self, x: L::Blocks) -> L::Blocks {
        self.lanes.swap_halves(x) ^ self.lanes.multiply_low_by(x, MODULUS)
    }
}

/// Hashes a known number of blocks: first whole batches, then single registers.
pub(super) struct Hasher<'a, L: Carryless> {
    lanes: L,
    key: &'a HashKey,
    /// The hash of the earlier groups, until the first block of this group takes it up; then zero.
    earlier: L::Blocks,
    products: Products<L>,
    /// Where in the key the power for the next block is.
    next: usize,
    /// The blocks that come after this group.
    later: usize,
}

impl<'a, L: Carryless> Hasher<'a, L> {
    /// Goes on from `hash`. There must be at least one block.
    #[inline(always)]
    pub(super) fn new(lanes: L, key: &'a HashKey, hash: &[u8; 16], blocks: usize) -> Self {
        Self::start_group(lanes, key, lanes.narrow().load(hash), blocks)
    }

    #[inline(always)]
    fn start_group(
        lanes: L,
        key: &'a HashKey,
        hash: <L::Narrow as Carryless>::Blocks,
        blocks: usize,
    ) -> Self {
        Self {
            lanes,
            key,
            earlier: lanes.widen(hash),
            products: Products::zero(lanes),
            next: group::<L>().saturating_sub(blocks),
            later: blocks.saturating_sub(group::<L>()),
        }
    }

    /// The register of a table of the key that is `registers` further on than the next power.
    #[inline(always)]
    fn entry(&self, table: &[[u8; 16]; POWERS], registers: usize) -> L::Blocks {
        self.lanes
            .load(table[self.next + registers * L::BLOCKS..].as_flattened())
    }

    #[inline(always)]
    fn take_earlier(&mut self) -> L::Blocks {
        replace(&mut self.earlier, self.lanes.broadcast(&[0; 16]))
    }

    /// Moves past blocks that have been added, and on to the next group if they end this one.
    #[inline(always)]
    fn advance(&mut self, blocks: usize) {
        self.next += blocks;
        if self.next == group::<L>() && self.later > 0 {
            *self = Self::start_group(self.lanes, self.key, self.finish(), self.later);
        }
    }

    /// Hashes the first `blocks` of a register, whose other blocks must be zero.
    #[inline(always)]
    pub(super) fn register(&mut self, x: L::Blocks, blocks: usize) {
        // This changes nothing, but lets the compiler drop the bounds checks. So does the one in `step`.
        self.next = self.next.min(group::<L>() - 1);
        let x = self.lanes.reverse_bytes(x) ^ self.take_earlier();
        let (powers, sums) = (
            self.entry(&self.key.powers, 0),
            self.entry(&self.key.half_sums, 0),
        );
        self.products.add_one(x, powers, sums);
        self.advance(blocks);
    }

    /// Hashes two registers of a batch. Call it with each `step` below 4, in order.
    #[inline(always)]
    pub(super) fn step(&mut self, batch: &[u8], step: usize) {
        if step == 0 {
            self.next = self.next.min(group::<L>() - REGISTERS * L::BLOCKS);
        }
        // The first two go last, which gives the reduction of the group before time to end.
        let (lanes, key, at) = (self.lanes, self.key, (2 * step + 2) % REGISTERS);
        let mut x = [
            lanes.pin(lanes.reverse_bytes(lanes.load(&batch[at * L::BYTES..]))),
            lanes.pin(lanes.reverse_bytes(lanes.load(&batch[(at + 1) * L::BYTES..]))),
        ];
        if at == 0 {
            x[0] = x[0] ^ self.take_earlier();
        }
        let powers = [self.entry(&key.powers, at), self.entry(&key.powers, at + 1)];
        self.products
            .add_two(x, powers, self.entry(&key.half_sums, at));
    }

    /// Hashes a batch in one go.
    #[inline(always)]
    pub(super) fn batch(&mut self, batch: &[u8]) {
        unroll!(STEP in 4 => { self.lanes.once_in_debug(#[inline(always)] || self.step(batch, STEP)) });
        self.end_batch();
    }

    /// Call this after the last step of a batch.
    #[inline(always)]
    pub(super) fn end_batch(&mut self) {
        self.advance(REGISTERS * L::BLOCKS);
    }

    /// The hash, with its bytes reversed.
    #[inline(always)]
    pub(super) fn finish(&self) -> <L::Narrow as Carryless>::Blocks {
        self.lanes.once_in_debug(
            #[inline(always)]
            || self.lanes.sum_of_blocks(self.products.reduce()),
        )
    }
}

struct Absorb<'a>(&'a HashKey, &'a mut [u8; 16], &'a [u8]);

impl CarrylessJob for &mut Absorb<'_> {
    #[inline(always)]
    fn run<L: Carryless>(self, lanes: L) {
        let Absorb(key, ref mut hash, mut data) = *self;
        let mut hasher = Hasher::new(lanes, key, hash, data.len().div_ceil(16));
        if const { L::HAS_INSTRUCTIONS } {
            while let Some((batch, rest)) = data.split_at_checked(REGISTERS * L::BYTES) {
                hasher.batch(batch);
                data = rest;
            }
        }
        for bytes in data.chunks(L::BYTES) {
            hasher.register(load_some(lanes, bytes), bytes.len().div_ceil(16));
        }
        lanes.narrow().store(hasher.finish(), *hash);
    }
}

#[cfg(all(test, feature = "zeroize"))]
mod tests {
    use hadamix_gf256::lanes::Platform;

    use super::*;
    use crate::modes::remains::after_drop;

    #[test]
    fn dropping_clears_every_power() {
        let mut key = HashKey::blank(CarrylessPlatform::beside(Platform::detect()));
        key.set(b"sixteen byte key");
        assert!(key.powers[0] != [0; 16] && key.half_sums[0] != [0; 16]);
        assert_eq!(
            after_drop(key.clone(), |key| &key.powers),
            [[0; 16]; POWERS]
        );
        assert_eq!(after_drop(key, |key| &key.half_sums), [[0; 16]; POWERS]);
    }
}
