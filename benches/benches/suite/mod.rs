//! What is timed of a cipher, through the RustCrypto traits and with a 128-bit key.

use std::hint::black_box;

use cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit,
    StreamCipher, StreamCipherCore,
};
use criterion::Criterion;
use ctr::{CtrCore, CtrFlavor, flavors};
use involutory_aes::{Ctr, CtrCipher, WeakCipher};

use crate::common::{KIB_16, blocks, on_buffer, on_call};

pub(crate) const KEY: [u8; 16] = *b"sixteen byte key";

const CTR_SIZES: [usize; 3] = [64, 1500, KIB_16];

/// With `everything`, all sizes, the modes and key setup; otherwise only ECB at 16 KiB.
pub(crate) fn cipher<C>(
    c: &mut Criterion,
    name: &str,
    everything: bool,
    new: impl Fn(&[u8; 16]) -> C,
) where
    C: BlockCipherEncrypt + BlockCipherDecrypt,
    flavors::Ctr128BE: CtrFlavor<C::BlockSize>,
{
    let (cipher, iv) = (&new(&KEY), &Array::default());
    // ECB takes whole blocks, so its 1,500 bytes are 1,504.
    let sizes: &[usize] = if everything {
        &[64, 1504, KIB_16]
    } else {
        &[KIB_16]
    };
    for &bytes in sizes {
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
    for bytes in CTR_SIZES {
        on_buffer(c, "ctr crate", name, bytes, |data| {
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

/// [`cipher`], and with `everything` our own counter mode. It takes weak ciphers, for Scheme 2.
pub(crate) fn ours<C>(
    c: &mut Criterion,
    name: &str,
    everything: bool,
    new: impl Fn(&[u8; 16]) -> WeakCipher<C>,
) where
    C: BlockCipherEncrypt + BlockCipherDecrypt + CtrCipher,
    flavors::Ctr128BE: CtrFlavor<C::BlockSize>,
{
    cipher(c, name, everything, &new);
    let (cipher, iv) = (&new(&KEY), &Array::default());
    for bytes in CTR_SIZES.into_iter().filter(|_| everything) {
        on_buffer(c, "ctr", name, bytes, |data| {
            Ctr::new_weak(cipher, black_box(iv)).apply_keystream(data);
        });
    }
}
