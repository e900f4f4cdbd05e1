//! GCM on a cipher that is picked at run time.

use involutory_aes::aead::AeadInOut;
use involutory_aes::hazmat::GcmDecryptor;
use involutory_aes::{Gcm, GcmEncryptor, ModeCipher, ModeError};

use super::aes_engine::Kernels;
use super::{Cipher, CipherError};
use crate::Mode;

/// GCM without its cipher's type. One virtual call runs a whole message in place.
pub(crate) trait GcmEngine {
    /// Encrypts `text`, and returns the whole tag. A shorter tag is its first bytes.
    fn seal(&self, iv: &[u8], associated: &[u8], text: &mut [u8]) -> Result<[u8; 16], ModeError>;

    /// Decrypts `text` and checks `tag`. After an error, `text` must not be used.
    fn open(
        &self,
        iv: &[u8],
        associated: &[u8],
        text: &mut [u8],
        tag: &[u8],
    ) -> Result<(), ModeError>;
}

/// The usual lengths of IV and tag go through the traits of `aead`, as they do in users' programs. Only
/// GCM in pieces takes the other lengths at run time.
impl<C: ModeCipher> GcmEngine for Gcm<C> {
    fn seal(&self, iv: &[u8], associated: &[u8], text: &mut [u8]) -> Result<[u8; 16], ModeError> {
        if let Ok(nonce) = iv.try_into() {
            let tag = self.encrypt_inout_detached(nonce, associated, text.into());
            return tag.map(Into::into).or(Err(ModeError::TextTooLong));
        }
        let mut encryptor = GcmEncryptor::new(self, iv)?;
        encryptor.associated_data(associated)?;
        encryptor.encrypt(text)?;
        Ok(encryptor.finish().into())
    }

    fn open(
        &self,
        iv: &[u8],
        associated: &[u8],
        text: &mut [u8],
        tag: &[u8],
    ) -> Result<(), ModeError> {
        if let (Ok(nonce), Ok(tag)) = (iv.try_into(), tag.try_into()) {
            let opened = self.decrypt_inout_detached(nonce, associated, text.into(), tag);
            return opened.or(Err(ModeError::WrongTag));
        }
        let mut decryptor = GcmDecryptor::with_tag_length(self, iv, tag.len())?;
        decryptor.associated_data(associated)?;
        decryptor.decrypt(text)?;
        decryptor.verify(tag)
    }
}

impl Cipher {
    /// The cipher in GCM. It fails for FALCON, and for a cipher that never reaches full diffusion.
    pub(crate) fn gcm(&self) -> Result<Box<dyn GcmEngine>, CipherError> {
        let (aes, key) = (self.strong_aes(Mode::Gcm)?, &self.key[..]);
        Ok(match &aes.kernels {
            Kernels::BuiltIn(scheme) => Box::new(Gcm::<_>::from(aes.built_in(*scheme, key)?)),
            Kernels::Hadamard(layer) => Box::new(Gcm::<_>::from(aes.hadamard(layer, key)?)),
            Kernels::AnyLayer => Box::new(Gcm::<_>::from(aes.any_layer(key)?)),
        })
    }
}
