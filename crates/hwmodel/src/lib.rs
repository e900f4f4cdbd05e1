#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// Each of these uses only those above it, which a test checks.
mod choices;

mod protocol;

mod template;

mod wrapper;

mod parts;

mod spec;

mod schedule;

mod protection;

mod recipe;

mod round;

mod measure;

pub mod cores;

pub use parts::tower;
pub use round::tuned;

pub use cipher;
pub use hadamix_logic::{netlist, sim, verilog, view, xor};

/// [`hadamix_logic::cells`], and the figures of a mapped core.
pub mod cells {
    pub use hadamix_logic::cells::*;

    pub use crate::measure::Performance;
}

/// [`hadamix_logic::leakage`], and its experiments on a core.
///
/// ```
/// use hwmodel::cores::{Recipe, Spec};
/// use hwmodel::leakage::Checker;
///
/// let mut spec = Spec::default();
/// spec.shares = 2;
/// let core = Recipe::from(spec).with_default_arch().build()?;
/// let view = core.netlist().view();
/// assert_eq!(Checker::new(&view, &core.protocol().masking())?.structure().faults, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod leakage {
    pub use hadamix_logic::leakage::*;

    pub use crate::measure::Secret;
}
