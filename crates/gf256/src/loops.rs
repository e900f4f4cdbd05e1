//! Two loops that plain Rust cannot write: one for `const` code, and one that is always unrolled.

/// Makes an array from an expression for each element, as `array::from_fn` does, but in `const` code,
/// where closures cannot be called. The second argument is any value of the element's type.
///
/// ```
/// const SQUARES: [usize; 4] = hadamix_gf256::tabulate!(4, 0, |i| i * i);
/// assert_eq!(SQUARES, [0, 1, 4, 9]);
/// ```
#[macro_export]
macro_rules! tabulate {
    ($length:expr, $zero:expr, |$i:ident| $value:expr) => {{
        let (mut table, mut $i) = ([$zero; $length], 0);
        while $i < $length {
            table[$i] = $value;
            $i += 1;
        }
        table
    }};
}

/// Repeats a block with a constant from 0 up to a constant bound of at most 16.
///
/// A value stays in a register only if every index of its array is a constant. LLVM finds the loops of
/// a cipher too large to unroll, and unrolls none where it optimises for size. Where the bound is known
/// to be 4 or 8 at most, saying so saves compile time.
///
/// ```
/// const USED: usize = 3;
/// let mut values = [0; 4];
/// hadamix_gf256::unroll!(I in USED, at most 4 => { values[I] = I + 1 });
/// assert_eq!(values, [1, 2, 3, 0]);
/// ```
#[macro_export]
macro_rules! unroll {
    // The compiler checks every copy, even those past the bound, so common bounds make no others.
    ($index:ident in 4 => $body:block) => { $crate::unroll!(@ $index $body 0 1 2 3) };
    ($index:ident in 8 => $body:block) => { $crate::unroll!(@ $index $body 0 1 2 3 4 5 6 7) };
    ($index:ident in 16 => $body:block) => {
        $crate::unroll!(@ $index $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident in $bound:expr, at most $most:tt => $body:block) => {
        $crate::unroll!($index in $most => {
            // Lints see each copy with its constant, even the copies past the bound.
            #[allow(unconditional_panic, clippy::out_of_bounds_indexing)]
            if const { $index < $bound } $body
        })
    };
    ($index:ident in $bound:expr => $body:block) => {
        $crate::unroll!($index in $bound, at most 16 => $body)
    };
    (@ $index:ident $body:block $($value:literal)*) => {{
        $({
            const $index: usize = $value;
            $body
        })*
    }};
}
