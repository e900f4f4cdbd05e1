//! Access control lists on macOS, which grant rights whatever the mode says.
//!
//! No crate creates a file together with its list, so these are the system's own calls.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_void};
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{io, ptr};

use crate::output::refusal::is_not_offered;

// From <sys/fcntl.h> and <sys/acl.h>.
const FILESEC_MODE: c_int = 4;
const FILESEC_ACL: c_int = 5;
const ACL_TYPE_EXTENDED: c_int = 0x100;
const ACL_ENTRY_INHERITED: c_int = 1 << 4;
const ACL_FLAG_NO_INHERIT: c_int = 1 << 17;
const ACL_FIRST_ENTRY: c_int = 0;
const ACL_NEXT_ENTRY: c_int = -1;

type Object = *mut c_void;

unsafe extern "C" {
    fn acl_init(entries: c_int) -> Object;
    fn acl_free(list: Object) -> c_int;
    fn acl_get_fd_np(descriptor: c_int, kind: c_int) -> Object;
    fn acl_set_fd_np(descriptor: c_int, list: Object, kind: c_int) -> c_int;
    fn acl_get_entry(list: Object, which: c_int, entry: *mut Object) -> c_int;
    fn acl_get_flagset_np(list_or_entry: Object, flags: *mut Object) -> c_int;
    fn acl_get_flag_np(flags: Object, flag: c_int) -> c_int;
    fn acl_add_flag_np(flags: Object, flag: c_int) -> c_int;
    fn filesec_init() -> Object;
    fn filesec_free(security: Object);
    fn filesec_set_property(security: Object, property: c_int, value: *const c_void) -> c_int;
    fn openx_np(path: *const c_char, flags: c_int, security: Object) -> c_int;
}

/// An object of the system's, and the function that frees it.
struct Owned(Object, fn(Object));

impl Owned {
    fn new(object: Object, free: fn(Object)) -> io::Result<Self> {
        if object.is_null() {
            return Err(io::Error::last_os_error());
        }
        Ok(Self(object, free))
    }

    /// # Safety
    ///
    /// `list` is null, or a list that nothing else frees.
    unsafe fn list(list: Object) -> io::Result<Self> {
        // SAFETY: `drop` frees it, once.
        Self::new(list, |list| _ = unsafe { acl_free(list) })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        self.1(self.0);
    }
}

fn checked(result: c_int) -> io::Result<c_int> {
    match result {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(result),
    }
}

/// A new file with `mode`, and with an empty list that inherits nothing from its folder.
pub(super) fn create_without_list(path: &Path, mode: libc::mode_t) -> io::Result<File> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: each object is checked before it is used, and outlives its uses. The two properties
    // are a `mode_t` and an `acl_t`, which are copied. The descriptor is new.
    unsafe {
        let list = Owned::list(acl_init(0))?;
        let mut flags = ptr::null_mut();
        checked(acl_get_flagset_np(list.0, &mut flags))?;
        checked(acl_add_flag_np(flags, ACL_FLAG_NO_INHERIT))?;
        let security = Owned::new(filesec_init(), |security| filesec_free(security))?;
        let set = |property, value| checked(filesec_set_property(security.0, property, value));
        set(FILESEC_MODE, (&raw const mode).cast())?;
        set(FILESEC_ACL, (&raw const list.0).cast())?;
        let how = libc::O_WRONLY | libc::O_CREAT | libc::O_EXCL | libc::O_CLOEXEC;
        let descriptor = checked(openx_np(path.as_ptr(), how, security.0))?;
        Ok(File::from_raw_fd(descriptor))
    }
}

pub(super) fn copy(old: &Path, new: &File) -> io::Result<()> {
    let old = File::open(old)?;
    let (from, to) = (old.as_raw_fd(), new.as_raw_fd());
    // SAFETY: both descriptors are open, the list is new, and `fcopyfile` needs no state.
    let copied = unsafe {
        match Owned::list(acl_get_fd_np(from, ACL_TYPE_EXTENDED)) {
            // `fcopyfile` leaves out inherited entries, and one of them may deny access.
            Ok(list) if has_inherited_entry(&list) => acl_set_fd_np(to, list.0, ACL_TYPE_EXTENDED),
            _ => libc::fcopyfile(from, to, ptr::null_mut(), libc::COPYFILE_ACL),
        }
    };
    match checked(copied) {
        Err(error) if !is_not_offered(&error) => Err(error),
        _ => Ok(()),
    }
}

fn has_inherited_entry(list: &Owned) -> bool {
    let (mut which, mut entry, mut flags) = (ACL_FIRST_ENTRY, ptr::null_mut(), ptr::null_mut());
    // SAFETY: `entry` and `flags` point into the list, and are used only after they were filled in.
    unsafe {
        while acl_get_entry(list.0, which, &mut entry) == 0 {
            if acl_get_flagset_np(entry, &mut flags) == 0
                && acl_get_flag_np(flags, ACL_ENTRY_INHERITED) == 1
            {
                return true;
            }
            which = ACL_NEXT_ENTRY;
        }
    }
    false
}

/// On macOS an access control list does not change what the mode's bits mean.
pub(super) fn limit_the_mode(_path: &Path) -> bool {
    false
}
