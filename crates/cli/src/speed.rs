//! Throughput in memory, on one thread.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::raw::{Error, Stream};
use crate::{Cipher, Direction, Mode};

/// The bytes to process between two readings of the clock, so that reading it costs nothing.
const BATCH_BYTES: usize = 64 << 10;

/// The mean bytes per second over about `duration`, on one buffer of `size` bytes, in place.
pub fn measure(
    cipher: &Cipher,
    mode: Mode,
    direction: Direction,
    size: usize,
    duration: Duration,
) -> Result<f64, Error> {
    let iv = (mode != Mode::Ecb).then(|| vec![0; cipher.block_size()]);
    let mut stream = Stream::new(cipher, mode, direction, iv.as_deref())?;
    // Varied bytes, since equal blocks would flatter the lookup tables.
    let mut buffer: Vec<u8> = (0..size).map(|i| (i % 251) as u8).collect();
    stream.apply(&mut buffer)?;
    let calls_per_batch = BATCH_BYTES.div_ceil(size.max(1));
    let (start, mut bytes) = (Instant::now(), 0.0);
    loop {
        for _ in 0..calls_per_batch {
            stream.apply(black_box(&mut buffer))?;
        }
        bytes += (calls_per_batch * size) as f64;
        let elapsed = start.elapsed();
        if elapsed > duration {
            return Ok(bytes / elapsed.as_secs_f64());
        }
    }
}
