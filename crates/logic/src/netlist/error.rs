//! What can be wrong with a circuit.

use super::Gate;

/// Why [`Builder::finish`](super::Builder::finish) refused a circuit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A declared wire was never driven, or a register never connected.
    #[error("nothing drives `{wire}`; drive or connect it")]
    Undriven {
        /// The wire's full name.
        wire: String,
    },
    /// A wire was driven that already had a driver.
    #[error("`{wire}` has two drivers; remove one")]
    DrivenTwice {
        /// The wire's full name.
        wire: String,
    },
    /// A wire depends on itself with no register in between.
    #[error("combinational loop through `{wire}`; break it with a register")]
    CombinationalLoop {
        /// The full name of a declared wire on the loop.
        wire: String,
    },
    /// Two buses that must be equally wide are not.
    #[error("`{place}` needs {expected} bits but was given {found}")]
    WidthMismatch {
        /// The block or signal concerned.
        place: String,
        /// The width needed.
        expected: usize,
        /// The width given.
        found: usize,
    },
    /// A table gate was given more than [`Gate::MAX_INPUTS`] inputs.
    #[error(
        "a gate in `{place}` has {found} inputs, and the most is {}",
        Gate::MAX_INPUTS
    )]
    TooManyInputs {
        /// The block that holds it.
        place: String,
        /// The number of inputs given.
        found: usize,
    },
    /// A port has no bits, or its name is taken.
    #[error("port `{name}` needs at least one bit and a name of its own (`clk` is the clock)")]
    BadPort {
        /// The port's name.
        name: String,
    },
    /// An instance was given a port that its netlist lacks.
    #[error("`{place}` has no input called `{name}`")]
    NoSuchInput {
        /// The instance.
        place: String,
        /// The name that was given.
        name: String,
    },
    /// A wire came from another builder.
    #[error("`{place}` uses a wire that belongs to another builder")]
    ForeignWire {
        /// The block in which it was used.
        place: String,
    },
}
