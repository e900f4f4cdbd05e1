//! The arguments that describe a layer, for every command in which `--matrix` makes a cipher.

use std::path::{Path, PathBuf};

use hadamix_gf256::{LinearLayer, Permutation};
use hadamix_workbench::matrix::{GivenLayer, LayerOptions, Parsed};

use super::args::{Notation, note_assumed_field};
use super::job::explain;
use crate::error::Result;

/// `--matrix` and all that goes with it. Each of the others requires `--matrix`.
#[derive(clap::Args)]
pub(crate) struct LayerArgs {
    /// AES with this matrix on 2, 4, 8 or 16 bytes: had(...), circ(...), a cipher's name or a file
    #[arg(long, value_name = "M")]
    matrix: Option<PathBuf>,
    #[command(flatten)]
    notation: Notation,
    /// Leave out ShiftRows, which a matrix on fewer than 16 bytes otherwise gets
    #[arg(long, requires = "matrix")]
    no_shift_rows: bool,
    /// Add ShiftRows, which a matrix on 16 bytes otherwise lacks
    #[arg(long, requires = "matrix", conflicts_with = "no_shift_rows")]
    shift_rows: bool,
    /// In place of ShiftRows: output byte i is input byte Pi, counting down the columns as AES does
    #[arg(long, value_name = "P0,...,P15", requires = "matrix", conflicts_with_all = ["shift_rows", "no_shift_rows"])]
    permutation: Option<Permutation>,
    /// --permutation counts the bytes along the rows of the 4x4 state, as SKINNY's paper does
    #[arg(long, requires = "permutation")]
    row_order: bool,
}

impl LayerArgs {
    /// The names of all these arguments, for the `conflicts_with_all` of a `--cipher`.
    pub(crate) const IDS: [&str; 10] = [
        "matrix",
        "poly",
        "hex",
        "decimal",
        "generator",
        "word_bits",
        "no_shift_rows",
        "shift_rows",
        "permutation",
        "row_order",
    ];

    /// The value of `--matrix`, which may name a file that no output should replace.
    pub(crate) fn source(&self) -> Option<&Path> {
        self.matrix.as_deref()
    }

    /// Whether `--no-shift-rows` was given.
    pub(crate) fn omits_shift_rows(&self) -> bool {
        self.no_shift_rows
    }

    /// The layer, or `None` without `--matrix`. Call it once: it may read standard input, and it
    /// prints warnings.
    pub(crate) fn read(&self) -> Result<Option<LinearLayer>> {
        Ok(self
            .read_with(GivenLayer::for_cipher)?
            .map(|given| given.layer))
    }

    /// As [`read`](Self::read), with another rule for what makes a layer.
    pub(crate) fn read_with(
        &self,
        make: fn(
            &Parsed,
            &LayerOptions,
        ) -> std::result::Result<GivenLayer, hadamix_workbench::Error>,
    ) -> Result<Option<GivenLayer>> {
        let Some(source) = self.source() else {
            return Ok(None);
        };
        let parsed = self.notation.read(source, false)?;
        let options = LayerOptions {
            shift_rows: (self.shift_rows || self.no_shift_rows).then_some(self.shift_rows),
            permutation: self.permutation,
            row_order: self.row_order,
        };
        let given = make(&parsed, &options).map_err(|error| match error.advice() {
            Some(_) => explain(error),
            None => explain(error).hint("`hadamix matrix check` takes any square matrix"),
        })?;
        note_assumed_field(&parsed);
        Ok(Some(given))
    }
}
