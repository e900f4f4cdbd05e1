//! Reads, proves, finds and analyses the diffusion layers of block ciphers.

pub mod aes;
pub mod falcon;
pub mod matrices;
