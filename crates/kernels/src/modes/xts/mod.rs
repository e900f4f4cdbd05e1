//! XTS: each block of a sector is encrypted on its own, under a tweak that depends on its place.

mod blocks;

use core::{fmt, ops::Add};

use cipher::{
    AlgorithmName, InOutBuf, Key, KeyInit, KeySizeUser, array::ArraySize, consts::U16, typenum::Sum,
};
use hadamix_gf256::{Backend, lanes::CarrylessPlatform};

use super::{
    Block, ModeCipher, ModeError, TURN_BYTES, encrypt_block, registers::Aes, require_full_diffusion,
};
use crate::traits::{AesKeys, Decrypts, InPlace, in_place};
use blocks::{AddTweaks, Blocks, Step, double};

/// The standard allows 2^20 blocks.
const MOST_BYTES: usize = 16 << 20;

/// XTS, the mode for disks of IEEE 1619 and NIST SP 800-38E, with ciphertext stealing. It gives the
/// bytes of `xts_mode::Xts128`.
///
/// `KeyInit` takes two keys of the cipher joined: that of the data, then that of the tweaks. A cipher
/// that never reaches full diffusion fails to build.
///
/// A sector has from 16 bytes to 16 MiB, and need not be whole blocks. Its tweak is usually its number,
/// as `u128::to_le_bytes` gives it. A call that fails leaves the sector as it was.
///
/// **The two keys should be independent**, so draw the whole key at random. If they are equal, an
/// attacker who can ask for decryptions learns the encrypted tweaks, and XTS loses its proof of security.
/// Equal keys are accepted all the same, as they are by `xts-mode`.
///
/// **Hazard.** XTS authenticates nothing, and shows which blocks of a sector have changed since it was
/// last written. Where there is room for a tag, use [`Gcm`](super::Gcm).
///
/// # Timing
///
/// No branch and no memory address depends on the keys, the tweak or the data.
#[derive(Clone)]
pub struct Xts<C> {
    data: C,
    tweaks: C,
    platform: CarrylessPlatform,
}

impl<C: ModeCipher> Xts<C> {
    /// XTS on two ciphers that are already keyed, or references to them. It runs on the back end of the
    /// first.
    #[inline]
    pub fn from_ciphers(data: C, tweaks: C) -> Self {
        const { require_full_diffusion::<C>() };
        Self {
            platform: CarrylessPlatform::beside(data.platform()),
            data,
            tweaks,
        }
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.data.platform().backend()
    }

    /// Encrypts a sector in place.
    #[inline]
    pub fn encrypt_sector(&self, sector: &mut [u8], tweak: Block) -> Result<(), ModeError> {
        self.encrypt_sector_inout(sector.into(), tweak)
    }

    /// Encrypts a sector whose input and output may be separate buffers.
    pub fn encrypt_sector_inout(
        &self,
        sector: InOutBuf<'_, '_, u8>,
        tweak: Block,
    ) -> Result<(), ModeError> {
        let keys = self.data.aes_encryption_keys();
        self.sector::<false>(keys, |blocks| self.data.encrypting(blocks), sector, tweak)
    }

    /// Decrypts a sector in place.
    #[inline]
    pub fn decrypt_sector(&self, sector: &mut [u8], tweak: Block) -> Result<(), ModeError>
    where
        C: Decrypts,
    {
        self.decrypt_sector_inout(sector.into(), tweak)
    }

    /// Decrypts a sector whose input and output may be separate buffers.
    pub fn decrypt_sector_inout(
        &self,
        sector: InOutBuf<'_, '_, u8>,
        tweak: Block,
    ) -> Result<(), ModeError>
    where
        C: Decrypts,
    {
        let keys = self.data.aes_decryption_keys();
        self.sector::<true>(keys, |blocks| self.data.decrypting(blocks), sector, tweak)
    }

    /// `ecb` runs the cipher in this direction, and `aes_keys` are its round keys if it is standard AES.
    #[inline(always)]
    fn sector<const INVERSE: bool>(
        &self,
        aes_keys: Option<AesKeys<'_>>,
        ecb: impl Fn(InOutBuf<'_, '_, Block>),
        sector: InOutBuf<'_, '_, u8>,
        mut tweak: Block,
    ) -> Result<(), ModeError> {
        if !(16..=MOST_BYTES).contains(&sector.len()) {
            return Err(ModeError::SectorLength(sector.len()));
        }
        let aes_keys = aes_keys.filter(|_| self.platform.has_instructions());
        let run = |tweak: &mut u128, blocks: InOutBuf<'_, '_, u8>| match aes_keys {
            Some(keys) => self.pass(Aes::<INVERSE>::new(keys.0), tweak, blocks),
            None => self.in_turns(&ecb, tweak, blocks),
        };
        encrypt_block(&self.tweaks, &mut tweak);
        with_stealing(&run, INVERSE, u128::from_le_bytes(tweak.0), sector);
        Ok(())
    }

    #[inline(always)]
    fn pass(&self, step: impl Step, tweak: &mut u128, data: InOutBuf<'_, '_, u8>) {
        self.platform.run(&mut Blocks { step, tweak, data });
    }

    /// The tweaks and the cipher take turns, on parts that stay in the nearest cache between them.
    #[inline(never)]
    fn in_turns(
        &self,
        ecb: impl Fn(InOutBuf<'_, '_, Block>),
        tweak: &mut u128,
        mut blocks: InOutBuf<'_, '_, u8>,
    ) {
        while !blocks.is_empty() {
            let bytes = blocks.len().min(TURN_BYTES);
            let (mut part, rest) = blocks.split_at(bytes);
            self.pass(AddTweaks, &mut { *tweak }, part.reborrow());
            ecb(InOutBuf::from(part.get_out()).into_chunks::<U16>().0);
            self.pass(AddTweaks, tweak, part.get_out().into());
            blocks = rest;
        }
    }
}

/// Runs whole blocks from a tweak on, and moves that past them.
type Run<'a> = dyn Fn(&mut u128, InOutBuf<'_, '_, u8>) + 'a;

/// Runs a sector. If it ends in a short block, the start of the output of the last whole block becomes
/// the short output. The short input takes its place there, and that block is run once more.
#[inline]
fn with_stealing(run: &Run<'_>, inverse: bool, mut tweak: u128, sector: InOutBuf<'_, '_, u8>) {
    if sector.len().is_multiple_of(16) {
        return run(&mut tweak, sector);
    }
    let before = sector.len() / 16 * 16 - 16;
    let (blocks, rest) = sector.split_at(before);
    let (mut last, mut short) = rest.split_at(16);
    run(&mut tweak, blocks);

    // Decryption undoes the second run first, so it takes the two tweaks in the other order.
    let mut tweaks = [tweak; 2];
    tweaks[usize::from(!inverse)] = double(tweak);
    run(&mut tweaks[0], last.reborrow());
    for (stolen, mut byte) in last.get_out().iter_mut().zip(short.reborrow()) {
        (*byte.get_out(), *stolen) = (*stolen, *byte.get_in());
    }
    run(&mut tweaks[1], last.get_out().into());
}

impl<C: KeySizeUser<KeySize: Add<Output: ArraySize>>> KeySizeUser for Xts<C> {
    type KeySize = Sum<C::KeySize, C::KeySize>;
}

impl<C: ModeCipher + KeyInit<KeySize: Add<Output: ArraySize>>> KeyInit for Xts<C> {
    #[inline]
    fn new(key: &Key<Self>) -> Self {
        let (data, tweaks) = key.split_at(C::key_size());
        let blank = move || {
            let [data, tweaks] =
                [data, tweaks].map(|half| half.try_into().expect("each half is a key"));
            Self::from_ciphers(
                C::start_keying(data, InPlace(())),
                C::start_keying(tweaks, InPlace(())),
            )
        };
        in_place(blank, move |mode| {
            mode.data.finish_keying(data, InPlace(()));
            mode.tweaks.finish_keying(tweaks, InPlace(()));
        })
    }
}

impl<C: AlgorithmName> AlgorithmName for Xts<C> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::write_name::<C>("Xts", f)
    }
}

impl<C: fmt::Debug> fmt::Debug for Xts<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::debug("Xts", &self.data, f)
    }
}

/// The two ciphers are all the secrets that it holds.
#[cfg(feature = "zeroize")]
impl<C: zeroize::ZeroizeOnDrop> zeroize::ZeroizeOnDrop for Xts<C> {}
