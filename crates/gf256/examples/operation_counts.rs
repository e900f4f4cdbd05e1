//! Counts the operations of each matrix product by running it on a counter.

use hadamix_gf256::{Counter, hadamard, reed_solomon};

fn count<T>(product: impl FnOnce(&mut Counter) -> T) -> Counter {
    let mut counter = Counter::default();
    product(&mut counter);
    counter
}

fn print_row<const N: usize>() {
    let (row, input) = (&[1; N], [(); N]);
    let plain = count(|counter| hadamard::plain_product(counter, row, input));
    let recursive = count(|counter| hadamard::recursive_product(counter, row, input));
    let subset = count(|counter| hadamard::subset_product(counter, row, input));
    println!(
        "{N:2}x{N:<2}  plain {}M {}A; recursive {}M {}A, or {}A with its sums of entries; by subsets {}M {}A",
        plain.multiplications,
        plain.additions,
        recursive.multiplications,
        recursive.additions,
        recursive.additions + recursive.entry_additions,
        subset.multiplications,
        subset.additions,
    );
}

fn main() {
    print_row::<2>();
    print_row::<4>();
    print_row::<8>();
    print_row::<16>();
    let fft = count(|counter| reed_solomon::extend(counter, [(); 16]));
    println!(
        "scheme3-mds by FFT: {}M {}A",
        fft.multiplications, fft.additions
    );
}
