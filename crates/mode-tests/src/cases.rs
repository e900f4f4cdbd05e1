//! All the cases of both modes for one cipher.

use std::fmt::Debug;

use hadamix_kernels::{modes::ModeCipher, traits::Decrypts};

use crate::{GcmCase, Peer, XtsCase};

/// What GCM must give under the first of two keys, and XTS under both.
#[allow(missing_docs)]
pub struct Cases {
    pub gcm: Vec<GcmCase>,
    pub xts: Vec<XtsCase>,
}

impl Cases {
    /// Asks the mode crates for the answers.
    pub fn new(peers: [Peer<'_>; 2]) -> Self {
        Self {
            gcm: GcmCase::all(peers[0]),
            xts: XtsCase::all(peers),
        }
    }

    /// Checks every `step`-th case, and returns how many that is.
    pub fn check<C: ModeCipher + Decrypts + Debug>(&self, ciphers: &[C; 2], step: usize) -> usize {
        let gcm = self
            .gcm
            .iter()
            .zip(0..)
            .step_by(step)
            .map(|(case, seed)| case.check(&ciphers[0], seed));
        let xts = self
            .xts
            .iter()
            .step_by(step)
            .map(|case| case.check(ciphers));
        gcm.chain(xts).fold(0, |count, ()| count + 1)
    }
}
