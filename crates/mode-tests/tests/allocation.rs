//! Nothing allocates: not key setup, either direction, either trait generation, cloning or dropping.

use std::hint::black_box;

use falcon256::DynFalcon;
use involutory_aes::*;

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

fn exercise<C>(cipher: C)
where
    C: cipher::BlockCipherEncrypt + cipher::BlockCipherDecrypt + Clone,
    C: cipher04::BlockEncrypt + cipher04::BlockDecrypt + CtrCipher,
{
    let mut buffer = [0; 32 * 139];
    for length in [32, 32 * 13, buffer.len()] {
        let data = &mut buffer[..length];
        let blocks = cipher::Array::slice_as_chunks_mut(data).0;
        cipher::BlockCipherEncrypt::encrypt_blocks(&cipher, blocks);
        cipher::BlockCipherDecrypt::decrypt_blocks(&cipher, blocks);
        let mut blocks = cipher04::inout::InOutBuf::from(data).into_chunks().0;
        cipher04::BlockEncrypt::encrypt_blocks_inout(&cipher, blocks.reborrow());
        cipher04::BlockDecrypt::decrypt_blocks_inout(&cipher, blocks);
    }
    let mut stream: Ctr<&C> = cipher::InnerIvInit::inner_iv_init(&cipher, &Default::default());
    cipher::StreamCipher::apply_keystream(&mut stream, &mut buffer[..1500]);
    black_box((&buffer, cipher.clone()));
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 1);
}

#[test]
fn no_cipher_allocates() {
    let key = [7; 32];
    let count = allocations(|| {
        for &backend in Backend::ALL.iter().filter(|b| b.is_available()) {
            for &scheme in Scheme::ALL
                .iter()
                .filter(|&&scheme| scheme != Scheme::Scheme2)
            {
                exercise(DynAes::with_backend(scheme, &key, backend).unwrap());
            }
            exercise(Aes256Scheme1::with_backend(&key, backend).unwrap());
            exercise(DynFalcon::with_backend(16, &key, 256, backend).unwrap());
            for size in [4, 8, 16]
                .into_iter()
                .filter(|_| backend.is_constant_time())
            {
                let layer = Layer::from_secret(size, &[9; 16]).unwrap();
                exercise(SecretMatrixAes::with_backend(&layer, &key, backend).unwrap());
            }
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn eax_does_not_allocate() {
    use falcon256::aead::{AeadInOut, KeyInit};

    let count = allocations(|| {
        let mode = falcon256::Eax::<falcon256::Falcon256>::new(&[7; 32].into());
        let (nonce, buffer) = ([9; 32].into(), &mut [0; 1500][..]);
        let tag = mode.encrypt_inout_detached(&nonce, b"", buffer.into());
        let opened = mode.decrypt_inout_detached(&nonce, b"", buffer.into(), &tag.unwrap());
        assert!(opened.is_ok());
    });
    assert_eq!(count, 0);
}

#[test]
fn gcm_and_xts_do_not_allocate() {
    use aead::AeadInOut;

    let count = allocations(|| {
        for scheme in [Scheme::Aes, Scheme::Scheme1] {
            let [cipher, other] = [7, 8].map(|byte| DynAes::new(scheme, &[byte; 16]).unwrap());
            let (gcm, buffer) = (Gcm::<_>::from(&cipher), &mut [0; 1500][..]);
            let refused =
                gcm.decrypt_inout_detached(&[9; 12].into(), b"", buffer.into(), &[0; 16].into());
            assert!(refused.is_err());
            let mut message = GcmEncryptor::new(&gcm, b"an IV that is hashed").unwrap();
            message.encrypt(buffer).unwrap();
            Xts::from_ciphers(&cipher, &other)
                .encrypt_sector(buffer, message.finish())
                .unwrap();
        }
    });
    assert_eq!(count, 0);
}
