//! Every cipher and back end through the RustCrypto traits, with a 128-bit key, beside the `aes`
//! crate. `scripts/bench` runs this and prints the tables of docs/performance.md.

mod common;

use std::hint::black_box;

use cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit,
    KeyInit, StreamCipherCore, typenum::Unsigned,
};
use common::{KIB_16, blocks, on_buffer, on_call};
use criterion::Criterion;
use ctr::{CtrCore, CtrFlavor, flavors};
use falcon256::Falcon256;
use involutory_aes::{Aes128Enc, Backend, DynAes, Scheme, SecretMatrixAes};

const KEY: [u8; 16] = *b"sixteen byte key";

/// With `everything`, all sizes, the modes and key setup; otherwise only ECB at 16 KiB.
fn cipher<C>(c: &mut Criterion, name: &str, everything: bool, new: impl Fn(&[u8; 16]) -> C)
where
    C: BlockCipherEncrypt + BlockCipherDecrypt,
    flavors::Ctr128BE: CtrFlavor<C::BlockSize>,
{
    let (cipher, iv) = (&new(&KEY), &Array::default());
    // ECB takes whole blocks, so its 1,500 bytes are 1,504.
    let sizes: &[usize] = if everything {
        &[16, 64, 1504, KIB_16, 1 << 20]
    } else {
        &[KIB_16]
    };
    for &bytes in sizes.iter().filter(|&&bytes| bytes >= C::BlockSize::USIZE) {
        on_buffer(c, "encrypt", name, bytes, |data| {
            cipher.encrypt_blocks(blocks(data))
        });
        on_buffer(c, "decrypt", name, bytes, |data| {
            cipher.decrypt_blocks(blocks(data))
        });
    }
    if !everything {
        return;
    }
    for bytes in [1500, KIB_16] {
        on_buffer(c, "ctr", name, bytes, |data| {
            CtrCore::<_, flavors::Ctr128BE>::inner_iv_init(cipher, black_box(iv))
                .apply_keystream_partial(data.into());
        });
    }
    on_buffer(c, "cbc-encrypt", name, KIB_16, |data| {
        cbc::Encryptor::inner_iv_init(cipher, iv).encrypt_blocks(blocks(data));
    });
    on_buffer(c, "cbc-decrypt", name, KIB_16, |data| {
        cbc::Decryptor::inner_iv_init(cipher, iv).decrypt_blocks(blocks(data));
    });
    on_call(c, "key-setup", name, || new(black_box(&KEY)));
}

fn main() {
    let c = &mut common::criterion();
    let best = Backend::detect();
    cipher(c, "aes crate", true, |key| aes::Aes128::new(key.into()));
    for &backend in Backend::ALL
        .iter()
        .rev()
        .filter(|backend| backend.is_available())
    {
        let everything = backend == best || backend == Backend::Table;
        for &scheme in Scheme::ALL {
            let new = |key: &[u8; 16]| DynAes::with_backend(scheme, key, backend).unwrap();
            cipher(c, &format!("{backend} {scheme}"), everything, new);
        }
        let new = |key: &[u8; 16]| Falcon256::with_backend(key, 128, backend).unwrap();
        cipher(c, &format!("{backend} falcon"), everything, new);
        if backend == best {
            for scheme in [Scheme::Scheme1, Scheme::Scheme2, Scheme::Scheme3] {
                let new = |key: &[u8; 16]| SecretMatrixAes::new(&scheme.layer(), key).unwrap();
                cipher(c, &format!("{best} run-time {scheme}"), false, new);
            }
            on_call(c, "key-setup", &format!("{best} aes encrypt-only"), || {
                Aes128Enc::new(black_box(&KEY).into())
            });
        }
    }
    c.final_summary();
}
