//! Matrices over GF(2).

use super::Error;

/// A linear map over GF(2): output `r` is the XOR of the inputs whose bits are set in row `r`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BitMatrix {
    inputs: usize,
    rows: Vec<u128>,
}

impl BitMatrix {
    /// The most inputs, and the most outputs.
    pub const MAX_SIZE: usize = 128;

    /// The map with one row for each output; bit `i` of a row stands for input `i`.
    pub fn from_rows(inputs: usize, rows: impl IntoIterator<Item = u128>) -> Result<Self, Error> {
        let rows: Vec<u128> = rows.into_iter().take(Self::MAX_SIZE + 1).collect();
        if inputs.max(rows.len()) > Self::MAX_SIZE {
            return Err(Error::TooLarge);
        }
        if rows
            .iter()
            .flat_map(|&row| ones(row))
            .any(|bit| bit >= inputs)
        {
            return Err(Error::BitOutsideMatrix);
        }
        Ok(Self { inputs, rows })
    }

    /// The map with one column for each input: the image of that input bit alone.
    pub fn from_columns(
        outputs: usize,
        columns: impl IntoIterator<Item = u128>,
    ) -> Result<Self, Error> {
        Ok(Self::from_rows(outputs, columns)?.transpose())
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// One row for each output.
    pub fn rows(&self) -> &[u128] {
        &self.rows
    }

    /// The XORs that the map takes when no gate is shared.
    pub fn naive_xor_count(&self) -> usize {
        self.rows
            .iter()
            .map(|row| row.count_ones().saturating_sub(1) as usize)
            .sum()
    }

    pub(super) fn transpose(&self) -> Self {
        let mut rows = vec![0; self.inputs];
        for (r, &row) in self.rows.iter().enumerate() {
            ones(row).for_each(|c| rows[c] |= 1 << r);
        }
        Self {
            inputs: self.rows.len(),
            rows,
        }
    }
}

/// The positions of the set bits, lowest first.
pub(super) fn ones(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
