//! A cipher's permutation and matrix, on wires.

use hadamix_gf256::{Algebra, LinearLayer, hadamard};
use hadamix_logic::netlist::{Builder, Byte};
use hadamix_logic::xor::BitMatrix;

use crate::choices::Mix;
use crate::parts::linear::{FAST, affine_block, block_matrix, matrix_block};
use crate::parts::tower::basis::{entry, excess_entry, scaling};
use crate::parts::words::bytes;

/// A layer as a matrix whose entries are linear maps of a byte. Only its bits count, so the field
/// and the notation that it came in make no difference to a core.
#[derive(Clone)]
pub(crate) struct Layer {
    pub(super) forward: LinearLayer,
    pub(super) backward: LinearLayer,
}

/// Rewrites a linear map of AES bytes for the basis in which a datapath holds them.
pub(crate) type InBasis<'a> = &'a dyn Fn(BitMatrix) -> BitMatrix;

impl Layer {
    pub(crate) fn of(layer: impl Into<LinearLayer>) -> Layer {
        let forward = layer.into();
        Layer {
            backward: forward.inverse_steps(),
            forward,
        }
    }

    /// The number of bytes that the matrix mixes.
    pub(crate) fn size(&self) -> usize {
        self.forward.column_bytes()
    }

    pub(super) fn is_involution(&self) -> bool {
        self.forward.map().is_involution()
    }

    /// Whether the matrix is circ(a + 1, a, 1, 1), as MixColumns is.
    pub(crate) fn is_like_mix_columns(&self) -> bool {
        let (a, one) = (self.entry(0, 1), BitMatrix::identity(8));
        let row = [a.plus(&one), a, one.clone(), one];
        self.has_entries(4, |i, j| row[(4 + j - i) % 4].clone())
    }

    /// Whether the matrix is had(1, a, b, a + b).
    pub(crate) fn is_small_hadamard(&self) -> bool {
        self.has_entries(4, |i, j| match i ^ j {
            0 => BitMatrix::identity(8),
            3 => self.entry(0, 1).plus(&self.entry(0, 2)),
            at => self.entry(0, at),
        })
    }

    /// The first row, if this is a Hadamard matrix over the AES field.
    pub(crate) fn hadamard_row(&self) -> Option<Vec<u8>> {
        let row: Vec<u8> = (0..self.size())
            .map(|j| self.entry(0, j).apply_to_byte(1u8))
            .collect();
        self.has_entries(row.len(), |i, j| scaling(row[i ^ j]))
            .then_some(row)
    }

    fn has_entries(&self, size: usize, entry: impl Fn(usize, usize) -> BitMatrix) -> bool {
        self.size() == size && (0..size).all(|i| (0..size).all(|j| self.entry(i, j) == entry(i, j)))
    }

    /// An entry of the matrix M.
    pub(crate) fn entry(&self, row: usize, column: usize) -> BitMatrix {
        entry(&self.forward, row, column)
    }

    /// An entry of M + I.
    pub(crate) fn excess_entry(&self, row: usize, column: usize) -> BitMatrix {
        excess_entry(&self.forward, row, column)
    }

    pub(crate) fn inverse_entry(&self, row: usize, column: usize) -> BitMatrix {
        entry(&self.backward, row, column)
    }

    /// M + I on a state that has `byte` everywhere. It is zero if each row of M sums to 1.
    pub(crate) fn excess_of(&self, byte: u8) -> [u8; 16] {
        self.forward.mix([byte; 16]).map(|mixed| mixed ^ byte)
    }

    /// ShiftRows, or what takes its place.
    pub(crate) fn permute<T: Copy>(&self, state: &[T]) -> Vec<T> {
        permuted(&self.forward, state)
    }

    pub(crate) fn unpermute<T: Copy>(&self, state: &[T]) -> Vec<T> {
        permuted(&self.backward, state)
    }

    /// The matrix on one column.
    pub(crate) fn mix(
        &self,
        b: &mut Builder,
        mix: Mix,
        in_basis: InBasis,
        x: &[Byte],
    ) -> Vec<Byte> {
        if matches!(mix, Mix::Separate | Mix::Shared) {
            return matrix_block(
                b,
                &block_matrix(self.size(), |i, j| in_basis(self.entry(i, j))),
                x,
            );
        }
        let row = self.hadamard_row().expect("the mix was checked");
        b.block("matrix", "matrix", |b| {
            b.label("x", x.as_flattened());
            let mut wires = Wires { b, in_basis };
            let y = match self.size() {
                2 => wires.product::<2>(mix, &row, x),
                4 => wires.product::<4>(mix, &row, x),
                8 => wires.product::<8>(mix, &row, x),
                _ => wires.product::<16>(mix, &row, x),
            };
            bytes(&b.result("y", y.as_flattened()))
        })
    }
}

fn permuted<T: Copy>(layer: &LinearLayer, state: &[T]) -> Vec<T> {
    let sources = layer.permutation().sources();
    sources.map(|source| state[usize::from(source)]).to_vec()
}

/// Field arithmetic that leaves gates behind.
struct Wires<'a> {
    b: &'a mut Builder,
    in_basis: InBasis<'a>,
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
        let map = (self.in_basis)(scaling(factor));
        affine_block(self.b, "multiplier", &map, 0, &x, FAST)
    }
}
