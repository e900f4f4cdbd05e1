//! The file formats of the `hadamix` command, and its ciphers picked by name.
#![forbid(unsafe_code)]

pub mod heat_map;
pub mod hex;
pub mod rsp;
pub mod text;

/// Which way a cipher runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// From plaintext to ciphertext.
    #[default]
    Encrypt,
    /// From ciphertext to plaintext.
    Decrypt,
}
