//! Runs programs on a back end's lanes.

use hadamix_gf256::{
    lanes::{Lanes, Products},
    program::Machine,
};

/// Lanes as the [`Machine`] of a program.
pub(super) struct OnLanes<L>(pub(super) L);

impl<L: Lanes> Machine for OnLanes<L> {
    type Element = L::Bytes;

    const MOST_IN_LINE: usize = if size_of::<L::Bytes>() == 64 && !L::Products::IS_VECTOR {
        32
    } else {
        usize::MAX
    };

    #[inline(always)]
    fn add(&mut self, a: &L::Bytes, b: &L::Bytes) -> L::Bytes {
        *a ^ *b
    }

    #[inline(always)]
    fn scale(&mut self, factor: u8, x: &L::Bytes) -> L::Bytes {
        self.0.scale(factor, x)
    }

    #[inline(always)]
    fn double(&mut self, x: &L::Bytes) -> L::Bytes {
        self.0.double(x)
    }
}

/// Lanes as the [`Machine`] of a program whose factors are secret. Each factor that the program names
/// is an index into the list given here.
pub struct WithSecrets<'a, L: Lanes>(pub L, pub &'a [L::Secret]);

impl<L: Lanes> Machine for WithSecrets<'_, L> {
    type Element = L::Bytes;

    const MOST_IN_LINE: usize = OnLanes::<L>::MOST_IN_LINE;

    #[inline(always)]
    fn add(&mut self, a: &L::Bytes, b: &L::Bytes) -> L::Bytes {
        *a ^ *b
    }

    #[inline(always)]
    fn scale(&mut self, index: u8, x: &L::Bytes) -> L::Bytes {
        // A copy, as lending a slot to a function that is not inlined would keep them all in memory.
        let x = *x;
        self.0.scale_secret(&self.1[index as usize], &x)
    }
}
