//! The slices from which a search starts, and what surrounds them in a core.

use std::slice::from_ref;

use hadamix_logic::xor::{BitMatrix, Depth, Optimizer, Program};

use super::basis::TunedBasis;
use super::cost::{Sink, Surroundings, XOR_AREA};
use super::parameters::{PARAMETERS, rest_of_core};
use super::slice::{Slice, Tap};
use crate::choices::Direction;
use crate::parts::tower::basis::Form;

/// The bytes of `maps`, one after another, as one circuit.
pub(super) fn program(maps: &[BitMatrix], depth: Depth) -> Program {
    let rows: Vec<u128> = maps.iter().flat_map(|map| map.rows().to_vec()).collect();
    let matrix = BitMatrix::from_rows(maps[0].inputs(), rows).expect("a few bytes fit");
    Optimizer::new()
        .depth(depth)
        .run(&matrix)
        .expect("ten inputs need at most four levels")
}

fn apply(slice: &mut Slice, maps: &[BitMatrix], input: &[Tap]) -> Vec<Tap> {
    program(maps, Depth::LeastPerOutput).apply(input, input[0], |a, b| slice.xor(a, b))
}

/// `x`, plus `y` of the row `turn` further on.
fn add(slice: &mut Slice, x: &[Tap], y: &[Tap], turn: u8) -> Vec<Tap> {
    x.iter()
        .zip(y)
        .map(|(&x, &y)| slice.xor(x, y.turned(turn)))
        .collect()
}

fn plus_constant(x: &[Tap], constant: u8) -> Vec<Tap> {
    x.iter()
        .enumerate()
        .map(|(bit, tap)| tap.inverted_if(constant >> bit & 1 == 1))
        .collect()
}

/// The S-box of the key schedule.
pub(super) fn key_sbox(field: &TunedBasis) -> Slice {
    let mut slice = Slice::from_netlist(&field.inversion());
    let f = slice.outputs.clone();
    let s = apply(&mut slice, &[field.omega(1)], &f);
    slice.outputs = plus_constant(&s, field.basis.constant());
    slice.swept()
}

/// The outputs are the encrypted byte and then `dout`; or, for both directions, the encrypted byte,
/// the decrypted byte, and the last round of each as a tower byte and as a redundant word.
pub(super) fn round(field: &TunedBasis, direction: Direction) -> Slice {
    let mut slice = Slice::from_netlist(&field.inversion());
    let (f, key): (_, Vec<Tap>) = (slice.outputs.clone(), (8..16).map(Tap::of).collect());

    // Row i of MixColumns is s_i + (3·s_i + 3·s_(i+1)) + (s_(i+2) + s_(i+3)).
    let products = apply(&mut slice, &[field.omega(1), field.omega(3)], &f);
    let (s, tripled) = products.split_at(8);
    let last = plus_constant(&add(&mut slice, s, &key, 0), field.basis.constant());
    let (pair, tripled_pair) = (
        add(&mut slice, s, s, 1),
        add(&mut slice, tripled, tripled, 1),
    );
    let early = add(&mut slice, &last, &pair, 2);
    let encrypted = add(&mut slice, &early, &tripled_pair, 0);

    slice.outputs = if direction == Direction::Enc {
        [
            encrypted,
            apply(&mut slice, &[field.basis.output_from(Form::Tower)], &last),
        ]
        .concat()
    } else {
        let mut keyed = f;
        for (bit, &key) in key.iter().enumerate() {
            // Each half of a redundant word has one more bit, at its low end.
            let at = bit + 1 + bit / 4;
            keyed[at] = slice.xor(keyed[at], key);
        }
        let terms = apply(
            &mut slice,
            &[0x0e, 0x0b, 0x0d, 0x09].map(|v| field.lambda(Form::Redundant, v)),
            &keyed,
        );
        let near = add(&mut slice, &terms[..8], &terms[8..16], 1);
        let far = add(&mut slice, &terms[16..24], &terms[24..], 1);
        let decrypted = plus_constant(&add(&mut slice, &near, &far, 2), field.inverse_constant());
        [encrypted, decrypted, last, keyed].concat()
    };
    slice.swept()
}

/// A rough count of the XORs that depend on the field, for a first cut.
pub(super) fn weight(field: &TunedBasis, direction: Direction) -> u32 {
    let phi = field.omega(1);
    let encryption = PARAMETERS.phi_one_weight * phi.weight()
        + PARAMETERS.phi_level_weight * phi.depth()
        + PARAMETERS.omega_one_weight * field.omega(3).weight();
    let ports = field.basis.input().weight() + field.basis.output().weight();
    let lambda = |v| field.lambda(Form::Redundant, v).weight();
    let decryption = if direction == Direction::Both {
        [0x0e, 0x0b, 0x0d, 0x09, 0x01].map(lambda).iter().sum()
    } else {
        0
    };
    encryption + ports + decryption
}

/// For each group of outputs, its bits and the delay after them.
fn sinks(load: f32, groups: &[(usize, f32)]) -> Vec<Sink> {
    groups
        .iter()
        .flat_map(|&(bits, delay)| vec![Sink { load, delay }; bits])
        .collect()
}

/// The rest of the core and the design around it. The maps at the ports depend on the field.
pub(super) fn round_surroundings(field: &TunedBasis, direction: Direction) -> Surroundings {
    let rest = rest_of_core(direction);
    let xors = |map: &BitMatrix| XOR_AREA * program(from_ref(map), Depth::Least).xor_count() as f32;
    let levels = |map: &BitMatrix| rest.per_map_level * map.depth() as f32;
    let input = xors(&field.basis.input());
    let from_input = rest.around_input_map + levels(&field.basis.input());
    let to_output = rest.after_last_round + rest.output_delay;
    if direction == Direction::Enc {
        return Surroundings {
            area: rest.area + input,
            sinks: sinks(rest.load, &[(8, rest.after_encryption), (8, to_output)]),
            floor: from_input,
        };
    }
    let (psi, output) = (field.lambda(Form::Tower, 1), field.basis.output());
    let groups = [
        (8, rest.after_encryption),
        (8, rest.after_decryption),
        (8 + 10, to_output + levels(&output)),
    ];
    Surroundings {
        area: rest.area + input + xors(&psi) + xors(&output),
        sinks: sinks(rest.load, &groups),
        floor: from_input + levels(&psi),
    }
}

/// What surrounds a key S-box, in a core of the given GE for each byte and the given period.
pub(super) fn key_surroundings(direction: Direction, area: f32, period: f32) -> Surroundings {
    let rest = rest_of_core(direction);
    Surroundings {
        // There is one key S-box to four bytes.
        area: 4.0 * (area - rest.key_sbox_area),
        sinks: sinks(rest.load, &[(8, rest.around_key_sbox)]),
        floor: period,
    }
}
