//! Inputs of the lengths at which the kernels change their ways, and outputs that notice stray writes.

use cipher::InOutBuf;

/// Bytes that are the same on every run.
pub fn random(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Every short length. Then one byte to each side of every block, to beyond the largest group of the
/// hash; and of a few later batches, and of the parts in which a research cipher and its mode take turns.
pub(crate) fn lengths() -> impl Iterator<Item = usize> {
    let boundaries = (4..=68).chain([96, 127, 128, 192, 1024, 1025, 2048]);
    (0..63).chain(boundaries.flat_map(|blocks| 16 * blocks - 1..=16 * blocks + 1))
}

/// Runs `work` on `input` in place, and then into another buffer. Both outputs are at an odd address,
/// and must be `expected`, with nothing written beside them.
#[track_caller]
pub(crate) fn assert_gives(
    what: &str,
    input: &[u8],
    expected: &[u8],
    work: &dyn Fn(InOutBuf<'_, '_, u8>),
) {
    const GUARD: &[u8] = &[0xa5; 65];
    for in_place in [true, false] {
        let mut room = [GUARD, input, GUARD].concat();
        let output = &mut room[GUARD.len()..][..input.len()];
        if in_place {
            work(output.into());
        } else {
            output.fill(0x5a);
            work(InOutBuf::new(input, output).unwrap());
        }
        assert!(
            room == [GUARD, expected, GUARD].concat(),
            "{what} is wrong; in place: {in_place}"
        );
    }
}
