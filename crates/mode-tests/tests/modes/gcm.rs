//! What a user meets of `Gcm`: its sizes, its refusals and its traits.

use aes_gcm::AesGcm;
use involutory_aes::{
    Aes128, Aes128Enc, Aes128Gcm, Aes256, Aes256Gcm, Backend, Gcm, GcmEncryptor, ModeError,
    aead::{Aead, KeyInit, Payload, consts::*},
    hazmat::GcmDecryptor,
};

use crate::random;

const IV: &[u8; 12] = b"twelve bytes";
const MESSAGE: Payload<'_, '_> = Payload {
    msg: b"a text of more than two whole blocks",
    aad: b"a header",
};

fn mode() -> Aes128Gcm {
    Aes128Gcm::new(&[7; 16].into())
}

fn assert_same<Ours, Theirs>()
where
    Ours: Aead + KeyInit,
    Theirs: Aead<NonceSize = Ours::NonceSize> + KeyInit,
{
    let key = random(1, Theirs::key_size());
    let (ours, nonce) = (Ours::new_from_slice(&key).unwrap(), Default::default());
    let sealed = Theirs::new_from_slice(&key)
        .unwrap()
        .encrypt(&nonce, MESSAGE)
        .unwrap();
    assert_eq!(ours.encrypt(&nonce, MESSAGE).unwrap(), sealed);
    let open = |msg: &[u8], aad: &[u8]| ours.decrypt(&nonce, Payload { msg, aad }).ok();
    assert_eq!(open(&sealed, MESSAGE.aad).unwrap(), MESSAGE.msg);
    assert_eq!(open(&sealed, b"another header"), None);
    for at in 0..sealed.len() {
        let mut altered = sealed.clone();
        altered[at] ^= 0x10;
        assert_eq!(
            [
                open(&altered, MESSAGE.aad),
                open(&sealed[..at], MESSAGE.aad)
            ],
            [None, None]
        );
    }
    assert!(Ours::new_from_slice(&key[1..]).is_err());
}

#[test]
fn it_stands_in_for_the_types_of_aes_gcm() {
    assert_same::<Aes128Gcm, AesGcm<aes::Aes128, U12>>();
    assert_same::<Aes256Gcm, AesGcm<aes::Aes256, U12>>();
    assert_same::<Gcm<Aes128Enc, U8, U13>, AesGcm<aes::Aes128, U8, U13>>();
}

#[test]
fn the_aliases_take_the_ciphers_of_their_names() {
    fn seal(mode: impl Aead) -> Vec<u8> {
        mode.encrypt(&Default::default(), MESSAGE).unwrap()
    }
    let (short, long) = (&[7; 16].into(), &[7; 32].into());
    assert_eq!(
        seal(Aes128Gcm::from(Aes128::new(short))),
        seal(AesGcm::<aes::Aes128, U12>::new(short))
    );
    assert_eq!(
        seal(Aes256Gcm::from(Aes256::new(long))),
        seal(AesGcm::<aes::Aes256, U12>::new(long))
    );
}

#[test]
fn decryption_in_pieces_takes_only_the_length_of_tag_that_was_named() {
    let (mode, sealed) = (mode(), mode().encrypt(IV.into(), MESSAGE.msg).unwrap());
    let (ciphertext, tag) = sealed.split_at(MESSAGE.msg.len());
    let verify = |named, tag: &[u8]| {
        let mut message = GcmDecryptor::with_tag_length(&mode, IV, named)?;
        message.decrypt(&mut ciphertext.to_vec())?;
        message.verify(tag)
    };
    for named in 0..=17 {
        if ![4, 8, 12, 13, 14, 15, 16].contains(&named) {
            assert_eq!(verify(named, tag), Err(ModeError::TagLength(named)));
            continue;
        }
        for given in 0..=16 {
            let expected = if given == named {
                Ok(())
            } else {
                Err(ModeError::WrongTag)
            };
            assert_eq!(verify(named, &tag[..given]), expected);
        }
        let altered = [&tag[..named - 1], &[!tag[named - 1]]].concat();
        assert_eq!(verify(named, &altered), Err(ModeError::WrongTag));
    }
}

#[test]
fn a_refused_call_does_not_spoil_the_message() {
    let mode = mode();
    assert_eq!(
        GcmEncryptor::new(&mode, &[]).unwrap_err(),
        ModeError::IvLength
    );
    assert_eq!(
        GcmDecryptor::new(&mode, &[]).unwrap_err(),
        ModeError::IvLength
    );

    let (mut message, mut text) = (GcmEncryptor::new(&mode, IV).unwrap(), MESSAGE.msg.to_vec());
    message.associated_data(&MESSAGE.aad[..3]).unwrap();
    // An empty piece does not start the text.
    message.encrypt(&mut []).unwrap();
    message.associated_data(&MESSAGE.aad[3..]).unwrap();
    message.encrypt(&mut text[..5]).unwrap();
    assert_eq!(
        message.associated_data(b"late"),
        Err(ModeError::AssociatedDataAfterText)
    );
    message.encrypt(&mut text[5..]).unwrap();
    text.extend(message.finish());
    assert_eq!(text, mode.encrypt(IV.into(), MESSAGE).unwrap());
}

#[test]
fn it_shows_no_secret_and_has_the_marker_traits() {
    fn is_shared_and_wiped(_: &(impl Send + Sync + Clone + zeroize::ZeroizeOnDrop)) {}
    let mode = Gcm::<_>::from(Aes128Enc::with_backend(&[7; 16], Backend::Portable).unwrap());
    is_shared_and_wiped(&mode);
    assert_eq!(mode.backend(), Backend::Portable);
    let shown = |name| format!("{name} {{ cipher: Aes128Enc {{ backend: Portable, .. }}, .. }}");
    assert_eq!(format!("{mode:?}"), shown("Gcm"));
    assert_eq!(
        format!("{:?}", GcmEncryptor::new(&mode, IV).unwrap()),
        shown("GcmEncryptor")
    );
    assert_eq!(
        format!("{:?}", GcmDecryptor::new(&mode, IV).unwrap()),
        shown("GcmDecryptor")
    );
}
