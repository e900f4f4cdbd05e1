//! The key expansion of FIPS-197, over any S-box implementation.

use hadamix_gf256::{
    Gf256, SBOX,
    lanes::{Lanes, Packed},
    portable::Swar,
    simd::{Job, Platform, Vector},
};

use crate::Error;

/// Room for the round keys of a 256-bit key.
pub(crate) type RoundKeys = [[u8; 16]; 15];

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
        self.0.len() / 4 + 6
    }

    /// Expands with the back end's own S-box.
    pub(crate) fn expand(self, platform: Platform, keys: &mut RoundKeys) {
        platform.run(Expansion(self, keys));
    }

    /// Expands by table lookups.
    pub(crate) fn expand_vartime(self, keys: &mut RoundKeys) {
        self.expand_with(keys, |word| {
            u32::from_le_bytes(word.to_le_bytes().map(|x| SBOX[usize::from(x)]))
        });
    }

    #[inline(always)]
    fn expand_on<L: Lanes<Bytes: Packed>>(self, lanes: L, keys: &mut RoundKeys) {
        self.expand_with(
            keys,
            #[inline(always)]
            |word| {
                let mut bytes = u128::from(word).to_le_bytes();
                lanes
                    .sub_bytes(false, lanes.splat(0).load(&bytes))
                    .store(&mut bytes);
                u128::from_le_bytes(bytes) as u32
            },
        );
    }

    #[inline(always)]
    fn expand_with(self, keys: &mut RoundKeys, sub_word: impl Fn(u32) -> u32) {
        match self.0.as_chunks().0 {
            key @ [_, _, _, _] => expand_words::<4>(key, keys, sub_word),
            key @ [_, _, _, _, _, _] => expand_words::<6>(key, keys, sub_word),
            key => expand_words::<8>(key, keys, sub_word),
        }
    }
}

/// Words are little-endian, so RotWord is a rotation to the right.
#[inline(always)]
fn expand_words<const NK: usize>(
    key: &[[u8; 4]],
    keys: &mut RoundKeys,
    sub_word: impl Fn(u32) -> u32,
) {
    let mut window: [u32; NK] = core::array::from_fn(|i| u32::from_le_bytes(key[i]));
    let mut round_constant = <Gf256>::ONE;
    let words = &mut keys.as_flattened_mut().as_chunks_mut().0[..4 * (NK + 7)];
    for words in words.chunks_mut(NK) {
        for (word, value) in words.iter_mut().zip(window) {
            *word = value.to_le_bytes();
        }
        window[0] ^= sub_word(window[NK - 1]).rotate_right(8) ^ u32::from(round_constant.0);
        for i in 1..NK {
            window[i] ^= if NK == 8 && i == 4 {
                sub_word(window[3])
            } else {
                window[i - 1]
            };
        }
        round_constant = round_constant.double();
    }
}

struct Expansion<'a>(Key<'a>, &'a mut RoundKeys);

impl Job for Expansion<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<Wide: Vector, Narrow: Vector>(self, _: Wide, narrow: Narrow) {
        self.0.expand_on(narrow, self.1);
    }

    fn portable(self) {
        self.0.expand_on(Swar, self.1);
    }

    fn table(self) {
        self.0.expand_vartime(self.1);
    }
}
