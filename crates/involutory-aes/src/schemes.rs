//! The built-in diffusion layers: as types, as values of [`Scheme`], and as cipher aliases.

use core::{fmt, str::FromStr};

use hadamix_gf256::named;

use crate::{
    Diffusion, Error, InvolutoryAes, InvolutoryAesEnc, Layer, diffusion::Sealed, kernels::Kernels,
};

/// Declares everything about the built-in ciphers, one entry each.
macro_rules! schemes {
    ($(
        #[doc = $doc:literal]
        $variant:ident($name:literal, $suffix:literal) = $matrix:ident: $size:literal, shift_rows: $shift:literal,
        $($alias:ident $enc_alias:ident $key_bytes:literal),*;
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

            /// The name on the command line.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The matrix, and whether there is ShiftRows.
            pub const fn layer(self) -> Layer {
                match self { $(Self::$variant => Layer::of::<matrices::$variant, $size>(),)* }
            }

            /// To encrypt and to decrypt.
            pub(crate) fn kernels(self) -> [&'static Kernels; 2] {
                match self {
                    $(Self::$variant => [matrices::$variant::ENCRYPT, matrices::$variant::DECRYPT],)*
                }
            }
        }

        /// The built-in matrices as types, for code that is generic over [`Diffusion`].
        pub mod matrices {$(
            #[doc = $doc]
            #[derive(Clone, Copy, Debug)]
            pub enum $variant {}
        )*}

        $(
            impl Diffusion<$size> for matrices::$variant {
                const ROW: [u8; $size] = named::$matrix.rows()[0];
                const SHIFT_ROWS: bool = $shift;
                const NAME: &'static str = $suffix;
                const IS_STANDARD: Sealed = Sealed(matches!(Scheme::$variant, Scheme::Aes));
                // Statics, so that the kernels are compiled once, here, and not in every user.
                const ENCRYPT: &'static Kernels = {
                    static KERNELS: Kernels = Kernels::fixed::<matrices::$variant, $size, false>();
                    &KERNELS
                };
                const DECRYPT: &'static Kernels = {
                    static KERNELS: Kernels = Kernels::fixed::<matrices::$variant, $size, true>();
                    &KERNELS
                };
            }

            $(
                #[doc = $doc]
                #[doc = concat!("\n\nThe key has ", $key_bytes, " bytes.")]
                pub type $alias = InvolutoryAes<matrices::$variant, $size, $key_bytes>;

                #[doc = $doc]
                #[doc = concat!("\n\nThe encrypt-only form of [`", stringify!($alias), "`].")]
                pub type $enc_alias = InvolutoryAesEnc<matrices::$variant, $size, $key_bytes>;
            )*
        )*
    };
}

schemes! {
    /// Standard AES, as in FIPS-197. Its matrix is circulant, and not involutory.
    Aes("aes", "") = AES: 4, shift_rows: true,
    Aes128 Aes128Enc 16, Aes192 Aes192Enc 24, Aes256 Aes256Enc 32;

    /// Scheme 1, for research: AES with the involutory MDS matrix had(01, 02, 04, 06).
    Scheme1("scheme1", "Scheme1") = SCHEME1: 4, shift_rows: true,
    Aes128Scheme1 Aes128Scheme1Enc 16, Aes192Scheme1 Aes192Scheme1Enc 24, Aes256Scheme1 Aes256Scheme1Enc 32;

    /// **Flawed: the two halves of the block never mix**, so this is two independent 64-bit ciphers, and CTR mode leaks half the plaintext. It is Scheme 2 as published, with an 8×8 matrix and no ShiftRows; `Scheme2Shift` is the repair.
    Scheme2("scheme2", "Scheme2") = SCHEME2: 8, shift_rows: false,
    Aes128Scheme2 Aes128Scheme2Enc 16, Aes192Scheme2 Aes192Scheme2Enc 24, Aes256Scheme2 Aes256Scheme2Enc 32;

    /// **Flawed: the matrix is not MDS.** Its branch number is 12, not the 17 that its paper claims. It is Scheme 3 as published, with a 16×16 matrix and no ShiftRows; `Scheme3Mds` is the repair.
    Scheme3("scheme3", "Scheme3") = SCHEME3: 16, shift_rows: false,
    Aes128Scheme3 Aes128Scheme3Enc 16, Aes192Scheme3 Aes192Scheme3Enc 24, Aes256Scheme3 Aes256Scheme3Enc 32;

    /// The repair of Scheme 2, for research: the same 8×8 matrix, with ShiftRows.
    Scheme2Shift("scheme2-shift", "Scheme2Shift") = SCHEME2: 8, shift_rows: true,
    Aes128Scheme2Shift Aes128Scheme2ShiftEnc 16, Aes192Scheme2Shift Aes192Scheme2ShiftEnc 24,
    Aes256Scheme2Shift Aes256Scheme2ShiftEnc 32;

    /// The repair of Scheme 3, for research: a 16×16 involutory matrix that is MDS.
    Scheme3Mds("scheme3-mds", "Scheme3Mds") = SCHEME3_MDS: 16, shift_rows: false,
    Aes128Scheme3Mds Aes128Scheme3MdsEnc 16, Aes192Scheme3Mds Aes192Scheme3MdsEnc 24,
    Aes256Scheme3Mds Aes256Scheme3MdsEnc 32;
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut all = Self::ALL.iter().copied();
        all.find(|scheme| scheme.name().eq_ignore_ascii_case(name))
            .ok_or(Error::UnknownScheme)
    }
}
