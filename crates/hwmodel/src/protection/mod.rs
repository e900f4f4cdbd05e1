//! The protections against side channels, each of which runs a round on values of its own kind.
//!
//! To add one, give it a folder with a [`Protection`], an option in [`Spec`], and an arm in [`of`].

mod none;
pub(crate) mod shares;

use hadamix_logic::netlist::Netlist;

use crate::protocol::Protocol;
use crate::schedule::{Plan, Round};
use crate::spec::{Spec, Unsupported};

pub(crate) trait Protection {
    /// Refuses the options and the rounds that it cannot protect, with the reason.
    fn check(&self, spec: &Spec, round: &dyn Round) -> Result<(), Unsupported>;

    /// Refuses behavioural Verilog, if the protection would not survive in it.
    fn check_behavioural(&self) -> Result<(), Unsupported>;

    /// The ports and timing that [`build`](Self::build) must keep.
    fn protocol(&self, plan: &Plan) -> Protocol;

    /// The core called `name`, for a plan and a round that passed the check.
    fn build(&self, name: &str, plan: &Plan, round: &dyn Round) -> Built;

    /// What it adds to the default name of the top module.
    fn name_suffix(&self, spec: &Spec) -> String;

    /// What the core resists and what it does not, for the header of its Verilog.
    fn in_words(&self, spec: &Spec) -> String;
}

pub(crate) struct Built {
    pub(crate) netlist: Netlist,
    /// See [`Round::origin`].
    pub(crate) origin: String,
}

/// The list of the protections.
pub(crate) fn of(spec: &Spec) -> &'static dyn Protection {
    match spec.shares {
        1 => &none::Unprotected,
        _ => &shares::Shares,
    }
}
