//! Holds `Xts` to the `xts-mode` crate.

use std::fmt::Debug;

use hadamix_kernels::{
    modes::{ModeCipher, Xts},
    traits::Decrypts,
};

use crate::{
    Peer,
    buffers::{assert_gives, lengths, random},
};

/// A sector, and what XTS must make of it.
#[allow(missing_docs)]
pub struct XtsCase {
    pub tweak: [u8; 16],
    pub text: Vec<u8>,
    pub ciphertext: Vec<u8>,
}

impl XtsCase {
    /// Asks `xts-mode` for the answer. The peers are the cipher of the data and that of the tweaks.
    pub fn new([data, tweaks]: [Peer<'_>; 2], tweak: [u8; 16], text: Vec<u8>) -> Self {
        let mut ciphertext = text.clone();
        xts_mode::Xts128::new(data, tweaks).encrypt_sector(&mut ciphertext, tweak.into());
        Self {
            tweak,
            text,
            ciphertext,
        }
    }

    /// Sectors around every boundary, each with a tweak of its own.
    pub fn all(peers: [Peer<'_>; 2]) -> Vec<Self> {
        let case = |length| Self::new(peers, (length as u128).to_le_bytes(), random(3, length));
        lengths().filter(|&length| length >= 16).map(case).collect()
    }

    /// Checks both directions.
    pub fn check<C: ModeCipher + Decrypts + Debug>(&self, [data, tweaks]: &[C; 2]) {
        let (mode, tweak) = (Xts::from_ciphers(data, tweaks), self.tweak.into());
        let what = |step| format!("{step} {} bytes with {mode:?}", self.text.len());
        assert_gives(
            &what("encrypting"),
            &self.text,
            &self.ciphertext,
            &|sector| {
                mode.encrypt_sector_inout(sector, tweak).unwrap();
            },
        );
        assert_gives(
            &what("decrypting"),
            &self.ciphertext,
            &self.text,
            &|sector| {
                mode.decrypt_sector_inout(sector, tweak).unwrap();
            },
        );
    }
}
