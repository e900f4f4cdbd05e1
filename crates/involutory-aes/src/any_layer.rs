//! The cipher with any linear layer, and any number of rounds.

use core::{borrow::Borrow, fmt};

use cipher::{
    InOutBuf,
    consts::{U16, U32, U64},
};
use hadamix_gf256::{Backend, LinearLayer, Wiring, lanes::Platform};
use hadamix_kernels::{
    batch::{self, Batches, Work},
    traits::{Cipher, Decrypts, Encrypts, Keyed, Mode, in_place},
};

use crate::{
    Error, WeakCipher,
    kernels::any_layer::Tables,
    key_expansion::{Key, rounds_of},
    keyed::platform,
    schedule::Schedule,
    traits::rust_crypto_traits,
};

/// A [`LinearLayer`] that has been turned into the tables of one back end, ready for any number of keys.
///
/// Making the tables takes some hundred times as long as expanding a key. So if one layer is used with
/// many keys, prepare it once, and give it to [`AnyLayerAes::from_prepared`]. It takes 22 KB, and holds
/// nothing secret.
///
/// ```
/// use involutory_aes::cipher::BlockCipherEncrypt;
/// use involutory_aes::{AnyLayerAes, LinearLayer, Matrix, PreparedLayer};
///
/// let layer = LinearLayer::try_from(Matrix::<4>::circulant([1, 1, 4, 9]))?;
/// let prepared = PreparedLayer::new(&layer);
/// for key in [[1; 16], [2; 16]] {
///     let mut block = [0; 16].into();
///     AnyLayerAes::from_prepared(&prepared, &key)?.encrypt_block(&mut block);
///     assert_ne!(block, [0; 16]);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct PreparedLayer {
    encrypt: Tables,
    decrypt: Tables,
    platform: Platform,
    /// The fewest rounds that reach full diffusion, if any key has that many.
    rounds_to_diffuse: Option<usize>,
}

impl PreparedLayer {
    /// Prepares the layer for the fastest constant-time back end.
    #[inline]
    pub fn new(layer: &LinearLayer) -> Self {
        Self::on(Platform::detect(), layer)
    }

    /// Prepares the layer for a chosen back end, which cannot be [`Backend::Table`].
    #[inline]
    pub fn with_backend(layer: &LinearLayer, backend: Backend) -> Result<Self, Error> {
        if !backend.is_constant_time() {
            return Err(Error::VariableTime);
        }
        Ok(Self::on(platform(backend)?, layer))
    }

    #[inline]
    fn on(platform: Platform, layer: &LinearLayer) -> Self {
        let wiring = Wiring::of_layer(layer);
        Self {
            encrypt: Tables::new(platform, layer, false),
            decrypt: Tables::new(platform, &layer.inverse_steps(), true),
            platform,
            rounds_to_diffuse: (1..=rounds_of(32)).find(|&rounds| wiring.diffuses_fully(rounds)),
        }
    }

    /// The back end that its ciphers run on.
    pub fn backend(&self) -> Backend {
        self.platform.backend()
    }
}

impl fmt::Debug for PreparedLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedLayer")
            .field("backend", &self.backend())
            .finish_non_exhaustive()
    }
}

/// AES with any [`LinearLayer`] in place of ShiftRows and MixColumns, for research. The S-box and the key
/// schedule are those of AES.
///
/// It is constant-time in the key and the data. The layer is public: for a secret matrix there is
/// [`SecretMatrixAes`](crate::SecretMatrixAes). It is slower than the ciphers whose matrix is
/// compiled in.
///
/// [`new`](Self::new) makes a cipher that owns its [`PreparedLayer`], and so is large and slow to make.
/// With [`from_prepared`](Self::from_prepared), `L` can be a reference or an `Arc` to one that many
/// ciphers share.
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
pub struct AnyLayerAes<L = PreparedLayer> {
    layer: L,
    encrypt: Schedule,
    decrypt: Schedule,
}

// The way to the kernels is `inline` or generic, so that only a crate that calls them compiles them.
impl AnyLayerAes {
    /// The cipher on the fastest constant-time back end. The key has 16, 24 or 32 bytes.
    ///
    /// It is refused unless every byte of its output depends on every byte of its input.
    #[inline]
    pub fn new(layer: &LinearLayer, key: &[u8]) -> Result<Self, Error> {
        Self::with_backend(layer, key, Backend::detect())
    }

    /// The cipher on a chosen back end, which cannot be [`Backend::Table`].
    #[inline]
    pub fn with_backend(layer: &LinearLayer, key: &[u8], backend: Backend) -> Result<Self, Error> {
        Self::with_rounds(layer, key, Key::new(key)?.rounds(), backend)
    }

    /// The reduced cipher: the first `rounds` + 1 round keys, and no matrix in round `rounds`. That is
    /// from 1 to the 10, 12 or 14 rounds that the key has, and must be enough for full diffusion,
    /// which with the layer of standard AES takes three.
    #[inline]
    pub fn with_rounds(
        layer: &LinearLayer,
        key: &[u8],
        rounds: usize,
        backend: Backend,
    ) -> Result<Self, Error> {
        let layer = PreparedLayer::with_backend(layer, backend)?;
        Self::from_prepared_with_rounds(layer, key, rounds)
    }

    /// As [`with_rounds`](Self::with_rounds), but it takes a layer and rounds that never reach full
    /// diffusion.
    #[inline]
    pub fn new_weak(
        layer: &LinearLayer,
        key: &[u8],
        rounds: usize,
        backend: Backend,
    ) -> Result<WeakCipher<Self>, Error> {
        Self::from_prepared_weak(PreparedLayer::with_backend(layer, backend)?, key, rounds)
    }
}

impl<L: Borrow<PreparedLayer>> AnyLayerAes<L> {
    /// As [`new`](AnyLayerAes::new), with a layer that is already prepared, and on its back end. That leaves
    /// only the key to expand.
    pub fn from_prepared(layer: L, key: &[u8]) -> Result<Self, Error> {
        Self::from_prepared_with_rounds(layer, key, Key::new(key)?.rounds())
    }

    /// As [`with_rounds`](AnyLayerAes::with_rounds), with a layer that is already prepared.
    pub fn from_prepared_with_rounds(layer: L, key: &[u8], rounds: usize) -> Result<Self, Error> {
        let key = key_for_rounds(key, rounds)?;
        match layer.borrow().rounds_to_diffuse {
            Some(fewest) if rounds >= fewest => Ok(Self::keyed(layer, key, rounds)),
            _ => Err(Error::WeakDiffusion),
        }
    }

    /// As [`new_weak`](AnyLayerAes::new_weak), with a layer that is already prepared.
    pub fn from_prepared_weak(
        layer: L,
        key: &[u8],
        rounds: usize,
    ) -> Result<WeakCipher<Self>, Error> {
        let key = key_for_rounds(key, rounds)?;
        Ok(WeakCipher::new(Self::keyed(layer, key, rounds)))
    }

    fn keyed(layer: L, key: Key<'_>, rounds: usize) -> Self {
        let platform = layer.borrow().platform;
        let blank = move || Self {
            layer,
            encrypt: Schedule::blank(platform),
            decrypt: Schedule::blank(platform),
        };
        in_place(
            blank,
            |Self {
                 layer,
                 encrypt,
                 decrypt,
             }| {
                encrypt.expand(key);
                encrypt.rounds = rounds as u8;
                decrypt.copy_reversed(encrypt);
                // Encryption adds its keys after the matrix, and decryption before the inverse. A key that has
                // to be on the other side goes through that inverse.
                let moved = if encrypt.folds_keys() {
                    encrypt
                } else {
                    decrypt
                };
                L::borrow(layer).decrypt.mix_keys(moved);
            },
        )
    }

    /// The number of rounds.
    pub fn rounds(&self) -> usize {
        self.encrypt.rounds.into()
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.platform().backend()
    }

    fn write_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AnyLayerAes")
    }
}

/// Checks the length of a key, and that it has so many rounds.
fn key_for_rounds(key: &[u8], rounds: usize) -> Result<Key<'_>, Error> {
    let key = Key::new(key)?;
    let most = key.rounds();
    match (1..=most).contains(&rounds) {
        true => Ok(key),
        false => Err(Error::Rounds { rounds, most }),
    }
}

impl<L: Borrow<PreparedLayer>> Cipher for AnyLayerAes<L> {
    const DIFFUSES_FULLY: bool = true;

    #[inline(always)]
    fn platform(&self) -> Platform {
        self.encrypt.platform
    }
}

impl<L: Borrow<PreparedLayer>> Encrypts for AnyLayerAes<L> {
    #[inline(always)]
    fn encrypting(&self, mode: impl Mode<U16>) {
        mode.run(OneWayLayer {
            schedule: &self.encrypt,
            tables: &self.layer.borrow().encrypt,
        });
    }
}

impl<L: Borrow<PreparedLayer>> Decrypts for AnyLayerAes<L> {
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<U16>) {
        mode.run(OneWayLayer {
            schedule: &self.decrypt,
            tables: &self.layer.borrow().decrypt,
        });
    }
}

rust_crypto_traits!([L: Borrow<PreparedLayer>] AnyLayerAes<L>: encrypt, decrypt);

#[derive(Clone, Copy)]
struct OneWayLayer<'a> {
    schedule: &'a Schedule,
    tables: &'a Tables,
}

impl batch::Kernels<16> for OneWayLayer<'_> {
    #[inline]
    fn batches(self, batches: &mut Batches<'_, '_>) {
        self.tables.batches(self.schedule, batches);
    }

    fn passes_per_batch(self, _: bool) -> usize {
        match self.schedule.platform.shape() {
            Some(_) => 2,
            None => 16,
        }
    }
}

impl Keyed for OneWayLayer<'_> {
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
        self.tables.packed(self.schedule, blocks);
    }

    #[inline]
    fn run(self, work: &mut Work<'_>) {
        batch::share(self, work);
    }
}
