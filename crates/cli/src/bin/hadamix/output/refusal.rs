//! The outputs that the program refuses, and the calls that a file system refuses.

use std::io;
use std::path::Path;

use same_file::Handle;

use super::place::is_regular;
use crate::error::{Error, Result};
use crate::escape;
use crate::input::names_stdin;

pub(super) fn already_exists(name: &str) -> Error {
    Error::failed(format!("{name} already exists"))
        .hint("pass --force to replace it, or choose another name")
}

pub(super) fn same_file_twice() -> Error {
    Error::usage("two outputs would go to the same file")
}

/// Whatever the command printed would go to the replaced file, and be lost with it.
pub(super) fn refuse_standard_output(name: &str, path: &Path) -> Result {
    match (Handle::from_path(path), Handle::stdout()) {
        (Ok(file), Ok(stdout)) if file == stdout => Err(Error::usage(format!(
            "standard output already goes to {name}"
        ))
        .hint("give each output a file of its own")),
        _ => Ok(()),
    }
}

pub(super) fn refuse_inputs(name: &str, output: Option<Handle>, inputs: &[&Path]) -> Result {
    let Some(output) = output.filter(is_regular) else {
        return Ok(());
    };
    for input in inputs {
        let (handle, input_name) = match input {
            _ if names_stdin(input) => (Handle::stdin(), "standard input".to_owned()),
            // Opening a FIFO a second time would block or steal its data.
            _ if !input.is_file() => continue,
            _ => (Handle::from_path(input), escape::name(input.display())),
        };
        if handle.is_ok_and(|handle| handle == output) {
            return Err(Error::usage(format!(
                "the output ({name}) is the same file as an input ({input_name})"
            ))
            .hint("write to another file, and rename it afterwards"));
        }
    }
    Ok(())
}

/// Whether `error` says that the file system has no such call, and not that the call went wrong.
pub(super) fn is_not_offered(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = [libc::ENOTSUP, libc::ENOTTY, libc::EPERM];
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(windows)]
    let codes = [1, 50];
    matches!(
        error.kind(),
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
    ) || error
        .raw_os_error()
        .is_some_and(|code| codes.contains(&code))
}
