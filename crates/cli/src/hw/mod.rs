//! The work behind the `hadamix hw` commands, on the cores of the `hwmodel` crate.
//!
//! Each report serialises to the JSON that its command prints.
//!
//! ```
//! use hadamix::hw::verify::Checks;
//! use hwmodel::cores::{KeySize, Recipe, Spec};
//! use hwmodel::sim::Simulator;
//!
//! let mut spec = Spec::default();
//! spec.key_size = KeySize::Bits256;
//! let core = Recipe::from(spec).with_default_arch().build()?;
//! let report = Checks::new(core.recipe()).run(Simulator::new(core.netlist()), 1000, 0);
//! assert!(report.passed && report.core == "aes256_paper_enc");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bases;
mod boundary;
pub mod export;
pub mod leakage;
mod mapping;
pub mod report;
pub mod tune;
pub mod verify;

pub use boundary::{BoundaryError, Surroundings};
pub use mapping::{Mapping, Progress};
