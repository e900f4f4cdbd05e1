//! Typed access to a group of the syntax tree, with errors that name their place.

use super::scanner::Scanner;
use super::tree::{Tree, text_of};
use crate::cells::library::LibraryError;

/// No quantity in a library comes near this, and products of a few stay finite.
const LARGEST_NUMBER: f64 = 1e12;
/// The most numbers in one attribute. Tables have some fifty.
const MAX_NUMBERS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    tree: &'a Tree,
    node: u32,
    /// The group with which an error's place begins: the cell, if this is inside one.
    outermost: u32,
}

impl<'a> Group<'a> {
    pub(super) fn file(tree: &'a Tree) -> Self {
        Self {
            tree,
            node: 0,
            outermost: 0,
        }
    }

    pub(super) fn name(&self) -> String {
        text_of(self.tree.statement(self.node as usize))
    }

    /// The names in a heading such as `ff (IQ, IQN)`.
    pub(super) fn names(&self) -> Vec<String> {
        self.name()
            .split(',')
            .map(|name| name.trim().into())
            .collect()
    }

    /// The statements within it, at any depth.
    pub(super) fn size(&self) -> usize {
        self.tree.end(self.node as usize) - self.node as usize
    }

    fn children(self, wanted: &str, groups: bool) -> impl Iterator<Item = usize> {
        let tree = self.tree;
        let children = tree.children(self.node as usize);
        children
            .filter(move |&child| tree.is_group(child) == groups && tree.is_called(child, wanted))
    }

    pub(super) fn groups(self, wanted: &str) -> impl Iterator<Item = Group<'a>> {
        let starts_place = self.node == 0 || self.tree.is_called(self.node as usize, "library");
        self.children(wanted, true).map(move |child| Group {
            tree: self.tree,
            node: child as u32,
            outermost: if starts_place {
                child as u32
            } else {
                self.outermost
            },
        })
    }

    pub(super) fn group(&self, kind: &str) -> Option<Group<'a>> {
        self.groups(kind).next()
    }

    pub(super) fn is(&self, kind: &str) -> bool {
        self.tree.is_called(self.node as usize, kind)
    }

    /// The group of one of these `kinds` that has this `name`.
    pub(super) fn named(&self, name: &str, kinds: &[&str]) -> Option<Group<'a>> {
        let mut groups = kinds.iter().flat_map(|kind| self.groups(kind));
        groups.find(|group| group.name() == name)
    }

    /// The group that `attribute` names, if that is given and not empty.
    pub(super) fn referred(
        &self,
        attribute: &str,
        kinds: &[&str],
    ) -> Result<Option<Group<'a>>, LibraryError> {
        let Some(name) = self.text(attribute).filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        if self.texts(attribute).any(|other| other != name) {
            return Err(self.given_twice(attribute));
        }
        let undefined = || self.invalid(format!("its {attribute} {name:?} is not defined"));
        self.named(&name, kinds).ok_or_else(undefined).map(Some)
    }

    /// Each attribute called `wanted`.
    pub(super) fn attributes(self, wanted: &str) -> impl Iterator<Item = Scanner<'a>> {
        self.children(wanted, false)
            .map(move |child| self.tree.statement(child))
    }

    /// An attribute's values, joined by commas.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.attributes(name).next().map(text_of)
    }

    /// The [`text`](Self::text) of each attribute that has this name.
    pub(super) fn texts(self, name: &str) -> impl Iterator<Item = String> {
        self.attributes(name).map(text_of)
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        (self.texts(name)).any(|text| text.eq_ignore_ascii_case("true"))
    }

    pub(super) fn number(&self, name: &str) -> Result<Option<f64>, LibraryError> {
        match self.numbers(name)?.as_deref() {
            None => Ok(None),
            Some(&[number]) => Ok(Some(number)),
            Some(_) => Err(self.invalid(format!("{name} must be one number"))),
        }
    }

    /// A number that cannot be negative.
    pub(super) fn quantity(&self, name: &str) -> Result<Option<f64>, LibraryError> {
        match self.number(name)? {
            Some(number) if number < 0.0 => Err(self.invalid(format!("{name} is negative"))),
            number => Ok(number),
        }
    }

    /// A [`quantity`](Self::quantity), multiplied by `unit`.
    pub(super) fn amount(&self, name: &str, unit: f64) -> Result<Option<f32>, LibraryError> {
        Ok(self.quantity(name)?.map(|number| (number * unit) as f32))
    }

    pub(super) fn numbers(&self, name: &str) -> Result<Option<Vec<f64>>, LibraryError> {
        let mut all = self.attributes(name).map(|each| self.numbers_in(each));
        let first = all.next().transpose()?;
        for again in all {
            if Some(again?) != first {
                return Err(self.given_twice(name));
            }
        }
        Ok(first)
    }

    /// Tools differ in which of the two they take.
    pub(super) fn given_twice(&self, name: &str) -> LibraryError {
        self.invalid(format!("{name} is given twice, with different values"))
    }

    pub(super) fn numbers_in(&self, mut attribute: Scanner<'_>) -> Result<Vec<f64>, LibraryError> {
        let name = attribute.name();
        let (mut numbers, mut problem) = (Vec::new(), None);
        // The attribute has been scanned once, so this cannot fail.
        let _ = attribute.values(&mut |value| {
            let words = value.split([',', ' ', '\t', '"', '\\', '\r', '\n']);
            for word in words.filter(|word| !word.is_empty()) {
                problem = match word.parse::<f64>() {
                    _ if problem.is_some() => break,
                    _ if numbers.len() == MAX_NUMBERS => {
                        Some(format!("{name} has more than {MAX_NUMBERS} numbers"))
                    }
                    Ok(number) if number.abs() <= LARGEST_NUMBER => {
                        numbers.push(number);
                        continue;
                    }
                    Ok(number) => Some(format!("{number:e} in {name} is out of range")),
                    Err(_) => Some(format!(
                        "{:?} in {name} is not a number",
                        format!("{word:.60}")
                    )),
                };
            }
        });
        problem.map_or(Ok(numbers), |problem| Err(self.invalid(problem)))
    }

    pub(super) fn invalid(&self, problem: impl Into<String>) -> LibraryError {
        let (tree, target) = (self.tree, self.node as usize);
        let inner = |&node: &usize| {
            let mut children = tree.children(node).take_while(|&child| child <= target);
            children.find(|&child| tree.end(child) > target)
        };
        let heading = |node| {
            let statement = tree.statement(node);
            format!("{} {}", statement.name(), text_of(statement))
                .trim_end()
                .to_owned()
        };
        let path = std::iter::successors(Some(self.outermost as usize), inner);
        let place = match target {
            0 => "the file".into(),
            _ => path.map(heading).collect::<Vec<_>>().join(", "),
        };
        let problem = problem.into();
        LibraryError::Invalid { place, problem }
    }
}
