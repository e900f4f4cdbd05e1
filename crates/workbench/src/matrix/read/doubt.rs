//! Words that say that the entries are another matrix than they seem to be. Whether the author has
//! already allowed for them cannot be known, so they are an error wherever they would matter.

use super::form::{Form, Source};
use super::generator::greek;
use super::step::Step;
use super::token::Token;
use crate::BinaryField;
use crate::matrix::algebra::DynMatrix;

#[derive(Clone, Copy)]
pub(super) enum Doubt {
    /// Each line or list is a column.
    Columns,
    /// The numbers are not the elements' bits, or the matrix has yet to be raised or inverted.
    Encoding,
    /// A circulant matrix's rows rotate to the left.
    Rotation,
}

const COLUMNS: &str = "says that the rows could be the matrix's columns\n\
    if they are, put them in brackets with ^T after them; if not, remove those words";
const ENCODING: &str = "says that the numbers could stand for other entries than themselves\n\
    remove those words, and write each entry's value, or a power such as a^5 with ‹poly›";
const ROTATION: &str = "says that the rows rotate to the left, but those of circ(...) rotate right\n\
    give the rows themselves";

impl Doubt {
    /// The error, if the doubt could change the `matrix` that `form` gives.
    pub(super) fn about(self, form: &Form<'_>, matrix: &DynMatrix) -> Option<&'static str> {
        let is_transposed = form.steps.iter().any(|step| step.0 == Step::Transpose);
        let is_symbolic = |token: &Token| token.is("^") || greek(&token.word).is_some();
        let mut tokens = form.rows.iter().flatten().copied().flatten();
        let are_numbers = !tokens.any(is_symbolic);
        match self {
            Self::Columns => (!is_transposed && *matrix != matrix.transpose()).then_some(COLUMNS),
            Self::Encoding => {
                (are_numbers && matrix.field() != BinaryField::GF2).then_some(ENCODING)
            }
            Self::Rotation => matches!(form.source, Source::FirstRow(_)).then_some(ROTATION),
        }
    }
}
