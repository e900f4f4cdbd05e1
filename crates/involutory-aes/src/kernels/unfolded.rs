//! The second copy of the round keys that encryption with GFNI needs.

use crate::key_expansion::RoundKeys;

/// Only x86-64 has GFNI, so elsewhere the copy takes no room.
const COPIES: usize = cfg!(target_arch = "x86_64") as usize;

/// The keys of the rounds with a matrix, as FIPS-197 expands them.
///
/// With GFNI a batch adds its keys before the matrix, and a few blocks after it. Working out one form
/// from the other would cost a short message up to a tenth of its time, so both are kept. Any other
/// cipher leaves this empty, and does not even have to clear it.
#[derive(Clone)]
pub(crate) struct UnfoldedKeys([Option<Aligned>; COPIES]);

#[derive(Clone)]
#[repr(align(16))]
struct Aligned([[u8; 16]; 13]);

impl UnfoldedKeys {
    #[inline(always)]
    pub(crate) fn none() -> Self {
        Self(core::array::from_fn(|_| None))
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, keys: &RoundKeys) {
        let [_, middle @ .., _] = keys;
        for copy in &mut self.0 {
            *copy = Some(Aligned(*middle));
        }
    }

    /// The keys, and perhaps some more that the cipher has no rounds for. There are none before
    /// [`set`](Self::set).
    #[inline(always)]
    pub(crate) fn get(&self) -> &[[u8; 16]] {
        match self.0.first() {
            Some(Some(Aligned(keys))) => keys,
            _ => &[],
        }
    }

    #[cfg(feature = "zeroize")]
    pub(crate) fn wipe(&mut self) {
        for Aligned(keys) in self.0.iter_mut().flatten() {
            zeroize::Zeroize::zeroize(keys);
        }
    }
}
