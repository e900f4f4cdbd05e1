//! Counts the branches and addresses that depend on a secret. Usage: `valgrind memcheck BACKEND`.
//!
//! Memcheck reports just those uses of undefined memory, so the secrets are marked as undefined.
//! A constant-time back end must cause no report but for the verdict on a tag or a row, and `table`
//! one in every cipher and direction.

use std::{hint::black_box, process::ExitCode};

use crabgrind::memcheck::{MemState, mark_mem, vbits};
use falcon256::{
    Eax, Falcon256,
    aead::{
        AeadInOut,
        consts::{U8, U12, U16},
    },
};
use hadamix_gf256::{Gf256, Matrix, lanes::Platform};
use hadamix_kernels::traits::Decrypts;
use hadamix_probes::{Keyed, Secret, subjects};
use involutory_aes::{
    Aes128Enc, AnyLayerAes, Backend, Block, DynAes, Gcm, GcmEncryptor, Layer, ModeCipher,
    ModeError, Scheme, SecretMatrixAes, Xts, hazmat::GcmDecryptor,
};

/// A single block, a few, a padded batch, and whole batches with a tail.
const BLOCK_COUNTS: [usize; 4] = [1, 3, 13, 139];

fn make_secret(bytes: &mut [u8]) {
    // This version of crabgrind misreads the request's status, so look at its effect instead.
    let _ = mark_mem(bytes.as_mut_ptr().cast(), bytes.len(), MemState::Undefined);
    assert!(is_secret(bytes));
}

fn is_secret(bytes: &mut [u8]) -> bool {
    let mut undefined = vec![0; bytes.len()];
    let address = bytes.as_mut_ptr().cast();
    vbits(address, undefined.as_mut_ptr(), undefined.len()).expect("run this under valgrind");
    undefined.iter().all(|&bits| bits != 0)
}

fn reports_in<T>(work: impl FnOnce() -> T) -> (usize, T) {
    let before = crabgrind::count_errors();
    let result = std::hint::black_box(work());
    (crabgrind::count_errors() - before, result)
}

/// The reports so far, and whether they were as expected.
struct Judge {
    backend: Backend,
    /// Those that are not a verdict.
    leaks: usize,
    failed: bool,
}

impl Judge {
    /// Runs `work`, in which there must be no leak, or in the control some.
    fn watch<T>(&mut self, what: &str, work: impl FnOnce() -> T) -> T {
        let (reports, result) = reports_in(work);
        self.leaks += reports;
        self.require(
            (reports == 0) == self.backend.is_constant_time(),
            what,
            reports,
        );
        result
    }

    /// Runs `work`, which accepts or refuses a secret. That takes one branch on it, and only one.
    fn watch_verdict<T, E>(
        &mut self,
        what: &str,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Option<T> {
        let (reports, result) = reports_in(|| work().ok());
        self.leaks += reports.saturating_sub(1);
        self.require(reports == 1, what, reports);
        result
    }

    fn require(&mut self, is_expected: bool, what: &str, reports: usize) {
        if !is_expected {
            println!("FAILED: {}, {what}: {reports} reports", self.backend);
            self.failed = true;
        }
    }
}

fn secret_bytes(length: usize) -> Vec<u8> {
    let mut bytes = Vec::from_iter((0..length).map(|i| (37 * i + 11) as u8));
    make_secret(&mut bytes);
    bytes
}

/// Returns the number of ciphers that run on the back end.
fn ciphers(judge: &mut Judge) -> usize {
    let (backend, mut count) = (judge.backend, 0);
    let is_control = !backend.is_constant_time();
    for subject in subjects() {
        let (name, secret) = (&subject.name, secret_bytes(size_of::<Secret>()));
        let set_up = || (subject.set_up)(secret.first_chunk().unwrap(), backend);
        let cipher = match is_control {
            true => set_up(),
            false => judge.watch(&format!("{name}, key setup"), set_up),
        };
        let Some(cipher) = cipher else {
            assert!(is_control, "{name} refuses {backend}");
            continue;
        };
        count += 1;
        if !is_control {
            // Public data must come out secret, or valgrind has lost track of the key.
            let runs: [fn(&dyn Keyed, &mut [u8]); 2] =
                [|c, data| c.encrypt(data), |c, data| c.decrypt(data)];
            for run in runs {
                let mut block = vec![0; cipher.block_size()];
                run(&*cipher, &mut block);
                assert!(is_secret(&mut block), "{name} lost its key");
            }
        }
        for blocks in BLOCK_COUNTS {
            let what = |direction| format!("{name}, {direction} {blocks} blocks");
            let [mut plain, mut encrypted, mut stream] =
                [blocks * cipher.block_size(); 3].map(secret_bytes);
            judge.watch(&what("encrypting"), || cipher.encrypt(&mut plain));
            judge.watch(&what("decrypting"), || cipher.decrypt(&mut encrypted));
            // The counters are public, and valgrind takes what a table gives for public too, so in
            // one round of the control it may find nothing secret.
            if !is_control {
                judge.watch(&what("counter mode on"), || {
                    cipher.counter_mode(&mut stream[3..])
                });
            }
        }
    }
    count
}

/// Seals and opens messages whose nonce and header are public. EAX's first counter is secret all the
/// same, and so is GCM's unless the nonce has 12 bytes.
fn seal_and_open(judge: &mut Judge, name: &str, mode: impl AeadInOut) {
    let nonce = Default::default();
    for length in [0, 5, 32, 13 * 32 + 3, 139 * 32] {
        let what = |step| format!("{name}, {step} {length} bytes");
        let mut text = secret_bytes(length);
        let seal = || mode.encrypt_inout_detached(&nonce, b"header", (&mut text[..]).into());
        let mut tag = judge.watch(&what("sealing"), seal).unwrap();
        assert!(is_secret(&mut tag), "{name} lost its key");
        for (header, is_genuine) in [(b"forged", false), (b"header", true)] {
            let open = || mode.decrypt_inout_detached(&nonce, header, (&mut text[..]).into(), &tag);
            assert_eq!(
                judge.watch_verdict(&what("opening"), open).is_some(),
                is_genuine
            );
        }
    }
}

/// `Eax` with each type of cipher that it takes.
fn eax(judge: &mut Judge) {
    let (on, secret) = (judge.backend, secret_bytes(32));
    let key: &[u8; 16] = secret.first_chunk().unwrap();
    for &scheme in Scheme::ALL
        .iter()
        .filter(|&&scheme| scheme != Scheme::Scheme2)
    {
        let cipher = DynAes::with_backend(scheme, key, on);
        seal_and_open(
            judge,
            &format!("Eax with {scheme}"),
            Eax::<_>::from(cipher.unwrap()),
        );
    }
    let cipher = Aes128Enc::with_backend(key, on);
    seal_and_open(
        judge,
        "Eax with Aes128Enc",
        Eax::<_, U8, U12>::from(cipher.unwrap()),
    );
    let cipher = SecretMatrixAes::with_backend(&Layer::from_secret(8, key).unwrap(), key, on);
    seal_and_open(
        judge,
        "Eax with a secret matrix",
        Eax::<_>::from(cipher.unwrap()),
    );
    let cipher = AnyLayerAes::with_backend(&Scheme::Aes.into(), key, on);
    seal_and_open(
        judge,
        "Eax with AnyLayerAes",
        Eax::<_>::from(cipher.unwrap()),
    );
    let cipher = Falcon256::with_backend(&secret, 256, on);
    seal_and_open(judge, "Eax with Falcon256", Eax::<_>::from(cipher.unwrap()));
}

/// `Gcm`, whole and in pieces.
fn gcm(judge: &mut Judge, name: &str, cipher: &impl ModeCipher) {
    let name = &format!("Gcm with {name}");
    let mode = judge.watch(&format!("{name}, key setup"), || Gcm::<_>::from(cipher));
    seal_and_open(judge, name, mode.clone());
    seal_and_open(
        judge,
        &format!("{name} and a hashed IV"),
        Gcm::<_, U16, U12>::from(cipher),
    );

    // The header is secret here, as it is where GCM serves only to authenticate.
    let [header, mut text] = [1100, 1500].map(secret_bytes);
    let tag = judge.watch(&format!("{name}, encrypting in pieces"), || {
        let mut message = GcmEncryptor::new(&mode, b"a hashed IV").unwrap();
        header
            .chunks(601)
            .for_each(|piece| message.associated_data(piece).unwrap());
        text.chunks_mut(601)
            .for_each(|piece| message.encrypt(piece).unwrap());
        message.finish()
    });
    let verdict = judge.watch_verdict(&format!("{name}, decrypting in pieces"), || {
        let mut message = GcmDecryptor::new(&mode, b"a hashed IV")?;
        message.associated_data(&header)?;
        text.chunks_mut(601)
            .try_for_each(|piece| message.decrypt(piece))?;
        // The verdict itself may come without a branch, so this makes one.
        message.verify(&tag).unwrap();
        Ok::<_, ModeError>(())
    });
    assert!(verdict.is_some());
}

/// `Xts` with a secret tweak.
fn xts<C: ModeCipher + Decrypts>(judge: &mut Judge, name: &str, [data, tweaks]: &[C; 2]) {
    let mode = judge.watch(&format!("Xts with {name}, key setup"), || {
        Xts::from_ciphers(data, tweaks)
    });
    let tweak = Block::try_from(&secret_bytes(16)[..]).unwrap();
    for length in [16, 17, 13 * 16, 139 * 16 + 3] {
        let what = |step| format!("Xts with {name}, {step} {length} bytes");
        let mut sector = secret_bytes(length);
        judge
            .watch(&what("encrypting"), || {
                mode.encrypt_sector(&mut sector, tweak)
            })
            .unwrap();
        judge
            .watch(&what("decrypting"), || {
                mode.decrypt_sector(&mut sector, tweak)
            })
            .unwrap();
    }
}

/// Both modes with each type of cipher, and with each key size of standard AES, which has its own kernels.
fn gcm_and_xts(judge: &mut Judge) {
    fn both<C: ModeCipher + Decrypts>(
        judge: &mut Judge,
        name: &str,
        key_size: usize,
        new: impl Fn(&[u8]) -> C,
    ) {
        let keys = secret_bytes(2 * key_size);
        let ciphers = [new(&keys[..key_size]), new(&keys[key_size..])];
        gcm(judge, name, &ciphers[0]);
        xts(judge, name, &ciphers);
    }
    let on = judge.backend;
    for (scheme, size) in [
        (Scheme::Aes, 16),
        (Scheme::Aes, 24),
        (Scheme::Aes, 32),
        (Scheme::Scheme1, 16),
    ] {
        both(judge, scheme.name(), size, |key| {
            DynAes::with_backend(scheme, key, on).unwrap()
        });
    }
    both(judge, "a secret matrix", 16, |key| {
        let layer = Layer::from_secret(8, key.first_chunk().unwrap()).unwrap();
        SecretMatrixAes::with_backend(&layer, key, on).unwrap()
    });
    both(judge, "AnyLayerAes", 16, |key| {
        AnyLayerAes::with_backend(&Scheme::Aes.into(), key, on).unwrap()
    });
}

/// Secret rows that the caller gives. They may have zeros, so the verdicts depend on them.
fn given_rows(judge: &mut Judge) {
    let (on, key) = (judge.backend, secret_bytes(16));
    for size in [2, 4, 8, 16] {
        let dense = Layer::from_secret(size, &[9; 16]).unwrap().row().to_vec();
        let identity = Vec::from_iter((0..size).map(|i| u8::from(i == 0)));
        for (mut row, diffuses) in [(dense, size > 2), (identity, false)] {
            make_secret(&mut row);
            let what = |check| format!("a given row of {size}, the check of its {check}");
            let layer = judge
                .watch_verdict(&what("sum"), || Layer::hadamard(&row))
                .unwrap();
            let set_up = || SecretMatrixAes::with_backend(&layer, &key, on);
            assert_eq!(
                judge.watch_verdict(&what("diffusion"), set_up).is_some(),
                diffuses
            );
        }
    }
}

/// `mul_slice` and `mul_add_slice` with a secret factor and secret bytes, and their kernel on the back end.
fn slices(judge: &mut Judge) {
    let platform = Platform::new(judge.backend).unwrap();
    let factor = Gf256::<0x11d>(secret_bytes(1)[0]);
    for length in [1, 64, 333] {
        let [source, mut bytes] = [length; 2].map(secret_bytes);
        judge.watch(&format!("products of {length} bytes"), || {
            factor.mul_slice(&mut bytes);
            factor.mul_add_slice(&source, &mut bytes);
            factor.scale_on(platform, None, &mut bytes);
            factor.scale_on(platform, Some(&source), &mut bytes);
        });
        let mut public = vec![0x5a; length];
        factor.scale_on(platform, None, &mut public);
        assert!(is_secret(&mut public), "the products lost their factor");
    }
}

/// Loops as a user writes them, in which all the products share one secret factor.
fn shared_factors(judge: &mut Judge) {
    let factor = <Gf256>::new(secret_bytes(1)[0]);
    let mut bytes = secret_bytes(333);
    let row: [u8; 16] = secret_bytes(16).try_into().unwrap();
    judge.watch("products with a shared factor", || {
        black_box(row.map(|byte| Gf256(byte) * factor));
        black_box(row.map(|byte| factor * Gf256(byte)));
        black_box(Matrix::<16>::hadamard(row).apply(row));
        for byte in &mut bytes {
            *byte = (Gf256(*byte) * factor).0;
        }
        black_box(&bytes);
    });
}

fn main() -> ExitCode {
    let name = std::env::args().nth(1).expect("usage: memcheck BACKEND");
    let backend: Backend = name.parse().unwrap();
    assert!(backend.is_available(), "valgrind's CPU lacks {backend}");
    let mut judge = Judge {
        backend,
        leaks: 0,
        failed: false,
    };
    let count = ciphers(&mut judge);
    if backend.is_constant_time() {
        eax(&mut judge);
        gcm_and_xts(&mut judge);
        given_rows(&mut judge);
        slices(&mut judge);
        shared_factors(&mut judge);
    }
    println!(
        "{backend}: {} secret-dependent branches or addresses in {count} ciphers",
        judge.leaks
    );
    ExitCode::from(u8::from(judge.failed || count == 0))
}
