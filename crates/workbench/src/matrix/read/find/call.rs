//! A bracket, and the function before it. Only known functions may stand around entries.
//!
//! A bracket may hold statements again, so these methods and those of the parent call each other.

use super::{Found, NOT_PART};
use crate::matrix::algebra::DynMatrix;
use crate::matrix::published;
use crate::matrix::read::cell::CASTS;
use crate::matrix::read::fault::{Place, Result};
use crate::matrix::read::form::{Build, Form, Source, Syntax};
use crate::matrix::read::pattern::{Rules, rules};
use crate::matrix::read::stated::{Claim, Given};
use crate::matrix::read::step::Step;
use crate::matrix::read::table::{cells, is_data};
use crate::matrix::read::token::{Token, count, has, inside, nodes, spell, split};

const UNKNOWN: &str = "is an unknown function, which may make any matrix of the entries\n\
    give the rows themselves, or a first row in had(...), circ(...) or serial(...)";
const KEYWORDS: &str = "base_ring columns copy dtype index irreducible_poly ncols nrows order ring";

#[derive(Clone, Copy)]
enum Function {
    Build(Build),
    Step(Step),
    /// The `matrix(ring, rows, columns, […])` of Sage and Magma. All but the list is optional.
    Matrix,
    /// A field, as in galois's `GF([…])` or MATLAB's `gf([…], m, polynomial)`.
    Field,
    /// It leaves the rows as they are.
    Container,
    Unknown,
}

static FUNCTIONS: Rules<Function> = rules![
    // SciPy's takes the first column.
    r"linalg\.circulant$" => Function::Build(|f, c| Ok(DynMatrix::circulant(f, c)?.transpose())),
    r"(?i)^(?:matrix\.)?cir(?:c|culant)?$" => Function::Build(DynMatrix::circulant),
    r"(?i)^had(?:amard)?$" => Function::Build(DynMatrix::hadamard),
    r"(?i)^serial$" => Function::Build(DynMatrix::serial),
    r"(?i)(?:^|\.)matrix$" => Function::Matrix,
    r"(?i)(?:^|\.)gf\w*$" => Function::Field,
    r"(?i)\b(?:(?:as)?array|arr2|(?:as|d|immutable)matrix|dataframe)$" => Function::Container,
    r"(?i)\b(?:from|list|mat|matrixform|new|print|tensor|uint8|vec)$" => Function::Container,
    r"^(?:map|return)$" => Function::Container,
    r"^\\(?:border|p)?matrix$" => Function::Container,
];

impl<'a> Found<'a> {
    /// The function that `path` names, as in `np.linalg.inv`, if `node` has its arguments.
    fn function(&self, path: &[Token], node: &[Token]) -> Option<Function> {
        let (name, spelt, open) = (path.last()?, spell(path), &node[0]);
        let known = FUNCTIONS.iter().find(|rule| rule.0.is_match(&spelt));
        let function = match (known, Step::named(&name.word)) {
            // These could be SciPy's: from a column, and of 1 and -1.
            _ if spelt == "circulant" && node[1].is("[")
                || spelt == "hadamard" && node.len() == 3 =>
            {
                Function::Unknown
            }
            (Some((_, function)), _) => *function,
            _ if self.fields.contains(&&*spelt) => Function::Field,
            (_, step) => step.map_or(Function::Unknown, Function::Step),
        };
        let is_applied = match function {
            Function::Build(_) => open.is("( ["),
            // `byte{…}` has a type, and `the matrix (…)` a word.
            _ if open.is("{") => spelt.starts_with('\\'),
            _ => open.is("( [") && (!open.spaced || open.is("(") && node[1].is("[")),
        };
        is_applied.then_some(function)
    }

    /// The form that `node` is, and the tokens `before` it that do not name its function.
    pub(super) fn term(
        &mut self,
        before: &'a [Token],
        node: &'a [Token],
    ) -> Result<Option<(Form<'a>, &'a [Token])>> {
        let Some(inner) = inside(node, "( [ { ⟦") else {
            let named = DynMatrix::named(&node[0].word).filter(|_| self.takes_names);
            let source =
                named.map(|matrix| Source::Named(matrix, published::word_bits(&node[0].word)));
            let mut form = source.map(|source| Form::new(Vec::new(), source, Syntax::Plain));
            form.iter_mut().for_each(|form| form.place = node.place());
            return Ok(form.map(|form| (form, before)));
        };
        let is_name = |name: &Token| name.is_name() || name.word.starts_with('\\');
        let mut start = before.len() - usize::from(before.last().is_some_and(is_name));
        while start < before.len()
            && matches!(&before[..start], [.., owner, dot] if owner.is_name() && dot.is("."))
        {
            start -= 2;
        }
        let (path, function) = (&before[start..], self.function(&before[start..], node));
        let form = match function {
            Some(Function::Build(build)) => first_row(build, path, node, inner),
            Some(function) if node[0].is("(") => self.call(function, path, inner)?,
            // An index, as in `m[4]`.
            Some(Function::Unknown) if !has(inner, "[ { ; ⟦") => None,
            _ => self.bracket(node, inner)?,
        };
        Ok(match (form, function) {
            (Some(form), Some(Function::Unknown)) => {
                path.require(form.is_flat(), UNKNOWN)?;
                self.fallback.get_or_insert(path.fault(UNKNOWN));
                None
            }
            (Some(mut form), Some(Function::Step(step))) => {
                form.steps.push((step, &path[0]));
                Some((form, &before[..start]))
            }
            (form, _) => form.map(|form| (form, function.map_or(before, |_| &before[..start]))),
        })
    }

    /// A bracket holds rows, or a form, or statements.
    fn bracket(&mut self, node: &'a [Token], inner: &'a [Token]) -> Result<Option<Form<'a>>> {
        // `[F.fetch_int(n) for n in […]]`.
        let any = |words| inner.iter().any(|token| token.is(words));
        let converts = has(inner, "for") && any(CASTS) && !any("+ - * / ^");
        match Form::of_bracket(node, self.allowed)? {
            None if node[0].is("{ ⟦") && nodes(inner).count() > 1 => {
                self.block(inner).map(|()| None)
            }
            None => self.whole(nodes(inner).last().filter(|_| converts).unwrap_or(inner)),
            form => Ok(form),
        }
    }

    /// The form that all of `tokens` are.
    fn whole(&mut self, tokens: &'a [Token]) -> Result<Option<Form<'a>>> {
        for (form, head, tail) in self.terms(tokens)? {
            let Some(stray) = head.last().or(tail.first()) else {
                return Ok(Some(form));
            };
            let is_matrix = !matches!(form.source, Source::Flat | Source::Named(..));
            stray.require(!is_matrix, NOT_PART)?;
        }
        Ok(None)
    }

    fn call(
        &mut self,
        function: Function,
        path: &'a [Token],
        inner: &'a [Token],
    ) -> Result<Option<Form<'a>>> {
        let (mut found, mut before, mut after) = (None, Vec::new(), Vec::new());
        for argument in split(inner, ",") {
            match argument {
                // NumPy's `order='F'` goes down the columns.
                [key, sign, value, ..]
                    if sign.is("=") && key.is(KEYWORDS) && !(key.is("order") && value.is("F")) => {}
                [.., last] if last.is("int") || last.is(CASTS) => {}
                _ if found.is_some() => after.push(argument),
                _ => match self.whole(split(argument, "=").pop().unwrap_or(argument))? {
                    None => before.push(argument),
                    form => found = form,
                },
            }
        }
        let Some(mut form) = found else {
            return Ok(None);
        };
        if let (Function::Matrix, Some(first)) = (function, before.first()) {
            if count(first).is_none() {
                self.claims.push((Claim::Vague, first.place()));
                form.is_bits |= spell(before.remove(0)) == "GF(2)";
            }
            let sizes: Vec<usize> = before.drain(..).map(|n| count(n).unwrap_or(0)).collect();
            if !sizes.is_empty() {
                form.shape(&sizes, &path[0], self.allowed)?;
            }
        } else if let Function::Field = function {
            self.claims.push((Claim::Vague, path.place()));
            let size = |m: usize| Claim::Size(m.min(64) as u32);
            let polynomial = |bits| Claim::Polynomial(vec![bits as u64], Given::Named);
            for (argument, claim) in after.drain(..).zip([size, polynomial]) {
                self.claims
                    .extend(count(argument).map(|n| (claim(n), argument.place())));
            }
        }
        if let Some(argument) = before.first().or(after.first()) {
            let is_refused_later = form.is_flat() || matches!(function, Function::Unknown);
            argument.require(is_refused_later, NOT_PART)?;
        }
        if form.syntax == Syntax::Array {
            form.syntax = Syntax::Call;
        }
        Ok(Some(form))
    }
}

/// `circ(2, 3, 1, 1)`, or a program's `matrix.circulant([2, 3, 1, 1])`.
fn first_row<'a>(
    build: Build,
    path: &[Token],
    node: &[Token],
    inner: &'a [Token],
) -> Option<Form<'a>> {
    let list = inside(inner, "[");
    let mut row = cells(list.unwrap_or(inner));
    // An entry may be missing after a last comma, unless it is a program's.
    let last_comma = inner.last().filter(|last| last.is(","));
    row.extend(last_comma.map(std::slice::from_ref));
    let is_program = path.len() > 1 && list.is_some();
    let syntax = if is_program {
        Syntax::Call
    } else {
        Syntax::Plain
    };
    let is_row = !row.is_empty() && (!node[0].spaced || is_data(row.iter()));
    is_row.then(|| Form::new(vec![row], Source::FirstRow(build), syntax))
}
