//! What the kernels know of one direction of a keyed cipher.

use hadamix_gf256::lanes::Platform;

use crate::{
    kernels::UnfoldedKeys,
    key_expansion::{Key, RoundKeys},
};

/// Decryption is FIPS-197's equivalent inverse cipher, so its rounds have the shape of encryption's.
#[derive(Clone)]
#[repr(C, align(16))]
pub(crate) struct Schedule {
    /// In the order of use. Where the back end folds keys into its S-box, those of the rounds with a
    /// matrix are multiplied by the matrix's inverse.
    pub(crate) keys: RoundKeys,
    pub(crate) rounds: u8,
    pub(crate) inverse: bool,
    /// Read only with a matrix given at run time.
    pub(crate) shift_rows: bool,
    /// The back end. Keep this field in the middle: the fields before and after it start as zeros, and
    /// the compiler clears two short runs of zeros with a few stores. For one long run it would call
    /// `memset` and `memcpy`, which take as long as expanding a key.
    pub(crate) platform: Platform,
    /// The row of a matrix given at run time, and its `subset_factors`; otherwise zero.
    pub(crate) row: [u8; 16],
    pub(crate) factors: [u8; 16],
    pub(crate) unfolded: UnfoldedKeys,
}

impl Schedule {
    /// A schedule with no key yet. Keys are then written in place, as they are large to move.
    #[inline(always)]
    pub(crate) fn blank(platform: Platform) -> Self {
        Self {
            keys: RoundKeys::default(),
            unfolded: UnfoldedKeys::none(),
            row: [0; 16],
            factors: [0; 16],
            rounds: 0,
            inverse: false,
            shift_rows: false,
            platform,
        }
    }

    /// The round keys of FIPS-197.
    #[inline(always)]
    pub(crate) fn expand(&mut self, key: Key<'_>) {
        self.rounds = key.rounds() as u8;
        key.expand(self.platform, &mut self.keys);
    }

    /// The round keys of both directions of standard AES, on a back end that has its instructions.
    #[inline(always)]
    pub(crate) fn expand_standard(&mut self, decrypt: &mut Self, key: Key<'_>) {
        self.rounds = key.rounds() as u8;
        (decrypt.rounds, decrypt.inverse) = (self.rounds, true);
        key.expand_standard(self.platform, &mut self.keys, Some(&mut decrypt.keys));
    }

    /// Makes this a decrypting schedule, with its own keys in reverse.
    #[inline(always)]
    pub(crate) fn reverse(&mut self) {
        self.inverse = true;
        let count = self.all_keys().len();
        self.keys[..count].reverse();
    }

    /// Makes this a decrypting schedule, with the keys of `encrypt` in reverse.
    #[inline(always)]
    pub(crate) fn copy_reversed(&mut self, encrypt: &Self) {
        (self.rounds, self.inverse) = (encrypt.rounds, true);
        let reversed = encrypt.all_keys().iter().rev();
        for (to, from) in self.keys.iter_mut().zip(reversed) {
            *to = *from;
        }
    }

    /// Whether the back end adds keys before the matrix, unless it has instructions for whole rounds.
    #[inline(always)]
    pub(crate) fn folds_keys(&self) -> bool {
        self.platform.shape().is_some_and(|shape| shape.folds_keys)
    }

    /// The first round key, those of the rounds with a matrix, and the last.
    #[inline(always)]
    pub(crate) fn keys(&self) -> (&[u8; 16], &[[u8; 16]], &[u8; 16]) {
        self.keys_of_at_least::<1>()
    }

    /// The same, for a cipher that is known to have `ROUNDS` rounds or more. That spares checks.
    #[inline(always)]
    pub(crate) fn keys_of_at_least<const ROUNDS: usize>(
        &self,
    ) -> (&[u8; 16], &[[u8; 16]], &[u8; 16]) {
        let rounds = usize::from(self.rounds).clamp(ROUNDS, 14);
        (&self.keys[0], &self.keys[1..rounds], &self.keys[rounds])
    }

    /// All the round keys, in the order of use.
    #[inline(always)]
    pub(crate) fn all_keys(&self) -> &[[u8; 16]] {
        &self.keys[..self.keys().1.len() + 2]
    }

    /// The keys of the rounds with a matrix.
    #[inline(always)]
    pub(crate) fn middle_keys_mut(&mut self) -> &mut [[u8; 16]] {
        // Not clamped, or the optimiser would unroll the loops over these.
        self.keys.get_mut(1..usize::from(self.rounds)).unwrap()
    }

    #[cfg(feature = "zeroize")]
    fn wipe(&mut self) {
        use zeroize::Zeroize;
        self.keys.zeroize();
        self.unfolded.wipe();
        self.row.zeroize();
        self.factors.zeroize();
    }
}

#[cfg(feature = "zeroize")]
impl Drop for Schedule {
    fn drop(&mut self) {
        self.wipe();
    }
}

#[cfg(all(test, feature = "zeroize"))]
mod tests {
    use super::*;

    #[test]
    fn wiping_clears_every_secret() {
        let mut schedule = Schedule {
            keys: [[0xa5; 16]; 15],
            unfolded: UnfoldedKeys::none(),
            row: [1; 16],
            factors: [2; 16],
            rounds: 14,
            inverse: false,
            shift_rows: false,
            platform: Platform::detect(),
        };
        schedule.unfolded.set(&schedule.keys);
        schedule.wipe();
        assert!(schedule.unfolded.get().iter().all(|key| *key == [0; 16]));
        assert_eq!(schedule.keys, RoundKeys::default());
        assert_eq!([schedule.row, schedule.factors], [[0; 16]; 2]);
    }
}
