//! Finds the forms in a text, line by line.
//!
//! A line is a row, or else a statement. A statement may hold forms, and whatever touches one must
//! be known to leave it as it is. The rest is prose or code, which only `stated` reads.

mod call;

use std::mem::take;
use std::ops::Range;

use super::cell::Cell;
use super::fault::{Fault, Place, Result};
use super::form;
use super::form::{Form, Source, Syntax};
use super::pattern::{Rules, pattern, rules};
use super::stated::Claim;
use super::table::{Allowed, TOO_LARGE, cells, is_data, is_entry, is_row};
use super::token::{Token, has, inside, nodes, spell, split, trim};
use crate::matrix::algebra::DynMatrix;

/// More forms than this are surely not all of one matrix.
const MAX_FORMS: usize = 4;

pub(super) const SECOND_MATRIX: &str = "begins a second matrix, or numbers an equation or a page\n\
    give one matrix at a time";
const NOT_PART: &str = "is not part of the matrix, and may change it";
const FLAT: &str = "is one flat list, and nothing gives its shape\n\
    if it is a first row, put it in had(...) or circ(...); otherwise put each row in brackets";
const CHANGED: &str = "changes the matrix above, or makes a second one from it\n\
    keep only the matrix that you mean, with any power directly after it";

#[derive(Default)]
pub(super) struct Found<'a> {
    pub(super) forms: Vec<Form<'a>>,
    pub(super) claims: Vec<(Claim, Range<usize>)>,
    /// Why the first thing that was nearly a form is none.
    pub(super) fallback: Option<Fault>,
    /// The variables that hold fields, and the one that holds the matrix.
    fields: Vec<&'a str>,
    variable: Option<&'a str>,
    allowed: Allowed,
    /// Whether a word such as `aes` is a matrix, and not a title.
    takes_names: bool,
}

/// A form, and the tokens before it and after it.
type Term<'a> = (Form<'a>, &'a [Token], &'a [Token]);

/// The tokens of a row, its cells, and any `=` or `:` after a name before it.
struct Row<'a>(&'a [Token], Vec<Cell<'a>>, Option<&'a Token>);

impl<'a> Row<'a> {
    fn read(line: &'a [Token]) -> Option<Self> {
        // YAML has a dash before each row.
        let bracket = trim(line, "- , ; .");
        let inner = inside(bracket, "[ ( {").filter(|inner| !has(inner, "; \n ↵ [ :"));
        let is_list = |row: &Vec<_>| is_data(row.iter()) && (row.len() > 1 || bracket[0].is("["));
        if let Some(cells) = inner.map(cells).filter(is_list) {
            return Some(Self(bracket, cells, None));
        }
        let tokens = split(line, "= :")
            .pop()
            .filter(|_| !line[line.len() - 1].is("= :"))?;
        let (cells, sign) = (cells(tokens), line[..line.len() - tokens.len()].last());
        let is_whole = cells.len() > 1 && (has(tokens, ";") || cells.iter().all(is_entry));
        (is_row(&cells) && (sign.is_none() || is_whole)).then_some(Self(tokens, cells, sign))
    }

    fn is_bracket(&self) -> bool {
        self.0[0].span == self.0.len() && self.0.len() > 2
    }

    /// Whether it could as well be prose: `Rounds: 10 12`, a letter, a polynomial or a citation.
    fn is_doubtful(&self) -> bool {
        let is_citation = self.is_bracket() && self.1[0][0].word.len() < 3;
        let is_lone =
            matches!(self.1[..], [cell] if cell[0].is_name() || has(cell, "+") || is_citation);
        is_lone || self.2.is_some()
    }
}

impl<'a> Found<'a> {
    pub(super) fn in_code(code: &'a [Token], allowed: Allowed) -> Result<Self> {
        let (mut found, code) = (Self::default(), trim(code, "\n"));
        (found.allowed, found.takes_names) = (allowed, !has(code, "\n"));
        found.block(code).map(|()| found)
    }

    fn block(&mut self, tokens: &'a [Token]) -> Result {
        let mut rows: Vec<Row<'a>> = Vec::new();
        for line in split(tokens, "\n ↵") {
            if !line.iter().any(|token| token.is_word() || token.is("...")) {
                // A rule or an empty line ends nothing but a whole matrix.
                let is_square = rows.len() > 1 && rows.iter().all(|row| row.1.len() == rows.len());
                if is_square && line[0].is("\n") {
                    self.table(take(&mut rows))?;
                }
            } else if let Some(row) = Row::read(line) {
                line.require(rows.len() < 2 * DynMatrix::MAX_SIZE, TOO_LARGE)?;
                rows.push(row);
            } else {
                self.table(take(&mut rows))?;
                self.statement(line)?;
            }
        }
        self.table(rows)
    }

    fn table(&mut self, mut rows: Vec<Row<'a>>) -> Result {
        let last_sure = rows.iter().rfind(|row| !row.is_doubtful());
        let width = last_sure.map(|row| row.1.len());
        let is_prose = |row: &Row<'_>| row.is_doubtful() && width.is_some_and(|n| row.1.len() != n);
        rows.drain(..rows.iter().take_while(|row| is_prose(row)).count());
        while rows.pop_if(|row| is_prose(row)).is_some() {}
        let signs = rows.iter().filter_map(|row| row.2);
        let assigned = signs.filter(|sign| sign.is("="));
        let mut allowed = self.allowed;
        let table = match &rows[..] {
            [] => return Ok(()),
            [row] if row.is_bracket() => return self.statement(row.0),
            [row] if has(row.0, ";") => {
                allowed.labels = false;
                form::rows(row.0, ";")
            }
            // A report has neither labels nor prose.
            [row, more @ ..]
                if width.is_none() && allowed.labels && (more.is_empty() || row.1.len() == 1) =>
            {
                return Ok(());
            }
            // `xs = 1 2` and `ys = 3 4` are two lists.
            _ if assigned.count() > 1 => return Ok(()),
            _ => rows.iter().map(|row| row.1.clone()).collect(),
        };
        let is_array = rows[0].is_bracket() && !rows[0].0[0].is("(");
        let syntax = if is_array {
            Syntax::Array
        } else {
            Syntax::Plain
        };
        allowed.labels &= !is_array;
        match Form::of_table(table, syntax, allowed) {
            Ok(form) => return self.keep(form),
            Err(fault) if width.is_none() => _ = self.fallback.get_or_insert(fault),
            Err(fault) if self.forms.is_empty() => return Err(fault),
            Err(_) => return Err(rows[0].0.fault(SECOND_MATRIX)),
        }
        Ok(())
    }

    fn keep(&mut self, form: Form<'a>) -> Result {
        if !form.is_flat() {
            form.place
                .require(self.forms.len() < MAX_FORMS, SECOND_MATRIX)?;
            self.forms.push(form);
        } else if form.rows[0].len() > 1 {
            self.fallback.get_or_insert(form.place.fault(FLAT));
        }
        Ok(())
    }

    fn statement(&mut self, line: &'a [Token]) -> Result {
        let declared = split(split(line, "=")[0], ": <")[0];
        let target = nodes(declared).filter(|node| node[0].is_name()).last();
        let target = target.filter(|_| has(line, "=")).map(|node| &*node[0].word);
        let (terms, forms) = (self.terms(line)?, self.forms.len());
        for (mut form, head, tail) in terms {
            // C's `m[4][4] = {…}`.
            if let [.., a, rows, _, b, columns, _, sign] = head
                && form.is_flat()
                && a.is("[")
                && b.is("[")
                && sign.is("=")
                && let (Ok(rows), Ok(columns)) = (rows.word.parse(), columns.word.parse())
            {
                form.shape(&[rows, columns], a, self.allowed)?;
            }
            if matches!(form.source, Source::Named(..)) && head.len() + tail.len() > 0 {
                continue;
            } else if !form.is_flat() {
                // Two matrices side by side are a product.
                let is_apart = self.forms.len() == forms || has(head, "= ; :");
                form.place.require(is_apart, SECOND_MATRIX)?;
                check_neighbours(head, tail)?;
                self.variable = self.variable.or(target);
            }
            self.keep(form)?;
        }
        if self.forms.len() == forms {
            let is_field = |word: &Token| word.is("GF FiniteField MatrixSpace");
            let makes_field = line.iter().any(is_field) && self.fields.len() < MAX_FORMS;
            self.fields.extend(target.filter(|_| makes_field));
            let is_used = |name: &&str| line.iter().any(|token| token.word == *name);
            let variable = self.variable.filter(is_used);
            line.require(variable.is_none_or(|name| !changes(line, name)), CHANGED)?;
        }
        Ok(())
    }

    fn terms(&mut self, tokens: &'a [Token]) -> Result<Vec<Term<'a>>> {
        let (mut terms, mut index, mut last_end) = (Vec::new(), 0, 0);
        while let Some(token) = tokens.get(index) {
            let (before, node) = (&tokens[last_end..index], &tokens[index..][..token.span]);
            index += token.span;
            if let Some((mut form, head)) = self.term(before, node)? {
                let tail = form.postfix(&tokens[index..], self.allowed)?;
                index = tokens.len() - tail.len();
                if !matches!(form.source, Source::Flat | Source::Named(..)) {
                    last_end = index;
                }
                terms.push((form, head, tail));
            }
        }
        Ok(terms)
    }
}

/// Refuses a factor, a sign or a word beside a form that would make it another matrix. After it may
/// come the end of a sentence, more words, or the vector that it multiplies.
fn check_neighbours(head: &[Token], tail: &[Token]) -> Result {
    let side = split(head, "= : , ; .").pop();
    let side = side
        .filter(|_| !head[head.len() - 1].is("= : , ; ."))
        .unwrap_or_default();
    let (side, spelt) = (trim(side, "& \n"), spell(trim(side, "& \n")));
    let is_factor = |token: &Token| token.could_be_entry() || !token.is_word() && !token.is("[ >");
    let has_factor = side.iter().all(is_factor) && side.iter().any(Token::is_word);
    let operator = pattern!(r"(?:.[*]|[+⊕^/~@⟧]|\\\w+|\bleft|\banti|(?:inverse|transpose) of)$");
    let is_article = side.len() == head.len() && spelt.eq_ignore_ascii_case("a");
    let is_clear = (!has_factor || is_article) && !operator.is_match(&spelt);
    side.require(is_clear, NOT_PART)?;
    let next: Vec<&[Token]> = nodes(tail).take(2).collect();
    // Nothing, punctuation, a word, a remark in round brackets, or a column vector.
    let harmless = pattern!(r"^(?:$|[=,;.:&\n]|[A-Za-z]|\([^)]*[A-Za-z]{2}|\*?⟦[^&]*⟧)");
    let goes_on = |next: &Token| next.is("if transposed squared") || !next.spaced && next.span > 1;
    let alters = |next: &Token| goes_on(next) && !next.is("⟦") || next.is("T t");
    let is_call = tail.first().is_some_and(alters);
    let is_harmless = harmless.is_match(&spell(&tail[..next.iter().map(|node| node.len()).sum()]));
    next.first()
        .unwrap_or(&tail)
        .require(is_harmless && !is_call, NOT_PART)
}

/// Whether a later statement changes the matrix. The first pattern that matches says. They see the
/// matrix's variable as `§`, and a space after each other word or sign.
static CHANGES: Rules<bool> = rules![
    // A power, an inverse or a transpose, and a power of each entry.
    r"(?:^|= )§(?:[\^']|\. (?:T|transpose|inverse|inv) )[^=A-Za-z]*$" => true,
    r"(?i)(?:inv|inverse|transpose|reverse|shuffle|sort|swap) \( §|\^.* in §|^del §" => true,
    // `M = np.array(M)` keeps the entries, and `M = …`, `M[0] = …` and `M *= …` may not.
    r"= (?:np \. )?(?:array|[mM]atrix|GF|gf) \(" => false,
    r"^§(?:\[[^=]*)?(?:\S )?= " => true,
    // A method may work in place, unless it is known only to ask or to print.
    r"^§\. (?:is|has|det|eigen|minor|rank|trace|parent|base_ring|dim|n?rows|n?col)" => false,
    r"^§\. \w*(?:poly|polynomial|order|kernel|list|show|print|str|size) " => false,
    r"^§\. (?:copy|dot|mul|multiply|solve\w*|submatrix|sum|max|min) " => false,
    r"^§(?:\[[^.]*)?\. \w+ \(" => true,
];

fn changes(line: &[Token], variable: &str) -> bool {
    let word = |token: &Token| match token.word == variable {
        true => "§".into(),
        false => format!("{} ", token.word),
    };
    let spelt: String = line.iter().map(word).collect();
    let rule = CHANGES.iter().find(|(pattern, _)| pattern.is_match(&spelt));
    rule.is_some_and(|(_, changes)| *changes)
}
