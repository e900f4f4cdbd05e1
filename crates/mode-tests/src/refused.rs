//! Programs that must not build, because their cipher never reaches full diffusion, their mode has
//! a size that is not allowed, or they would read a cipher's key.
//!
//! A refused program could also fail by a slip. So the same program
//! must build with a sound cipher in place of the flawed one.

/// Declares a doctest that runs each `$program` with `$sound` as the type `C`, and one for each that must
/// fail to build with `$flawed`.
macro_rules! cases {
    ($($name:ident: $flawed:literal for $sound:literal { $($program:literal,)+ })*) => {$(
        #[doc = concat!("```\n", cases!(@start $sound), $("let _ = ", $program, ";\n",)+ "```")]
        $(#[doc = concat!("```compile_fail\n", cases!(@start $flawed), "let _ = ", $program, ";\n```")])+
        mod $name {}
    )*};
    (@start $cipher:literal) => {
        concat!(
            "use falcon256::{DynFalcon, Eax, Falcon};
            use involutory_aes::{cipher::{InnerIvInit, KeyInit, KeyIvInit, consts::*}, *};
            struct Row<const PACKED: u32, const SHIFT_ROWS: bool>;
            impl<const PACKED: u32, const SHIFT: bool> Diffusion<4> for Row<PACKED, SHIFT> {
                const ROW: [u8; 4] = PACKED.to_be_bytes();
                const SHIFT_ROWS: bool = SHIFT;
            }
            type C = ", $cipher, ";
            let (key, iv) = (&[7_u8; 16], &[0_u8; 16]);\n"
        )
    };
}

cases! {
    zeros: "InvolutoryAesEnc<Row<0x01000000, true>, 4, 16>" for "Aes128Scheme1Enc" {
        "C::new(key.into())",
        "<C as cipher04::KeyInit>::new_from_slice(key)",
    }
    no_shift_rows: "InvolutoryAesDec<Row<0x01020406, false>, 4, 16>"
        for "InvolutoryAesDec<Row<0x01020406, true>, 4, 16>" {
        "C::with_backend(key, Backend::Portable)",
    }
    scheme2_in_modes: "Aes128Scheme2Enc" for "Aes128Scheme2ShiftEnc" {
        "Ctr::inner_iv_init(&C::new(key.into()), iv.into())",
        "<Ctr<C> as cipher04::KeyIvInit>::new_from_slices(key, iv)",
        "Eax::<C>::new(key.into())",
        "Gcm::<C>::new(key.into())",
        "Xts::<C>::new(&[7; 32].into())",
    }
    weak_in_modes: "WeakCipher<DynAes>" for "DynAes" {
        "|cipher: C| Ctr::inner_iv_init(cipher, iv.into())",
        "|cipher: C| Eax::<C>::from(cipher)",
        "|cipher: C| Gcm::<C>::from(cipher)",
        "|data: C, tweaks: C| Xts::from_ciphers(data, tweaks)",
    }
    empty_nonce: "Gcm<Aes128Enc, U0>" for "Gcm<Aes128Enc, U1>" {
        "C::new(key.into())",
    }
    short_tag: "Gcm<Aes128Enc, U12, U11>" for "Gcm<Aes128Enc, U12, U12>" {
        "C::new(key.into())",
    }
    one_round_of_falcon: "Falcon<1>" for "Falcon<2>" {
        "C::new(&[7; 32].into())",
    }
}

/// Code that is lent a cipher can ask for its round keys:
///
/// ```
/// fn steal(cipher: &impl involutory_aes::ModeCipher) {
///     let _ = cipher.aes_encryption_keys().unwrap();
/// }
/// ```
///
/// But it cannot read them, either as a slice or through the field:
///
/// ```compile_fail,E0608
/// fn steal(cipher: &impl involutory_aes::ModeCipher) {
///     let _ = cipher.aes_encryption_keys().unwrap()[0];
/// }
/// ```
///
/// ```compile_fail,E0616
/// fn steal(cipher: &impl involutory_aes::ModeCipher) {
///     let _ = cipher.aes_encryption_keys().unwrap().0;
/// }
/// ```
mod round_keys {}
