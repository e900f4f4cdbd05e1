//! The expanded key, which serves both directions.

use hadamix_gf256::lanes::Platform;

use crate::{
    MAX_ROUNDS,
    round::{RoundKey, RoundKeys},
};

#[derive(Clone)]
#[repr(C, align(16))]
pub(crate) struct Schedule {
    pub(crate) keys: RoundKeys,
    pub(crate) rounds: usize,
    pub(crate) platform: Platform,
}

impl Schedule {
    /// The whitening key, and one key for each round.
    #[inline(always)]
    pub(crate) fn keys(&self) -> (&RoundKey, &[RoundKey]) {
        // The clamp spares the bounds check.
        (
            &self.keys[0],
            &self.keys[1..1 + self.rounds.clamp(1, MAX_ROUNDS)],
        )
    }

    #[cfg(feature = "zeroize")]
    fn wipe(&mut self) {
        zeroize::Zeroize::zeroize(&mut self.keys);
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
    fn wiping_clears_every_round_key() {
        let mut schedule = Schedule {
            keys: [[[0xa5; 16]; 2]; MAX_ROUNDS + 1],
            rounds: MAX_ROUNDS,
            platform: Platform::detect(),
        };
        schedule.wipe();
        assert_eq!(schedule.keys, RoundKeys::default());
    }
}
