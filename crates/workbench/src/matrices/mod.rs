//! Reads, proves and finds diffusion matrices over any GF(2^m), m ≤ 8.
//!
//! [`Parser`] reads a [`DynMatrix`], [`Prover`] settles its properties exactly, with witnesses,
//! and [`Search`] finds light involutory MDS matrices. [`Dependence`] and [`Avalanche`] are the
//! results that the cipher crates' `analysis` features share. Nothing here is constant-time.
//!
//! ```
//! use hadamix_workbench::matrices::{Parser, Prover};
//!
//! let matrix = Parser::new().parse("circ(01,01,03,01,05,08,09,05)")?.matrix;
//! let report = Prover::new().check(&matrix)?;
//! assert!(report.invertible && !report.is_mds());
//! assert_eq!(report.differential.number, 8);
//! assert_eq!(matrix.apply(&report.differential.input), report.differential.output);
//! # Ok::<(), hadamix_workbench::matrices::Error>(())
//! ```

mod avalanche;
mod convert;
mod dependence;
mod elimination;
mod error;
mod field;
mod invariants;
mod light;
mod matrix;
mod minor;
mod parse;
mod proof;
mod published;
mod search;

pub use avalanche::Avalanche;
pub use dependence::Dependence;
pub use error::Error;
pub use field::Field;
pub use invariants::{Invariants, Polynomial};
pub use matrix::DynMatrix;
pub use minor::Minor;
pub use parse::{Generator, Parsed, Parser, Remark};
pub use proof::{
    Branch, Method, Prover, Report, WordBranch, WordReport, activity_patterns, is_mds_over_words,
};
pub use search::{Coverage, Search, SearchOutcome};
