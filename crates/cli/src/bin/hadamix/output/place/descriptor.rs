//! Names such as /dev/fd/3 and /dev/stderr, which stand for a stream that is already open.
//!
//! Such a name may lead to a regular file, but the shell has opened that file and may be appending
//! to it. So it is written as a stream, and never replaced.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::folder;

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) enum Descriptor {
    Own(i32),
    /// Another process's, such as the shell's /proc/$$/fd/3.
    Foreign(PathBuf),
}

impl Descriptor {
    /// The descriptor that `path` names, directly or through symbolic links.
    pub(super) fn named(path: &Path) -> Option<Self> {
        let follow = |path: &PathBuf| Some(folder(path).join(fs::read_link(path).ok()?));
        std::iter::successors(Some(path.to_owned()), follow)
            .take(MOST_LINKS)
            .find_map(Self::named_directly)
    }

    fn named_directly(path: PathBuf) -> Option<Self> {
        let number = path.file_name()?.to_str()?.parse().ok()?;
        // Without /proc the folders lead nowhere, and their names must do.
        let real = |folder: &Path| fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        let folder = real(folder(&path));
        let own = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"];
        if own.iter().any(|name| real(Path::new(name)) == folder) {
            return Some(Self::Own(number));
        }
        (folder.starts_with("/proc") && folder.ends_with("fd")).then_some(Self::Foreign(path))
    }

    pub(super) fn open(self) -> io::Result<File> {
        match self {
            Self::Own(number) => crate::unix::inherited_output(number),
            Self::Foreign(path) => File::options().append(true).open(path),
        }
    }
}
