//! Lookup tables that merge the S-box with a matrix, for the variable-time `table` back end.

use hadamix_gf256::{Matrix, multiply::multiples, unroll};

/// Table j maps a byte to its image under the S-box times column j of the matrix.
#[repr(align(64))]
pub struct Tables<const N: usize>([[[u8; N]; 256]; N]);

impl<const N: usize> Tables<N> {
    /// The tables of `matrix`, which at 16×16 must be a Hadamard matrix.
    pub const fn new(matrix: &Matrix<N>, sbox: &[u8; 256]) -> Self {
        let mut tables = [[[0; N]; 256]; N];
        let mut at = 0;
        while at < N * N && at / N < 8 {
            let (column, row) = (at / N, at % N);
            let products = multiples::<256>(matrix.rows()[row][column]);
            let mut x = 0;
            while x < 256 {
                tables[column][x][row] = products[sbox[x] as usize];
                x += 1;
            }
            at += 1;
        }
        Self(tables)
    }

    /// A column as a little-endian integer.
    #[inline(always)]
    pub fn word(column: &[u8; N]) -> u128 {
        let mut bytes = [0; 16];
        bytes[..N].copy_from_slice(column);
        u128::from_le_bytes(bytes)
    }

    /// `addend` plus the S-box and the matrix on the column whose element i is `byte(i)`.
    #[inline(always)]
    pub fn product(&self, addend: u128, byte: impl Fn(usize) -> u8) -> u128 {
        // Column j + 8 of a Hadamard matrix is column j with its halves exchanged. Using that
        // keeps the tables at 32 KiB, within the first-level cache.
        let mut sums = [addend, 0];
        unroll!(J in N => {
            sums[J / 8] ^= Self::word(&self.0[J % 8][usize::from(byte(J))]);
        });
        sums[0] ^ sums[1].rotate_left(64)
    }
}
