//! Turns pasted text into words, brackets and row marks, dropping comments and markup.

use std::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind<'a> {
    Word(&'a str),
    Open,
    Close,
    Semicolon,
    /// `=` or `:`, which end a declaration or a label.
    Defines,
    /// LaTeX's `\\`.
    RowBreak,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) line: usize,
}

impl<'a> Token<'a> {
    pub(super) fn word(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }
}

/// LaTeX commands whose argument in braces is not an entry.
const LAYOUT_COMMANDS: [&str; 8] = [
    "begin", "end", "caption", "label", "tag", "hspace", "vspace", "cline",
];

pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut rest, mut line) = (text, 1);
    while let Some(first) = rest.chars().next() {
        let (kind, after) = next_token(first, rest);
        tokens.extend(kind.map(|kind| Token { kind, line }));
        let taken = &rest[..rest.len() - after.len()];
        line += taken.matches(['\n', '\r']).count() - taken.matches("\r\n").count();
        rest = after;
    }
    tokens
}

fn next_token(first: char, text: &str) -> (Option<Kind<'_>>, &str) {
    let after = &text[first.len_utf8()..];
    let from = |end: Option<usize>| &text[end.unwrap_or(text.len())..];
    match first {
        '\r' => (None, after.strip_prefix('\n').unwrap_or(after)),
        '#' | '%' => (None, from(text.find(['\n', '\r']))),
        '/' if after.starts_with('/') => (None, from(text.find(['\n', '\r']))),
        '/' if after.starts_with('*') => (None, after[1..].split_once("*/").map_or("", |s| s.1)),
        '\\' => latex_command(after),
        '(' | '[' | '{' => (Some(Kind::Open), after),
        ')' | ']' | '}' => (Some(Kind::Close), after),
        ';' => (Some(Kind::Semicolon), after),
        '=' | ':' => (Some(Kind::Defines), after),
        _ if is_separator(first) => (None, after),
        _ => {
            let length = first.len_utf8() + word_length(after);
            let (word, after) = text.split_at(length);
            match word {
                // NumPy's trailing `dtype=uint8`.
                "dtype" => (None, from(text.find([')', '\n', '\r']))),
                "vec!" => (None, after),
                // The `_x` of `{02}_x` and `02_{x}`.
                "_x" | "_X" => (None, after),
                _ if word.ends_with('_') => {
                    let entry = Some(word.trim_end_matches('_')).filter(|entry| !entry.is_empty());
                    (entry.map(Kind::Word), skip_group(after, '{', '}'))
                }
                // Table rules, and the full stop after a displayed matrix.
                _ if word.chars().all(|c| "-+.".contains(c)) => (None, after),
                _ => (Some(Kind::Word(word)), after),
            }
        }
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c| is_separator(c) || "#%/\\()[]{};=:".contains(c))
        .unwrap_or(text.len())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || ",&|$~'\"`‘’“”，\u{1a}\u{200b}\u{feff}".contains(c)
        // The pieces of tall brackets and table borders, as copied from a PDF.
        || matches!(c, '\u{239b}'..='\u{23b3}' | '\u{2500}'..='\u{257f}' | '\u{f8e5}'..='\u{f8fe}')
}

/// Reads what follows a backslash.
fn latex_command(text: &str) -> (Option<Kind<'_>>, &str) {
    if let Some(after) = text.strip_prefix('\\') {
        return (Some(Kind::RowBreak), skip_group(after, '[', ']'));
    }
    let length = text
        .find(|c: char| !c.is_ascii_alphabetic())
        .unwrap_or(text.len());
    match text.split_at(length) {
        ("", after) => (None, after.strip_prefix([';', ':', '!']).unwrap_or(after)),
        ("cr", after) => (Some(Kind::RowBreak), after),
        // `\mathrm{had}` and `\texttt{02}` are their argument.
        (name, after)
            if name.starts_with("math") || name.starts_with("text") || name == "operatorname" =>
        {
            let argument = after
                .strip_prefix('{')
                .and_then(|rest| rest.split_at_checked(word_length(rest)));
            match argument.and_then(|(word, rest)| Some((word, rest.strip_prefix('}')?))) {
                Some((word, rest)) if !word.is_empty() => (Some(Kind::Word(word)), rest),
                _ => (None, after),
            }
        }
        (name, after) if LAYOUT_COMMANDS.contains(&name) => {
            let rest = skip_group(skip_group(after, '{', '}'), '[', ']');
            // The `{cccc}` of `\begin{array}{cccc}` would pass for hex.
            let has_columns = after.starts_with("{array}") || after.starts_with("{tabular}");
            (
                None,
                if has_columns {
                    skip_group(rest, '{', '}')
                } else {
                    rest
                },
            )
        }
        (_, after) => (None, after),
    }
}

/// What follows the balanced group at the start of `text`, if one starts there.
fn skip_group(text: &str, open: char, close: char) -> &str {
    if !text.starts_with(open) {
        return text;
    }
    let mut depth = 0;
    for (index, c) in text.char_indices() {
        depth += i64::from(c == open) - i64::from(c == close);
        if depth == 0 {
            return &text[index + 1..];
        }
    }
    ""
}
