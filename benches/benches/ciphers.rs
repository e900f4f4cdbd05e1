//! Every cipher and back end. `scripts/bench` runs this and prints the tables of docs/rust/performance.md.

mod common;
mod suite;

use std::hint::black_box;

use cipher::KeyInit;
use common::on_call;
use falcon256::Falcon256;
use involutory_aes::{
    Aes128, Aes128Enc, AnyLayerAes, Backend, DynAes, Scheme, SecretMatrixAes, WeakCipher,
};
use suite::{KEY, cipher, ours};

fn main() {
    let (c, best) = (&mut common::criterion(), Backend::detect());
    on_call(c, "key-setup", "Aes128", || {
        Aes128::new(black_box(&KEY).into())
    });
    on_call(c, "key-setup", "Aes128Enc", || {
        Aes128Enc::new(black_box(&KEY).into())
    });
    for &backend in Backend::ALL
        .iter()
        .rev()
        .filter(|backend| backend.is_available())
    {
        for &scheme in Scheme::ALL {
            let new = |key: &[u8; 16]| DynAes::new_weak(scheme, key, backend).unwrap();
            ours(c, &format!("{backend} {scheme}"), backend == best, new);
        }
        let new =
            |key: &[u8; 16]| WeakCipher::new(Falcon256::with_backend(key, 128, backend).unwrap());
        ours(c, &format!("{backend} falcon"), backend == best, new);
        for scheme in [Scheme::Scheme1, Scheme::Scheme2, Scheme::Scheme3]
            .into_iter()
            .filter(|_| backend == best)
        {
            let new =
                |key: &[u8; 16]| SecretMatrixAes::new_weak(&scheme.layer(), key, best).unwrap();
            cipher(c, &format!("{best} secret {scheme}"), false, new);
            let new =
                |key: &[u8; 16]| AnyLayerAes::new_weak(&scheme.into(), key, 10, best).unwrap();
            cipher(c, &format!("{best} any-layer {scheme}"), false, new);
        }
    }
    c.final_summary();
}
