//! FALCON's round and key schedule, written once for every back end.
//!
//! The two halves of a block do the same work, so the state is two pairs of words: the even pair
//! (W0, W2), which goes through F, and the odd pair (W1, W3).

use crate::{
    MAX_ROUNDS,
    key::{Parameters, ROUND_CONSTANTS},
};

/// The even and the odd pair of a round key, as little-endian words.
pub(crate) type RoundKey = [[u8; 16]; 2];
pub(crate) type RoundKeys = [RoundKey; MAX_ROUNDS + 1];

/// How far MixWords rotates (W1, W3), and then the new (W0, W2).
const ODD_ROTATIONS: [u32; 2] = [8, 11];
const EVEN_ROTATIONS: [u32; 2] = [29, 15];

/// Arithmetic on a pair of 64-bit words, of one block or of many.
pub(crate) trait Pairs: Copy {
    type Pair: Copy;

    /// The same pair for every block.
    fn splat(self, words: &[u8; 16]) -> Self::Pair;
    fn xor(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair;
    fn add(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair;
    fn sub(self, a: &Self::Pair, b: &Self::Pair) -> Self::Pair;
    fn rotate_left(self, a: &Self::Pair, counts: [u32; 2]) -> Self::Pair;
    fn swap(self, a: &Self::Pair) -> Self::Pair;
    /// F on each word: the S-box, then Scheme 2's matrix.
    fn f(self, a: &Self::Pair) -> Self::Pair;
}

/// Pairs of a single block.
pub(crate) trait SinglePairs: Pairs {
    fn bytes(self, pair: &Self::Pair) -> [u8; 16];

    /// The even and the odd pair of a block.
    fn load(self, block: &[u8; 32]) -> State<Self>;
    fn store(self, state: State<Self>, block: &mut [u8; 32]);
}

pub(crate) type State<P> = [<P as Pairs>::Pair; 2];

#[inline(always)]
fn mix_words<P: Pairs>(p: P, [even, odd]: &mut State<P>) {
    let z = p.f(even);
    let mixed = p.add(&p.xor(&p.rotate_left(odd, ODD_ROTATIONS), &z), &p.swap(&z));
    *odd = p.xor(&p.rotate_left(&mixed, EVEN_ROTATIONS), even);
    *even = mixed;
}

#[inline(always)]
fn unmix_words<P: Pairs>(p: P, [even, odd]: &mut State<P>) {
    const UNDO_ODD: [u32; 2] = [64 - ODD_ROTATIONS[0], 64 - ODD_ROTATIONS[1]];
    let unmixed = p.xor(&p.rotate_left(even, EVEN_ROTATIONS), odd);
    let z = p.f(&unmixed);
    *odd = p.rotate_left(&p.xor(&p.sub(even, &p.swap(&z)), &z), UNDO_ODD);
    *even = unmixed;
}

#[inline(always)]
fn apply_key<P: Pairs>(p: P, inverse: bool, [even, odd]: &mut State<P>, key: &RoundKey) {
    *even = p.xor(even, &p.splat(&key[0]));
    let key = p.splat(&key[1]);
    *odd = if inverse {
        p.sub(odd, &key)
    } else {
        p.add(odd, &key)
    };
}

/// The cipher on several independent states, whose rounds alternate to hide each other's latency.
#[inline(always)]
pub(crate) fn run<P: Pairs, const GROUPS: usize>(
    p: P,
    inverse: bool,
    (whitening, keys): (&RoundKey, &[RoundKey]),
    states: &mut [State<P>; GROUPS],
) {
    macro_rules! each {
        ($state:ident => $body:block) => {
            hadamix_gf256::unroll!(GROUP in GROUPS => {
                let $state = &mut states[GROUP];
                $body
            })
        };
    }
    if inverse {
        for key in keys.iter().rev() {
            each!(state => {
                apply_key(p, true, state, key);
                unmix_words(p, state);
            });
        }
        each!(state => { apply_key(p, true, state, whitening) });
    } else {
        each!(state => { apply_key(p, false, state, whitening) });
        for key in keys {
            each!(state => {
                mix_words(p, state);
                apply_key(p, false, state, key);
            });
        }
    }
}

/// Each round key is MixWords of the sum of the two before it and a round constant.
#[inline(always)]
pub(crate) fn expand_key<P: SinglePairs>(p: P, parameters: Parameters<'_>, keys: &mut RoundKeys) {
    let [key, ones] = parameters.state();
    let (mut older, mut newer) = (p.load(&key), p.load(&ones));
    for (key, constant) in keys[..=parameters.rounds].iter_mut().zip(ROUND_CONSTANTS) {
        let constant = p.splat(&u128::from(constant).to_le_bytes());
        let mut next = [
            p.xor(&p.xor(&older[0], &constant), &newer[0]),
            p.xor(&older[1], &newer[1]),
        ];
        mix_words(p, &mut next);
        *key = [p.bytes(&next[0]), p.bytes(&next[1])];
        (older, newer) = (newer, next);
    }
}
