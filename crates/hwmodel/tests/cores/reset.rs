//! No core gives a result from a reset until it has a key.

use hwmodel::cores::{Block, Direction, Operation, Spec};
use hwmodel::sim::{Simulate, Simulator};

use crate::support::{aes_crate, aes_specs, make_ready, masked_specs, pulse, switched_on};

/// The first result, with its shares joined, if holding `start` for two latencies gives any.
fn first_result(spec: &Spec, sim: &mut Simulator) -> Option<Block> {
    make_ready(spec, sim);
    sim.set_value("start", 1).unwrap();
    let is_valid = (0..2 * spec.protocol().latency()).any(|_| {
        sim.step();
        sim.get_value("valid").unwrap() == 1
    });
    sim.set_value("start", 0).unwrap();
    let dout = sim.get_bytes("dout").unwrap();
    let byte = |at: usize| (0..spec.shares).fold(0, |sum, share| sum ^ dout[16 * share + at]);
    is_valid.then(|| std::array::from_fn(byte))
}

#[test]
fn start_is_ignored_until_a_key_is_loaded_and_beside_one() {
    for spec in [aes_specs(), masked_specs()].concat() {
        let mut sim = switched_on(&spec.build().unwrap());
        let (key, block) = (vec![0x5a; spec.key_size.bits() / 8], [0xc3; 16]);
        sim.set_bytes("key", &[&key]).unwrap();
        sim.set_bytes("din", &[block]).unwrap();
        // Only some cores have these ports. Code 2 is the longest key.
        let _ = sim.set_value("key_size", 2);
        let _ = sim.set_value("decrypt", 1);
        let operation = match spec.direction {
            Direction::Enc => Operation::Encrypt,
            _ => Operation::Decrypt,
        };
        let assert_refuses = |sim: &mut Simulator, when: &str| {
            assert_eq!(first_result(&spec, sim), None, "{spec}: {when}");
            assert_eq!(sim.get_value("ready"), Ok(1), "{spec}: {when}");
        };

        pulse(&mut sim, &[("rst_n", 0)]);
        assert_refuses(&mut sim, "after power-up");
        pulse(&mut sim, &[("rst_n", 0), ("key_load", 1)]);
        assert_refuses(&mut sim, "after a key in the reset");
        pulse(&mut sim, &[("key_load", 1)]);
        sim.step();
        pulse(&mut sim, &[("rst_n", 0)]);
        assert_refuses(&mut sim, "after a reset just behind a key");

        // First without an earlier key, and then with one.
        for _ in 0..2 {
            make_ready(&spec, &mut sim);
            pulse(&mut sim, &[("key_load", 1), ("start", 1)]);
            for _ in 0..2 * spec.protocol().latency() {
                assert_eq!(sim.get_value("valid"), Ok(0), "{spec}");
                sim.step();
            }
        }
        let expected = aes_crate(operation, &key, block);
        assert_eq!(first_result(&spec, &mut sim), Some(expected), "{spec}");
        pulse(&mut sim, &[("rst_n", 0)]);
        assert_refuses(&mut sim, "after a reset in mid-stream");
    }
}
