//! The options that pick a core.

use std::path::Path;

use hwmodel::cores::{Arch, Core, Direction, KeySize, Mix, Recipe, Scheme, Spec};
use hwmodel::tower::Basis;

use crate::choice::one_of;
use crate::error::{Error, Result};
use crate::matrices::LayerArgs;
use crate::progress;

#[derive(clap::Args)]
#[command(next_help_heading = "Core")]
pub(super) struct CoreArgs {
    /// The architecture [default: tuned; tower for a masked core; paper for an unrolled one, or with options that tuned lacks]
    #[arg(long, value_parser = one_of(Arch::ALL, Arch::name))]
    pub(super) arch: Option<Arch>,
    /// Encrypt only, or also decrypt
    #[arg(long, default_value = "enc", value_parser = one_of(Direction::ALL, Direction::name))]
    direction: Direction,
    /// The cipher
    #[arg(long, default_value = "aes", value_parser = one_of(Scheme::ALL, Scheme::name), conflicts_with_all = LayerArgs::IDS)]
    cipher: Scheme,
    #[command(flatten)]
    layer: LayerArgs,
    /// The key length; with any, a port chooses it with each key
    #[arg(long, value_name = "BITS", default_value = "128", value_parser = one_of(KeySize::ALL, KeySize::name))]
    key_bits: KeySize,
    /// Add a register in the middle of the round, for twice as many blocks in flight
    #[arg(long)]
    pipeline: bool,
    /// Build every round, for a block in each cycle
    #[arg(long)]
    unroll: bool,
    /// Mask the core: split keys and data into this many shares, against one probe fewer
    #[arg(long, value_name = "S", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=3))]
    shares: u8,
    /// Give a masked core a Trivium generator, seeded through ports, in place of the port `random`
    #[arg(long)]
    prng: bool,
    /// How an involutory matrix is built [default: separate for enc, shared for both]
    #[arg(long, value_parser = one_of(Mix::ALL, Mix::name))]
    mix: Option<Mix>,
    /// The tower field and offset, from `hw search`
    #[arg(long, value_name = "BETA,ALPHA,GAMMA")]
    basis: Option<Basis>,
    /// Let the idle direction's path switch, to see what gating saves
    #[arg(long)]
    no_gating: bool,
    /// Do not hold dout at zero while valid is low, nor give a masked core registers at its ports; it then gives away the key
    #[arg(long)]
    no_output_gate: bool,
}

impl CoreArgs {
    /// The chosen core, or a usage error if that combination is not built. Call it once: it reads
    /// the matrix.
    pub(super) fn recipe(&self) -> Result<Recipe> {
        let mut spec = Spec::new(self.arch.unwrap_or_default(), self.direction);
        spec.cipher = self.cipher;
        spec.key_size = self.key_bits;
        spec.pipeline = self.pipeline;
        spec.unroll = self.unroll;
        spec.shares = self.shares.into();
        spec.prng = self.prng;
        spec.mix = self.mix;
        spec.basis = self.basis;
        spec.gating = !self.no_gating;
        spec.output_gate = !self.no_output_gate;
        let mut recipe = match self.layer.read()? {
            Some(layer) => spec.with_layer(layer),
            None => spec.into(),
        };
        if self.arch.is_none() {
            recipe = recipe.with_default_arch();
        }
        recipe.check().map_err(Error::usage)?;
        Ok(recipe)
    }

    /// The value of `--matrix`, which may name a file that no output should replace.
    pub(super) fn source(&self) -> Option<&Path> {
        self.layer.source()
    }
}

pub(super) fn build(recipe: &Recipe) -> Result<Core> {
    let _spinner = progress::spinner("building the core");
    recipe.build().map_err(Error::usage)
}
