//! The matrix step of a round: for an involution known at compile time, for standard AES, and for an
//! involution given at run time.

use core::marker::PhantomData;

use hadamix_gf256::{
    hadamard::Subsets,
    lanes::{Lanes, Packed, WholeBlocks},
    program,
};
use hadamix_kernels::fixed::{self, Fixed, MixColumns, WithSecrets};

use crate::schedule::Schedule;

pub(crate) trait Mix<const N: usize> {
    /// Standard AES, for which the CPU may have instructions.
    const IS_STANDARD: bool = false;

    /// Whether a round has ShiftRows, unless only the [`Schedule`] knows.
    const SHIFT_ROWS: Option<bool>;

    /// The row of a matrix that is public, which is padded with zeros.
    #[cfg(target_arch = "x86_64")]
    const PUBLIC_ROW: Option<[u8; 16]> = None;

    /// What a kernel prepares once, before its rounds.
    type Factors<L: Lanes>;

    /// Prepares [`Schedule::row`] for whole blocks, or [`Schedule::factors`] for sliced ones.
    fn prepare<L: Lanes>(lanes: L, entries: &[u8; 16]) -> Self::Factors<L>;

    /// The product with one column of a sliced batch, but for a constant.
    fn sliced<L: Lanes>(
        lanes: L,
        factors: &Self::Factors<L>,
        inverse: bool,
        column: &[L::Bytes; N],
        product: &mut [L::Bytes; N],
    );

    /// What cancels that constant, when it is added to a round key.
    fn key_offset<L: Lanes>(inverse: bool) -> &'static [u8; 16];

    /// The product of the inverse matrix with whole blocks.
    fn unmix<L: WholeBlocks>(lanes: L, factors: &Self::Factors<L>, x: L::Bytes) -> L::Bytes;

    /// A round on whole blocks.
    fn packed_round<L: WholeBlocks>(
        lanes: L,
        factors: &Self::Factors<L>,
        inverse: bool,
        shift: bool,
        x: L::Bytes,
        key: L::Bytes,
    ) -> L::Bytes;

    /// One block by table lookups. Tables are made at compile time, so a secret matrix has none.
    #[cfg(feature = "table")]
    fn table(_: &Schedule, _: cipher::InOutBuf<'_, '_, u8>) {
        unreachable!("SecretMatrixAes refuses the table back end")
    }
}

/// Whether a round has ShiftRows: a constant, where it can be.
#[inline(always)]
pub(super) fn shifts_rows<X: Mix<N>, const N: usize>(schedule: &Schedule) -> bool {
    match X::SHIFT_ROWS {
        Some(shift) => shift,
        None => schedule.shift_rows,
    }
}

/// A matrix that is known at compile time, with its place in a round.
pub(crate) trait FixedLayer<const N: usize>: Fixed<N> {
    const SHIFT_ROWS: bool;
}

pub(crate) struct Involution<M>(PhantomData<M>);

impl<M: FixedLayer<N>, const N: usize> Mix<N> for Involution<M> {
    const SHIFT_ROWS: Option<bool> = Some(M::SHIFT_ROWS);
    #[cfg(target_arch = "x86_64")]
    const PUBLIC_ROW: Option<[u8; 16]> = Some(hadamix_gf256::tabulate!(16, 0, |k| if k < N {
        M::ROW[k]
    } else {
        0
    }));

    type Factors<L: Lanes> = ();

    #[inline(always)]
    fn prepare<L: Lanes>(_: L, _: &[u8; 16]) {}

    #[inline(always)]
    fn sliced<L: Lanes>(
        lanes: L,
        (): &(),
        _: bool,
        column: &[L::Bytes; N],
        product: &mut [L::Bytes; N],
    ) {
        fixed::mix_column::<M, L, N>(lanes, column, product);
    }

    #[inline(always)]
    fn key_offset<L: Lanes>(_: bool) -> &'static [u8; 16] {
        &const {
            match L::FOLDS_KEYS {
                true => fixed::offset_before::<M, L, N>(),
                false => fixed::offset_after::<M, L, N>(),
            }
        }
    }

    #[inline(always)]
    fn unmix<L: WholeBlocks>(lanes: L, (): &(), x: L::Bytes) -> L::Bytes {
        fixed::mix::<M, L, N>(lanes, x)
    }

    #[inline(always)]
    fn packed_round<L: WholeBlocks>(
        lanes: L,
        (): &(),
        inverse: bool,
        shift: bool,
        x: L::Bytes,
        key: L::Bytes,
    ) -> L::Bytes {
        fixed::round::<M, L, N>(lanes, inverse, shift, x, key)
    }

    #[cfg(feature = "table")]
    #[inline(always)]
    fn table(schedule: &Schedule, block: cipher::InOutBuf<'_, '_, u8>) {
        super::table::block::<M, M, N>(schedule, M::SHIFT_ROWS, block);
    }
}

/// Standard AES where the CPU has no instructions for it.
pub(crate) struct Standard;

type Forward = MixColumns<false>;
type Inverse = MixColumns<true>;

impl Mix<4> for Standard {
    const IS_STANDARD: bool = true;
    const SHIFT_ROWS: Option<bool> = Some(true);

    type Factors<L: Lanes> = ();

    #[inline(always)]
    fn prepare<L: Lanes>(_: L, _: &[u8; 16]) {}

    #[inline(always)]
    fn sliced<L: Lanes>(
        lanes: L,
        (): &(),
        inverse: bool,
        column: &[L::Bytes; 4],
        product: &mut [L::Bytes; 4],
    ) {
        if inverse {
            fixed::mix_column::<Inverse, L, 4>(lanes, column, product);
        } else {
            fixed::mix_column::<Forward, L, 4>(lanes, column, product);
        }
    }

    #[inline(always)]
    fn key_offset<L: Lanes>(inverse: bool) -> &'static [u8; 16] {
        if inverse {
            &const { fixed::offset_after::<Inverse, L, 4>() }
        } else {
            &const { fixed::offset_after::<Forward, L, 4>() }
        }
    }

    #[inline(always)]
    fn unmix<L: WholeBlocks>(lanes: L, (): &(), x: L::Bytes) -> L::Bytes {
        fixed::mix::<Inverse, L, 4>(lanes, x)
    }

    #[inline(always)]
    fn packed_round<L: WholeBlocks>(
        lanes: L,
        (): &(),
        inverse: bool,
        _: bool,
        x: L::Bytes,
        key: L::Bytes,
    ) -> L::Bytes {
        if inverse {
            fixed::round::<Inverse, L, 4>(lanes, true, true, x, key)
        } else {
            fixed::round::<Forward, L, 4>(lanes, false, true, x, key)
        }
    }

    #[cfg(feature = "table")]
    #[inline(always)]
    fn table(schedule: &Schedule, block: cipher::InOutBuf<'_, '_, u8>) {
        super::table::block::<Forward, Inverse, 4>(schedule, true, block);
    }
}

pub(crate) struct Secret;

impl Secret {
    #[inline(always)]
    fn product<L: WholeBlocks, const N: usize>(
        lanes: L,
        factors: &[L::Secret; N],
        x: L::Bytes,
        addend: L::Bytes,
    ) -> L::Bytes {
        lanes.once(
            #[inline(always)]
            move || {
                fixed::sum_terms::<L, N>(
                    lanes,
                    addend,
                    #[inline(always)]
                    |k| lanes.scale_secret(&factors[k], &x).exchange(k),
                )
            },
        )
    }
}

impl<const N: usize> Mix<N> for Secret {
    const SHIFT_ROWS: Option<bool> = None;

    type Factors<L: Lanes> = [L::Secret; N];

    #[inline(always)]
    fn prepare<L: Lanes>(lanes: L, entries: &[u8; 16]) -> [L::Secret; N] {
        let mut factors = [lanes.secret(entries[0]); N];
        for i in 1..N {
            factors[i] = lanes.secret(entries[i]);
        }
        factors
    }

    #[inline(always)]
    fn sliced<L: Lanes>(
        lanes: L,
        factors: &[L::Secret; N],
        _: bool,
        column: &[L::Bytes; N],
        product: &mut [L::Bytes; N],
    ) {
        lanes.once(
            #[inline(always)]
            move || {
                program::run::<Subsets<N>, _, N, N>(
                    &mut WithSecrets(lanes, factors),
                    column,
                    product,
                )
            },
        );
    }

    #[inline(always)]
    fn key_offset<L: Lanes>(_: bool) -> &'static [u8; 16] {
        &[0; 16]
    }

    #[inline(always)]
    fn unmix<L: WholeBlocks>(lanes: L, factors: &[L::Secret; N], x: L::Bytes) -> L::Bytes {
        Self::product(lanes, factors, x, lanes.splat(0))
    }

    #[inline(always)]
    fn packed_round<L: WholeBlocks>(
        lanes: L,
        factors: &[L::Secret; N],
        inverse: bool,
        shift: bool,
        x: L::Bytes,
        key: L::Bytes,
    ) -> L::Bytes {
        let [before, after] = lanes.place_key(inverse, key);
        Self::product(
            lanes,
            factors,
            lanes.substitute(inverse, shift, x, before),
            after,
        )
    }
}
