//! A cipher before it has a key.

use hadamix_gf256::LinearLayer;

use super::{Cipher, CipherError, CipherName, Options};
use crate::Mode;

/// A built-in cipher, or AES with a layer of the user's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum CipherChoice {
    /// The cipher with this name.
    BuiltIn(CipherName),
    /// AES with this layer in place of ShiftRows and MixColumns.
    Layer(Box<LinearLayer>),
}

impl CipherChoice {
    /// What reports call it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::BuiltIn(name) => name.name(),
            Self::Layer(_) => CipherName::CUSTOM,
        }
    }

    /// The size of a block, in bytes.
    pub fn block_size(&self) -> usize {
        match self {
            Self::BuiltIn(name) => name.block_size(),
            Self::Layer(_) => size_of::<involutory_aes::Block>(),
        }
    }

    /// Gives the cipher a key, however weak the result is. See [`Cipher::new_weak`].
    pub fn keyed_weak(&self, key: &[u8], options: Options) -> Result<Cipher, CipherError> {
        match self {
            Self::BuiltIn(name) => Cipher::new_weak(*name, key, options),
            Self::Layer(layer) => Cipher::with_layer_weak(layer, key, options),
        }
    }

    /// Fails, with the reason, if the cipher cannot run in `mode` with any key.
    ///
    /// GCM and XTS need 16-byte blocks and full diffusion. The classic modes take every cipher.
    pub fn check_mode(&self, mode: Mode) -> Result<(), CipherError> {
        if !mode.is_classic() {
            // The longest key has the most rounds, and so diffuses furthest.
            self.keyed_weak(&[0; 32], Options::default())?
                .strong_aes(mode)?;
        }
        Ok(())
    }
}

impl From<CipherName> for CipherChoice {
    fn from(name: CipherName) -> Self {
        Self::BuiltIn(name)
    }
}

impl From<LinearLayer> for CipherChoice {
    fn from(layer: LinearLayer) -> Self {
        Self::Layer(Box::new(layer))
    }
}
