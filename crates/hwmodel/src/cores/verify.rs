//! Checks a simulated core against known answers, and against software under random traffic.
//! Each function takes the [`Spec`](super::Spec) or the [`Recipe`] that the core was built from.
//!
//! ```
//! use hwmodel::cores::{Arch, Direction, Spec, verify};
//! use hwmodel::sim::Simulator;
//!
//! let core = Spec::new(Arch::Paper, Direction::Enc).build()?;
//! let mut sim = Simulator::new(core.netlist());
//! sim.power_up(7);
//! let traffic = verify::random_traffic(core.spec(), &mut sim, 1000, 7)?;
//! assert!(traffic.blocks >= 1000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use hadamix_logic::random::Random;
use hadamix_logic::sim::Simulate;

use crate::protocol::answers::{self, random_bytes};
pub use crate::protocol::answers::{Failure, Vector};
pub use crate::protocol::traffic::Traffic;
use crate::protocol::{Operation, traffic};
use crate::recipe::Recipe;

/// Resets the core and runs `vectors` through it, one in each lane.
pub fn known_answers(
    recipe: impl Into<Recipe>,
    sim: impl Simulate,
    vectors: &[Vector],
) -> Result<(), Failure> {
    chained_answers(recipe, sim, vectors, 1)
}

/// As [`known_answers`], but each block goes through the core `passes` times before it is
/// compared. NIST's Monte Carlo records for ECB take 1,000 passes.
pub fn chained_answers(
    recipe: impl Into<Recipe>,
    mut sim: impl Simulate,
    vectors: &[Vector],
    passes: usize,
) -> Result<(), Failure> {
    answers::run(recipe.into().protocol(), &mut sim, vectors, passes)
}

/// [`Recipe::random_traffic`], which this also runs for a spec.
pub fn random_traffic(
    recipe: impl Into<Recipe>,
    sim: impl Simulate,
    blocks: usize,
    seed: u64,
) -> Result<Traffic, Failure> {
    recipe.into().random_traffic(sim, blocks, seed)
}

/// [`random_traffic`] with answers from `reference(operation, key, block)`. A block `B` is an array or
/// a `Vec` of bytes. An array of another length than the core's block fails the check.
pub fn random_traffic_against<B: AsRef<[u8]> + for<'a> TryFrom<&'a [u8]>>(
    recipe: impl Into<Recipe>,
    mut sim: impl Simulate,
    blocks: usize,
    seed: u64,
    reference: impl Fn(Operation, &[u8], B) -> B,
) -> Result<Traffic, Failure> {
    let on_bytes = |operation, key: &[u8], block: &[u8]| {
        let answer = |block| reference(operation, key, block).as_ref().to_vec();
        B::try_from(block).map_or(Vec::new(), answer)
    };
    traffic::run(&recipe.into().protocol(), &mut sim, blocks, seed, &on_bytes)
}

impl Recipe {
    /// `count` seeded vectors for the core, answered by the software cipher. Every three vectors share a
    /// key. From one key to the next, the direction and the key's length change if the core has several.
    pub fn random_vectors(&self, count: usize, seed: u64) -> Vec<Vector> {
        let (protocol, software) = (self.protocol(), self.cipher.software(&self.spec));
        let (lengths, operations) = (protocol.key_lengths(), protocol.operations());
        let (mut random, mut key) = (Random::new(seed), Vec::new());
        let vector = |at: usize| {
            if at.is_multiple_of(3) {
                key = random_bytes(&mut random, lengths[at / 3 % lengths.len()]);
            }
            let operation = operations[at / 3 % operations.len()];
            let input = random_bytes(&mut random, protocol.block_bits());
            Vector {
                operation,
                output: software(operation, &key, &input),
                key: key.clone(),
                input,
            }
        };
        (0..count).map(vector).collect()
    }

    /// An example for each length of key and each direction that the core has. For AES it is that of
    /// FIPS-197 appendix C, and for its variants the software cipher supplies the answer.
    pub fn examples(&self) -> Vec<Vector> {
        let both_ways = |encryption: Vector| {
            let decryption = Vector {
                operation: Operation::Decrypt,
                key: encryption.key.clone(),
                input: encryption.output.clone(),
                output: encryption.input.clone(),
            };
            [encryption, decryption]
        };
        let (protocol, examples) = (self.protocol(), self.cipher.examples(&self.spec));
        let vectors = examples.into_iter().flat_map(both_ways);
        vectors.filter(|vector| vector.suits(&protocol)).collect()
    }

    /// Where the answers of the [`examples`](Self::examples) come from, in words.
    pub fn source_of_examples(&self) -> String {
        self.names().examples
    }

    /// Resets the core and checks at least `blocks` random blocks against the software cipher.
    ///
    /// The traffic has stalls, new keys, changes of direction and resets in mid-block. It also has what
    /// a core must ignore: requests while it is not ready, `start` before a key or together with one, and
    /// noise on `din`, `key`, `key_size` and `decrypt`. Unless the core has no output gate, `dout` must
    /// be zero in every cycle without a result.
    pub fn random_traffic(
        &self,
        mut sim: impl Simulate,
        blocks: usize,
        seed: u64,
    ) -> Result<Traffic, Failure> {
        let software = self.cipher.software(&self.spec);
        traffic::run(&self.protocol(), &mut sim, blocks, seed, &software)
    }
}

#[cfg(test)]
mod tests {
    use hadamix_logic::sim::Simulator;

    use crate::cores::{Arch, Direction, Spec};
    use crate::tower::Basis;

    /// This is a unit test because each basis has wide maps of its own, which unit tests do not search for.
    #[test]
    fn any_basis_gives_a_correct_core() {
        // The step is prime to 255, so this meets all eight isomorphisms, with different offsets.
        for basis in Basis::all().step_by(127).map(Some) {
            for arch in [Arch::Paper, Arch::Tower] {
                let spec = Spec {
                    basis,
                    ..Spec::new(arch, Direction::Both)
                };
                let core = spec.build().unwrap();
                let mut sim = Simulator::new(core.netlist());
                sim.power_up(1);
                assert_eq!(
                    super::known_answers(spec, sim, &core.recipe().examples()),
                    Ok(()),
                    "{spec}"
                );
            }
        }
    }
}
