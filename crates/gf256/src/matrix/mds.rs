//! Whether a small matrix is MDS, in few enough steps for the compiler to settle it.

use super::Matrix;
use crate::Gf256;

impl<const N: usize, const POLY: u16> Matrix<N, POLY> {
    /// Whether the matrix is MDS (maximum distance separable): no square submatrix is singular. Its
    /// branch number is then `N` + 1, the most that there can be. The time depends on the entries.
    ///
    /// ```
    /// use hadamix_gf256::{Matrix, named};
    ///
    /// const _: () = assert!(named::AES.is_mds() && named::SCHEME2.is_mds());
    /// assert!(!Matrix::<4>::circulant([1, 1, 1, 2]).is_mds());
    /// ```
    ///
    /// `N` is at most 8, which has 12,869 submatrices; 16 has 601 million. A larger size fails to
    /// build, with a message that names the `Prover` of the crate `hadamix-workbench`, which takes it at
    /// run time.
    ///
    /// ```compile_fail,E0080
    /// let _ = hadamix_gf256::named::SCHEME3_MDS.is_mds();
    /// ```
    pub const fn is_mds(&self) -> bool {
        const {
            assert!(
                N <= 8,
                "is_mds takes at most 8×8; for more, use hadamix_workbench::matrix::Prover"
            )
        };
        self.is_mds_from(0, 0)
    }

    /// The same for the part from row `top` down and from column `left` on.
    ///
    /// Each submatrix has a first entry. Its determinant is that entry, times the determinant of its
    /// other rows and columns in the entry's Schur complement. So it is enough that no entry is zero
    /// and that each entry's complement passes too. That costs one product for each submatrix.
    const fn is_mds_from(&self, top: usize, left: usize) -> bool {
        // Backwards, so that the entries that a complement is made of are known not to be zero.
        let mut row = N;
        while row > top {
            row -= 1;
            let mut column = N;
            while column > left {
                column -= 1;
                let is_inner = row + 1 < N && column + 1 < N;
                if self.0[row][column] == 0
                    || is_inner
                        && !self
                            .complement(row, column)
                            .is_mds_from(row + 1, column + 1)
                {
                    return false;
                }
            }
        }
        true
    }

    /// Takes from each row below `row` the multiple of it that would clear `column`. Only the
    /// entries to the right of that column are written.
    const fn complement(&self, row: usize, column: usize) -> Self {
        let logarithms = Gf256::<POLY>::LOGARITHMS;
        let (mut rows, pivot_row) = (self.0, &self.0[row]);
        let inverse_pivot = 255 - logarithms.of[pivot_row[column] as usize];
        let mut i = row + 1;
        while i < N {
            let factor = logarithms.of[rows[i][column] as usize] + inverse_pivot;
            let mut j = column + 1;
            while j < N {
                let exponent = factor + logarithms.of[pivot_row[j] as usize];
                rows[i][j] ^= logarithms.power[exponent % 255];
                j += 1;
            }
            i += 1;
        }
        Self(rows)
    }
}
