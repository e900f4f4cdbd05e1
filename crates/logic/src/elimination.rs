//! Gaussian elimination over GF(2), on rows of any length.

/// Adds each row to the later rows that have a one where its own key has its first.
///
/// `rows` holds rows of `width` words, end to end, and the first `key_words` of a row are its *key*.
/// Afterwards a key is zero exactly if it was a sum of earlier keys. The other words of a row are
/// only carried along, so a bit that marks each row there tells which rows make up that sum.
pub(crate) fn eliminate(mut rows: &mut [u64], width: usize, key_words: usize) {
    while let Some((row, later)) = rows.split_at_mut_checked(width) {
        if let Some(word) = row[..key_words].iter().position(|&word| word != 0) {
            let pivot = row[word].trailing_zeros();
            for other in later.chunks_exact_mut(width) {
                let has_pivot = (other[word] >> pivot & 1).wrapping_neg();
                (other.iter_mut().zip(&*row)).for_each(|(other, row)| *other ^= row & has_pivot);
            }
        }
        rows = later;
    }
}
