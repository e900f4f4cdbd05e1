//! Every back end against the reference, and standard AES against the `aes` crate.

use involutory_aes::{
    cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit},
    *,
};
use test_support::ciphers::{
    self, MOST_BLOCKS, assert_maps,
    proptest::{collection::vec, prelude::*},
    seeded,
};

/// Checks buffers of many lengths, and then a block on its own, for which a mode has its own kernel.
fn assert_matches<C>(cipher: &C, plain: &[u8], encrypted: &[u8])
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + std::fmt::Debug,
{
    ciphers::assert_matches(cipher, plain, encrypted);
    let mut block = Array::try_from(&plain[..16]).unwrap();
    cipher.encrypt_block(&mut block);
    assert_eq!(block[..], encrypted[..16], "{cipher:?}");
    cipher.decrypt_block(&mut block);
    assert_eq!(block[..], plain[..16], "{cipher:?}");
}

fn by_reference(layer: &Layer, key: &[u8], plain: &[u8]) -> Vec<u8> {
    let encrypt = |&block| reference::encrypt(layer, key, block, |_, _, _| ()).unwrap();
    plain.as_chunks().0.iter().flat_map(encrypt).collect()
}

fn by_any_layer(layer: &LinearLayer, key: &[u8], rounds: usize, plain: &[u8]) -> Vec<u8> {
    let reference = reference::Reference::new(layer, key)
        .unwrap()
        .with_rounds(rounds)
        .unwrap();
    let encrypt = |&block| reference.encrypt(block, |_, _, _| ());
    plain.as_chunks().0.iter().flat_map(encrypt).collect()
}

fn by_aes_crate<C: KeyInit + BlockCipherEncrypt>(key: &[u8], plain: &[u8]) -> Vec<u8> {
    let mut data = plain.to_vec();
    C::new_from_slice(key)
        .unwrap()
        .encrypt_blocks(Array::slice_as_chunks_mut(&mut data).0);
    data
}

fn backends() -> impl Iterator<Item = Backend> {
    let is_built = |backend: &Backend| *backend != Backend::Table || cfg!(feature = "table");
    Backend::ALL
        .iter()
        .copied()
        .filter(is_built)
        .filter(|backend| backend.is_available())
}

struct Smallest;

impl Diffusion<2> for Smallest {
    const ROW: [u8; 2] = [0x9c, 0x9d];
}

struct WithoutShiftRows;

impl Diffusion<4> for WithoutShiftRows {
    const ROW: [u8; 4] = [0x00, 0xe1, 0x37, 0xd7];
    const SHIFT_ROWS: bool = false;
}

/// Its entries take all eight bits, so its programs are the longest that are derived.
struct Heavy;

impl Diffusion<16> for Heavy {
    const ROW: [u8; 16] = [
        0xfe, 0x7f, 0xbf, 0xdf, 0xef, 0xf7, 0xfb, 0xfd, 0x9b, 0x6e, 0xd5, 0xad, 0x76, 0xe3, 0x5b,
        0xbd,
    ];
    const SHIFT_ROWS: bool = true;
}

struct Light;

impl Diffusion<8> for Light {
    const ROW: [u8; 8] = [0x01, 0x02, 0x03, 0x05, 0x0e, 0x00, 0x0d, 0x07];
}

fn assert_users_matrix<M: Diffusion<N>, const N: usize>(key: &[u8; 16], plain: &[u8]) {
    let layer = Layer::hadamard(&M::ROW).unwrap();
    let encrypted = by_reference(&layer.with_shift_rows(M::SHIFT_ROWS), key, plain);
    for backend in backends() {
        let cipher = InvolutoryAes::<M, N, 16>::new_weak(key, backend).unwrap();
        assert_matches(&cipher, plain, &encrypted);
    }
}

/// Every way to make a cipher that decrypts, but for the full type's own key setup.
fn assert_forms<M: Diffusion<N>, const N: usize, const KEY_BYTES: usize>(
    layer: &Layer,
    key: &[u8],
    plain: &[u8],
) {
    let key: &[u8; KEY_BYTES] = key.first_chunk().unwrap();
    let encrypted = by_reference(layer, key, plain);
    for backend in backends() {
        let encryptor = InvolutoryAesEnc::<M, N, KEY_BYTES>::with_backend(key, backend).unwrap();
        for both in [InvolutoryAes::from(&encryptor), encryptor.clone().into()] {
            assert_eq!(both.backend(), backend);
            assert_maps(&both, plain, &encrypted, MOST_BLOCKS);
        }
        let keyed = InvolutoryAesDec::with_backend(key, backend).unwrap();
        for decryptor in [
            keyed,
            InvolutoryAesDec::<M, N, KEY_BYTES>::from(&encryptor),
            encryptor.into(),
        ] {
            assert_eq!(decryptor.backend(), backend);
            for count in [1, 3, MOST_BLOCKS] {
                let mut data = encrypted[..16 * count].to_vec();
                decryptor.decrypt_blocks(Array::slice_as_chunks_mut(&mut data).0);
                assert!(data == plain[..16 * count], "{decryptor:?}, {count} blocks");
            }
        }
    }
}

/// The identity after random sums of its columns, which keep it invertible.
fn invertible(bits: usize, choices: &[u128]) -> LinearMap {
    let mut columns = Vec::from_iter((0..bits).map(|bit| 1_u128 << bit));
    for (step, choice) in choices.iter().enumerate() {
        let others = (0..bits).filter(|&other| other != step % bits && choice >> other & 1 == 1);
        columns[step % bits] ^= others.fold(0, |sum, other| sum ^ columns[other]);
    }
    LinearMap::from_columns(&columns, 8).unwrap()
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn built_in_schemes(key: [u8; 32], plain in vec(any::<u8>(), 16 * MOST_BLOCKS)) {
        for &scheme in Scheme::ALL {
            for key in [&key[..16], &key[..24], &key[..]] {
                let encrypted = by_reference(&scheme.layer(), key, &plain);
                for backend in backends() {
                    assert_matches(&DynAes::new_weak(scheme, key, backend).unwrap(), &plain, &encrypted);
                }
            }
        }
    }

    #[test]
    fn standard_aes_is_the_aes_crates(key: [u8; 32], plain in vec(any::<u8>(), 16 * MOST_BLOCKS)) {
        let (short, middle) = (&key[..16], &key[..24]);
        assert_matches(&Aes128::new_from_slice(short).unwrap(), &plain, &by_aes_crate::<aes::Aes128>(short, &plain));
        assert_matches(&Aes192::new_from_slice(middle).unwrap(), &plain, &by_aes_crate::<aes::Aes192>(middle, &plain));
        assert_matches(&Aes256::new(&key.into()), &plain, &by_aes_crate::<aes::Aes256>(&key, &plain));
    }

    #[test]
    fn matrices_given_at_run_time(key: [u8; 24], mut row: [u8; 16], plain in vec(any::<u8>(), 16 * MOST_BLOCKS)) {
        for size in [2, 4, 8, 16] {
            row[0] = row[1..size].iter().fold(1, |sum, entry| sum ^ entry);
            for shift_rows in [false, true] {
                let layer = Layer::hadamard(&row[..size]).unwrap().with_shift_rows(shift_rows);
                let encrypted = by_reference(&layer, &key, &plain);
                for backend in backends().filter(|backend| backend.is_constant_time()) {
                    let cipher = SecretMatrixAes::new_weak(&layer, &key, backend).unwrap();
                    assert_matches(&cipher, &plain, &encrypted);
                }
            }
        }
    }

    #[test]
    fn any_layer_with_any_rounds(
        key: [u8; 32],
        entries in vec(any::<u128>(), 2 * 128),
        order in Just(Vec::from_iter(0..16_u8)).prop_shuffle(),
        plain in vec(any::<u8>(), 16 * MOST_BLOCKS),
    ) {
        for (bytes, key, rounds) in [(2, &key[..16], 1), (4, &key[..24], 2), (4, &key[..], 14), (8, &key[..16], 3), (16, &key[..16], 10)] {
            let layer = LinearLayer::new(invertible(8 * bytes, &entries)).unwrap();
            let random = Permutation::new(order[..].try_into().unwrap()).unwrap();
            for permutation in [random, Permutation::SHIFT_ROWS, Permutation::SHIFT_ROWS.inverse(), Permutation::IDENTITY] {
                let layer = layer.clone().with_permutation(permutation);
                let encrypted = by_any_layer(&layer, key, rounds, &plain);
                for backend in backends().filter(|backend| backend.is_constant_time()) {
                    assert_matches(&AnyLayerAes::new_weak(&layer, key, rounds, backend).unwrap(), &plain, &encrypted);
                }
            }
        }
    }

    /// The order of a batch's lanes depends on the number of rounds, modulo 4.
    #[test]
    fn one_prepared_layer_with_many_keys(keys: [[u8; 24]; 4], entries in vec(any::<u128>(), 64), plain in vec(any::<u8>(), 16 * MOST_BLOCKS)) {
        let layer = LinearLayer::new(invertible(32, &entries)).unwrap();
        for backend in backends().filter(|backend| backend.is_constant_time()) {
            let prepared = PreparedLayer::with_backend(&layer, backend).unwrap();
            for (key, rounds) in keys.iter().zip(3..) {
                let cipher = AnyLayerAes::from_prepared_with_rounds(&prepared, key, rounds).unwrap();
                assert_eq!(cipher.backend(), backend);
                assert_matches(&cipher, &plain, &by_any_layer(&layer, key, rounds, &plain));
            }
            let shared = AnyLayerAes::from_prepared(std::sync::Arc::new(prepared), &keys[0]).unwrap();
            assert_matches(&shared, &plain, &by_any_layer(&layer, &keys[0], 12, &plain));
        }
    }

    #[test]
    fn the_layer_of_standard_aes_gives_the_aes_crates(key: [u8; 24], plain in vec(any::<u8>(), 16 * MOST_BLOCKS)) {
        let cipher = AnyLayerAes::new(&Scheme::Aes.into(), &key).unwrap();
        assert_matches(&cipher, &plain, &by_aes_crate::<aes::Aes192>(&key, &plain));
    }

    #[test]
    fn a_users_const_matrices(key: [u8; 16], plain in vec(any::<u8>(), 16 * MOST_BLOCKS)) {
        assert_users_matrix::<Smallest, 2>(&key, &plain);
        assert_users_matrix::<WithoutShiftRows, 4>(&key, &plain);
        assert_users_matrix::<Light, 8>(&key, &plain);
        assert_users_matrix::<Heavy, 16>(&key, &plain);
    }

    #[test]
    #[expect(deprecated)]
    fn the_three_forms_of_each_cipher(key: [u8; 32], plain in vec(any::<u8>(), 16 * MOST_BLOCKS)) {
        macro_rules! built_in {
            ($($scheme:ident $size:literal),*) => {$(
                let layer = Scheme::$scheme.layer();
                assert_forms::<matrices::$scheme, $size, 16>(&layer, &key, &plain);
                assert_forms::<matrices::$scheme, $size, 24>(&layer, &key, &plain);
                assert_forms::<matrices::$scheme, $size, 32>(&layer, &key, &plain);
            )*};
        }
        built_in!(Aes 4, Scheme1 4, Scheme2 8, Scheme2Shift 8, Scheme3 16, Scheme3Mds 16);
        assert_forms::<Light, 8, 16>(&Layer::hadamard(&Light::ROW).unwrap(), &key, &plain);
    }
}
