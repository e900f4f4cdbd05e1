//! Ways to spare a copy and to wipe quickly, which safe Rust lacks.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use cipher::{Array, InOutBuf, array::ArraySize};

/// Makes a value with `blank` and completes it with `fill`, directly in the caller's memory.
///
/// A local value that is filled and then returned would be copied. For a keyed cipher that takes time
/// and stack, and leaves its keys behind.
#[inline(always)]
pub fn in_place<T>(blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) -> T {
    #[inline(never)]
    fn write<T>(slot: &mut MaybeUninit<T>, blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) {
        fill(slot.write(blank()));
    }
    let mut slot = MaybeUninit::uninit();
    write(&mut slot, blank, fill);
    // SAFETY: `write` has returned, so it has written the slot.
    unsafe { slot.assume_init() }
}

/// Overwrites secrets with zeros, a word at a time. On bytes, `zeroize` makes one store for each.
#[cfg(feature = "zeroize")]
#[inline]
pub(crate) fn wipe(bytes: &mut [u8]) {
    use zeroize::Zeroize;
    // SAFETY: any bytes are a valid `usize`, and the reverse holds too.
    let (before, words, after) = unsafe { bytes.align_to_mut::<usize>() };
    before.zeroize();
    words.zeroize();
    after.zeroize();
}

/// The bytes of blocks of `cipher` 0.5. The `inout` crate has no safe way to them, as input and
/// output may be one buffer.
#[inline(always)]
pub(super) fn bytes_of<'a, Size: ArraySize>(
    blocks: InOutBuf<'a, 'a, Array<u8, Size>>,
) -> InOutBuf<'a, 'a, u8> {
    let length = blocks.len() * Size::USIZE;
    let (input, output) = blocks.into_raw();
    // SAFETY: an `Array` has the layout of a plain array, so these are the same borrows of the same bytes.
    unsafe { InOutBuf::from_raw(input.cast(), output.cast(), length) }
}

/// The bytes of blocks of `cipher` 0.4.
#[cfg(feature = "cipher04")]
#[inline(always)]
pub(super) fn bytes_of_04<'a, Size: cipher04::generic_array::ArrayLength<u8>>(
    blocks: cipher04::inout::InOutBuf<'a, 'a, cipher04::generic_array::GenericArray<u8, Size>>,
) -> InOutBuf<'a, 'a, u8> {
    let length = blocks.len() * Size::USIZE;
    let (input, output) = blocks.into_raw();
    // SAFETY: the same holds of a `GenericArray`, and both versions of `InOutBuf` have the same rules.
    unsafe { InOutBuf::from_raw(input.cast(), output.cast(), length) }
}
