//! What a user meets of `Xts`: its keys, its refusals and its traits.

use involutory_aes::{Aes128, Aes128Enc, Aes256, Backend, Block, ModeError, Xts, cipher::KeyInit};
use xts_mode::{Xts128, get_tweak_default};

use crate::random;

#[test]
fn the_key_is_that_of_the_data_and_then_that_of_the_tweaks() {
    let (key, tweak) = (random(1, 64), get_tweak_default(5));
    let peer = |half: &[u8]| aes::Aes256::new_from_slice(half).unwrap();
    let (mut ours, mut theirs) = (random(2, 520), random(2, 520));
    Xts128::new(peer(&key[..32]), peer(&key[32..])).encrypt_sector(&mut theirs, tweak);
    let mode = Xts::<Aes256>::new_from_slice(&key).unwrap();
    mode.encrypt_sector(&mut ours, tweak).unwrap();
    assert_eq!(ours, theirs);
    mode.decrypt_sector(&mut ours, tweak).unwrap();
    assert_eq!(ours, random(2, 520));
    assert!(Xts::<Aes256>::new_from_slice(&key[..32]).is_err());
}

#[test]
fn a_sector_has_from_one_block_to_a_million() {
    let (mode, tweak) = (
        Xts::<Aes128>::new_from_slice(&random(1, 32)).unwrap(),
        Block::default(),
    );
    for length in [0, 1, 15, (16 << 20) + 1] {
        let (mut sector, error) = (vec![0; length], Err(ModeError::SectorLength(length)));
        assert_eq!(mode.encrypt_sector(&mut sector, tweak), error);
        assert_eq!(mode.decrypt_sector(&mut sector, tweak), error);
        assert!(sector == vec![0; length]);
    }
    assert_eq!(mode.encrypt_sector(&mut vec![0; 16 << 20], tweak), Ok(()));
}

/// The first vector of IEEE 1619 has zeros for both keys, the tweak and the text.
#[test]
fn equal_keys_encrypt_as_in_xts_mode() {
    let (mut ours, mut theirs, tweak) = ([0; 32], [0; 32], get_tweak_default(0));
    let peer = || aes::Aes128::new(&[0; 16].into());
    Xts128::new(peer(), peer()).encrypt_sector(&mut theirs, tweak);
    let mode = Xts::<Aes128>::new(&[0; 32].into());
    mode.encrypt_sector(&mut ours, tweak).unwrap();
    assert_eq!(ours, theirs);
    assert_eq!(
        hex::encode(ours),
        "917cf69ebd68b2ec9b9fe9a3eadda692cd43d2f59598ed858c02c2652fbf922e"
    );
    mode.decrypt_sector(&mut ours, tweak).unwrap();
    assert_eq!(ours, [0; 32]);

    let encrypt_only = Xts::<Aes128Enc>::new(&[0; 32].into());
    encrypt_only.encrypt_sector(&mut ours, tweak).unwrap();
    assert_eq!(ours, theirs);
}

#[test]
fn it_shows_no_secret_and_has_the_marker_traits() {
    fn is_shared_and_wiped(_: &(impl Send + Sync + Clone + zeroize::ZeroizeOnDrop)) {}
    let cipher = |byte| Aes128::with_backend(&[byte; 16], Backend::Portable).unwrap();
    let mode = Xts::from_ciphers(cipher(1), cipher(2));
    is_shared_and_wiped(&mode);
    assert_eq!(mode.backend(), Backend::Portable);
    assert_eq!(
        format!("{mode:?}"),
        "Xts { cipher: Aes128 { backend: Portable, .. }, .. }"
    );
}
