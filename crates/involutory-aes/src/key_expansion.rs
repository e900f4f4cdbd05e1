//! The key expansion of FIPS-197, over any S-box implementation.

use hadamix_gf256::{
    Gf256, SBOX,
    lanes::{AesRound, Job, Packed, Platform, Swar, Vector, WholeBlocks},
};

use crate::Error;

/// Room for the round keys of a 256-bit key.
pub(crate) type RoundKeys = [[u8; 16]; 15];

/// The rounds that FIPS-197 gives a key of this length.
#[inline]
pub(crate) const fn rounds_of(key_bytes: usize) -> usize {
    key_bytes / 4 + 6
}

/// A key of 16, 24 or 32 bytes.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a>(&'a [u8]);

impl<'a> Key<'a> {
    #[inline]
    pub(crate) const fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        match bytes.len() {
            16 | 24 | 32 => Ok(Self(bytes)),
            length => Err(Error::KeyLength(length)),
        }
    }

    #[inline]
    pub(crate) const fn fixed<const BYTES: usize>(bytes: &'a [u8; BYTES]) -> Self {
        const {
            assert!(
                matches!(BYTES, 16 | 24 | 32),
                "KEY_BYTES must be 16, 24 or 32"
            )
        };
        Self(bytes)
    }

    #[inline]
    pub(crate) const fn rounds(self) -> usize {
        rounds_of(self.0.len())
    }

    /// Expands with the back end's own S-box.
    #[inline(always)]
    pub(crate) fn expand(self, platform: Platform, keys: &mut RoundKeys) {
        self.expand_standard(platform, keys, None);
    }

    /// As [`expand`](Self::expand), and also writes the keys that decrypt standard AES, which takes little
    /// more time. Only a back end with AES instructions may be given `inverse`.
    pub(crate) fn expand_standard(
        self,
        platform: Platform,
        keys: &mut RoundKeys,
        inverse: Option<&mut RoundKeys>,
    ) {
        platform.run_narrow(&mut Expansion {
            key: self,
            keys,
            inverse,
        });
    }

    /// Expands by table lookups.
    pub(crate) fn expand_vartime(self, keys: &mut RoundKeys) {
        self.expand_with(Swar, keys, |x, addend| {
            let mut bytes = [0; 16];
            x.store(&mut bytes);
            let word = [0, 1, 2, 3].map(|i| SBOX[usize::from(bytes[i])]);
            x.load([word; 4].as_flattened()) ^ addend
        });
    }

    #[inline(always)]
    fn expand_on<L: WholeBlocks>(self, lanes: L, keys: &mut RoundKeys) {
        self.expand_with(
            lanes,
            keys,
            #[inline(always)]
            |x, addend| lanes.substitute(false, false, x, addend),
        );
    }

    /// Four words at a time, in values of 16 bytes. `substitute` is the S-box on four equal words,
    /// plus an addend.
    ///
    /// Each word is the sum of the one a key's length back and the one just before it. So the next
    /// four are the running sums of the four old ones, each plus what the word before them gives.
    #[inline(always)]
    fn expand_with<L: WholeBlocks>(
        self,
        lanes: L,
        keys: &mut RoundKeys,
        substitute: impl Fn(L::Bytes, L::Bytes) -> L::Bytes,
    ) {
        let (length, zero) = (self.0.len(), lanes.splat(0));
        let bytes = keys
            .as_flattened_mut()
            .split_at_mut(16 * (self.rounds() + 1))
            .0;
        // The first four words of the key, and its last four. Those may overlap.
        let (mut head, mut tail) = (
            zero.load(self.0),
            zero.broadcast(self.0.last_chunk().unwrap()),
        );
        let mut at = 0;
        for constant in ROUND_CONSTANTS {
            head.store(bytes.split_at_mut(at).1);
            if at + length >= bytes.len() {
                break;
            }
            if length > 16 {
                tail.store(bytes.split_at_mut(at + length - 16).1);
            }
            let rotated = tail.repeat_quad(3).rotate_quads();
            head = running_sums(head) ^ substitute(rotated, zero.broadcast(constant));
            tail = match length {
                16 => head,
                24 => {
                    // Words 2 and 3 are the head's, and the last two follow from word 3.
                    let new = running_sums(tail.exchange(8)) ^ head.repeat_quad(3);
                    head.exchange(8).unzip_words(new)[0]
                }
                _ => substitute(head.repeat_quad(3), running_sums(tail)),
            };
            at += length;
        }
    }
}

/// Each constant of FIPS-197 in the first byte of four words, and one more that is never used.
const ROUND_CONSTANTS: &[[u8; 16]; 11] = &{
    let (mut constants, mut constant, mut at) = ([[0; 16]; 11], <Gf256>::ONE, 0);
    while at < 11 {
        constants[at] = (constant.0 as u128 * (u128::MAX / u32::MAX as u128)).to_le_bytes();
        (constant, at) = (constant.double(), at + 1);
    }
    constants
};

/// Each of four words plus all those before it.
#[inline(always)]
fn running_sums<P: Packed>(words: P) -> P {
    let pairs = words ^ words.push_quads_up();
    pairs ^ pairs.push_quads_up().push_quads_up()
}

struct Expansion<'a> {
    key: Key<'a>,
    keys: &'a mut RoundKeys,
    inverse: Option<&'a mut RoundKeys>,
}

impl Expansion<'_> {
    /// With AES instructions a step is so short that loops and branches would double the time. So the
    /// length of the key is a constant here, and the optimiser writes the steps out.
    #[inline(always)]
    fn with_instructions<V: Vector, const KEY_BYTES: usize>(&mut self, lanes: V) {
        // The ShiftRows in this round does nothing to four equal words.
        const LAST_ROUND: AesRound = AesRound {
            inverse: false,
            last: true,
        };
        let (keys, rounds) = (&mut *self.keys, rounds_of(KEY_BYTES));
        Key(&self.key.0[..KEY_BYTES]).expand_with(
            lanes,
            keys,
            #[inline(always)]
            |x, addend| lanes.aes_round(LAST_ROUND, x, addend),
        );
        if let Some(inverse) = &mut self.inverse {
            inverse[0] = keys[rounds];
            inverse[rounds] = keys[0];
            for round in 1..rounds {
                let key = lanes.splat(0).load(&keys[round]);
                lanes
                    .aes_mix_columns(true, key)
                    .store(&mut inverse[rounds - round]);
            }
        }
    }
}

impl Job for &mut Expansion<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        if V::HAS_AES {
            match self.key.0.len() {
                16 => self.with_instructions::<V, 16>(lanes),
                24 => self.with_instructions::<V, 24>(lanes),
                _ => self.with_instructions::<V, 32>(lanes),
            }
        } else {
            self.key.expand_on(lanes, self.keys);
        }
    }

    #[inline]
    fn portable(self) {
        self.key.expand_on(Swar, self.keys);
    }

    #[inline]
    fn table(self) {
        self.key.expand_vartime(self.keys);
    }
}
