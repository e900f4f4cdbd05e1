//! Cores for a layer of the user's own.

use hadamix_gf256::{LinearLayer, LinearMap, Matrix, Permutation};
use hadamix_logic::random::Random;
use hwmodel::cores::{Arch, Direction, KeySize, Mix, Operation, Recipe, Scheme, Spec, verify};
use hwmodel::tower::{self, Rank};
use involutory_aes::reference::Reference;

use crate::support::{switched_on, variants};

/// A binary matrix with no structure, whose rows do not sum to 1, after a permutation that is not
/// its own inverse. It is the identity after `additions` random additions of columns.
pub(crate) fn random_layer(bytes: usize, additions: usize) -> LinearLayer {
    let (mut random, bits) = (Random::new(bytes as u64), 8 * bytes);
    let mut columns: Vec<u128> = (0..bits).map(|bit| 1 << bit).collect();
    for _ in 0..additions {
        let to = random.word() as usize % bits;
        columns[to] ^= columns[(to + 1 + random.word() as usize % (bits - 1)) % bits];
    }
    let permutation = Permutation::new(std::array::from_fn(|at| (5 * at as u8 + 3) % 16)).unwrap();
    let layer = LinearLayer::new(LinearMap::from_columns(&columns, 8).unwrap()).unwrap();
    layer.with_permutation(permutation)
}

pub(crate) fn hadamard<const N: usize, const POLY: u16>(row: [u8; N]) -> LinearLayer {
    Matrix::<N, POLY>::hadamard(row).try_into().unwrap()
}

pub(crate) fn assert_right(spec: Spec, layer: &LinearLayer) {
    let core = spec.with_layer(layer.clone()).build().unwrap();
    let reference = |operation, key: &[u8], block| {
        let cipher = Reference::new(layer, key).unwrap();
        match operation {
            Operation::Encrypt => cipher.encrypt(block, |_, _, _| ()),
            Operation::Decrypt => cipher.decrypt(block, |_, _, _| ()),
        }
    };
    let vectors = core.recipe().examples();
    let cases = spec.key_size.choices().len() * spec.protocol().operations().len();
    assert_eq!(vectors.len(), cases);
    for vector in &vectors {
        assert_eq!(
            vector.output,
            reference(
                vector.operation,
                &vector.key,
                vector.input[..].try_into().unwrap()
            )
        );
    }
    verify::known_answers(spec, switched_on(&core), &vectors)
        .and_then(|()| verify::random_traffic_against(spec, switched_on(&core), 256, 1, reference))
        .unwrap_or_else(|failure| panic!("{}: {failure}", core.recipe()));
}

#[test]
fn a_binary_layer_of_any_size_runs_on_paper_and_tower() {
    for bytes in [2, 4, 8, 16] {
        let layer = random_layer(bytes, 8 * bytes);
        for arch in [Arch::Paper, Arch::Tower] {
            for key_size in [KeySize::Bits128, KeySize::Any] {
                variants(arch, |spec| spec.key_size = key_size)
                    .for_each(|spec| assert_right(spec, &layer));
            }
        }
    }
}

#[test]
fn the_other_architectures_and_options_take_a_layer() {
    let layer = random_layer(4, 200);
    let mut ungated = Spec::new(Arch::Paper, Direction::Both);
    ungated.gating = false;
    let mut unrolled = Spec::new(Arch::Paper, Direction::Both);
    unrolled.unroll = true;
    let others = [Arch::NoOffset, Arch::Table].map(|arch| Spec::new(arch, Direction::Both));
    for spec in variants(Arch::Paper, |spec| spec.pipeline = true)
        .chain(others)
        .chain([ungated, unrolled])
    {
        assert_right(spec, &layer);
    }
}

#[test]
fn each_shape_with_a_circuit_of_its_own_is_right() {
    let layers = [
        Matrix::<4, 0x11d>::circulant([2, 3, 1, 1])
            .try_into()
            .unwrap(),
        hadamard::<4, 0x11d>([1, 2, 4, 6]),
        hadamard::<2, 0x11b>([2, 3]),
        // The identity, and an involution that moves the S-box's constant.
        hadamard::<4, 0x11b>([1, 0, 0, 0]),
        LinearLayer::new(
            LinearMap::from_columns(&(0..16).map(|bit| 1 << (bit ^ 1)).collect::<Vec<_>>(), 8)
                .unwrap(),
        )
        .unwrap(),
    ];
    let mut built = Vec::new();
    for layer in &layers {
        let specs = Mix::ALL
            .iter()
            .flat_map(|&mix| variants(Arch::Paper, move |spec| spec.mix = Some(mix)));
        let specs = specs.chain([Spec::new(Arch::Tower, Direction::Both)]);
        let specs = specs.filter(|spec| spec.with_layer(layer.clone()).check().is_ok());
        built.push(specs.inspect(|&spec| assert_right(spec, layer)).count());
    }
    // Sharing needs an involution, and the recursion a Hadamard matrix over the AES field.
    assert_eq!(built, [3, 5, 9, 9, 5]);
}

#[test]
fn a_built_in_matrix_in_bits_gives_the_built_in_gates() {
    let top = "top".parse().unwrap();
    let gates = |recipe: Recipe| hwmodel::verilog::modules(recipe.build().unwrap().netlist(), &top);
    for cipher in [Scheme::Aes, Scheme::Scheme1] {
        let bits = LinearMap::from_columns(LinearLayer::from(cipher).map().columns(), 8).unwrap();
        for arch in [Arch::Paper, Arch::Tower] {
            for mut spec in variants(arch, |_| ()) {
                let custom = gates(spec.with_layer(LinearLayer::new(bits.clone()).unwrap()));
                spec.cipher = cipher;
                assert!(custom == gates(spec.into()), "{spec}");
            }
        }
    }
}

#[test]
fn a_layer_is_never_ignored() {
    let layer = random_layer(4, 32);
    let tuned = Spec::default().with_layer(layer.clone());
    assert!(tuned.build().is_err());
    assert_eq!(tuned.with_default_arch().spec().arch, Arch::Paper);

    let mut spec = Spec::new(Arch::Paper, Direction::Enc);
    let (aes, recipe) = (spec.build().unwrap(), spec.with_layer(layer.clone()));
    assert!(recipe.random_traffic(switched_on(&aes), 1, 0).is_err());
    spec.cipher = Scheme::Scheme1;
    assert!(spec.with_layer(layer).build().is_err());
}

#[test]
fn the_search_sums_the_entries_of_the_layer() {
    let best = &tower::search(
        Some(&Scheme::Aes.into()),
        Direction::Both,
        Rank::Weight,
        || (),
        &false.into(),
    )[0];
    let basis = best.basis();
    let ends = 32 * basis.input().weight()
        + 20 * basis.phi().weight()
        + 16 * (basis.output().weight() + basis.psi().weight());
    let omegas: u32 = [3, 3, 1, 1].map(|u| basis.omega(u).weight()).iter().sum();
    let lambdas: u32 = [14, 11, 13, 9]
        .map(|v| basis.lambda(v).weight())
        .iter()
        .sum();
    assert_eq!(best.weight(), ends + 16 * (omegas + lambdas));
}
