//! Runs the known answers, random blocks against the reference, and GCM and XTS against the mode
//! crates, on this CPU.
//!
//! Usage: `answers BACKEND...`. Exactly these back ends must be available, each is checked, and the
//! last must be the one that is picked automatically.

use falcon256::{DynFalcon, reference::Reference};
use hadamix_probes::UsersMatrix;
use involutory_aes::{
    AnyLayerAes, Backend, Block, Ctr, CtrCipher, Diffusion, DynAes, InvolutoryAes, Layer, Scheme,
    SecretMatrixAes, WeakCipher,
    cipher::{Array, BlockCipherEncrypt, StreamCipher},
    reference,
};
use mode_tests::{Cases, Peer};
use test_support::ciphers::{MOST_BLOCKS, assert_answers, assert_matches, vectors};

fn main() {
    let names = std::env::args().skip(1);
    let expected: Vec<Backend> = names.map(|name| name.parse().unwrap()).collect();
    let mut available = Backend::ALL.to_vec();
    available.retain(|backend| backend.is_available());
    assert_eq!(available, expected, "the available back ends");
    let picked = DynAes::new(Scheme::Aes, &[0; 16]).unwrap().backend();
    let mut constant_time = expected.iter().filter(|b| b.is_constant_time());
    assert_eq!(Some(&picked), constant_time.next_back(), "the default");
    for &backend in Backend::ALL.iter().filter(|b| !expected.contains(b)) {
        assert!(DynAes::with_backend(Scheme::Aes, &[0; 16], backend).is_err());
        assert!(DynFalcon::with_backend(16, &[], 0, backend).is_err());
    }

    let modes = MODE_CIPHERS.map(|(scheme, key_size, _)| mode_cases(scheme, key_size, picked));
    for backend in expected {
        let records = known_answers(backend);
        random_blocks(backend);
        let mut messages = 0;
        for (cases, (scheme, key_size, step)) in modes.iter().zip(MODE_CIPHERS) {
            messages += cases.check(&two_ciphers(scheme, key_size, backend), step);
        }
        let note = if backend == picked { " (default)" } else { "" };
        println!(
            "{backend}{note}: {records} known answers, the random blocks and {messages} cases of GCM and XTS pass"
        );
    }
}

/// The ciphers for GCM and XTS: a scheme, its key size, and the step from one case to the next that is
/// run. Emulation is slow, so only the first takes them all.
const MODE_CIPHERS: [(Scheme, usize, usize); 3] = [
    (Scheme::Aes, 16, 1),
    (Scheme::Aes, 32, 11),
    (Scheme::Scheme1, 24, 11),
];

fn two_ciphers(scheme: Scheme, key_size: usize, backend: Backend) -> [DynAes; 2] {
    [1, 2].map(|seed| {
        DynAes::with_backend(scheme, &mode_tests::random(seed, key_size), backend).unwrap()
    })
}

/// The mode crates run on our single blocks, which the known answers check.
fn mode_cases(scheme: Scheme, key_size: usize, backend: Backend) -> Cases {
    let ciphers = two_ciphers(scheme, key_size, backend);
    let [data, tweaks] = ciphers.map(|cipher| move |block: &mut Block| cipher.encrypt_block(block));
    Cases::new([Peer(&data), Peer(&tweaks)])
}

fn aes(scheme: Scheme, key: &[u8], backend: Backend) -> WeakCipher<DynAes> {
    let cipher = DynAes::new_weak(scheme, key, backend).unwrap();
    assert_eq!(cipher.backend(), backend);
    cipher
}

fn falcon(rounds: usize, key: &[u8], bits: usize, backend: Backend) -> WeakCipher<DynFalcon> {
    let cipher = DynFalcon::new_weak(rounds, key, bits, backend).unwrap();
    assert_eq!(cipher.backend(), backend);
    cipher
}

fn known_answers(backend: Backend) -> usize {
    // FIPS-197, appendix C.1.
    let key: Vec<u8> = (0..16).collect();
    let [plain, encrypted] = [
        0x00112233_44556677_8899aabb_ccddeeff,
        0x69c4e0d8_6a7b0430_d8cdb780_70b4c55a,
    ]
    .map(|block| u128::to_be_bytes(block).repeat(MOST_BLOCKS));
    assert_matches(&aes(Scheme::Aes, &key, backend), &plain, &encrypted);

    let mut count = 1;
    for &scheme in Scheme::ALL.iter().filter(|&&scheme| scheme != Scheme::Aes) {
        for record in vectors(scheme.name()) {
            assert_answers(&aes(scheme, &record.bytes("KEY"), backend), &record);
            count += 1;
        }
    }
    for record in vectors("falcon-paper").into_iter().chain(vectors("falcon")) {
        let (rounds, bits) = (record.number("ROUNDS"), record.number("KEYBITS"));
        let key = record.bytes("KEY");
        assert_answers(&falcon(rounds, &key, bits, backend), &record);
        count += 1;
    }
    count
}

/// A known answer fills a batch with one block. Different blocks show that no lanes are swapped.
fn random_blocks(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut key, mut plain) = ([0; 32], [0; 32 * MOST_BLOCKS]);
    random.fill(&mut key);
    random.fill(&mut plain);
    let by_reference = |layer: &Layer, key: &[u8]| -> Vec<u8> {
        let encrypt = |&block| reference::encrypt(layer, key, block, |_, _, _| ()).unwrap();
        let blocks = &plain.as_chunks().0[..MOST_BLOCKS];
        blocks.iter().flat_map(encrypt).collect()
    };

    for key in [&key[..16], &key[..24], &key[..]] {
        for &scheme in Scheme::ALL {
            let encrypted = by_reference(&scheme.layer(), key);
            assert_matches(&aes(scheme, key, backend), &plain, &encrypted);
            assert_counts(&aes(scheme, key, backend), &plain);
            if key.len() == 16 && backend.is_constant_time() {
                let general = AnyLayerAes::new_weak(&scheme.into(), key, 10, backend).unwrap();
                assert_matches(&general, &plain, &encrypted);
            }
        }
    }
    if backend.is_constant_time() {
        for (size, shift_rows) in [2, 4, 8, 16].map(|n| [(n, false), (n, true)]).concat() {
            let layer = Layer::from_secret(size, &random.u128(..).to_le_bytes()).unwrap();
            let layer = layer.with_shift_rows(shift_rows);
            let cipher = SecretMatrixAes::new_weak(&layer, &key[..16], backend).unwrap();
            assert_eq!(cipher.backend(), backend);
            assert_matches(&cipher, &plain, &by_reference(&layer, &key[..16]));
        }
    }
    for rounds in [1, 2, 3, 16, 20] {
        let reference = Reference::new(rounds, &key, 251).unwrap();
        let encrypt = |&block| reference.encrypt(block, |_, _, _| ());
        let encrypted: Vec<u8> = plain.as_chunks().0.iter().flat_map(encrypt).collect();
        assert_matches(&falcon(rounds, &key, 251, backend), &plain, &encrypted);
        assert_counts(&falcon(rounds, &key, 251, backend), &plain);
    }
    let key = key.first_chunk().unwrap();
    let cipher = InvolutoryAes::<UsersMatrix, 4, 16>::with_backend(key, backend).unwrap();
    let encrypted = by_reference(&Layer::hadamard(&UsersMatrix::ROW).unwrap(), key);
    assert_matches(&cipher, &plain, &encrypted);
}

/// Holds counter mode to the cipher's own blocks, across carries out of a byte and out of a word.
fn assert_counts<C: CtrCipher + BlockCipherEncrypt>(cipher: &WeakCipher<C>, plain: &[u8]) {
    for first in [0x0123_4567_89ab_cdef_0fff_ffff_ffff_fff3, u128::MAX - 70] {
        let counter = |i: usize| {
            let mut block = Array::from_fn(|byte| plain[byte]);
            *block.last_chunk_mut().unwrap() = first.wrapping_add(i as u128).to_be_bytes();
            block
        };
        let mut stream: Vec<_> = (0..MOST_BLOCKS).map(counter).collect();
        cipher.encrypt_blocks(&mut stream);
        for length in [5, 64, 150, 500, 1024, 1500, 16 * MOST_BLOCKS] {
            let mut data = plain[..length].to_vec();
            Ctr::new_weak(cipher, &counter(0)).apply_keystream(&mut data);
            let expected = plain
                .iter()
                .zip(stream.iter().flatten())
                .map(|(a, b)| a ^ b);
            assert!(
                expected.take(length).eq(data),
                "counter mode on {length} bytes"
            );
        }
    }
}
