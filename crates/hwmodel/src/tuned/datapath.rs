//! The registers and selectors around the slices.
//!
//! The state is kept with its rows already shifted, so that both directions mix the same columns.

use super::start::{INPUT_DEPTH, program};
use super::{Design, column};
use crate::cores::control::Control;
use crate::cores::key_schedule::{Generator, key_schedule};
use crate::cores::layer::Layer;
use crate::cores::linear::{add, bytes, from_bus, labelled, select, selector, to_bus};
use crate::cores::{Direction, Scheme, Spec, frame};
use crate::netlist::{Builder, Byte, Netlist, Wire};
use crate::tower::LinearMap;
use crate::tower::basis::Form;
use crate::tower::inversion::widen;
use crate::xor::Depth;

pub(super) fn netlist(design: &Design, spec: &Spec) -> Netlist {
    frame::with_ports(spec, |b, control, ports| {
        // `key_load` and `start` are never raised together, so one map serves both ports.
        let input = b.block("input", "input", |b| {
            let chosen = select(b, ports.key_load, &ports.din, &ports.key);
            let mapped = map_words(
                b,
                "to_tower",
                design.field.basis.input(),
                0,
                chosen.as_flattened(),
                INPUT_DEPTH,
            );
            labelled(b, "mapped", mapped)
        });
        let generator = Generator {
            spec,
            control,
            spell: &|byte| design.field.basis.input().apply(byte.into()),
            sbox: &|b, x| {
                b.label("x", &x);
                let y = column::sbox(b, &design.key_sbox, x);
                labelled(b, "y", bytes(&y))[0]
            },
        };
        let keys = key_schedule(b, &generator, |_| input.clone());
        frame::round_function(b, &keys, |b| {
            let first = add(b, &input, &keys.first);
            rounds(b, design, control, &first, &keys.current)
        })
    })
}

/// A block for each word of `input`, which computes `map(word) + constant`.
fn map_words(
    b: &mut Builder,
    kind: &str,
    map: LinearMap,
    constant: u8,
    input: &[Wire],
    depth: Depth,
) -> Vec<Byte> {
    let program = program(&[map], depth);
    let block = |word: &[Wire]| {
        b.block(kind, kind, |b| {
            b.label("x", word);
            let image = program.apply(word, Wire::ZERO, |x, y| b.xor(x, y));
            let sum = b.xor_bus(&image, &Wire::constant_byte(constant));
            labelled(b, "y", bytes(&sum))
        })
    };
    input.chunks(program.inputs()).flat_map(block).collect()
}

/// The state register, which `first` enters. Returns `dout`.
fn rounds(
    b: &mut Builder,
    design: &Design,
    control: &Control,
    first: &[Byte],
    key: &[Byte],
) -> Vec<Byte> {
    let layer = Layer::of(Scheme::Aes);
    let state = from_bus(&b.register("state", 128));
    let mut slices = Vec::new();
    for (at, (state, key)) in state.chunks(4).zip(key.chunks(4)).enumerate() {
        b.block("column", &format!("column{at}"), |b| {
            b.label("state", &to_bus(state));
            b.label("round_key", &to_bus(key));
            let rows = column::column(b, &design.round, state, key);
            rows.iter()
                .enumerate()
                .for_each(|(row, outputs)| b.label(&format!("row{row}"), outputs));
            slices.extend(rows);
        });
    }
    let byte =
        |at: usize| -> Vec<Byte> { slices.iter().map(|outputs| bytes(outputs)[at]).collect() };
    let (encrypted, first_encrypted) = (layer.shift_rows(&byte(0)), layer.shift_rows(first));
    if design.direction == Direction::Enc {
        let next = selector(b, |b| select(b, control.open, &encrypted, &first_encrypted));
        b.connect(&to_bus(&state), &to_bus(&next));
        return byte(1);
    }

    let field = &design.field;
    let (psi, constant) = (field.lambda(Form::Tower, 1), field.inverse_constant());
    let first_decrypted = map_words(b, "psi", psi, constant, first.as_flattened(), INPUT_DEPTH);
    let [decrypted, first_decrypted] =
        [byte(1), first_decrypted].map(|state| layer.inverse_shift_rows(&state));
    let next = selector(b, |b| {
        let first = select(b, control.reverse, &first_encrypted, &first_decrypted);
        let earlier = select(b, control.open, &encrypted, &first);
        let decrypt_round = b.and(control.busy, control.decrypting);
        select(b, decrypt_round, &earlier, &decrypted)
    });
    b.connect(&to_bus(&state), &to_bus(&next));

    let last_encrypted: Vec<Wire> = byte(2).into_iter().flat_map(widen).collect();
    let last_decrypted: Vec<Wire> = slices
        .iter()
        .flat_map(|outputs| &outputs[24..])
        .copied()
        .collect();
    let last = b.block("output_selector", "output_selector", |b| {
        b.mux_bus(control.decrypting, &last_encrypted, &last_decrypted)
    });
    map_words(
        b,
        "from_tower",
        field.basis.output(),
        0,
        &last,
        Depth::Least,
    )
}
