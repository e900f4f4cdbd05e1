//! The kernels of one matrix, for every back end.

pub(crate) mod any_layer;
#[cfg(target_arch = "x86_64")]
mod chained;
mod halves;
pub(crate) mod instructions;
mod mix;
mod packed;
mod sliced;
#[cfg(feature = "table")]
mod table;
mod unfolded;

use core::marker::PhantomData;

use cipher::InOutBuf;
use hadamix_gf256::{
    hadamard::subset_factors,
    lanes::{Job, Vector},
};
use hadamix_kernels::{
    batch::Batches,
    portable::{BitPlanes, Swar},
};

use crate::schedule::Schedule;
pub(crate) use mix::FixedLayer;
use mix::{Involution, Mix, Secret, Standard};
pub(crate) use unfolded::UnfoldedKeys;

const ON_INSTRUCTIONS: &str = "standard AES runs on the CPU's own instructions here";

/// A compact build has no batches in bit planes. This is a function, and has no message, so that it adds
/// no text to the crate in which the kernels are compiled.
#[inline(never)]
fn no_batches() -> ! {
    unreachable!()
}

/// The kernels are called through these pointers so that each is compiled once, and not into every
/// mode and key size. They take the round count and the direction at run time.
#[allow(unreachable_pub)] // It is in a hidden item of `Diffusion`, which cannot be overridden.
pub struct Kernels {
    /// See [`hadamix_kernels::batch::Kernels`] for these two.
    pub(crate) packed: fn(&Schedule, &mut InOutBuf<'_, '_, u8>),
    pub(crate) batches: fn(&Schedule, &mut Batches<'_, '_>),
    /// The rows of the matrix.
    pub(crate) size: usize,
    /// Multiplies the keys of the rounds that have a matrix by its inverse.
    pub(crate) unmix_keys: fn(&mut Schedule),
    pub(crate) is_standard: bool,
    /// What a mode needs to encrypt a block with GFNI, without a call.
    #[cfg(target_arch = "x86_64")]
    pub(crate) diagonals: Option<chained::Diagonals>,
}

impl Kernels {
    /// For standard AES. It is a static, so these alone are always compiled in this crate.
    pub(crate) const STANDARD: &Self = {
        static STANDARD: Kernels = Kernels::of::<Standard, 4>();
        &STANDARD
    };

    /// For an involution known at compile time.
    pub(crate) const fn fixed<M: FixedLayer<N>, const N: usize>() -> Self {
        assert!(
            matches!(N, 2 | 4 | 8 | 16),
            "the matrix's size N must be 2, 4, 8 or 16"
        );
        assert!(
            subset_factors(M::ROW)[0] == 1,
            "the matrix is not involutory: the entries of Diffusion::ROW must XOR to 1"
        );
        Self::of::<Involution<M>, N>()
    }

    /// For a matrix given at run time. A 2×2 matrix runs as the 4×4 one whose row ends in zeros.
    #[inline]
    pub(crate) fn secret(size: usize) -> &'static Self {
        match size {
            ..=4 => &const { Self::of::<Secret, 4>() },
            8 => &const { Self::of::<Secret, 8>() },
            _ => &const { Self::of::<Secret, 16>() },
        }
    }

    const fn of<X: Mix<N>, const N: usize>() -> Self {
        Self {
            packed: |schedule, blocks| {
                let is_one = blocks.len() == 16;
                let job = Packed::<X, N>(schedule, blocks, PhantomData);
                match is_one {
                    true => schedule.platform.run_narrow(job),
                    false => schedule.platform.run(job),
                }
            },
            batches: |schedule, batches| {
                let job = Sliced::<X, N>(schedule, batches, PhantomData);
                schedule.platform.run(job)
            },
            size: N,
            unmix_keys: |schedule| {
                let platform = schedule.platform;
                platform.run_narrow(UnmixKeys::<X, N>(schedule, PhantomData))
            },
            is_standard: X::IS_STANDARD,
            #[cfg(target_arch = "x86_64")]
            diagonals: chained::Diagonals::of::<X, N>(),
        }
    }
}

struct Packed<'a, 'b, 'c, X, const N: usize>(
    &'a Schedule,
    &'a mut InOutBuf<'b, 'c, u8>,
    PhantomData<X>,
);

impl<X: Mix<N>, const N: usize> Job for Packed<'_, '_, '_, X, N> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        if const { X::IS_STANDARD && V::HAS_AES } {
            unreachable!("{ON_INSTRUCTIONS}");
        }
        packed::run::<V, X, N>(lanes, self.0, self.1);
    }

    #[inline(never)]
    fn portable(self) {
        packed::run::<_, X, N>(Swar, self.0, self.1);
    }

    #[cfg(feature = "table")]
    #[inline(never)]
    fn table(self) {
        for block in self.1.reborrow().into_chunks::<cipher::consts::U16>().0 {
            X::table(self.0, block.into_buf());
        }
    }
}

struct Sliced<'a, 'b, 'c, X, const N: usize>(&'a Schedule, &'a mut Batches<'b, 'c>, PhantomData<X>);

impl<X: Mix<N>, const N: usize> Job for Sliced<'_, '_, '_, X, N> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        if const { X::IS_STANDARD && V::HAS_AES } {
            unreachable!("{ON_INSTRUCTIONS}");
        }
        sliced::run_on_vectors::<V, X, N>(lanes, self.0, self.1);
    }

    #[inline(always)]
    fn portable(self) {
        if cfg!(hadamix_compact) {
            no_batches();
        }
        sliced::run::<_, X, N>(BitPlanes, self.0, None, self.1);
    }
}

struct UnmixKeys<'a, X, const N: usize>(&'a mut Schedule, PhantomData<X>);

impl<X: Mix<N>, const N: usize> Job for UnmixKeys<'_, X, N> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        if const { X::IS_STANDARD && V::HAS_AES } {
            instructions::unmix_keys(lanes, self.0);
        } else {
            packed::unmix_keys::<V, X, N>(lanes, self.0);
        }
    }

    #[inline(never)]
    fn portable(self) {
        packed::unmix_keys::<_, X, N>(Swar, self.0);
    }
}
