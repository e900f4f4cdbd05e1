//! What the [schedule of a masked core](super::interleaved) needs of a round, and the lines that it gives it.

use hadamix_logic::netlist::{Builder, Byte, Netlist, Wire};

use super::{RoundEnd, RoundKeys};
use crate::parts::shares::Masks;

/// A round on shares. Its [`RoundEnd`], and each method that takes one share, must be linear.
pub(crate) trait MaskedRound: RoundEnd {
    /// One share of a new block, plus that share of `key`.
    fn enter(&self, b: &mut Builder, din: &[Byte], key: &[Byte]) -> Vec<Byte>;

    /// One share's way from the state into the gadgets.
    fn before_gadgets(
        &self,
        b: &mut Builder,
        share: usize,
        decrypts: Wire,
        state: &[Byte],
    ) -> Vec<Byte>;

    /// The gadgets, which alone see all the shares, up to their third and last registers.
    fn gadgets(&self, b: &mut Builder, shares: &[Vec<Byte>], masks: &mut Masks)
    -> AfterGadgets<'_>;

    /// The key schedule, which gives each share of the round keys. `key` has the shares of the port, and
    /// `state` those of the state register, which keeps the old key while [`Turns::replacing_key`] is high.
    fn keys(
        &self,
        b: &mut Builder,
        turns: &Turns,
        key: &[Vec<Byte>],
        state: &[Vec<Byte>],
        masks: &mut Masks,
    ) -> Vec<RoundKeys>;

    /// One S-box as a circuit of its own: see [`Recipe::masked_sbox`](crate::cores::Recipe::masked_sbox).
    fn sbox_alone(&self, shares: usize) -> Netlist;
}

/// Builds one share's way from the last registers of the gadgets to [`RoundEnd::mix`].
pub(crate) type AfterGadgets<'a> = Box<dyn Fn(&mut Builder, usize) -> Vec<Wire> + 'a>;

/// The lines that say whose turn it is in each stage of the round and of the key schedule. The table
/// in [`control`](super::interleaved::control) explains steps and phases.
pub(crate) struct Turns {
    pub(crate) ready: Wire,
    pub(crate) valid: Wire,
    /// A result leaves the last round in this cycle.
    pub(crate) finishing: Wire,
    /// This edge accepts the block on `din`.
    pub(crate) accept: Wire,
    /// A block leaves the S-boxes for another round.
    pub(crate) returning: Wire,
    /// The state register holds a block.
    pub(crate) state_occupied: Wire,
    /// One-hot, one wire for each round.
    pub(crate) steps: Vec<Wire>,
    /// One-hot.
    pub(crate) phases: Vec<Wire>,
    /// The next cycle is in step 0.
    pub(crate) next_first_step: Wire,
    /// A new key replaces the stored one at this edge, or did earlier in step 0. The run needs the old
    /// one until that step ends, so the state register keeps it.
    pub(crate) replacing_key: Wire,
    /// A run is under way, or begins in this cycle.
    pub(crate) active: Wire,
    /// The key schedule's S-box is in use. Only an idle core leaves it empty.
    pub(crate) substituting: Wire,
    /// One-hot, and moving on in every cycle: the word of the stored key that is refreshed.
    pub(crate) refreshing: Vec<Wire>,
    pub(crate) load_key: Wire,
    /// Low in a reset, and until the masks are ready.
    pub(crate) rst_n: Wire,
    /// The stored key's first 128 bits take the round key, and then the same for the rest.
    pub(crate) capture: [Wire; 2],
    /// The next run decrypts.
    pub(crate) upcoming_reverse: Wire,
    /// The key schedule runs backwards.
    pub(crate) reverse: Wire,
    /// The block that enters the inversion is being decrypted, and then the one that leaves it.
    pub(crate) decrypting: [Wire; 2],
}
