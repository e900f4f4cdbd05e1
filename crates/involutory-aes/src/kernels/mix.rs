//! The matrix step of a round, for a matrix known at compile time or given at run time.
//!
//! Only standard AES looks at `inverse`: an involutory matrix is the same code both ways.

use core::marker::PhantomData;

use hadamix_gf256::{
    diagonals::{Diagonals, sub_and_shift, sum_terms},
    hadamard::{subset_factors, subset_product},
    lanes::{Lanes, OnLanes, Packed},
    mix_column, named, reed_solomon,
};

use crate::{Diffusion, Layer, keyed::Direction};

pub(crate) trait Mix<const N: usize> {
    /// Standard AES, for which the CPU has instructions.
    const IS_STANDARD: bool = false;

    /// What a kernel prepares once, before its rounds.
    type Factors<L: Lanes>;

    /// Prepares [`Direction::row`] for whole blocks, or [`Direction::factors`] for sliced ones.
    fn prepare<L: Lanes>(lanes: L, entries: &[u8; 16]) -> Self::Factors<L>;

    fn shift_rows(keyed: &Direction) -> bool;

    /// The product with one column of a sliced batch.
    fn sliced<L: Lanes>(
        lanes: L,
        factors: &Self::Factors<L>,
        inverse: bool,
        column: [L::Bytes; N],
    ) -> [L::Bytes; N];

    /// The product with whole blocks, plus `addend`.
    fn packed<L: Lanes<Bytes: Packed>>(
        lanes: L,
        factors: &Self::Factors<L>,
        inverse: bool,
        x: L::Bytes,
        addend: L::Bytes,
    ) -> L::Bytes;

    /// A round on whole blocks.
    #[inline(always)]
    fn packed_round<L: Lanes<Bytes: Packed>>(
        lanes: L,
        factors: &Self::Factors<L>,
        inverse: bool,
        shift: bool,
        x: L::Bytes,
        key: L::Bytes,
    ) -> L::Bytes {
        Self::packed(
            lanes,
            factors,
            inverse,
            sub_and_shift(lanes, inverse, shift, x),
            key,
        )
    }

    /// The cipher by table lookups. Tables are made at compile time, so a secret matrix has none.
    #[cfg(feature = "table")]
    fn table<const INVERSE: bool>(_: &Direction, _: cipher::InOut<'_, '_, crate::Block>) {
        unreachable!("SecretMatrixAes refuses the table back end")
    }
}

pub(crate) struct Fixed<M>(PhantomData<M>);

impl<M> Fixed<M> {
    #[inline(always)]
    fn diagonals<const N: usize>(inverse: bool) -> &'static Diagonals<N>
    where
        M: Diffusion<N>,
    {
        const fn of<const N: usize>(layer: Layer) -> Diagonals<N> {
            Diagonals {
                row: *layer.row.first_chunk().unwrap(),
                circulant: layer.circulant,
            }
        }
        if inverse {
            &const { of(Layer::of::<M, N>().inverse()) }
        } else {
            &const { of(Layer::of::<M, N>()) }
        }
    }
}

impl<M: Diffusion<N>, const N: usize> Mix<N> for Fixed<M> {
    const IS_STANDARD: bool = M::IS_STANDARD.0;

    type Factors<L: Lanes> = ();

    #[inline(always)]
    fn prepare<L: Lanes>(_: L, _: &[u8; 16]) {}

    #[inline(always)]
    fn shift_rows(_: &Direction) -> bool {
        M::SHIFT_ROWS
    }

    #[inline(always)]
    fn sliced<L: Lanes>(lanes: L, (): &(), inverse: bool, column: [L::Bytes; N]) -> [L::Bytes; N] {
        let algebra = &mut OnLanes(lanes);
        if const { M::IS_STANDARD.0 } {
            same_size(mix_column::aes_sliced(algebra, inverse, same_size(column)))
        } else if const {
            u128::from_le_bytes(Layer::of::<M, N>().row)
                == u128::from_le_bytes(named::SCHEME3_MDS.rows()[0])
        } {
            same_size(reed_solomon::extend(algebra, same_size(column)))
        } else {
            subset_product(algebra, &const { subset_factors(M::ROW) }, column)
        }
    }

    #[inline(always)]
    fn packed<L: Lanes<Bytes: Packed>>(
        lanes: L,
        (): &(),
        inverse: bool,
        x: L::Bytes,
        addend: L::Bytes,
    ) -> L::Bytes {
        Self::diagonals(inverse).mix(lanes, x, addend)
    }

    #[inline(always)]
    fn packed_round<L: Lanes<Bytes: Packed>>(
        lanes: L,
        (): &(),
        inverse: bool,
        shift: bool,
        x: L::Bytes,
        key: L::Bytes,
    ) -> L::Bytes {
        Self::diagonals(inverse).round(lanes, inverse, shift, x, key)
    }

    #[cfg(feature = "table")]
    #[inline(always)]
    fn table<const INVERSE: bool>(keyed: &Direction, block: cipher::InOut<'_, '_, crate::Block>) {
        super::table::block::<M, N, INVERSE>(keyed, block);
    }
}

/// Between two array types that the caller's constant condition makes equal.
#[inline(always)]
fn same_size<T: Copy, const FROM: usize, const TO: usize>(array: [T; FROM]) -> [T; TO] {
    *array.first_chunk().expect("the sizes are equal")
}

pub(crate) struct Secret;

impl<const N: usize> Mix<N> for Secret {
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
    fn shift_rows(keyed: &Direction) -> bool {
        keyed.shift_rows
    }

    #[inline(always)]
    fn sliced<L: Lanes>(
        lanes: L,
        factors: &[L::Secret; N],
        _: bool,
        column: [L::Bytes; N],
    ) -> [L::Bytes; N] {
        subset_product(&mut OnLanes(lanes), &factors.each_ref(), column)
    }

    #[inline(always)]
    fn packed<L: Lanes<Bytes: Packed>>(
        lanes: L,
        factors: &[L::Secret; N],
        _: bool,
        x: L::Bytes,
        addend: L::Bytes,
    ) -> L::Bytes {
        sum_terms::<L, N>(
            lanes,
            addend,
            #[inline(always)]
            |k| lanes.scale_secret(&factors[k], x).exchange(k),
        )
    }
}
