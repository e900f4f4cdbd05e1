//! GFNI, VAES and AVX-512 in software, as Intel's manual defines them. With `--cfg hadamix_model`
//! these stand in for the intrinsics, so that the tests can run the `gfni` and `avx512` back ends on a
//! CPU that has only AVX2. **It is slow, and not constant-time.**

pub(super) use core::arch::x86_64::{
    __m128i, __m256i, __m512i, _mm_or_si128, _mm_set_epi64x, _mm_set1_epi64x, _mm_sllv_epi64,
    _mm_srlv_epi64, _mm256_set1_epi64x,
};
use core::{
    arch::x86_64::{
        _mm_aesdec_si128, _mm_aesdeclast_si128, _mm_aesenc_si128, _mm_aesenclast_si128,
    },
    array::from_fn,
    mem::{transmute, transmute_copy},
};

use crate::{Gf256, multiply::peasant, tabulate};

static INVERSES: [u8; 256] = tabulate!(256, 0, |x| <Gf256>::inv(Gf256(x as u8)).0);

/// Bit i of the result is the parity of x and byte 7 - i of the matrix.
fn affine(matrix: &[u8], x: u8) -> u8 {
    (0..8).fold(0, |sum, i| {
        sum | ((matrix[7 - i] & x).count_ones() as u8 & 1) << i
    })
}

/// Intrinsics whose arguments and result are registers, by the value of each element of the result.
macro_rules! by_element {
    ($($name:ident $(<$constant:ident>)? ($($argument:ident),*): $register:ty as [$element:ty; $count:literal] = |$i:ident| $value:expr;)*) => {$(
        #[inline(never)]
        pub(super) unsafe fn $name $(<const $constant: i32>)? ($($argument: $register),*) -> $register {
            // SAFETY: any bits are valid in both types, and the caller has AES-NI.
            unsafe {
                $(let $argument = transmute::<$register, [$element; $count]>($argument);)*
                transmute::<[$element; $count], $register>(from_fn(|$i| $value))
            }
        }
    )*};
}

macro_rules! at_each_width {
    ($($register:ty, $bytes:literal: $multiply:ident $affine:ident $affine_inverse:ident;)*) => {$(
        by_element! {
            $multiply(a, b): $register as [u8; $bytes] = |i| peasant(a[i], b[i]);
            $affine<B>(x, a): $register as [u8; $bytes] = |i| affine(&a[i & !7..], x[i]) ^ B as u8;
            $affine_inverse<B>(x, a): $register as [u8; $bytes] = |i| affine(&a[i & !7..], INVERSES[usize::from(x[i])]) ^ B as u8;
        }
    )*};
}

at_each_width! {
    __m128i, 16: _mm_gf2p8mul_epi8 _mm_gf2p8affine_epi64_epi8 _mm_gf2p8affineinv_epi64_epi8;
    __m256i, 32: _mm256_gf2p8mul_epi8 _mm256_gf2p8affine_epi64_epi8 _mm256_gf2p8affineinv_epi64_epi8;
    __m512i, 64: _mm512_gf2p8mul_epi8 _mm512_gf2p8affine_epi64_epi8 _mm512_gf2p8affineinv_epi64_epi8;
}

/// Each bit is the entry of `table` whose number has the bits of a, b and c, from the top.
fn ternary(table: i32, a: u64, b: u64, c: u64) -> u64 {
    let agrees = |word: u64, bit: i32| if bit == 0 { !word } else { word };
    let entries = (0..8).filter(|entry| table >> entry & 1 == 1);
    entries.fold(0, |sum, e| {
        sum | agrees(a, e & 4) & agrees(b, e & 2) & agrees(c, e & 1)
    })
}

by_element! {
    _mm256_aesenc_epi128(x, key): __m256i as [__m128i; 2] = |i| _mm_aesenc_si128(x[i], key[i]);
    _mm256_aesenclast_epi128(x, key): __m256i as [__m128i; 2] = |i| _mm_aesenclast_si128(x[i], key[i]);
    _mm256_aesdec_epi128(x, key): __m256i as [__m128i; 2] = |i| _mm_aesdec_si128(x[i], key[i]);
    _mm256_aesdeclast_epi128(x, key): __m256i as [__m128i; 2] = |i| _mm_aesdeclast_si128(x[i], key[i]);
    _mm512_aesenc_epi128(x, key): __m512i as [__m128i; 4] = |i| _mm_aesenc_si128(x[i], key[i]);
    _mm512_aesenclast_epi128(x, key): __m512i as [__m128i; 4] = |i| _mm_aesenclast_si128(x[i], key[i]);
    _mm512_aesdec_epi128(x, key): __m512i as [__m128i; 4] = |i| _mm_aesdec_si128(x[i], key[i]);
    _mm512_aesdeclast_epi128(x, key): __m512i as [__m128i; 4] = |i| _mm_aesdeclast_si128(x[i], key[i]);

    _mm_ternarylogic_epi64<T>(a, b, c): __m128i as [u64; 2] = |i| ternary(T, a[i], b[i], c[i]);
    _mm512_ternarylogic_epi64<T>(a, b, c): __m512i as [u64; 8] = |i| ternary(T, a[i], b[i], c[i]);
    _mm512_xor_si512(a, b): __m512i as [u64; 8] = |i| a[i] ^ b[i];
    _mm512_and_si512(a, b): __m512i as [u64; 8] = |i| a[i] & b[i];
    _mm512_add_epi8(a, b): __m512i as [u8; 64] = |i| a[i].wrapping_add(b[i]);
    _mm512_add_epi64(a, b): __m512i as [u64; 8] = |i| a[i].wrapping_add(b[i]);
    _mm512_sub_epi64(a, b): __m512i as [u64; 8] = |i| a[i].wrapping_sub(b[i]);
    _mm512_rolv_epi64(a, b): __m512i as [u64; 8] = |i| a[i].rotate_left(b[i] as u32 % 64);
    _mm512_srli_epi16<N>(a): __m512i as [u16; 32] = |i| a[i] >> N;
    _mm512_shuffle_epi8(a, b): __m512i as [u8; 64] = |i| if b[i] < 0x80 { a[i & !15 | usize::from(b[i] & 15)] } else { 0 };
    _mm512_unpacklo_epi8(a, b): __m512i as [u8; 64] = |i| [&a, &b][i % 2][(i & !15) + i % 16 / 2];
    _mm512_unpackhi_epi8(a, b): __m512i as [u8; 64] = |i| [&a, &b][i % 2][(i & !15) + 8 + i % 16 / 2];
    _mm512_permutex2var_epi64(a, index, b): __m512i as [u64; 8] = |i| [&a, &b][index[i] as usize / 8 % 2][index[i] as usize % 8];
}

/// Intrinsics that move values into or out of a register.
macro_rules! moves {
    ($(fn $name:ident($($arguments:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        pub(super) unsafe fn $name($($arguments)*) $(-> $output)? {
            // SAFETY: any bits are valid in these types, and the caller vouches for a pointer.
            unsafe { $body }
        }
    )*};
}

moves! {
    fn _mm512_loadu_si512(from: *const __m512i) -> __m512i { from.read_unaligned() }
    fn _mm512_loadu_epi64(from: *const i64) -> __m512i { _mm512_loadu_si512(from.cast()) }
    fn _mm512_storeu_si512(to: *mut __m512i, a: __m512i) { to.write_unaligned(a) }
    fn _mm512_broadcast_i32x4(a: __m128i) -> __m512i { transmute_copy(&[a; 4]) }
    fn _mm512_set1_epi32(a: i32) -> __m512i { transmute_copy(&[a; 16]) }
    fn _mm512_set1_epi64(a: i64) -> __m512i { transmute_copy(&[a; 8]) }
    fn _mm512_setr4_epi64(a: i64, b: i64, c: i64, d: i64) -> __m512i { transmute_copy(&[[a, b, c, d]; 2]) }
    fn _mm512_movm_epi8(mask: u64) -> __m512i { transmute_copy::<[i8; 64], _>(&from_fn(|i| -((mask >> i & 1) as i8))) }
    fn _mm512_movepi8_mask(a: __m512i) -> u64 {
        let bytes: [u8; 64] = transmute_copy(&a);
        (0..64).fold(0, |mask, i| mask | u64::from(bytes[i] >> 7) << i)
    }
}
