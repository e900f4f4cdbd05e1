//! Searches for short programs of sums and doublings for the built-in matrices, and writes them as
//! src/fixed/stored.rs. The search is seeded, so it writes the same file on every machine.
//!
//! ```sh
//! cargo run --release -p hadamix-kernels --example word_programs
//! ```

mod circuit;
mod order;
mod walk;

use std::fmt::Write;

use hadamix_gf256::named;
use rayon::prelude::*;

use circuit::Circuit;

/// Independent searches for each matrix, of which the best is kept.
const TRIES: u64 = 4;

const HEADER: &str = "\
//! Programs of sums and doublings for the built-in matrices. The example `word_programs` writes this
//! file. `scheme3-mds` has none, as its entries take all eight bits, and its FFT is shorter.

use hadamix_gf256::program::{Program, Step::*};

#[rustfmt::skip]
pub(super) const PROGRAMS: &[Program] = &[
";

fn search(start: &Circuit, moves: u64) -> Circuit {
    let attempt = |seed| {
        let random = &mut fastrand::Rng::with_seed(seed);
        let short = walk::shorten(start, moves, random);
        order::for_few_spills(short, random)
    };
    let tries: Vec<Circuit> = (0..TRIES).into_par_iter().map(attempt).collect();
    let best = tries
        .into_iter()
        .min_by_key(|circuit| circuit.time() + 3 * order::spills(circuit));
    best.expect("there is at least one try")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let inverse = named::AES.inverse().ok_or("MixColumns is invertible")?;
    let mut file = String::from(HEADER);
    for (name, start, moves) in [
        ("MixColumns", Circuit::by_definition(&named::AES), 300_000),
        ("InvMixColumns", Circuit::by_definition(&inverse), 300_000),
        ("Scheme 1", Circuit::by_subsets(&named::SCHEME1), 300_000),
        ("Scheme 2", Circuit::by_subsets(&named::SCHEME2), 1_000_000),
        ("Scheme 3", Circuit::by_subsets(&named::SCHEME3), 1_000_000),
    ] {
        let circuit = search(&start, moves);
        let doublings = circuit.doublings();
        let summary = format!(
            "{name}: {doublings} doublings and {} sums",
            circuit.gates.len() - doublings
        );
        eprintln!(
            "{summary}, depth {}, {} spills",
            circuit.depth(),
            order::spills(&circuit)
        );
        writeln!(file, "    // {summary}.\n    Program::square(&[")?;
        for line in circuit.gates.chunks(7) {
            let steps: Vec<String> = line.iter().map(|gate| format!("{gate:?},")).collect();
            writeln!(file, "        {}", steps.join(" "))?;
        }
        writeln!(file, "    ], &{:?}),", circuit.outputs)?;
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/fixed/stored.rs");
    Ok(std::fs::write(path, file + "];\n")?)
}
