//! FALCON's diffusion, predicted and measured.

use std::num::NonZeroU32;

use hadamix_workbench::Control;
use hadamix_workbench::ciphers::falcon::{self, Claim};

fn samples(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).unwrap()
}

#[test]
fn only_words_0_and_2_reach_everything_in_one_round() {
    let first = falcon::dependence().next().unwrap();
    let measured =
        falcon::avalanche(1, samples(64), 0, &Control::default()).unwrap()[0].dependence();
    for input in 0..32 {
        let word = input / 8;
        for (output, sources) in first.sources().iter().enumerate() {
            let (predicted, seen) = (
                sources.contains(&input),
                measured.sources()[output].contains(&input),
            );
            assert!(predicted || !seen, "byte {input} reached byte {output}");
            if word % 2 == 0 {
                assert!(seen);
            } else if word / 2 != output / 16 {
                assert!(!predicted, "an odd word stays in its half");
            }
        }
    }
    assert_eq!(falcon::rounds_to_full_diffusion(), Some(2));
    assert_eq!(falcon256::MIN_ROUNDS, 2);
}

#[test]
fn the_claim_holds_but_one_sample_does_not_show_it() {
    assert_eq!(
        falcon::verdict(samples(100), 0, &Control::default())
            .unwrap()
            .claim,
        Claim::Holds
    );
    assert_eq!(
        falcon::verdict(samples(1), 0, &Control::default())
            .unwrap()
            .claim,
        Claim::Unconfirmed
    );
}

#[test]
fn four_rounds_show_no_bias_in_single_bits() {
    let measured = falcon::avalanche(4, samples(500), 1, &Control::default()).unwrap();
    assert_eq!(measured[0].worst_bias(), 0.5);
    assert!(measured[3].worst_bias() < measured[3].noise_bound());
}

/// c0[35] ^ c1[0] ^ c2[49] ^ c3[0] of each of 256 blocks of a CTR key stream.
fn key_stream_sums(rounds: usize, key: u8) -> Vec<u64> {
    use falcon256::cipher::BlockCipherEncrypt;
    let cipher = falcon256::DynFalcon::new(rounds, &[key; 32], 256).unwrap();
    let sum = |counter: u128| {
        let mut block = falcon256::Block::from([key ^ 0x5a; 32]);
        block[16..].copy_from_slice(&counter.to_be_bytes());
        cipher.encrypt_block(&mut block);
        let c: Vec<u64> = block
            .as_chunks()
            .0
            .iter()
            .map(|&word| u64::from_le_bytes(word))
            .collect();
        (c[0] >> 35 ^ c[1] ^ c[2] >> 49 ^ c[3]) & 1
    };
    (0..256).map(sum).collect()
}

#[test]
fn a_sum_of_four_bits_is_constant_along_a_key_stream_of_three_rounds() {
    for key in 0..8 {
        let is_constant = |sums: Vec<u64>| sums.iter().all(|&sum| sum == sums[0]);
        assert!(is_constant(key_stream_sums(3, key)));
        assert!(!is_constant(key_stream_sums(5, key)));
    }
}
