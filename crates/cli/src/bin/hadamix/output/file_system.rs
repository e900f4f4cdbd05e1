//! Syncing and renaming, each in the safest way that the file system allows.
//!
//! Network shares, FAT and FUSE may lack syncs, hard links, and renames that spare an existing file.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{Builder, TempPath};

use super::place::folder;
use super::refusal::is_not_offered;

pub(super) fn hidden_name() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".hadamix-").suffix(".tmp");
    builder
}

/// A sync that fails is an error, since data was lost. One that is not offered is none.
pub(super) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // There `sync_all` is F_FULLFSYNC, which fewer file systems offer than `fsync`.
    #[cfg(target_vendor = "apple")]
    let synced = match synced {
        Err(error) if is_not_offered(&error) => rustix::fs::fsync(file).map_err(io::Error::from),
        other => other,
    };
    match synced {
        Err(error) if is_not_offered(&error) => Ok(()),
        other => other,
    }
}

/// Fails with `AlreadyExists` rather than replace a file.
pub(super) fn rename_to_new(temporary: TempPath, target: &Path) -> io::Result<()> {
    let temporary = match temporary.persist_noclobber(target) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => failure.path,
        done => return Ok(done?),
    };
    if fs::hard_link(&temporary, target).is_ok() {
        return Ok(());
    }
    // An empty file claims the name, so the plain rename replaces nobody else's.
    File::create_new(target)?;
    temporary.persist(target).map_err(|failure| {
        let _ = fs::remove_file(target);
        failure.error
    })
}

/// Replaces any file at `target`. With `keep`, and on Windows, that file gets a hidden name, which
/// `old` then holds even after an error.
pub(super) fn rename_over(
    temporary: TempPath,
    target: &Path,
    keep: bool,
    old: &mut Option<TempPath>,
) -> io::Result<()> {
    #[cfg(windows)]
    if target.is_file() {
        let aside = unused_name(folder(target))?;
        let replaced = super::access::replace_file(target, &temporary, &aside);
        if replaced.is_ok() || aside.exists() {
            *old = Some(aside);
            return replaced;
        }
    }
    if keep && target.is_file() {
        let aside = unused_name(folder(target))?;
        // With a link, `target` never stops naming a file.
        fs::hard_link(target, &aside).or_else(|_| fs::rename(target, &aside))?;
        *old = Some(aside);
    }
    Ok(temporary.persist(target)?)
}

fn unused_name(folder: &Path) -> io::Result<TempPath> {
    let check = |name: &Path| match name.symlink_metadata() {
        Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
        Err(_) => Ok(()),
    };
    Ok(hidden_name().make_in(folder, check)?.into_temp_path())
}
