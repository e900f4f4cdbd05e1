//! The prover against brute force, published results and itself without shortcuts.

mod const_mds;
mod words;

use std::sync::Mutex;

use fastrand::Rng;
use hadamix_gf256::Backend;
use hadamix_workbench::matrix::{DynMatrix, Method, Parser, Proof, Prover};
use hadamix_workbench::{BinaryField, ErrorKind};

fn field(polynomial: u16) -> BinaryField {
    BinaryField::new(polynomial).unwrap()
}

fn parse(text: &str, polynomial: u16) -> DynMatrix {
    Parser::new()
        .poly(field(polynomial))
        .parse(text)
        .unwrap()
        .matrix
}

fn tabulate(field: BinaryField, n: usize, mut at: impl FnMut(usize, usize) -> u8) -> DynMatrix {
    let rows: Vec<Vec<u8>> = (0..n).map(|i| (0..n).map(|j| at(i, j)).collect()).collect();
    DynMatrix::from_rows(field, &rows).unwrap()
}

fn cauchy(field: BinaryField, n: usize) -> DynMatrix {
    tabulate(field, n, |i, j| field.inv((i ^ (n + j)) as u8).unwrap())
}

fn weight(vector: &[u8]) -> usize {
    vector.iter().filter(|&&entry| entry != 0).count()
}

/// Tries every input.
fn brute_branch_number(matrix: &DynMatrix) -> usize {
    let (n, m) = (matrix.size(), matrix.field().degree() as usize);
    let total = |code: usize| {
        let x: Vec<u8> = (0..n)
            .map(|i| (code >> (i * m) & ((1 << m) - 1)) as u8)
            .collect();
        weight(&x) + weight(&matrix.apply(&x))
    };
    (1..1 << (n * m)).map(total).min().unwrap()
}

/// Eliminates every submatrix.
fn brute_singular_minors(matrix: &DynMatrix) -> Vec<u64> {
    let n = matrix.size();
    let sets =
        || (1..1u32 << n).map(|set| (0..n).filter(|i| set >> i & 1 == 1).collect::<Vec<_>>());
    let mut counts = vec![0; n];
    for rows in sets() {
        for columns in sets().filter(|columns| columns.len() == rows.len()) {
            let minor = tabulate(matrix.field(), rows.len(), |i, j| {
                matrix[(rows[i], columns[j])]
            });
            counts[rows.len() - 1] += u64::from(minor.inverse().is_none());
        }
    }
    counts
}

/// The report, after its witnesses have been checked.
fn check(matrix: &DynMatrix) -> Proof {
    let report = Prover::new().check(matrix).unwrap();
    for (matrix, branch) in [
        (matrix, &report.differential),
        (&matrix.transpose(), &report.linear),
    ] {
        assert!(weight(&branch.input) > 0);
        assert_eq!(matrix.apply(&branch.input), branch.output);
        assert_eq!(
            weight(&branch.input) + weight(&branch.output),
            branch.number
        );
        assert_eq!(report.is_mds(), branch.number == matrix.size() + 1);
    }
    if let Some(minor) = &report.singular_minor {
        assert!(minor.of(matrix).inverse().is_none(), "{minor} of\n{matrix}");
    }
    assert_eq!(matrix.is_mds(), Some(report.is_mds()));
    assert_eq!(report.invertible, matrix.inverse().is_some());
    assert_eq!(report.involutory, matrix.inverse().as_ref() == Some(matrix));
    report
}

fn assert_matches_brute_force(matrix: &DynMatrix) {
    let report = check(matrix);
    assert_eq!(
        report.differential.number,
        brute_branch_number(matrix),
        "\n{matrix}"
    );
    assert_eq!(
        report.linear.number,
        brute_branch_number(&matrix.transpose()),
        "\n{matrix}"
    );
    if matrix.size() <= 6 {
        assert_eq!(
            report.singular_minors_by_size,
            Some(brute_singular_minors(matrix)),
            "\n{matrix}"
        );
    }
}

/// A plain, a circulant and an involutory matrix, and a Hadamard one if the size allows.
fn random_matrices(field: BinaryField, n: usize, rng: &mut Rng) -> Vec<DynMatrix> {
    let lowest = u8::from(field.degree() > 1 && rng.bool());
    let mut entry = || rng.u8(lowest..=field.max_element());
    let row: Vec<u8> = (0..n).map(|_| entry()).collect();
    let plain = tabulate(field, n, |_, _| entry());
    let mut matrices = vec![DynMatrix::circulant(field, &row).unwrap()];
    matrices.extend(DynMatrix::hadamard(field, &row));
    if let Some(inverse) = plain.inverse() {
        // A conjugate of the matrix that reverses a vector.
        let reversed = |j| (0..n).rev().map(|i| inverse[(i, j)]).collect::<Vec<_>>();
        matrices.push(tabulate(field, n, |i, j| plain.apply(&reversed(j))[i]));
    }
    matrices.push(plain);
    matrices
}

#[test]
fn every_tiny_matrix_matches_brute_force() {
    for (polynomial, n) in [(0x3, 1), (0x3, 2), (0x3, 3), (0x7, 1), (0x7, 2), (0xb, 2)] {
        let field = field(polynomial);
        let m = field.degree() as usize;
        for code in 0..1usize << (m * n * n) {
            let entry = |i, j| (code >> (m * (i * n + j))) as u8 & field.max_element();
            assert_matches_brute_force(&tabulate(field, n, entry));
        }
    }
}

#[test]
fn random_matrices_over_small_fields_match_brute_force() {
    let mut rng = Rng::with_seed(1);
    for (polynomial, largest) in [
        (0x3, 13),
        (0x7, 7),
        (0xb, 4),
        (0x13, 3),
        (0x25, 2),
        (0x43, 2),
    ] {
        for n in 2..=largest {
            for _ in 0..if n > 6 { 3 } else { 12 } {
                let matrices = random_matrices(field(polynomial), n, &mut rng);
                matrices.iter().for_each(assert_matches_brute_force);
            }
        }
    }
}

#[test]
fn a_binary_16x16_matrix_matches_brute_force() {
    let mut rng = Rng::with_seed(2);
    assert_matches_brute_force(&tabulate(field(0x3), 16, |_, _| rng.u8(0..2)));
}

#[test]
fn structure_changes_no_answer() {
    let mut rng = Rng::with_seed(3);
    for (polynomial, n) in [(0x13, 8), (0x83, 6), (0x11d, 8), (0x11b, 11), (0x1c3, 12)] {
        let mut matrices = random_matrices(field(polynomial), n, &mut rng);
        matrices.push(cauchy(field(polynomial), n));
        for matrix in matrices {
            let (quick, whole) = (
                check(&matrix),
                Prover::new().exhaustive(true).check(&matrix).unwrap(),
            );
            assert_eq!(whole.method, Method::AllMinors);
            assert_eq!(quick.singular_minors_by_size, whole.singular_minors_by_size);
            assert_eq!(quick.differential.number, whole.differential.number);
            assert_eq!(quick.linear.number, whole.linear.number);
        }
    }
}

#[test]
fn every_back_end_gives_the_same_report() {
    let mut rng = Rng::with_seed(6);
    for polynomial in [0x3, 0x25, 0x1f5] {
        for matrix in random_matrices(field(polynomial), 11, &mut rng) {
            let expected = check(&matrix);
            for prover in Backend::ALL
                .iter()
                .filter(|backend| backend.is_available())
                .map(|&backend| Prover::new().backend(backend).unwrap())
            {
                assert_eq!(prover.check(&matrix).unwrap(), expected, "{prover:?}");
            }
        }
    }
}

#[test]
fn published_matrices_are_mds_in_their_own_fields() {
    for (name, polynomial, branch_number, involutory) in [
        ("aes", 0x11b, 5, false),
        ("Anubis", 0x11d, 5, true),
        ("Khazad", 0x11d, 9, true),
        ("Whirlpool", 0x11d, 9, false),
        ("Grøstl", 0x11b, 9, false),
        ("Twofish", 0x169, 5, false),
        ("scheme1", 0x11b, 5, true),
        ("scheme2", 0x11b, 9, true),
        ("scheme3-mds", 0x11b, 17, true),
    ] {
        let matrix = DynMatrix::named(name).unwrap();
        let report = check(&matrix);
        assert_eq!(matrix.field(), field(polynomial), "{name}");
        assert_eq!(
            (report.differential.number, report.linear.number),
            (branch_number, branch_number)
        );
        assert_eq!(report.involutory, involutory, "{name}");
    }
}

#[test]
fn published_matrices_that_are_not_mds() {
    // Whirlpool's first matrix, whose flaw Shirai and Shibutani found; Midori's; SKINNY's.
    assert_eq!(
        check(&parse("circ(1,1,3,1,5,8,9,5)", 0x11d))
            .differential
            .number,
        8
    );
    assert_eq!(check(&parse("circ(0,1,1,1)", 0x13)).differential.number, 4);
    assert_eq!(
        check(&parse("1 0 1 1; 1 0 0 0; 0 1 1 0; 1 0 1 0", 0x13))
            .differential
            .number,
        2
    );
}

#[test]
fn scheme3_has_branch_number_12() {
    let matrix = DynMatrix::named("scheme3").unwrap();
    for report in [
        check(&matrix),
        Prover::new().exhaustive(true).check(&matrix).unwrap(),
    ] {
        let counts = report.singular_minors_by_size.unwrap();
        assert_eq!((counts[1], counts.iter().sum()), (96, 5_365_510));
        assert_eq!(report.differential.number, 12);
        assert_eq!(
            report.differential.output,
            [3, 3, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 2]
        );
    }
}

#[test]
fn the_minors_of_scheme3_mds_agree_with_its_cauchy_structure() {
    let matrix = DynMatrix::named("scheme3-mds").unwrap();
    assert_eq!(check(&matrix).method, Method::Cauchy);
    assert!(
        Prover::new()
            .exhaustive(true)
            .check(&matrix)
            .unwrap()
            .is_mds()
    );
}

#[test]
fn the_two_branch_numbers_can_differ() {
    // Each column has three non-zero entries or more, but the first row has one.
    let report = check(&parse("1 0 0 0; 1 1 1 1; 1 2 3 4; 1 4 5 0x10", 0x11b));
    assert_eq!((report.differential.number, report.linear.number), (4, 2));
}

#[test]
fn the_report_does_not_depend_on_the_threads_and_progress_reaches_the_end() {
    let mut rng = Rng::with_seed(4);
    let matrix = tabulate(field(0x13), 14, |_, _| rng.u8(..16));
    let with_threads = |threads| {
        let seen = Mutex::new(Vec::new());
        let record = |done| seen.lock().unwrap().push(done);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let report = pool.install(|| Prover::new().progress(&record).check(&matrix));
        (report, seen.into_inner().unwrap())
    };
    let (report, progress) = with_threads(1);
    assert_eq!(report, with_threads(5).0);
    assert!(progress.is_sorted() && progress[0] < 0.01);
    // The sweep's own count of minors arrives at the total, before the final call.
    assert_eq!(progress[progress.len() - 2..], [1.0, 1.0]);
}

#[test]
fn above_16_structure_answers_or_the_matrix_is_refused() {
    let report = check(&cauchy(BinaryField::AES, 128));
    assert_eq!(
        (report.method, report.differential.number),
        (Method::Cauchy, 129)
    );

    // Three copies of a matrix with branch number 8, interleaved.
    let block = parse("circ(1,1,3,1,5,8,9,5)", 0x11d);
    let entry = |i: usize, j: usize| {
        if (i + 1) % 3 == j % 3 {
            block[(i / 3, j / 3)]
        } else {
            0
        }
    };
    let report = check(&tabulate(block.field(), 24, entry));
    assert_eq!(
        (
            report.method,
            report.differential.number,
            report.linear.number
        ),
        (Method::Blocks, 8, 8)
    );

    let nearly = cauchy(BinaryField::AES, 17);
    for change in 1..=255 {
        let spoilt = tabulate(BinaryField::AES, 17, |i, j| {
            nearly[(i, j)] ^ (change * u8::from(i + j == 32))
        });
        let error = Prover::new().check(&spoilt).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsettled);
        // Only the last entry has changed, so a singular minor of size 1 or 2 must hold it.
        let times = |a, b| BinaryField::AES.mul(spoilt[a], spoilt[b]);
        let is_singular = |i, j| times((i, j), (16, 16)) == times((i, 16), (16, j));
        let pairs = (0..16).flat_map(|i| (0..16).map(move |j| (i, j)));
        let witnesses: Vec<String> = match spoilt[(16, 16)] {
            0 => vec!["rows {16} with columns {16}".into()],
            _ => pairs
                .filter(|&(i, j)| is_singular(i, j))
                .map(|(i, j)| format!("rows {{{i},16}} with columns {{{j},16}}"))
                .collect(),
        };
        let (said, has_witness) = (error.to_string(), !witnesses.is_empty());
        assert_eq!(spoilt.is_mds(), has_witness.then_some(false));
        assert_eq!(said.contains("not MDS"), has_witness);
        assert_eq!(witnesses.iter().any(|w| said.contains(w)), has_witness);
    }
}

#[test]
fn a_wide_binary_matrix_has_the_branch_numbers_of_brute_force() {
    let (mut rng, mut invertible) = (Rng::with_seed(6), 0);
    for density in [3, 4, 5, 6, 7, 8, 8, 9] {
        let matrix = tabulate(BinaryField::GF2, 17, |_, _| {
            u8::from(rng.u8(..16) < density)
        });
        let report = check(&matrix);
        assert_eq!(report.method, Method::LightInputs);
        assert_eq!(report.differential.number, brute_branch_number(&matrix));
        assert_eq!(
            report.linear.number,
            brute_branch_number(&matrix.transpose())
        );
        invertible += usize::from(report.invertible);
    }
    assert!((1..8).contains(&invertible), "{invertible}");
    let dense = tabulate(BinaryField::GF2, 256, |_, _| rng.u8(..2));
    let error = Prover::new().check(&dense).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsettled);
}

#[test]
fn there_are_70_fields_and_they_agree_with_the_const_arithmetic() {
    // x and x + 1 make the same field.
    assert_eq!(BinaryField::new(2), Ok(BinaryField::GF2));
    let fields: Vec<BinaryField> = (3..0x400)
        .filter_map(|p| BinaryField::new(p).ok())
        .collect();
    let of_degree = |m| fields.iter().filter(|field| field.degree() == m).count();
    assert_eq!(
        [1, 2, 3, 4, 5, 6, 7, 8].map(of_degree),
        [1, 1, 2, 3, 6, 9, 18, 30]
    );
    for field in fields {
        assert_eq!(field.inv(0), None);
        assert!((1..=field.max_element()).all(|a| field.mul(a, field.inv(a).unwrap()) == 1));
    }
    let constant = hadamix_gf256::Gf256::<0x11d>;
    for (a, b) in (0..=255).flat_map(|a| (0..=255).map(move |b| (a, b))) {
        assert_eq!(field(0x11d).mul(a, b), (constant(a) * constant(b)).0);
    }
}

#[test]
fn direct_xor_counts_are_the_published_ones() {
    // The "naive" column of Kranz, Leander, Stoffelen and Wiemer, ToSC 2017(4).
    for (name, count) in [
        ("aes", 152),
        ("anubis", 184),
        ("twofish", 327),
        ("khazad", 1232),
        ("whirlpool", 840),
        ("groestl", 1112),
    ] {
        assert_eq!(
            DynMatrix::named(name).unwrap().direct_xor_count(),
            count,
            "{name}"
        );
    }
}
