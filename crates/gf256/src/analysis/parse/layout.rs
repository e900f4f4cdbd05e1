//! Finds the matrix among titles and declarations, and cuts it into rows.

use std::vec::Vec;

use super::lex::{Kind, Token};
use super::number::Number;

/// The tokens of the matrix itself.
pub(super) struct Body<'a> {
    /// The word before the opening bracket: `had`, `circ`, `np.array`.
    pub(super) call: Option<&'a str>,
    pub(super) tokens: Vec<Token<'a>>,
}

/// Drops the titles, declaration and captions around the entries.
pub(super) fn body<'a>(tokens: &[Token<'a>]) -> Body<'a> {
    let mut lines = tokens.chunk_by(|a, b| a.line == b.line);
    let mut body = Body {
        call: None,
        tokens: Vec::new(),
    };
    for line in lines.by_ref() {
        let Some((call, start)) = opening(line) else {
            continue;
        };
        body.call = call.or(body.call);
        body.tokens.extend(start);
        if start.iter().any(|token| token.word().is_some()) {
            break;
        }
    }
    let mut lines: Vec<_> = lines.collect();
    while lines.pop_if(|line| is_caption(line)).is_some() {}
    body.tokens.extend(lines.into_iter().flatten());
    body
}

/// The part of a line that may begin the matrix, and the function applied to it. `None` for a title.
fn opening<'a, 'b>(line: &'b [Token<'a>]) -> Option<(Option<&'a str>, &'b [Token<'a>])> {
    let defines = line.iter().rposition(|token| token.kind == Kind::Defines);
    let mut rest = &line[defines.map_or(0, |index| index + 1)..];
    let mut call = None;
    while let [
        Token {
            kind: Kind::Word(name),
            ..
        },
        Token {
            kind: Kind::Open, ..
        },
        ..,
    ] = rest
    {
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            break;
        }
        call = Some(*name);
        rest = &rest[1..];
    }
    let count = |kind| rest.iter().filter(|token| token.kind == kind).count();
    let (numbers, others) = census(rest);
    let is_title = if call.and_then(super::builder).is_some() && others < numbers {
        false
    } else if numbers + others == 0 {
        count(Kind::Open) <= count(Kind::Close)
    } else if defines.is_some() || call.is_some() {
        // `n = 4`, `Exported: 1 May 2024` and `GF(256)` are titles; `M = [2 3` is not.
        (numbers < 2 && count(Kind::Open) <= count(Kind::Close))
            || (others > 0 && count(Kind::Open) == 0)
            || is_prose(rest)
    } else {
        is_prose(rest)
    };
    (!is_title).then_some((call, rest))
}

fn census(line: &[Token<'_>]) -> (usize, usize) {
    let words = || line.iter().filter_map(Token::word);
    let numbers = words().filter(|word| Number::read(word).is_some()).count();
    (numbers, words().count() - numbers)
}

/// A row with a typo or a `NaN` is mostly numbers, and must be reported rather than skipped.
/// `Table 2 (2017)` is mostly numbers too, but starts with a word and is no plain list.
fn is_prose(line: &[Token<'_>]) -> bool {
    let (numbers, others) = census(line);
    let is_text = |word: &str| {
        word.len() > 2 && Number::read(word).is_none() && !word.contains(|c: char| c.is_numeric())
    };
    let is_plain_list = others == 1 && line.iter().all(|token| token.kind != Kind::Open);
    others >= numbers.max(1)
        || (!is_plain_list && line.iter().find_map(Token::word).is_some_and(is_text))
}

fn is_caption(line: &[Token<'_>]) -> bool {
    // A second `B = [...]` is no caption: it must be reported.
    census(line) == (0, 0) || opening(line).is_none()
}

/// Cuts at the strongest row mark that the text uses: `\\`, then brackets, then MATLAB's
/// semicolons, then line ends.
pub(super) fn rows<'a>(tokens: &[Token<'a>]) -> Vec<Vec<Token<'a>>> {
    let several = |rows: &[Vec<Token<'_>>]| rows.len() > 1 && rows.iter().any(|row| row.len() > 1);
    let by_breaks = cut(tokens, &[Kind::RowBreak], false);
    if several(&by_breaks) {
        return by_breaks;
    }
    // Brackets around single entries, as in `{02} {03}`, and semicolons between them, as in
    // European CSV, do not make rows.
    let by_brackets = cut(tokens, &[Kind::Open, Kind::Close], false);
    let opens_row = |run: &[Token<'_>]| {
        run[0].kind == Kind::Open && run[1..].iter().all(|token| token.word().is_some())
    };
    if several(&by_brackets) && tokens.windows(3).any(opens_row) {
        return by_brackets;
    }
    let by_semicolons = cut(tokens, &[Kind::Semicolon], true);
    if several(&by_semicolons) {
        return by_semicolons;
    }
    cut(tokens, &[], true)
}

fn cut<'a>(tokens: &[Token<'a>], marks: &[Kind<'_>], at_lines: bool) -> Vec<Vec<Token<'a>>> {
    tokens
        .chunk_by(|a, b| !(marks.contains(&b.kind) || at_lines && a.line != b.line))
        .map(|row| {
            row.iter()
                .copied()
                .filter(|token| token.word().is_some())
                .collect::<Vec<_>>()
        })
        .filter(|row| !row.is_empty())
        .collect()
}

/// The side of the square, if `rows` are only the evenly wrapped lines of one bracketed list.
pub(super) fn flat_array_side(tokens: &[Token<'_>], rows: &[Vec<Token<'_>>]) -> Option<usize> {
    let (last, full) = rows.split_last()?;
    let width = rows[0].len();
    let total = full.len() * width + last.len();
    let side = total.isqrt();
    let is_one_list = tokens
        .iter()
        .filter(|token| token.kind == Kind::Open)
        .count()
        == 1
        && cut(tokens, &[Kind::Semicolon, Kind::RowBreak], false).len() == 1;
    let is_even = full.iter().all(|row| row.len() == width) && last.len() <= width;
    (is_one_list && is_even && side * side == total && side != width).then_some(side)
}
