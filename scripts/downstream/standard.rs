//! A program that uses only standard AES.

use involutory_aes::Aes128;
use involutory_aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

fn main() {
    let cipher = Aes128::new(&std::hint::black_box([0; 16]).into());
    let mut blocks = [[0; 16].into(); 100];
    cipher.encrypt_blocks(&mut blocks);
    assert_eq!(blocks[99], 0x66e94bd4_ef8a2c3b_884cfa59_ca342b2e_u128.to_be_bytes());
    cipher.decrypt_block(&mut blocks[0]);
    assert_eq!(blocks[0], [0; 16]);
}
