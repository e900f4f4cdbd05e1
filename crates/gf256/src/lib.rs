//! Const-fn GF(2^8) arithmetic, diffusion matrices and their proofs.
#![no_std]
