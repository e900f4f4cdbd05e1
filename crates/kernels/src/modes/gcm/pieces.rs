//! GCM on a message that comes in pieces of any length.

use core::{fmt, marker::PhantomData};

use cipher::{Array, InOutBuf, array::ArraySize, consts::U16};

use super::{
    Gcm,
    keys::Keys,
    message::{Direction, Lengths, Message},
};
use crate::modes::{Block, ModeCipher, ModeError, debug, encrypt_block};

/// A block of which only the start has come.
#[derive(Default)]
struct OpenBlock {
    /// Its associated data or its ciphertext, which waits to be hashed.
    bytes: [u8; 16],
    /// How many of those have come. It is below 16.
    length: usize,
    key_stream: Block,
}

#[cfg(feature = "zeroize")]
impl Drop for OpenBlock {
    #[inline]
    fn drop(&mut self) {
        zeroize::Zeroize::zeroize(&mut self.key_stream.0);
    }
}

/// What the two directions share.
struct Pieces<'a, C> {
    keys: &'a Keys<C>,
    message: Message,
    lengths: Lengths,
    open: OpenBlock,
}

impl<'a, C: ModeCipher> Pieces<'a, C> {
    fn new(keys: &'a Keys<C>, iv: &[u8]) -> Result<Self, ModeError> {
        Ok(Self {
            keys,
            message: keys.start(iv)?,
            lengths: Lengths::default(),
            open: OpenBlock::default(),
        })
    }

    /// Divides a piece into what goes into the open block, whole blocks, and what opens the next.
    fn divide(&self, bytes: usize) -> (usize, usize) {
        let head = bytes.min((16 - self.open.length) % 16);
        (head, (bytes - head) / 16 * 16)
    }

    /// Adds bytes for which the open block has room, and hashes it if that fills it.
    fn extend_block(&mut self, bytes: &[u8]) {
        self.open.bytes[self.open.length..][..bytes.len()].copy_from_slice(bytes);
        self.open.length += bytes.len();
        if self.open.length == 16 {
            self.close_block();
        }
    }

    fn close_block(&mut self) {
        let bytes = &self.open.bytes[..self.open.length];
        self.keys.hash_key.absorb(&mut self.message.hash, bytes);
        self.open.length = 0;
    }

    fn associated_data(&mut self, piece: &[u8]) -> Result<(), ModeError> {
        if self.lengths.text > 0 {
            return Err(ModeError::AssociatedDataAfterText);
        }
        self.lengths = self.lengths.plus(piece.len(), 0)?;
        let (head, whole) = self.divide(piece.len());
        let (head, rest) = piece.split_at(head);
        let (whole, tail) = rest.split_at(whole);
        self.extend_block(head);
        self.keys.hash_key.absorb(&mut self.message.hash, whole);
        self.extend_block(tail);
        Ok(())
    }

    fn text(&mut self, direction: Direction, piece: InOutBuf<'_, '_, u8>) -> Result<(), ModeError> {
        let starts_text = self.lengths.text == 0 && !piece.is_empty();
        self.lengths = self.lengths.plus(0, piece.len())?;
        if starts_text {
            self.close_block();
        }
        let (head, whole) = self.divide(piece.len());
        let (head, rest) = piece.split_at(head);
        let (whole, tail) = rest.split_at(whole);
        self.text_in_open_block(direction, head);
        if !whole.is_empty() {
            self.keys.run(&mut self.message, direction, whole, None);
        }
        if !tail.is_empty() {
            self.open.key_stream = self.message.next_counter();
            encrypt_block(&self.keys.cipher, &mut self.open.key_stream);
            self.text_in_open_block(direction, tail);
        }
        Ok(())
    }

    fn text_in_open_block(&mut self, direction: Direction, mut text: InOutBuf<'_, '_, u8>) {
        let key_stream = self.open.length..self.open.length + text.len();
        if direction == Direction::Decrypt {
            self.extend_block(text.get_in());
        }
        text.xor_in2out(&self.open.key_stream[key_stream]);
        if direction == Direction::Encrypt {
            self.extend_block(text.get_out());
        }
    }

    /// Makes the tag.
    fn finish(&mut self) -> &Message {
        self.close_block();
        let no_text = InOutBuf::from(&mut [][..]);
        self.keys.run(
            &mut self.message,
            Direction::Encrypt,
            no_text,
            Some(self.lengths),
        );
        &self.message
    }
}

/// Encrypts one GCM message in pieces of any length: first the associated data, then the text. The
/// ciphertext and the tag are those that [`Gcm`] gives for the whole.
///
/// It cannot be cloned, because two copies would use one key stream twice.
pub struct GcmEncryptor<'a, C, TagSize = U16>(Pieces<'a, C>, PhantomData<TagSize>);

impl<'a, C: ModeCipher, TagSize: ArraySize> GcmEncryptor<'a, C, TagSize> {
    /// Starts a message. The IV may have any length but zero, whatever the `NonceSize` of `mode`.
    ///
    /// **Hazard.** An IV must never be used twice with one key.
    pub fn new<NonceSize>(
        mode: &'a Gcm<C, NonceSize, TagSize>,
        iv: &[u8],
    ) -> Result<Self, ModeError> {
        Ok(Self(Pieces::new(&mode.keys, iv)?, PhantomData))
    }

    /// Takes more of the data that the tag covers but that is not encrypted. It fails once there is text.
    pub fn associated_data(&mut self, piece: &[u8]) -> Result<(), ModeError> {
        self.0.associated_data(piece)
    }

    /// Encrypts the next piece in place. It fails if the text would pass 2^36 − 32 bytes.
    pub fn encrypt(&mut self, piece: &mut [u8]) -> Result<(), ModeError> {
        self.encrypt_inout(piece.into())
    }

    /// As [`encrypt`](Self::encrypt), but the input and the output may be separate buffers.
    pub fn encrypt_inout(&mut self, piece: InOutBuf<'_, '_, u8>) -> Result<(), ModeError> {
        self.0.text(Direction::Encrypt, piece)
    }

    /// Ends the message, and returns its tag.
    #[must_use = "the message cannot be decrypted without its tag"]
    pub fn finish(mut self) -> Array<u8, TagSize> {
        let message = self.0.finish();
        Array::from_fn(|i| message.hash[i])
    }
}

impl<C: fmt::Debug, TagSize> fmt::Debug for GcmEncryptor<'_, C, TagSize> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug("GcmEncryptor", &self.0.keys.cipher, f)
    }
}

/// Decrypts one GCM message in pieces of any length: first the associated data, then the text.
///
/// **Hazard.** It hands out text before the tag is checked. Until [`verify`](Self::verify) succeeds,
/// an attacker may have changed any bit of that text. Do not parse it, show it or act on it, and
/// destroy it if the check fails.
#[cfg(feature = "hazmat")]
#[must_use = "the text is not authentic until `verify` succeeds"]
pub struct GcmDecryptor<'a, C> {
    pieces: Pieces<'a, C>,
    tag_length: usize,
}

#[cfg(feature = "hazmat")]
impl<'a, C: ModeCipher> GcmDecryptor<'a, C> {
    /// Starts a message whose tag has the `TagSize` of `mode`. The IV may have any length but zero.
    pub fn new<NonceSize, TagSize: ArraySize>(
        mode: &'a Gcm<C, NonceSize, TagSize>,
        iv: &[u8],
    ) -> Result<Self, ModeError> {
        Self::with_tag_length(mode, iv, TagSize::USIZE)
    }

    /// As [`new`](Self::new), for a tag of 4, 8, or 12 to 16 bytes. Never take that length from the
    /// message, or a forger will choose the shortest.
    pub fn with_tag_length<NonceSize, TagSize>(
        mode: &'a Gcm<C, NonceSize, TagSize>,
        iv: &[u8],
        tag_length: usize,
    ) -> Result<Self, ModeError> {
        if !super::is_tag_length(tag_length) {
            return Err(ModeError::TagLength(tag_length));
        }
        let pieces = Pieces::new(&mode.keys, iv)?;
        Ok(Self { pieces, tag_length })
    }

    /// Takes more of the data that the tag covers but that is not encrypted. It fails once there is text.
    pub fn associated_data(&mut self, piece: &[u8]) -> Result<(), ModeError> {
        self.pieces.associated_data(piece)
    }

    /// Decrypts the next piece in place. It fails if the text would pass 2^36 − 32 bytes.
    pub fn decrypt(&mut self, piece: &mut [u8]) -> Result<(), ModeError> {
        self.decrypt_inout(piece.into())
    }

    /// As [`decrypt`](Self::decrypt), but the input and the output may be separate buffers.
    pub fn decrypt_inout(&mut self, piece: InOutBuf<'_, '_, u8>) -> Result<(), ModeError> {
        self.pieces.text(Direction::Decrypt, piece)
    }

    /// Ends the message, and checks its tag in constant time. A tag of another length is a wrong one.
    pub fn verify(mut self, tag: &[u8]) -> Result<(), ModeError> {
        match tag.len() == self.tag_length && self.pieces.finish().has_tag(tag) {
            true => Ok(()),
            false => Err(ModeError::WrongTag),
        }
    }
}

#[cfg(feature = "hazmat")]
impl<C: fmt::Debug> fmt::Debug for GcmDecryptor<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug("GcmDecryptor", &self.pieces.keys.cipher, f)
    }
}

#[cfg(test)]
mod tests {
    use cipher::BlockSizeUser;
    use hadamix_gf256::lanes::Platform;

    use super::*;
    use crate::traits::{Cipher, Encrypts, Mode};

    /// A cipher that changes nothing. Its hash key is zero, so a hashed IV gives a first counter of zero,
    /// and the key stream is the counters themselves.
    struct Identity;

    impl BlockSizeUser for Identity {
        type BlockSize = U16;
    }

    impl Cipher for Identity {
        const DIFFUSES_FULLY: bool = true;

        fn platform(&self) -> Platform {
            Platform::detect()
        }
    }

    impl Encrypts for Identity {
        fn encrypting(&self, _: impl Mode<U16>) {}
    }

    /// Section 5.2.1.1 of the standard allows 2^39 − 256 bits of text, which is 2^32 − 2 blocks.
    #[test]
    fn text_stops_at_the_last_counter() {
        let mode = Gcm::<_>::from(Identity);
        for direction in [Direction::Encrypt, Direction::Decrypt] {
            let mut pieces = Pieces::new(&mode.keys, b"a hashed IV").unwrap();
            // Two blocks are left.
            pieces.message.blocks = u32::MAX - 3;
            pieces.lengths.text = 16 * u64::from(pieces.message.blocks);

            let (mut text, too_long) = ([0; 33], Err(ModeError::TextTooLong));
            let mut run = |piece: &mut [u8]| pieces.text(direction, piece.into());
            assert_eq!(run(&mut text), too_long);
            assert_eq!(run(&mut text[..21]), Ok(()));
            assert_eq!(run(&mut text[21..]), too_long);
            assert_eq!(run(&mut text[21..32]), Ok(()));
            assert_eq!(run(&mut text[32..]), too_long);
            assert_eq!(run(&mut []), Ok(()));
            let counters = [0xffff_fffd, 0xffff_fffe].map(u128::to_be_bytes);
            assert_eq!(text.as_chunks(), (&counters[..], &[0][..]));
        }
    }

    /// The same section allows 2^64 − 1 bits of associated data.
    #[test]
    fn associated_data_stops_at_its_limit() {
        let mode = Gcm::<_>::from(Identity);
        let mut message = GcmEncryptor::new(&mode, b"twelve bytes").unwrap();
        message.0.lengths.associated_data = (1 << 61) - 16;
        let too_long = Err(ModeError::AssociatedDataTooLong);
        assert_eq!(message.associated_data(&[1; 16]), too_long);
        assert_eq!(message.associated_data(&[2; 15]), Ok(()));
        assert_eq!(message.associated_data(&[3]), too_long);
        assert_eq!(message.0.open.bytes[..message.0.open.length], [2; 15]);
        assert_eq!(message.encrypt(&mut [0; 5]), Ok(()));
    }

    #[test]
    #[cfg(feature = "zeroize")]
    fn dropping_clears_the_unused_key_stream() {
        let open = OpenBlock {
            bytes: [0; 16],
            length: 1,
            key_stream: Array([0xa5; 16]),
        };
        let left = crate::modes::remains::after_drop(open, |open| &open.key_stream.0);
        assert_eq!(left, [0; 16]);
    }
}
