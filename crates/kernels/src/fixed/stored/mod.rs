//! The programs that a search has found for the built-in matrices.

mod doublings;
mod products;

pub(super) use doublings::PROGRAMS as WITH_DOUBLINGS;
pub(super) use products::PROGRAMS as WITH_PRODUCTS;
