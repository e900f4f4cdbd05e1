//! Field arithmetic on bit planes, which is how the portable back end runs a batch.

use core::{array::from_fn, hint::black_box, ops::BitXor};

use hadamix_gf256::{
    lanes::{ByDoubling, ByteMap, Lanes, MapsBytes},
    unroll,
};

use super::{Planes, Swar};

/// The lanes of the portable back end for a batch of 64 blocks. Their values are [`Planes`].
#[derive(Clone, Copy)]
pub struct BitPlanes;

impl Lanes for BitPlanes {
    type Bytes = Planes;
    type Secret = Planes;
    type Products = ByDoubling;

    #[inline(always)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        Swar.apart(work)
    }

    #[inline(always)]
    fn once<T>(self, work: impl FnOnce() -> T) -> T {
        Swar.once(work)
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Planes {
        Planes::splat(byte)
    }

    /// With a constant factor this folds into some forty XORs, but only in an optimised build.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(debug_assertions, inline)]
    #[allow(unused_assignments)] // After the last bit.
    fn scale(self, factor: u8, &(mut x): &Planes) -> Planes {
        let mut product = self.splat(0);
        unroll!(BIT in 8 => {
            if factor >> BIT & 1 == 1 {
                product = product ^ x;
            }
            if factor >> BIT <= 1 {
                return product;
            }
            x = self.double(&x);
        });
        unreachable!("a byte has eight bits")
    }

    #[inline(always)]
    fn double(self, &Planes([b0, b1, b2, b3, b4, b5, b6, b7]): &Planes) -> Planes {
        Planes([b7, b0 ^ b7, b1, b2 ^ b7, b3 ^ b7, b4, b5, b6])
    }

    #[inline(always)]
    fn secret(self, factor: u8) -> Planes {
        // Hides that the words are masks, which the optimiser could turn into branches.
        black_box(self.splat(factor))
    }

    #[inline(always)]
    fn scale_secret(self, factor: &Planes, x: &Planes) -> Planes {
        self.apart(move || {
            let (mut product, mut x) = ([0; 8], *x);
            for mask in factor.0 {
                for (sum, plane) in product.iter_mut().zip(x.0) {
                    *sum ^= plane & mask;
                }
                x = self.double(&x);
            }
            Planes(product)
        })
    }
}

impl MapsBytes for BitPlanes {
    #[inline]
    fn byte_map(images: [u8; 8]) -> ByteMap {
        [u128::from(u64::from_le_bytes(images)).to_le_bytes(); 2]
    }

    #[inline(always)]
    fn map_bytes(self, map: &ByteMap, x: &Planes) -> Planes {
        self.apart(move || {
            let terms = x.0.iter().zip(map[0]).map(|(plane, image)| {
                let Planes(masks) = self.splat(image);
                Planes(from_fn(|bit| masks[bit] & plane))
            });
            terms.fold(self.splat(0), Planes::bitxor)
        })
    }
}
