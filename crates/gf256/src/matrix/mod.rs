//! Square matrices that can be built and checked at compile time.

mod mds;
mod operators;

use crate::{Gf256, tabulate};

/// An `N`×`N` matrix over [`Gf256<POLY>`], which acts on column vectors.
///
/// ```
/// use hadamix_gf256::Matrix;
///
/// const ANUBIS: Matrix<4, 0x11d> = Matrix::hadamard([1, 2, 4, 6]);
/// const _: () = assert!(ANUBIS.is_involution());
/// assert_eq!(ANUBIS.apply(ANUBIS.apply([9, 8, 7, 6])), [9, 8, 7, 6]);
///
/// // Outside a constant there are operators too. An index is (row, column), from 0.
/// assert_eq!(ANUBIS * ANUBIS, Matrix::IDENTITY);
/// assert_eq!(ANUBIS * [0, 1, 0, 0], [2, 1, 6, 4]);
/// assert_eq!(ANUBIS[(2, 1)], 6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix<const N: usize, const POLY: u16 = 0x11b>([[u8; N]; N]);

/// The matrix with `$entry` in row `$i` and column `$j`.
macro_rules! entries {
    (|$i:ident, $j:ident| $entry:expr) => {
        Self(tabulate!(N, [0; N], |$i| tabulate!(N, 0, |$j| $entry)))
    };
}

impl<const N: usize, const POLY: u16> Matrix<N, POLY> {
    /// The identity matrix.
    pub const IDENTITY: Self = entries!(|i, j| (i == j) as u8);

    /// The matrix with these rows.
    pub const fn from_rows(rows: [[u8; N]; N]) -> Self {
        Self(rows)
    }

    /// The Hadamard matrix M\[i\]\[j\] = row\[i xor j\]. It is its own inverse exactly when the
    /// entries of `row` XOR to 1. `N` must be a power of two.
    pub const fn hadamard(row: [u8; N]) -> Self {
        const {
            assert!(
                N.is_power_of_two(),
                "a Hadamard matrix's size is a power of two"
            )
        };
        entries!(|i, j| row[i ^ j])
    }

    /// The circulant matrix M\[i\]\[j\] = row\[(j - i) mod N\].
    pub const fn circulant(row: [u8; N]) -> Self {
        entries!(|i, j| row[(N + j - i) % N])
    }

    /// The Cauchy matrix M\[i\]\[j\] = 1 / (x\[i\] + y\[j\]), which is MDS; `None` unless all 2`N`
    /// points differ.
    pub const fn cauchy(x: [u8; N], y: [u8; N]) -> Option<Self> {
        let mut seen = [false; 256];
        let mut i = 0;
        while i < 2 * N {
            let point = if i < N { x[i] } else { y[i - N] } as usize;
            if seen[point] {
                return None;
            }
            seen[point] = true;
            i += 1;
        }
        Some(entries!(|i, j| Gf256::<POLY>(x[i] ^ y[j]).inv().0))
    }

    /// The rows.
    pub const fn rows(&self) -> &[[u8; N]; N] {
        &self.0
    }

    /// The transpose.
    pub const fn transpose(&self) -> Self {
        entries!(|i, j| self.0[j][i])
    }

    /// The product with a column vector.
    pub const fn apply(&self, vector: [u8; N]) -> [u8; N] {
        let mut image = [0; N];
        let mut i = 0;
        while i < N {
            image[i] = Self::dot(&self.0[i], &vector);
            i += 1;
        }
        image
    }

    /// The product `self` × `other`.
    pub const fn mul(&self, other: &Self) -> Self {
        let columns = other.transpose();
        entries!(|i, j| Self::dot(&self.0[i], &columns.0[j]))
    }

    /// The inverse, or `None` if the matrix is singular. The time depends on the entries.
    pub const fn inverse(&self) -> Option<Self> {
        match self.eliminate() {
            Some((inverse, _)) => Some(inverse),
            None => None,
        }
    }

    /// The determinant, which is zero exactly if the matrix is singular. The time depends on the
    /// entries.
    ///
    /// ```
    /// use hadamix_gf256::{Gf256, Matrix};
    ///
    /// let matrix = Matrix::from_rows([[2, 3], [1, 4]]);
    /// assert_eq!(matrix.determinant(), Gf256::new(8 ^ 3));
    /// ```
    pub const fn determinant(&self) -> Gf256<POLY> {
        match self.eliminate() {
            Some((_, determinant)) => determinant,
            None => Gf256::ZERO,
        }
    }

    /// The inverse and the determinant, unless the matrix is singular.
    const fn eliminate(&self) -> Option<(Self, Gf256<POLY>)> {
        // Gauss-Jordan: the row operations that make `left` the identity make `right` the inverse.
        let (mut left, mut right) = (*self, Self::IDENTITY);
        // The product of the pivots. Exchanging rows changes its sign, which is no change here.
        let mut determinant = Gf256::ONE;
        let mut column = 0;
        while column < N {
            let mut pivot = column;
            while left.0[pivot][column] == 0 {
                pivot += 1;
                if pivot == N {
                    return None;
                }
            }
            left.0.swap(column, pivot);
            right.0.swap(column, pivot);
            let leading = Gf256::<POLY>(left.0[column][column]);
            determinant = determinant.mul(leading);
            let scale = leading.inv();
            let (left_pivot, right_pivot) = (left.0[column], right.0[column]);
            let mut row = 0;
            while row < N {
                let wanted = (row == column) as u8;
                let factor = Gf256(left.0[row][column] ^ wanted).mul(scale);
                Self::add_multiple(&mut left.0[row], factor, &left_pivot);
                Self::add_multiple(&mut right.0[row], factor, &right_pivot);
                row += 1;
            }
            column += 1;
        }
        Some((right, determinant))
    }

    /// Whether the matrix is its own inverse.
    pub const fn is_involution(&self) -> bool {
        let square = self.mul(self);
        let (mut difference, mut at) = (0, 0);
        while at < N * N {
            difference |= square.0[at / N][at % N] ^ Self::IDENTITY.0[at / N][at % N];
            at += 1;
        }
        difference == 0
    }

    const fn dot(a: &[u8; N], b: &[u8; N]) -> u8 {
        let (mut sum, mut i) = (0, 0);
        while i < N {
            sum ^= Gf256::<POLY>(a[i]).mul(Gf256(b[i])).0;
            i += 1;
        }
        sum
    }

    const fn add_multiple(sum: &mut [u8; N], factor: Gf256<POLY>, row: &[u8; N]) {
        let mut i = 0;
        while i < N {
            sum[i] ^= factor.mul(Gf256(row[i])).0;
            i += 1;
        }
    }
}
