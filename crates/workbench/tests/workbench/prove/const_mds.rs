//! `Matrix::is_mds` against the prover, with which it shares no arithmetic and no algorithm.

use fastrand::Rng;
use hadamix_gf256::Matrix;
use hadamix_workbench::matrix::{DynMatrix, Prover};

/// Cauchy matrices, which are MDS, with up to two entries changed. That often leaves just one
/// singular submatrix, of any size. Returns how many passed and how many failed.
fn compare<const N: usize, const POLY: u16>(count: usize) -> [usize; 2] {
    let (mut rng, mut verdicts) = (Rng::with_seed(N as u64), [0; 2]);
    let mut points = Vec::from_iter(0..=255);
    for changes in (0..3).cycle().take(count) {
        rng.shuffle(&mut points);
        let sides = points.as_chunks().0;
        let mut matrix = Matrix::<N, POLY>::cauchy(sides[0], sides[1]).unwrap();
        for _ in 0..changes {
            matrix[(rng.usize(..N), rng.usize(..N))] = rng.u8(..);
        }
        let report = Prover::new().check(&DynMatrix::try_from(matrix).unwrap());
        let report = report.unwrap();
        assert_eq!(matrix.is_mds(), report.is_mds(), "{matrix:?}");
        assert_eq!(matrix.determinant().0 != 0, report.invertible);
        verdicts[usize::from(!report.is_mds())] += 1;
    }
    verdicts
}

#[test]
fn every_size_agrees_with_the_prover() {
    for verdicts in [
        compare::<1, 0x11b>(3000),
        compare::<2, 0x11d>(3000),
        compare::<3, 0x169>(3000),
        compare::<4, 0x11b>(3000),
        compare::<5, 0x1f5>(1000),
        compare::<6, 0x11b>(300),
        compare::<7, 0x14d>(90),
        compare::<8, 0x11d>(60),
    ] {
        assert!(!verdicts.contains(&0), "both verdicts must occur");
    }
}
