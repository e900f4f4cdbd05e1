//! One direction of a keyed cipher. Every public cipher type is one or two of these.

use cipher::{
    InOut, InOutBuf,
    consts::{U1, U16, U32, U64},
};
use hadamix_gf256::{adapter::Keyed, hadamard::subset_factors, simd::Platform};

use crate::{
    Backend, BackendError, Block, Layer,
    kernels::Kernels,
    key_expansion::{Key, RoundKeys},
};

#[inline]
pub(crate) fn platform(backend: Backend) -> Result<Platform, BackendError> {
    Platform::for_cipher(backend, cfg!(feature = "table"))
}

/// Decryption is FIPS-197's equivalent inverse cipher, so its rounds have the shape of encryption's.
#[derive(Clone)]
#[repr(C, align(16))]
pub(crate) struct Direction {
    /// In the order of use.
    keys: RoundKeys,
    /// The row of a matrix given at run time, and its `subset_factors`; otherwise zero.
    pub(crate) row: [u8; 16],
    pub(crate) factors: [u8; 16],
    kernels: &'static Kernels,
    rounds: u8,
    /// Read only with a matrix given at run time.
    pub(crate) shift_rows: bool,
    pub(crate) platform: Platform,
}

impl Direction {
    #[inline]
    pub(crate) fn encrypt(platform: Platform, kernels: &'static Kernels, key: Key<'_>) -> Self {
        let mut direction = Self {
            keys: RoundKeys::default(),
            row: [0; 16],
            factors: [0; 16],
            kernels,
            rounds: key.rounds() as u8,
            shift_rows: false,
            platform,
        };
        key.expand(platform, &mut direction.keys);
        direction
    }

    pub(crate) fn set_layer(&mut self, layer: &Layer) {
        self.row = layer.row;
        self.factors = subset_factors(layer.row);
        self.shift_rows = layer.shift_rows();
    }

    /// The decrypting direction, from the encrypting one.
    #[inline]
    pub(crate) fn decrypt(&self, kernels: &'static Kernels) -> Self {
        let mut inverse = Self { kernels, ..*self };
        (kernels.reverse_keys)(self, &mut inverse.keys);
        inverse
    }

    /// The first round key, those of the rounds with a matrix, and the last.
    #[inline(always)]
    pub(crate) fn keys(&self) -> (&[u8; 16], &[[u8; 16]], &[u8; 16]) {
        // The clamp spares the bounds checks.
        let rounds = usize::from(self.rounds).clamp(10, 14);
        (&self.keys[0], &self.keys[1..rounds], &self.keys[rounds])
    }

    #[cfg(feature = "zeroize")]
    fn wipe(&mut self) {
        use zeroize::Zeroize;
        self.keys.zeroize();
        self.row.zeroize();
        self.factors.zeroize();
    }
}

/// A batch is 16 registers, one for each byte of the block.
impl Keyed for &Direction {
    type BlockSize = U16;
    type One = U1;
    type Planes = U64;
    type Batch128 = U16;
    type Batch256 = U32;
    type Batch512 = U64;

    #[inline(always)]
    fn platform(self) -> Platform {
        self.platform
    }

    #[inline(always)]
    fn one(self, block: InOut<'_, '_, Block>) {
        (self.kernels.one)(self, block);
    }

    #[inline(always)]
    fn batch(self, blocks: InOutBuf<'_, '_, Block>) {
        (self.kernels.batch)(self, blocks);
    }
}

#[cfg(feature = "zeroize")]
impl Drop for Direction {
    fn drop(&mut self) {
        self.wipe();
    }
}

#[cfg(all(test, feature = "zeroize"))]
mod tests {
    use super::*;
    use crate::Scheme;

    #[test]
    fn wiping_clears_every_secret() {
        let key = Key::fixed(&[0xa5; 32]);
        let mut direction =
            Direction::encrypt(Platform::detect(), Scheme::Scheme3.kernels()[0], key);
        direction.set_layer(&Scheme::Scheme3.layer());
        assert!(direction.keys[14] != [0; 16] && direction.factors != [0; 16]);
        direction.wipe();
        assert_eq!(direction.keys, RoundKeys::default());
        assert_eq!([direction.row, direction.factors], [[0; 16]; 2]);
    }
}
