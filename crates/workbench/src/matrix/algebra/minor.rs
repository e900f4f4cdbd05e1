//! A square part of a matrix, by its rows and columns.

use std::fmt;

use super::dyn_matrix::DynMatrix;

/// A choice of rows and columns, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Minor {
    /// The rows, in rising order.
    pub rows: Vec<usize>,
    /// The columns, in rising order.
    pub columns: Vec<usize>,
}

impl Minor {
    /// These rows and columns of `matrix`.
    ///
    /// # Panics
    ///
    /// If `matrix` lacks one of them.
    pub fn of(&self, matrix: &DynMatrix) -> DynMatrix {
        let entry = |i: usize, j: usize| matrix[(self.rows[i], self.columns[j])];
        DynMatrix::from_fn(matrix.field(), self.rows.len(), entry)
    }
}

impl fmt::Display for Minor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |set: &[usize]| {
            set.iter()
                .map(usize::to_string)
                .collect::<Vec<_>>()
                .join(",")
        };
        write!(
            f,
            "rows {{{}}} with columns {{{}}}",
            list(&self.rows),
            list(&self.columns)
        )
    }
}
