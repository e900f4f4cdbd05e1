//! A cipher for the mode crates that is only a function on one block, and so compiles in no time.

use cipher::{
    Array, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend, BlockCipherEncClosure,
    BlockCipherEncrypt, BlockSizeUser, InOut, ParBlocksSizeUser,
    consts::{U1, U16},
};

type Block = Array<u8, U16>;

/// The cipher from which the expected answers come.
#[derive(Clone, Copy)]
pub struct Peer<'a>(pub &'a dyn Fn(&mut Block));

impl Peer<'_> {
    /// Encrypts a block that is given as a big-endian number.
    pub(crate) fn of(self, number: u128) -> u128 {
        let mut block = number.to_be_bytes().into();
        self.0(&mut block);
        u128::from_be_bytes(block.0)
    }
}

impl BlockSizeUser for Peer<'_> {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for Peer<'_> {
    type ParBlocksSize = U1;
}

impl BlockCipherEncBackend for Peer<'_> {
    fn encrypt_block(&self, block: InOut<'_, '_, Block>) {
        self.0(block.into_out_with_copied_in());
    }
}

impl BlockCipherEncrypt for Peer<'_> {
    fn encrypt_with_backend(&self, mode: impl BlockCipherEncClosure<BlockSize = U16>) {
        mode.call(self);
    }
}

/// `xts-mode` asks for this even to encrypt.
impl BlockCipherDecrypt for Peer<'_> {
    fn decrypt_with_backend(&self, _: impl BlockCipherDecClosure<BlockSize = U16>) {
        unreachable!("the expected answers are all encryptions");
    }
}
