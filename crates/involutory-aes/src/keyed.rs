//! One direction of a keyed cipher. Every public cipher type is one or two of these.

use cipher::{
    InOutBuf,
    consts::{U16, U32, U64},
};
use hadamix_gf256::{hadamard::subset_factors, lanes::Platform};
use hadamix_kernels::{
    batch::{self, Batches, Work},
    traits::Keyed,
};

use crate::{Backend, BackendError, kernels::Kernels, key_expansion::Key, schedule::Schedule};

#[inline]
pub(crate) fn platform(backend: Backend) -> Result<Platform, BackendError> {
    Platform::for_cipher(backend, cfg!(feature = "table"))
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct OneWayCipher {
    pub(crate) schedule: Schedule,
    /// Takes the place of padding, for which the optimiser would build the next direction on the
    /// stack and copy it. That adds a third to the time of making a key.
    #[cfg(target_pointer_width = "64")]
    _filler: usize,
    pub(crate) kernels: &'static Kernels,
}

impl OneWayCipher {
    #[inline(always)]
    pub(crate) fn blank(platform: Platform, kernels: &'static Kernels) -> Self {
        Self {
            schedule: Schedule::blank(platform),
            #[cfg(target_pointer_width = "64")]
            _filler: 0,
            kernels,
        }
    }

    pub(crate) fn set_matrix(&mut self, row: &[u8; 16], shift_rows: bool) {
        self.schedule.row = *row;
        self.schedule.factors = subset_factors(*row);
        self.schedule.shift_rows = shift_rows;
    }

    /// Makes this the encrypting direction of `key`.
    pub(crate) fn set_key(&mut self, key: Key<'_>) {
        self.schedule.expand(key);
        if self.folds_keys() {
            (self.kernels.unmix_keys)(&mut self.schedule);
        }
    }

    /// Makes this the decrypting direction of `key`. See [`set_both`](Self::set_both) for why folded
    /// keys need no product.
    pub(crate) fn set_inverse_key(&mut self, key: Key<'_>) {
        self.schedule.expand(key);
        self.schedule.reverse();
        if !self.folds_keys() {
            (self.kernels.unmix_keys)(&mut self.schedule);
        }
    }

    /// Makes this the opposite direction of `encrypt`, which has the same matrix.
    pub(crate) fn set_inverse_of(&mut self, encrypt: &Self) {
        self.schedule.copy_reversed(&encrypt.schedule);
        (self.kernels.unmix_keys)(&mut self.schedule);
    }

    /// Sets both directions, with one pass over the keys: keys that are folded for decryption are
    /// just the expanded ones, as the matrix is then an involution.
    pub(crate) fn set_both(encrypt: &mut Self, decrypt: &mut Self, key: Key<'_>) {
        let shape = encrypt.schedule.platform.shape();
        if encrypt.kernels.is_standard && shape.is_some_and(|shape| shape.has_aes) {
            return encrypt.schedule.expand_standard(&mut decrypt.schedule, key);
        }
        encrypt.schedule.expand(key);
        decrypt.schedule.copy_reversed(&encrypt.schedule);
        let unmixed = if encrypt.folds_keys() {
            encrypt
        } else {
            decrypt
        };
        (unmixed.kernels.unmix_keys)(&mut unmixed.schedule);
    }

    #[inline(always)]
    fn folds_keys(&self) -> bool {
        !self.kernels.is_standard && self.schedule.folds_keys()
    }
}

impl batch::Kernels<16> for &OneWayCipher {
    #[inline(always)]
    fn batches(self, batches: &mut Batches<'_, '_>) {
        (self.kernels.batches)(&self.schedule, batches);
    }

    #[inline(always)]
    fn passes_per_batch(self, after_others: bool) -> usize {
        let Some(shape) = self.schedule.platform.shape() else {
            return 9;
        };
        // Measured. A pass is slowest beside a batch with AES instructions but no GFNI.
        let passes = match (shape.has_aes && !shape.multiplies, self.kernels.size) {
            (true, ..=4) => 4,
            (true, 8) => 3,
            (true, _) => 2,
            (false, ..=4) => 6,
            (false, _) => 4,
        };
        if after_others { passes.min(3) } else { passes }
    }
}

/// A batch is 16 registers, one for each byte of the block.
impl Keyed for &OneWayCipher {
    type BlockSize = U16;
    type Shuffles = U16;
    type Batch128 = U16;
    type Batch256 = U32;
    type Batch512 = U64;

    #[inline(always)]
    fn platform(self) -> Platform {
        self.schedule.platform
    }

    #[inline(always)]
    fn packed(self, blocks: &mut InOutBuf<'_, '_, u8>) {
        (self.kernels.packed)(&self.schedule, blocks);
    }

    fn run(self, work: &mut Work<'_>) {
        batch::share(self, work);
    }
}
