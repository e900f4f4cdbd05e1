//! Each library behind one interface. A key is set up once, outside the timing, and each message takes
//! the library's quickest way: in place, with a separate tag.

use involutory_aes::{
    Aes128, Aes128Scheme1, Aes256, Ctr, Gcm, ModeCipher, Xts,
    aead::AeadInOut,
    cipher::{InnerIvInit, StreamCipher},
};
use openssl::{cipher::Cipher, cipher_ctx::CipherCtx};

pub(crate) type Tag = [u8; 16];

/// As much associated data as a TLS 1.2 record has.
const HEADER: &[u8] = b"thirteen byte";

/// A mode with its key. `number` is the nonce or the tweak. A mode without a tag leaves that alone.
pub(crate) trait Contestant {
    fn encrypt(&mut self, number: u64, text: &mut [u8], tag: &mut Tag);
    fn decrypt(&mut self, number: u64, text: &mut [u8], tag: &Tag);
}

fn iv<const BYTES: usize>(number: u64) -> [u8; BYTES] {
    let mut iv = [0; BYTES];
    iv[..8].copy_from_slice(&number.to_le_bytes());
    iv
}

impl<C: ModeCipher> Contestant for Gcm<C> {
    fn encrypt(&mut self, number: u64, text: &mut [u8], tag: &mut Tag) {
        let sealed = self.encrypt_inout_detached(&iv(number).into(), HEADER, text.into());
        *tag = sealed.unwrap().0;
    }

    fn decrypt(&mut self, number: u64, text: &mut [u8], tag: &Tag) {
        self.decrypt_inout_detached(&iv(number).into(), HEADER, text.into(), tag.into())
            .unwrap();
    }
}

macro_rules! in_xts {
    ($($cipher:ty),*) => {$(
        impl Contestant for Xts<$cipher> {
            fn encrypt(&mut self, number: u64, text: &mut [u8], _: &mut Tag) {
                self.encrypt_sector(text, iv(number).into()).unwrap();
            }

            fn decrypt(&mut self, number: u64, text: &mut [u8], _: &Tag) {
                self.decrypt_sector(text, iv(number).into()).unwrap();
            }
        }
    )*};
}

in_xts!(Aes128, Aes256, Aes128Scheme1);

/// Our counter mode, as the yardstick for another cipher's GCM.
pub(crate) struct CounterMode(pub(crate) Aes128Scheme1);

impl Contestant for CounterMode {
    fn encrypt(&mut self, number: u64, text: &mut [u8], tag: &mut Tag) {
        self.decrypt(number, text, tag);
    }

    fn decrypt(&mut self, number: u64, text: &mut [u8], _: &Tag) {
        Ctr::inner_iv_init(&self.0, &iv(number).into()).apply_keystream(text);
    }
}

/// A context for each direction.
pub(crate) struct OpenSsl<const IS_GCM: bool>(CipherCtx, CipherCtx);

impl<const IS_GCM: bool> OpenSsl<IS_GCM> {
    pub(crate) fn new(name: &str, key: &[u8]) -> Self {
        let cipher = Cipher::fetch(None, name, None).unwrap();
        let [mut encrypt, mut decrypt] = [(); 2].map(|()| CipherCtx::new().unwrap());
        encrypt
            .encrypt_init(Some(&cipher), Some(key), None)
            .unwrap();
        decrypt
            .decrypt_init(Some(&cipher), Some(key), None)
            .unwrap();
        Self(encrypt, decrypt)
    }

    fn update(context: &mut CipherCtx, text: &mut [u8]) {
        if IS_GCM {
            context.cipher_update(HEADER, None).unwrap();
        }
        context.cipher_update_inplace(text, text.len()).unwrap();
    }
}

impl<const IS_GCM: bool> Contestant for OpenSsl<IS_GCM> {
    fn encrypt(&mut self, number: u64, text: &mut [u8], tag: &mut Tag) {
        self.0
            .encrypt_init(None, None, Some(&iv::<16>(number)))
            .unwrap();
        Self::update(&mut self.0, text);
        if IS_GCM {
            self.0.cipher_final(&mut []).unwrap();
            self.0.tag(tag).unwrap();
        }
    }

    fn decrypt(&mut self, number: u64, text: &mut [u8], tag: &Tag) {
        self.1
            .decrypt_init(None, None, Some(&iv::<16>(number)))
            .unwrap();
        Self::update(&mut self.1, text);
        if IS_GCM {
            self.1.set_tag(tag).unwrap();
            self.1.cipher_final(&mut []).unwrap();
        }
    }
}

/// aws-lc-rs has the interface of ring, except for the arguments of its decryption.
macro_rules! like_ring {
    ($library:ident, $new:ident, |$text:ident, $tag:ident| $($arguments:expr),*) => {
        pub(crate) fn $new(key: &[u8]) -> $library::aead::LessSafeKey {
            use $library::aead::{AES_128_GCM, AES_256_GCM, LessSafeKey, UnboundKey};
            let algorithm = if key.len() == 16 { &AES_128_GCM } else { &AES_256_GCM };
            LessSafeKey::new(UnboundKey::new(algorithm, key).unwrap())
        }

        impl Contestant for $library::aead::LessSafeKey {
            fn encrypt(&mut self, number: u64, text: &mut [u8], tag: &mut Tag) {
                let nonce = $library::aead::Nonce::assume_unique_for_key(iv(number));
                let sealed = self.seal_in_place_separate_tag(nonce, $library::aead::Aad::from(HEADER), text);
                tag.copy_from_slice(sealed.unwrap().as_ref());
            }

            fn decrypt(&mut self, number: u64, $text: &mut [u8], $tag: &Tag) {
                let nonce = $library::aead::Nonce::assume_unique_for_key(iv(number));
                self.open_in_place_separate_tag(nonce, $library::aead::Aad::from(HEADER), $($arguments),*).unwrap();
            }
        }
    };
}

like_ring!(ring, on_ring, |text, tag| (*tag).into(), text, 0..);
like_ring!(aws_lc_rs, on_aws_lc, |text, tag| tag, text);

impl Contestant for graviola::aead::AesGcm {
    fn encrypt(&mut self, number: u64, text: &mut [u8], tag: &mut Tag) {
        Self::encrypt(self, &iv(number), HEADER, text, tag);
    }

    fn decrypt(&mut self, number: u64, text: &mut [u8], tag: &Tag) {
        Self::decrypt(self, &iv(number), HEADER, text, tag).unwrap();
    }
}
