//! The modes of operation. Each is generic over the cipher, through [`Encrypts`].
//!
//! To add a mode, give it a file here, call [`require_full_diffusion`] where it is made, and
//! re-export it from the cipher crates.

mod ctr;
mod error;
mod gcm;
mod registers;
#[cfg(all(test, feature = "zeroize"))]
mod remains;
mod xts;

use core::{fmt, hint::black_box};

use cipher::{AlgorithmName, Array, InOutBuf, consts::U16};
pub use ctr::Ctr;
pub use error::ModeError;
#[cfg(feature = "hazmat")]
pub use gcm::GcmDecryptor;
pub use gcm::{Gcm, GcmEncryptor};
pub use xts::Xts;

use crate::traits::{Cipher, Encrypts};

/// A cipher that [`Ctr`] takes: any of `involutory-aes` or `falcon256` that encrypts, or a reference
/// to one.
#[diagnostic::on_unimplemented(
    message = "`Ctr` and `Eax` do not take `{Self}`",
    note = "they take the encrypting ciphers of `involutory-aes` and `falcon256`, but no `WeakCipher`, with which they could leak plaintext"
)]
pub trait CtrCipher: Encrypts {}

#[diagnostic::do_not_recommend]
impl<C: Encrypts> CtrCipher for C {}

/// A cipher that [`Gcm`] and [`Xts`] take: any of `involutory-aes` that encrypts, or a reference to one.
#[diagnostic::on_unimplemented(
    message = "`Gcm` and `Xts` do not take `{Self}`",
    note = "they take the encrypting ciphers of `involutory-aes`, whose blocks have 16 bytes, but no `WeakCipher`, with which they could leak plaintext"
)]
pub trait ModeCipher: Encrypts<BlockSize = U16> {}

#[diagnostic::do_not_recommend]
impl<C: Encrypts<BlockSize = U16>> ModeCipher for C {}

/// Stops the build of a mode whose cipher never reaches full diffusion, and so would leak plaintext.
/// Call it in a `const` block.
pub const fn require_full_diffusion<C: Cipher>() {
    assert!(
        C::DIFFUSES_FULLY,
        "this cipher never reaches full diffusion, so the mode would leak plaintext; \
         in place of Scheme2, use its repair, Scheme2Shift"
    );
}

type Block = Array<u8, U16>;

/// Where a cipher and a mode take turns on a buffer, each turn covers this much, so that it stays in the
/// nearest cache.
const TURN_BYTES: usize = 16 << 10;

#[inline(always)]
fn encrypt_block(cipher: &impl ModeCipher, block: &mut Block) {
    cipher.encrypting(InOutBuf::from_mut(block));
}

/// Compares two secrets in a time that does not show where they differ.
#[inline(always)]
fn are_equal(a: [u8; 16], b: [u8; 16]) -> bool {
    let difference = u128::from_ne_bytes(a) ^ u128::from_ne_bytes(b);
    // Hidden, so that the optimiser cannot test the halves one after the other.
    black_box(difference as u64 | (difference >> 64) as u64) == 0
}

fn write_name<C: AlgorithmName>(mode: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{mode}<")?;
    C::write_alg_name(f)?;
    f.write_str(">")
}

/// Shows a mode by its cipher, which hides its key, and leaves out the mode's own secrets.
fn debug(mode: &str, cipher: &dyn fmt::Debug, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.debug_struct(mode)
        .field("cipher", cipher)
        .finish_non_exhaustive()
}
