//! The figures by which Ueno et al. compare AES cores, for a core mapped to a library.

use hadamix_logic::cells::{MappedNetlist, MappedSimulator, Power, Timing};
use hadamix_logic::random::Random;
use hadamix_logic::sim::Simulate;

use crate::protocol::{DriveError, Driver, Operation, Protocol};
use crate::recipe::Recipe;

/// The size, speed and power of a mapped core.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Performance {
    /// The area in gate equivalents.
    pub gate_equivalents: f64,
    /// The clock period, and the path that sets it.
    pub timing: Timing,
    /// The cycles of one block, counting the one in which it is presented: 11 for AES-128.
    pub latency_cycles: usize,
    /// Power while encrypting one block after another.
    pub encrypt: Power,
    /// The same while decrypting, if the core can.
    pub decrypt: Option<Power>,
    block_bits: usize,
}

impl Performance {
    /// The fewest blocks from which a confidence interval is worked out.
    pub const MIN_BLOCKS: usize = 8;

    /// Measures `mapped`, which must be made from the core of `recipe`, which may be a spec.
    ///
    /// Power is the mean over `blocks` random blocks (at least [`MIN_BLOCKS`](Self::MIN_BLOCKS)),
    /// each under a random key of its own and in the middle of a stream. `on_block` is called
    /// after each, in each direction.
    ///
    /// # Errors
    ///
    /// If `mapped` lacks that core's ports or breaks their rules.
    pub fn measure(
        recipe: impl Into<Recipe>,
        mapped: &MappedNetlist<'_>,
        blocks: usize,
        seed: u64,
        on_block: &dyn Fn(),
    ) -> Result<Self, DriveError> {
        let protocol = recipe.into().protocol();
        let power = |operation| -> Result<Power, DriveError> {
            let (mut random, mut samples) = (Random::new(seed), Vec::new());
            let wanted = blocks.max(Self::MIN_BLOCKS);
            while samples.len() < wanted {
                let simulator = record_stream(&protocol, mapped, operation, &mut random)?;
                // The second of the three turns has one before it and one after it. An unrolled
                // core does a block's work in each cycle, so one cycle of that turn is enough.
                let turn = protocol.latency()..=protocol.latency() + protocol.period();
                let lanes = simulator.lanes().min(wanted - samples.len());
                let too_soon = DriveError::Handshake("blocks finish sooner than they should");
                samples.extend(
                    simulator
                        .power_samples(turn, lanes, on_block)
                        .ok_or(too_soon)?,
                );
            }
            Ok(Power::mean(&samples))
        };
        Ok(Self {
            gate_equivalents: mapped.gate_equivalents(),
            timing: mapped.timing(),
            latency_cycles: protocol.latency() + 1,
            encrypt: power(Operation::Encrypt)?,
            decrypt: protocol
                .decrypts
                .then(|| power(Operation::Decrypt))
                .transpose()?,
            block_bits: protocol.block_bits(),
        })
    }

    /// The time that one block takes, in ns.
    pub fn latency_ns(&self) -> f64 {
        self.timing.period_ns * self.latency_cycles as f64
    }

    /// The highest clock frequency, in MHz.
    pub fn frequency_mhz(&self) -> f64 {
        1e3 / self.timing.period_ns
    }

    /// The throughput in Gbit/s with a block every `cycles` cycles.
    pub fn gbps(&self, cycles: usize) -> f64 {
        self.block_bits as f64 / (cycles as f64 * self.timing.period_ns)
    }

    /// That throughput per gate equivalent, in kbit/s.
    pub fn kbps_per_ge(&self, cycles: usize) -> f64 {
        self.gbps(cycles) * 1e6 / self.gate_equivalents
    }

    /// The product of one direction's power and the latency, in µW × ns.
    pub fn power_latency(&self, power: &Power) -> f64 {
        power.total() * self.latency_ns()
    }
}

/// Fills the core three times over in every lane, without a pause.
fn record_stream<'a>(
    protocol: &Protocol,
    mapped: &'a MappedNetlist<'a>,
    operation: Operation,
    random: &mut Random,
) -> Result<MappedSimulator<'a>, DriveError> {
    let simulator = MappedSimulator::new(mapped);
    let lanes = simulator.lanes();
    let mut draw = |count: usize, bits: usize| -> Vec<Vec<u8>> {
        let value = |_| (0..bits / 8).map(|_| random.word() as u8).collect();
        (0..count).map(value).collect()
    };
    let keys = draw(lanes, protocol.key_bits());
    let mut blocks = draw(
        3 * protocol.blocks_in_flight() * lanes,
        protocol.block_bits(),
    );
    let mut driver = Driver::with_protocol(protocol.clone(), simulator)?;
    driver.load_keys(operation, &keys)?;
    driver.simulator().record();
    driver.process(&mut blocks)?;
    Ok(driver.into_simulator())
}
