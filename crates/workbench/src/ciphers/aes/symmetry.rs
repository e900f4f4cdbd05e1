//! The byte permutations that commute with the keyless round.
//!
//! Every one commutes with the S-boxes, so these are the automorphisms of the graph on the 16 bytes
//! whose edges are coloured by the blocks of the linear layer.

use std::array;
use std::collections::{BTreeMap, BTreeSet};

use involutory_aes::Permutation;

use super::{BLOCK_BYTES, Rounds};

/// The largest group whose members are all listed.
const MAX_LISTED: u64 = 64;

type Colours = [[usize; BLOCK_BYTES]; BLOCK_BYTES];

/// The group of byte permutations that commute with the keyless round.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symmetries {
    /// The size of the group, with the identity.
    pub order: u64,
    /// All its members except the identity. If it has more than 64, these only generate it.
    pub members: Vec<Symmetry>,
    /// The classes of equal bytes in the subspace that the whole group fixes.
    pub common_classes: Vec<Vec<usize>>,
}

/// A permutation that commutes with the keyless round, and the subspace that it leaves invariant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symmetry {
    /// The permutation.
    pub permutation: Permutation,
    /// Its cycles. A block whose bytes are equal within each stays so in every keyless round.
    pub classes: Vec<Vec<usize>>,
}

impl Rounds {
    /// Finds every byte permutation that commutes with the keyless round.
    pub fn symmetries(&self) -> Symmetries {
        let colours = self.colours();
        let (mut generators, mut order) = (Vec::new(), 1);
        // The generators so far give all the symmetries that fix bytes 0 to `byte`. By the
        // orbit-stabiliser theorem, freeing `byte` multiplies their number by its orbit's size.
        for byte in (0..BLOCK_BYTES).rev() {
            for target in byte + 1..BLOCK_BYTES {
                if !orbit(&generators, byte).contains(&target) {
                    generators.extend(extend(&colours, &mut (0..byte).collect(), target));
                }
            }
            order *= orbit(&generators, byte).len() as u64;
        }
        let common_classes = classes(&generators);
        if order <= MAX_LISTED {
            let compose = |a: &Permutation, b: Permutation| {
                Permutation::new(a.apply(b.sources())).expect("both are permutations")
            };
            generators = closure(Permutation::IDENTITY, &generators, compose).split_off(1);
        }
        let described = |permutation| Symmetry {
            permutation,
            classes: classes(&[permutation]),
        };
        Symmetries {
            order,
            members: generators.into_iter().map(described).collect(),
            common_classes,
        }
    }

    /// A symmetry commutes with the layer's powers too. Colouring by all of those tells distant
    /// bytes apart at once, where a sparse layer alone would leave the search much to try.
    fn colours(&self) -> Colours {
        let mut blocks = vec![Vec::new(); BLOCK_BYTES * BLOCK_BYTES];
        for bit in 0..8 * BLOCK_BYTES {
            let mut image = (1_u128 << bit).to_le_bytes();
            for _ in 0..BLOCK_BYTES {
                image = self.layer.apply(image);
                for (row, &byte) in image.iter().enumerate() {
                    blocks[BLOCK_BYTES * row + bit / 8].push(byte);
                }
            }
        }
        let numbers: BTreeMap<&Vec<u8>, usize> = blocks.iter().zip(0..).collect();
        array::from_fn(|i| array::from_fn(|j| numbers[&blocks[BLOCK_BYTES * i + j]]))
    }
}

/// An automorphism that begins with `images` and then `next`, if there is one.
fn extend(colours: &Colours, images: &mut Vec<usize>, next: usize) -> Option<Permutation> {
    if images.contains(&next) {
        return None;
    }
    let byte = images.len();
    images.push(next);
    let fits = images.iter().enumerate().all(|(other, &image)| {
        colours[byte][other] == colours[next][image] && colours[other][byte] == colours[image][next]
    });
    let found = match images.len() {
        _ if !fits => None,
        BLOCK_BYTES => Permutation::new(array::from_fn(|i| images[i] as u8)).ok(),
        _ => (0..BLOCK_BYTES).find_map(|next| extend(colours, images, next)),
    };
    images.pop();
    found
}

/// All that the generators make of `start`, in rising order.
fn closure<T: Copy + Ord>(
    start: T,
    generators: &[Permutation],
    act: impl Fn(&Permutation, T) -> T,
) -> Vec<T> {
    let (mut seen, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(item) = pending.pop() {
        let images = generators.iter().map(|generator| act(generator, item));
        pending.extend(images.filter(|&image| seen.insert(image)));
    }
    seen.into_iter().collect()
}

fn orbit(generators: &[Permutation], byte: usize) -> Vec<usize> {
    closure(byte, generators, |p, byte| p.sources()[byte].into())
}

fn classes(generators: &[Permutation]) -> Vec<Vec<usize>> {
    let orbits: BTreeSet<_> = (0..BLOCK_BYTES).map(|b| orbit(generators, b)).collect();
    orbits.into_iter().collect()
}
