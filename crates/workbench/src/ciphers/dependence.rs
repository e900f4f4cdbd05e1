//! Which bytes of a block can affect which.

use std::fmt;

/// For each byte of a cipher's state, the input bytes that it can depend on.
///
/// It displays as a grid with a row for each state byte and `#` under each such input byte.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dependence {
    sources: Vec<Vec<usize>>,
}

impl Dependence {
    /// The dependence in which byte `output` can depend on byte `input` if `depends(output, input)`.
    pub(super) fn from_fn(bytes: usize, depends: impl Fn(usize, usize) -> bool) -> Self {
        let sources = |output| (0..bytes).filter(|&input| depends(output, input)).collect();
        Self {
            sources: (0..bytes).map(sources).collect(),
        }
    }

    /// For each byte of the state, its input bytes in rising order.
    pub fn sources(&self) -> &[Vec<usize>] {
        &self.sources
    }

    /// The number of pairs of a state byte and an input byte that it can depend on.
    pub fn pairs(&self) -> usize {
        self.sources.iter().map(Vec::len).sum()
    }

    /// Whether every byte can depend on every input byte: full diffusion.
    pub fn is_full(&self) -> bool {
        self.pairs() == self.sources.len().pow(2)
    }
}

impl fmt::Display for Dependence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (output, sources) in self.sources.iter().enumerate() {
            f.write_str(if output == 0 { "" } else { "\n" })?;
            for input in 0..self.sources.len() {
                f.write_str(if sources.contains(&input) { "#" } else { "." })?;
            }
        }
        Ok(())
    }
}
