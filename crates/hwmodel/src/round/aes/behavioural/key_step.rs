//! One step of the key schedule, for any key length.

use minijinja::context;

use crate::choices::{Direction, KeySize};
use crate::round::aes::substitution::Substitution;
use crate::spec::Spec;
use crate::template::{Templates, by_key_length};

pub(super) fn module(templates: &Templates, spec: &Spec) -> String {
    let (width, sizes) = (spec.key_size.bits(), spec.key_size.choices());
    let by_bits = |arm: &dyn Fn(usize) -> String| {
        by_key_length("size", sizes.iter().map(|size| arm(size.bits())).collect())
    };
    // A short key fills only the top of the window, so it ends at bit `width - bits`.
    let slice = |low: usize, length: usize| format!("window[{}:{low}]", low + length - 1);
    let advanced = |bits: usize| {
        let parts = [
            (bits > 128).then(|| slice(width - bits, bits - 128)),
            Some("y".into()),
            (bits < width).then(|| format!("{}'d0", width - bits)),
        ];
        match &parts.into_iter().flatten().collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            parts => format!("{{{}}}", parts.join(", ")),
        }
    };
    // An unrolled core stores its round keys, so it needs them in one order only, and in no hurry.
    let on_the_fly = !spec.unroll;
    let values = context! {
        reversible => on_the_fly && spec.direction == Direction::Both,
        registered => on_the_fly && spec.pipeline,
        plans => plans(sizes),
        last_word => by_bits(&|bits| slice(width - bits, 32)),
        tail => by_bits(&|bits| slice(width - bits, 128)),
        before_tail => by_bits(&|bits| match bits {
            // That word has left the window, but it is y3.
            128 => "x2 ^ x3".into(),
            _ => slice(width - bits + 128, 32),
        }),
        advanced => by_bits(&advanced),
    };
    templates.fill(include_str!("key_step.v.in"), values)
}

/// A case item for each step that has a word for the S-boxes.
fn plans(sizes: &[KeySize]) -> Vec<String> {
    let place_varies = sizes.iter().any(|size| size.words() % 4 != 0);
    let mut items = Vec::new();
    for (code, size) in sizes.iter().enumerate() {
        for step in 0..size.rounds() {
            let substitution = Substitution::of(*size, false, step);
            let Some(word) = substitution.word() else {
                continue;
            };
            let constant = substitution.constant();
            let address = match sizes.len() {
                1 => format!("{step:2}"),
                _ => format!("6'h{code}{step:x}"),
            };
            let plan = match (place_varies, word) {
                (false, _) => format!("8'h{constant:02x}"),
                (true, 0) => format!("{{2'b10, 8'h{constant:02x}}}"),
                (true, _) => format!("{{2'b01, 8'h{constant:02x}}}"),
            };
            items.push(format!("{address}: plan = {plan};"));
        }
    }
    items
}
