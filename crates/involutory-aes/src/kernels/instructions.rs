//! Standard AES on the CPU's own instructions.

use cipher::InOutBuf;
use hadamix_gf256::{
    lanes::{AesRound, Job, Lanes, Packed, Vector},
    unroll,
};
use hadamix_kernels::batch::Work;

use crate::schedule::Schedule;

/// The most registers that run together. Each function says how many it uses.
type State<V> = [<V as Lanes>::Bytes; 8];

/// Written out, because `[x; 8]` is a loop, which a build for size would keep, and in memory.
#[inline(always)]
fn blank<V: Vector>(lanes: V) -> State<V> {
    let x = lanes.splat(0);
    [x, x, x, x, x, x, x, x]
}

/// One round on each register.
#[inline(always)]
fn round<V: Vector, const INVERSE: bool, const REGISTERS: usize>(
    lanes: V,
    last: bool,
    key: &[u8; 16],
    state: &mut State<V>,
) {
    let (round, key) = (
        AesRound {
            inverse: INVERSE,
            last,
        },
        state[0].broadcast(key),
    );
    unroll!(I in REGISTERS, at most 8 => { state[I] = lanes.aes_round(round, state[I], key) });
}

/// The cipher on each register.
#[inline(always)]
fn rounds<V: Vector, const INVERSE: bool, const REGISTERS: usize>(
    lanes: V,
    schedule: &Schedule,
    state: &mut State<V>,
) {
    // Every key size has nine inner rounds, and a longer key has two or four more.
    let (first, middle, last) = schedule.keys_of_at_least::<10>();
    let (nine, more) = middle.split_at(9);
    unroll!(I in REGISTERS, at most 8 => { state[I] = state[I] ^ state[I].broadcast(first) });
    for key in nine {
        round::<V, INVERSE, REGISTERS>(lanes, false, key, state);
    }
    for [one, other] in more.as_chunks().0 {
        round::<V, INVERSE, REGISTERS>(lanes, false, one, state);
        round::<V, INVERSE, REGISTERS>(lanes, false, other, state);
    }
    round::<V, INVERSE, REGISTERS>(lanes, true, last, state);
}

/// The cipher on the blocks that fill `REGISTERS` registers.
#[inline(always)]
pub(crate) fn ecb<V: Vector, const INVERSE: bool, const REGISTERS: usize>(
    lanes: V,
    schedule: &Schedule,
    mut blocks: InOutBuf<'_, '_, u8>,
) {
    let width = V::Bytes::BYTES;
    assert!(blocks.len() == REGISTERS * width);
    let mut state = blank(lanes);
    unroll!(I in REGISTERS, at most 8 => { state[I] = state[I].load(&blocks.get_in()[I * width..]) });
    rounds::<V, INVERSE, REGISTERS>(lanes, schedule, &mut state);
    unroll!(I in REGISTERS, at most 8 => { state[I].store(&mut blocks.get_out()[I * width..]) });
}

/// Counter mode on the blocks that fill `REGISTERS` registers. `counters` has those of the first
/// register, little-endian so that adding to their low word counts, and is moved on.
#[inline(always)]
fn counter_mode<V: Vector, const REGISTERS: usize>(
    lanes: V,
    schedule: &Schedule,
    counters: &mut V::Bytes,
    mut blocks: InOutBuf<'_, '_, u8>,
) {
    let width = V::Bytes::BYTES;
    assert!(blocks.len() == REGISTERS * width);
    let step = counters.broadcast(&const { (V::Bytes::BYTES as u128 / 16).to_le_bytes() });
    let mut state = blank(lanes);
    unroll!(I in REGISTERS, at most 8 => {
        state[I] = counters.exchange(15);
        *counters = counters.add_words(step);
    });
    rounds::<V, false, REGISTERS>(lanes, schedule, &mut state);
    unroll!(I in REGISTERS, at most 8 => {
        let sum = state[I] ^ step.load(&blocks.get_in()[I * width..]);
        sum.store(&mut blocks.get_out()[I * width..]);
    });
}

/// A register of little-endian counters, from `counter` on.
#[inline(always)]
fn first_counters<V: Vector>(lanes: V, counter: u128) -> V::Bytes {
    const RUN_NUMBERS: &[[u8; 16]] = &[
        [0; 16],
        1_u128.to_le_bytes(),
        2_u128.to_le_bytes(),
        3_u128.to_le_bytes(),
    ];
    let mut bytes = counter.to_le_bytes();
    lanes.narrow().splat(0).load_fresh(&bytes).store(&mut bytes);
    let first = lanes.splat(0).broadcast(&bytes);
    first.add_words(first.load(RUN_NUMBERS.as_flattened()))
}

/// Does as much of the work as fills `REGISTERS` registers, any number of times.
#[inline(always)]
fn run_registers<V: Vector, const REGISTERS: usize>(
    lanes: V,
    schedule: &Schedule,
    work: &mut Work<'_>,
) {
    let bytes = REGISTERS * V::Bytes::BYTES;
    if work.data.len() < bytes {
        return;
    }
    let mut part = work.take(work.data.len() / bytes * bytes);
    if let Some(counter) = part.counter {
        let mut counters = first_counters(lanes, counter.value);
        while !part.data.is_empty() {
            counter_mode::<V, REGISTERS>(lanes, schedule, &mut counters, part.take(bytes).data);
        }
    } else if schedule.inverse {
        while !part.data.is_empty() {
            ecb::<V, true, REGISTERS>(lanes, schedule, part.take(bytes).data);
        }
    } else {
        while !part.data.is_empty() {
            ecb::<V, false, REGISTERS>(lanes, schedule, part.take(bytes).data);
        }
    }
}

/// Any number of blocks, on a back end that has the instructions.
pub(crate) fn run(schedule: &Schedule, work: &mut Work<'_>) {
    schedule.platform.run(Buffer(schedule, work));
}

#[inline(always)]
fn run_on<V: Vector>(lanes: V, schedule: &Schedule, work: &mut Work<'_>) {
    let work = &mut Work {
        data: work.data.reborrow(),
        counter: work.counter,
        spare: work.spare,
    };
    // Eight registers keep two AES units busy, when each takes four cycles.
    run_registers::<V, 8>(lanes, schedule, work);
    run_registers::<V, 2>(lanes, schedule, work);
    run_registers::<V, 1>(lanes, schedule, work);
    match work.counter {
        // What is left, the spare block included, fits one register.
        Some(counter) if work.bytes() > 0 => {
            let stream = &mut [0; 64][..V::Bytes::BYTES];
            let counters = &mut first_counters(lanes, counter.value);
            counter_mode::<V, 1>(lanes, schedule, counters, (&mut *stream).into());
            work.add_from::<16>(stream);
        }
        Some(_) => {}
        None => {
            while const { V::Bytes::BYTES > 16 } && !work.data.is_empty() {
                match schedule.inverse {
                    true => ecb::<_, true, 1>(lanes.narrow(), schedule, work.take(16).data),
                    false => ecb::<_, false, 1>(lanes.narrow(), schedule, work.take(16).data),
                }
            }
        }
    }
}

struct Buffer<'a, 'b>(&'a Schedule, &'a mut Work<'b>);

impl Job for Buffer<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        if V::WIDE_AES {
            run_on(lanes, self.0, self.1);
        } else if V::HAS_AES {
            run_on(lanes.narrow(), self.0, self.1);
        } else {
            self.portable();
        }
    }

    fn portable(self) {
        unreachable!("this back end has no AES instructions");
    }
}

/// InvMixColumns on the keys of the inner rounds. A register holds one block.
#[inline(always)]
pub(super) fn unmix_keys<V: Vector>(lanes: V, schedule: &mut Schedule) {
    for key in schedule.middle_keys_mut() {
        lanes
            .aes_mix_columns(true, lanes.splat(0).broadcast(key))
            .store(key);
    }
}
