//! GCM on a cipher that is picked at run time.

use super::{Cipher, CipherError};
use crate::Mode;

/// Why GCM or XTS refuses its input.
#[derive(Debug, thiserror::Error)]
pub enum ModeError {
    /// The tag has this many bytes.
    #[error("a tag cannot have {0} bytes")]
    TagLength(usize),
    /// The tag is wrong.
    #[error("the tag is wrong")]
    WrongTag,
}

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

impl Cipher {
    /// The cipher in GCM. It fails for FALCON, and for a cipher that never reaches full diffusion.
    pub(crate) fn gcm(&self) -> Result<Box<dyn GcmEngine>, CipherError> {
        self.strong_aes(Mode::Gcm)?;
        Err(CipherError::NotBuilt(Mode::Gcm))
    }
}
