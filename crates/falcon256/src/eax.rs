//! Authenticated encryption for a block of any size.

use core::{array, fmt, marker::PhantomData};

use aead::{AeadCore, AeadInOut, Nonce, Tag, TagPosition};
use cipher::{
    AlgorithmName, Array, Block, BlockCipherEncrypt, BlockSizeUser, InOutBuf,
    array::ArraySize,
    common::{InnerInit, InnerUser},
};
use cmac::{Cmac, Mac, digest::block_api::SmallBlockSizeUser};
use dbl::Dbl;
use hadamix_kernels::modes::require_full_diffusion;

use crate::CtrCipher;

/// EAX, the authenticated mode of Bellare, Rogaway and Wagner, behind the [`aead`] traits. It needs
/// the feature `eax`.
///
/// EAX is counter mode and CMAC under one key, and is defined for any block size. Here the counter is
/// the whole block, and CMAC doubles 32 bytes modulo x^256 + x^10 + x^5 + x^2 + 1.
///
/// ```
/// use falcon256::aead::{AeadInOut, KeyInit};
/// use falcon256::{Eax, Falcon256};
///
/// let eax = Eax::<Falcon256>::new_from_slice(b"any length from 16 to 32 bytes").unwrap();
/// let nonce = [0x24; 32].into(); // Never the same twice with one key.
/// let mut message = *b"for research only";
/// let tag = eax.encrypt_inout_detached(&nonce, b"header", (&mut message[..]).into())?;
/// let encrypted = message;
///
/// // A failure leaves the buffer as it was.
/// assert!(eax.decrypt_inout_detached(&nonce, b"forged", (&mut message[..]).into(), &tag).is_err());
/// assert_eq!(message, encrypted);
///
/// eax.decrypt_inout_detached(&nonce, b"header", (&mut message[..]).into(), &tag)?;
/// assert_eq!(&message, b"for research only");
/// # Ok::<(), falcon256::aead::Error>(())
/// ```
///
/// The feature `alloc` adds `aead::Aead`, whose `encrypt` returns the ciphertext and then the tag in a
/// `Vec`. `From` takes a cipher that is already keyed, such as a [`DynFalcon`](crate::DynFalcon).
///
/// # Sizes
///
/// The tag and the nonce have 32 bytes each, unless you choose: `Eax<Falcon256, U16, U12>` has a tag of
/// 16 and a nonce of 12. A nonce of 32 bytes may be picked at random. A tag of n bytes is forged by one
/// guess in 256^n. An empty nonce, or a tag of less than 4 bytes or more than a block, fails to build:
///
/// ```compile_fail,E0080
/// use falcon256::aead::{KeyInit, consts::U33};
///
/// let _ = falcon256::Eax::<falcon256::Falcon256, U33>::new(&[0; 32].into());
/// ```
///
/// # Timing
///
/// With every cipher, no branch and no memory address depends on the key, the message or the first
/// counter, which is secret. The tag is compared in constant time, and before anything is decrypted.
///
/// # Ciphers
///
/// Those of `involutory-aes` fit this type too, and give the bytes of the `eax` crate. One that never
/// reaches full diffusion fails to build.
#[derive(Clone)]
pub struct Eax<
    C: BlockSizeUser,
    TagSize = <C as BlockSizeUser>::BlockSize,
    NonceSize = <C as BlockSizeUser>::BlockSize,
> {
    cipher: C,
    sizes: PhantomData<(TagSize, NonceSize)>,
}

/// The first block of each CMAC says which of these follows.
enum Part {
    Nonce = 0,
    AssociatedData = 1,
    Ciphertext = 2,
}

impl<C, TagSize: ArraySize, NonceSize: ArraySize> Eax<C, TagSize, NonceSize>
where
    C: CtrCipher + BlockCipherEncrypt + SmallBlockSizeUser,
    Block<C>: Dbl,
{
    fn mac(&self, part: Part, bytes: &[u8]) -> Cmac<&C> {
        let mut first = Block::<C>::default();
        first[C::block_size() - 1] = part as u8;
        Cmac::inner_init(&self.cipher)
            .chain_update(first)
            .chain_update(bytes)
    }

    fn digest(&self, part: Part, bytes: &[u8]) -> Block<C> {
        self.mac(part, bytes).finalize().into_bytes()
    }

    /// Counter mode over the whole block. [`Ctr`](crate::Ctr) will not do: its counter is public, and
    /// its kernels branch on where that carries.
    fn apply_keystream(&self, first: &Block<C>, mut data: InOutBuf<'_, '_, u8>) {
        let mut batch: [Block<C>; BATCH] = array::from_fn(|_| Block::<C>::default());
        let mut blocks_done = 0;
        while !data.is_empty() {
            let bytes = data.len().min(size_of_val(&batch));
            let stream = &mut batch[..bytes.div_ceil(C::block_size())];
            for counter in stream.iter_mut() {
                add(first, blocks_done, counter);
                blocks_done += 1;
            }
            self.cipher.encrypt_blocks(stream);
            let (mut head, rest) = data.split_at(bytes);
            head.xor_in2out(&Array::slice_as_flattened(stream)[..bytes]);
            data = rest;
        }
    }
}

/// The blocks of key stream that are made at a time: the largest batch of any back end, or few where
/// stack is scarce.
const BATCH: usize = if cfg!(hadamix_compact) { 2 } else { 64 };

/// `sum = first + count`, big-endian and wrapping around. Words of 32 bits leave room for the carry, so
/// it takes no comparison, which some processors would make by a branch.
#[inline(always)]
fn add(first: &[u8], count: u64, sum: &mut [u8]) {
    let words = sum.as_chunks_mut().0.iter_mut().zip(first.as_chunks().0);
    let mut carry = count;
    for (sum, &word) in words.rev() {
        carry = carry.wrapping_add(u32::from_be_bytes(word).into());
        *sum = (carry as u32).to_be_bytes();
        carry >>= 32;
    }
}

impl<C, TagSize: ArraySize, NonceSize: ArraySize> AeadInOut for Eax<C, TagSize, NonceSize>
where
    C: CtrCipher + BlockCipherEncrypt + SmallBlockSizeUser,
    Block<C>: Dbl,
{
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        let counter = self.digest(Part::Nonce, nonce);
        let header = self.digest(Part::AssociatedData, associated_data);
        self.apply_keystream(&counter, buffer.reborrow());
        let text = self.digest(Part::Ciphertext, buffer.get_out());
        Ok(Array::from_fn(|i| counter[i] ^ header[i] ^ text[i]))
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        let counter = self.digest(Part::Nonce, nonce);
        let header = self.digest(Part::AssociatedData, associated_data);
        // What the tag says of the ciphertext's CMAC, which `cmac` compares in constant time.
        let claimed = Tag::<Self>::from_fn(|i| counter[i] ^ header[i] ^ tag[i]);
        self.mac(Part::Ciphertext, buffer.get_in())
            .verify_truncated_left(&claimed)
            .map_err(|_| aead::Error)?;
        self.apply_keystream(&counter, buffer);
        Ok(())
    }
}

impl<C: BlockSizeUser, TagSize: ArraySize, NonceSize: ArraySize> AeadCore
    for Eax<C, TagSize, NonceSize>
{
    type NonceSize = NonceSize;
    type TagSize = TagSize;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl<C: CtrCipher, TagSize: ArraySize, NonceSize: ArraySize> From<C>
    for Eax<C, TagSize, NonceSize>
{
    fn from(cipher: C) -> Self {
        const {
            require_full_diffusion::<C>();
            assert!(
                TagSize::USIZE >= 4 && TagSize::USIZE <= size_of::<Block<C>>(),
                "a tag of EAX has from 4 bytes to a whole block"
            );
            assert!(NonceSize::USIZE > 0, "a nonce of EAX cannot be empty");
        }
        Self {
            cipher,
            sizes: PhantomData,
        }
    }
}

// These two give `KeyInit`, with the lengths of key that the cipher's own takes.
impl<C: BlockSizeUser, TagSize, NonceSize> InnerUser for Eax<C, TagSize, NonceSize> {
    type Inner = C;
}

impl<C: CtrCipher, TagSize: ArraySize, NonceSize: ArraySize> InnerInit
    for Eax<C, TagSize, NonceSize>
{
    fn inner_init(cipher: C) -> Self {
        Self::from(cipher)
    }
}

impl<C: BlockSizeUser + AlgorithmName, TagSize, NonceSize> AlgorithmName
    for Eax<C, TagSize, NonceSize>
{
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Eax<")?;
        C::write_alg_name(f)?;
        f.write_str(">")
    }
}

impl<C: BlockSizeUser + fmt::Debug, TagSize, NonceSize> fmt::Debug for Eax<C, TagSize, NonceSize> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Eax").field("cipher", &self.cipher).finish()
    }
}

/// The cipher is all that it holds.
#[cfg(feature = "zeroize")]
impl<C: BlockSizeUser + zeroize::ZeroizeOnDrop, TagSize, NonceSize> zeroize::ZeroizeOnDrop
    for Eax<C, TagSize, NonceSize>
{
}
