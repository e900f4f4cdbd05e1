//! What the reader makes of a text.

use crate::matrix::algebra::DynMatrix;
use crate::matrix::text::ASSUMED_FIELD;
use crate::{Error, Message};

/// A matrix, and what else its text says about it. The jobs take this, and a matrix that was made
/// in a program converts to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The matrix. If the text has more rows than columns or fewer, zeros pad it to a square.
    pub matrix: DynMatrix,
    /// The rows and the columns of the text. They can differ only with
    /// [`Parser::any_shape`](super::Parser::any_shape).
    pub shape: (usize, usize),
    /// Whether nothing gave the field, so that it is [`BinaryField::AES`](crate::BinaryField::AES).
    pub field_is_assumed: bool,
    /// The bits of a word, if the matrix is binary and its name, its file or the caller gives them.
    pub word_bits: Option<usize>,
    /// How many more matrices follow, if the text is the report of a search.
    pub unread_results: usize,
}

impl Parsed {
    /// Says that the text has more matrices than the one that was read, if it has.
    pub fn warning(&self) -> Option<Message> {
        let count = self.unread_results + 1;
        (count > 1)
            .then(|| format!("the search lists {count} matrices; only the first was read").into())
    }

    /// Says that the field was assumed, if it was and that matters: zeros and ones act alike in
    /// every GF(2^8). Show it beside any result that does not say so itself.
    pub fn note_on_field(&self) -> Option<Message> {
        (self.field_is_assumed && !self.matrix.is_binary()).then(|| {
            let note = format!("the matrix is {ASSUMED_FIELD}; ‹poly› gives the field");
            Message::with_options(&note)
        })
    }

    /// The matrix, for a job that must not take the padding for entries.
    pub(in crate::matrix) fn square(&self) -> Result<&DynMatrix, Error> {
        match self.shape {
            (rows, columns) if rows == columns => Ok(&self.matrix),
            (rows, columns) => Err(Error::bad_request(format!(
                "the matrix is not square: it is {rows}x{columns}"
            ))),
        }
    }
}

impl From<DynMatrix> for Parsed {
    fn from(matrix: DynMatrix) -> Self {
        Self {
            shape: (matrix.size(), matrix.size()),
            matrix,
            field_is_assumed: false,
            word_bits: None,
            unread_results: 0,
        }
    }
}
