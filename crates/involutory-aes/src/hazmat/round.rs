//! Single rounds of standard AES.

use core::array;

use cipher::{Array, consts::U8};
use hadamix_gf256::lanes::{AesRound, Job, Packed, Platform, Vector, WholeBlocks};
use hadamix_kernels::{
    fixed::{self, MixColumns},
    portable::Swar,
};

use crate::Block;

/// Eight blocks.
pub type Block8 = Array<Block, U8>;

/// One round of encryption: SubBytes, ShiftRows, MixColumns, and then the sum with `round_key`. That is
/// what x86's `AESENC` does.
#[inline]
pub fn cipher_round(block: &mut Block, round_key: &Block) {
    Platform::detect().run_narrow(Rounds::<false, 1>(
        array::from_mut(block),
        array::from_ref(round_key),
    ));
}

/// [`cipher_round`] on eight blocks, each with its own key.
#[inline]
pub fn cipher_round_par(blocks: &mut Block8, round_keys: &Block8) {
    Platform::detect().run_narrow(Rounds::<false, 8>(&mut blocks.0, &round_keys.0));
}

/// One round of FIPS-197's equivalent inverse cipher: InvSubBytes, InvShiftRows, InvMixColumns, and then
/// the sum with `round_key`. That is what x86's `AESDEC` does.
#[inline]
pub fn equiv_inv_cipher_round(block: &mut Block, round_key: &Block) {
    Platform::detect().run_narrow(Rounds::<true, 1>(
        array::from_mut(block),
        array::from_ref(round_key),
    ));
}

/// [`equiv_inv_cipher_round`] on eight blocks, each with its own key.
#[inline]
pub fn equiv_inv_cipher_round_par(blocks: &mut Block8, round_keys: &Block8) {
    Platform::detect().run_narrow(Rounds::<true, 8>(&mut blocks.0, &round_keys.0));
}

/// MixColumns alone.
#[inline]
pub fn mix_columns(block: &mut Block) {
    Platform::detect().run_narrow(Mix::<false>(block));
}

/// InvMixColumns alone. That is what x86's `AESIMC` does.
#[inline]
pub fn inv_mix_columns(block: &mut Block) {
    Platform::detect().run_narrow(Mix::<true>(block));
}

/// One round on each block, with the key in the same place.
struct Rounds<'a, const INVERSE: bool, const BLOCKS: usize>(
    &'a mut [Block; BLOCKS],
    &'a [Block; BLOCKS],
);

impl<const INVERSE: bool, const BLOCKS: usize> Rounds<'_, INVERSE, BLOCKS> {
    #[inline(always)]
    fn each<L: WholeBlocks>(self, lanes: L, round: impl Fn(L::Bytes, L::Bytes) -> L::Bytes) {
        let zero = lanes.splat(0);
        for (block, key) in self.0.iter_mut().zip(self.1) {
            round(zero.load(block), zero.load(key)).store(block);
        }
    }

    #[inline(always)]
    fn without_instructions<L: WholeBlocks>(self, lanes: L) {
        self.each(
            lanes,
            #[inline(always)]
            |x, key| fixed::round::<MixColumns<INVERSE>, L, 4>(lanes, INVERSE, true, x, key),
        );
    }
}

impl<const INVERSE: bool, const BLOCKS: usize> Job for Rounds<'_, INVERSE, BLOCKS> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        if V::HAS_AES {
            let round = AesRound {
                inverse: INVERSE,
                last: false,
            };
            self.each(
                lanes,
                #[inline(always)]
                |x, key| lanes.aes_round(round, x, key),
            );
        } else {
            self.without_instructions(lanes);
        }
    }

    #[inline(never)]
    fn portable(self) {
        self.without_instructions(Swar);
    }
}

/// MixColumns or its inverse.
struct Mix<'a, const INVERSE: bool>(&'a mut Block);

impl<const INVERSE: bool> Mix<'_, INVERSE> {
    #[inline(always)]
    fn without_instructions<L: WholeBlocks>(self, lanes: L) {
        fixed::mix::<MixColumns<INVERSE>, L, 4>(lanes, lanes.splat(0).load(self.0)).store(self.0);
    }
}

impl<const INVERSE: bool> Job for Mix<'_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        if V::HAS_AES {
            lanes
                .aes_mix_columns(INVERSE, lanes.splat(0).load(self.0))
                .store(self.0);
        } else {
            self.without_instructions(lanes);
        }
    }

    #[inline(never)]
    fn portable(self) {
        self.without_instructions(Swar);
    }
}

#[cfg(test)]
mod tests {
    use aes::hazmat as theirs;

    use super::*;
    use crate::Backend;

    /// As `seed` runs through all bytes, each place of each block takes every value.
    fn blocks(seed: u8, step: u8) -> Block8 {
        Array::from_fn(|block| {
            Array::from_fn(|i| ((16 * block + i) as u8).wrapping_mul(step).rotate_left(3) ^ seed)
        })
    }

    /// What `change` makes of a copy of `value`.
    fn after<T: Clone>(value: &T, change: impl FnOnce(&mut T)) -> T {
        let mut value = value.clone();
        change(&mut value);
        value
    }

    #[test]
    fn every_back_end_gives_what_the_aes_crate_gives() {
        for platform in Backend::ALL.iter().filter_map(|&on| Platform::new(on).ok()) {
            for seed in 0..=255 {
                let (eight, keys) = (blocks(seed, 37), blocks(seed.wrapping_mul(7), 101));
                assert_eq!(
                    [
                        after(&eight, |x| platform
                            .run_narrow(Rounds::<false, 8>(&mut x.0, &keys.0))),
                        after(&eight, |x| platform
                            .run_narrow(Rounds::<true, 8>(&mut x.0, &keys.0))),
                    ],
                    [
                        after(&eight, |x| theirs::cipher_round_par(x, &keys)),
                        after(&eight, |x| theirs::equiv_inv_cipher_round_par(x, &keys)),
                    ],
                    "{platform:?}"
                );
                assert_eq!(
                    [
                        after(&eight[0], |x| platform.run_narrow(Mix::<false>(x))),
                        after(&eight[0], |x| platform.run_narrow(Mix::<true>(x))),
                    ],
                    [
                        after(&eight[0], theirs::mix_columns),
                        after(&eight[0], theirs::inv_mix_columns)
                    ],
                    "{platform:?}"
                );
            }
        }
    }

    #[test]
    fn each_function_is_its_namesake() {
        let (eight, keys) = (blocks(1, 37), blocks(2, 101));
        macro_rules! compare {
            ($($name:ident($input:expr $(, $key:expr)?);)*) => {$(
                assert_eq!(after($input, |x| $name(x $(, $key)?)), after($input, |x| theirs::$name(x $(, $key)?)));
            )*};
        }
        compare! {
            cipher_round(&eight[0], &keys[0]);
            cipher_round_par(&eight, &keys);
            equiv_inv_cipher_round(&eight[0], &keys[0]);
            equiv_inv_cipher_round_par(&eight, &keys);
            mix_columns(&eight[0]);
            inv_mix_columns(&eight[0]);
        }
    }
}
