//! What Gaussian elimination tells of a matrix: its inverse, or a vector that it sends to zero.

use super::{DynMatrix, Field};

impl DynMatrix {
    /// Whether the matrix has an inverse.
    pub fn is_invertible(&self) -> bool {
        let all: Vec<usize> = (0..self.size()).collect();
        self.null_vector(&all, &all).is_none()
    }

    /// The inverse, or `None` if the matrix is singular.
    pub fn inverse(&self) -> Option<Self> {
        let n = self.size();
        let beside_identity = |(i, row): (usize, &[u8])| {
            row.iter()
                .copied()
                .chain((0..n).map(|j| u8::from(i == j)))
                .collect()
        };
        let mut rows: Vec<Vec<u8>> = self.rows().enumerate().map(beside_identity).collect();
        (eliminate(self.field(), &mut rows, n) == n)
            .then(|| Self::from_fn(self.field(), n, |i, j| rows[i][n + j]))
    }

    /// A non-zero x, zero outside `columns`, such that Mx is zero on `rows`. Its first non-zero
    /// entry is 1.
    pub(super) fn null_vector(&self, rows: &[usize], columns: &[usize]) -> Option<Vec<u8>> {
        let pick = |&i: &usize| columns.iter().map(|&j| self[(i, j)]).collect();
        let mut reduced: Vec<Vec<u8>> = rows.iter().map(pick).collect();
        let free = eliminate(self.field(), &mut reduced, columns.len());
        let mut x = vec![0; self.size()];
        x[*columns.get(free)?] = 1;
        for pivot in 0..free {
            x[columns[pivot]] = reduced[pivot][free];
        }
        let scale = x.iter().find_map(|&entry| self.field().inv(entry))?;
        Some(
            x.iter()
                .map(|&entry| self.field().mul(entry, scale))
                .collect(),
        )
    }
}

/// Gauss-Jordan elimination of the first `columns` columns. Returns the first one that depends on
/// those before it, or `columns` if none does.
fn eliminate(field: Field, rows: &mut [Vec<u8>], columns: usize) -> usize {
    for j in 0..columns {
        let Some((i, scale)) = (j..rows.len()).find_map(|i| Some((i, field.inv(rows[i][j])?)))
        else {
            return j;
        };
        rows.swap(i, j);
        let pivot: Vec<u8> = rows[j]
            .iter()
            .map(|&entry| field.mul(entry, scale))
            .collect();
        for row in rows.iter_mut().filter(|row| row[j] != 0) {
            let factor = row[j];
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(entry, &p)| *entry ^= field.mul(factor, p));
        }
        rows[j] = pivot;
    }
    columns
}
