//! Known answers, and checks that apply to any block cipher.

use cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, typenum::Unsigned};
#[cfg(feature = "ciphers")]
pub use proptest;
#[cfg(feature = "ciphers")]
use proptest::test_runner::{Config, RngSeed};

pub use crate::responses::{Record, records, vectors};

/// The most blocks that [`assert_matches`] uses.
pub const MOST_BLOCKS: usize = 139;

/// Property tests that are the same on every run.
#[cfg(feature = "ciphers")]
pub fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(0x6861_6461_6d69_7821);
    Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    }
}

/// Checks that the first `count` blocks of `plain` and `encrypted` map to each other: in place,
/// buffer to buffer, and at an odd address.
pub fn assert_maps<C>(cipher: &C, plain: &[u8], encrypted: &[u8], count: usize)
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + std::fmt::Debug,
{
    let length = count * C::BlockSize::USIZE;
    let blocks = |bytes| Array::slice_as_chunks(bytes).0;
    let (plain, encrypted) = (blocks(&plain[..length]), blocks(&encrypted[..length]));
    let mut buffer = vec![0; length + 1];
    let output = Array::slice_as_chunks_mut(&mut buffer[1..]).0;

    cipher.encrypt_blocks_b2b(plain, output).unwrap();
    assert!(
        output == encrypted,
        "{cipher:?} encrypts {count} blocks wrongly"
    );
    cipher.decrypt_blocks(output);
    assert!(
        output == plain,
        "{cipher:?} decrypts {count} blocks wrongly in place"
    );
    cipher.encrypt_blocks(output);
    assert!(
        output == encrypted,
        "{cipher:?} encrypts {count} blocks wrongly in place"
    );
    output.fill(Array::default());
    cipher.decrypt_blocks_b2b(encrypted, output).unwrap();
    assert!(
        output == plain,
        "{cipher:?} decrypts {count} blocks wrongly"
    );
}

/// Checks one known answer, through the single-block kernel and in every lane of a batch.
pub fn assert_answers<C>(cipher: &C, record: &Record)
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + std::fmt::Debug,
{
    let [plain, encrypted] =
        ["PLAINTEXT", "CIPHERTEXT"].map(|field| record.bytes(field).repeat(65));
    assert_maps(cipher, &plain, &encrypted, 65);
}

/// Runs [`assert_maps`] on every count that a packed kernel takes, around every batch size, and around
/// the counts at which a tail is padded.
pub fn assert_matches<C>(cipher: &C, plain: &[u8], encrypted: &[u8])
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + std::fmt::Debug,
{
    for boundary in [
        1,
        4,
        7,
        10,
        13,
        16,
        19,
        24,
        32,
        38,
        64,
        74,
        77,
        96,
        128,
        MOST_BLOCKS - 1,
    ] {
        for count in boundary - 1..=boundary + 1 {
            assert_maps(cipher, plain, encrypted, count);
        }
    }
}
