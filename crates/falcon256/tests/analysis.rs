//! FALCON's diffusion, predicted and measured.
#![cfg(feature = "analysis")]

use std::num::NonZeroU32;

use falcon256::analysis::{self, Claim};

fn samples(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).unwrap()
}

#[test]
fn only_words_0_and_2_reach_everything_in_one_round() {
    let first = analysis::dependence().next().unwrap();
    let measured = analysis::avalanche(1, samples(64), 0)[0].dependence();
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
    assert_eq!(analysis::rounds_to_full_diffusion(), Some(2));
}

#[test]
fn the_claim_holds_but_one_sample_does_not_show_it() {
    assert_eq!(analysis::verdict(samples(100), 0).claim, Claim::Holds);
    assert_eq!(analysis::verdict(samples(1), 0).claim, Claim::Unconfirmed);
}

#[test]
fn four_rounds_show_no_bias() {
    let measured = analysis::avalanche(4, samples(500), 1);
    assert_eq!(measured[0].worst_bias(), 0.5);
    assert!(measured[3].worst_bias() < measured[3].noise_bound());
}
