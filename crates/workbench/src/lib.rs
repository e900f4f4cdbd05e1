#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// Each of these uses only those that follow it.
pub mod ciphers;

pub mod matrix;

pub mod picture;

mod field;

mod job;

pub use field::BinaryField;
pub use job::{Control, Error, ErrorKind, Message, Progress, Report, Table};
