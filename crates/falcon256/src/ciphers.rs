//! The public cipher types.

use core::fmt;

use cipher::consts::U32;
use hadamix_gf256::lanes::Platform;
use hadamix_kernels::traits::{Cipher, Decrypts, Encrypts, Mode, in_place};

use crate::{
    Backend, DEFAULT_ROUNDS, Error, MAX_ROUNDS, MIN_KEY_BYTES, MIN_ROUNDS, WeakCipher, kernels,
    key::Parameters, keyed::DirectedSchedule, round::RoundKeys, schedule::Schedule,
    traits::rust_crypto_traits,
};

/// FALCON with the 16 rounds that its paper recommends.
pub type Falcon256 = Falcon<DEFAULT_ROUNDS>;

/// FALCON with 2 to 20 rounds.
///
/// `KeyInit::new` takes 32 bytes and `KeyInit::new_from_slice` takes 16 to 32; both pick the fastest
/// constant-time back end. For a shorter key there is [`with_key_bits`](Self::with_key_bits). The
/// length is part of the key: a key and the same key with a zero byte after it are unrelated. Both
/// directions use the same round keys, so a type for one direction would save nothing.
///
/// Any other number of rounds fails to build. A single round never reaches full diffusion, and is left
/// to [`DynFalcon::new_weak`].
///
/// ```compile_fail,E0080
/// let _ = falcon256::Falcon::<1>::with_key_bits(&[7; 32], 256);
/// ```
///
/// ```compile_fail,E0080
/// let _ = falcon256::Falcon::<21>::with_key_bits(&[], 0);
/// ```
#[derive(Clone)]
pub struct Falcon<const ROUNDS: usize>(DynFalcon);

impl<const ROUNDS: usize> Falcon<ROUNDS> {
    const CHECKED_ROUNDS: usize = {
        assert!(
            ROUNDS >= 1 && ROUNDS <= MAX_ROUNDS,
            "FALCON has 1 to 20 rounds"
        );
        assert!(
            Self::DIFFUSES_FULLY,
            "one round of FALCON never reaches full diffusion, so modes would leak plaintext; \
             use more rounds, or `DynFalcon::new_weak` to study it"
        );
        ROUNDS
    };

    /// The cipher with a key of 0 to 256 bits, in exactly ⌈`bits` / 8⌉ bytes. Bits count from the
    /// top of byte 0, and those past the end are ignored.
    ///
    /// ```
    /// let cipher = falcon256::Falcon256::with_key_bits(&[0xab, 0xc0], 11)?;
    /// # Ok::<(), falcon256::Error>(())
    /// ```
    pub fn with_key_bits(key: &[u8], bits: usize) -> Result<Self, Error> {
        Self::with_backend(key, bits, Backend::detect())
    }

    /// As [`with_key_bits`](Self::with_key_bits), on a chosen back end. Fails if this CPU lacks it,
    /// or its feature is off.
    pub fn with_backend(key: &[u8], bits: usize, backend: Backend) -> Result<Self, Error> {
        DynFalcon::with_backend(Self::CHECKED_ROUNDS, key, bits, backend).map(Self)
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.0.backend()
    }

    fn write_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Falcon<{ROUNDS}>")
    }
}

macro_rules! key_init {
    ($cipher:ident) => {
        impl<const ROUNDS: usize> $cipher::KeySizeUser for Falcon<ROUNDS> {
            type KeySize = U32;
        }

        impl<const ROUNDS: usize> $cipher::KeyInit for Falcon<ROUNDS> {
            #[inline]
            fn new(key: &$cipher::Key<Self>) -> Self {
                Self(DynFalcon::on(
                    Platform::detect(),
                    Parameters::longest(Self::CHECKED_ROUNDS, key.as_ref()),
                ))
            }

            fn new_from_slice(key: &[u8]) -> Result<Self, $cipher::InvalidLength> {
                if key.len() < MIN_KEY_BYTES {
                    return Err($cipher::InvalidLength);
                }
                Self::with_key_bits(key, key.len().saturating_mul(8))
                    .map_err(|_| $cipher::InvalidLength)
            }
        }
    };
}

key_init!(cipher);
#[cfg(feature = "cipher04")]
key_init!(cipher04);

/// FALCON with its number of rounds chosen at run time. It is as fast as [`Falcon`].
#[derive(Clone)]
pub struct DynFalcon(Schedule);

impl DynFalcon {
    /// The cipher with 2 to 20 rounds and a key as for [`Falcon::with_key_bits`], on the fastest
    /// constant-time back end.
    pub fn new(rounds: usize, key: &[u8], bits: usize) -> Result<Self, Error> {
        Self::with_backend(rounds, key, bits, Backend::detect())
    }

    /// The cipher on a chosen back end. Fails if this CPU lacks it, or its feature is off.
    #[inline]
    pub fn with_backend(
        rounds: usize,
        key: &[u8],
        bits: usize,
        backend: Backend,
    ) -> Result<Self, Error> {
        let parameters = Parameters::new(rounds, key, bits)?;
        if rounds < MIN_ROUNDS {
            return Err(Error::WeakDiffusion);
        }
        Self::unchecked(parameters, backend)
    }

    /// As [`with_backend`](Self::with_backend), but it also takes a single round, which never reaches
    /// full diffusion.
    pub fn new_weak(
        rounds: usize,
        key: &[u8],
        bits: usize,
        backend: Backend,
    ) -> Result<WeakCipher<Self>, Error> {
        Self::unchecked(Parameters::new(rounds, key, bits)?, backend).map(WeakCipher::new)
    }

    #[inline(always)]
    fn unchecked(parameters: Parameters<'_>, backend: Backend) -> Result<Self, Error> {
        let platform = Platform::for_cipher(backend, cfg!(feature = "table"))?;
        Ok(Self::on(platform, parameters))
    }

    #[inline(always)]
    fn on(platform: Platform, parameters: Parameters<'_>) -> Self {
        let rounds = parameters.rounds;
        let blank = move || {
            Self(Schedule {
                keys: RoundKeys::default(),
                rounds,
                platform,
            })
        };
        in_place(blank, move |cipher| {
            kernels::expand_key(platform, parameters, &mut cipher.0.keys)
        })
    }

    /// The number of rounds.
    pub fn rounds(&self) -> usize {
        self.0.rounds
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.0.platform.backend()
    }

    fn write_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DynFalcon")
    }
}

impl Cipher for DynFalcon {
    const DIFFUSES_FULLY: bool = true;

    #[inline(always)]
    fn platform(&self) -> Platform {
        self.0.platform
    }
}

impl Encrypts for DynFalcon {
    #[inline(always)]
    fn encrypting(&self, mode: impl Mode<U32>) {
        mode.run(DirectedSchedule {
            schedule: &self.0,
            inverse: false,
        });
    }
}

impl Decrypts for DynFalcon {
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<U32>) {
        mode.run(DirectedSchedule {
            schedule: &self.0,
            inverse: true,
        });
    }
}

impl<const ROUNDS: usize> Cipher for Falcon<ROUNDS> {
    const DIFFUSES_FULLY: bool = ROUNDS >= MIN_ROUNDS;

    #[inline(always)]
    fn platform(&self) -> Platform {
        self.0.platform()
    }
}

impl<const ROUNDS: usize> Encrypts for Falcon<ROUNDS> {
    #[inline(always)]
    fn encrypting(&self, mode: impl Mode<U32>) {
        self.0.encrypting(mode);
    }
}

impl<const ROUNDS: usize> Decrypts for Falcon<ROUNDS> {
    #[inline(always)]
    fn decrypting(&self, mode: impl Mode<U32>) {
        self.0.decrypting(mode);
    }
}

rust_crypto_traits!([const ROUNDS: usize] Falcon<ROUNDS>);
rust_crypto_traits!([] DynFalcon);
