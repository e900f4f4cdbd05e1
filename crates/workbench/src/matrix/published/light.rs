//! Binary MDS matrices on four words that have small circuits, as `hadamix matrix search
//! --word-bits` found them. The circuits are in the project's circuits/.

use crate::BinaryField;
use crate::matrix::algebra::DynMatrix;

/// Bit i of a row stands for input i.
pub(super) const LIGHT: &[(&str, &[u32])] = &[
    (
        "light4",
        &[
            0x4812, 0xa4e5, 0x61ac, 0xd26a, 0x8421, 0x4a5e, 0x16ca, 0x2da6, 0x1248, 0xe5a4, 0xac61,
            0x6ad2, 0x2184, 0x5e4a, 0xca16, 0xa62d,
        ],
    ),
    (
        "light4-involution",
        &[
            0x9a67, 0xdfa8, 0x6e51, 0xadb3, 0x89f3, 0x9b14, 0x4638, 0x2c71, 0x1131, 0x4242, 0x2484,
            0x8818, 0x98b1, 0x62a4, 0xd9d2, 0xa458,
        ],
    ),
    (
        "light8",
        &[
            0x04080102, 0x0a040e05, 0x06010a0c, 0x0d02060a, 0x40801020, 0xa040e050, 0x6010a0c0,
            0xd02060a0, 0x08040201, 0x040a050e, 0x01060c0a, 0x020d0a06, 0x80402010, 0x40a050e0,
            0x1060c0a0, 0x20d0a060, 0x01020408, 0x0e050a04, 0x0a0c0601, 0x060a0d02, 0x10204080,
            0xe050a040, 0xa0c06010, 0x60a0d020, 0x02010804, 0x050e040a, 0x0c0a0106, 0x0a06020d,
            0x20108040, 0x50e040a0, 0xc0a01060, 0xa06020d0,
        ],
    ),
    (
        "light8-involution",
        &[
            0x01010101, 0x02020202, 0x04040404, 0x08080808, 0x10101010, 0x20202020, 0x40404040,
            0x80808080, 0x81014140, 0x03028280, 0x86044541, 0x0c088a82, 0x18101404, 0x30202808,
            0x60405010, 0xc080a020, 0xc20260e0, 0x8405c0c1, 0xcb08e163, 0x9610c3c7, 0x2c20868e,
            0x58400c1c, 0xb0801838, 0x61013070, 0x420220a0, 0x85054041, 0x4908a022, 0x92104145,
            0x2420828a, 0x48400414, 0x90800828, 0x21011050,
        ],
    ),
    (
        "light8-involution-depth3",
        &[
            0x02010801, 0x06030902, 0x0c040204, 0x09080408, 0x20108010, 0x60309020, 0xc0402040,
            0x90804080, 0x08040108, 0x090c0209, 0x02090402, 0x04030804, 0x80401080, 0x90c02090,
            0x20904020, 0x40308040, 0x04010208, 0x08020401, 0x09040c02, 0x02080904, 0x40102080,
            0x80204010, 0x9040c020, 0x20809040, 0x01010104, 0x0203020c, 0x04040409, 0x08080802,
            0x10101040, 0x203020c0, 0x40404090, 0x80808020,
        ],
    ),
];

/// The size of a word in the matrix of this name, if it is one of these. Each has four words.
pub(in crate::matrix) fn word_bits(name: &str) -> Option<usize> {
    named(&name.to_lowercase()).map(|matrix| matrix.size() / 4)
}

pub(super) fn named(name: &str) -> Option<DynMatrix> {
    let (_, rows) = LIGHT.iter().find(|(known, _)| *known == name)?;
    let bits = |row: &u32| (0..rows.len()).map(|bit| (row >> bit & 1) as u8).collect();
    let rows: Vec<Vec<u8>> = rows.iter().map(bits).collect();
    DynMatrix::from_rows(BinaryField::GF2, &rows).ok()
}
