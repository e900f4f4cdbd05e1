//! Lets a test see what a value leaves in memory when it is dropped.
#![allow(unsafe_code)]

use core::{mem::MaybeUninit, ptr};

/// Drops `value`, and then reads the bytes in which `field` was.
pub(super) fn after_drop<T, Field: Copy>(value: T, field: impl FnOnce(&T) -> &Field) -> Field {
    let mut slot = MaybeUninit::uninit();
    let value = slot.write(value);
    let offset = ptr::from_ref(field(value)).addr() - ptr::from_ref(value).addr();
    assert!(offset + size_of::<Field>() <= size_of::<T>());
    // SAFETY: the slot holds a value, which is dropped once. The field lies within the slot, and being
    // `Copy` it owns nothing that the drop could free.
    unsafe {
        ptr::drop_in_place(slot.as_mut_ptr());
        slot.as_ptr()
            .byte_add(offset)
            .cast::<Field>()
            .read_volatile()
    }
}
