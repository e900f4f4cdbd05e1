//! Parts that are easy to misuse. They need the feature `hazmat`.
//!
//! **Hazard.** A round of AES is not a cipher, and protects nothing by itself. The round functions are
//! for building published constructions, such as AEGIS or Haraka. They have the names and the results of
//! those in the `aes` crate, and run on the fastest constant-time back end.
//!
//! ```
//! use involutory_aes::{Block, hazmat};
//!
//! // The first round of the example in FIPS-197, appendix C.1.
//! let mut state = Block::from(0x00102030_40506070_8090a0b0_c0d0e0f0_u128.to_be_bytes());
//! let round_key = Block::from(0xd6aa74fd_d2af72fa_daa678f1_d6ab76fe_u128.to_be_bytes());
//! hazmat::cipher_round(&mut state, &round_key);
//! assert_eq!(state, 0x89d810e8_855ace68_2d1843d8_cb128fe4_u128.to_be_bytes());
//! ```

mod round;

#[doc(inline)]
pub use hadamix_kernels::modes::GcmDecryptor;
pub use round::{
    Block8, cipher_round, cipher_round_par, equiv_inv_cipher_round, equiv_inv_cipher_round_par,
    inv_mix_columns, mix_columns,
};

pub use crate::Block;
