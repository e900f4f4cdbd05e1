//! The files that commands read.

use std::fs::File;
use std::io;
use std::path::Path;

use hadamix::text;

use crate::error::{About, Result};

/// Reads a text file of at most `limit` bytes, in any common encoding. `-` is standard input.
pub(crate) fn read_text(path: &Path, limit: usize) -> Result<String> {
    let input = Input::open(Some(path))?;
    text::read_bytes(&input.file, limit)
        .and_then(|bytes| text::decode(&bytes))
        .about(&input.name)
}

/// An open file or standard input, unbuffered.
pub(crate) struct Input {
    pub(crate) file: File,
    pub(crate) name: String,
}

impl Input {
    /// Opens `path`, or standard input for `-` or no path.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self> {
        let (file, name) = match path.filter(|path| !names_stdin(path)) {
            Some(path) => (File::open(path), path.display().to_string()),
            None => (duplicate(io::stdin()), "standard input".to_owned()),
        };
        Ok(Self {
            file: file.about(&name)?,
            name,
        })
    }
}

pub(crate) fn names_stdin(path: &Path) -> bool {
    ["-", "/dev/stdin", "/dev/fd/0"]
        .iter()
        .any(|name| path == Path::new(name))
}

/// A standard stream as a file, which avoids the standard library's line buffer.
#[cfg(unix)]
pub(crate) fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub(crate) fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
