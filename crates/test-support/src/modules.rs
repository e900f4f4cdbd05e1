//! Checks on which modules of a crate use which.
//!
//! They read the paths that start with `crate::` or `super::` from source that rustfmt has laid out,
//! and follow re-exports to the module that defines each item. A module called `tests` may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The names that lead from the crate's root to a module or an item.
type ItemPath = Vec<String>;

/// Panics unless each top-level module uses only those before it in `layers`.
///
/// `root` is the crate's lib.rs or main.rs.
#[track_caller]
pub fn assert_layers(root: impl AsRef<Path>, layers: &[&str]) {
    let modules = Modules::read(root.as_ref());
    let level = |module: &ItemPath| {
        let name = module.first()?;
        let level = layers.iter().position(|layer| layer == name);
        Some(level.unwrap_or_else(|| panic!("add the module {name} to the layers")))
    };
    // The root stands above them all.
    let level = |module| level(module).unwrap_or(layers.len());
    modules.0.keys().for_each(|module| _ = level(module));
    for (user, used) in &modules.uses() {
        assert!(
            level(used) <= level(user),
            "{} uses {}",
            shown(user),
            shown(used)
        );
    }
}

/// Panics if modules with the same parent use each other in a circle, at any depth, or if a module
/// uses an item that the crate's root defines. A module may use the items of its other ancestors.
///
/// `root` is the crate's lib.rs or main.rs.
#[track_caller]
pub fn assert_no_circles(root: impl AsRef<Path>) {
    let uses = Modules::read(root.as_ref()).uses();
    // Each use between two files counts as one between the ancestors of theirs that are siblings.
    let mut links = BTreeMap::new();
    for (user, used) in &uses {
        let example = format!("{} uses {}", shown(user), shown(used));
        assert!(user.is_empty() || !used.is_empty(), "{example}");
        if let Some(fork) = user.iter().zip(used).position(|(a, b)| a != b) {
            links.insert((&user[..=fork], &used[..=fork]), example);
        }
    }
    // A link is on no circle if nothing leads to its start, or nothing leads on from its end.
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = links.keys().copied().unzip();
        let before = links.len();
        links.retain(|(start, end), _| ends.contains(start) && starts.contains(end));
        if links.len() == before {
            break;
        }
    }
    let circles: Vec<_> = links.into_values().collect();
    assert!(circles.is_empty(), "modules in a circle: {circles:#?}");
}

fn shown(module: &ItemPath) -> String {
    module
        .iter()
        .fold("crate".to_owned(), |path, name| format!("{path}::{name}"))
}

/// Each module that has a file, with the paths that the file names, all starting from the root.
struct Modules(BTreeMap<ItemPath, Vec<ItemPath>>);

impl Modules {
    fn read(root: &Path) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add(Vec::new(), root, root.parent().unwrap());
        modules
    }

    fn add(&mut self, module: ItemPath, file: &Path, folder: &Path) {
        let mut paths = Vec::new();
        let (mut own_code, mut inline) = (String::new(), None);
        let mut children = Vec::new();
        let source = fs::read_to_string(file).unwrap();
        for line in source.lines().map(|line| line.split("//").next().unwrap()) {
            let declared = line
                .split_once("mod ")
                .filter(|(before, _)| before.is_empty() || before.starts_with("pub"));
            match (declared.map(|(_, rest)| rest), &mut inline) {
                (Some(name), None) if name.ends_with(';') => {
                    children.push(name.trim_end_matches(';'))
                }
                (Some(name), None) if name.ends_with(" {") => {
                    inline = Some((joined(&module, name.trim_end_matches(" {")), String::new()));
                }
                (_, Some((name, code))) if line == "}" => {
                    if !name.ends_with(&["tests".to_owned()]) {
                        paths.extend(paths_in(code, name, &[]));
                    }
                    inline = None;
                }
                (_, Some((_, code))) => code.extend([line, "\n"]),
                (_, None) => own_code.extend([line, "\n"]),
            }
        }
        paths.extend(paths_in(&own_code, &module, &children));
        for child in children.into_iter().filter(|&child| child != "tests") {
            let folder = folder.join(child);
            let files = [folder.with_extension("rs"), folder.join("mod.rs")];
            let file = files.iter().find(|file| file.exists()).expect(child);
            self.add(joined(&module, child), file, &folder);
        }
        self.0.insert(module, paths);
    }

    /// Each module, paired with each module that it uses.
    fn uses(&self) -> BTreeSet<(ItemPath, ItemPath)> {
        let mut uses = BTreeSet::new();
        for (module, paths) in &self.0 {
            uses.extend(
                paths
                    .iter()
                    .map(|path| (module.clone(), self.definer(path))),
            );
        }
        uses
    }

    /// The module that defines the item at `path`.
    fn definer(&self, path: &[String]) -> ItemPath {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth]));
        let (module, item) = path.split_at(depth.unwrap());
        let is_from_child = |source: &&ItemPath| {
            let child = source.get(..=module.len());
            child.is_some_and(|child| child.starts_with(module) && self.0.contains_key(child))
        };
        let mut sources = self.0[module].iter().filter(is_from_child);
        match sources.find(|source| source.last() == item.first()) {
            Some(source) => self.definer(source),
            None => module.to_vec(),
        }
    }
}

fn joined(path: &[String], name: &str) -> ItemPath {
    [path, &[name.to_owned()]].concat()
}

/// The paths in `code` that lead into the crate. The code stands in `module`, which has `children`.
fn paths_in(code: &str, module: &[String], children: &[&str]) -> Vec<ItemPath> {
    let spaced = ["::", "{", "}", ","]
        .iter()
        .fold(code.to_owned(), |code, mark| {
            code.replace(mark, &format!(" {mark} "))
        });
    let ends_token = |c: char| !c.is_alphanumeric() && !"_:{},*".contains(c);
    let tokens: Vec<_> = spaced
        .split(ends_token)
        .filter(|token| !token.is_empty())
        .collect();
    let (mut paths, mut rest) = (Vec::new(), &tokens[..]);
    while let [first, after @ ..] = rest {
        let is_inward = ["crate", "super", "self"].contains(first) || children.contains(first);
        rest = match after {
            ["::", ..] if is_inward => expand(rest, module.to_vec(), &mut paths),
            [_, after @ ..] if *first == "::" => after,
            _ => after,
        };
    }
    paths
}

/// Adds every path of the tree, such as `a::{b, c::d}`, with which `tokens` start. Returns the tokens
/// after it.
fn expand<'a>(
    tokens: &'a [&'a str],
    mut path: ItemPath,
    paths: &mut Vec<ItemPath>,
) -> &'a [&'a str] {
    let [first, rest @ ..] = tokens else {
        return tokens;
    };
    match *first {
        "{" => {
            let mut rest = rest;
            loop {
                rest = match rest {
                    ["}", after @ ..] => return after,
                    [",", after @ ..] | ["as", _, after @ ..] => after,
                    [] => return rest,
                    _ => expand(rest, path.clone(), paths),
                };
            }
        }
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" | "*" => {}
        name => path.push(name.to_owned()),
    }
    match rest {
        ["::", after @ ..] => expand(after, path, paths),
        _ => {
            paths.push(path);
            rest
        }
    }
}
