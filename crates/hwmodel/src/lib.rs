//! Gate-level tower-field AES cores, with simulation, Verilog, timing and power.
#![forbid(unsafe_code)]

pub mod xor;

pub mod cells;
pub mod cores;
pub mod netlist;
pub mod sim;
pub mod tower;
pub mod tuned;
pub mod verilog;

pub use cipher;
