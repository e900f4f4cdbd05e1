//! One way in which a text writes its matrix: rows, a first row or a name, and powers of that.

use std::ops::Range;

use super::cell::{Rows, stray};
use super::fault::{Place, Result};
use super::step::{Step, step};
use super::table;
use super::table::{Allowed, cells, check_shape, is_data, is_row};
use super::token::{Token, count, has, inside, nodes, split, trim};
use crate::matrix::algebra::DynMatrix;
use crate::{BinaryField, Error};

const METHOD: &str = "is no method that is known to leave a matrix as it is";

pub(super) type Build = fn(BinaryField, &[u8]) -> Result<DynMatrix, Error>;

#[derive(Default)]
pub(super) enum Source {
    #[default]
    Rows,
    /// One list, which is no matrix until something gives its shape.
    Flat,
    FirstRow(Build),
    /// With the bits of its words, if it is binary.
    Named(DynMatrix, Option<usize>),
}

/// What the entries are written in.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Syntax {
    #[default]
    Plain,
    /// A program's array, or what a program prints.
    Array,
    /// An array inside a function's call, where a letter is a variable.
    Call,
}

#[derive(Default)]
pub(super) struct Form<'a> {
    pub(super) rows: Rows<'a>,
    pub(super) source: Source,
    pub(super) syntax: Syntax,
    /// Whether its layout, or the call around it, says that it is over GF(2).
    pub(super) is_bits: bool,
    pub(super) steps: Vec<(Step, &'a Token)>,
    /// Where its entries are.
    pub(super) place: Range<usize>,
}

impl<'a> Form<'a> {
    pub(super) fn new(rows: Rows<'a>, source: Source, syntax: Syntax) -> Self {
        let (mut form, mut places) = (Self::default(), rows.iter().flatten().map(|c| c.place()));
        let first = places.next().unwrap_or_default();
        form.place = first.start..places.next_back().unwrap_or(first).end;
        (form.rows, form.source, form.syntax) = (rows, source, syntax);
        form
    }

    pub(super) fn of_table(rows: Rows<'a>, syntax: Syntax, allowed: Allowed) -> Result<Self> {
        let mut form = Self::new(rows, Source::Rows, syntax);
        (form.rows, form.is_bits) = table::entries(form.rows, allowed)?;
        Ok(form)
    }

    pub(super) fn is_flat(&self) -> bool {
        matches!(self.source, Source::Flat)
    }

    /// The rows, or the one list, in the bracket `group`, if most of what it holds are entries.
    pub(super) fn of_bracket(group: &'a [Token], mut allowed: Allowed) -> Result<Option<Self>> {
        let (open, inner) = (&group[0], trim(&group[1..group.len() - 1], "\n"));
        if open.is("⟦") || has(inner, "↵") {
            let mut rows = rows(inner, if has(inner, "↵") { "↵" } else { "\n" });
            rows.drain(..rows.iter().take_while(|row| !is_row(row)).count());
            let is_vector = rows.iter().all(|row| row.len() == 1 && row[0][0].is_name());
            let form = (!is_vector).then(|| Self::of_table(rows, Syntax::Plain, allowed));
            return form.transpose();
        }
        allowed.labels = false;
        let is_printed = open.is("(") && !has(inner, ",");
        let syntax = if is_printed {
            Syntax::Plain
        } else {
            Syntax::Array
        };
        let parts: Vec<_> = nodes(inner).filter(|n| !n[0].is(", ; \n vec")).collect();
        // `{1b}` and `(x + 1)` are entries.
        let row = |node: &&'a [Token]| {
            let row = cells(inside(node, "[ ( {")?);
            let is_list = node[0].is("[") || node[0].is("{") && open.is("{");
            (row.len() >= if is_list { 1 } else { 2 }).then_some(row)
        };
        if parts.first().and_then(row).is_some() {
            let rows: Rows<'a> = parts.iter().filter_map(row).collect();
            if !is_data(rows.iter().flatten()) || open.is("(") && parts.len() == 1 {
                return Ok(None);
            }
            return match parts.iter().find(|part| row(part).is_none()) {
                Some(part) => Err(stray(&part[0], "stands among rows, and is none")),
                None => Self::of_table(rows, syntax, allowed).map(Some),
            };
        }
        let (mut rows, list) = (rows(inner, "; \n"), cells(inner));
        let is_wrapped = |two: &[Token]| two[0].is(",") && two[1].is("\n");
        let goes_on = inner.windows(2).any(is_wrapped);
        if has(inner, "= :") || !is_data(rows.iter().flatten()) {
            return Ok(None);
        } else if rows.len() > 1 && (!goes_on || has(inner, ";")) {
            return Self::of_table(rows, syntax, allowed).map(Some);
        } else if rows.len() == 1 && list.iter().all(|cell| cell[0].marked) {
            rows = list.iter().map(|cell| vec![*cell]).collect();
        }
        // A list has a shape if its lines make a square, or if it holds strings of bits.
        allowed.any_shape = false;
        let square = Self::of_table(rows, syntax, allowed).ok();
        let square = square.filter(|square| square.rows.len() > 1);
        Ok(square.or_else(|| Some(Self::new(vec![list], Source::Flat, syntax))))
    }

    /// Holds the rows to the `sizes` that `at` gives: one, for a square, or two.
    pub(super) fn shape(&mut self, sizes: &[usize], at: &Token, allowed: Allowed) -> Result {
        let (height, width) = (sizes[0], sizes[sizes.len() - 1]);
        if self.is_flat() && height.checked_mul(width) == Some(self.rows[0].len()) {
            self.rows = self.rows[0].chunks(width).map(<[_]>::to_vec).collect();
            self.source = Source::Rows;
        }
        let has_rows = matches!(self.source, Source::Rows) && sizes.len() < 3;
        let fits = has_rows && (self.rows.len(), self.rows[0].len()) == (height, width);
        at.require(fits, "gives a shape that the entries do not have")?;
        check_shape(self.rows[0][0], &self.rows, allowed.any_shape)
    }

    /// Takes the powers and methods that start `rest`, and returns what follows them.
    pub(super) fn postfix(
        &mut self,
        mut rest: &'a [Token],
        allowed: Allowed,
    ) -> Result<&'a [Token]> {
        loop {
            rest = match (step(rest), rest) {
                (Some((step, after)), [sign, ..]) => {
                    let is_tower = sign.is("^") && after.first().is_some_and(|next| next.is("^"));
                    sign.require(!is_tower, "begins a power of a power; use brackets")?;
                    self.steps.push((step, sign));
                    after
                }
                (_, [dot, name, after @ ..]) if dot.is(".") && name.is_name() && !name.spaced => {
                    let call = nodes(after).next().filter(|call| call[0].is("("));
                    let sizes = split(trim(call.unwrap_or_default(), "( )"), ",");
                    let sizes: Vec<usize> = sizes.iter().map(|n| count(n).unwrap_or(0)).collect();
                    match name.is("reshape") && self.steps.is_empty() && !sizes.is_empty() {
                        true => self.shape(&sizes, name, allowed)?,
                        false => name.require(name.is("astype view copy tolist"), METHOD)?,
                    }
                    &after[call.map_or(0, <[_]>::len)..]
                }
                _ => return Ok(rest),
            };
        }
    }
}

/// The cells of each row that has any.
pub(super) fn rows<'a>(tokens: &'a [Token], separators: &str) -> Rows<'a> {
    let rows = split(tokens, separators).into_iter().map(cells);
    rows.filter(|row| !row.is_empty() && !row[0][0].is("↵"))
        .collect()
}
