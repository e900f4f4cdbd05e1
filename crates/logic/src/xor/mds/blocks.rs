//! The test for MDS: every square choice of blocks must be invertible.

use super::{BYTE, WORDS};

/// Sets of words, smallest first.
pub(super) type Sets = [&'static [&'static [usize]]; WORDS];

pub(super) const ALL_SETS: Sets = [
    &[&[0], &[1], &[2], &[3]],
    &[&[0, 1], &[2, 3], &[0, 2], &[1, 3], &[0, 3], &[1, 2]],
    &[&[0, 1, 2], &[0, 1, 3], &[0, 2, 3], &[1, 2, 3]],
    &[&[0, 1, 2, 3]],
];

/// The rank that the square choices of blocks lack, in all, among those on the `output_sets`. It
/// stops counting above `enough`, and tries the smallest first, so most matrices are refused at once.
#[inline]
pub(super) fn missing_rank(rows: &[u32], output_sets: &Sets, enough: usize) -> usize {
    let word_bits = rows.len() / WORDS;
    let word = (1 << word_bits) - 1;
    let mut missing = 0;
    let mut chosen = [0; WORDS * BYTE];
    for (input_sets, output_sets) in ALL_SETS.iter().zip(output_sets) {
        for inputs in *input_sets {
            let columns = inputs
                .iter()
                .fold(0, |mask, input| mask | word << (word_bits * input));
            for outputs in *output_sets {
                for (at, output) in outputs.iter().enumerate() {
                    for bit in 0..word_bits {
                        chosen[word_bits * at + bit] = rows[word_bits * output + bit] & columns;
                    }
                }
                missing += dependent_rows(&mut chosen[..word_bits * outputs.len()]);
                if missing > enough {
                    return missing;
                }
            }
        }
    }
    missing
}

/// How many of `rows` are sums of earlier ones, by Gaussian elimination.
///
/// This is apart from `BitMatrix`'s elimination for speed: the search runs it on millions of small
/// blocks, so it works in place on 32-bit rows and keeps no record of its steps.
pub(super) fn dependent_rows(mut rows: &mut [u32]) -> usize {
    let mut dependent = 0;
    while let [pivot, rest @ ..] = rows {
        dependent += usize::from(*pivot == 0);
        let lowest = *pivot & pivot.wrapping_neg();
        for row in &mut *rest {
            *row ^= if *row & lowest == 0 { 0 } else { *pivot };
        }
        rows = rest;
    }
    dependent
}
