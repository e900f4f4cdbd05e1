//! Reads matrices as people paste them from papers, programs and spreadsheets. The result is the
//! matrix that the author meant, or an error.
//!
//! `parser` runs the stages. `layout` says which part of a file holds the matrix, and `lex` cuts that
//! into tokens. These are an XOR `program`, or else `find` looks for each `form` of the matrix among
//! them. `stated` reads all the other words for the field, and only then does `entry` give values.

mod argument;
mod cell;
mod doubt;
mod entry;
mod fault;
mod find;
mod form;
mod generator;
mod layout;
mod lex;
mod modulus;
mod number;
mod parsed;
mod parser;
mod pattern;
mod program;
mod stated;
mod step;
mod table;
mod token;

pub use argument::inline_text;
pub use generator::GeneratorName;
pub use modulus::Modulus;
pub use parsed::Parsed;
pub use parser::Parser;
