//! The matrices of the built-in ciphers.

use crate::Matrix;

/// MixColumns of FIPS-197: MDS, and not involutory.
pub const AES: Matrix<4> = Matrix::circulant([0x02, 0x03, 0x01, 0x01]);

/// Scheme 1: involutory and MDS.
pub const SCHEME1: Matrix<4> = Matrix::hadamard([0x01, 0x02, 0x04, 0x06]);

/// Scheme 2, which FALCON uses too: involutory and MDS.
pub const SCHEME2: Matrix<8> = Matrix::hadamard([0x01, 0x03, 0x04, 0x05, 0x06, 0x08, 0x0b, 0x07]);

/// Scheme 3 as published: involutory but **not MDS**. Its branch number is 12, not 17.
pub const SCHEME3: Matrix<16> = Matrix::hadamard([
    0x01, 0x03, 0x04, 0x05, 0x06, 0x07, 0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x0e, 0x10, 0x02, 0x1e,
]);

/// The repair of Scheme 3: the Hadamard-Cauchy matrix with row\[i\] = c / (0x10 + i), where c
/// makes it involutory. It is MDS.
pub const SCHEME3_MDS: Matrix<16> = Matrix::hadamard([
    0xd9, 0x32, 0x8e, 0xfb, 0xb3, 0x03, 0xf8, 0xda, 0x67, 0x22, 0xb7, 0xf4, 0xc9, 0x59, 0x2b, 0xb0,
]);

/// The matrix of a built-in cipher of the AES family, under that cipher's name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NamedMatrix {
    /// The cipher's name, such as `scheme3-mds`.
    pub name: &'static str,
    /// The number of rows, and of columns.
    pub size: usize,
    /// The entries, row by row.
    pub entries: &'static [u8],
}

const fn named<const N: usize>(name: &'static str, matrix: &'static Matrix<N>) -> NamedMatrix {
    NamedMatrix {
        name,
        size: N,
        entries: matrix.rows().as_flattened(),
    }
}

/// The matrices above, for looking one up by the name of its cipher.
pub const SCHEMES: &[NamedMatrix] = &[
    named("aes", &AES),
    named("scheme1", &SCHEME1),
    named("scheme2", &SCHEME2),
    named("scheme3", &SCHEME3),
    named("scheme2-shift", &SCHEME2),
    named("scheme3-mds", &SCHEME3_MDS),
];
