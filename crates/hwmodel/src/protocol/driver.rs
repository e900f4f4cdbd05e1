//! Works a core through its ports, on any simulator.

use hadamix_logic::random::Random;
use hadamix_logic::sim::{PortError, Simulate};

use super::timing::{Operation, Protocol};

/// A block of AES, byte 0 first.
pub type Block = [u8; 16];

/// Loads keys and streams blocks through a simulated core. A simulator runs many copies of the core,
/// called *lanes*, and all of them get their requests at the same edges.
///
/// For a masked core it splits keys and blocks into shares, joins those of the results, and supplies
/// the masks or the seed. Its generator has a fixed seed, which suits a simulation and nothing else.
#[derive(Clone, Debug)]
pub struct Driver<S> {
    pub(super) protocol: Protocol,
    pub(super) sim: S,
    has_key: bool,
    random: Random,
}

impl<S: Simulate> Driver<S> {
    /// Resets the core that `sim` simulates, which must keep `protocol`.
    pub(crate) fn with_protocol(protocol: Protocol, sim: S) -> Result<Self, DriveError> {
        let mut driver = Driver {
            protocol,
            sim,
            has_key: false,
            random: Random::new(0),
        };
        for port in ["rst_n", "key_load", "start"] {
            driver.sim.set_value(port, 0)?;
        }
        driver.step()?;
        driver.sim.set_value("rst_n", 1)?;
        if driver.protocol.has_generator() {
            driver.set_seed(true)?;
            driver.step()?;
            driver.set_seed(false)?;
            driver.wait_until_ready()?;
        }
        Ok(driver)
    }

    /// Loads a key into each lane, and waits until the core is ready. If there are fewer keys than
    /// lanes, the list is repeated. All the keys must have the same length.
    pub fn load_keys(
        &mut self,
        operation: Operation,
        keys: &[impl AsRef<[u8]>],
    ) -> Result<(), DriveError> {
        let first = keys.first().map_or(&[][..], AsRef::as_ref);
        let size = self.protocol.check_key(operation, first)?;
        for key in keys {
            if self.protocol.check_key(operation, key.as_ref())? != size {
                return Err(DriveError::MixedKeyLengths);
            }
        }
        let padded: Vec<_> = (keys.iter())
            .map(|key| self.protocol.on_key_port(key.as_ref()))
            .collect();
        self.wait_until_ready()?;
        self.set_operation(operation)?;
        self.set_key_size(size)?;
        self.set_secret("key", &padded)?;
        self.sim.set_value("key_load", 1)?;
        self.step()?;
        self.sim.set_value("key_load", 0)?;
        self.has_key = true;
        self.wait_until_ready()
    }

    /// Replaces each block by its result, as fast as the core takes them. Block `i` goes to lane
    /// `i % lanes`.
    pub fn process<B>(&mut self, blocks: &mut [B]) -> Result<(), DriveError>
    where
        B: AsRef<[u8]> + AsMut<[u8]>,
    {
        if !self.has_key {
            return Err(DriveError::NoKey);
        }
        (blocks.iter()).try_for_each(|block| self.protocol.check_block(block.as_ref()))?;
        let (lanes, block_bytes) = (self.sim.lanes(), self.protocol.block_bytes());
        let mut batches: Vec<&mut [B]> = blocks.chunks_mut(lanes).collect();
        let (mut started, mut finished, mut waited) = (0, 0, 0);
        while finished < batches.len() {
            if self.flag("valid")? {
                let batch = batches[..started]
                    .get_mut(finished)
                    .ok_or(DriveError::Handshake(
                        "`valid` rose with no block under way",
                    ))?;
                for (block, result) in batch.iter_mut().zip(self.results()?.chunks(block_bytes)) {
                    block.as_mut().copy_from_slice(result);
                }
                (finished, waited) = (finished + 1, 0);
            }
            let starting = self.flag("ready")? && started < batches.len();
            if starting {
                self.set_secret("din", batches[started])?;
                started += 1;
            }
            self.sim.set_value("start", starting.into())?;
            self.step()?;
            waited += 1;
            if waited > self.protocol.patience() {
                return Err(DriveError::Handshake("`valid` never rose"));
            }
        }
        Ok(())
    }

    /// The simulator, to look at or drive the core while no block is under way.
    pub fn simulator(&mut self) -> &mut S {
        &mut self.sim
    }

    /// Gives the simulator back.
    pub fn into_simulator(self) -> S {
        self.sim
    }

    /// A clock edge, with fresh masks if the core takes them.
    pub(super) fn step(&mut self) -> Result<(), PortError> {
        if self.protocol.is_masked() && !self.protocol.has_generator() {
            self.set_noise("random", self.protocol.random_bits())?;
        }
        self.sim.step();
        Ok(())
    }

    /// Drives `seed` with noise, and `seed_load` with `load`.
    pub(super) fn set_seed(&mut self, load: bool) -> Result<(), PortError> {
        self.set_noise("seed", self.protocol.seed_bits())?;
        self.sim.set_value("seed_load", load.into())
    }

    fn set_noise(&mut self, port: &str, bits: usize) -> Result<(), PortError> {
        let words = 0..bits * self.sim.lanes().div_ceil(64);
        let planes: Vec<u64> = words.map(|_| self.random.word()).collect();
        self.sim.set(port, &planes)
    }

    /// Drives a port with a value for each lane, in fresh shares. A short list repeats.
    pub(super) fn set_secret(
        &mut self,
        port: &str,
        values: &[impl AsRef<[u8]>],
    ) -> Result<(), PortError> {
        if !self.protocol.is_masked() {
            return self.sim.set_bytes(port, values);
        }
        let lanes = values.iter().cycle().take(self.sim.lanes());
        let split = |value: &[u8]| {
            let (mut shares, mut rest) = (Vec::new(), value.to_vec());
            for at in (1..self.protocol.shares()).flat_map(|_| 0..value.len()) {
                let noise = self.random.word() as u8;
                shares.push(noise);
                rest[at] ^= noise;
            }
            [shares, rest].concat()
        };
        let shared: Vec<_> = lanes.map(AsRef::as_ref).map(split).collect();
        self.sim.set_bytes(port, &shared)
    }

    /// The block on `dout` in each lane, one after the other, with its shares joined.
    pub(super) fn results(&mut self) -> Result<Vec<u8>, PortError> {
        let shown = self.sim.get_bytes("dout")?;
        if !self.protocol.is_masked() {
            return Ok(shown);
        }
        let bytes = self.protocol.block_bytes();
        let lanes = shown.chunks(bytes * self.protocol.shares());
        let joined = lanes.flat_map(|shares| {
            (0..bytes)
                .map(|at| (shares[at..].iter().step_by(bytes)).fold(0, |sum, byte| sum ^ byte))
        });
        Ok(joined.collect())
    }

    pub(super) fn set_operation(&mut self, operation: Operation) -> Result<(), PortError> {
        if !self.protocol.decrypts {
            return Ok(());
        }
        self.sim
            .set_value("decrypt", (operation == Operation::Decrypt).into())
    }

    pub(super) fn set_key_size(&mut self, code: usize) -> Result<(), PortError> {
        if !self.protocol.has_several_keys() {
            return Ok(());
        }
        self.sim.set_value("key_size", code as u128)
    }

    /// A one-bit output, on which all lanes must agree.
    pub(super) fn flag(&mut self, port: &str) -> Result<bool, DriveError> {
        let lanes = self.sim.lanes();
        let words = self.sim.get(port)?;
        let in_use = |word: usize| u64::MAX >> (64 * (word + 1)).saturating_sub(lanes).min(63);
        let high: u32 = words
            .iter()
            .enumerate()
            .map(|(at, word)| (word & in_use(at)).count_ones())
            .sum();
        if high == 0 || high as usize == lanes {
            Ok(high > 0)
        } else {
            Err(DriveError::Handshake(
                "`ready` or `valid` depends on the data or the power-up state",
            ))
        }
    }

    fn wait_until_ready(&mut self) -> Result<(), DriveError> {
        for _ in 0..self.protocol.patience() {
            if self.flag("ready")? {
                return Ok(());
            }
            self.step()?;
        }
        Err(DriveError::Handshake("`ready` never rose"))
    }
}

impl Protocol {
    /// The position of `key`'s length among those of the core, if it can take the key for `operation`.
    pub(crate) fn check_key(&self, operation: Operation, key: &[u8]) -> Result<usize, DriveError> {
        let found = key.len();
        match self.keys.iter().position(|key| key.bits == 8 * found) {
            None if self.has_several_keys() => Err(DriveError::NoSuchKeyLength(found)),
            None => Err(DriveError::KeyLength {
                expected: self.key_bits() / 8,
                found,
            }),
            _ if !self.operations().contains(&operation) => Err(DriveError::EncryptsOnly),
            Some(position) => Ok(position),
        }
    }

    pub(crate) fn check_block(&self, block: &[u8]) -> Result<(), DriveError> {
        let (expected, found) = (self.block_bytes(), block.len());
        match found == expected {
            true => Ok(()),
            false => Err(DriveError::BlockLength { expected, found }),
        }
    }

    pub(crate) fn block_bytes(&self) -> usize {
        self.block_bits / 8
    }

    /// `key`, with zeros after it to fill the port.
    pub(super) fn on_key_port(&self, key: &[u8]) -> Vec<u8> {
        let mut padded = key.to_vec();
        padded.resize(self.key_bits() / 8, 0);
        padded
    }
}

/// Why a [`Driver`] stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DriveError {
    /// The simulated circuit lacks a port of the core.
    #[error(transparent)]
    Port(#[from] PortError),
    /// A key does not fit the core.
    #[error("the core takes a key of {expected} bytes, not {found}")]
    KeyLength {
        /// The bytes that the core takes.
        expected: usize,
        /// The bytes given.
        found: usize,
    },
    /// A block does not fit the core.
    #[error("the core takes a block of {expected} bytes, not {found}")]
    BlockLength {
        /// The bytes that the core takes.
        expected: usize,
        /// The bytes given.
        found: usize,
    },
    /// Decryption was asked of a core that only encrypts.
    #[error("this core only encrypts; build it for both directions")]
    EncryptsOnly,
    /// Blocks were given before a key.
    #[error("load a key before the first block")]
    NoKey,
    /// The core broke a rule of its ports.
    #[error("the core broke the handshake: {0}")]
    Handshake(&'static str),
    /// A core for any size of key was given this many bytes, which is none of the sizes.
    #[error("the core takes a key of 16, 24 or 32 bytes, not {0}")]
    NoSuchKeyLength(usize),
    /// Keys of different lengths were given together, but the lanes must keep in step.
    #[error("keys that are loaded together must have one length")]
    MixedKeyLengths,
    /// A masked core is not secure in the cells that it was mapped to. The text says where.
    #[error("the masking is broken: {0}")]
    Masking(String),
}
