//! Looks for timing leaks by statistics, as dudect does. Usage: `dudect SAMPLES BACKEND...`.
//!
//! Each operation is timed on a fixed input and on random ones, in random order, and Welch's t
//! compares the two. A constant-time back end must stay under [`LEAK`], and `table` must exceed it.

use std::{hint::black_box, process::ExitCode, time::Instant};

use hadamix_probes::{Secret, Subject, subjects};
use involutory_aes::{Backend, Block, DynAes, Gcm, GcmEncryptor, Scheme, Xts, aead::AeadInOut};

/// dudect's own threshold. Each figure is the largest of several tests, so 4.5 would be too eager.
const LEAK: f64 = 10.0;

/// Each test drops the times above one of these quantiles, since interruptions hide small leaks.
const CROPS: [f64; 6] = [0.1, 0.25, 0.5, 0.75, 0.9, 0.99];

/// One subject for each kernel.
const CIPHERS: [&str; 10] = [
    "aes/128",
    "scheme1/192",
    "scheme2/128",
    "scheme2-shift/256",
    "scheme3/128",
    "scheme3-mds/128",
    "falcon-16/256",
    "secret-matrix-4-shift/128",
    "secret-matrix-8-shift/128",
    "secret-matrix-16/256",
];

const BATCH: usize = 64;

/// Inputs are made this many at a time, so that making them is not next to timing them.
const GROUP: usize = 64;

fn welch_t(times: [&[f64]; 2]) -> f64 {
    let [(mean0, spread0), (mean1, spread1)] = times.map(|times| {
        let n = times.len() as f64;
        let mean = times.iter().sum::<f64>() / n;
        let squares: f64 = times.iter().map(|time| (time - mean).powi(2)).sum();
        (mean, squares / (n - 1.0) / n)
    });
    (mean0 - mean1) / (spread0 + spread1).sqrt()
}

/// The largest |t| of `operation` on `length` bytes that are either all zero or random.
fn largest_t(samples: usize, length: usize, mut operation: impl FnMut(&mut [u8])) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let mut inputs = vec![0; GROUP * length];
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..samples.div_ceil(GROUP) {
        let classes = [(); GROUP].map(|()| random.u8(..2));
        random.fill(&mut inputs);
        for (input, class) in inputs.chunks_mut(length).zip(classes) {
            let mask = black_box(class.wrapping_neg());
            input.iter_mut().for_each(|byte| *byte &= mask);
        }
        let mut elapsed = [0.0; GROUP];
        for (input, elapsed) in inputs.chunks_mut(length).zip(&mut elapsed) {
            let start = Instant::now();
            operation(black_box(input));
            *elapsed = start.elapsed().as_nanos() as f64;
        }
        for (class, elapsed) in classes.into_iter().zip(elapsed) {
            times[usize::from(class)].push(elapsed);
        }
    }

    let mut all = times.concat();
    all.sort_by(f64::total_cmp);
    times.iter_mut().for_each(|t| t.sort_by(f64::total_cmp));
    let cropped = |quantile| {
        let limit = all[(all.len() as f64 * quantile) as usize];
        let kept = times.each_ref();
        welch_t(kept.map(|times| &times[..times.partition_point(|&time| time <= limit)])).abs()
    };
    // A crop that leaves one class empty, or no variance, gives NaN, which `max` passes over.
    CROPS.map(cropped).into_iter().fold(0.0, f64::max)
}

fn measure(subject: &Subject, backend: Backend, samples: usize) -> Option<[f64; 5]> {
    let cipher = (subject.set_up)(&std::array::from_fn(|i| (37 * i + 11) as u8), backend)?;
    let block = cipher.block_size();
    Some([
        largest_t(samples, size_of::<Secret>(), |secret| {
            black_box((subject.set_up)(secret.first_chunk().unwrap(), backend));
        }),
        largest_t(samples, block, |data| cipher.encrypt(data)),
        largest_t(samples, block, |data| cipher.decrypt(data)),
        largest_t(samples, BATCH * block, |data| cipher.encrypt(data)),
        largest_t(samples, BATCH * block, |data| cipher.decrypt(data)),
    ])
}

/// GCM and XTS. The key's column covers the setup of both, and a message whose counter is secret.
fn measure_modes(scheme: Scheme, backend: Backend, samples: usize) -> [f64; 5] {
    // Whole batches, and a short block at the end.
    const BYTES: usize = 1100;
    let cipher = |key: &[u8]| DynAes::with_backend(scheme, key, backend).unwrap();
    let (data, tweaks) = (cipher(&[1; 16]), cipher(&[2; 16]));
    let (gcm, xts) = (Gcm::<_>::from(&data), Xts::from_ciphers(&data, &tweaks));
    let (nonce, text) = (&[3; 12].into(), &mut [0; BYTES][..]);
    let right_tag = gcm.encrypt_inout_detached(nonce, b"", text.into()).unwrap();
    let mut ciphertext = text.to_vec();
    [
        largest_t(samples, 16, |key| {
            let cipher = cipher(key);
            let mode = Gcm::<_>::from(&cipher);
            let mut message = GcmEncryptor::new(&mode, b"a hashed IV").unwrap();
            message.encrypt(text).unwrap();
            Xts::from_ciphers(&tweaks, &cipher)
                .encrypt_sector(text, message.finish())
                .unwrap();
        }),
        largest_t(samples, BYTES, |text| {
            black_box(gcm.encrypt_inout_detached(nonce, b"", text.into()).unwrap());
        }),
        // A tag that is wrong only in its last byte, against tags that are wrong everywhere.
        largest_t(samples, 15, |change| {
            let tag = Block::from_fn(|i| right_tag[i] ^ change.get(i).unwrap_or(&1));
            gcm.decrypt_inout_detached(nonce, b"", (&mut ciphertext[..]).into(), &tag)
                .unwrap_err();
        }),
        largest_t(samples, BYTES, |text| {
            let tweak = Block::from_fn(|i| text[i]);
            xts.encrypt_sector(text, tweak).unwrap();
        }),
        largest_t(samples, BYTES, |text| {
            let tweak = Block::from_fn(|i| text[i]);
            xts.decrypt_sector(text, tweak).unwrap();
        }),
    ]
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let samples = arguments.next().and_then(|text| text.parse().ok());
    let samples: usize = samples.expect("usage: dudect SAMPLES BACKEND...");
    assert!(samples >= 1000, "take at least 1000 samples");
    let subjects = subjects();
    let mut failed = false;
    for name in arguments {
        let backend: Backend = name.parse().unwrap();
        if !backend.is_available() {
            println!("{backend}: skipped, this CPU lacks it");
            continue;
        }
        let mut largest = 0.0;
        let mut report = |name: &str, row: [f64; 5]| {
            let cells = row.map(|t| format!("{t:8.1}")).concat();
            println!("{backend:9}{name:27}{cells}");
            largest = row.into_iter().fold(largest, f64::max);
        };
        println!(
            "{:36}   setup   enc 1   dec 1  enc {BATCH}  dec {BATCH}",
            "largest |t|"
        );
        for name in CIPHERS {
            let subject = subjects.iter().find(|s| s.name == name).unwrap();
            if let Some(row) = measure(subject, backend, samples) {
                report(name, row);
            }
        }
        println!("{:36}     key GCM enc GCM tag XTS enc XTS dec", "");
        for scheme in [Scheme::Aes, Scheme::Scheme1] {
            report(scheme.name(), measure_modes(scheme, backend, samples));
        }
        let leaks = largest > LEAK;
        let verdict = if leaks { "leaks" } else { "no leak found" };
        println!("{backend}: {verdict} (largest |t| = {largest:.1})\n");
        failed |= leaks == backend.is_constant_time();
    }
    ExitCode::from(u8::from(failed))
}
