//! The file format: noise never decrypts, a genuine file does, and one with any edit does not.
#![no_main]

use hadamix::{
    CipherName,
    container::{Decryptor, Secret, check_cipher, encrypt_for_tests},
};

const KEY: [u8; 32] = [7; 32];

/// Whether the file is accepted, and what was released.
fn decrypt(file: &[u8]) -> (bool, Vec<u8>) {
    let mut output = Vec::new();
    let result = Decryptor::new(file).and_then(|d| d.run(Secret::Key(&KEY), None, &mut output));
    (result.is_ok(), output)
}

/// Where to cut, how many bytes to drop there, what to put in, and from where to copy how much.
type Edit<'a> = (u16, u8, &'a [u8], u16, u8);

libfuzzer_sys::fuzz_target!(|input: (u8, Edit<'_>, &[u8])| {
    let (choice, (at, dropped, inserted, from, copied), text) = input;
    if let Ok(decryptor) = Decryptor::new(text) {
        let mut output = Vec::new();
        let _ = decryptor.run(Secret::Key(&[8; 32]), None, &mut output);
        assert!(output.is_empty());
    }

    let ciphers: Vec<_> = CipherName::all()
        .filter(|&c| check_cipher(c).is_ok())
        .collect();
    let cipher = ciphers[usize::from(choice >> 2) % ciphers.len()];
    let file = encrypt_for_tests(cipher, &KEY, 6 + choice % 4, text).unwrap();
    assert_eq!(decrypt(&file), (true, text.to_vec()));

    let [at, from] = [at, from].map(|place| usize::from(place) % (file.len() + 1));
    let copy = &file[from..file.len().min(from + usize::from(copied))];
    let rest = file.get(at + usize::from(dropped)..).unwrap_or_default();
    let edited = [&file[..at], inserted, copy, rest].concat();
    if edited != file {
        let (accepted, released) = decrypt(&edited);
        assert!(!accepted && text.starts_with(&released));
    }
});
