//! A core's ports and their timing, as plain data, and all that follows from that data alone: the
//! driver, the checks, the testbench and the header. Nothing here knows what is inside a core.

pub(crate) mod answers;
mod driver;
mod handshake;
mod header;
mod ports;
mod testbench;
mod timing;
pub(crate) mod traffic;

pub use driver::{Block, DriveError, Driver};
pub use ports::Port;
pub(crate) use timing::{KeyChange, KeyTiming, Seeding, Sharing};
pub use timing::{Operation, Protocol};
