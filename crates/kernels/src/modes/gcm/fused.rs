//! GCM with standard AES on the CPU's instructions. One loop encrypts a batch of counters and hashes
//! the batch before, so that the units for AES and for multiplication work at the same time.
//!
//! The counter is secret if the IV was hashed, so nothing here branches on it.

use cipher::InOutBuf;
use hadamix_gf256::{
    lanes::{Carryless, CarrylessJob},
    tabulate, unroll,
};

use super::{
    ghash::{HashKey, Hasher},
    message::{Direction, Message},
};
use crate::modes::registers::{Aes, Batch, REGISTERS, batch_of, load_some, store_some};

/// The arguments of `Keys::run`, with the cipher's round keys.
pub(super) struct Fused<'a> {
    pub(super) round_keys: &'a [[u8; 16]],
    pub(super) hash_key: &'a HashKey,
    pub(super) message: &'a mut Message,
    pub(super) direction: Direction,
    pub(super) text: InOutBuf<'a, 'a, u8>,
    pub(super) lengths: Option<u128>,
}

impl CarrylessJob for &mut Fused<'_> {
    #[inline(always)]
    fn run<L: Carryless>(self, lanes: L) {
        if const { L::HAS_INSTRUCTIONS } {
            run(lanes, self);
        } else {
            unreachable!("this back end has no AES instructions");
        }
    }
}

/// Counter mode and the hash, as far as they have come.
struct Pass<'a, L: Carryless> {
    lanes: L,
    aes: Aes<'a, false>,
    direction: Direction,
    hasher: Hasher<'a, L>,
    /// The next counter, in every block.
    counter: L::Blocks,
}

#[inline(always)]
fn run<L: Carryless>(lanes: L, job: &mut Fused<'_>) {
    let (aes, narrow, message) = (Aes::new(job.round_keys), lanes.narrow(), &mut *job.message);
    let blocks = job.text.len().div_ceil(16) + usize::from(job.lengths.is_some());
    let mut pass = Pass {
        lanes,
        aes,
        direction: job.direction,
        hasher: Hasher::new(lanes, job.hash_key, &message.hash, blocks),
        counter: count(
            lanes,
            lanes.number(message.first_counter),
            message.blocks + 1,
        ),
    };
    // This comes first because it is one long chain, which the CPU then overlaps with the text.
    let first_block = narrow.reverse_bytes(narrow.number(message.first_counter));
    let tag_mask = aes.one(narrow, first_block, narrow.broadcast(&[0; 16]));

    let whole = job.text.len() - job.text.len() % (REGISTERS * L::BYTES);
    let (batches, rest) = job.text.reborrow().split_at(whole);
    if whole > 0 {
        pass.batches(batches);
    }
    pass.registers(rest);

    let result = match job.lengths {
        Some(lengths) => {
            pass.hasher
                .register(lanes.widen(narrow.reverse_bytes(narrow.number(lengths))), 1);
            narrow.reverse_bytes(pass.hasher.finish()) ^ tag_mask
        }
        None => pass.hasher.finish(),
    };
    narrow.store(result, &mut message.hash);
}

impl<L: Carryless> Pass<'_, L> {
    /// One or more whole batches. Decryption hashes the batch that it works on. Encryption hashes the
    /// one before, so it has nothing to hash during its first batch, and one left after its last.
    #[inline(always)]
    fn batches(&mut self, mut text: InOutBuf<'_, '_, u8>) {
        let (lanes, batch, mut at) = (self.lanes, REGISTERS * L::BYTES, 0);
        let mut counters = Counters::new(lanes, self.counter, self.aes.first);
        self.counter = count(lanes, self.counter, (text.len() / 16) as u32);
        if self.direction == Direction::Encrypt {
            let mut state = counters.next_batch();
            self.aes
                .inner_rounds::<L, REGISTERS>(lanes, &mut state, |_| ());
            self.last_round(&state, text.reborrow());
            at += batch;
        }
        while at < text.len() {
            let ciphertext = match self.direction {
                Direction::Encrypt => &text.get_out()[at - batch..at],
                Direction::Decrypt => &text.get_in()[at..at + batch],
            };
            let mut state = counters.next_batch();
            self.aes.inner_rounds::<L, REGISTERS>(
                lanes,
                &mut state,
                #[inline(always)]
                |step| self.hasher.step(ciphertext, step),
            );
            self.hasher.end_batch();
            self.last_round(&state, text.reborrow().split_at(at).1);
            at += batch;
        }
        if self.direction == Direction::Encrypt {
            self.hasher.batch(&text.get_out()[at - batch..at]);
        }
    }

    /// Ends the key stream of the first batch of `text`, and adds it by way of the last round key.
    #[inline(always)]
    fn last_round(&self, state: &Batch<L>, text: InOutBuf<'_, '_, u8>) {
        let (lanes, key) = (self.lanes, self.aes.last_key(self.lanes));
        let mut text = text.split_at(REGISTERS * L::BYTES).0;
        unroll!(I in 8 => {
            let output = self.aes.last_round(lanes, state[I], key ^ lanes.load(&text.get_in()[I * L::BYTES..]));
            lanes.store(output, &mut text.get_out()[I * L::BYTES..]);
        });
    }

    /// The end of the text, a register at a time. These do not depend on each other, so the CPU
    /// overlaps them.
    #[inline(always)]
    fn registers(&mut self, mut text: InOutBuf<'_, '_, u8>) {
        /// A window on this clears the key stream that lies beyond the text.
        const ONES_THEN_ZEROS: &[u8; 128] = &tabulate!(128, 0, |i| if i < 64 { 0xff } else { 0 });
        let lanes = self.lanes;
        let mut counters = lanes.add_counters(self.counter, block_numbers(lanes));
        while !text.is_empty() {
            let bytes = text.len().min(L::BYTES);
            let (mut piece, rest) = text.split_at(bytes);
            let input = load_some(lanes, piece.get_in());
            let output = self.aes.one(lanes, lanes.reverse_bytes(counters), input);
            store_some(lanes, output, piece.get_out());
            let ciphertext = match self.direction {
                Direction::Encrypt => output & lanes.load(&ONES_THEN_ZEROS[64 - bytes..]),
                Direction::Decrypt => input,
            };
            self.hasher.register(ciphertext, bytes.div_ceil(16));
            (text, counters) = (rest, count(lanes, counters, L::BLOCKS as u32));
        }
    }
}

/// Moves each counter on by `steps`. Counters are numbers, so their bytes are those of a block in reverse.
#[inline(always)]
fn count<L: Carryless>(lanes: L, counters: L::Blocks, steps: u32) -> L::Blocks {
    lanes.add_counters(counters, lanes.broadcast(&u128::from(steps).to_le_bytes()))
}

/// 0, 1, 2 and 3, as far as a register has blocks.
#[inline(always)]
fn block_numbers<L: Carryless>(lanes: L) -> L::Blocks {
    lanes.load(&const { tabulate!(64, 0, |i| if i % 16 == 0 { i as u8 / 16 } else { 0 }) })
}

/// Makes the counter blocks of one batch after another, with the first round key already XORed in.
///
/// The plain way takes three instructions for each register: add to the counters, reverse their bytes,
/// and XOR the key. This way takes an AND and an XOR, which AVX-512 does in one instruction.
///
/// A batch has n blocks, and n is a power of two. So a counter is a multiple of n, in its high bits, plus
/// a remainder, in its low bits. With n = 8, for example:
///
/// ```text
/// first batch:   0+5  0+6  0+7   8+0   8+1   8+2   8+3   8+4
/// second batch:  8+5  8+6  8+7  16+0  16+1  16+2  16+3  16+4
/// ```
///
/// Each place in a batch always has the same remainder, and always uses the lower or always the upper of
/// the batch's two multiples. So only the upper multiple is made the plain way, once for each batch.
/// Every counter is a copy of it in which a fixed mask changes some bits: it sets the remainder, and in
/// the early places it flips the bits in which the two multiples differ.
struct Counters<L: Carryless> {
    lanes: L,
    /// The first round key.
    key: L::Blocks,
    /// The lower multiple of the next batch, as a number.
    multiple: L::Blocks,
    /// That multiple as a big-endian block, XORed with the key.
    block: L::Blocks,
    /// The mask of each place. Its low bits are the remainder. Its high bits are all ones if the place
    /// uses the lower multiple, and otherwise zeros.
    masks: Batch<L>,
}

impl<L: Carryless> Counters<L> {
    const BLOCKS: u32 = (REGISTERS * L::BLOCKS) as u32;

    #[inline(always)]
    fn low_bits(lanes: L) -> L::Blocks {
        lanes.broadcast(&u128::from(Self::BLOCKS - 1).to_le_bytes())
    }

    /// `first` has the first counter in every block.
    #[inline(always)]
    fn new(lanes: L, first: L::Blocks, key: &[u8; 16]) -> Self {
        let (low, key) = (first & Self::low_bits(lanes), lanes.broadcast(key));
        let mut masks = batch_of(lanes.add_counters(low, block_numbers(lanes)));
        unroll!(I in 8 => {
            // Subtracting n makes the early places negative, which fills their high bits with ones.
            let steps = ((I * L::BLOCKS) as u32).wrapping_sub(Self::BLOCKS);
            masks[I] = lanes.reverse_bytes(count(lanes, masks[I], steps));
        });
        Self {
            lanes,
            key,
            multiple: first ^ low,
            block: lanes.reverse_bytes(first ^ low) ^ key,
            masks,
        }
    }

    #[inline(always)]
    fn next_batch(&mut self) -> Batch<L> {
        let (lanes, before) = (self.lanes, self.block);
        self.multiple = count(lanes, self.multiple, Self::BLOCKS);
        self.block = lanes.reverse_bytes(self.multiple) ^ self.key;
        let changes = before ^ self.block ^ lanes.reverse_bytes(Self::low_bits(lanes));
        let mut blocks = batch_of(self.block);
        unroll!(I in 8 => { blocks[I] = blocks[I] ^ (self.masks[I] & changes) });
        blocks
    }
}
