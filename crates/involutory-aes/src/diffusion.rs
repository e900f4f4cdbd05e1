//! Diffusion layers that are known at compile time.

use core::marker::PhantomData;

use hadamix_gf256::Wiring;
use hadamix_kernels::fixed::Fixed;

use crate::{
    kernels::{FixedLayer, Kernels},
    key_expansion::rounds_of,
};

/// An involutory `N`×`N` Hadamard matrix, as a type. `N` is 2, 4, 8 or 16.
///
/// The matrix is M\[i\]\[j\] = `ROW`\[i xor j\], and acts on each run of `N` state bytes.
///
/// ```
/// use involutory_aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
/// use involutory_aes::{Diffusion, InvolutoryAes};
///
/// struct Mine;
///
/// impl Diffusion<4> for Mine {
///     const ROW: [u8; 4] = [0x01, 0x02, 0xb0, 0xb2];
/// }
///
/// let cipher = InvolutoryAes::<Mine, 4, 16>::new(&[7; 16].into());
/// let mut block = [0; 16].into();
/// cipher.encrypt_block(&mut block);
/// assert_ne!(block, [0; 16]);
/// cipher.decrypt_block(&mut block);
/// assert_eq!(block, [0; 16]);
/// ```
///
/// A matrix that is not involutory fails to build (`cargo check` does not get that far), with
/// "the matrix is not involutory: the entries of Diffusion::ROW must XOR to 1":
///
/// ```compile_fail,E0080
/// use involutory_aes::{Diffusion, InvolutoryAes, cipher::KeyInit};
///
/// struct Wrong;
///
/// impl Diffusion<4> for Wrong {
///     const ROW: [u8; 4] = [0x01, 0x02, 0x04, 0x08];
/// }
///
/// let _ = InvolutoryAes::<Wrong, 4, 16>::new(&[7; 16].into());
/// ```
///
/// So does a cipher that never reaches full diffusion: one in which some bytes of the output do not
/// depend on some bytes of the input. That is so with every 2×2 matrix, with a matrix below 16×16
/// without ShiftRows, and with some rows that have zeros.
///
/// ```compile_fail,E0080
/// use involutory_aes::{Diffusion, InvolutoryAes, cipher::KeyInit};
///
/// struct Small;
///
/// impl Diffusion<2> for Small {
///     const ROW: [u8; 2] = [0x02, 0x03];
/// }
///
/// let _ = InvolutoryAes::<Small, 2, 16>::new(&[7; 16].into());
/// ```
///
/// To study such a cipher, make it with [`new_weak`](crate::InvolutoryAes::new_weak).
///
/// Nothing else is checked unless you ask. Up to 8×8, [`Matrix::is_mds`](crate::Matrix::is_mds) proves
/// while compiling, in `cargo check` too, that the matrix diffuses as well as one of its size can:
///
/// ```
/// use involutory_aes::{Diffusion, Matrix};
///
/// struct Mine;
///
/// impl Diffusion<4> for Mine {
///     const ROW: [u8; 4] = [0x01, 0x02, 0xb0, 0xb2];
/// }
///
/// const _: () = assert!(Matrix::<4>::hadamard(Mine::ROW).is_mds());
/// ```
///
/// This one is involutory but not MDS, so it fails to build:
///
/// ```compile_fail,E0080
/// use involutory_aes::{Diffusion, Matrix};
///
/// struct Weak;
///
/// impl Diffusion<4> for Weak {
///     const ROW: [u8; 4] = [0x02, 0x03, 0x05, 0x05];
/// }
///
/// const _: () = assert!(Matrix::<4>::hadamard(Weak::ROW).is_mds());
/// ```
///
/// The crate `hadamix-workbench` proves a 16×16 matrix, and tells how whole rounds diffuse.
pub trait Diffusion<const N: usize>: Sized {
    /// The first row. Its entries must XOR to 1, which is what makes the matrix involutory.
    const ROW: [u8; N];

    /// Whether a round has ShiftRows. Without it, a matrix below 16×16 never mixes the whole block.
    const SHIFT_ROWS: bool = N < 16;

    /// The end of the cipher's `AlgorithmName`, after "Aes128" or the like.
    const NAME: &'static str = "Custom";

    /// Set by standard AES alone.
    #[doc(hidden)]
    const IS_STANDARD: Sealed = Sealed(false);

    /// Set by Scheme 2 alone, whose types get a warning where others fail to build.
    #[doc(hidden)]
    const IS_DEPRECATED: Sealed = Sealed(false);

    #[doc(hidden)]
    const KERNELS: &'static Kernels = &Kernels::fixed::<ForKernels<Self>, N>();
}

/// Whether every output byte depends on every input byte, in the rounds of a key of this length. The
/// circulant matrix of standard AES has no zeros, so it counts as the Hadamard matrix of its row.
pub(crate) const fn diffuses_fully<M: Diffusion<N>, const N: usize>(key_bytes: usize) -> bool {
    Wiring::of_hadamard(&M::ROW, M::SHIFT_ROWS).diffuses_fully(rounds_of(key_bytes))
}

/// A [`Diffusion`] as the kernels take it.
pub(crate) struct ForKernels<M>(PhantomData<M>);

impl<M: Diffusion<N>, const N: usize> Fixed<N> for ForKernels<M> {
    const ROW: [u8; N] = M::ROW;
}

impl<M: Diffusion<N>, const N: usize> FixedLayer<N> for ForKernels<M> {
    const SHIFT_ROWS: bool = M::SHIFT_ROWS;
}

/// A flag that other crates cannot set.
#[allow(unreachable_pub)]
pub struct Sealed(pub(crate) bool);
