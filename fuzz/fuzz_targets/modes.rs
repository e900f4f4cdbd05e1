//! GCM and XTS on every back end, against `aes-gcm` and `xts-mode`.
#![no_main]

use involutory_aes::{Backend, Block, DynAes, Scheme, cipher::BlockCipherEncrypt};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use mode_tests::{GcmCase, Peer, XtsCase, random};

/// Bytes from the input, and where that runs out, bytes that still differ.
fn bytes(input: &mut Unstructured<'_>, length: usize) -> Result<Vec<u8>> {
    let mut bytes = random(length as u64, length);
    let given = input.bytes(input.len().min(length))?;
    bytes[..given.len()].copy_from_slice(given);
    Ok(bytes)
}

fn check(input: &mut Unstructured<'_>) -> Result<()> {
    // Standard AES has kernels of its own, so it gets half of the runs.
    let scheme = if input.arbitrary()? {
        Scheme::Aes
    } else {
        *input.choose(Scheme::ALL)?
    };
    let (key_size, iv_size) = (
        *input.choose(&[16, 24, 32])?,
        *input.choose(&GcmCase::IV_LENGTHS)?,
    );
    let (header_size, text_size) = (input.int_in_range(0..=1200)?, input.int_in_range(0..=3000)?);
    let (cuts, tweak): (u32, _) = input.arbitrary()?;
    let both_keys = bytes(input, 2 * key_size)?;
    let keys = [&both_keys[..key_size], &both_keys[key_size..]];
    let (iv, text) = (bytes(input, iv_size)?, bytes(input, text_size)?);

    let ciphers = |backend| keys.map(|key| DynAes::with_backend(scheme, key, backend));
    // Scheme 2 is refused.
    let [Ok(data), Ok(tweaks)] = ciphers(Backend::Portable) else {
        return Ok(());
    };
    let [data, tweaks] =
        [data, tweaks].map(|cipher| move |block: &mut Block| cipher.encrypt_block(block));
    let gcm = GcmCase::new(Peer(&data), iv, bytes(input, header_size)?, text.clone());
    let xts = (text_size >= 16).then(|| XtsCase::new([Peer(&data), Peer(&tweaks)], tweak, text));
    for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        let ciphers = ciphers(backend).map(Result::unwrap);
        gcm.check(&ciphers[0], cuts.into());
        xts.iter().for_each(|case| case.check(&ciphers));
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| check(&mut Unstructured::new(input)).unwrap());
