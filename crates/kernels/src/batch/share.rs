//! Shares a buffer out between a cipher's kernels.

use core::mem::take;

use hadamix_gf256::Backend;

use super::{Batches, Work};
use crate::traits::Keyed;

/// A cipher whose blocks have `BLOCK` bytes, with a second kernel beside [`Keyed::packed`].
pub trait Kernels<const BLOCK: usize>: Keyed {
    /// The kernel for batches, each of 16 vector registers or of 64 blocks in bit planes.
    fn batches(self, batches: &mut Batches<'_, '_>);

    /// How many passes of the packed kernel, on full registers, are as quick as one batch. A batch
    /// may cost less `after_others`, with which it shares its set-up.
    fn passes_per_batch(self, after_others: bool) -> usize;
}

/// Keeps a register from lying across two cache lines.
#[repr(align(64))]
struct Buffer<const BYTES: usize>([u8; BYTES]);

/// The bytes that the packed kernel takes at a time through a buffer: at least two of the widest
/// registers.
const PACKED_BUFFER: usize = if cfg!(hadamix_compact) { 128 } else { 256 };

/// Runs whole batches, and then the rest by whichever kernel is quicker.
#[inline]
pub fn share<K: Kernels<BLOCK>, const BLOCK: usize>(kernels: K, work: &mut Work<'_>) {
    let (pass, batch) = match kernels.platform().shape() {
        Some(shape) => (shape.register_bytes * BLOCK / 16, 16 * shape.register_bytes),
        None if cfg!(hadamix_compact) || kernels.platform().backend() == Backend::Table => {
            return in_passes(kernels, BLOCK, work);
        }
        None => (BLOCK, 64 * BLOCK),
    };
    let whole = work.data.len() & !(batch - 1);
    if work.bytes() - whole > pass * kernels.passes_per_batch(whole > 0) {
        return match kernels.platform().shape() {
            Some(shape) => padded::<K, BLOCK, 64>(kernels, shape.register_bytes.max(BLOCK), work),
            None if BLOCK == 16 => padded::<K, BLOCK, 1024>(kernels, batch, work),
            None => padded::<K, BLOCK, 2048>(kernels, batch, work),
        };
    }
    if whole > 0 {
        let rest = work.split_off(whole);
        kernels.batches(&mut Batches {
            whole: work,
            padded: &mut [],
        });
        // The kernel has moved the counter on as it took the data.
        work.data = rest;
    }
    in_passes(kernels, pass, work);
}

/// Runs all of the work in batches: the whole units where they are, and the rest in one more unit, which
/// is padded with zeros. `ROOM` is enough for a unit.
#[inline(never)]
fn padded<K: Kernels<BLOCK>, const BLOCK: usize, const ROOM: usize>(
    kernels: K,
    unit: usize,
    work: &mut Work<'_>,
) {
    let buffer = &mut Buffer([0; ROOM]).0;
    let mut rest = Work {
        data: work.split_off(work.data.len() & !(unit - 1)),
        counter: None,
        spare: take(&mut work.spare),
    };
    let padded = &mut buffer[..if rest.bytes() > 0 { unit } else { 0 }];
    if !rest.data.is_empty() {
        rest.copy_to(padded);
    }
    kernels.batches(&mut Batches {
        whole: work,
        padded,
    });
    if rest.bytes() > 0 {
        rest.copy_from::<BLOCK>(buffer);
    }
}

/// Runs the packed kernel, whose registers hold `pass` bytes.
#[inline(always)]
fn in_passes<K: Kernels<BLOCK>, const BLOCK: usize>(kernels: K, pass: usize, work: &mut Work<'_>) {
    if work.counter.is_none() {
        let full = &mut work.take(work.data.len() & !(pass - 1)).data;
        if !full.is_empty() {
            kernels.packed(full);
        }
        if work.data.len() == BLOCK {
            return kernels.packed(&mut work.data);
        }
    }
    while work.bytes() > PACKED_BUFFER {
        through_buffer(kernels, pass, &mut work.take(PACKED_BUFFER));
    }
    if work.bytes() > 0 {
        through_buffer(kernels, pass, work);
    }
}

#[inline(never)]
fn through_buffer<K: Kernels<BLOCK>, const BLOCK: usize>(
    kernels: K,
    pass: usize,
    work: &mut Work<'_>,
) {
    let buffer = &mut Buffer([0; PACKED_BUFFER]).0;
    // Lets the compiler drop the bounds checks, whose messages are large for a compact build.
    if work.data.len() > PACKED_BUFFER || work.spare.len() > PACKED_BUFFER - work.data.len() {
        unreachable!();
    }
    match work.counter {
        Some(first) => first.write::<BLOCK>(&mut buffer[..work.bytes()]),
        None => work.copy_to(buffer),
    }
    let bytes = match work.bytes() {
        bytes if bytes == BLOCK => BLOCK,
        bytes => (bytes + pass - 1) & !(pass - 1),
    };
    kernels.packed(&mut (&mut buffer[..bytes.min(PACKED_BUFFER)]).into());
    match work.counter {
        Some(_) => work.add_from::<BLOCK>(buffer),
        None => work.copy_from::<BLOCK>(buffer),
    }
}
