//! The search against brute force and published optima.

use std::collections::BTreeSet;
use std::time::Duration;

use hadamix_workbench::matrix::{Coverage, DynMatrix, Prover, Search};
use hadamix_workbench::{BinaryField, ErrorKind};

fn search(polynomial: u16, size: usize) -> Search {
    Search::new(BinaryField::new(polynomial).unwrap(), size)
}

fn entries(matrix: &DynMatrix) -> BTreeSet<u8> {
    matrix.hadamard_row().unwrap().iter().copied().collect()
}

fn assert_sound(matrices: &[DynMatrix]) {
    assert!(matrices.is_sorted_by_key(DynMatrix::direct_xor_count));
    assert_eq!(
        matrices.iter().map(entries).collect::<BTreeSet<_>>().len(),
        matrices.len()
    );
    for matrix in matrices {
        let report = Prover::new().exhaustive(true).check(matrix).unwrap();
        assert!(report.is_mds() && report.involutory, "{matrix}");
    }
}

#[test]
fn size_4_finds_what_trying_every_row_finds() {
    for polynomial in [0xb, 0x13, 0x25] {
        let field = BinaryField::new(polynomial).unwrap();
        let q = usize::from(field.max_element()) + 1;
        let rows =
            (0..q.pow(3)).map(|code| [code % q, code / q % q, code / q / q].map(|a| a as u8));
        let good: Vec<DynMatrix> = rows
            .map(|[a, b, c]| DynMatrix::hadamard(field, &[a, b, c, 1 ^ a ^ b ^ c]).unwrap())
            .filter(|matrix| matrix.is_mds() == Some(true))
            .collect();
        // The known count of such matrices over a field of q elements.
        assert_eq!(good.len(), (q - 2) * (q - 4) * (q - 7));
        let found = search(polynomial, 4)
            .count(usize::MAX)
            .time_limit(Duration::ZERO)
            .run()
            .unwrap();
        assert_sound(&found.matrices);
        let sets = |matrices: &[DynMatrix]| matrices.iter().map(entries).collect::<BTreeSet<_>>();
        assert_eq!(sets(&found.matrices), sets(&good));
    }
}

#[test]
fn the_lightest_are_the_published_optima() {
    // XORs for one row, from Sim, Khoo, Oggier and Peyrin, "Lightweight MDS Involution Matrices".
    for (polynomial, size, per_row, coverage) in [
        (0x13, 4, 18, Coverage::AllHadamard),
        (0x165, 4, 40, Coverage::AllHadamard),
        (0x13, 8, 64, Coverage::AllHadamard),
        (0x1c3, 8, 102, Coverage::AllHadamard),
        (0x1c3, 16, 378, Coverage::AllCauchy),
    ] {
        let found = search(polynomial, size)
            .count(2)
            .time_limit(Duration::MAX)
            .run()
            .unwrap();
        assert_eq!(found.matrices[0].direct_xor_count(), per_row * size as u32);
        assert_eq!(found.coverage, coverage);
        assert_sound(&found.matrices[..if size == 16 { 1 } else { found.matrices.len() }]);
    }
}

#[test]
fn the_seed_decides_the_results_but_not_their_cost() {
    for size in [8, 16] {
        let run = |seed| {
            search(0x83, size)
                .seed(seed)
                .time_limit(Duration::MAX)
                .run()
                .unwrap()
                .matrices
        };
        let costs = |seed| {
            run(seed)
                .iter()
                .map(DynMatrix::direct_xor_count)
                .collect::<Vec<_>>()
        };
        assert_eq!(run(1), run(1));
        assert_ne!(run(1), run(2));
        assert_eq!(costs(1), costs(2));
    }
}

#[test]
fn running_out_of_time_still_gives_proved_results() {
    let found = search(0x11b, 8).time_limit(Duration::ZERO).run().unwrap();
    assert_eq!(
        (found.coverage, found.matrices.len()),
        (Coverage::TimedOut, 10)
    );
    assert_sound(&found.matrices);
}

#[test]
fn impossible_requests_are_errors() {
    for (polynomial, size, cause) in [(0x11b, 5, "not 5"), (0x13, 16, "is too small")] {
        let error = search(polynomial, size).run().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadRequest);
        assert!(error.to_string().contains(cause), "{error}");
    }
}
