//! Cuts rows into cells, and takes labels and size headers off a table.

use std::sync::LazyLock;

use super::cell::{Cell, Rows, stray, uncast};
use super::fault::{Place, Result};
use super::lex::lex;
use super::token::{Token, count, has, inside, nodes, spell, split, trim, trim_end};
use crate::matrix::algebra::DynMatrix;

pub(super) const TOO_LARGE: &str = "is in too large a matrix; the limit is 256 rows and columns";
const LABELS_OR_ENTRIES: &str = "could begin entries, or labels or a size header\n\
    remove the labels or the header; if all are entries, put the rows in brackets: [[0,1],[1,0]]";

static BITS: LazyLock<Vec<Token>> = LazyLock::new(|| lex("0 1", 0..3, None).expect("two words"));

/// The cells between commas, semicolons or `&`, or else between spaces and bars. An empty cell is
/// the separator after it, and those at the end are left out, as spreadsheets pad with them.
pub(super) fn cells(row: &[Token]) -> Vec<Cell<'_>> {
    let row = trim(trim_end(row, ", ; & . | \n"), "| \n");
    let separator = ["&", ",", ";"].into_iter().find(|sign| has(row, sign));
    if let Some(separator) = separator.filter(|_| !has(row, "|")) {
        return split(row, separator);
    }
    let (mut cells, mut start, mut end) = (Vec::new(), 0, 0);
    for node in nodes(row) {
        let is_joined = node[0].is("+ ⊕ *") || end > start && row[end - 1].is("+ ⊕ * ^");
        if node[0].is("| \n") || node[0].spaced && !is_joined {
            cells.push(&row[start..end]);
            start = end + usize::from(node[0].is("| \n"));
        }
        end += node.len();
    }
    cells.push(&row[start..]);
    cells.retain(|cell| !cell.is_empty());
    cells
}

fn is_empty(cell: &Cell<'_>) -> bool {
    matches!(cell, [sign] if sign.is(", ; &"))
}

/// Whether the cell is made of what entries are made of, even if it is a faulty one. A date is
/// not, and nor is an equation's number.
pub(super) fn is_entry(cell: &Cell<'_>) -> bool {
    let cell = uncast(cell);
    let belongs = |token: &Token| token.could_be_entry() || token.is("+ ⊕ * ^ - ( ) { } ... \n");
    let is_date = cell.len() > 2 && cell[0].has_digit() && cell[1].is("-");
    let has_word = cell.iter().any(|token| token.is_word() || token.is("..."));
    cell.iter().all(belongs) && has_word && !is_date && !matches!(inside(cell, "("), Some([_]))
}

/// Whether most of the cells are entries.
pub(super) fn is_data<'a>(cells: impl Iterator<Item = &'a Cell<'a>>) -> bool {
    let vote = |cell| if is_entry(cell) { 1 } else { -1 };
    cells.map(vote).sum::<i64>() > 0
}

/// Whether a line with these cells is a row, perhaps with a label or a slip, and not a sentence.
pub(super) fn is_row(cells: &[Cell<'_>]) -> bool {
    let is_word = |token: &Token| token.is_name() && token.word.len() > 2;
    let is_figure = |token: &Token| token.has_digit() || token.is("...") || is_word(token);
    let (entries, others): (Vec<_>, Vec<_>) = cells.iter().copied().partition(is_entry);
    // A bracket after a name, as in `GF(2^8)` or `p(x)`, is prose too.
    let is_call = |cell: &[Token]| cell.len() > 1 && cell[0].is_name() && cell[1].is("(");
    let is_prose = |cell: &&Cell<'_>| is_call(cell) || cell.iter().any(is_word);
    let words = others.iter().filter(is_prose).count();
    let has_figure = |cell: &&Cell<'_>| cell.iter().any(is_figure);
    let figures = entries.iter().filter(has_figure).count();
    // `4 x 4`.
    let is_size = |a, by: &Token, b| by.is("x by *") && count(a) > Some(1) && count(a) == count(b);
    let has_size = cells
        .windows(3)
        .any(|three| is_size(three[0], &three[1][0], three[2]))
        || matches!(cells.first(), Some(cell @ [_, by, _]) if is_size(&cell[..1], by, &cell[2..]));
    !has_size && (figures > words || !entries.is_empty() && others.iter().all(is_empty))
}

/// What a table may be.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowed {
    pub(super) labels: bool,
    pub(super) any_shape: bool,
    /// Whether the caller has said that the entries are bits, or else that they are numbers.
    pub(super) bits: Option<bool>,
}

/// The entries among `rows`, none of which is empty, if there is just one way to find them, and
/// whether their layout says that they are over GF(2).
pub(super) fn entries(mut rows: Rows<'_>, allowed: Allowed) -> Result<(Rows<'_>, bool)> {
    // A header has up to two lines.
    let longest = rows.iter().map(Vec::len).fold(rows.len(), usize::max);
    rows[0][0].require(longest <= DynMatrix::MAX_SIZE + 2, TOO_LARGE)?;
    while rows.iter().all(|row| row.len() > 1 && is_empty(&row[0])) {
        rows.iter_mut().for_each(|row| _ = row.remove(0));
    }
    let (first, whole) = (rows[0][0], spread(rows.clone(), allowed));
    let checked = check_shape(first, &whole.0, allowed.any_shape);
    let whole_fits = checked.is_ok() && whole.0.iter().all(|row| is_entry(&row[0]));
    // Where the whole table fits, only a square that is more than a corner of it is a rival.
    let least = if allowed.any_shape { 2 } else { 3 };
    let is_rival = |(rows, _): &(Rows<'_>, bool)| {
        let fits = check_shape(first, rows, allowed.any_shape && !whole_fits).is_ok();
        allowed.labels && fits && (!whole_fits || rows.len() >= least)
    };
    let trims = [(0, true), (1, false), (1, true), (2, false)].into_iter();
    let mut trimmed = trims.filter_map(|(top, side)| without_labels(&rows, top, side, allowed));
    match trimmed.find(is_rival) {
        Some(table) => first
            .require(!whole_fits, LABELS_OR_ENTRIES)
            .map(|()| table),
        None => checked.map(|()| whole),
    }
}

/// The table without its `top` rows and, if `side`, its first column, if those can be labels.
fn without_labels<'a>(
    rows: &Rows<'a>,
    top: usize,
    side: bool,
    allowed: Allowed,
) -> Option<(Rows<'a>, bool)> {
    let (header, body) = rows.split_at_checked(top)?;
    let labels: Vec<Cell<'_>> = body.iter().map(|row| row[0]).collect();
    let differ = labels.windows(2).all(|two| spell(two[0]) != spell(two[1]));
    let is_word = |label| !is_entry(label) && !is_empty(label);
    let are_words = body.len() > 1 && differ && labels.iter().all(is_word);
    let is_filled = !body.is_empty() && body.iter().all(|row| row.len() > side.into());
    (is_filled && (!side || are_words || is_count(&labels))).then_some(())?;
    let body = body.iter().map(|row| row[side.into()..].to_vec());
    let (rows, mut is_bits) = spread(body.collect(), allowed);
    let (height, width) = (Some(rows.len()), rows[0].len());
    let numbers = |row: &[Cell<'_>]| row.iter().map(|cell| count(cell)).collect::<Vec<_>>();
    let is_size = |row| {
        numbers(row) == [height, Some(width)] || numbers(row) == [height] && height == Some(width)
    };
    let is_header = match header {
        [] => true,
        [row] if side => {
            (width..=width + 1).contains(&row.len()) && is_count(&row[row.len() - width..])
        }
        [row] => is_size(row) || row.len() == width && is_count(row),
        // The public corpus counts its matrices first, and has only bits.
        _ => {
            is_bits |= rows.iter().flatten().all(|cell| cell[0].is("0 1"));
            numbers(&header[0]) == [Some(1)] && is_size(&header[1])
        }
    };
    is_header.then_some((rows, is_bits))
}

/// Whether the cells count up, as `0 1 2`, `c1 c2 c3` and `A B C` do.
fn is_count(cells: &[Cell<'_>]) -> bool {
    let labels: Vec<String> = cells.iter().map(|c| spell(c).replace(".0", "")).collect();
    let stem = labels[0].trim_end_matches(['0', '1']);
    let is_next = |(index, label): (usize, &String)| *label == format!("{stem}{index}");
    let counts = |start| (start..).zip(&labels).all(is_next);
    let letters = labels.concat().to_lowercase();
    let is_alphabet =
        letters.len() == cells.len() && "abcdefghijklmnopqrstuvwxyz".contains(&letters);
    cells.len() > 1
        && (is_alphabet || !stem.starts_with(char::is_numeric) && (counts(0) || counts(1)))
}

/// Gives each bit a cell of its own, if the rows are written as in `011010` or `0110 1001`.
fn spread(rows: Rows<'_>, allowed: Allowed) -> (Rows<'_>, bool) {
    let bits_of = |row: &Vec<Cell<'_>>| -> Option<Vec<Cell<'static>>> {
        let tokens = row.iter().copied().flatten();
        let digits = tokens.flat_map(|token| token.word.chars());
        let bit = |digit: char| digit.to_digit(2).map(|bit| &BITS[bit as usize..][..1]);
        digits.take(DynMatrix::MAX_SIZE + 1).map(bit).collect()
    };
    let (height, groups) = (rows.len(), rows[0].len());
    let are_words = rows.iter().flatten().all(|cell| cell.len() == 1);
    let bits: Option<Rows<'_>> = rows.iter().map(bits_of).collect();
    let width = bits.as_ref().map_or(0, |bits| bits[0].len());
    // Up to three digits could be one entry, in a column of them.
    let is_run = groups == 1 && (width > 3 || allowed.bits == Some(true));
    let is_square = width == height && (width > 3 || allowed.bits != Some(false));
    let bits = bits.filter(|_| are_words && width > groups && (is_run || is_square));
    bits.map_or((rows, false), |bits| (bits, true))
}

/// A ragged table is blamed on the first row that differs from the commonest length.
pub(super) fn check_shape(start: Cell<'_>, rows: &Rows<'_>, any_shape: bool) -> Result {
    let (height, lengths) = (rows.len(), rows.iter().map(Vec::len));
    let longest = lengths.clone().fold(height, usize::max);
    start.require(longest <= DynMatrix::MAX_SIZE, TOO_LARGE)?;
    let votes = |length| lengths.clone().filter(|&n| n == length).count();
    let width = lengths.clone().max_by_key(|&n| (votes(n), n == height));
    let width = width.unwrap_or(0);
    if let Some((number, row)) = (1..).zip(rows).find(|(_, row)| row.len() != width) {
        let found = row.len();
        let advice = "correct it, or start its line with # if it is no row";
        let ragged = format!("row {number} has length {found}, but other rows have length {width}");
        // Bits that were spread have no place of their own.
        let at = Some(row[0]).filter(|cell| cell.place().start > start.place().end);
        return Err(
            match row.iter().find(|cell| !is_entry(cell) || cell[0].is("...")) {
                Some(cell) => stray(&cell[0], &format!("is not an entry\n{advice}")),
                None => at
                    .unwrap_or(start)
                    .fault(&format!("is in a ragged matrix: {ragged}\n{advice}")),
            },
        );
    }
    let advice = match height {
        1 => "if that is its first row, put it in had(...) or circ(...)",
        _ => "give one whole matrix, with no second one",
    };
    let message = format!("begins a matrix that is not square: it is {height}x{width}\n{advice}");
    start.require(any_shape || width == height, &message)
}
