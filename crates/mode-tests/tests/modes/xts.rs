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

#[test]
fn equal_keys_only_decrypt() {
    let (mut sector, tweak) = ([9; 40], get_tweak_default(5));
    let peer = || aes::Aes128::new(&[7; 16].into());
    let mode = Xts::<Aes128>::new(&[7; 32].into());
    assert_eq!(
        mode.encrypt_sector(&mut sector, tweak),
        Err(ModeError::EqualKeys)
    );
    Xts128::new(peer(), peer()).encrypt_sector(&mut sector, tweak);
    mode.decrypt_sector(&mut sector, tweak).unwrap();
    assert_eq!(sector, [9; 40]);

    let mut one_bit_apart = [7; 32];
    one_bit_apart[31] = 6;
    assert_eq!(
        Xts::<Aes128Enc>::new(&one_bit_apart.into()).encrypt_sector(&mut sector, tweak),
        Ok(())
    );
}

#[test]
fn it_shows_no_secret_and_wipes_itself() {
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
