//! Loops that are unrolled whatever the optimiser thinks of their size.

/// Repeats a block with a constant from 0 up to a constant bound of at most 16.
///
/// A kernel is fast only if every index and matrix entry in it is a constant. LLVM judges a loop
/// before it folds them, and finds it too large to unroll.
#[doc(hidden)]
#[macro_export]
macro_rules! unroll {
    ($index:ident in $bound:expr => $body:block) => {
        $crate::unroll!(@ $index $bound, $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@ $index:ident $bound:expr, $body:block $($value:literal)*) => {{
        $({
            const $index: usize = $value;
            // Lints see each copy with its constant, even the copies past the bound.
            #[allow(unconditional_panic, clippy::out_of_bounds_indexing, clippy::bad_bit_mask)]
            if const { $index < $bound } $body
        })*
    }};
}
