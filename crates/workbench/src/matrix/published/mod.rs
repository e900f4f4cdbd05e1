//! The matrices of published ciphers, each in its own field.

mod light;

use hadamix_gf256::named;

use super::algebra::DynMatrix;
use crate::{BinaryField, Error};
pub(super) use light::word_bits;

const TWOFISH: [[u8; 4]; 4] = [
    [0x01, 0xef, 0x5b, 0x5b],
    [0x5b, 0xef, 0xef, 0x01],
    [0xef, 0x5b, 0x01, 0xef],
    [0xef, 0x01, 0xef, 0x5b],
];

type Constructor = fn() -> Result<DynMatrix, Error>;

/// All but the AES family, which [`named::SCHEMES`] lists.
const PUBLISHED: &[(&str, Constructor)] = &[
    ("falcon", || named::SCHEME2.try_into()),
    ("anubis", || {
        DynMatrix::hadamard(BinaryField::new(0x11d)?, &[1, 2, 4, 6])
    }),
    ("khazad", || {
        DynMatrix::hadamard(BinaryField::new(0x11d)?, &[1, 3, 4, 5, 6, 8, 0xb, 7])
    }),
    ("whirlpool", || {
        DynMatrix::circulant(BinaryField::new(0x11d)?, &[1, 1, 4, 1, 8, 5, 2, 9])
    }),
    ("groestl", || {
        DynMatrix::circulant(BinaryField::AES, &[2, 2, 3, 4, 5, 3, 5, 7])
    }),
    ("twofish", || {
        DynMatrix::from_rows(BinaryField::new(0x169)?, &TWOFISH)
    }),
];

impl DynMatrix {
    /// The ciphers, hash functions and light binary matrices that [`named`](Self::named) knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        let family = named::SCHEMES.iter().map(|scheme| scheme.name);
        let published = PUBLISHED.iter().map(|(name, _)| *name);
        let light = light::LIGHT.iter().map(|(name, _)| *name);
        family.chain(published).chain(light)
    }

    /// The matrix of a cipher or hash function, as its specification prints it and in its own
    /// field, or a binary MDS matrix such as `light8`, on four words of that many bits. Case does not matter.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let name = if ["grøstl", "grostl"].contains(&name.as_str()) {
            "groestl"
        } else {
            &name
        };
        if let Some(scheme) = named::SCHEMES.iter().find(|scheme| scheme.name == name) {
            let rows: Vec<_> = scheme.entries.chunks(scheme.size).collect();
            return Self::from_rows(BinaryField::AES, &rows).ok();
        }
        PUBLISHED
            .iter()
            .find(|(known, _)| *known == name)
            .and_then(|(_, build)| build().ok())
            .or_else(|| light::named(name))
    }
}
