//! Area, timing and power on a library of standard cells.
//!
//! ```
//! use hadamix_logic::cells::{Goal, Library, Mapper};
//! use hadamix_logic::netlist::{Builder, GateKind};
//!
//! let mut b = Builder::new("parity");
//! let data = b.input("data", 8);
//! let odd = b.reduce(GateKind::Xor, &data);
//! b.output("odd", &[odd]);
//!
//! let library = Library::generic();
//! let mapped = Mapper::new(&library).goal(Goal::Area).map(&b.finish()?);
//! assert_eq!(mapped.gate_equivalents(), 14.0);
//! assert_eq!(mapped.timing().path.len(), 3);
//! # Ok::<(), hadamix_logic::netlist::BuildError>(())
//! ```
//!
//! With the feature `liberty`, `Library::from_liberty` or a `LibertyReader` reads a real library.

mod assembly;
mod boundary;
mod generic;
#[cfg(feature = "liberty")]
mod liberty;
mod library;
mod map;
mod mapped;
mod power;
mod rules;
mod sdc;
mod table;
mod timing;
mod verilog;
mod wires;

pub use boundary::{Boundary, BoundaryError};
#[cfg(feature = "liberty")]
pub use liberty::LibertyReader;
pub use library::{Library, LibraryError, PassedOver};
pub use map::{Goal, Mapper};
pub use mapped::MappedNetlist;
pub(crate) use power::Tracer;
pub use power::{MappedSimulator, Power};
pub use timing::{PathStep, Timing};
