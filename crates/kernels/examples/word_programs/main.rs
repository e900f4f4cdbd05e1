//! Searches for short programs for the built-in matrices, and writes them into src/fixed/stored/. The
//! search is seeded, so it writes the same files on every machine. Give it the name of one file:
//!
//! ```sh
//! cargo run --release -p hadamix-kernels --example word_programs doublings
//! cargo run --release -p hadamix-kernels --example word_programs products
//! ```

mod circuit;
mod order;
mod rows;
mod target;
mod walk;

use std::fmt::Write;

use hadamix_gf256::named;
use rayon::prelude::*;

use circuit::Circuit;
use target::Target;

/// Independent searches for each matrix, of which the best is kept.
const TRIES: u64 = 4;

const DOUBLINGS_HEADER: &str = "\
//! Programs of sums and doublings for the built-in matrices. The example `word_programs` writes this
//! file. `scheme3-mds` has none, as its entries take all eight bits, and its FFT is shorter.
";

const PRODUCTS_HEADER: &str = "\
//! Programs for the built-in matrices where any product is one instruction. The example `word_programs`
//! writes this file. Scheme 1 has none, as the program that is derived for it is faster.
";

const START: &str = "
use hadamix_gf256::program::{Program, Step::*};

#[rustfmt::skip]
pub(in crate::fixed) const PROGRAMS: &[Program] = &[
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
    let [scheme2, scheme3] = [
        Circuit::by_subsets(&named::SCHEME2),
        Circuit::by_subsets(&named::SCHEME3),
    ];
    let with_products = |circuit| Circuit {
        target: Target::Instructions,
        ..circuit
    };
    let kind = std::env::args().nth(1).unwrap_or_default();
    let (header, searches) = match kind.as_str() {
        "doublings" => (
            DOUBLINGS_HEADER,
            vec![
                ("MixColumns", Circuit::by_definition(&named::AES), 300_000),
                ("InvMixColumns", Circuit::by_definition(&inverse), 300_000),
                ("Scheme 1", Circuit::by_subsets(&named::SCHEME1), 300_000),
                ("Scheme 2", scheme2, 1_000_000),
                ("Scheme 3", scheme3, 1_000_000),
            ],
        ),
        "products" => (
            PRODUCTS_HEADER,
            vec![
                ("Scheme 2", with_products(scheme2), 200_000),
                ("Scheme 3", with_products(scheme3), 300_000),
                ("scheme3-mds", Circuit::by_extension(), 60_000),
            ],
        ),
        _ => return Err("name the file to write: doublings or products".into()),
    };
    let mut file = format!("{header}{START}");
    for (name, start, moves) in searches {
        let circuit = search(&start, moves);
        let products = circuit.products();
        let summary = format!(
            "{name}: {products} {kind} and {} sums",
            circuit.gates.len() - products
        );
        eprintln!(
            "{summary}, depth {}, {} spills",
            circuit.depth(),
            order::spills(&circuit)
        );
        writeln!(file, "    // {summary}.\n    Program::square(&[")?;
        for line in circuit.gates.chunks(7) {
            let steps: Vec<String> = line.iter().map(|gate| format!("{gate},")).collect();
            writeln!(file, "        {}", steps.join(" "))?;
        }
        writeln!(file, "    ], &{:?}),", circuit.outputs)?;
    }
    let path = format!("{}/src/fixed/stored/{kind}.rs", env!("CARGO_MANIFEST_DIR"));
    Ok(std::fs::write(path, file + "];\n")?)
}
