//! The tower field GF((2⁴)²): its bases, its inversion circuit, and the search for cheap matrices.
//!
//! ```
//! use hwmodel::tower::Basis;
//!
//! let basis: Basis = "50,15,6e".parse()?;
//! assert_eq!(basis.phi().depth(), 2);
//! assert!(Basis::all().filter(|basis| basis.gamma() == 1).all(|basis| basis.phi().depth() == 3));
//! # Ok::<(), hwmodel::tower::BadBasis>(())
//! ```

pub(crate) mod basis;
pub(crate) mod inversion;
mod search;

pub use basis::{BadBasis, Basis};
pub use inversion::{Redundant, invert};
pub use search::{Candidate, Rank, search};
