//! Permutations of the 16 bytes of a block.

use core::{fmt, str::FromStr};

use super::LayerError;

/// A permutation of the 16 bytes of a block: output byte i is input byte `sources()[i]`.
///
/// It is written as that list, in decimal.
///
/// ```
/// use hadamix_gf256::Permutation;
///
/// let typed: Permutation = "0,5,10,15,4,9,14,3,8,13,2,7,12,1,6,11".parse()?;
/// assert_eq!(typed, Permutation::SHIFT_ROWS);
/// assert!(Permutation::new([0; 16]).is_err());
/// # Ok::<(), hadamix_gf256::LayerError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Permutation([u8; 16]);

impl Permutation {
    /// Every byte stays where it is.
    pub const IDENTITY: Self = Self([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

    /// ShiftRows of FIPS-197.
    pub const SHIFT_ROWS: Self = Self([0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11]);

    /// The permutation whose output byte i is input byte `sources[i]`.
    #[inline]
    pub fn new(sources: [u8; 16]) -> Result<Self, LayerError> {
        if let Some(index) = sources.iter().position(|&source| source >= 16) {
            return Err(LayerError::PermutationEntry { index });
        }
        let repeat = (0..16).find(|&i| sources[..i].contains(&sources[i]));
        match repeat.zip((0..16).find(|byte| !sources.contains(byte))) {
            Some((index, missing)) => Err(LayerError::PermutationRepeats {
                repeated: sources[index],
                missing,
            }),
            None => Ok(Self(sources)),
        }
    }

    /// [`SHIFT_ROWS`](Self::SHIFT_ROWS) if `wanted`, and otherwise [`IDENTITY`](Self::IDENTITY).
    pub const fn shift_rows_if(wanted: bool) -> Self {
        if wanted {
            Self::SHIFT_ROWS
        } else {
            Self::IDENTITY
        }
    }

    /// For each output byte, the input byte that moves there.
    pub const fn sources(self) -> [u8; 16] {
        self.0
    }

    /// The permutation that undoes this one.
    #[must_use]
    #[inline]
    pub fn inverse(self) -> Self {
        let mut targets = [0; 16];
        for (place, source) in (0..).zip(self.0) {
            targets[usize::from(source)] = place;
        }
        Self(targets)
    }

    /// Permutes bytes, or whatever stands for them.
    pub fn apply<T: Copy>(self, block: [T; 16]) -> [T; 16] {
        self.0.map(|source| block[usize::from(source)])
    }
}

/// Reads 16 decimal numbers between commas or spaces, with or without brackets around them.
impl FromStr for Permutation {
    type Err = LayerError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, LayerError> {
        let text = text.trim();
        let unbracketed = [('[', ']'), ('(', ')'), ('{', '}')]
            .into_iter()
            .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
        let entries = unbracketed
            .unwrap_or(text)
            .split(|c: char| c == ',' || c.is_whitespace())
            .filter(|entry| !entry.is_empty());
        let length = entries.clone().count();
        if length != 16 {
            return Err(LayerError::PermutationLength { length });
        }
        let mut sources = [0; 16];
        for (index, entry) in entries.enumerate() {
            sources[index] = entry
                .parse()
                .or(Err(LayerError::PermutationEntry { index }))?;
        }
        Self::new(sources)
    }
}

impl fmt::Display for Permutation {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, rest @ ..] = self.0;
        write!(f, "{first}")?;
        rest.iter().try_for_each(|source| write!(f, ",{source}"))
    }
}
