//! The ciphers inside the real mode crates, against modes written by hand on other block functions.

mod by_hand;
mod counter;
mod eax;
mod gcm;
mod generation04;
mod generation05;
mod wiping;
mod with_peers;
mod xts;

use by_hand::ByHand;
use falcon256::{DynFalcon, Falcon256};
use involutory_aes::*;
use mode_tests::random;

/// A message, and what each mode must make of it.
struct Case {
    name: String,
    iv: Vec<u8>,
    text: Vec<u8>,
    cbc: Vec<u8>,
    ctr: Vec<u8>,
    cfb: Vec<u8>,
    ofb: Vec<u8>,
    cmac: Vec<u8>,
    /// Empty unless a block has 16 bytes.
    gcm: Vec<u8>,
    /// XTS needs 16-byte blocks, and at least one.
    xts: Option<Vec<u8>>,
}

/// A key for the data, and one for the tweaks of XTS.
fn keys(length: usize) -> [Vec<u8>; 2] {
    [random(1, length), random(2, length)]
}

impl Case {
    const ASSOCIATED: &[u8] = b"seventeen bytes..";

    /// From nothing, through a padded batch, to whole batches with a tail and a partial block.
    fn all(name: &str, [by_hand, for_tweaks]: [ByHand; 2]) -> [Self; 7] {
        let size = by_hand.block_size;
        let lengths = [
            0,
            1,
            size,
            2 * size + 3,
            13 * size,
            64 * size,
            141 * size + 7,
        ];
        lengths.map(|length| {
            let text = random(3, length);
            let mut iv = random(4, size);
            // The counter carries out of its low 64 bits within the first batch.
            iv[size - 8..].copy_from_slice(&(u64::MAX - 5).to_be_bytes());
            let gcm = (size == 16).then(|| by_hand.gcm(&iv[..12], Self::ASSOCIATED, &text));
            Self {
                name: format!("{name}, {length} bytes"),
                cbc: by_hand.cbc(&iv, &text),
                ctr: by_hand.ctr(&iv, &text),
                cfb: by_hand.cfb(&iv, &text),
                ofb: by_hand.ofb(&iv, &text),
                cmac: by_hand.cmac(&text),
                gcm: gcm.unwrap_or_default(),
                xts: (size == 16 && length >= 16).then(|| by_hand.xts(&for_tweaks, &iv, &text)),
                iv,
                text,
            }
        })
    }

    #[track_caller]
    fn check(&self, mode: &str, actual: &[u8], expected: &[u8]) {
        assert!(actual == expected, "{mode} is wrong for {}", self.name);
    }

    /// Checks a stream that is stopped in the middle of a block.
    #[track_caller]
    fn check_in_pieces(&self, mode: &str, mut apply: impl FnMut(&mut [u8]), expected: &[u8]) {
        let mut buffer = self.text.clone();
        let (start, rest) = buffer.split_at_mut(self.text.len().min(5));
        apply(start);
        apply(rest);
        self.check(mode, &buffer, expected);
    }
}

macro_rules! encrypting_modes {
    ($cipher:expr, $case:expr) => {
        generation05::streams_and_cmac($cipher, $case);
        generation04::streams_and_cmac!($cipher, $case);
    };
}

macro_rules! any_block_modes {
    ($cipher:expr, $case:expr) => {
        encrypting_modes!($cipher, $case);
        generation05::cbc($cipher.clone(), $cipher.clone(), $case);
        generation04::cbc($cipher.clone(), $cipher.clone(), $case);
    };
}

macro_rules! every_mode {
    ($ciphers:expr, $cases:expr) => {
        let ciphers = $ciphers;
        for case in $cases {
            any_block_modes!(&ciphers[0], case);
            generation05::gcm(&ciphers[0], case);
            generation04::gcm(&ciphers[0], case);
            generation05::xts(&ciphers, case);
            generation04::xts(&ciphers, case);
        }
    };
}

fn backends() -> impl Iterator<Item = Backend> {
    let available = Backend::ALL.iter().copied().filter(|b| b.is_available());
    available.inspect(|backend| println!("on {backend}"))
}

fn check_scheme(scheme: Scheme, key_size: usize, by_hand: impl Fn(&[u8]) -> ByHand) {
    let keys = keys(key_size);
    let name = format!("{scheme} with {key_size} key bytes");
    let cases = Case::all(&name, keys.each_ref().map(|key| by_hand(key)));
    for backend in backends() {
        let new = |key: &Vec<u8>| DynAes::new_weak(scheme, key, backend).unwrap();
        every_mode!(keys.each_ref().map(new), &cases);
    }
}

#[test]
fn standard_aes_matches_the_aes_crate() {
    check_scheme(Scheme::Aes, 16, ByHand::on_peer::<aes::Aes128>);
    check_scheme(Scheme::Aes, 24, ByHand::on_peer::<aes::Aes192>);
    check_scheme(Scheme::Aes, 32, ByHand::on_peer::<aes::Aes256>);
}

#[test]
fn every_scheme_matches_its_reference() {
    for &scheme in Scheme::ALL {
        for key_size in [16, 24, 32] {
            let by_hand = |key: &[u8]| ByHand::on_reference(scheme.layer(), key);
            check_scheme(scheme, key_size, by_hand);
        }
    }
}

#[test]
fn a_secret_matrix_matches_its_reference() {
    let (layer, keys) = (Layer::from_secret(8, &[9; 16]).unwrap(), keys(24));
    let by_hand = |key: &Vec<u8>| ByHand::on_reference(layer.clone(), key);
    let cases = Case::all("a secret matrix", keys.each_ref().map(by_hand));
    let new = |key: &Vec<u8>| SecretMatrixAes::new(&layer, key).unwrap();
    every_mode!(keys.each_ref().map(new), &cases);
}

fn falcon_cases(rounds: usize, key: &[u8]) -> [Case; 7] {
    let by_hand = [(); 2].map(|()| ByHand::on_falcon_reference(rounds, key));
    Case::all(&format!("FALCON with {rounds} rounds"), by_hand)
}

#[test]
fn falcon_matches_its_reference() {
    for (rounds, key) in [(16, random(1, 32)), (7, random(1, 10))] {
        let cases = falcon_cases(rounds, &key);
        for backend in backends() {
            let cipher = DynFalcon::with_backend(rounds, &key, 8 * key.len(), backend).unwrap();
            for case in &cases {
                any_block_modes!(&cipher, case);
            }
        }
    }
}

fn scheme3_mds_cases() -> [Case; 7] {
    let by_hand = |key: Vec<u8>| ByHand::on_reference(Scheme::Scheme3Mds.layer(), &key);
    Case::all("scheme3-mds", keys(32).map(by_hand))
}

#[test]
fn a_typed_cipher_works_in_every_mode() {
    let new = |key: Vec<u8>| <Aes256Scheme3Mds as cipher::KeyInit>::new_from_slice(&key).unwrap();
    every_mode!(keys(32).map(new), &scheme3_mds_cases());
}

#[test]
fn an_encrypt_only_cipher_works_where_no_block_is_decrypted() {
    let cipher = <Aes256Scheme3MdsEnc as cipher04::KeyInit>::new_from_slice(&keys(32)[0]).unwrap();
    for case in &scheme3_mds_cases() {
        encrypting_modes!(&cipher, case);
        generation05::gcm(&cipher, case);
        generation04::gcm(&cipher, case);
    }
}

#[test]
fn a_decrypt_only_cipher_works_in_cbc() {
    fn check<Enc, Dec>(key: &[u8], cases: &[Case])
    where
        Enc: cipher::KeyInit + cipher::BlockCipherEncrypt + Clone,
        Dec: cipher::KeyInit + cipher::BlockCipherDecrypt + zeroize::ZeroizeOnDrop,
        Enc: cipher04::BlockCipher + cipher04::BlockEncrypt,
        Dec: cipher04::BlockCipher + cipher04::BlockDecrypt + cipher04::KeyInit,
    {
        let encryptor = Enc::new_from_slice(key).unwrap();
        for case in cases {
            let decryptor = <Dec as cipher::KeyInit>::new_from_slice(key).unwrap();
            generation05::cbc(encryptor.clone(), decryptor, case);
            let decryptor = <Dec as cipher04::KeyInit>::new_from_slice(key).unwrap();
            generation04::cbc(encryptor.clone(), decryptor, case);
        }
    }
    check::<Aes256Scheme3MdsEnc, Aes256Scheme3MdsDec>(&keys(32)[0], &scheme3_mds_cases());
    let by_peer = keys(16).map(|key| ByHand::on_peer::<aes::Aes128>(&key));
    check::<Aes128Enc, Aes128Dec>(&keys(16)[0], &Case::all("aes", by_peer));
}

#[test]
fn a_mode_sets_up_falcon_from_its_key() {
    let key = random(1, 32);
    for case in &falcon_cases(16, &key) {
        let mut mode: ctr::Ctr128BE<Falcon256> =
            cipher::KeyIvInit::new_from_slices(&key, &case.iv).unwrap();
        let apply = |piece: &mut [u8]| cipher::StreamCipher::apply_keystream(&mut mode, piece);
        case.check_in_pieces("CTR", apply, &case.ctr);

        let mut mode: ctr04::Ctr128BE<Falcon256> =
            cipher04::KeyIvInit::new_from_slices(&key, &case.iv).unwrap();
        let apply = |piece: &mut [u8]| cipher04::StreamCipher::apply_keystream(&mut mode, piece);
        case.check_in_pieces("0.4 CTR", apply, &case.ctr);
    }
}
