//! GCM: counter mode, and a polynomial hash of the ciphertext.
//!
//! This file has the public type, and pieces.rs the types for a message in pieces. Both take the steps
//! of keys.rs, which hashes with ghash.rs, and hands standard AES to the one loop of fused.rs.

mod fused;
mod ghash;
mod keys;
mod message;
mod pieces;

use core::{fmt, marker::PhantomData};

use aead::{AeadCore, AeadInOut, Nonce, Tag, TagPosition};
use cipher::{
    AlgorithmName, Array, InOutBuf, Key, KeyInit, KeySizeUser,
    array::ArraySize,
    consts::{U12, U16},
};
use hadamix_gf256::Backend;

use super::{ModeCipher, ModeError, require_full_diffusion};
use crate::traits::{InPlace, in_place};
use keys::Keys;
use message::{Direction, Lengths, Message};
#[cfg(feature = "hazmat")]
pub use pieces::GcmDecryptor;
pub use pieces::GcmEncryptor;

/// GCM, the authenticated mode of NIST SP 800-38D, behind the [`aead`] traits. It gives the bytes of
/// `aes_gcm::AesGcm` with the same three parameters.
///
/// `KeyInit` makes one from a key. `From` takes a cipher that is already keyed, or a reference to one,
/// and runs on that cipher's back end. A cipher that never reaches full diffusion fails to build.
/// For a message that does not fit one buffer there is [`GcmEncryptor`].
///
/// **Hazard.** A nonce must never be used twice with one key. That would reveal the XOR of the two
/// messages, and let anybody forge others. Count the messages, or draw at most 2^32 nonces at random.
///
/// # Sizes
///
/// The nonce has 12 bytes and the tag 16, unless you choose. The nonce may have any length but zero,
/// and the tag from 12 to 16 bytes. Tags of 4 and 8 bytes are open to forgery unless the limits of the
/// standard's appendix C are kept, so they need the feature `hazmat`. Other sizes fail to build.
///
/// A message of more than 2^36 − 32 bytes is refused.
///
/// # A wrong tag
///
/// Decryption reads the message once, and so finds a wrong tag only at its end. Before it returns the
/// error it encrypts the output again. The output then holds the ciphertext, and no plaintext.
///
/// # Timing
///
/// No branch and no memory address depends on the key, the text or the tag, except for the one that
/// accepts or refuses a tag. The lengths and the nonce are public.
#[derive(Clone)]
pub struct Gcm<C, NonceSize = U12, TagSize = U16> {
    keys: Keys<C>,
    sizes: PhantomData<(NonceSize, TagSize)>,
}

/// Whether the standard allows a tag of this many bytes.
const fn is_tag_length(bytes: usize) -> bool {
    matches!(bytes, 4 | 8 | 12..=16)
}

impl<C: ModeCipher, NonceSize, TagSize> Gcm<C, NonceSize, TagSize> {
    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.keys.cipher.platform().backend()
    }

    /// Runs a whole message, up to its tag.
    #[inline(always)]
    fn run(
        &self,
        direction: Direction,
        nonce: &[u8],
        associated_data: &[u8],
        text: InOutBuf<'_, '_, u8>,
    ) -> Result<Message, ModeError> {
        let lengths = Lengths::default().plus(associated_data.len(), text.len())?;
        let mut message = self.keys.start(nonce)?;
        self.keys
            .hash_key
            .absorb(&mut message.hash, associated_data);
        self.keys.run(&mut message, direction, text, Some(lengths));
        Ok(message)
    }

    /// Turns the output of a decryption back into its input.
    #[cold]
    #[inline(never)]
    fn refuse(&self, nonce: &[u8], text: &mut [u8]) -> aead::Error {
        let undone = self.run(Direction::Encrypt, nonce, &[], text.into());
        assert!(undone.is_ok(), "the same lengths were taken before");
        aead::Error
    }
}

impl<C: ModeCipher, NonceSize: ArraySize, TagSize: ArraySize> AeadInOut
    for Gcm<C, NonceSize, TagSize>
{
    #[inline]
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        let message = self.run(Direction::Encrypt, nonce, associated_data, buffer);
        let message = message.map_err(|_| aead::Error)?;
        Ok(Array::from_fn(|i| message.hash[i]))
    }

    #[inline]
    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        let message = self.run(
            Direction::Decrypt,
            nonce,
            associated_data,
            buffer.reborrow(),
        );
        match message.map_err(|_| aead::Error)?.has_tag(tag) {
            true => Ok(()),
            false => Err(self.refuse(nonce, buffer.get_out())),
        }
    }
}

impl<C, NonceSize: ArraySize, TagSize: ArraySize> AeadCore for Gcm<C, NonceSize, TagSize> {
    type NonceSize = NonceSize;
    type TagSize = TagSize;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl<C: ModeCipher, NonceSize: ArraySize, TagSize: ArraySize> Gcm<C, NonceSize, TagSize> {
    /// Every constructor starts here, so this is where a bad cipher or size stops the build.
    #[inline(always)]
    fn without_hash_key(cipher: C) -> Self {
        const {
            require_full_diffusion::<C>();
            assert!(NonceSize::USIZE > 0, "a nonce of GCM cannot be empty");
            assert!(
                is_tag_length(TagSize::USIZE) && (TagSize::USIZE >= 12 || cfg!(feature = "hazmat")),
                "a tag of GCM has 12 to 16 bytes, or with the feature `hazmat` also 4 or 8"
            );
        }
        Self {
            keys: Keys::without_hash_key(cipher),
            sizes: PhantomData,
        }
    }
}

impl<C: ModeCipher, NonceSize: ArraySize, TagSize: ArraySize> From<C>
    for Gcm<C, NonceSize, TagSize>
{
    #[inline]
    fn from(cipher: C) -> Self {
        in_place(
            move || Self::without_hash_key(cipher),
            |mode| mode.keys.set_hash_key(),
        )
    }
}

impl<C: KeySizeUser, NonceSize, TagSize> KeySizeUser for Gcm<C, NonceSize, TagSize> {
    type KeySize = C::KeySize;
}

impl<C: ModeCipher + KeyInit, NonceSize: ArraySize, TagSize: ArraySize> KeyInit
    for Gcm<C, NonceSize, TagSize>
{
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        let blank = move || Self::without_hash_key(C::start_keying(key, InPlace(())));
        in_place(blank, move |mode| {
            mode.keys.cipher.finish_keying(key, InPlace(()));
            mode.keys.set_hash_key();
        })
    }
}

impl<C: AlgorithmName, NonceSize, TagSize> AlgorithmName for Gcm<C, NonceSize, TagSize> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::write_name::<C>("Gcm", f)
    }
}

impl<C: fmt::Debug, NonceSize, TagSize> fmt::Debug for Gcm<C, NonceSize, TagSize> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::debug("Gcm", &self.keys.cipher, f)
    }
}

/// The hash key wipes itself and its powers.
#[cfg(feature = "zeroize")]
impl<C: zeroize::ZeroizeOnDrop, NonceSize, TagSize> zeroize::ZeroizeOnDrop
    for Gcm<C, NonceSize, TagSize>
{
}
