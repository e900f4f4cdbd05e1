//! The timings that the source papers report, by their own methods. docs/design/papers.md has the results.

mod common;

use std::{array::from_fn, hint::black_box};

use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use common::{KIB_16, blocks, on_buffer, on_call};
use criterion::Criterion;
use falcon256::DynFalcon;
use hadamix_gf256::{
    Bytes, Matrix, SBOX, hadamard, lanes::patterns::shift_rows, mix_column, multiply, named,
};
use involutory_aes::{Backend, DynAes, Scheme};

/// The involutory paper's Tables 5 and 6. The operands are hidden from the optimiser, so that a
/// product with a matrix entry is a whole multiplication, as it is in the paper.
fn multiplier(c: &mut Criterion, name: &str, multiply: impl Fn(u8, u8) -> u8 + Copy) {
    let mut byte = 0_u8;
    on_call(c, "multiply", name, || {
        byte = byte.wrapping_add(37);
        multiply(black_box(byte), black_box(0xc5))
    });
    products(c, name, multiply, named::SCHEME1);
    products(c, name, multiply, named::SCHEME2);
    products(c, name, multiply, named::SCHEME3);
}

fn opaque(multiply: impl Fn(u8, u8) -> u8) -> Bytes<impl Fn(u8, u8) -> u8> {
    Bytes(move |a, b| multiply(black_box(a), black_box(b)))
}

fn products<const N: usize>(
    c: &mut Criterion,
    name: &str,
    multiply: impl Fn(u8, u8) -> u8,
    matrix: Matrix<N>,
) {
    let (bytes, row, input) = (
        &mut opaque(multiply),
        &matrix.rows()[0],
        from_fn(|i| 29 * (i as u8 % 8) + 7),
    );
    on_call(c, &format!("product {N} plain"), name, || {
        hadamard::plain_product(bytes, row, black_box(input))
    });
    on_call(c, &format!("product {N} recursive"), name, || {
        hadamard::recursive_product(bytes, row, black_box(input))
    });
}

/// Its Table 7: one block, a byte at a time, with its own multiplier. Key expansion is left out.
fn bytewise_cipher<const N: usize>(c: &mut Criterion, matrix: Matrix<N>) {
    let (bytes, row) = (&mut opaque(multiply::three_bit_vartime), &matrix.rows()[0]);
    for (bits, rounds) in [(128, 10), (192, 12), (256, 14)] {
        for form in ["plain", "recursive"] {
            let (mut state, keys) = ([0; 16], black_box([[0x5c; 16]; 15]));
            on_call(
                c,
                &format!("bytewise {bits}"),
                &format!("{N}x{N} {form}"),
                || {
                    state = from_fn(|i| state[i] ^ keys[0][i]);
                    for (round, key) in (1..=rounds).zip(&keys[1..]) {
                        let from = |i: usize| {
                            if N == 4 {
                                usize::from(shift_rows(false)[i])
                            } else {
                                i
                            }
                        };
                        state = from_fn(|i| SBOX[usize::from(state[from(i)])]);
                        for column in state
                            .as_chunks_mut()
                            .0
                            .iter_mut()
                            .filter(|_| round < rounds)
                        {
                            *column = match form {
                                "plain" => hadamard::plain_product(bytes, row, *column),
                                _ => hadamard::recursive_product(bytes, row, *column),
                            };
                        }
                        state = from_fn(|i| state[i] ^ key[i]);
                    }
                    state
                },
            );
        }
    }
}

/// The same three schemes as they ship.
fn key_sizes(c: &mut Criterion) {
    for scheme in [Scheme::Scheme1, Scheme::Scheme2, Scheme::Scheme3] {
        for bits in [128, 192, 256] {
            let cipher = DynAes::new_weak(scheme, &[1; 32][..bits / 8], Backend::detect()).unwrap();
            let task = format!("key size {bits}");
            on_buffer(c, &task, scheme.name(), KIB_16, |data| {
                cipher.encrypt_blocks(blocks(data))
            });
        }
    }
}

/// FALCON's paper compares lookup tables with lookup tables.
fn on_tables<C: BlockCipherEncrypt + BlockCipherDecrypt>(
    c: &mut Criterion,
    name: &str,
    new: impl Fn(&[u8]) -> C,
) {
    let cipher = new(&[1; 32]);
    on_buffer(c, "tables encrypt", name, KIB_16, |data| {
        cipher.encrypt_blocks(blocks(data))
    });
    on_buffer(c, "tables decrypt", name, KIB_16, |data| {
        cipher.decrypt_blocks(blocks(data))
    });
    on_call(c, "tables key-setup", name, || new(black_box(&[1; 32])));
}

/// The PowerPC notes' earlier form: the same doubling, then bytes picked out and put together.
fn bytewise_mix_column(column: u32) -> u32 {
    let twice = ((column << 1) & 0xfefe_fefe) ^ (((column & 0x8080_8080) >> 7) * 0x1b);
    let [x, x2, x3] = [column, twice, column ^ twice].map(u32::to_be_bytes);
    u32::from_be_bytes(from_fn(|i| {
        x2[i] ^ x3[(i + 1) % 4] ^ x[(i + 2) % 4] ^ x[(i + 3) % 4]
    }))
}

fn mix_columns(c: &mut Criterion, name: &str, mix: impl Fn(u32) -> u32) {
    assert_eq!(mix(0xd4bf_5d30), 0x0466_81e5);
    on_call(c, "mix-column", name, || mix(black_box(0xd4bf_5d30)));
}

fn main() {
    let c = &mut common::criterion();
    multiplier(c, "peasant", multiply::peasant);
    multiplier(c, "horner", multiply::horner_vartime);
    multiplier(c, "three-bit", multiply::three_bit_vartime);
    bytewise_cipher(c, named::SCHEME1);
    bytewise_cipher(c, named::SCHEME2);
    bytewise_cipher(c, named::SCHEME3);
    key_sizes(c);
    for bits in [128, 192, 256] {
        let new = |key: &[u8]| {
            DynAes::with_backend(Scheme::Aes, &key[..bits / 8], Backend::Table).unwrap()
        };
        on_tables(c, &format!("aes-{bits}"), new);
    }
    for rounds in [10, 12, 14, 16, 18, 20] {
        let new = |key: &[u8]| DynFalcon::with_backend(rounds, key, 256, Backend::Table).unwrap();
        on_tables(c, &format!("falcon-{rounds}"), new);
    }
    mix_columns(c, "bytewise", bytewise_mix_column);
    mix_columns(c, "rotating", mix_column::aes);
    c.final_summary();
}
