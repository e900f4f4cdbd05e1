//! Block ciphers, diffusion matrices and AES hardware on the command line.
#![forbid(unsafe_code)]
