//! Our GCM and XTS against `aes-gcm`, `xts-mode` and OpenSSL, on every back end.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use involutory_aes::{
    AnyLayerAes, Backend, Block, DynAes, Layer, Scheme, SecretMatrixAes,
    cipher::{BlockCipherEncrypt, KeyInit, consts::U16},
};
use mode_tests::{Cases, Peer};

use crate::{backends, keys};

fn cases_of<C: BlockCipherEncrypt<BlockSize = U16>>(ciphers: &[C; 2]) -> Cases {
    let [data, tweaks] = [0, 1].map(|i| move |block: &mut Block| ciphers[i].encrypt_block(block));
    Cases::new([Peer(&data), Peer(&tweaks)])
}

/// The cases of standard AES, in which no code is ours.
fn standard_cases(keys: &[Vec<u8>; 2]) -> Cases {
    fn on<C: KeyInit + BlockCipherEncrypt<BlockSize = U16>>(keys: &[Vec<u8>; 2]) -> Cases {
        cases_of(&keys.each_ref().map(|key| C::new_from_slice(key).unwrap()))
    }
    match keys[0].len() {
        16 => on::<aes::Aes128>(keys),
        24 => on::<aes::Aes192>(keys),
        _ => on::<aes::Aes256>(keys),
    }
}

fn ciphers(scheme: Scheme, keys: &[Vec<u8>; 2], backend: Backend) -> [DynAes; 2] {
    keys.each_ref()
        .map(|key| DynAes::with_backend(scheme, key, backend).unwrap())
}

#[test]
fn standard_aes_gives_the_bytes_of_the_mode_crates() {
    for keys in [16, 24, 32].map(keys) {
        let cases = standard_cases(&keys);
        for backend in backends() {
            cases.check(&ciphers(Scheme::Aes, &keys, backend), 1);
        }
    }
}

/// The modes' own code is the same for all of these, so only Scheme 1 takes every case.
#[test]
fn the_research_ciphers_give_the_bytes_of_the_mode_crates() {
    let is_research = |scheme: &&Scheme| !matches!(scheme, Scheme::Aes | Scheme::Scheme2);
    for (&scheme, size) in Scheme::ALL
        .iter()
        .filter(is_research)
        .zip([16, 24, 32].into_iter().cycle())
    {
        let keys = keys(size);
        let cases = cases_of(&ciphers(scheme, &keys, Backend::detect()));
        for backend in backends() {
            cases.check(
                &ciphers(scheme, &keys, backend),
                if scheme == Scheme::Scheme1 { 1 } else { 11 },
            );
        }
    }
}

#[test]
fn a_layer_given_at_run_time_gives_the_bytes_of_the_mode_crates() {
    let keys = keys(16);
    let cases = cases_of(&ciphers(Scheme::Scheme1, &keys, Backend::detect()));
    let matrix = Layer::hadamard(&[1, 2, 4, 6]).unwrap();
    for on in backends().filter(|backend| backend.is_constant_time()) {
        let keys = keys.each_ref();
        cases.check(
            &keys.map(|key| SecretMatrixAes::with_backend(&matrix, key, on).unwrap()),
            11,
        );
        cases.check(
            &keys.map(|key| AnyLayerAes::with_backend(&Scheme::Scheme1.into(), key, on).unwrap()),
            11,
        );
    }
}

/// Every back end gives the answers of these cases, so it gives OpenSSL's too.
#[test]
fn openssl_agrees_with_every_case_of_standard_aes() {
    if !test_support::has_program("openssl") || !test_support::has_program("python3") {
        return;
    }
    let (mut questions, mut expected) = (String::new(), Vec::new());
    for keys in [16, 24, 32].map(keys) {
        let (cases, bits) = (standard_cases(&keys), 8 * keys[0].len());
        let mut ask = |mode, fields: [&[u8]; 4], answer: &[&[u8]]| {
            questions += &format!("aes-{bits}-{mode},{}\n", fields.map(hex::encode).join(","));
            expected.push(hex::encode(answer.concat()));
        };
        for case in &cases.gcm {
            ask(
                "gcm",
                [&keys[0], &case.iv, &case.associated_data, &case.text],
                &[&case.ciphertext, &case.tag],
            );
        }
        // OpenSSL has no XTS with AES-192.
        for case in cases.xts.iter().filter(|_| bits != 192) {
            ask(
                "xts",
                [&keys.concat(), &case.tweak, &[], &case.text],
                &[&case.ciphertext],
            );
        }
    }
    let mut python = Command::new("python3")
        .args(["-c", include_str!("openssl_modes.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    python
        .stdin
        .take()
        .unwrap()
        .write_all(questions.as_bytes())
        .unwrap();
    let output = python.wait_with_output().unwrap();
    assert!(output.status.success());
    let answers = String::from_utf8(output.stdout).unwrap();
    assert_eq!(answers.lines().count(), expected.len());
    assert_eq!(
        answers
            .lines()
            .zip(&expected)
            .position(|(theirs, ours)| theirs != ours),
        None
    );
}
