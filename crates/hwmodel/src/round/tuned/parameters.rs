//! The numbers that steer the search. They are heuristics, and no design's correctness rests on them.
//! A change to one changes the design that each seed gives, so the built-in designs must then be
//! searched for again.
//!
//! Areas are in gate equivalents (GE), times in ps and loads in fF. Odds of n mean one time in n.

use crate::choices::Direction;

pub(super) const PARAMETERS: Parameters = Parameters {
    moves_per_effort: 180_000,
    shortlist: 400,
    heats: [(16, 1), (6, 1), (2, 2), (1, 2)],
    shares_per_heat: 2,
    phi_one_weight: 3,
    phi_level_weight: 20,
    omega_one_weight: 2,

    stages: 100,
    first_stage: Stage {
        temperature: 0.62,
        smoothing: 75.0,
        delay_weight: 1.6,
    },
    last_stage: Stage {
        temperature: 0.2,
        smoothing: 20.0,
        delay_weight: 1.0,
    },

    dual_gate_odds: 12,
    gates_in_sbox: [1, 1, 2, 2, 2, 2, 2, 3],
    gates_in_sum: [1, 2, 2, 2],
    most_delay: 80,
    steps_back: [1, 1, 2, 2, 2, 3],
    step_forward_odds: 3,
    needless_inverters_odds: 4,
};

pub(super) struct Parameters {
    // From all bases to one.
    /// The proposals for each unit of effort: one to two seconds' worth.
    pub(super) moves_per_effort: u64,
    /// How many of the lightest bases get a first slice and an estimate.
    pub(super) shortlist: usize,
    /// For each heat of the contest, how many candidates go on, and how many copies of each are annealed.
    pub(super) heats: [(usize, usize); 4],
    /// The moves of one heat, as a multiple of those for the key schedule's S-box.
    pub(super) shares_per_heat: u64,
    /// "Lightest" counts the ones in a basis's matrices. A one in Φ, the map after the inversion,
    /// counts this much, as every path crosses it;
    pub(super) phi_one_weight: u32,
    /// each of its XOR levels counts this much;
    pub(super) phi_level_weight: u32,
    /// and a one in Ω, which is Φ times 03, counts this much. Any other one counts 1.
    pub(super) omega_one_weight: u32,

    // Annealing.
    /// The settings go from `first_stage` to `last_stage` in this many equal steps.
    pub(super) stages: u64,
    pub(super) first_stage: Stage,
    /// Finished slices are compared with its smoothing. Mapping moves delays by about as much.
    pub(super) last_stage: Stage,

    // Proposals.
    /// A gate of the S-box is replaced by its dual: the same function of the inverted inputs.
    pub(super) dual_gate_odds: usize,
    /// The most new gates for a signal of the S-box. One entry is drawn at random.
    pub(super) gates_in_sbox: [usize; 8],
    /// The same for a signal of the linear layer.
    pub(super) gates_in_sum: [usize; 4],
    /// How much later than a signal its new operands may arrive, at most.
    pub(super) most_delay: usize,
    /// How many gates back from a signal a new operand is looked for. One entry is drawn at random.
    pub(super) steps_back: [usize; 6],
    /// From there, one of the gates that read it is taken instead.
    pub(super) step_forward_odds: usize,
    /// Of a product's two forms, NAND and NOR, the one that needs inverters is taken.
    pub(super) needless_inverters_odds: usize,
}

/// The settings of one stage of annealing.
pub(super) struct Stage {
    /// The typical loss, in GE, that a change may bring and still be kept.
    pub(super) temperature: f32,
    /// Two paths within this time of each other both count towards the period.
    pub(super) smoothing: f32,
    /// How much a change of period counts, where 1 is what it is worth. A faster circuit needs many
    /// paths shortened at once, and a smaller one comes gate by gate, so speed is sought first.
    pub(super) delay_weight: f32,
}

/// The parts of a core that the search does not change, rounded from cores mapped to NanGate 45 nm
/// with that library's default boundary.
pub(super) struct RestOfCore {
    /// Registers, selectors and key schedule, for each of the 16 bytes.
    pub(super) area: f32,
    /// The part of that which is the key schedule's S-boxes.
    pub(super) key_sbox_area: f32,
    /// The load on each output of a slice.
    pub(super) load: f32,
    /// From an encrypted byte through the selector into the register.
    pub(super) after_encryption: f32,
    /// The same from a decrypted byte.
    pub(super) after_decryption: f32,
    /// From the last round through the output gate, or the selector that serves as one.
    pub(super) after_last_round: f32,
    /// The setup time of the flip-flop that takes `dout`.
    pub(super) output_delay: f32,
    /// The path from the flip-flop that drives `start` to the state register, but for its maps.
    pub(super) around_input_map: f32,
    /// Each XOR level of a map at the ports.
    pub(super) per_map_level: f32,
    /// The rest of the path through a key S-box: the selector before it and the sums after it.
    pub(super) around_key_sbox: f32,
}

pub(super) const fn rest_of_core(direction: Direction) -> RestOfCore {
    let both = RestOfCore {
        area: 400.0,
        key_sbox_area: 50.0,
        load: 2.3,
        after_encryption: 100.0,
        after_decryption: 75.0,
        after_last_round: 45.0,
        output_delay: 40.0,
        around_input_map: 400.0,
        per_map_level: 50.0,
        around_key_sbox: 285.0,
    };
    match direction {
        Direction::Both => both,
        Direction::Enc => RestOfCore {
            area: 310.0,
            after_encryption: 80.0,
            after_last_round: 20.0,
            around_key_sbox: 185.0,
            ..both
        },
    }
}
