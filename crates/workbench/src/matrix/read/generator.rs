//! The symbols that can stand for x, the element 02.

use std::str::FromStr;

use crate::Error;

/// The names of α to ω, in the order of their code points. The final sigma is among them.
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
    omicron pi rho sigma sigma tau upsilon phi chi psi omega";

/// A name for the field's generator x, which is the element 02.
///
/// It is parsed from a word of up to 16 bytes. `α`, `\alpha` and `alpha` are one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeneratorName([u8; 16]);

/// The name of a Greek letter, of its LaTeX command, or of the italic one that a PDF gives.
pub(super) fn greek(word: &str) -> Option<&'static str> {
    let (word, mut names) = (word.trim_start_matches('\\'), GREEK.split(' '));
    match word.parse::<char>() {
        Ok(letter @ 'α'..='ω') => names.nth(letter as usize - 'α' as usize),
        Ok(letter @ '𝛼'..='𝜔') => names.nth(letter as usize - '𝛼' as usize),
        _ => names.find(|name| *name == word),
    }
}

impl GeneratorName {
    pub(super) fn named(word: &str) -> Option<Self> {
        let (word, mut name) = (greek(word).unwrap_or(word), [0; 16]);
        let is_part = |c: char| c.is_alphanumeric() || "_.".contains(c);
        name.get_mut(..word.len())?.copy_from_slice(word.as_bytes());
        (word.starts_with(char::is_alphabetic) && word.chars().all(is_part)).then_some(Self(name))
    }

    pub(super) fn name(&self) -> &str {
        str::from_utf8(&self.0).map_or("", |name| name.trim_end_matches('\0'))
    }

    /// Whether it can be nothing but a generator: a Greek letter, Sage's `z8` or Magma's `F.1`.
    pub(super) fn is_evident(self) -> bool {
        self.sage_degree().is_some() || greek(self.name()).is_some() || self.name().ends_with(".1")
    }

    pub(super) fn is_letter(self) -> bool {
        self.name().len() == 1
    }

    /// The 8 of `z8`.
    pub(super) fn sage_degree(self) -> Option<u32> {
        let digits = self.name().strip_prefix('z')?.trim_start_matches('_');
        digits.parse().ok().filter(|&degree| degree >= 2)
    }
}

impl FromStr for GeneratorName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::named(text.trim()).ok_or_else(|| {
            Error::bad_request(format!(
                "{text:?} cannot name a generator; give a letter or a short word, like a or alpha"
            ))
        })
    }
}
