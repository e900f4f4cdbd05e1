//! Field arithmetic without GFNI. A product is two lookups in registers, one for each half of the
//! byte. The S-box is the last AES round or, without AES instructions, more such lookups.

use core::marker::PhantomData;

use super::{
    AesRound, Vector,
    instruction_set::{Assume, InstructionSet, RawRegister},
    substitute_by_shuffles,
};
use crate::{
    field::{bit_mask, linear_image},
    lanes::{ByLookup, ByteMap, Lanes, MapsBytes, WholeBlocks},
    multiply::multiples,
    sbox::AFFINE_CONSTANT,
    tabulate,
};

/// x^8, reduced.
const OVERFLOW: u8 = 0x1b;

/// For each factor, its products with the 16 low nibbles and with the 16 high ones.
const TABLES: &[ByteMap; 256] = &{
    // The products are linear in the factor, so only those of its bits have to be worked out.
    let (mut tables, mut factor) = ([[[0; 16]; 2]; 256], 1_usize);
    while factor < 256 {
        let (low_bit, rest) = (1 << factor.trailing_zeros(), factor & (factor - 1));
        tables[factor] = if rest == 0 {
            let times_16 = multiples::<17>(factor as u8)[16];
            [multiples(factor as u8), multiples(times_16)]
        } else {
            tabulate!(2, [0; 16], |half| {
                let [a, b] = [tables[low_bit][half], tables[rest][half]];
                (u128::from_ne_bytes(a) ^ u128::from_ne_bytes(b)).to_ne_bytes()
            })
        };
        factor += 1;
    }
    tables
};

/// For each bit, 0xff at the nibbles that have it.
const HAS_BIT: &[[u8; 16]; 4] = &tabulate!(4, [0; 16], |bit| tabulate!(16, 0, |i| bit_mask(
    i as u8, bit as u32
)));

#[derive(Clone, Copy)]
pub(super) struct Nibbles<I, R>(I, PhantomData<R>);

impl<I: Assume, R> Assume for Nibbles<I, R> {
    #[inline(always)]
    unsafe fn assume() -> Self {
        // SAFETY: the caller's promise is the same.
        Self(unsafe { I::assume() }, PhantomData)
    }
}

impl<I: InstructionSet, R: RawRegister> Nibbles<I, R> {
    #[inline(always)]
    fn double_exactly(x: &R) -> R {
        x.add_bytes(*x) ^ (x.top_bits() & x.constant::<OVERFLOW>())
    }

    #[inline(always)]
    fn by_halves([low, high]: &[R; 2], x: &R) -> R {
        low.lookup(x.low_nibbles()) ^ high.lookup(x.high_nibbles())
    }
}

impl<I: InstructionSet, R: RawRegister> Lanes for Nibbles<I, R> {
    type Bytes = R;
    type Secret = [R; 2];
    type Products = ByLookup;

    const DOUBLING_OFFSET: u8 = if R::LOOKUP_TESTS_TOP_BIT { OVERFLOW } else { 0 };
    const FOLDS_KEYS: bool = I::HAS_AES;

    #[inline(always)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.apart(work)
    }

    #[inline(always)]
    fn once<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.once(work)
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> R {
        // SAFETY: a back end pairs a register only with instructions that include its own.
        unsafe { R::splat(byte) }
    }

    #[inline(always)]
    fn double(self, x: &R) -> R {
        if R::LOOKUP_TESTS_TOP_BIT {
            // One instruction gives the overflow where there is none, and zero where there is.
            x.add_bytes(*x) ^ x.constant::<OVERFLOW>().lookup(*x)
        } else {
            Self::double_exactly(x)
        }
    }

    #[inline(always)]
    fn scale(self, factor: u8, x: &R) -> R {
        self.once_in_debug(
            #[inline(always)]
            move || self.map_bytes(&TABLES[factor as usize], x),
        )
    }

    #[inline(always)]
    fn secret(self, factor: u8) -> [R; 2] {
        let mut multiple = self.splat(factor);
        let mut tables = [self.splat(0); 2];
        for bit in 0..8 {
            tables[bit / 4] = tables[bit / 4] ^ (multiple & multiple.broadcast(&HAS_BIT[bit % 4]));
            multiple = Self::double_exactly(&multiple);
        }
        tables
    }

    #[inline(always)]
    fn scale_secret(self, tables: &[R; 2], x: &R) -> R {
        self.once(
            #[inline(always)]
            move || Self::by_halves(tables, x),
        )
    }
}

impl<I: InstructionSet, R: RawRegister> MapsBytes for Nibbles<I, R> {
    fn byte_map(images: [u8; 8]) -> ByteMap {
        let image = |byte| linear_image(&images, byte);
        [0, 4].map(|shift| core::array::from_fn(|nibble| image((nibble as u8) << shift)))
    }

    #[inline(always)]
    fn map_bytes(self, [low, high]: &ByteMap, x: &R) -> R {
        Self::by_halves(&[x.broadcast(low), x.broadcast(high)], x)
    }
}

impl<I: InstructionSet, R: RawRegister> WholeBlocks for Nibbles<I, R> {
    #[inline(always)]
    fn select_by_top_bits(self, x: &mut R, value: R) -> R {
        x.select_by_top_bits(value)
    }

    #[inline(always)]
    fn substitute(self, inverse: bool, shift: bool, mut x: R, addend: R) -> R {
        if I::HAS_AES {
            if !shift {
                x = x.shift_rows(!inverse);
            }
            self.bare_sbox(inverse, x, addend)
        } else {
            if shift {
                x = x.shift_rows(inverse);
            }
            let offset = self.splat(if inverse { 0 } else { Self::SBOX_OFFSET });
            self.bare_sbox(inverse, x, addend) ^ (addend ^ offset)
        }
    }
}

impl<I: InstructionSet, R: RawRegister> Vector for Nibbles<I, R> {
    type Narrow = Nibbles<I, R::Narrow>;

    const HAS_AES: bool = I::HAS_AES;
    const WIDE_AES: bool = I::WIDE_AES && R::BYTES > 16;
    const SBOX_OFFSET: u8 = if I::HAS_AES { 0 } else { AFFINE_CONSTANT };

    #[inline(always)]
    fn narrow(self) -> Self::Narrow {
        Nibbles(self.0, PhantomData)
    }

    #[inline(always)]
    fn aes_round(self, round: AesRound, x: R, key: R) -> R {
        assert!(I::HAS_AES, "this back end has no AES instructions");
        x.aes_round(self.0, round, key)
    }

    #[inline(always)]
    fn bare_sbox(self, inverse: bool, x: R, key: R) -> R {
        if I::HAS_AES {
            x.aes_round(
                self.0,
                AesRound {
                    inverse,
                    last: true,
                },
                key,
            )
        } else {
            self.once(
                #[inline(always)]
                move || substitute_by_shuffles(inverse, [x])[0],
            )
        }
    }
}
