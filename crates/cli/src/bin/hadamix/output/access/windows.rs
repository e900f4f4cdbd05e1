//! Access control lists on Windows.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fs::{self, File};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{
    ERROR_INVALID_OWNER, GENERIC_WRITE, INVALID_HANDLE_VALUE, LocalFree,
};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetFileSecurityW, GetTokenInformation, SECURITY_ATTRIBUTES,
    SetFileSecurityW, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_GENERIC_READ, FILE_SHARE_DELETE,
    GetVolumeInformationByHandleW, REPLACEFILE_IGNORE_MERGE_ERRORS, ReplaceFileW,
};
use windows_sys::Win32::System::SystemServices::FILE_PERSISTENT_ACLS;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::Access;
use crate::output::place::folder;
use crate::output::refusal::is_not_offered;

/// Room for any token's user or file's list, which has at most 64 KiB, aligned for their pointers.
const BUFFER_WORDS: usize = 16 << 10;
const BUFFER_BYTES: u32 = 8 * BUFFER_WORDS as u32;

/// Memory that the system has allocated for a result.
struct Local(*mut c_void);

impl Drop for Local {
    fn drop(&mut self) {
        // SAFETY: the pointer is null, or came from a call that asks for this one.
        unsafe { LocalFree(self.0) };
    }
}

fn checked(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// `path` as the system takes it. The canonical form of its folder lifts the limit on its length.
fn wide(path: &Path) -> Vec<u16> {
    let long = || Some(fs::canonicalize(folder(path)).ok()?.join(path.file_name()?));
    let path = long().unwrap_or_else(|| path.to_owned());
    path.as_os_str().encode_wide().chain([0]).collect()
}

/// The user's identifier, such as S-1-5-21-…. By default, a file's owner can be all the administrators.
fn user() -> io::Result<String> {
    let mut buffer = vec![0u64; BUFFER_WORDS];
    let (mut token, mut length, mut text) = (null_mut(), 0, Local(null_mut()));
    // SAFETY: each result is used only after its call has succeeded. The buffer has the stated size,
    // and then starts with a `TOKEN_USER`. The text ends in a zero.
    unsafe {
        checked(OpenProcessToken(
            GetCurrentProcess(),
            TOKEN_QUERY,
            &mut token,
        ))?;
        let _closed_on_return = OwnedHandle::from_raw_handle(token);
        let start = buffer.as_mut_ptr().cast();
        checked(GetTokenInformation(
            token,
            TokenUser,
            start,
            BUFFER_BYTES,
            &mut length,
        ))?;
        let identifier = (*start.cast::<TOKEN_USER>()).User.Sid;
        checked(ConvertSidToStringSidW(identifier, (&raw mut text.0).cast()))?;
        let units = (0..).map(|index| *text.0.cast::<u16>().add(index));
        let units: Vec<_> = units.take_while(|&unit| unit != 0).collect();
        Ok(String::from_utf16_lossy(&units))
    }
}

pub(in crate::output) fn create_private(path: &Path) -> io::Result<File> {
    // The user is the Owner. The list is Protected from inheritance, and Allows File All access.
    let user = user()?;
    let created = match create_with(path, &format!("O:{user}D:P(A;;FA;;;{user})")) {
        // A network share may know the user under another identifier. OW stands for the owner.
        Err(error) if error.raw_os_error() == Some(ERROR_INVALID_OWNER as i32) => {
            create_with(path, "D:P(A;;FA;;;OW)")
        }
        created => created,
    };
    match created {
        Err(error) if is_not_offered(&error) => File::create_new(path),
        created => created,
    }
}

/// `rights` are in the Security Descriptor Definition Language.
fn create_with(path: &Path, rights: &str) -> io::Result<File> {
    let rights: Vec<_> = rights.encode_utf16().chain([0]).collect();
    let (name, mut descriptor) = (wide(path), Local(null_mut()));
    // SAFETY: both texts end in a zero, the descriptor outlives its use, and the handle is new.
    unsafe {
        checked(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rights.as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor.0,
            null_mut(),
        ))?;
        let security = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor.0,
            bInheritHandle: 0,
        };
        let handle = CreateFileW(
            name.as_ptr(),
            FILE_GENERIC_READ | GENERIC_WRITE,
            // Ctrl-C removes the file while it is open.
            FILE_SHARE_DELETE,
            &security,
            CREATE_NEW,
            FILE_ATTRIBUTE_NORMAL,
            null_mut(),
        );
        checked((handle != INVALID_HANDLE_VALUE).into())?;
        Ok(File::from_raw_handle(handle))
    }
}

pub(in crate::output) fn is_private(file: &File) -> bool {
    volume_has_lists(file)
}

fn volume_has_lists(file: &File) -> bool {
    let (handle, mut features) = (file.as_raw_handle(), 0);
    // SAFETY: the handle is open, and every result but the features is declined with a null.
    let answered = unsafe {
        let (no_text, no_number) = (null_mut(), null_mut());
        GetVolumeInformationByHandleW(
            handle,
            no_text,
            0,
            no_number,
            no_number,
            &mut features,
            no_text,
            0,
        )
    };
    answered != 0 && features & FILE_PERSISTENT_ACLS != 0
}

pub(in crate::output) fn check_replaceable(old: &Path, _new: &File) -> io::Result<()> {
    if fs::metadata(old)?.permissions().readonly() {
        let problem = "the file is read-only";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, problem));
    }
    Ok(())
}

/// [`replace_file`] keeps the list too, but not every file system offers it.
pub(in crate::output) fn copy(old: &Path, new: &File, new_name: &Path) -> io::Result<Access> {
    let (old, new_name) = (wide(old), wide(new_name));
    let mut buffer = vec![0u64; BUFFER_WORDS];
    let (descriptor, part) = (buffer.as_mut_ptr().cast(), DACL_SECURITY_INFORMATION);
    // SAFETY: both names end in a zero. The buffer has the stated size, and is read once it is filled.
    let is_copied = unsafe {
        GetFileSecurityW(old.as_ptr(), part, descriptor, BUFFER_BYTES, &mut 0) != 0
            && SetFileSecurityW(new_name.as_ptr(), part, descriptor) != 0
    };
    Ok(match is_copied || !volume_has_lists(new) {
        true => Access::AsWanted,
        false => Access::Narrowed,
    })
}

/// Gives `new` the name of `old`, with its list, attributes and encryption. `old` becomes `aside`,
/// which may also have happened after an error.
pub(in crate::output) fn replace_file(old: &Path, new: &Path, aside: &Path) -> io::Result<()> {
    let names = [old, new, aside].map(wide);
    let [old, new, aside] = names.each_ref().map(|name| name.as_ptr());
    // SAFETY: the names end in a zero, and the last two arguments must be null.
    checked(unsafe {
        ReplaceFileW(
            old,
            new,
            aside,
            REPLACEFILE_IGNORE_MERGE_ERRORS,
            null(),
            null(),
        )
    })
}
