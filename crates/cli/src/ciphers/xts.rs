//! XTS on a cipher that is picked at run time.

use super::ModeError;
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
        self.keyed_weak(&keys[..keys.len() / 2], options)?
            .strong_aes(Mode::Xts)?;
        Err(CipherError::NotBuilt(Mode::Xts))
    }
}
