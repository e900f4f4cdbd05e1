//! Times the proofs of 16×16 matrices, with the best vector instructions and with none.
//!
//! `cargo run --release -p hadamix-workbench --example proof_times`

use std::error::Error;
use std::time::Instant;

use hadamix_gf256::Backend;
use hadamix_workbench::BinaryField;
use hadamix_workbench::matrix::{DynMatrix, Parser, Prover};

fn random(polynomial: u16) -> Result<DynMatrix, Box<dyn Error>> {
    let field = BinaryField::new(polynomial)?;
    let mut rng = fastrand::Rng::with_seed(1);
    let rows = [[(); 16]; 16].map(|row| row.map(|()| rng.u8(..=field.max_element())));
    Ok(DynMatrix::from_rows(field, &rows)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let named = |name| Parser::new().parse(name).map(|parsed| parsed.matrix);
    let cases = [
        ("`scheme3-mds`", named("scheme3-mds")?, false),
        ("`scheme3`", named("scheme3")?, false),
        ("`scheme3-mds --exhaustive`", named("scheme3-mds")?, true),
        ("random, GF(2^8)", random(0x11b)?, false),
        ("random, GF(2^2)", random(0x7)?, false),
        ("random, GF(2)", random(0x3)?, false),
    ];
    let backends = [Backend::detect(), Backend::Portable];
    println!("| Matrix | Proved by | {} | {} |", backends[0], backends[1]);
    println!("|---|---|--:|--:|");
    for (name, matrix, exhaustive) in cases {
        let mut cells = Vec::new();
        for backend in backends {
            let prover = Prover::new().exhaustive(exhaustive).backend(backend)?;
            let start = Instant::now();
            let method = prover.check(&matrix)?.method;
            let seconds = start.elapsed().as_secs_f64();
            if cells.is_empty() {
                cells.push(method.to_string());
            }
            cells.push(format!("{seconds:.3} s"));
        }
        println!("| {name} | {} |", cells.join(" | "));
    }
    Ok(())
}
