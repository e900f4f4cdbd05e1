//! Structure that settles a question outright, or shrinks the work.

use super::subsets::{Set, members};
use crate::matrix::algebra::{DynMatrix, Minor};

/// A singular minor of size 1 or 2, if there is one.
pub(super) fn small_singular_minor(matrix: &DynMatrix) -> Option<Minor> {
    let (n, field) = (matrix.size(), matrix.field());
    for (i, row) in matrix.rows().enumerate() {
        if let Some(j) = row.iter().position(|&entry| entry == 0) {
            return Some(Minor {
                rows: vec![i],
                columns: vec![j],
            });
        }
    }
    // Two rows hold a singular minor exactly if their ratio is the same in two columns.
    for (upper, lower) in (0..n).flat_map(|lower| (0..lower).map(move |upper| (upper, lower))) {
        let mut column_with_ratio = [None; 256];
        for j in 0..n {
            let ratio = field.mul(matrix[(upper, j)], field.inv(matrix[(lower, j)])?);
            if let Some(first) = column_with_ratio[usize::from(ratio)].replace(j as u8) {
                return Some(Minor {
                    rows: vec![upper, lower],
                    columns: vec![first.into(), j],
                });
            }
        }
    }
    None
}

/// Whether M\[i]\[j] = 1 / det(p_i, q_j) for vectors in the plane of which no two are parallel.
///
/// That is c_i d_j / (x_i + y_j) with distinct points, one of which may be at infinity, so
/// Cauchy's determinant formula makes every minor non-zero. Such vectors exist exactly if no minor
/// of size 1 or 2 is singular and the matrix of reciprocals has rank 2.
pub(super) fn is_cauchy(matrix: &DynMatrix) -> bool {
    let (n, field) = (matrix.size(), matrix.field());
    if small_singular_minor(matrix).is_some() {
        return false;
    }
    let reciprocal = |i, j| field.inv(matrix[(i, j)]).unwrap_or(0);
    // Twice the fraction-free elimination of the first row and column leaves zero at rank 2.
    let step = |at: &dyn Fn(usize, usize) -> u8, pivot, i, j| {
        field.mul(at(pivot, pivot), at(i, j)) ^ field.mul(at(i, pivot), at(pivot, j))
    };
    let once = |i, j| step(&reciprocal, 0, i, j);
    (2..n).all(|i| (2..n).all(|j| step(&once, 1, i, j) == 0))
}

/// The finest partition of rows and columns such that every non-zero entry lies inside a part.
/// A zero column is in none, and then some part has more rows than columns.
pub(super) fn independent_blocks(matrix: &DynMatrix) -> Vec<Minor> {
    let mut blocks: Vec<Minor> = Vec::new();
    for (i, row) in matrix.rows().enumerate() {
        let columns = (0..row.len()).filter(|&j| row[j] != 0).collect();
        let mut merged = Minor {
            rows: vec![i],
            columns,
        };
        for met in blocks.extract_if(.., |block| block.columns.iter().any(|&j| row[j] != 0)) {
            merged.rows.extend(met.rows);
            merged.columns.extend(met.columns);
        }
        merged.rows.sort_unstable();
        merged.columns.sort_unstable();
        merged.columns.dedup();
        blocks.push(merged);
    }
    blocks
}

/// A group of permutations that leave a matrix as it is when applied to both rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    None,
    /// i → i xor t.
    Hadamard,
    /// i → i + t mod n.
    Circulant,
}

impl Symmetry {
    pub(super) fn of(matrix: &DynMatrix) -> Self {
        if matrix.hadamard_row().is_some() {
            Self::Hadamard
        } else if matrix.circulant_row().is_some() {
            Self::Circulant
        } else {
            Self::None
        }
    }

    /// How many sets of columns `set` stands for: its whole orbit if it comes first there in
    /// dictionary order, else none.
    ///
    /// A set that comes first still does without its last member, so growing such sets alone, by
    /// later columns, reaches them all.
    pub(super) fn orbit_represented(self, set: Set, n: usize) -> u64 {
        let moved: fn(usize, usize, usize) -> usize = match self {
            Self::None => return 1,
            Self::Hadamard => |i, t, _| i ^ t,
            Self::Circulant => |i, t, n| (i + t) % n,
        };
        let mut stabiliser = 0;
        for t in 0..n {
            let image = members(set).fold(0, |image: Set, i| image | 1 << moved(i, t, n));
            if image.reverse_bits() > set.reverse_bits() {
                return 0;
            }
            stabiliser += usize::from(image == set);
        }
        (n / stabiliser) as u64
    }
}
