//! What a schedule needs of a round.
//!
//! A block [enters](Round::enter) under the first round key. Under each further round key it is then
//! [substituted](Round::substitute) and [mixed](RoundEnd::mix), and after the last it
//! [leaves](RoundEnd::leave). States and keys are lists of bytes, in whatever form suits the round.
//! What passes between two steps of a round is a list of wires that only the round interprets.

use hadamix_logic::netlist::{Builder, Byte, Wire};

use super::interleaved::MaskedRound;
use super::{Control, Cut, DataPorts};
use crate::parts::words::select;
use crate::spec::Unsupported;

/// The lines with which a schedule steers one copy of a round. A line that a core does not need is a
/// constant, and the gates that it would steer then fall away.
#[derive(Clone, Copy)]
pub(crate) struct Steering {
    /// The next state is a new block, and not the result of this round.
    pub(crate) open: Wire,
    /// The complement of `open`.
    pub(crate) busy: Wire,
    /// The new block is to be decrypted.
    pub(crate) new_decrypts: Wire,
    /// The block before the cut is being decrypted.
    pub(crate) early_decrypts: Wire,
    /// The block after the cut is being decrypted.
    pub(crate) decrypts: Wire,
    /// The result must be hidden while this is low. See [`RoundEnd::gates_result`].
    pub(crate) showing: Wire,
}

/// What a round makes of a block.
pub(crate) struct Outcome {
    /// The next value of the state register.
    pub(crate) next: Vec<Byte>,
    /// What [`RoundEnd::leave`] needs, if this round is the last.
    pub(crate) last: Vec<Wire>,
}

/// The steps after a round's substitution. If they are linear, a masked core runs them on each share.
pub(crate) trait RoundEnd {
    /// Finishes the round under `key`, but takes `first`, from [`Round::enter`], while `steering.open`
    /// is high. That selector is the round's, because it can often merge with the choice of direction.
    fn mix(
        &self,
        b: &mut Builder,
        steering: &Steering,
        substituted: &[Wire],
        key: &[Byte],
        first: &[Byte],
    ) -> Outcome;

    /// The cipher's result, from [`Outcome::last`].
    fn leave(&self, b: &mut Builder, steering: &Steering, last: &[Wire]) -> Vec<Byte>;

    /// Whether [`leave`](Self::leave) already gives zero while `steering.showing` is low. If not, the
    /// schedule adds a gate to each bit.
    fn gates_result(&self) -> bool {
        false
    }
}

/// The logic from one state to the next.
pub(crate) trait Round: RoundEnd {
    /// Logic that the key and the block both pass before anything else reads them.
    fn read_ports(&self, _: &mut Builder, ports: DataPorts) -> DataPorts {
        ports
    }

    /// A new block under the first round key.
    fn enter(&self, b: &mut Builder, steering: &Steering, din: &[Byte], key: &[Byte]) -> Vec<Byte>;

    /// The state that [`mix`](RoundEnd::mix) makes of `first` while it is open. The first round of an
    /// unrolled core has no round before it to do that.
    fn first_state(&self, _: &mut Builder, _: &Steering, first: &[Byte]) -> Vec<Byte> {
        first.to_vec()
    }

    /// The round up to where it needs the key. Every path through it must pass `cut` once.
    fn substitute(
        &self,
        b: &mut Builder,
        steering: &Steering,
        cut: Cut,
        state: &[Byte],
    ) -> Vec<Wire>;

    fn key_step(&self) -> Box<dyn KeyStep + '_>;

    /// The same round on shares, or the reason why there is none.
    fn masked(&self) -> Result<Box<dyn MaskedRound>, Unsupported>;

    /// Lines for the header of the Verilog, which say what else decided the gates.
    fn origin(&self) -> String {
        String::new()
    }
}

/// The logic from one round key to the next, and back when decrypting. It works on a *key state*,
/// whose first bytes are the round key.
pub(crate) trait KeyStep {
    fn state_bytes(&self) -> usize;

    fn round_key_bytes(&self) -> usize {
        self.state_bytes()
    }

    /// The first key state, from the port `key`.
    fn load(&self, _: &mut Builder, _: &Control, key: &[Byte]) -> Vec<Byte> {
        key.to_vec()
    }

    /// Picks `stored` in step 0, and `working` after it.
    fn source(
        &self,
        b: &mut Builder,
        control: &Control,
        stored: &[Byte],
        working: &[Byte],
    ) -> Vec<Byte> {
        select(b, control.open, working, stored)
    }

    /// The key state one step after `source`, or one step before it while `control.reverse` is high.
    /// In a pipelined core `source` is steady for two cycles, so the step may pass `cut` or not.
    fn step(&self, b: &mut Builder, control: &Control, cut: Cut, source: &[Byte]) -> Vec<Byte>;

    /// The key state from which decryption starts, in parts, each with the line that is high when a
    /// forward run has that part in `working`.
    fn last_state(&self, control: &Control, working: &[Byte]) -> Vec<(Wire, Vec<Byte>)> {
        vec![(control.capture, working.to_vec())]
    }

    /// The last bytes of a round key that are cheaper to compute than to store, given all the `later`
    /// round keys in order. An unrolled core that only encrypts asks for them.
    fn derive_from_later(&self, _: &mut Builder, _: Cut, _later: &[Vec<Byte>]) -> Vec<Byte> {
        Vec::new()
    }
}
