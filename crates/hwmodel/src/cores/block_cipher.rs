//! A simulated core behind the RustCrypto traits.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use cipher::consts::{U16, U256};
use cipher::{
    BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, InOutBuf, ParBlocks,
    ParBlocksSizeUser,
};
use hadamix_logic::sim::Simulator;

use crate::protocol::{Block, DriveError, Driver, Operation};
use crate::recipe::Core;

/// A block cipher whose every result comes from a core's gates, so that modes can run on them.
///
/// It is a model for tests: slow, and it neither hides nor wipes its key. Parallel modes fill the
/// simulator's 256 lanes, and chained ones use one.
///
/// ```
/// use ctr::cipher::{InnerIvInit, StreamCipher};
/// use hwmodel::cores::{Arch, Direction, GateEncryptor, Spec};
///
/// let core = Spec::new(Arch::Paper, Direction::Enc).build()?;
/// let gates = GateEncryptor::new(&core, &[0; 16])?;
/// let mut ctr = ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_init(gates, &[0; 16].into()));
/// let mut message = [0; 4];
/// ctr.apply_keystream(&mut message);
/// assert_eq!(message, [0x66, 0xe9, 0x4b, 0xd4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct GateEncryptor(Keyed);

/// As [`GateEncryptor`], for a core that also decrypts.
#[derive(Debug)]
pub struct GateCipher {
    encryptor: GateEncryptor,
    decryptor: Keyed,
}

impl GateEncryptor {
    /// Resets a copy of `core` and loads `key`, which must have a length that the core takes.
    pub fn new(core: &Core, key: &[u8]) -> Result<Self, DriveError> {
        Keyed::new(core, Operation::Encrypt, key).map(GateEncryptor)
    }
}

impl GateCipher {
    /// Loads `key` into a copy of `core` for each direction.
    pub fn new(core: &Core, key: &[u8]) -> Result<Self, DriveError> {
        Ok(GateCipher {
            encryptor: GateEncryptor::new(core, key)?,
            decryptor: Keyed::new(core, Operation::Decrypt, key)?,
        })
    }
}

/// A core with a key loaded. The traits take `&self`, and a simulator has state.
struct Keyed(Mutex<Driver<Simulator>>);

impl fmt::Debug for Keyed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Keyed {
    fn new(core: &Core, operation: Operation, key: &[u8]) -> Result<Keyed, DriveError> {
        core.protocol().check_block(&Block::default())?;
        let mut driver = Driver::new(core.recipe(), Simulator::new(core.netlist()))?;
        driver.load_keys(operation, &[key])?;
        Ok(Keyed(Mutex::new(driver)))
    }

    fn run(&self, blocks: InOutBuf<'_, '_, cipher::Block<Self>>) {
        let mut data: Vec<Block> = blocks.get_in().iter().map(|block| block.0).collect();
        let mut driver = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        driver
            .process(&mut data)
            .expect("a built core with a key keeps its handshake");
        blocks
            .into_out()
            .iter_mut()
            .zip(data)
            .for_each(|(block, result)| block.0 = result);
    }

    fn run_one(&self, mut block: InOut<'_, '_, cipher::Block<Self>>) {
        let mut data = [block.clone_in()];
        self.run(data.as_mut_slice().into());
        *block.get_out() = data[0];
    }
}

impl BlockSizeUser for Keyed {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for Keyed {
    type ParBlocksSize = U256;
}

/// The loaded key decides the direction, so both back ends are the same code.
macro_rules! backend {
    ($backend:ident: $one:ident $batch:ident $tail:ident) => {
        impl $backend for Keyed {
            fn $one(&self, block: InOut<'_, '_, cipher::Block<Self>>) {
                self.run_one(block);
            }

            fn $batch(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.run(blocks.into_buf());
            }

            fn $tail(&self, blocks: InOutBuf<'_, '_, cipher::Block<Self>>) {
                self.run(blocks);
            }
        }
    };
}

backend!(BlockCipherEncBackend: encrypt_block encrypt_par_blocks encrypt_tail_blocks);
backend!(BlockCipherDecBackend: decrypt_block decrypt_par_blocks decrypt_tail_blocks);

impl BlockSizeUser for GateEncryptor {
    type BlockSize = U16;
}

impl BlockSizeUser for GateCipher {
    type BlockSize = U16;
}

impl BlockCipherEncrypt for GateEncryptor {
    fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = U16>) {
        f.call(&self.0);
    }
}

impl BlockCipherEncrypt for GateCipher {
    fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = U16>) {
        self.encryptor.encrypt_with_backend(f);
    }
}

impl BlockCipherDecrypt for GateCipher {
    fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = U16>) {
        f.call(&self.decryptor);
    }
}
