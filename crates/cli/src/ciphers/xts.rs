//! XTS on a cipher that is picked at run time.

use hadamix_kernels::traits::Decrypts;
use involutory_aes::{ModeCipher, ModeError, Xts};

use super::aes_engine::Kernels;
use super::{CipherChoice, CipherError, Options};
use crate::{Direction, Mode};

/// XTS without its cipher's type. One virtual call runs a whole sector in place.
pub(crate) trait XtsEngine {
    fn run(
        &self,
        direction: Direction,
        sector: &mut [u8],
        tweak: [u8; 16],
    ) -> Result<(), ModeError>;
}

impl<C: ModeCipher + Decrypts> XtsEngine for Xts<C> {
    fn run(
        &self,
        direction: Direction,
        sector: &mut [u8],
        tweak: [u8; 16],
    ) -> Result<(), ModeError> {
        match direction {
            Direction::Encrypt => self.encrypt_sector(sector, tweak.into()),
            Direction::Decrypt => self.decrypt_sector(sector, tweak.into()),
        }
    }
}

impl CipherChoice {
    /// The cipher in XTS. `keys` is the key for the data and then the key for the tweak, and `options`
    /// apply to each. It fails for FALCON, and for a cipher that never reaches full diffusion.
    pub(crate) fn xts(
        &self,
        keys: &[u8],
        options: Options,
    ) -> Result<Box<dyn XtsEngine>, CipherError> {
        if ![32, 48, 64].contains(&keys.len()) {
            return Err(CipherError::XtsKey(keys.len()));
        }
        let (data, tweak) = keys.split_at(keys.len() / 2);
        let cipher = self.keyed_weak(data, options)?;
        let aes = cipher.strong_aes(Mode::Xts)?;
        Ok(match &aes.kernels {
            Kernels::BuiltIn(scheme) => Box::new(Xts::from_ciphers(
                aes.built_in(*scheme, data)?,
                aes.built_in(*scheme, tweak)?,
            )),
            Kernels::Hadamard(layer) => Box::new(Xts::from_ciphers(
                aes.hadamard(layer, data)?,
                aes.hadamard(layer, tweak)?,
            )),
            Kernels::AnyLayer => Box::new(Xts::from_ciphers(
                aes.any_layer(data)?,
                aes.any_layer(tweak)?,
            )),
        })
    }
}
