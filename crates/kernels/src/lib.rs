#![doc = include_str!("../README.md")]
#![no_std]
#![deny(unsafe_code)]

pub mod batch;
pub mod fixed;
pub mod modes;
pub mod portable;
pub mod sliced;
pub mod traits;
