//! How whole ciphers spread a difference through their rounds.
//!
//! [`analyze`] is the job of `hadamix analyze`. It gathers the analyses of the AES family, which are
//! the methods of [`aes::Rounds`], or those of [`falcon`]. [`Dependence`] and [`Avalanche`] are results
//! that both give.

pub mod aes;
mod analyze;
mod avalanche;
mod dependence;
pub mod falcon;

pub use analyze::{AesFindings, AnalysisOptions, AnalysisReport, Findings, Subject, analyze};
pub use avalanche::Avalanche;
pub use dependence::Dependence;
