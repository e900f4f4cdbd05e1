//! AES with involutory MixColumns matrices, for research.
#![no_std]
#![forbid(unsafe_code)]
