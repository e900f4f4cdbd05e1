//! No protection: each bit is one wire.

use hadamix_logic::netlist::Builder;

use super::{Built, Protection};
use crate::protocol::Protocol;
use crate::schedule::{self, Inputs, Plan, Round};
use crate::spec::{Spec, Unsupported, refuse_if};

pub(super) struct Unprotected;

impl Protection for Unprotected {
    fn check(&self, spec: &Spec, _: &dyn Round) -> Result<(), Unsupported> {
        refuse_if(
            spec.prng,
            "the generator makes masks, so it needs 2 or 3 shares",
        )
    }

    fn check_behavioural(&self) -> Result<(), Unsupported> {
        Ok(())
    }

    fn protocol(&self, plan: &Plan) -> Protocol {
        schedule::of(&plan.spec).protocol(plan)
    }

    fn build(&self, name: &str, plan: &Plan, round: &dyn Round) -> Built {
        let mut b = Builder::new(name);
        let inputs = Inputs::new(&mut b, plan, &self.protocol(plan));
        let outputs = schedule::of(&plan.spec).build(&mut b, plan, round, &inputs);
        Built {
            netlist: outputs.finish(b),
            origin: round.origin(),
        }
    }

    fn name_suffix(&self, _: &Spec) -> String {
        String::new()
    }

    fn in_words(&self, _: &Spec) -> String {
        "The core has no countermeasures against side channels or faults, and reset does not erase keys.".into()
    }
}
