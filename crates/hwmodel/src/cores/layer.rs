//! A cipher's ShiftRows and matrix, on wires.

use hadamix_gf256::{Algebra, Matrix, hadamard, named};

use super::linear::{FAST, affine_block, block_matrix, bytes, matrix_block};
use super::{Mix, Scheme};
use crate::netlist::{Builder, Byte};
use crate::tower::LinearMap;

pub(crate) struct Layer {
    rows: Vec<Vec<u8>>,
    inverse_rows: Vec<Vec<u8>>,
    shifts: bool,
}

impl Layer {
    pub(crate) fn of(cipher: Scheme) -> Layer {
        match cipher {
            Scheme::Aes => Layer::new(&named::AES, true),
            Scheme::Scheme1 => Layer::new(&named::SCHEME1, true),
            Scheme::Scheme2 => Layer::new(&named::SCHEME2, false),
            Scheme::Scheme2Shift => Layer::new(&named::SCHEME2, true),
            Scheme::Scheme3 => Layer::new(&named::SCHEME3, false),
            Scheme::Scheme3Mds => Layer::new(&named::SCHEME3_MDS, false),
        }
    }

    fn new<const N: usize>(matrix: &Matrix<N>, shifts: bool) -> Layer {
        let rows = |matrix: &Matrix<N>| matrix.rows().map(Vec::from).to_vec();
        let inverse = matrix.inverse().expect("a cipher's matrix is invertible");
        Layer {
            rows: rows(matrix),
            inverse_rows: rows(&inverse),
            shifts,
        }
    }

    /// The number of bytes that the matrix mixes.
    pub(crate) fn size(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn is_standard(&self) -> bool {
        self.rows == named::AES.rows()
    }

    /// Whether the matrix is had(1, a, b, a + b).
    pub(crate) fn is_small_hadamard(&self) -> bool {
        let (a, b) = (self.entry(0, 1), self.entry(0, 2));
        self.rows == Matrix::<4>::hadamard([1, a, b, a ^ b]).rows()
    }

    pub(crate) fn entry(&self, row: usize, column: usize) -> u8 {
        self.rows[row][column]
    }

    pub(crate) fn inverse_entry(&self, row: usize, column: usize) -> u8 {
        self.inverse_rows[row][column]
    }

    pub(crate) fn shift_rows<T: Copy>(&self, state: &[T]) -> Vec<T> {
        self.rotate_rows(state, 1)
    }

    pub(crate) fn inverse_shift_rows<T: Copy>(&self, state: &[T]) -> Vec<T> {
        self.rotate_rows(state, 3)
    }

    /// Row r moves left by `columns` · r.
    fn rotate_rows<T: Copy>(&self, state: &[T], columns: usize) -> Vec<T> {
        let step = if self.shifts { 4 * columns } else { 0 };
        (0..16)
            .map(|at| state[(at + step * (at % 4)) % 16])
            .collect()
    }

    /// The matrix on one column, in whatever basis `scaling` multiplies.
    pub(crate) fn mix(
        &self,
        b: &mut Builder,
        mix: Mix,
        scaling: &dyn Fn(u8) -> LinearMap,
        x: &[Byte],
    ) -> Vec<Byte> {
        if matches!(mix, Mix::Separate | Mix::Shared) {
            return matrix_block(
                b,
                &block_matrix(self.size(), |i, j| scaling(self.entry(i, j))),
                x,
            );
        }
        b.block("matrix", "matrix", |b| {
            b.label("x", x.as_flattened());
            let mut wires = Wires { b, scaling };
            let y = match self.size() {
                4 => wires.product::<4>(mix, &self.rows[0], x),
                8 => wires.product::<8>(mix, &self.rows[0], x),
                _ => wires.product::<16>(mix, &self.rows[0], x),
            };
            bytes(&b.result("y", y.as_flattened()))
        })
    }
}

/// Field arithmetic that leaves gates behind.
struct Wires<'a> {
    b: &'a mut Builder,
    scaling: &'a dyn Fn(u8) -> LinearMap,
}

impl Wires<'_> {
    fn product<const N: usize>(&mut self, mix: Mix, row: &[u8], x: &[Byte]) -> Vec<Byte> {
        use std::array::from_fn;
        let (row, x): ([u8; N], _) = (from_fn(|at| row[at]), from_fn(|at| x[at]));
        match mix {
            Mix::Recursive => hadamard::recursive_product(self, &row, x).to_vec(),
            _ => hadamard::subset_product(self, &hadamard::subset_factors(row), x).to_vec(),
        }
    }
}

impl Algebra for Wires<'_> {
    type Element = Byte;

    fn add(&mut self, x: Byte, y: Byte) -> Byte {
        self.b.xor_byte(x, y)
    }

    fn scale(&mut self, factor: u8, x: Byte) -> Byte {
        affine_block(self.b, "multiplier", &(self.scaling)(factor), 0, &x, FAST)
    }
}
