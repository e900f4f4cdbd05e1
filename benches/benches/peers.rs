//! Our AES beside the `aes` crate, and the limit for both. That crate finds VAES at run time, but needs the
//! one code generation unit of this workspace's profile: in Cargo's default sixteen it has a third of its speed.

mod common;
mod suite;

use cipher::KeyInit;
use common::{KIB_16, on_buffer};
use hadamix_gf256::{
    lanes::{AesRound, Job, Packed, Platform, Vector},
    unroll,
};
use involutory_aes::{Aes128, WeakCipher};

/// The limit: ten AES instructions for each register's worth of these bytes, and nothing else.
struct BareLoop<'a>(&'a mut [u8]);

impl BareLoop<'_> {
    #[inline(always)]
    fn on<V: Vector>(self, lanes: V) {
        let width = V::Bytes::BYTES;
        let key = lanes.splat(0).load(self.0);
        let mut state: [_; 12] = std::array::from_fn(
            #[inline(always)]
            |i| key.load(&self.0[i * width..]),
        );
        let round = AesRound {
            inverse: false,
            last: false,
        };
        for _ in 0..10 * self.0.len() / (12 * width) {
            unroll!(I in 12 => { state[I] = lanes.aes_round(round, state[I], key) });
        }
        unroll!(I in 12 => { state[I].store(&mut self.0[I * width..]) });
    }
}

impl Job for BareLoop<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        match V::WIDE_AES {
            true => self.on(lanes),
            false => self.on(lanes.narrow()),
        }
    }

    fn portable(self) {}
}

fn main() {
    let c = &mut common::criterion();
    let platform = Platform::detect();
    if platform.shape().is_some_and(|shape| shape.has_aes) {
        on_buffer(c, "encrypt", "bare loop", KIB_16, |data| {
            platform.run(BareLoop(data))
        });
    }
    suite::cipher(c, "aes crate", true, |key| aes::Aes128::new(key.into()));
    suite::ours(c, "Aes128", true, |key| {
        WeakCipher::new(Aes128::new(key.into()))
    });
    c.final_summary();
}
