//! With `zeroize`, a mode leaves its key neither where it was nor on the stack.

use std::{hint::black_box, mem::MaybeUninit};

use involutory_aes::{
    Aes128, Aes128Gcm, Aes256Gcm, Ctr, Xts,
    cipher::{KeyInit, KeyIvInit},
};

/// The round keys of AES start with the key itself, so a copy of them shows as a copy of these bytes.
static KEY: [u8; 32] = *b"Qx7#kP2!zR9@mW4$Lb8%nV3^tY6&hJ1*";

/// How often either half of the key stands in `memory`.
#[inline(always)]
fn copies_in<T>(memory: &mut MaybeUninit<T>) -> usize {
    let start = black_box(memory).as_ptr().cast::<u8>();
    // SAFETY: these bytes are within `memory`. Some were never written, but behind `black_box` and a
    // volatile read the compiler cannot know that, so each is whatever the machine holds there.
    let read = |at| unsafe { start.add(at).read_volatile() };
    let bytes: Vec<u8> = (0..size_of::<T>()).map(read).collect();
    let is_half = |window: &&[u8]| KEY.chunks(16).any(|half| half == *window);
    bytes.windows(16).filter(is_half).count()
}

fn mode<T: KeyInit>() -> T {
    T::new(black_box(&KEY[..T::key_size()]).try_into().unwrap())
}

fn counter_mode() -> Ctr<Aes128> {
    Ctr::new(black_box(&KEY[..16]).try_into().unwrap(), &[0; 16].into())
}

#[test]
fn dropping_a_mode_clears_its_key() {
    fn check<T>(mode: T) {
        let mut slot = MaybeUninit::new(mode);
        assert!(copies_in(&mut slot) > 0);
        // SAFETY: the slot holds a value, which is dropped once.
        unsafe { slot.as_mut_ptr().drop_in_place() };
        assert_eq!(copies_in(&mut slot), 0, "{}", std::any::type_name::<T>());
    }
    check(mode::<Aes128Gcm>());
    check(mode::<Aes256Gcm>());
    check(mode::<Xts<Aes128>>());
    check(counter_mode());
}

/// Runs `work`, and counts the copies of the key in the stack that it used.
fn copies_left_by(work: fn()) -> usize {
    type Stack = [u8; 64 << 10];
    #[inline(never)]
    fn clear() {
        black_box::<&mut Stack>(&mut [0; _]);
    }
    /// Keeps `work` away from the start of the next frame, which holds more than the array.
    #[inline(never)]
    fn deeper(work: fn()) {
        let mut gap = [0_u8; 1024];
        black_box(&mut gap);
        black_box(work)();
        black_box(&mut gap);
    }
    #[inline(never)]
    fn search() -> usize {
        copies_in(&mut MaybeUninit::<Stack>::uninit())
    }
    clear();
    deeper(work);
    black_box(search())
}

/// Rust does not promise to spare any copy, so this is held only where it was measured. `Ctr` is left
/// out, because the `cipher` crate writes its `new`, and only a release build spares the move in that.
#[test]
#[cfg_attr(
    not(all(target_arch = "x86_64", target_os = "linux")),
    ignore = "measured only on x86-64 Linux"
)]
fn keying_a_mode_leaves_no_key_on_the_stack() {
    let never_dropped = || _ = black_box(&MaybeUninit::new(mode::<Aes128>()));
    assert!(copies_left_by(never_dropped) > 0);
    let copies = [
        copies_left_by(|| _ = black_box(&mode::<Aes128Gcm>())),
        copies_left_by(|| _ = black_box(&mode::<Aes256Gcm>())),
        copies_left_by(|| _ = black_box(&mode::<Xts<Aes128>>())),
    ];
    assert_eq!(copies, [0; 3]);
}
