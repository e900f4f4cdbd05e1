//! The kernels of one matrix and direction, for every back end.

mod instructions;
mod mix;
mod rounds;
#[cfg(feature = "table")]
mod table;

use core::marker::PhantomData;

use cipher::{InOut, InOutBuf};
use hadamix_gf256::{
    hadamard::subset_factors,
    portable::{BitPlanes, Swar},
    simd::{Job, Vector},
};

use crate::{Block, Diffusion, key_expansion::RoundKeys, keyed::Direction};
pub(crate) use instructions::StandardAes;
use mix::{Fixed, Mix, Secret};

const INLINED: &str = "on a vector back end, standard AES runs as `StandardAes`";

/// The kernels are called through these pointers so that each is compiled once, and not into every
/// mode and key size. They take the round count at run time.
#[allow(unreachable_pub)] // It is in a hidden item of `Diffusion`, which cannot be overridden.
pub struct Kernels {
    pub(crate) one: fn(&Direction, InOut<'_, '_, Block>),
    pub(crate) batch: fn(&Direction, InOutBuf<'_, '_, Block>),
    /// Writes the round keys of the opposite direction; used on the decrypting kernels.
    pub(crate) reverse_keys: fn(&Direction, &mut RoundKeys),
}

impl Kernels {
    /// For a matrix known at compile time.
    pub(crate) const fn fixed<M: Diffusion<N>, const N: usize, const INVERSE: bool>() -> Self {
        assert!(
            matches!(N, 2 | 4 | 8 | 16),
            "the matrix's size N must be 2, 4, 8 or 16"
        );
        assert!(
            M::IS_STANDARD.0 || subset_factors(M::ROW)[0] == 1,
            "the matrix is not involutory: the entries of Diffusion::ROW must XOR to 1"
        );
        Self::of::<Fixed<M>, N, INVERSE>()
    }

    /// To encrypt and to decrypt with a matrix given at run time. A 2×2 matrix runs as the 4×4
    /// one whose row ends in zeros.
    pub(crate) fn secret(size: usize) -> [&'static Self; 2] {
        const fn both<const N: usize>() -> [Kernels; 2] {
            [
                Kernels::of::<Secret, N, false>(),
                Kernels::of::<Secret, N, true>(),
            ]
        }
        static BY_SIZE: [[Kernels; 2]; 3] = [both::<4>(), both::<8>(), both::<16>()];
        BY_SIZE[size / 8].each_ref()
    }

    const fn of<X: Mix<N>, const N: usize, const INVERSE: bool>() -> Self {
        Self {
            one: |keyed, block| {
                keyed
                    .platform
                    .run(One::<X, N, INVERSE>(keyed, block, PhantomData))
            },
            batch: |keyed, blocks| {
                keyed
                    .platform
                    .run(Batch::<X, N, INVERSE>(keyed, blocks, PhantomData))
            },
            reverse_keys: |keyed, keys| {
                keyed
                    .platform
                    .run(ReverseKeys::<X, N>(keyed, keys, PhantomData))
            },
        }
    }
}

struct One<'a, X, const N: usize, const INVERSE: bool>(
    &'a Direction,
    InOut<'a, 'a, Block>,
    PhantomData<X>,
);

impl<X: Mix<N>, const N: usize, const INVERSE: bool> Job for One<'_, X, N, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn vector<Wide: Vector, Narrow: Vector>(self, _: Wide, narrow: Narrow) {
        if const { X::IS_STANDARD } {
            unreachable!("{INLINED}");
        }
        rounds::packed::<_, X, N>(narrow, INVERSE, self.0, self.1);
    }

    #[inline(never)]
    fn portable(self) {
        rounds::packed::<_, X, N>(Swar, INVERSE, self.0, self.1);
    }

    #[cfg(feature = "table")]
    #[inline(never)]
    fn table(self) {
        X::table::<INVERSE>(self.0, self.1);
    }
}

struct Batch<'a, X, const N: usize, const INVERSE: bool>(
    &'a Direction,
    InOutBuf<'a, 'a, Block>,
    PhantomData<X>,
);

impl<X: Mix<N>, const N: usize, const INVERSE: bool> Job for Batch<'_, X, N, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn vector<Wide: Vector, Narrow: Vector>(self, wide: Wide, _: Narrow) {
        if const { X::IS_STANDARD } {
            unreachable!("{INLINED}");
        }
        rounds::sliced::<_, X, N>(wide, INVERSE, self.0, self.1);
    }

    #[inline(always)]
    fn portable(self) {
        portable_batch::<X, N>(INVERSE, self.0, self.1);
    }
}

/// This is the largest kernel, so one copy serves both directions.
#[inline(never)]
fn portable_batch<X: Mix<N>, const N: usize>(
    inverse: bool,
    keyed: &Direction,
    blocks: InOutBuf<'_, '_, Block>,
) {
    rounds::sliced::<_, X, N>(BitPlanes, inverse, keyed, blocks);
}

struct ReverseKeys<'a, X, const N: usize>(&'a Direction, &'a mut RoundKeys, PhantomData<X>);

impl<X: Mix<N>, const N: usize> Job for ReverseKeys<'_, X, N> {
    type Output = ();

    #[inline(always)]
    fn vector<Wide: Vector, Narrow: Vector>(self, _: Wide, narrow: Narrow) {
        rounds::reverse_keys::<_, X, N>(narrow, self.0, self.1);
    }

    #[inline(never)]
    fn portable(self) {
        rounds::reverse_keys::<_, X, N>(Swar, self.0, self.1);
    }
}
