//! A buffer as the kernel for batches reads and writes it.

use core::mem::take;

use cipher::InOutBuf;
use hadamix_gf256::{lanes::Packed, unroll};

use super::{CounterBlock, Work};

/// Sixteen copies of a value. They are written out, because `[x; 16]` is a loop, which a build for size
/// would keep, and with it the batch in memory.
#[inline(always)]
pub fn sixteen<R: Copy>(x: R) -> [R; 16] {
    [x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x]
}

/// Work for the kernel that takes batches.
///
/// It comes in whole units, the last of which may be a padded copy in a buffer of its own. On a vector
/// back end a unit is one register, or one block if that is larger, so the last batch may be short. In bit planes a unit is
/// a batch.
pub struct Batches<'a, 'b> {
    /// It is borrowed for the reason given at [`Work`].
    pub(super) whole: &'a mut Work<'b>,
    pub(super) padded: &'a mut [u8],
}

impl<'a, 'b> Batches<'a, 'b> {
    /// The bytes that are left.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.whole.data.len() + self.padded.len()
    }

    /// The first block of the key stream, in counter mode.
    #[inline(always)]
    pub fn counter(&self) -> Option<CounterBlock<'b>> {
        self.whole.counter
    }

    /// The input that is left, from byte `start` to the end of the whole units or of the padded one.
    #[inline(always)]
    pub fn input(&self, start: usize) -> &[u8] {
        match start.checked_sub(self.whole.data.len()) {
            None => &self.whole.data.get_in()[start..],
            Some(start) => &self.padded[start..],
        }
    }

    /// Splits off the next unit.
    #[inline(always)]
    pub fn next(&mut self, unit_bytes: usize) -> InOutBuf<'a, 'a, u8> {
        if self.whole.data.is_empty() {
            take(&mut self.padded).into()
        } else {
            self.whole.take(unit_bytes).data
        }
    }

    /// Loads the registers of batch number `index`, of those that are left. Any that lie past the end
    /// keep their values.
    #[inline(always)]
    pub fn load<R: Packed>(&self, index: usize, registers: &mut [R; 16]) {
        let start = 16 * index * R::BYTES;
        if let Some(input) = self.whole.data.get_in().get(start..start + 16 * R::BYTES) {
            unroll!(I in 16 => { registers[I] = registers[I].load(&input[I * R::BYTES..]) });
        } else {
            // An array that a loop indexes is kept in memory, so the loop gets a copy.
            let mut copy = *registers;
            let mut places = copy.iter_mut();
            for part in [&self.whole.data.get_in()[start..], self.padded] {
                for (bytes, register) in part.chunks_exact(R::BYTES).zip(&mut places) {
                    *register = register.load(bytes);
                }
            }
            unroll!(I in 16 => { registers[I] = copy[I] });
        }
    }

    /// Splits off the next batch, and stores its output, which in counter mode is first added to its
    /// input. Register i goes to place `order(i)`, and `undo_order` is the inverse of that.
    #[inline(always)]
    pub fn store_next<R: Packed>(
        &mut self,
        registers: &mut [R; 16],
        order: impl Fn(usize) -> usize,
        undo_order: impl Fn(usize) -> usize,
    ) {
        let add_input = self.counter().is_some();
        let mut whole = self
            .whole
            .take(self.whole.data.len().min(16 * R::BYTES))
            .data;
        if whole.len() == 16 * R::BYTES {
            if add_input {
                let input = whole.get_in();
                unroll!(I in 16 => {
                    registers[I] = registers[I] ^ registers[I].load(&input[order(I) % 16 * R::BYTES..]);
                });
            }
            let output = whole.get_out();
            unroll!(I in 16 => { registers[I].store(&mut output[order(I) % 16 * R::BYTES..]) });
        } else {
            let (copy, mut place) = (*registers, 0);
            for mut part in [whole, take(&mut self.padded).into()] {
                while !part.is_empty() {
                    let (mut bytes, rest) = part.split_at(R::BYTES);
                    let mut value = copy[undo_order(place) % 16];
                    if add_input {
                        value = value ^ value.load(bytes.get_in());
                    }
                    value.store(bytes.get_out());
                    (part, place) = (rest, place + 1);
                }
            }
        }
    }
}
