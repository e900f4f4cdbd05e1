//! The XOR optimiser's long search under a depth bound, and the search for MDS matrices.

use std::time::Duration;

use hadamix_logic::xor::{BitMatrix, Depth, Error, MdsSearch, Optimizer, Program};

/// Runs the gates here, so that nothing rests on the optimiser's own check.
fn rows_of(program: &Program) -> Vec<u128> {
    let mut values: Vec<u128> = (0..program.inputs()).map(|bit| 1 << bit).collect();
    for [a, b] in program.gates() {
        values.push(values[a] ^ values[b]);
    }
    let outputs = program.outputs().into_iter();
    outputs
        .map(|output| output.map_or(0, |signal| values[signal]))
        .collect()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build().unwrap().install(work)
}

/// circ(2, 3, 1, 1) modulo x^4 + x + 1, with its rows and columns in a random order.
fn shuffled_small_scale_aes() -> BitMatrix {
    let double = |x: u8| (x << 1) ^ (0x13 * (x >> 3));
    let entry = |x: &[u8], i: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|j| x[(i + j) % 4]);
        double(a ^ b) ^ b ^ c ^ d
    };
    let matrix = BitMatrix::of_word_map(4, 4, |x| (0..4).map(|i| entry(x, i)).collect());
    let mut random = fastrand::Rng::with_seed(1);
    let mut shuffled = |matrix: BitMatrix| {
        let mut rows = matrix.rows().to_vec();
        random.shuffle(&mut rows);
        BitMatrix::from_columns(16, rows).unwrap()
    };
    let transpose = shuffled(matrix.unwrap());
    shuffled(transpose)
}

#[test]
fn a_shuffled_matrix_meets_the_published_count_at_its_least_depth() {
    let matrix = shuffled_small_scale_aes();
    let program = Optimizer::new().effort(1).run(&matrix).unwrap();
    assert_eq!(rows_of(&program), matrix.rows());
    // From github.com/Carleton-SCI/low-latency-linear-layers.
    assert!(program.xor_count() <= 45, "{}", program.xor_count());
    assert_eq!(program.depth(), 3);
}

/// A circulant or Hadamard matrix of `words` words of `bits` bits. Small random ones are often
/// singular, have empty or repeated rows, or have more symmetries than they were given.
fn symmetric_matrix(words: usize, bits: usize, random: &mut fastrand::Rng) -> BitMatrix {
    let is_hadamard = words.is_power_of_two() && random.bool();
    let first: Vec<Vec<u128>> = (0..bits)
        .map(|_| (0..words).map(|_| random.u128(..1 << bits)).collect())
        .collect();
    let row = |row: usize| {
        let place = |j: usize| {
            if is_hadamard {
                (row / bits) ^ j
            } else {
                (row / bits + j) % words
            }
        };
        (0..words)
            .map(|j| first[row % bits][j] << (bits * place(j)))
            .sum()
    };
    BitMatrix::from_rows(words * bits, (0..words * bits).map(row)).unwrap()
}

#[test]
fn symmetric_matrices_meet_every_kind_of_bound() {
    let mut random = fastrand::Rng::with_seed(0);
    for (words, bits) in [(2, 3), (3, 2), (4, 1), (4, 2), (6, 1), (7, 1), (8, 1)].repeat(3) {
        let matrix = symmetric_matrix(words, bits, &mut random);
        let late = random.u32(..3);
        let arrivals = (0..words * bits).map(|input| late * (input % bits % 2) as u32);
        let optimizer = Optimizer::new().arrivals(arrivals);
        let earliest = optimizer
            .clone()
            .depth(Depth::LeastPerOutput)
            .run(&matrix)
            .unwrap();
        let least = earliest.depth();
        for (depth, deadlines) in [
            (Depth::LeastPerOutput, earliest.output_depths()),
            (Depth::AtMost(least + 2), vec![least + 2; words * bits]),
        ] {
            let program = optimizer
                .clone()
                .depth(depth)
                .effort(1)
                .run(&matrix)
                .unwrap();
            assert_eq!(rows_of(&program), matrix.rows());
            let mut depths = program.output_depths().into_iter().zip(deadlines);
            assert!(depths.all(|(depth, deadline)| depth <= deadline));
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let matrix = symmetric_matrix(4, 3, &mut fastrand::Rng::with_seed(2));
    for depth in [Depth::Least, Depth::Unbounded] {
        let search = || {
            Optimizer::new()
                .depth(depth)
                .effort(1)
                .run(&matrix)
                .unwrap()
        };
        assert_eq!(on_threads(1, search), on_threads(3, search));
    }
}

#[test]
fn the_front_lists_only_depths_that_save_a_gate() {
    // Boyar and Peralta's example. With four gates every gate is an output, and they form a chain.
    let matrix = BitMatrix::from_rows(4, [0b0011, 0b0111, 0b1111, 0b1110]).unwrap();
    for (depth, expected) in [
        (Depth::Unbounded, &[(2, 5), (4, 4)][..]),
        (Depth::AtMost(3), &[(2, 5)]),
    ] {
        let front = Optimizer::new()
            .depth(depth)
            .effort(1)
            .front(&matrix, |_, _| {})
            .unwrap();
        let points: Vec<_> = front.iter().map(|p| (p.depth(), p.xor_count())).collect();
        assert_eq!(points, expected);
        assert!(
            front
                .iter()
                .all(|program| rows_of(program) == matrix.rows())
        );
    }
}

#[test]
fn an_mds_search_out_of_time_makes_its_first_attempt() {
    let search = MdsSearch::new(4).time_limit(Duration::ZERO);
    let outcome = search.run().unwrap();
    assert_eq!((outcome.effort, outcome.programs.len()), (1, 1));
    // Every input and its output have at least five non-zero nibbles.
    let rows = rows_of(&outcome.programs[0]);
    let active = |x: u128| (0..4).filter(|word| x >> (4 * word) & 15 != 0).count();
    let image = |x: u128| {
        rows.iter()
            .rev()
            .fold(0, |y, row| y << 1 | u128::from((row & x).count_ones() % 2))
    };
    assert!((1..1 << 16).all(|x| active(x) + active(image(x)) >= 5));
}

#[test]
fn an_mds_search_refuses_what_it_cannot_find() {
    assert_eq!(MdsSearch::new(5).run().unwrap_err(), Error::WordBits(5));
    assert_eq!(
        MdsSearch::new(8).depth(Depth::AtMost(2)).run().unwrap_err(),
        Error::TooShallowForMds(2)
    );
}
