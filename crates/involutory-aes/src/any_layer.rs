//! The cipher with any linear layer, and any number of rounds.

use core::fmt;

use cipher::{
    InOutBuf,
    consts::{U16, U32, U64},
};
use hadamix_gf256::{Backend, LinearLayer, Wiring, lanes::Platform};
use hadamix_kernels::{
    batch::{self, Batches, Work},
    traits::{Cipher, Decrypts, Encrypts, Keyed, Mode},
};

use crate::{
    Error, WeakCipher, kernels::any_layer::Tables, key_expansion::Key, keyed::platform,
    schedule::Schedule, traits::rust_crypto_traits,
};

/// AES with any [`LinearLayer`] in place of ShiftRows and MixColumns, for research. The S-box and the key
/// schedule are those of AES.
///
/// It is constant-time in the key and the data. The layer is public: for a secret matrix there is
/// [`SecretMatrixAes`](crate::SecretMatrixAes). Its tables make it large, at 22 KB, and slower than the
/// ciphers whose matrix is compiled in.
///
/// ```
/// use involutory_aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
/// use involutory_aes::{AnyLayerAes, LinearLayer, Matrix};
///
/// // The matrix of Anubis, which is over another field.
/// let layer = LinearLayer::try_from(Matrix::<4, 0x11d>::hadamard([1, 2, 4, 6]))?;
/// let cipher = AnyLayerAes::new(&layer, &[7; 16])?;
/// let mut block = [0; 16].into();
/// cipher.encrypt_block(&mut block);
/// assert_ne!(block, [0; 16]);
/// cipher.decrypt_block(&mut block);
/// assert_eq!(block, [0; 16]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct AnyLayerAes {
    encrypt: OneWayLayer,
    decrypt: OneWayLayer,
}

impl AnyLayerAes {
    /// The cipher on the fastest constant-time back end. The key has 16, 24 or 32 bytes.
    ///
    /// It is refused unless every byte of its output depends on every byte of its input.
    pub fn new(layer: &LinearLayer, key: &[u8]) -> Result<Self, Error> {
        Self::with_backend(layer, key, Backend::detect())
    }

    /// The cipher on a chosen back end, which cannot be [`Backend::Table`].
    pub fn with_backend(layer: &LinearLayer, key: &[u8], backend: Backend) -> Result<Self, Error> {
        Self::with_rounds(layer, key, Key::new(key)?.rounds(), backend)
    }

    /// The reduced cipher: the first `rounds` + 1 round keys, and no matrix in round `rounds`. That is
    /// from 1 to the 10, 12 or 14 rounds that the key has, and must be enough for full diffusion,
    /// which with the layer of standard AES takes three.
    pub fn with_rounds(
        layer: &LinearLayer,
        key: &[u8],
        rounds: usize,
        backend: Backend,
    ) -> Result<Self, Error> {
        let cipher = Self::unchecked(layer, key, rounds, backend)?;
        match Wiring::of_layer(layer).diffuses_fully(rounds) {
            true => Ok(cipher),
            false => Err(Error::WeakDiffusion),
        }
    }

    /// As [`with_rounds`](Self::with_rounds), but it takes a layer and rounds that never reach full
    /// diffusion.
    pub fn new_weak(
        layer: &LinearLayer,
        key: &[u8],
        rounds: usize,
        backend: Backend,
    ) -> Result<WeakCipher<Self>, Error> {
        Self::unchecked(layer, key, rounds, backend).map(WeakCipher::new)
    }

    fn unchecked(
        layer: &LinearLayer,
        key: &[u8],
        rounds: usize,
        backend: Backend,
    ) -> Result<Self, Error> {
        let key = Key::new(key)?;
        if !(1..=key.rounds()).contains(&rounds) {
            return Err(Error::Rounds {
                rounds,
                most: key.rounds(),
            });
        }
        if !backend.is_constant_time() {
            return Err(Error::VariableTime);
        }
        let platform = platform(backend)?;
        let [mut encrypt, mut decrypt] = [layer, &layer.inverse_steps()].map(|layer| OneWayLayer {
            schedule: Schedule::blank(platform),
            tables: Tables::new(platform, layer),
        });
        encrypt.schedule.expand(key);
        encrypt.schedule.rounds = rounds as u8;
        decrypt.schedule.copy_reversed(&encrypt.schedule);
        // Encryption adds its keys after the matrix, and decryption before the inverse. A key that has
        // to be on the other side goes through that inverse.
        let moved = match encrypt.schedule.folds_keys() {
            true => &mut encrypt.schedule,
            false => &mut decrypt.schedule,
        };
        decrypt.tables.mix_keys(moved);
        Ok(Self { encrypt, decrypt })
    }

    /// The number of rounds.
    pub fn rounds(&self) -> usize {
        self.encrypt.schedule.rounds.into()
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.platform().backend()
    }

    fn write_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AnyLayerAes")
    }
}

impl Cipher for AnyLayerAes {
    const DIFFUSES_FULLY: bool = true;

    #[inline(always)]
    fn platform(&self) -> Platform {
        self.encrypt.schedule.platform
    }
}

impl Encrypts for AnyLayerAes {
    #[inline(always)]
    fn encrypting(&self, mode: impl Mode<U16>) {
        mode.run(&self.encrypt);
    }
}

impl Decrypts for AnyLayerAes {
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<U16>) {
        mode.run(&self.decrypt);
    }
}

rust_crypto_traits!([] AnyLayerAes: encrypt, decrypt);

#[derive(Clone)]
struct OneWayLayer {
    schedule: Schedule,
    tables: Tables,
}

// The way to the kernels is `inline`, so that only a crate that calls them compiles them.
impl batch::Kernels<16> for &OneWayLayer {
    #[inline]
    fn batches(self, batches: &mut Batches<'_>) {
        self.tables.batches(&self.schedule, batches);
    }

    fn passes_per_batch(self, _: bool) -> usize {
        match self.schedule.platform.shape() {
            Some(_) => 2,
            None => 16,
        }
    }
}

impl Keyed for &OneWayLayer {
    type BlockSize = U16;
    type Shuffles = U16;
    type Batch128 = U16;
    type Batch256 = U32;
    type Batch512 = U64;

    #[inline]
    fn platform(self) -> Platform {
        self.schedule.platform
    }

    #[inline]
    fn packed(self, blocks: &mut InOutBuf<'_, '_, u8>) {
        self.tables.packed(&self.schedule, blocks);
    }

    #[inline]
    fn run(self, work: &mut Work<'_>) {
        batch::share(self, work);
    }
}
