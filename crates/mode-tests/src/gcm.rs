//! Holds `Gcm` and its pieces to the `aes-gcm` crate.

use std::fmt::Debug;

use aes_gcm::{AeadInOut, AesGcm};
use cipher::{InOutBuf, array::ArraySize, consts::*};
use hadamix_kernels::modes::{Gcm, GcmDecryptor, GcmEncryptor, ModeCipher};

use crate::{
    Peer,
    buffers::{assert_gives, lengths, random},
};

/// A message, and what GCM must make of it.
#[allow(missing_docs)]
pub struct GcmCase {
    pub iv: Vec<u8>,
    pub associated_data: Vec<u8>,
    pub text: Vec<u8>,
    pub ciphertext: Vec<u8>,
    pub tag: [u8; 16],
}

impl GcmCase {
    /// The lengths of IV that [`new`](Self::new) takes, as `aes-gcm` needs a type for each.
    pub const IV_LENGTHS: [usize; 5] = [12, 1, 16, 17, 128];

    /// Asks `aes-gcm` for the answer.
    pub fn new(peer: Peer<'_>, iv: Vec<u8>, associated_data: Vec<u8>, text: Vec<u8>) -> Self {
        fn seal<Size: ArraySize>(
            peer: Peer<'_>,
            iv: &[u8],
            header: &[u8],
            text: &mut [u8],
        ) -> [u8; 16] {
            let mode = AesGcm::<_, Size>::from(peer);
            mode.encrypt_inout_detached(iv.try_into().unwrap(), header, text.into())
                .unwrap()
                .0
        }
        let seals = [
            seal::<U12>,
            seal::<U1>,
            seal::<U16>,
            seal::<U17>,
            seal::<U128>,
        ];
        let size = Self::IV_LENGTHS
            .iter()
            .position(|&length| length == iv.len());
        let mut ciphertext = text.clone();
        let tag = seals[size.unwrap()](peer, &iv, &associated_data, &mut ciphertext);
        Self {
            iv,
            associated_data,
            text,
            ciphertext,
            tag,
        }
    }

    /// Text and associated data around every boundary, each length of IV, and a counter that wraps
    /// around at every place in two of the largest batches.
    pub fn all(peer: Peer<'_>) -> Vec<Self> {
        let case = |iv, header, text| Self::new(peer, iv, random(2, header), random(3, text));
        let mut cases = Vec::new();
        for length in lengths() {
            cases.push(case(random(1, 12), length % 21, length));
            cases.push(case(
                random(length as u64, Self::IV_LENGTHS[length % 5]),
                length,
                length % 37,
            ));
        }
        for before_wrap in 0..=66 {
            let first_counter = u128::MAX - (1 << 100) - before_wrap;
            cases.push(case(iv_for(peer, first_counter), 3, 16 * 70 + 5));
            // With nothing to hash, the tag is the encrypted first counter.
            assert_eq!(
                case(iv_for(peer, first_counter), 0, 0).tag,
                peer.of(first_counter).to_be_bytes()
            );
        }
        cases.push(case(iv_for(peer, u128::MAX - 1030), 0, 16 * 1100));
        cases
    }

    /// Checks both directions, whole and in pieces, and that a wrong tag gives no plaintext. The
    /// pieces have random lengths, which `seed` chooses.
    pub fn check<C: ModeCipher + Debug>(&self, cipher: &C, seed: u64) {
        let (header, mode) = (&self.associated_data, Gcm::<_>::from(cipher));
        let sizes = [self.iv.len(), header.len(), self.text.len()];
        let what =
            |step| format!("{step} with {cipher:?}, on an IV, header and text of {sizes:?} bytes,");
        match self.iv.len() {
            12 => self.check_whole(&mode, &what),
            16 => self.check_whole(&Gcm::<_, U16>::from(cipher), &what),
            _ => {}
        }
        assert_gives(
            &what("encrypting in pieces"),
            &self.text,
            &self.ciphertext,
            &|text| {
                let mut message = GcmEncryptor::new(&mode, &self.iv).unwrap();
                in_pieces(seed, header.clone()[..].as_mut().into(), &mut |piece| {
                    message.associated_data(piece.get_in()).unwrap();
                });
                in_pieces(seed + 1, text, &mut |piece| {
                    message.encrypt_inout(piece).unwrap()
                });
                assert_eq!(message.finish(), self.tag, "{}", what("the tag in pieces"));
            },
        );
        assert_gives(
            &what("decrypting in pieces"),
            &self.ciphertext,
            &self.text,
            &|text| {
                let mut message = GcmDecryptor::new(&mode, &self.iv).unwrap();
                message.associated_data(header).unwrap();
                in_pieces(seed + 2, text, &mut |piece| {
                    message.decrypt_inout(piece).unwrap()
                });
                assert_eq!(
                    message.verify(&self.tag),
                    Ok(()),
                    "{}",
                    what("the check in pieces")
                );
            },
        );
    }

    fn check_whole(
        &self,
        mode: &impl AeadInOut<TagSize = U16>,
        what: &dyn Fn(&'static str) -> String,
    ) {
        let (iv, header) = (self.iv[..].try_into().unwrap(), &self.associated_data);
        assert_gives(&what("encrypting"), &self.text, &self.ciphertext, &|text| {
            let tag = mode.encrypt_inout_detached(iv, header, text).unwrap();
            assert_eq!(tag, self.tag, "{}", what("the tag"));
        });
        let mut forged = self.tag;
        forged[self.text.len() % 16] ^= 1 << (header.len() % 8);
        for (tag, output) in [(self.tag, &self.text), (forged, &self.ciphertext)] {
            assert_gives(&what("decrypting"), &self.ciphertext, output, &|text| {
                let verdict = mode.decrypt_inout_detached(iv, header, text, &tag.into());
                assert_eq!(verdict.is_ok(), tag == self.tag, "{}", what("the check"));
            });
        }
    }
}

/// Pieces that are empty, shorter than a block, or as long as several batches.
fn in_pieces(
    seed: u64,
    mut data: InOutBuf<'_, '_, u8>,
    work: &mut dyn FnMut(InOutBuf<'_, '_, u8>),
) {
    let mut random = fastrand::Rng::with_seed(seed);
    while !data.is_empty() {
        let most = if random.bool() { 20 } else { 2 * data.len() };
        let length = random.usize(..most).min(data.len());
        let (piece, rest) = data.split_at(length);
        work(piece);
        data = rest;
    }
}

/// The product in GHASH's field, by algorithm 1 of SP 800-38D.
pub fn ghash_product(a: u128, mut b: u128) -> u128 {
    let mut product = 0;
    for bit in (0..128).rev() {
        product ^= b * (a >> bit & 1);
        b = (b >> 1) ^ ((0xe1 << 120) * (b & 1));
    }
    product
}

/// The IV of 16 bytes that gives this first counter, which is (IV·H + 128)·H for the hash key H.
fn iv_for(peer: Peer<'_>, first_counter: u128) -> Vec<u8> {
    // The inverse is the power 2^128 − 2.
    let (mut square, mut inverse) = (peer.of(0), 1 << 127);
    for _ in 1..128 {
        square = ghash_product(square, square);
        inverse = ghash_product(inverse, square);
    }
    let iv = ghash_product(ghash_product(first_counter, inverse) ^ 128, inverse);
    iv.to_be_bytes().to_vec()
}
