//! Random traffic on every port, beside a model of what the ports promise.

use hadamix_logic::random::Random;
use hadamix_logic::sim::Simulate;

use super::answers::{Failure, Software, Vector, random_bytes};
use super::driver::Driver;
use super::handshake::Handshake;
use super::timing::{KeyChange, KeyTiming, Operation, Protocol};

/// A reset comes once in this many latencies, on average.
const LATENCIES_PER_RESET: usize = 12;
/// A generator gets a seed once in this many cycles, on average, whether it needs one or not.
const CYCLES_PER_SEED: usize = 16;

/// What random traffic put a core through. All lanes see the same events with different data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Blocks compared, over all lanes.
    pub blocks: usize,
    /// Clock cycles, in each of which `ready` and `valid` were compared.
    pub cycles: usize,
    /// Cycles in which the core was ready and given nothing.
    pub stalls: usize,
    /// Keys loaded.
    pub key_changes: usize,
    /// Keys loaded for the other direction.
    pub direction_changes: usize,
    /// Resets while the core was at work.
    pub resets: usize,
    /// Edges at which a ready core had to ignore `start`, for want of a key or because one came with it.
    pub ignored_starts: usize,
}

/// Resets the core and checks at least `blocks` random blocks against `reference(operation, key, block)`.
pub(crate) fn run(
    protocol: &Protocol,
    sim: &mut dyn Simulate,
    blocks: usize,
    seed: u64,
    reference: &Software,
) -> Result<Traffic, Failure> {
    let mut bench = Bench {
        protocol,
        driver: Driver::with_protocol(protocol.clone(), sim as &mut dyn Simulate)?,
        reference,
        random: Random::new(seed),
        handshake: Handshake::after_reset(protocol).already_seeded(),
        keys: None,
        seen: Traffic::default(),
    };
    while bench.seen.blocks < blocks {
        bench.cycle()?;
    }
    Ok(bench.seen)
}

#[derive(Clone, Copy, PartialEq)]
enum Request {
    Nothing,
    Start,
    LoadKey,
    /// `start` and `key_load` together, of which the key must win.
    Both,
}

struct Bench<'a> {
    protocol: &'a Protocol,
    driver: Driver<&'a mut dyn Simulate>,
    reference: &'a Software<'a>,
    random: Random,
    /// Each block under way has its answers.
    handshake: Handshake<'a, Vec<Vector>>,
    /// The key in each lane.
    keys: Option<(Operation, Vec<Vec<u8>>)>,
    seen: Traffic,
}

impl Bench<'_> {
    fn cycle(&mut self) -> Result<(), Failure> {
        let (protocol, lanes, edge) = (self.protocol, self.driver.sim.lanes(), self.seen.cycles);
        let empties = protocol.key_change == KeyChange::AfterLastBlock;
        let request = match self.random.below(8) {
            0 => Request::Nothing,
            // Each key empties an unrolled core, which must also be seen full.
            1 | 2 if empties && !self.random.one_in(protocol.latency() / 2) => Request::Start,
            // A masked core must be seen with each of its four places empty, and with a key in it.
            1 if protocol.is_masked() => Request::Nothing,
            1 | 2 if self.random.one_in(3) => Request::Both,
            1 | 2 => Request::LoadKey,
            3 | 4 if self.keys.is_none() => Request::LoadKey,
            _ => Request::Start,
        };
        let decrypts = protocol.decrypts && self.random.one_in(2);
        let operation = if decrypts {
            Operation::Decrypt
        } else {
            Operation::Encrypt
        };
        // The port has a value to spare, which stands for the longest key.
        let size_code = if protocol.has_several_keys() {
            self.random.below(4)
        } else {
            0
        };
        let timing = protocol.keys[size_code.min(protocol.keys.len() - 1)];
        let keys: Vec<_> = (0..lanes)
            .map(|_| random_bytes(&mut self.random, protocol.key_bits()))
            .collect();
        let blocks: Vec<_> = (0..lanes)
            .map(|_| random_bytes(&mut self.random, protocol.block_bits))
            .collect();
        let reset = self.random.one_in(LATENCIES_PER_RESET * protocol.latency());

        // The outputs are read after the inputs change, so a path between them would show.
        self.driver.set_operation(operation)?;
        self.driver.set_key_size(size_code)?;
        self.driver.set_secret("key", &keys)?;
        self.driver.set_secret("din", &blocks)?;
        let seeding = protocol.has_generator() && self.random.one_in(CYCLES_PER_SEED);
        if protocol.has_generator() {
            self.driver.set_seed(seeding)?;
        }
        let sim = &mut self.driver.sim;
        let raises = |alone| u128::from(request == alone || request == Request::Both);
        sim.set_value("start", raises(Request::Start))?;
        sim.set_value("key_load", raises(Request::LoadKey))?;
        sim.set_value("rst_n", (!reset).into())?;
        let ready = self.handshake.is_ready(edge);
        self.expect("ready", ready)?;
        self.check_result()?;
        self.driver.step()?;

        if seeding {
            self.handshake.seed(edge);
        }
        match request {
            _ if reset => {
                self.seen.resets += usize::from(self.handshake.is_at_work(edge));
                (self.handshake, self.keys) = (Handshake::after_reset(protocol), None);
            }
            _ if !ready => {}
            Request::Nothing => self.seen.stalls += 1,
            Request::Start => self.start(blocks),
            Request::LoadKey | Request::Both => {
                self.seen.ignored_starts += usize::from(request == Request::Both);
                self.load_keys(operation, timing, keys);
            }
        }
        self.seen.cycles += 1;
        Ok(())
    }

    fn expect(&mut self, port: &'static str, expected: bool) -> Result<(), Failure> {
        match self.driver.flag(port)? {
            found if found == expected => Ok(()),
            found => Err(Failure::Timing {
                port,
                edge: self.seen.cycles + 1,
                found,
            }),
        }
    }

    fn check_result(&mut self) -> Result<(), Failure> {
        let block_bytes = self.protocol.block_bytes();
        let due = self.handshake.take_result(self.seen.cycles);
        self.expect("valid", due.is_some())?;
        if let Some(vectors) = due {
            vectors
                .iter()
                .zip(self.driver.results()?.chunks(block_bytes))
                .try_for_each(|(vector, found)| vector.check(None, found))?;
            self.seen.blocks += vectors.len();
        } else if self.protocol.gates_output() {
            let shown = self.driver.sim.get_bytes("dout")?;
            if let Some(found) = shown
                .chunks(block_bytes)
                .find(|block| block.iter().any(|&byte| byte != 0))
            {
                let (edge, found) = (self.seen.cycles + 1, found.into());
                return Err(Failure::Exposed { edge, found });
            }
        }
        Ok(())
    }

    fn start(&mut self, blocks: Vec<Vec<u8>>) {
        let Some((operation, keys)) = &self.keys else {
            self.seen.ignored_starts += 1;
            return;
        };
        let vector = |(key, input): (&Vec<u8>, Vec<u8>)| Vector {
            operation: *operation,
            key: key.clone(),
            output: (self.reference)(*operation, key, &input),
            input,
        };
        let vectors = keys.iter().zip(blocks).map(vector).collect();
        self.handshake.start(self.seen.cycles, vectors);
    }

    fn load_keys(&mut self, operation: Operation, timing: KeyTiming, mut keys: Vec<Vec<u8>>) {
        self.handshake.load_key(self.seen.cycles, operation, timing);
        keys.iter_mut()
            .for_each(|key| key.truncate(timing.bits / 8));
        let previous = self.keys.replace((operation, keys));
        self.seen.key_changes += 1;
        self.seen.direction_changes +=
            usize::from(previous.is_some_and(|(before, _)| before != operation));
    }
}
