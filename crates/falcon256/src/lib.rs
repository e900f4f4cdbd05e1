//! The 256-bit block cipher FALCON, for research.
#![no_std]
#![forbid(unsafe_code)]
