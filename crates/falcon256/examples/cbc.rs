//! FALCON with a 100-bit key in CBC mode. CBC detects no tampering; this is for research.

use falcon256::{
    Error, Falcon256,
    cipher::{BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, block_padding::Pkcs7},
};

fn main() -> Result<(), Error> {
    let cipher = Falcon256::with_key_bits(b"thirteen byte", 100)?;
    let iv = [0x24; 32].into(); // A real IV is random, and new for each message.
    let message = b"a block of FALCON has 32 bytes, so this takes two";

    let mut buffer = [0; 64];
    let encryptor = cbc::Encryptor::inner_iv_init(&cipher, &iv);
    let sent = encryptor
        .encrypt_padded_b2b::<Pkcs7>(message, &mut buffer)
        .expect("there is room");
    println!("on {}: {sent:02x?}", cipher.backend());

    let decryptor = cbc::Decryptor::inner_iv_init(&cipher, &iv);
    assert_eq!(
        decryptor.decrypt_padded::<Pkcs7>(&mut buffer).ok(),
        Some(&message[..])
    );
    Ok(())
}
