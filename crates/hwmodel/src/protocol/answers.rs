//! Known answers, and how a core can fail a check.

use hadamix_logic::random::Random;
use hadamix_logic::sim::{PortError, Simulate};

use super::driver::{DriveError, Driver};
use super::timing::{Operation, Protocol};

/// One block with its key and its right answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vector {
    /// Which way the block goes.
    pub operation: Operation,
    /// The cipher key, also when decrypting.
    pub key: Vec<u8>,
    /// What goes to `din`.
    pub input: Vec<u8>,
    /// What must come from `dout`.
    pub output: Vec<u8>,
}

impl Vector {
    /// Whether a core with this protocol takes the vector's key, its block and its direction.
    pub fn suits(&self, protocol: &Protocol) -> bool {
        protocol.check_key(self.operation, &self.key).is_ok()
            && protocol.check_block(&self.input).is_ok()
    }

    pub(super) fn check(&self, index: Option<usize>, found: &[u8]) -> Result<(), Failure> {
        if found == self.output {
            Ok(())
        } else {
            Err(Failure::Mismatch {
                index,
                vector: self.clone(),
                found: found.into(),
            })
        }
    }
}

/// Resets the core, and sends each of `vectors` through it `passes` times, one in each lane.
pub(crate) fn run(
    protocol: Protocol,
    sim: &mut dyn Simulate,
    vectors: &[Vector],
    passes: usize,
) -> Result<(), Failure> {
    let lanes = sim.lanes();
    let mut driver = Driver::with_protocol(protocol, sim)?;
    for operation in [Operation::Encrypt, Operation::Decrypt] {
        let mut chosen: Vec<_> = vectors
            .iter()
            .enumerate()
            .filter(|(_, vector)| vector.operation == operation)
            .collect();
        // The lanes keep in step, so each batch has one length of key.
        chosen.sort_by_key(|(_, vector)| vector.key.len());
        let lengths = chosen.chunk_by(|(_, a), (_, b)| a.key.len() == b.key.len());
        for batch in lengths.flat_map(|alike| alike.chunks(lanes)) {
            let (keys, mut blocks): (Vec<_>, Vec<_>) = batch
                .iter()
                .map(|(_, vector)| (&vector.key, vector.input.clone()))
                .unzip();
            driver.load_keys(operation, &keys)?;
            (0..passes).try_for_each(|_| driver.process(&mut blocks))?;
            batch
                .iter()
                .zip(blocks)
                .try_for_each(|(&(index, vector), found)| vector.check(Some(index), &found))?;
        }
    }
    Ok(())
}

pub(crate) fn random_bytes(random: &mut Random, bits: usize) -> Vec<u8> {
    let bytes = std::iter::repeat_with(|| random.word().to_be_bytes()).flatten();
    bytes.take(bits / 8).collect()
}

/// A cipher in software: the result of an operation, given a key and then a block.
pub(crate) type Software<'a> = dyn Fn(Operation, &[u8], &[u8]) -> Vec<u8> + 'a;

/// How a core failed a check.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The core could not be driven.
    #[error(transparent)]
    Drive(#[from] DriveError),
    /// A block came out wrong.
    #[non_exhaustive]
    #[error("{}", mismatch(vector, found))]
    Mismatch {
        /// The vector's position, if it came from a list.
        index: Option<usize>,
        /// The question and its right answer.
        vector: Vector,
        /// What the gates gave.
        found: Vec<u8>,
    },
    /// `ready` or `valid` was wrong.
    #[non_exhaustive]
    #[error("`{port}` should not have been {} at clock edge {edge}", if *found { "high" } else { "low" })]
    Timing {
        /// The port.
        port: &'static str,
        /// The clock edge before which it was wrong, counted from the first reset.
        edge: usize,
        /// Its value then.
        found: bool,
    },
    /// `dout` was not zero while `valid` was low, in a core that has the output gate.
    #[non_exhaustive]
    #[error(
        "`dout` showed {} while `valid` was low, at clock edge {edge}",
        hex(found)
    )]
    Exposed {
        /// The clock edge before which it did, counted from the first reset.
        edge: usize,
        /// What it showed.
        found: Vec<u8>,
    },
}

impl From<PortError> for Failure {
    fn from(error: PortError) -> Self {
        Failure::Drive(error.into())
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn mismatch(vector: &Vector, found: &[u8]) -> String {
    let verb = match vector.operation {
        Operation::Encrypt => "encrypting",
        Operation::Decrypt => "decrypting",
    };
    let [input, key, found, output] =
        [&vector.input[..], &vector.key, found, &vector.output].map(hex);
    format!("{verb} {input} with key {key} gave {found}, not {output}")
}
