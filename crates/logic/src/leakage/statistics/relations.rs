//! Finds parities of any weight that the fixed secret makes constant, by Gaussian elimination.

use super::batch::Bit;
use super::plane::{Plane, WORDS};
use crate::elimination::eliminate;

/// One fault gives many relations, and a few are enough to show it.
const MAX_RELATIONS: usize = 4;

/// Sets of three or more `bits` whose XOR is constant in the fixed group of `planes`, and is not the
/// same constant in the random group. They are only candidates, to be tested on other runs.
pub(super) fn relations(bits: &[Bit], planes: &[Plane]) -> Vec<Vec<Bit>> {
    // A row has 64 more fixed runs than there are bits, so that chance makes no relation, then 64
    // random runs, then the set of bits that it is the sum of.
    let set_words = bits.len().div_ceil(64);
    let fixed_words = (set_words + 1).min(WORDS / 2);
    let width = fixed_words + 1 + set_words;
    let mut rows = vec![0u64; bits.len() * width];
    for (index, (row, &bit)) in rows.chunks_exact_mut(width).zip(bits).enumerate() {
        let Plane(plane) = &planes[bit as usize];
        // Subtracting the first run's value turns "constant" into "zero".
        let offset = (plane[0] & 1).wrapping_neg();
        let words = plane[..fixed_words].iter().chain(&plane[WORDS - 1..]);
        (row.iter_mut().zip(words)).for_each(|(word, value)| *word = value ^ offset);
        row[fixed_words + 1 + index / 64] = 1 << (index % 64);
    }
    eliminate(&mut rows, width, fixed_words);
    let tells_apart =
        |row: &&[u64]| row[..fixed_words].iter().all(|&word| word == 0) && row[fixed_words] != 0;
    let members = |row: &[u64]| -> Vec<Bit> {
        let set = &row[fixed_words + 1..];
        let members = (0..bits.len()).filter(|index| set[index / 64] >> (index % 64) & 1 == 1);
        members.map(|index| bits[index]).collect()
    };
    (rows.chunks_exact(width).filter(tells_apart).map(members))
        .filter(|relation| relation.len() > 2)
        .take(MAX_RELATIONS)
        .collect()
}
