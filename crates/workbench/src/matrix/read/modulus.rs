//! A field's polynomial, when it is given on its own.

use std::str::FromStr;

use super::generator::GeneratorName;
use super::lex::lex;
use super::number::{Number, field_of_readings, polynomial};
use super::token::{spell, trim};
use crate::{BinaryField, Error};

/// A field's polynomial as someone wrote it.
///
/// It is parsed from `0x13`, `0b10011`, a sum of powers of any letter, or a bare number that is
/// irreducible in only one radix, such as `285`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modulus {
    /// The field that it makes.
    pub field: BinaryField,
    /// The letter of a sum such as `a^4+a+1`, which names the generator in the matrix's entries.
    pub variable: Option<GeneratorName>,
}

impl FromStr for Modulus {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let tokens = lex(text, 0..text.len(), None).unwrap_or_default();
        let spelt = spell(trim(&tokens, "\n"));
        let (readings, variable) = match (polynomial(&spelt), Number::read(&spelt)) {
            (Some((bits, name)), _) => (vec![bits], Some(name)),
            (_, Some(number)) => (number.readings(), None),
            _ => {
                return Err(Error::bad_request(format!(
                    "{text:?} is not a polynomial; write it like 0x11b or x^8+x^4+x^3+x+1"
                )));
            }
        };
        let field = field_of_readings(&readings)?;
        Ok(Self { field, variable })
    }
}

impl From<BinaryField> for Modulus {
    fn from(field: BinaryField) -> Self {
        let variable = None;
        Self { field, variable }
    }
}

/// Reads the field's polynomial in any form that a [`Modulus`] takes.
impl FromStr for BinaryField {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse().map(|modulus: Modulus| modulus.field)
    }
}
