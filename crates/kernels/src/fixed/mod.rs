//! Products with a matrix that is known at compile time, in the form that suits each back end.
//!
//! A matrix is a type that implements [`Fixed`]. On a sliced batch, [`mix_column`] multiplies one column
//! by it, with a stored program if there is one and otherwise with one that is derived while compiling.
//! On whole blocks, [`mix`] is the product, and [`round`] the S-box and the product together.

mod columns;
mod diagonals;
mod on_lanes;
mod stored;
#[cfg(feature = "table")]
mod tables;

use hadamix_gf256::named;

pub use columns::{column_program, mix_column, offset_after, offset_before};
pub use diagonals::{DIAGONALS, mix, round, sum_scaled_sboxes, sum_terms};
pub use on_lanes::WithSecrets;
#[cfg(feature = "table")]
pub use tables::Tables;

/// A public matrix that acts on each run of `N` bytes. Its row must sum to 1, so a constant that is
/// added to every byte passes through it unchanged.
pub trait Fixed<const N: usize> {
    /// The first row.
    const ROW: [u8; N];
    /// Whether this is MixColumns of AES or its inverse, and not a Hadamard matrix.
    const CIRCULANT: bool = false;
}

/// MixColumns of FIPS-197, or its inverse.
pub enum MixColumns<const INVERSE: bool> {}

impl<const INVERSE: bool> Fixed<4> for MixColumns<INVERSE> {
    const ROW: [u8; 4] = match INVERSE {
        true => named::AES.inverse().unwrap().rows()[0],
        false => named::AES.rows()[0],
    };
    const CIRCULANT: bool = true;
}
