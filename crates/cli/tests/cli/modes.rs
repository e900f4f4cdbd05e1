//! The streaming modes against NIST SP 800-38A's definitions, written out block by block.

use std::io::{self, Read};

use crate::common::data::{PIECE, message};
use hadamix::Direction::{Decrypt, Encrypt};
use hadamix::raw::{Error, Stream};
use hadamix::{Cipher, CipherError, CipherName, Direction, Mode, Options, StreamError};
use hadamix_gf256::{LinearLayer, Matrix};

fn cipher(name: CipherName) -> Cipher {
    Cipher::new_weak(name, &message(24), Options::default()).unwrap()
}

fn by_definition(cipher: &Cipher, mode: Mode, iv: &[u8], plaintext: &[u8]) -> Vec<u8> {
    let size = cipher.block_size();
    let encrypt = |block: &[u8]| {
        let mut block = block.to_vec();
        Stream::new(cipher, Mode::Ecb, Encrypt, None)
            .unwrap()
            .apply(&mut block)
            .unwrap();
        block
    };
    let xor = |a: &[u8], b: &[u8]| a.iter().zip(b).map(|(a, b)| a ^ b).collect::<Vec<_>>();
    let mut plaintext = plaintext.to_vec();
    if matches!(mode, Mode::Ecb | Mode::Cbc) {
        let padding = size - plaintext.len() % size;
        plaintext.extend(vec![padding as u8; padding]);
    }
    let mut state = iv.to_vec();
    let next_block = |block: &[u8]| {
        let output = match mode {
            Mode::Ecb => encrypt(block),
            Mode::Cbc => encrypt(&xor(block, &state)),
            _ => xor(block, &encrypt(&state)),
        };
        match mode {
            Mode::Ofb => state = encrypt(&state),
            Mode::Ctr => {
                for byte in state.iter_mut().rev().take(16) {
                    *byte = byte.wrapping_add(1);
                    if *byte != 0 {
                        break;
                    }
                }
            }
            _ => state.clone_from(&output),
        }
        output
    };
    plaintext.chunks(size).flat_map(next_block).collect()
}

fn run(
    cipher: &Cipher,
    mode: Mode,
    direction: Direction,
    iv: &[u8],
    input: impl Read + Send,
) -> Result<Vec<u8>, StreamError<Error>> {
    let mut output = Vec::new();
    let stream = Stream::new(cipher, mode, direction, (mode != Mode::Ecb).then_some(iv)).unwrap();
    stream.run(input, &mut output).map(|()| output)
}

fn check(name: CipherName, lengths: &[usize]) {
    let cipher = cipher(name);
    // The counter wraps around after two blocks.
    let mut iv = vec![0xff; cipher.block_size()];
    *iv.last_mut().unwrap() = 0xfe;
    for &mode in Mode::CLASSIC {
        for &length in lengths {
            let plaintext = message(length);
            let ciphertext = run(&cipher, mode, Encrypt, &iv, &plaintext[..]).unwrap();
            assert!(
                ciphertext == by_definition(&cipher, mode, &iv, &plaintext),
                "{name} {mode} {length}"
            );
            let restored = run(&cipher, mode, Decrypt, &iv, &ciphertext[..]).unwrap();
            assert!(restored == plaintext, "{name} {mode} {length}");
        }
    }
}

#[test]
fn every_cipher_follows_the_definitions_around_a_block() {
    for name in CipherName::all() {
        check(name, &[0, 1, 15, 16, 17, 31, 32, 33, 3000]);
    }
}

#[test]
fn both_block_sizes_follow_the_definitions_around_a_piece() {
    for name in ["scheme1", "falcon"] {
        check(
            name.parse().unwrap(),
            &[PIECE - 1, PIECE, PIECE + 1, 2 * PIECE + 40],
        );
    }
}

#[test]
fn a_cipher_that_never_diffuses_fully_needs_a_weak_constructor() {
    let key = message(16);
    let options = |rounds| {
        let mut options = Options::default();
        options.rounds = rounds;
        options
    };
    for (name, rounds, diffuses) in [
        ("scheme2", None, false),
        ("scheme2-shift", None, true),
        ("aes", Some(2), false),
        ("aes", Some(3), true),
        ("scheme3-mds", Some(1), false),
        ("scheme3-mds", Some(2), true),
        ("falcon", Some(1), false),
        ("falcon", Some(2), true),
    ] {
        let name = name.parse().unwrap();
        let refusal = Cipher::new(name, &key, options(rounds)).err();
        assert_eq!(
            refusal,
            (!diffuses).then_some(CipherError::WeakDiffusion),
            "{name} {rounds:?}"
        );
        let weak = Cipher::new_weak(name, &key, options(rounds)).unwrap();
        assert_eq!(weak.reaches_full_diffusion(), diffuses);
        assert_eq!(weak.repairs().is_empty(), diffuses);
    }
    for (layer, diffuses) in [
        (LinearLayer::try_from(Matrix::<2>::hadamard([2, 3])), false),
        (
            LinearLayer::try_from(Matrix::<4>::hadamard([1, 0, 0, 0])),
            false,
        ),
        (
            LinearLayer::try_from(Matrix::<4>::circulant([0, 1, 1, 1])),
            true,
        ),
    ] {
        let layer = layer.unwrap();
        let refusal = Cipher::with_layer(&layer, &key, options(None)).err();
        assert_eq!(refusal, (!diffuses).then_some(CipherError::WeakDiffusion));
        assert!(Cipher::with_layer_weak(&layer, &key, options(None)).is_ok());
    }
}

#[test]
fn a_short_key_of_falcon_needs_its_length_stated() {
    let new = |bytes, key_bits| {
        let mut options = Options::default();
        options.key_bits = key_bits;
        Cipher::new(CipherName::Falcon, &message(bytes), options).err()
    };
    assert_eq!(new(0, None), Some(CipherError::EmptyKey));
    assert_eq!(new(1, None), Some(CipherError::ShortKey(1)));
    assert_eq!(new(15, None), Some(CipherError::ShortKey(15)));
    assert_eq!(
        [new(16, None), new(15, Some(120)), new(0, Some(0))],
        [None, None, None]
    );
}

/// Gives a few bytes at a time, as a pipe may, and is interrupted in between.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        (&mut self.0).take(1009).read(buffer)
    }
}

#[test]
fn short_reads_and_reused_buffers_change_nothing() {
    let (cipher, plaintext) = (cipher("aes".parse().unwrap()), message(20 * PIECE + 5));
    let mut expected = plaintext.clone();
    Stream::new(&cipher, Mode::Ctr, Encrypt, Some(&[9; 16]))
        .unwrap()
        .apply(&mut expected)
        .unwrap();
    assert!(
        run(
            &cipher,
            Mode::Ctr,
            Encrypt,
            &[9; 16],
            Trickle(&plaintext, false)
        )
        .unwrap()
            == expected
    );
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::TimedOut.into())
    }
}

#[test]
fn a_failure_at_either_end_stops_the_stream() {
    let cipher = cipher("aes".parse().unwrap());
    let result = run(
        &cipher,
        Mode::Ecb,
        Encrypt,
        &[],
        message(PIECE + 9).chain(Broken),
    );
    assert!(matches!(result, Err(StreamError::Read(e)) if e.kind() == io::ErrorKind::TimedOut));
    let stream = Stream::new(&cipher, Mode::Ecb, Encrypt, None).unwrap();
    assert!(matches!(
        stream.run(io::repeat(0), &mut [0; 99][..]),
        Err(StreamError::Write(_))
    ));
}
