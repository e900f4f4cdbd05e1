//! Constructors, errors, and what the types promise.

use hadamix_gf256::Gf256;
use involutory_aes::{cipher::KeyInit, *};
use test_support::ciphers::{proptest::prelude::*, seeded};

#[test]
fn types_are_small_shareable_and_show_no_secret() {
    fn check<T: Clone + Send + Sync + std::fmt::Debug>(cipher: T, shown: &str) {
        assert!(size_of::<T>() < 2048);
        assert_eq!(
            format!("{:?}", cipher.clone()),
            format!("{shown} {{ backend: Portable, .. }}")
        );
    }
    let (key, portable) = (&[0x77; 32], Backend::Portable);
    check(
        Aes256Scheme3Mds::with_backend(key, portable).unwrap(),
        "Aes256Scheme3Mds",
    );
    check(Aes256Enc::with_backend(key, portable).unwrap(), "Aes256Enc");
    check(
        Aes256Scheme1Dec::with_backend(key, portable).unwrap(),
        "Aes256Scheme1Dec",
    );
    assert_eq!(2 * size_of::<Aes128Dec>(), size_of::<Aes128>());
    check(
        DynAes::with_backend(Scheme::Aes, key, portable).unwrap(),
        "DynAes",
    );
    let layer = Layer::from_secret(8, &[9; 16]).unwrap();
    check(
        SecretMatrixAes::with_backend(&layer, key, portable).unwrap(),
        "SecretMatrixAes",
    );
    assert_eq!(
        format!("{layer:?}"),
        "Layer { size: 8, shift_rows: true, .. }"
    );
}

#[test]
fn the_default_back_end_is_constant_time_and_a_missing_one_is_refused() {
    assert!(Aes128::new(&[0; 16].into()).backend().is_constant_time());
    let foreign = if cfg!(target_arch = "aarch64") {
        Backend::Avx2
    } else {
        Backend::Neon
    };
    let error = Aes128::with_backend(&[0; 16], foreign).unwrap_err();
    assert_eq!(error, BackendError::Unsupported(foreign));
    assert_eq!(
        Aes128::with_backend(&[0; 16], Backend::Table).is_ok(),
        cfg!(feature = "table")
    );
}

#[test]
#[cfg(feature = "zeroize")]
fn a_layer_wipes_itself_and_is_refused_once_wiped() {
    fn wiped_on_drop(_: &impl zeroize::ZeroizeOnDrop) {}
    let mut layer = Layer::from_secret(4, &[9; 16]).unwrap();
    wiped_on_drop(&layer);
    zeroize::Zeroize::zeroize(&mut layer);
    assert!(layer.row().is_empty());
    assert!(SecretMatrixAes::new_weak(&layer, &[0; 16], Backend::Portable).is_err());
}

#[test]
fn names_read_back() {
    assert!(
        Scheme::ALL
            .iter()
            .all(|&scheme| scheme.name().parse() == Ok(scheme))
    );
    assert!(
        Backend::ALL
            .iter()
            .all(|&backend| backend.name().parse() == Ok(backend))
    );
    assert_eq!("scheme4".parse::<Scheme>(), Err(Error::UnknownScheme));
    assert_eq!("sve".parse::<Backend>(), Err(BackendError::UnknownName));
}

#[test]
fn bad_keys_and_matrices_are_refused() {
    assert_eq!(
        DynAes::new(Scheme::Scheme1, &[0; 17]).unwrap_err(),
        Error::KeyLength(17)
    );
    assert_eq!(
        Layer::hadamard(&[1, 2, 4, 8]).unwrap_err(),
        Error::NotInvolutory
    );
    assert_eq!(
        Layer::hadamard(&[1, 2, 2]).unwrap_err(),
        Error::MatrixSize(3)
    );
    assert_eq!(
        Layer::from_secret(32, &[0; 16]).unwrap_err(),
        Error::MatrixSize(32)
    );
    let standard = SecretMatrixAes::new(&Scheme::Aes.layer(), &[0; 16]);
    assert_eq!(standard.unwrap_err(), Error::NotInvolutory);
    let on_tables =
        SecretMatrixAes::with_backend(&Scheme::Scheme1.layer(), &[0; 16], Backend::Table);
    assert_eq!(on_tables.unwrap_err(), Error::VariableTime);

    let reduced =
        |rounds, backend| AnyLayerAes::with_rounds(&Scheme::Aes.into(), &[0; 24], rounds, backend);
    assert_eq!(reduced(12, Backend::Portable).unwrap().rounds(), 12);
    assert_eq!(
        reduced(12, Backend::Table).unwrap_err(),
        Error::VariableTime
    );
    for rounds in [0, 13] {
        assert_eq!(
            reduced(rounds, Backend::Portable).unwrap_err(),
            Error::Rounds { rounds, most: 12 }
        );
    }
}

/// A Hadamard matrix is Cauchy, and so MDS, if its row's inverses are an affine space without 0.
fn assert_involutory_cauchy<const N: usize>(secret: &[u8; 16]) {
    let row: [u8; N] = Layer::from_secret(N, secret)
        .unwrap()
        .row()
        .try_into()
        .unwrap();
    let matrix = Matrix::<N>::hadamard(row);
    assert!(matrix.is_involution());
    let y = row.map(|entry| <Gf256>::inv(Gf256(entry)).0);
    assert_eq!(Matrix::cauchy(y.map(|point| point ^ y[0]), y), Some(matrix));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_secret_gives_an_involutory_mds_matrix(random: [u8; 16]) {
        for secret in [&random, &[0; 16], &[0xff; 16]] {
            assert_involutory_cauchy::<2>(secret);
            assert_involutory_cauchy::<4>(secret);
            assert_involutory_cauchy::<8>(secret);
            assert_involutory_cauchy::<16>(secret);
        }
    }
}

#[test]
fn secrets_reach_as_many_matrices_of_size_four_as_documented() {
    let mut rows = std::collections::HashSet::new();
    for top_bytes in 0..=u16::MAX {
        let mut secret = [0x80; 16];
        [secret[3], secret[7]] = top_bytes.to_le_bytes();
        rows.insert(Layer::from_secret(4, &secret).unwrap().row().to_vec());
    }
    assert_eq!(rows.len(), 254 * 252);
}

#[test]
#[should_panic = "the work must be whole blocks"]
fn a_mode_cannot_pass_part_of_a_block() {
    use hadamix_kernels::{batch::Work, traits::Encrypts};

    let cipher = Aes128::new(&[7; 16].into());
    cipher.encrypting(&mut Work::ecb((&mut [0; 17][..]).into()));
}
