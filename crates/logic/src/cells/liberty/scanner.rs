//! Liberty's syntax, as vendors write it: with comments, line continuations, bare values and
//! omitted semicolons.
//!
//! The crate `liberty-db` is not used: it has no limit on nesting or memory, quotes from files that are
//! not Liberty, and adds over 1.5 CPU-minutes to a build.

use crate::cells::library::LibraryError;

/// A place in one file's text.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
}

/// Why scanning stopped.
pub(super) enum Stop {
    CutShort,
    Problem(String),
}

/// What comes next in a group.
pub(super) enum Statement<'a> {
    /// `name : value` or `name (values)`, which begins at this place.
    Attribute(Scanner<'a>),
    /// `name (values) {`.
    Open(Scanner<'a>),
    Close,
    End,
}

pub(super) fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'a> Scanner<'a> {
    pub(super) fn at(text: &'a str, offset: usize) -> Self {
        let rest = &text[offset..];
        Self { text, rest }
    }

    pub(super) fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub(super) fn line(&self) -> usize {
        1 + self.text[..self.offset()].matches('\n').count()
    }

    /// The name of the statement that begins here.
    pub(super) fn name(mut self) -> &'a str {
        self.take_until(|c| !is_name(c))
    }

    /// The next statement. A `}` is one only `in_group`.
    pub(super) fn statement(&mut self, in_group: bool) -> Result<Statement<'a>, Stop> {
        while self.peek()? == Some(';') {
            self.skip_symbol();
        }
        let start = *self;
        match self.peek()? {
            None => return Ok(Statement::End),
            Some('}') if in_group => {
                self.skip_symbol();
                return Ok(Statement::Close);
            }
            Some(first) if first.is_ascii_alphabetic() => {}
            Some(_) => return Err(self.unexpected("the name of an attribute or group")),
        }
        let is_list = self.values(&mut |_| {})?;
        if is_list && self.peek()? == Some('{') {
            self.skip_symbol();
            return Ok(Statement::Open(start));
        }
        Ok(Statement::Attribute(start))
    }

    /// Reads a name and hands over its values as they are written. Says if they were in brackets.
    pub(super) fn values(&mut self, each: &mut dyn FnMut(&'a str)) -> Result<bool, Stop> {
        let name = self.take_until(|c| !is_name(c));
        match self.expect_more()? {
            ':' => {
                self.skip_symbol();
                each(self.value(b";\r\n}")?);
                return Ok(false);
            }
            '(' => self.skip_symbol(),
            _ => return Err(self.unexpected(&format!("`:` or `(` after `{name:.60}`"))),
        }
        while self.expect_more()? != ')' {
            each(self.value(b",);\r\n{\"\\")?);
            match self.expect_more()? {
                ',' => self.skip_symbol(),
                '"' | ')' => {}
                _ => return Err(self.unexpected(&format!("`,` or `)` in `{name:.60} (...)`"))),
            }
        }
        self.skip_symbol();
        Ok(true)
    }

    /// A quoted value, or a bare one that stops at one of `ends` or at a comment.
    fn value(&mut self, ends: &[u8]) -> Result<&'a str, Stop> {
        if self.expect_more()? == '"' {
            let (value, rest) = self.rest[1..].split_once('"').ok_or(Stop::CutShort)?;
            let broken = |line: &str| !line.trim_end().ends_with('\\');
            // A statement inside a string means that its closing quote is missing.
            if (value.split('\n').rev().skip(1)).any(|line| broken(line) && line.contains(';')) {
                return Err(Stop::Problem("this string has no closing quote".into()));
            }
            self.rest = rest;
            return Ok(value.trim());
        }
        let bytes = self.rest.as_bytes();
        let is_end = |&at: &usize| {
            ends.contains(&bytes[at]) || matches!(bytes[at..], [b'/', b'*' | b'/', ..])
        };
        let end = (0..bytes.len()).find(is_end).unwrap_or(bytes.len());
        if end == 0 {
            return Err(self.unexpected("a value"));
        }
        let (value, rest) = self.rest.split_at(end);
        self.rest = rest;
        Ok(value.trim())
    }

    /// The next character that is not space, a continuation or in a comment.
    fn peek(&mut self) -> Result<Option<char>, Stop> {
        loop {
            // DOS programs end a file with Ctrl-Z, and files joined by `cat` have byte-order marks.
            self.take_until(|c| !c.is_whitespace() && !matches!(c, '\\' | '\u{1a}' | '\u{feff}'));
            if self.rest.starts_with("//") {
                self.take_until(|c| c == '\n' || c == '\r');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let endless =
                    || Stop::Problem("this comment never ends; is the file cut short?".into());
                self.rest = comment.split_once("*/").ok_or_else(endless)?.1;
            } else {
                return Ok(self.rest.chars().next());
            }
        }
    }

    fn expect_more(&mut self) -> Result<char, Stop> {
        self.peek()?.ok_or(Stop::CutShort)
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(stop).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    fn skip_symbol(&mut self) {
        self.rest = &self.rest[1..];
    }

    fn unexpected(&self, wanted: &str) -> Stop {
        let line = self.rest.lines().next().unwrap_or("");
        let found: String = line.trim_end().chars().take(30).collect();
        Stop::Problem(format!("expected {wanted}, found {found:?}"))
    }

    pub(super) fn error(&self, problem: String) -> LibraryError {
        let line = self.line();
        LibraryError::Syntax { line, problem }
    }
}
