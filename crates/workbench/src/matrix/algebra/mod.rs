//! The matrix itself, and the linear algebra that everything else is built on.

mod convert;
mod dyn_matrix;
mod elimination;
mod invariants;
mod minor;

pub use dyn_matrix::DynMatrix;
pub(super) use elimination::{Row, Span};
pub use invariants::{Invariants, Polynomial};
pub use minor::Minor;
