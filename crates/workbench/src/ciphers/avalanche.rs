//! Measures how often flipping one input bit flips each bit of a cipher's state.

use std::array;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use fastrand::Rng;
use rayon::prelude::*;

use super::dependence::Dependence;
use crate::{Control, Error};

/// The chance that an ideal cipher exceeds [`Avalanche::noise_bound`] is below this.
const FALSE_ALARM: f64 = 0.001;

/// The fewest samples that one thread takes at a time, and the samples between reports of progress.
const BATCH: u32 = 64;

/// Given a key and some blocks, the states of those blocks after each round.
type Trial<'a> = &'a (dyn Fn(&[u8; 32], &[u8]) -> Vec<Vec<u8>> + Sync);

/// For each input bit and each bit of the state after some round, how often flipping the first
/// flipped the second, over random keys and blocks. Bit 8i + k is the bit 2^k of byte i.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Avalanche {
    bits: usize,
    samples: NonZeroU32,
    flips: Vec<u32>,
}

impl Avalanche {
    /// One measurement for each of `rounds`. It depends on `seed`, and not on the threads.
    pub(super) fn measure(
        block_bytes: usize,
        rounds: usize,
        samples: NonZeroU32,
        seed: u64,
        trial: Trial<'_>,
        control: &Control<'_>,
    ) -> Result<Vec<Self>, Error> {
        let bits = 8 * block_bytes;
        let nothing = || {
            vec![
                Self {
                    bits,
                    samples,
                    flips: vec![0; bits * bits]
                };
                rounds
            ]
        };
        let base = Rng::with_seed(seed).u64(..);
        let done = AtomicU32::new(0);
        let sample = |mut tallies: Vec<Self>, index: u32| {
            control.fail_if_stopped()?;
            let mut rng = Rng::with_seed(base ^ u64::from(index)).fork();
            let key = array::from_fn(|_| rng.u8(..));
            let block: Vec<u8> = (0..block_bytes).map(|_| rng.u8(..)).collect();
            // A copy of the block for each flipped bit, then the block itself.
            let mut blocks = block.repeat(bits + 1);
            (0..bits).for_each(|bit| blocks[bit * block_bytes + bit / 8] ^= 1 << (bit % 8));
            for (tally, states) in tallies.iter_mut().zip(trial(&key, &blocks)) {
                tally.count(&states);
            }
            if index % BATCH == BATCH - 1 {
                let done = done.fetch_add(BATCH, Ordering::Relaxed) + BATCH;
                control.report(f64::from(done) / f64::from(samples.get()));
            }
            Ok(tallies)
        };
        let add = |mut sums: Vec<Self>, tallies: Vec<Self>| {
            for (sum, tally) in sums.iter_mut().zip(tallies) {
                sum.flips
                    .iter_mut()
                    .zip(tally.flips)
                    .for_each(|(sum, flips)| *sum += flips);
            }
            Ok(sums)
        };
        let indices = (0..samples.get())
            .into_par_iter()
            .with_min_len(BATCH as usize);
        indices
            .try_fold(nothing, sample)
            .try_reduce_with(add)
            .expect("there is a sample")
    }

    fn count(&mut self, states: &[u8]) {
        /// The bits of each byte, spread out so that one vector addition counts eight.
        static SPREAD: [[u32; 8]; 256] = {
            let mut spread = [[0; 8]; 256];
            let mut at = 0;
            while at < 2048 {
                spread[at / 8][at % 8] = (at as u32 / 8) >> (at % 8) & 1;
                at += 1;
            }
            spread
        };
        let (flipped, unflipped) = states.split_at(states.len() - self.bits / 8);
        for (flips, state) in self
            .flips
            .chunks_mut(self.bits)
            .zip(flipped.chunks(self.bits / 8))
        {
            for ((flips, a), b) in flips
                .as_chunks_mut::<8>()
                .0
                .iter_mut()
                .zip(state)
                .zip(unflipped)
            {
                let bits = &SPREAD[usize::from(a ^ b)];
                *flips = array::from_fn(|bit| flips[bit].wrapping_add(bits[bit]));
            }
        }
    }

    /// The bits in a block.
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The number of pairs of a key and a block.
    pub fn samples(&self) -> u32 {
        self.samples.get()
    }

    /// The share of samples in which flipping bit `input` flipped bit `output`. Ideally 0.5.
    ///
    /// # Panics
    ///
    /// If either is not below [`bits`](Self::bits).
    pub fn rate(&self, output: usize, input: usize) -> f64 {
        self.share(self.flips[input * self.bits..][..self.bits][output])
    }

    fn share(&self, flips: u32) -> f64 {
        f64::from(flips) / f64::from(self.samples())
    }

    /// The mean of all rates.
    pub fn mean_rate(&self) -> f64 {
        self.flips
            .iter()
            .map(|&flips| self.share(flips))
            .sum::<f64>()
            / self.flips.len() as f64
    }

    /// The greatest distance of a rate from 0.5.
    pub fn worst_bias(&self) -> f64 {
        self.flips
            .iter()
            .map(|&flips| (self.share(flips) - 0.5).abs())
            .fold(0.0, f64::max)
    }

    /// The [`worst_bias`](Self::worst_bias) that an ideal cipher stays below in 999 of 1000
    /// measurements with this many samples, by Hoeffding's inequality.
    pub fn noise_bound(&self) -> f64 {
        let cells = self.flips.len() as f64;
        ((2.0 * cells / FALSE_ALARM).ln() / (2.0 * f64::from(self.samples()))).sqrt()
    }

    /// The pairs of bits in which a flip was seen. One flip proves that the pair is dependent.
    pub fn dependent_pairs(&self) -> usize {
        self.flips.iter().filter(|&&flips| flips > 0).count()
    }

    /// The pairs of bytes in which a flip was seen.
    pub fn dependence(&self) -> Dependence {
        Dependence::from_fn(self.bits / 8, |output, input| {
            (0..64).any(|pair| self.rate(8 * output + pair / 8, 8 * input + pair % 8) > 0.0)
        })
    }
}
