//! Carry-less multiplication on the CPU's own instructions, and the choice of a back end for it.
//!
//! These instruction sets are not those of the ciphers, so that a CPU which lacks the multiplication
//! still runs the ciphers at full speed.

use core::marker::PhantomData;

use super::{
    AesRound, Platform,
    instruction_set::{Assume, InstructionSet, RawRegister},
    vector::NOWHERE,
};
use crate::{
    Backend,
    lanes::{
        Carryless, CarrylessJob, Packed,
        integers::{Integers, read_short, write_short},
    },
    tabulate,
};

/// The methods of [`Carryless`] that the ciphers' registers lack. The defaults suit a register of
/// one block. `widen`, `repeat` and `load_short` do not use the value of `self`.
pub(super) trait CarrylessRegister: RawRegister {
    /// The instruction set must have the multiplication at this width, here and in the next.
    fn multiply_low(self, set: impl InstructionSet, other: Self) -> Self;
    fn multiply_high(self, set: impl InstructionSet, other: Self) -> Self;
    fn add_quads(self, other: Self) -> Self;
    fn widen(self, x: Self::Narrow) -> Self;
    fn repeat(self, x: Self::Narrow) -> Self;
    fn sum_of_blocks(self) -> Self::Narrow;

    /// The default does nothing. On Arm a pin would keep a round key from joining the next AES instruction.
    #[inline(always)]
    fn pin(self) -> Self {
        self
    }

    #[inline(always)]
    fn sort_halves(self, other: Self) -> [Self; 2] {
        self.unzip_words(other)
    }

    #[inline(always)]
    fn load_short(self, bytes: &[u8]) -> Self {
        self.load(&read_short(bytes).to_le_bytes())
    }

    #[inline(always)]
    fn store_short(self, bytes: &mut [u8]) {
        let mut block = [0; 16];
        self.store(&mut block);
        write_short(u128::from_le_bytes(block), bytes);
    }
}

/// The register `R`, on an instruction set that has AES and carry-less multiplication at its width.
#[derive(Clone, Copy)]
struct Instructions<I, R>(I, PhantomData<R>);

impl<I, R: RawRegister> Instructions<I, R> {
    #[inline(always)]
    fn zero(self) -> R {
        // SAFETY: `dispatch!` pairs a register only with instructions that include its own.
        unsafe { R::splat(0) }
    }
}

impl<I: InstructionSet, R: CarrylessRegister> Carryless for Instructions<I, R>
where
    R::Narrow: CarrylessRegister,
{
    type Blocks = R;
    type Narrow = Instructions<I, R::Narrow>;

    const BLOCKS: usize = R::BYTES / 16;
    const HAS_INSTRUCTIONS: bool = true;

    #[inline(always)]
    fn once_in_debug<T>(self, work: impl FnOnce() -> T) -> T {
        match cfg!(debug_assertions) {
            true => self.0.once(work),
            false => work(),
        }
    }

    intrinsics! {
        fn narrow(self) -> Self::Narrow { Instructions(self.0, PhantomData) }
        fn load(self, bytes: &[u8]) -> R { self.zero().load(bytes) }
        fn store(self, x: R, bytes: &mut [u8]) { x.store(bytes) }
        fn load_short(self, bytes: &[u8]) -> R { self.zero().load_short(bytes) }
        fn store_short(self, x: R, bytes: &mut [u8]) { x.store_short(bytes) }
        fn broadcast(self, bytes: &[u8; 16]) -> R { self.zero().broadcast(bytes) }
        fn number(self, number: u128) -> R {
            self.zero().repeat(self.narrow().zero().load_fresh(&number.to_le_bytes()))
        }
        fn widen(self, x: R::Narrow) -> R { self.zero().widen(x) }
        fn sum_of_blocks(self, x: R) -> R::Narrow { x.sum_of_blocks() }
        fn reverse_bytes(self, x: R) -> R { x.exchange(15) }
        fn swap_halves(self, x: R) -> R { x.exchange(8) }
        fn sort_halves(self, a: R, b: R) -> [R; 2] { a.sort_halves(b) }
        fn shift_bytes(self, x: R, places: isize) -> R {
            const WINDOW: &[u8; 48] = &tabulate!(48, 0, |i| if i / 16 == 1 { i as u8 % 16 } else { NOWHERE });
            x.lookup(self.broadcast(&WINDOW[(16 - places) as usize..].as_chunks().0[0]))
        }
        fn add_counters(self, x: R, steps: R) -> R { x.add_quads(steps) }
        fn multiply_low(self, a: R, b: R) -> R { a.multiply_low(self.0, b) }
        fn multiply_high(self, a: R, b: R) -> R { a.multiply_high(self.0, b) }
        fn pin(self, x: R) -> R { x.pin() }
        fn aes_round(self, round: AesRound, x: R, key: R) -> R { x.aes_round(self.0, round, key) }
    }
}

/// # Safety
///
/// The CPU must have the instructions of `I`, and they must include all that `R` uses.
#[inline(always)]
unsafe fn enter<I: InstructionSet + Assume, R: CarrylessRegister>(job: impl CarrylessJob)
where
    R::Narrow: CarrylessRegister,
{
    // SAFETY: the caller's promise is the same.
    let set = unsafe { I::assume() };
    set.apart(
        #[inline(always)]
        move || job.run(Instructions::<I, R>(set, PhantomData)),
    );
}

/// Out of line, so that its stack costs the other back ends nothing.
#[inline(never)]
fn on_integers(job: impl CarrylessJob) {
    job.run(Integers);
}

/// An entry has the condition under which it is compiled in; the back ends that may use it; and its
/// module, which has `is_supported` and names a `Set` and a `Register`. The fastest comes first.
macro_rules! dispatch {
    ($(#[cfg($built:meta)] $variant:ident for $backends:pat => $($module:ident)::+;)*) => {
        #[derive(Clone, Copy)]
        enum Choice {
            $(#[cfg($built)] $variant,)*
            Integers,
        }

        impl CarrylessPlatform {
            /// The most blocks that a register holds in this build, or 0 if it has no instructions.
            pub const WIDEST: usize = {
                let widths: &[usize] = &[$(#[cfg($built)] size_of::<super::$($module)::+::Register>(),)*];
                match widths.first() {
                    Some(bytes) => *bytes / 16,
                    None => 0,
                }
            };

            /// The fastest lanes that use no wider registers than `platform` does.
            #[inline]
            pub fn beside(platform: Platform) -> Self {
                Self(match platform.backend() {
                    $(#[cfg($built)] $backends if super::$($module)::+::is_supported() => Choice::$variant,)*
                    _ => Choice::Integers,
                })
            }

            /// Runs `job` on these lanes.
            #[inline(always)]
            pub fn run(self, job: impl CarrylessJob) {
                match self.0 {
                    $(
                        #[cfg($built)]
                        // SAFETY: only `beside` makes this choice, after `is_supported` has found the instructions.
                        Choice::$variant => unsafe {
                            enter::<super::$($module)::+::Set, super::$($module)::+::Register>(job)
                        },
                    )*
                    Choice::Integers => on_integers(job),
                }
            }
        }
    };
}

/// [`Carryless`] lanes that this CPU is known to support.
#[derive(Clone, Copy)]
pub struct CarrylessPlatform(Choice);

dispatch! {
    #[cfg(all(feature = "avx512", target_arch = "x86_64", target_feature = "sse2"))]
    Avx512 for Backend::Avx512 => x86::carryless::avx512;

    #[cfg(all(any(feature = "vaes", feature = "gfni"), target_arch = "x86_64", target_feature = "sse2"))]
    Vaes for Backend::Avx512 | Backend::Gfni | Backend::Vaes => x86::carryless::vaes;

    #[cfg(all(feature = "avx2", target_arch = "x86_64", target_feature = "sse2"))]
    Avx2 for Backend::Avx512 | Backend::Gfni | Backend::Vaes | Backend::Avx2 => x86::carryless::avx2;

    #[cfg(all(feature = "aesni", target_feature = "sse2"))]
    AesNi for Backend::AesNi => x86::carryless::aesni;

    #[cfg(all(feature = "neon", target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon for Backend::Neon => arm::carryless;
}

impl CarrylessPlatform {
    /// See [`Carryless::HAS_INSTRUCTIONS`].
    #[inline(always)]
    pub fn has_instructions(self) -> bool {
        !matches!(self.0, Choice::Integers)
    }
}
