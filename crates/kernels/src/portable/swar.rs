//! Single blocks: 16 bytes in two words, with masks in place of vector instructions.

use core::{array::from_fn, hint::black_box, ops::BitXor};

use hadamix_gf256::{
    lanes::{ByDoubling, Lanes, Packed, WholeBlocks, patterns::Pattern},
    mix_column::double_bytes,
};

use super::{
    Planes,
    sbox::{self, Word},
};

/// 16 bytes as two little-endian words.
#[derive(Clone, Copy)]
pub struct TwoWords([u64; 2]);

impl TwoWords {
    #[inline(always)]
    fn whole(self) -> u128 {
        self.0[0] as u128 | (self.0[1] as u128) << 64
    }
}

/// The same expression for both words.
macro_rules! each {
    ($value:expr, |$word:ident| $result:expr) => {{
        let TwoWords([$word, second]) = $value;
        let first = $result;
        let $word = second;
        TwoWords([first, $result])
    }};
}

impl BitXor for TwoWords {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }
}

// An index that is out of range would link the formatting of numbers, a third of a compact build.
// `unwrap` does not.
impl Packed for TwoWords {
    const BYTES: usize = 16;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        let words = bytes.first_chunk::<16>().unwrap().as_chunks().0;
        Self([u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1])])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        let bytes: &mut [u8; 16] = bytes.first_chunk_mut().unwrap();
        bytes[..8].copy_from_slice(&self.0[0].to_le_bytes());
        bytes[8..16].copy_from_slice(&self.0[1].to_le_bytes());
    }

    #[inline(always)]
    fn broadcast(self, bytes: &[u8; 16]) -> Self {
        self.load(bytes)
    }

    fn shuffle(self, pattern: &Pattern) -> Self {
        let bytes = self.whole().to_le_bytes();
        self.load(&pattern.map(|from| bytes[usize::from(from)]))
    }

    /// Row r is byte r of each quad, and moves by r quads.
    #[inline(always)]
    fn shift_rows(self, inverse: bool) -> Self {
        const ROW: u64 = 0x0000_00ff_0000_00ff;
        let Self([a, b]) = self;
        let [by_one, by_three] = [a >> 32 | b << 32, b >> 32 | a << 32];
        let [one, three] = if inverse {
            [ROW << 24, ROW << 8]
        } else {
            [ROW << 8, ROW << 24]
        };
        Self([
            a & ROW | by_one & one | b & ROW << 16 | by_three & three,
            b & ROW | by_three & one | a & ROW << 16 | by_one & three,
        ])
    }

    #[inline(always)]
    fn rotate_quads(self) -> Self {
        const TOPS: u64 = 0xff00_0000_ff00_0000;
        each!(self, |word| word >> 8 & !TOPS | word << 24 & TOPS)
    }

    #[inline(always)]
    fn repeat_quad(self, index: usize) -> Self {
        let quad = (self.whole() >> (32 * index)) as u32 as u64;
        Self([quad << 32 | quad; 2])
    }

    #[inline(always)]
    fn push_quads_up(self) -> Self {
        let Self([a, b]) = self;
        Self([a << 32, b << 32 | a >> 32])
    }

    /// One step at a time, so that the optimiser shares steps between masks.
    #[inline(always)]
    fn exchange(mut self, mut mask: usize) -> Self {
        if mask & 1 != 0 {
            self = each!(self, |word| word.swap_bytes());
            mask ^= 7;
        }
        if mask & 2 != 0 {
            const PAIRS: u64 = 0x0000_ffff_0000_ffff;
            self = each!(self, |word| (word & PAIRS) << 16 | (word >> 16) & PAIRS);
        }
        if mask & 4 != 0 {
            self = each!(self, |word| word.rotate_left(32));
        }
        if mask & 8 != 0 {
            self = Self([self.0[1], self.0[0]]);
        }
        self
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        Self([
            self.0[0].wrapping_add(other.0[0]),
            self.0[1].wrapping_add(other.0[1]),
        ])
    }

    #[inline(always)]
    fn sub_words(self, other: Self) -> Self {
        Self([
            self.0[0].wrapping_sub(other.0[0]),
            self.0[1].wrapping_sub(other.0[1]),
        ])
    }

    #[inline(always)]
    fn rotate_words(self, counts: [u32; 2]) -> Self {
        Self([
            self.0[0].rotate_left(counts[0]),
            self.0[1].rotate_left(counts[1]),
        ])
    }

    #[inline(always)]
    fn unzip_words(self, other: Self) -> [Self; 2] {
        [Self([self.0[0], other.0[0]]), Self([self.0[1], other.0[1]])]
    }
}

/// The lanes of the portable back end for one block. The name stands for "SIMD within a register": it
/// works on the bytes of [`TwoWords`] with masks and shifts.
#[derive(Clone, Copy)]
pub struct Swar;

impl Lanes for Swar {
    type Bytes = TwoWords;
    type Secret = [u64; 8];
    type Products = ByDoubling;

    #[inline(always)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        out_of_line(work)
    }

    #[inline(always)]
    fn once<T>(self, work: impl FnOnce() -> T) -> T {
        #[inline]
        fn maybe_in_line<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        maybe_in_line(work)
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> TwoWords {
        let word = u64::from_ne_bytes([byte; 8]);
        TwoWords([word, word])
    }

    #[inline(never)]
    fn scale(self, factor: u8, x: &TwoWords) -> TwoWords {
        self.scale_secret(&self.secret(factor), x)
    }

    #[inline(always)]
    fn double(self, &x: &TwoWords) -> TwoWords {
        each!(x, |word| double_bytes(word))
    }

    fn secret(self, factor: u8) -> [u64; 8] {
        // Hides that the words are masks, which the optimiser could turn into branches.
        black_box(Planes::splat(factor).0)
    }

    #[inline(always)]
    fn scale_secret(self, factor: &[u64; 8], &(mut x): &TwoWords) -> TwoWords {
        let mut product = self.splat(0);
        for &mask in factor {
            product = product ^ each!(x, |word| word & mask);
            x = self.double(&x);
        }
        product
    }
}

impl WholeBlocks for Swar {
    #[inline(always)]
    fn select_by_top_bits(self, x: &mut TwoWords, TwoWords(value): TwoWords) -> TwoWords {
        let TwoWords(masks) = each!(*x, |word| {
            let tops = word & 0x8080_8080_8080_8080;
            tops | tops.wrapping_sub(tops >> 7)
        });
        // What crosses into the next byte would take eight calls to reach its top.
        *x = each!(*x, |word| word << 1);
        TwoWords([masks[0] & value[0], masks[1] & value[1]])
    }

    #[inline(always)]
    fn substitute(self, inverse: bool, shift: bool, x: TwoWords, addend: TwoWords) -> TwoWords {
        let x = match inverse {
            _ if cfg!(hadamix_compact) => substitute_either(inverse, x),
            true => unsubstitute_one(x),
            false => substitute_one(x),
        };
        (if shift { x.shift_rows(inverse) } else { x }) ^ addend
    }
}

#[inline(never)]
fn substitute_one(x: TwoWords) -> TwoWords {
    TwoWords(substitute(false, x.0))
}

#[inline(never)]
fn unsubstitute_one(x: TwoWords) -> TwoWords {
    TwoWords(substitute(true, x.0))
}

/// In the least code: the directions share the inversion, and the halves of the words take turns.
#[inline(always)]
fn substitute_either(inverse: bool, TwoWords([a, b]): TwoWords) -> TwoWords {
    #[inline(never)]
    fn on_halves(inverse: bool, halves: [u32; 2]) -> [u32; 2] {
        substitute(inverse, halves)
    }
    let low = on_halves(inverse, [a as u32, b as u32]);
    let high = on_halves(inverse, [(a >> 32) as u32, (b >> 32) as u32]);
    TwoWords(from_fn(|i| u64::from(high[i]) << 32 | u64::from(low[i])))
}

/// Runs the circuit on bits 0 and 4 of each byte of a plane; the other bits hold rubbish.
#[inline(always)]
fn substitute<W: Word>(inverse: bool, [first, second]: [W; 2]) -> [W; 2] {
    let exchange_nibbles = |a: W, b: W| {
        let moved = ((a >> 4) ^ b) & W::LOW_NIBBLES;
        [a ^ (moved << 4), b ^ moved]
    };
    let nibbles = exchange_nibbles(first, second);
    let planes = sbox::substitute(inverse, from_fn(|bit| nibbles[bit / 4] >> (bit % 4)));
    let mut nibbles = [W::default(); 2];
    for (bit, &plane) in planes.iter().enumerate() {
        nibbles[bit / 4] = nibbles[bit / 4] | (plane & W::BITS_0_AND_4) << (bit % 4);
    }
    exchange_nibbles(nibbles[0], nibbles[1])
}
