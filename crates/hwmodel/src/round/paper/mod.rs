//! The architecture of Ueno et al., "High Throughput/Gate AES Hardware Architectures Based on Datapath
//! Compression", with and without its multiplicative offset.
//!
//! This is not the conventional round in another basis. It merges the S-box's affine map with the
//! matrix and with the round key, so nothing in it is SubBytes or MixColumns alone.

mod round;
mod two_directions;

use super::aes::Variant;
use super::aes::masked::{MaskedBasis, MaskedSbox};
use crate::choices::{Direction, Mix};
use crate::parts::tower::Basis;
use crate::schedule::Round;
use crate::spec::{Unsupported, refuse_if};
use round::PaperRound;

/// The winner of the exhaustive search in the test below.
const MASKED_BASIS: MaskedBasis = MaskedBasis {
    z: 0x5c,
    u: 0x77,
    v: 0x6b,
};

pub(super) fn round(variant: Variant) -> Result<Box<dyn Round>, Unsupported> {
    in_basis(
        variant,
        Basis::spanned_by(0x50, 0x15, 0x6e),
        Some(MASKED_BASIS),
    )
}

pub(super) fn round_without_offset(variant: Variant) -> Result<Box<dyn Round>, Unsupported> {
    refuse_if(
        variant.spec.basis.is_some_and(|basis| basis.gamma() != 1),
        "the no-offset architecture needs gamma = 01; use the paper architecture for an offset",
    )?;
    in_basis(variant, Basis::spanned_by(0x0c, 0x07, 0x01), None)
}

/// `best` is the winner of the exhaustive search over bases, which a test repeats.
fn in_basis(
    variant: Variant,
    best: Basis,
    masked_basis: Option<MaskedBasis>,
) -> Result<Box<dyn Round>, Unsupported> {
    if (variant.spec.direction, variant.mix) != (Direction::Both, Mix::Separate) {
        variant.has_no_gating()?;
    }
    let basis = variant.spec.basis.unwrap_or(best);
    Ok(Box::new(PaperRound {
        variant,
        basis,
        masked_basis,
    }))
}

/// What a masked core keeps of the paper's idea: the state and the keys stay in the inversion's basis.
fn masked_sbox(basis: MaskedBasis) -> MaskedSbox {
    MaskedSbox::new(basis, basis.decoding())
}

#[cfg(test)]
mod tests {
    use super::{MASKED_BASIS, masked_sbox};
    use crate::round::aes::masked;

    #[test]
    #[ignore = "exhaustive: scripts/test runs it"]
    fn the_masked_round_has_the_best_basis() {
        assert_eq!(masked::best_basis(masked_sbox), Some(MASKED_BASIS));
    }
}
