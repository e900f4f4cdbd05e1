//! What a signal of a circuit holds: a multiple of each input.

use std::{array::from_fn, sync::LazyLock};

use hadamix_gf256::{Gf256, multiply::peasant};

/// Byte j is the factor of input j.
pub(crate) type Row = u128;

static PRODUCTS: LazyLock<[[u8; 256]; 256]> =
    LazyLock::new(|| from_fn(|a| from_fn(|b| peasant(a as u8, b as u8))));
static INVERSES: LazyLock<[u8; 256]> =
    LazyLock::new(|| from_fn(|x| <Gf256>::inv(Gf256(x as u8)).0));

pub(crate) fn product(a: u8, b: u8) -> u8 {
    PRODUCTS[usize::from(a)][usize::from(b)]
}

pub(crate) fn inverse(x: u8) -> u8 {
    INVERSES[usize::from(x)]
}

pub(crate) fn times(factor: u8, row: Row) -> Row {
    let products = &PRODUCTS[usize::from(factor)];
    Row::from_le_bytes(row.to_le_bytes().map(|byte| products[usize::from(byte)]))
}

/// The factor that turns `row` into `multiple`, if there is one other than 0 and 1.
pub(crate) fn ratio(multiple: Row, row: Row) -> Option<u8> {
    let [first, last] = [row.trailing_zeros() / 8, row.checked_ilog2()? / 8];
    let entries = |at: u32| [multiple, row].map(|row| (row >> (8 * at)) as u8);
    let ([a, b], [c, d]) = (entries(first), entries(last));
    let factor = product(a, inverse(b));
    // Nearly every pair of rows already differs in the last entry, which is quick to check.
    (factor > 1 && product(factor, d) == c && times(factor, row) == multiple).then_some(factor)
}
