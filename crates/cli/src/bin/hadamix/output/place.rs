//! Where a path leads: to a folder, a stream, a disk or a regular file.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use same_file::Handle;

#[cfg(unix)]
use descriptor::Descriptor;

#[cfg(unix)]
mod descriptor;

pub(super) fn names_stdout(path: &Path) -> bool {
    #[cfg(unix)]
    if let Some(Descriptor::Own(1)) = Descriptor::named(path) {
        return true;
    }
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// The stream, if `path` names one that is already open.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(super) fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    #[cfg(unix)]
    return Descriptor::named(path).map(Descriptor::open);
    #[cfg(not(unix))]
    None
}

pub(super) fn folder(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Unlike other devices, a disk has contents to lose.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(super) fn is_disk(metadata: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type());
    #[cfg(not(unix))]
    false
}

/// The identity of the regular file that the output `path` leads to, if there is one.
pub(super) fn regular_file(path: &Path) -> Option<Handle> {
    if names_stdout(path) {
        return Handle::stdout().ok().filter(is_regular);
    }
    // Opening a FIFO would block.
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub(super) fn is_regular(handle: &Handle) -> bool {
    (handle.as_file().metadata()).is_ok_and(|metadata| metadata.is_file())
}
