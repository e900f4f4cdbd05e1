//! What every job has in common: how a caller follows and stops it, its report, and its errors.

mod control;
mod error;
mod message;
mod report;

pub use control::{Control, Progress};
pub use error::{Error, ErrorKind};
pub use message::Message;
pub use report::{Report, Table};
