//! Stands in for involutory-aes until that crate has its ciphers.
#![allow(missing_docs, clippy::all)]
use super::{Block, Operation, Spec, layer::Layer};
use crate::tower::basis::multiply;
use hadamix_gf256::{INV_SBOX, SBOX};
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scheme {
    Aes,
    Scheme1,
    Scheme2,
    Scheme3,
    Scheme2Shift,
    Scheme3Mds,
}
impl Scheme {
    pub const ALL: [Scheme; 6] = [
        Self::Aes,
        Self::Scheme1,
        Self::Scheme2,
        Self::Scheme3,
        Self::Scheme2Shift,
        Self::Scheme3Mds,
    ];
    pub fn name(self) -> &'static str {
        [
            "aes",
            "scheme1",
            "scheme2",
            "scheme3",
            "scheme2-shift",
            "scheme3-mds",
        ][self as usize]
    }
}
pub(super) fn software(spec: &Spec, op: Operation, key: &[u8], block: Block) -> Block {
    static LAYERS: std::sync::LazyLock<[Layer; 6]> =
        std::sync::LazyLock::new(|| Scheme::ALL.map(Layer::of));
    let (l, r, mut w, mut rc) = (
        &LAYERS[spec.cipher as usize],
        spec.key_size.rounds(),
        key.to_vec(),
        1,
    );
    while w.len() < 16 * (r + 1) {
        let n = w.len();
        let mut t = w[n - 4..].to_vec();
        if n % 16 == 0 {
            t.iter_mut().for_each(|x| *x = SBOX[*x as usize]);
        }
        if n % key.len() == 0 {
            t.rotate_left(1);
            t[0] ^= rc;
            rc = multiply(rc, 2);
        }
        for i in 0..4 {
            w.push(w[n - key.len() + i] ^ t[i]);
        }
    }
    let add = |s: Vec<u8>, k: usize| -> Vec<u8> { (0..16).map(|i| s[i] ^ w[16 * k + i]).collect() };
    let n = l.size();
    let mix = |s: Vec<u8>, e: fn(&Layer, usize, usize) -> u8| -> Vec<u8> {
        (0..16)
            .map(|i| (0..n).fold(0, |a, j| a ^ multiply(e(l, i % n, j), s[i / n * n + j])))
            .collect()
    };
    let mut s = add(block.to_vec(), if op == Operation::Encrypt { 0 } else { r });
    for k in 1..=r {
        if op == Operation::Encrypt {
            s = l.shift_rows(&s).iter().map(|&x| SBOX[x as usize]).collect();
            if k < r {
                s = mix(s, Layer::entry);
            }
            s = add(s, k);
        } else {
            s = add(
                l.inverse_shift_rows(&s)
                    .iter()
                    .map(|&x| INV_SBOX[x as usize])
                    .collect(),
                r - k,
            );
            if k < r {
                s = mix(s, Layer::inverse_entry);
            }
        }
    }
    s.try_into().unwrap()
}
