//! Which word of a key schedule's step meets the S-boxes, and with which round constant.

use hadamix_gf256::Gf256;

use crate::choices::KeySize;

/// What a step does with its S-boxes. It works on four words, and by FIPS-197, section 5.2, at most
/// one of them passes through S-boxes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Substitution {
    /// None does. This is every third step of a 192-bit schedule.
    Nowhere,
    /// Word 0 does, with no rotation or constant. This is every second step of a 256-bit schedule.
    Plain,
    /// Word 0 does, or word 2 in a 192-bit schedule, with a rotation and this round constant.
    Full { word: usize, constant: u8 },
}

impl Substitution {
    pub(crate) fn of(size: KeySize, reverse: bool, step: usize) -> Substitution {
        let length = size.words();
        let first = if reverse {
            4 * (size.rounds() - step)
        } else {
            4 * step + length
        };
        match first.next_multiple_of(length) - first {
            word @ 0..4 => {
                let exponent = (first + word) / length - 1;
                let constant = <Gf256>::pow(Gf256(2), exponent as u32).0;
                Substitution::Full { word, constant }
            }
            _ if size == KeySize::Bits256 => Substitution::Plain,
            _ => Substitution::Nowhere,
        }
    }

    pub(crate) fn word(self) -> Option<usize> {
        match self {
            Substitution::Nowhere => None,
            Substitution::Plain => Some(0),
            Substitution::Full { word, .. } => Some(word),
        }
    }

    /// The round constant, or zero.
    pub(crate) fn constant(self) -> u8 {
        match self {
            Substitution::Full { constant, .. } => constant,
            Substitution::Plain | Substitution::Nowhere => 0,
        }
    }
}
