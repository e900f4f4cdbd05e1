//! The conventional round with a masked S-box, and the key schedule that goes with it.

mod basis;
mod key_schedule;
mod sbox;

use hadamix_logic::netlist::{Builder, Byte, Netlist, Wire};
use hadamix_logic::xor::BitMatrix;

use super::Variant;
use super::conventional::{Conventional, both_directions};
use crate::choices::KeySize;
use crate::parts::shares::{Masks, each_share};
use crate::parts::words::{add, bytes};
use crate::schedule::{AfterGadgets, MaskedRound, RoundKeys, Turns};
use crate::spec::{Unsupported, refuse_if};
pub(crate) use basis::MaskedBasis;
use key_schedule::KeySchedule;
pub(crate) use sbox::MaskedSbox;

/// The fresh bits that a masked S-box takes in each cycle: 32 for each pair of shares.
fn sbox_random_bits(shares: usize) -> usize {
    16 * shares * shares.saturating_sub(1)
}

/// Those of a whole core. The key schedule has one S-box, and refreshes one word.
pub(super) fn random_bits(shares: usize) -> usize {
    17 * sbox_random_bits(shares) + 32 * shares.saturating_sub(1)
}

pub(crate) fn round(
    variant: &Variant,
    sbox: MaskedSbox,
) -> Result<Box<dyn MaskedRound>, Unsupported> {
    let spec = &variant.spec;
    refuse_if(
        !matches!(spec.key_size, KeySize::Bits128 | KeySize::Bits256),
        "a masked core takes a key of 128 or of 256 bits",
    )?;
    refuse_if(
        spec.basis.is_some(),
        "a masked core has a tower field of its own, so it takes no basis",
    )?;
    refuse_if(!spec.gating, "a masked core has no gating to turn off")?;
    Ok(Box::new(Conventional {
        variant: variant.clone(),
        sbox,
    }))
}

impl MaskedRound for Conventional<MaskedSbox> {
    fn enter(&self, b: &mut Builder, din: &[Byte], key: &[Byte]) -> Vec<Byte> {
        let block = self.sbox.enter_home(b, din);
        add(b, key, &block)
    }

    fn before_gadgets(
        &self,
        b: &mut Builder,
        share: usize,
        decrypts: Wire,
        state: &[Byte],
    ) -> Vec<Byte> {
        let before = |&byte: &Byte| self.sbox.maps.before(b, share, decrypts, byte);
        state.iter().map(before).collect()
    }

    fn gadgets(
        &self,
        b: &mut Builder,
        shares: &[Vec<Byte>],
        masks: &mut Masks,
    ) -> AfterGadgets<'_> {
        let invert = |at: usize| {
            let x: Vec<Byte> = shares.iter().map(|share| share[at]).collect();
            self.sbox.invert(b, &format!("inversion{at}"), &x, masks)
        };
        let inverses: Vec<_> = (0..16).map(invert).collect();
        Box::new(move |b, share| {
            both_directions(
                inverses
                    .iter()
                    .map(|byte| self.sbox.after(b, share, &byte[share])),
            )
        })
    }

    fn keys(
        &self,
        b: &mut Builder,
        turns: &Turns,
        key: &[Vec<Byte>],
        state: &[Vec<Byte>],
        masks: &mut Masks,
    ) -> Vec<RoundKeys> {
        let schedule = KeySchedule {
            size: self.variant.spec.key_size,
            turns,
            sbox: &self.sbox,
        };
        schedule.build(b, key, state, masks)
    }

    fn sbox_alone(&self, shares: usize) -> Netlist {
        let mut b = Builder::new("masked_sbox");
        let sbox = MaskedSbox::new(self.sbox.basis, BitMatrix::identity(8));
        let x = bytes(&b.input("x", 8 * shares));
        let random = b.input("random", sbox_random_bits(shares));
        let x = each_share(&mut b, "input", shares, |b, i| {
            sbox.maps.before(b, i, Wire::ZERO, x[i])
        });
        let y = sbox.invert(&mut b, "inversion", &x, &mut Masks(&random));
        let y = each_share(&mut b, "output", shares, |b, i| sbox.after(b, i, &y[i]).0);
        b.output("y", y.as_flattened());
        b.finish().expect("the S-box is a well-formed circuit")
    }
}

/// The basis in which `sbox` has the least depth, and then the fewest ones in its matrices.
#[cfg(test)]
pub(crate) fn best_basis(sbox: fn(MaskedBasis) -> MaskedSbox) -> Option<MaskedBasis> {
    use super::conventional::Home;
    use crate::parts::tower::basis::{multiply, power, scaling};

    // The other root z + 1, or v and u exchanged, only reorder the bits.
    let roots = (0..=255).step_by(2).filter(|&z| power(z, 4) == z ^ 1);
    let pairs = (1..=255).flat_map(|u| (1..u).map(move |v| (u, v)));
    let independent = |&(u, v): &(u8, u8)| multiply(u, power(v, 16)) != multiply(power(u, 16), v);
    let pairs: Vec<_> = pairs.filter(independent).collect();
    let bases = roots.flat_map(|z| pairs.iter().map(move |&(u, v)| MaskedBasis { z, u, v }));
    bases.min_by_key(|&basis| {
        let sbox = sbox(basis);
        let maps = sbox.critical_maps();
        let others = [basis.norm_addend(), sbox.in_basis(scaling(2))];
        let weight: u32 = maps.into_iter().chain(&others).map(BitMatrix::weight).sum();
        (maps.map(BitMatrix::depth).into_iter().max(), weight)
    })
}
