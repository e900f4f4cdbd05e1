//! The modes of operation. Each is generic over the cipher, through [`Encrypts`].
//!
//! To add a mode, give it a file here, call [`require_full_diffusion`] where it is made, and
//! re-export it from the cipher crates.

mod ctr;

pub use ctr::Ctr;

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

/// Stops the build of a mode whose cipher never reaches full diffusion, and so would leak plaintext.
/// Call it in a `const` block.
pub const fn require_full_diffusion<C: Cipher>() {
    assert!(
        C::DIFFUSES_FULLY,
        "this cipher never reaches full diffusion, so the mode would leak plaintext; \
         in place of Scheme2, use its repair, Scheme2Shift"
    );
}
