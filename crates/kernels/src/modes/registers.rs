//! What the kernels of GCM and XTS share: batches of registers, and the rounds of standard AES on them.
//!
//! The block cipher has these rounds too. The modes need their own, because they put other work
//! between the rounds, and fold their own sums into the first and the last round key.

use hadamix_gf256::{
    lanes::{AesRound, Carryless},
    unroll,
};

/// The registers that run together. Eight keep two AES units busy, when each takes four cycles.
pub(super) const REGISTERS: usize = 8;

/// A batch. A function that uses only the first few of its registers says how many.
pub(super) type Batch<L> = [<L as Carryless>::Blocks; REGISTERS];

/// Written out, because `[x; 8]` is a loop, which a build for size would keep, and in memory.
#[inline(always)]
pub(super) fn batch_of<T: Copy>(x: T) -> [T; REGISTERS] {
    [x, x, x, x, x, x, x, x]
}

/// A register of `bytes`, of which there may be too few. Zeros then fill it.
#[inline(always)]
pub(super) fn load_some<L: Carryless>(lanes: L, bytes: &[u8]) -> L::Blocks {
    match bytes.len() >= L::BYTES {
        true => lanes.load(bytes),
        false => lanes.load_short(bytes),
    }
}

/// Stores as much of a register as `bytes` has room for.
#[inline(always)]
pub(super) fn store_some<L: Carryless>(lanes: L, x: L::Blocks, bytes: &mut [u8]) {
    match bytes.len() >= L::BYTES {
        true => lanes.store(x, bytes),
        false => lanes.store_short(x, bytes),
    }
}

/// One direction of standard AES.
#[derive(Clone, Copy)]
pub(super) struct Aes<'a, const INVERSE: bool> {
    /// The caller adds this key, and then calls [`inner_rounds`](Self::inner_rounds).
    pub(super) first: &'a [u8; 16],
    /// Every key size has nine inner rounds, and a longer key has two or four more. Those come first,
    /// so that no branch follows the work between the rounds: the optimiser would move it past one.
    more: &'a [[u8; 16]],
    nine: &'a [[u8; 16]; 9],
    last: &'a [u8; 16],
}

impl<'a, const INVERSE: bool> Aes<'a, INVERSE> {
    /// Takes the round keys in the order of their use.
    #[inline(always)]
    pub(super) fn new(keys: &'a [[u8; 16]]) -> Self {
        if let [first, inner @ .., last] = keys
            && let Some((more, nine)) = inner.split_last_chunk()
        {
            return Self {
                first,
                nine,
                more,
                last,
            };
        }
        unreachable!("AES has ten rounds or more")
    }

    /// All rounds but the last, on `USED` registers. Between them it calls `between` with each number
    /// below 4, so that the CPU has work for its other units.
    #[inline(always)]
    pub(super) fn inner_rounds<L: Carryless, const USED: usize>(
        self,
        lanes: L,
        state: &mut Batch<L>,
        mut between: impl FnMut(usize),
    ) {
        for at in [0, 2] {
            if let Some([one, other]) = self.more.get(at..at + 2) {
                Self::round::<L, USED>(lanes, one, state);
                Self::round::<L, USED>(lanes, other, state);
            }
        }
        unroll!(STEP in 4 => {
            Self::round::<L, USED>(lanes, &self.nine[2 * STEP], state);
            unroll!(I in USED, at most 8 => { state[I] = lanes.pin(state[I]) });
            lanes.once_in_debug(#[inline(always)] || between(STEP));
            Self::round::<L, USED>(lanes, &self.nine[2 * STEP + 1], state);
        });
        Self::round::<L, USED>(lanes, &self.nine[8], state);
    }

    #[inline(always)]
    fn round<L: Carryless, const USED: usize>(lanes: L, key: &[u8; 16], state: &mut Batch<L>) {
        let (inverse, last, key) = (INVERSE, false, lanes.broadcast(key));
        lanes.once_in_debug(
            #[inline(always)]
            || unroll!(I in USED, at most 8 => { state[I] = lanes.aes_round(AesRound { inverse, last }, state[I], key) }),
        );
    }

    /// The key of the last round. What the caller adds to it is added to the cipher's output.
    #[inline(always)]
    pub(super) fn last_key<L: Carryless>(self, lanes: L) -> L::Blocks {
        lanes.broadcast(self.last)
    }

    #[inline(always)]
    pub(super) fn last_round<L: Carryless>(
        self,
        lanes: L,
        x: L::Blocks,
        key: L::Blocks,
    ) -> L::Blocks {
        let (inverse, last) = (INVERSE, true);
        lanes.aes_round(AesRound { inverse, last }, x, key)
    }

    /// The cipher on one register, plus `addend`.
    #[inline(always)]
    pub(super) fn one<L: Carryless>(self, lanes: L, x: L::Blocks, addend: L::Blocks) -> L::Blocks {
        let mut state = batch_of(x ^ lanes.broadcast(self.first));
        self.inner_rounds::<L, 1>(lanes, &mut state, |_| ());
        self.last_round(lanes, state[0], self.last_key(lanes) ^ addend)
    }
}
