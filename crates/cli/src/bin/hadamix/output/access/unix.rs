//! Modes, owners and groups.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use super::Access;
#[cfg(target_os = "linux")]
use super::linux as lists;
#[cfg(target_os = "macos")]
use super::macos as lists;
use crate::output::place::folder;

const OTHER_USERS: u32 = 0o077;
const STICKY: u32 = 0o1000;

pub(in crate::output) fn create_private(path: &Path) -> io::Result<File> {
    #[cfg(target_os = "macos")]
    match lists::create_without_list(path, 0o600) {
        Err(error) if crate::output::refusal::is_not_offered(&error) => {}
        created => return created,
    }
    let mut options = File::options();
    let file = options
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path)?;
    // Some network shares give every new file one mode, but let it be changed.
    if !is_private(&file) {
        let _ = file.set_permissions(Permissions::from_mode(0o600));
    }
    Ok(file)
}

pub(in crate::output) fn is_private(file: &File) -> bool {
    file.metadata()
        .is_ok_and(|file| file.mode() & OTHER_USERS == 0)
}

pub(in crate::output) fn check_replaceable(old: &Path, new: &File) -> io::Result<()> {
    let refusal = |problem| Err(io::Error::new(io::ErrorKind::PermissionDenied, problem));
    let (user, folder) = (new.metadata()?.uid(), fs::metadata(folder(old))?);
    let may_remove = [0, folder.uid(), fs::metadata(old)?.uid()];
    if folder.mode() & STICKY != 0 && !may_remove.contains(&user) {
        return refusal("in this folder only a file's owner may replace it");
    }
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes as Is, StatxFlags, statx};
        let fixed = Is::IMMUTABLE | Is::APPEND | Is::MOUNT_ROOT;
        let status = statx(CWD, old, AtFlags::empty(), StatxFlags::empty());
        if status.is_ok_and(|status| status.stx_attributes.intersects(fixed)) {
            return refusal("the file is immutable, append-only or a mount point");
        }
    }
    Ok(())
}

/// The set-user-ID and set-group-ID bits are dropped, as they are when a file is written in place.
pub(in crate::output) fn copy(old: &Path, new: &File, _new_name: &Path) -> io::Result<Access> {
    let before = fs::metadata(old)?;
    let old_mode = before.mode() & 0o777;
    // Only a member of the group may do this, and FAT has neither owners nor permissions.
    let _ = fchown(new, None, Some(before.gid()));
    let same_group = new.metadata()?.gid() == before.gid();
    // With an access control list, the mode's group bits are only a ceiling for the list's entries.
    // They mean something else without that list, with another, or with another group.
    let mode = if same_group && lists::copy(old, new).is_ok() {
        old_mode
    } else if !same_group && !lists::limit_the_mode(old) && lists::copy(old, new).is_ok() {
        for_any_group(old_mode)
    } else {
        old_mode & !OTHER_USERS
    };
    let new_mode = || new.metadata().map(|metadata| metadata.mode() & 0o777);
    // Setting a list has set the mode too, and on NFS setting the mode again would edit the list.
    if new_mode()? != mode {
        let _ = new.set_permissions(Permissions::from_mode(mode));
    }
    // A file system that gives all its files one mode and group makes the new one as the old was.
    let widest = if same_group { old_mode } else { mode };
    let new_mode = new_mode()?;
    if new_mode & !widest & OTHER_USERS != 0 {
        return Err(io::Error::other(
            "the new file cannot be made as private as the old one",
        ));
    }
    // Only root may give a file away.
    let _ = fchown(new, Some(before.uid()), None);
    Ok(match old_mode & !new_mode {
        0 => Access::AsWanted,
        _ => Access::Narrowed,
    })
}

/// A change of group moves users between "group" and "others", so each gets what both had.
fn for_any_group(mode: u32) -> u32 {
    let common = (mode >> 3) & mode & 0o7;
    (mode & 0o700) | (common << 3) | common
}

/// The lists of other systems are not read.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod lists {
    use super::{File, Path, io};

    pub(super) fn copy(_old: &Path, _new: &File) -> io::Result<()> {
        Ok(())
    }

    pub(super) fn limit_the_mode(_path: &Path) -> bool {
        false
    }
}
