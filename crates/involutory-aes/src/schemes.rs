//! The built-in diffusion layers: as types, as values of [`Scheme`], and as cipher aliases.
#![allow(deprecated, reason = "the deprecated types are declared here")]

use core::{fmt, str::FromStr};

use hadamix_gf256::{LinearLayer, named};

use crate::{
    Diffusion, Error, InvolutoryAes, InvolutoryAesDec, InvolutoryAesEnc, Layer,
    diffusion::{Sealed, diffuses_fully},
    kernels::Kernels,
};

/// The item, with a compiler warning if the brackets hold one.
macro_rules! deprecated_if {
    ([$($warning:literal)?] $item:item) => {
        $(#[deprecated = $warning])?
        $item
    };
}

/// Declares everything about the built-in ciphers.
///
/// An entry has the cipher's variant, its name, the end of its `AlgorithmName`, its matrix in
/// [`named`], its kernels unless they are those of any involution, the compiler's warning if it never
/// diffuses fully, and its type aliases with their key bytes.
macro_rules! schemes {
    ($(
        #[doc = $doc:literal]
        $variant:ident($name:literal, $suffix:literal) = $matrix:ident: $size:literal, shift_rows: $shift:literal,
        $(kernels: $kernels:expr,)?
        deprecated: $warning:tt,
        $($alias:ident $enc_alias:ident $dec_alias:ident $key_bytes:literal),*;
    )*) => {
        /// The built-in ciphers, for choosing one at run time with [`DynAes`](crate::DynAes).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Scheme {
            $(#[doc = $doc] $variant,)*
        }

        impl Scheme {
            /// Every built-in cipher.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that `parse` reads, such as `scheme3-mds`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The matrix, and whether there is ShiftRows.
            pub const fn layer(self) -> Layer {
                match self { $(Self::$variant => Layer::of::<matrices::$variant, $size>(),)* }
            }

            /// Whether the cipher reaches full diffusion with the shortest key, and so with every key.
            pub(crate) fn diffuses_fully(self) -> bool {
                match self {
                    $(Self::$variant => const { diffuses_fully::<matrices::$variant, $size>(16) },)*
                }
            }

            #[inline]
            pub(crate) fn kernels(self) -> &'static Kernels {
                match self {
                    $(Self::$variant => matrices::$variant::KERNELS,)*
                }
            }
        }

        /// The built-in matrices as types, for code that is generic over [`Diffusion`].
        pub mod matrices {$(
            deprecated_if! { $warning
                #[doc = $doc]
                #[derive(Clone, Copy, Debug)]
                pub enum $variant {}
            }
        )*}

        $(
            impl Diffusion<$size> for matrices::$variant {
                const ROW: [u8; $size] = named::$matrix.rows()[0];
                const SHIFT_ROWS: bool = $shift;
                const NAME: &'static str = $suffix;
                const IS_STANDARD: Sealed = Sealed(matches!(Scheme::$variant, Scheme::Aes));
                const IS_DEPRECATED: Sealed = Sealed(!<[&str]>::is_empty(&$warning));
                $(const KERNELS: &'static Kernels = $kernels;)?
            }

            $(
                deprecated_if! { $warning
                    #[doc = $doc]
                    #[doc = concat!("\n\nThe key has ", $key_bytes, " bytes.")]
                    pub type $alias = InvolutoryAes<matrices::$variant, $size, $key_bytes>;
                }

                deprecated_if! { $warning
                    #[doc = $doc]
                    #[doc = concat!("\n\nThe encrypt-only form of [`", stringify!($alias), "`].")]
                    pub type $enc_alias = InvolutoryAesEnc<matrices::$variant, $size, $key_bytes>;
                }

                deprecated_if! { $warning
                    #[doc = $doc]
                    #[doc = concat!("\n\nThe decrypt-only form of [`", stringify!($alias), "`].")]
                    pub type $dec_alias = InvolutoryAesDec<matrices::$variant, $size, $key_bytes>;
                }
            )*
        )*
    };
}

schemes! {
    /// Standard AES, as in FIPS-197. Its matrix is circulant, and not involutory.
    Aes("aes", "") = AES: 4, shift_rows: true,
    kernels: Kernels::STANDARD,
    deprecated: [],
    Aes128 Aes128Enc Aes128Dec 16,
    Aes192 Aes192Enc Aes192Dec 24,
    Aes256 Aes256Enc Aes256Dec 32;

    /// Scheme 1, for research: AES with the involutory MDS matrix had(01, 02, 04, 06).
    Scheme1("scheme1", "Scheme1") = SCHEME1: 4, shift_rows: true,
    deprecated: [],
    Aes128Scheme1 Aes128Scheme1Enc Aes128Scheme1Dec 16,
    Aes192Scheme1 Aes192Scheme1Enc Aes192Scheme1Dec 24,
    Aes256Scheme1 Aes256Scheme1Enc Aes256Scheme1Dec 32;

    /// **Flawed: the two halves of the block never mix**, so this is two independent 64-bit ciphers, and CTR mode leaks half the plaintext. It is Scheme 2 as published, with an 8×8 matrix and no ShiftRows; `Scheme2Shift` is the repair.
    Scheme2("scheme2", "Scheme2") = SCHEME2: 8, shift_rows: false,
    deprecated: ["the halves of Scheme 2's block never mix, so modes leak plaintext; use its repair, Scheme2Shift, as in `Aes128Scheme2Shift`"],
    Aes128Scheme2 Aes128Scheme2Enc Aes128Scheme2Dec 16,
    Aes192Scheme2 Aes192Scheme2Enc Aes192Scheme2Dec 24,
    Aes256Scheme2 Aes256Scheme2Enc Aes256Scheme2Dec 32;

    /// **Flawed: the matrix is not MDS.** Its branch number is 12, not the 17 that its paper claims. It is Scheme 3 as published, with a 16×16 matrix and no ShiftRows; `Scheme3Mds` is the repair.
    Scheme3("scheme3", "Scheme3") = SCHEME3: 16, shift_rows: false,
    deprecated: [],
    Aes128Scheme3 Aes128Scheme3Enc Aes128Scheme3Dec 16,
    Aes192Scheme3 Aes192Scheme3Enc Aes192Scheme3Dec 24,
    Aes256Scheme3 Aes256Scheme3Enc Aes256Scheme3Dec 32;

    /// The repair of Scheme 2, for research: the same 8×8 matrix, with ShiftRows.
    Scheme2Shift("scheme2-shift", "Scheme2Shift") = SCHEME2: 8, shift_rows: true,
    deprecated: [],
    Aes128Scheme2Shift Aes128Scheme2ShiftEnc Aes128Scheme2ShiftDec 16,
    Aes192Scheme2Shift Aes192Scheme2ShiftEnc Aes192Scheme2ShiftDec 24,
    Aes256Scheme2Shift Aes256Scheme2ShiftEnc Aes256Scheme2ShiftDec 32;

    /// The repair of Scheme 3, for research: a 16×16 involutory matrix that is MDS.
    Scheme3Mds("scheme3-mds", "Scheme3Mds") = SCHEME3_MDS: 16, shift_rows: false,
    deprecated: [],
    Aes128Scheme3Mds Aes128Scheme3MdsEnc Aes128Scheme3MdsDec 16,
    Aes192Scheme3Mds Aes192Scheme3MdsEnc Aes192Scheme3MdsDec 24,
    Aes256Scheme3Mds Aes256Scheme3MdsEnc Aes256Scheme3MdsDec 32;
}

impl From<Scheme> for LinearLayer {
    #[inline]
    fn from(scheme: Scheme) -> Self {
        Self::try_from(&scheme.layer()).expect("a built-in matrix makes a layer")
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Scheme {
    type Err = Error;

    #[inline]
    fn from_str(name: &str) -> Result<Self, Error> {
        let mut all = Self::ALL.iter().copied();
        all.find(|scheme| scheme.name().eq_ignore_ascii_case(name))
            .ok_or(Error::UnknownScheme)
    }
}
