//! Products with whole blocks, as sums over the matrix's diagonals.
//!
//! Row i of a Hadamard matrix takes `row[k]` times element i xor k, and a circulant one element
//! i + k. Either way the product is the sum over k of `row[k]` times a shuffle of the block.

use core::marker::PhantomData;

use hadamix_gf256::{
    AFFINE_CONSTANT,
    lanes::{
        Packed, Products, WholeBlocks,
        patterns::{Pattern, shift_rows_times},
    },
    program::{self, Costs, Product, Program, Signal, ZERO},
    tabulate, unroll,
};

use super::{Fixed, on_lanes::OnLanes};

/// For each k, the shuffle that gives the bytes which entry k of a Hadamard matrix's row multiplies. In
/// the second table, the same shuffle does ShiftRows first.
pub const DIAGONALS: &[[Pattern; 16]; 2] = &tabulate!(2, [[0; 16]; 16], |shifts| {
    tabulate!(16, [0; 16], |k| tabulate!(16, 0, |i| shift_rows_times(
        shifts
    )[i ^ k]))
});

/// The bytes that `row[k]` multiplies.
#[inline(always)]
fn diagonal<P: Packed>(circulant: bool, mut k: usize, mut x: P) -> P {
    if circulant && k % 2 == 1 {
        (k, x) = (k - 1, x.rotate_quads());
    }
    if k == 0 { x } else { x.exchange(k) }
}

/// The sum of `row[k]` times input k, grouped by the bits of the entries, so that there is one
/// product for each bit but the lowest.
#[inline]
const fn by_bits(row: &[u8], costs: Costs) -> Program {
    let mut program = Program::new(row.len());
    // For each signal, the bits to whose sums it has still to be added. Each step adds the two
    // signals that share most of them (Paar's method), until every bit has one signal left.
    let mut bits = [0_u8; 16 + 8 * 15];
    bits.split_at_mut(row.len()).0.copy_from_slice(row);
    let mut signals = row.len();
    loop {
        let (mut best, mut shared, mut a) = ([0; 2], 0_u8, 0);
        while a < signals {
            let mut b = a + 1;
            while b < signals && bits[a].count_ones() > shared.count_ones() {
                if (bits[a] & bits[b]).count_ones() > shared.count_ones() {
                    (best, shared) = ([a, b], bits[a] & bits[b]);
                }
                b += 1;
            }
            a += 1;
        }
        if shared == 0 {
            break;
        }
        program.add(best[0] as Signal, best[1] as Signal);
        bits[best[0]] ^= shared;
        bits[best[1]] ^= shared;
        bits[signals] = shared;
        signals += 1;
    }
    let (mut sum, mut bit) = (ZERO, 0x80);
    while bit != 0 {
        let (mut group, mut at) = (ZERO, 0);
        while at < signals {
            if bits[at] & bit != 0 {
                group = at as Signal;
            }
            at += 1;
        }
        // Horner's rule, unless any product is as cheap as a doubling and they can run side by side.
        if costs.scale > costs.double {
            sum = program.scale(2, sum);
        } else {
            group = program.scale(bit, group);
        }
        sum = program.add(sum, group);
        bit >>= 1;
    }
    program.set_outputs(&[sum]);
    program
}

struct ByBits<M, P, const N: usize>(PhantomData<(M, P)>);

impl<M: Fixed<N>, P: Products, const N: usize> Product for ByBits<M, P, N> {
    const PROGRAM: &'static Program = &by_bits(&M::ROW, P::COSTS);
}

/// How a back end sums the diagonals of a matrix.
struct Sum<M, L, const N: usize>(PhantomData<(M, L)>);

impl<M: Fixed<N>, L: WholeBlocks, const N: usize> Sum<M, L, N> {
    const PROGRAM: &'static Program = ByBits::<M, L::Products, N>::PROGRAM;

    /// What the doublings of [`by_bits`](Self::by_bits) add to every byte.
    const OFFSET: u8 = Self::PROGRAM.on_bytes([0; 16], L::DOUBLING_OFFSET)[0];

    /// Each doubling waits for the one before it, which is slow if there are more than four.
    const HAS_LONG_CHAIN: bool = {
        let mut k = 0;
        while k < N && M::ROW[k] < 1 << 5 {
            k += 1;
        }
        k < N
    };

    /// Whether a product for each entry is quicker.
    const BY_TERMS: bool = L::Products::IS_INSTRUCTION
        || L::Products::IS_VECTOR
            && (Self::HAS_LONG_CHAIN
                || N * L::Products::COSTS.scale < Self::PROGRAM.cost(L::Products::COSTS));

    /// The product plus [`OFFSET`](Self::OFFSET), in the fewest instructions.
    #[inline(always)]
    fn by_bits(lanes: L, x: L::Bytes) -> L::Bytes {
        if const { cfg!(hadamix_compact) && !L::Products::IS_VECTOR } {
            return in_a_loop(lanes, &M::ROW, M::CIRCULANT, x);
        }
        let mut diagonals = [x; N];
        unroll!(K in N => { diagonals[K] = diagonal(M::CIRCULANT, K, x) });
        let mut sum = [x];
        let algebra = &mut OnLanes(lanes);
        program::run::<ByBits<M, L::Products, N>, _, N, 1>(algebra, &diagonals, &mut sum);
        sum[0]
    }

    /// The product plus `addend`, with the shortest chain.
    #[inline(always)]
    fn by_terms(lanes: L, x: L::Bytes, addend: L::Bytes) -> L::Bytes {
        sum_terms::<L, N>(
            lanes,
            addend,
            #[inline(always)]
            |k| match M::ROW[k] {
                1 => diagonal(M::CIRCULANT, k, x),
                factor => diagonal(M::CIRCULANT, k, lanes.scale(factor, &x)),
            },
        )
    }
}

/// The product by bits in the least code: one copy serves every matrix.
#[inline(never)]
fn in_a_loop<L: WholeBlocks>(lanes: L, row: &[u8], circulant: bool, x: L::Bytes) -> L::Bytes {
    let (mut sum, all_bits) = (
        lanes.splat(0),
        row.iter().fold(0, |all, factor| all | factor),
    );
    for bit in (0..u8::BITS - all_bits.leading_zeros()).rev() {
        sum = lanes.double(&sum);
        for (k, factor) in row.iter().enumerate() {
            if factor >> bit & 1 == 1 {
                sum = sum ^ lanes.apart(|| diagonal(circulant, k, x));
            }
        }
    }
    sum
}

/// The product with `x`.
#[inline(always)]
pub fn mix<M: Fixed<N>, L: WholeBlocks, const N: usize>(lanes: L, x: L::Bytes) -> L::Bytes {
    if Sum::<M, L, N>::BY_TERMS {
        Sum::<M, L, N>::by_terms(lanes, x, lanes.splat(0))
    } else {
        Sum::<M, L, N>::by_bits(lanes, x) ^ lanes.splat(Sum::<M, L, N>::OFFSET)
    }
}

/// The S-box, ShiftRows if `shift`, and the matrix, in the least time for one value. `inverse`
/// inverts the first two. The key is added [where the back end adds keys](WholeBlocks::folds_key).
#[inline(always)]
pub fn round<M: Fixed<N>, L: WholeBlocks, const N: usize>(
    lanes: L,
    inverse: bool,
    shift: bool,
    x: L::Bytes,
    key: L::Bytes,
) -> L::Bytes {
    if const { L::Products::IS_INSTRUCTION } && !inverse {
        return sum_scaled_sboxes(
            lanes,
            &M::ROW,
            x,
            key,
            #[inline(always)]
            |k, term| match (shift, M::CIRCULANT) {
                (true, false) => term.shuffle(&DIAGONALS[1][k]),
                (true, true) => diagonal(true, k, term.shift_rows(false)),
                (false, circulant) => diagonal(circulant, k, term),
            },
        );
    }
    let [before, after] = lanes.place_key(inverse, key);
    if Sum::<M, L, N>::BY_TERMS {
        Sum::<M, L, N>::by_terms(lanes, lanes.substitute(inverse, shift, x, before), after)
    } else {
        let before = before ^ lanes.splat(Sum::<M, L, N>::OFFSET);
        Sum::<M, L, N>::by_bits(lanes, lanes.substitute(inverse, shift, x, before)) ^ after
    }
}

/// A round of encryption with the shortest chain on GFNI: each product is part of its own S-box
/// instruction, and all of them run side by side. `place` moves the bytes that `row[k]` has multiplied
/// to where they are summed. The row is public, and sums to 1.
#[inline(always)]
pub fn sum_scaled_sboxes<L: WholeBlocks, const N: usize>(
    lanes: L,
    row: &[u8; N],
    x: L::Bytes,
    key: L::Bytes,
    place: impl Fn(usize, L::Bytes) -> L::Bytes,
) -> L::Bytes {
    // The constants of an even number of S-boxes cancel, so the key brings the one that is due.
    sum_terms::<L, N>(
        lanes,
        key ^ lanes.splat(AFFINE_CONSTANT),
        #[inline(always)]
        |k| place(k, lanes.sub_scaled(row[k], x)),
    )
}

/// `addend` plus the `N` terms, in three-way sums, and with the least latency.
#[inline(always)]
pub fn sum_terms<L: WholeBlocks, const N: usize>(
    lanes: L,
    addend: L::Bytes,
    term: impl Fn(usize) -> L::Bytes,
) -> L::Bytes {
    // GFNI gives two terms a cycle, so a chain keeps up with them, and adds only one step after the last.
    if const { L::Products::IS_INSTRUCTION && N <= 8 } {
        let mut sum = addend;
        unroll!(PAIR in N / 2, at most 8 => { sum = lanes.xor3(sum, term(2 * PAIR), term(2 * PAIR + 1)) });
        return sum;
    }
    // A tree, as a queue: each step takes three values from the front and puts their sum at the back.
    let a = addend;
    let mut queue = [
        a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a,
    ];
    unroll!(K in N => {
        queue[K + 1] = term(K);
    });
    unroll!(STEP in N / 2, at most 8 => {
        queue[N + 1 + STEP] = lanes.xor3(queue[3 * STEP], queue[3 * STEP + 1], queue[3 * STEP + 2]);
    });
    queue[N + N / 2]
}
