//! What the tests of several crates share.
//!
//! The functions at this level find the outside files and programs that some tests need. A test that
//! lacks one says so and passes, unless `HADAMIX_NO_SKIP=1` makes that a failure.
#![forbid(unsafe_code)]

pub mod ciphers;
pub mod modules;
mod responses;

use std::io::Write;
use std::path::{Path, PathBuf};

/// The file or folder `relative` under `$HADAMIX_SHARED`, or `None` after reporting a skip.
pub fn shared_path(relative: &str) -> Option<PathBuf> {
    let path = std::env::var_os("HADAMIX_SHARED")
        .map(|folder| Path::new(&folder).join(relative))
        .filter(|path| path.exists());
    if path.is_none() {
        skip(&format!("needs {relative} under $HADAMIX_SHARED"));
    }
    path
}

/// Whether the program `name` is on `PATH`. Reports a skip if it is not.
pub fn has_program(name: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).any(|folder| folder.join(name).is_file());
    if !found {
        skip(&format!("needs the program {name}"));
    }
    found
}

fn skip(reason: &str) {
    let forbidden = std::env::var_os("HADAMIX_NO_SKIP").is_some_and(|value| value == "1");
    assert!(!forbidden, "the test {reason}, and HADAMIX_NO_SKIP is set");
    note_skip(reason);
}

/// Reports a skip for want of something that cannot be installed, such as root's rights. It is
/// never a failure.
pub fn note_skip(reason: &str) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // The test harness captures `eprintln!` but not this.
    let _ = writeln!(std::io::stderr(), "skipped: {test} {reason}");
}
