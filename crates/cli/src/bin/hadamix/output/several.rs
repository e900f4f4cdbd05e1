//! The outputs of a command that has several, which must not get in each other's way.

use std::fs;
use std::path::{Path, PathBuf};

use super::Output;
use super::place::{folder, names_stdout, regular_file};
use super::refusal::{refuse_inputs, same_file_twice};
use crate::error::Result;
use crate::escape;

/// Opens a command's outputs before its work. [`Output::commit_together`] writes them after it.
pub(crate) struct Outputs {
    force: bool,
    inputs: Vec<PathBuf>,
    /// Each output's option and path, with `-` for standard output.
    opened: Vec<(&'static str, PathBuf)>,
}

impl Outputs {
    /// `force` and `inputs` are as for [`Output::open`].
    pub(crate) fn new(force: bool, inputs: &[&Path]) -> Self {
        Self {
            force,
            inputs: inputs.iter().map(PathBuf::from).collect(),
            opened: Vec::new(),
        }
    }

    /// Opens `path`, or standard output for `-`. `option` is what a message calls this output.
    pub(crate) fn open(&mut self, option: &'static str, path: &Path) -> Result<Output> {
        if let Some((other, _)) = self.opened.iter().find(|(_, other)| collide(path, other)) {
            return Err(
                same_file_twice().hint(format!("give {other} and {option} different names"))
            );
        }
        let inputs: Vec<_> = self.inputs.iter().map(PathBuf::as_path).collect();
        let output = Output::open(Some(path), self.force, &inputs)?;
        self.opened.push((option, path.to_owned()));
        Ok(output)
    }

    /// As [`open`](Self::open), for an option that may have been left out.
    pub(crate) fn open_if_given(
        &mut self,
        option: &'static str,
        path: Option<&Path>,
    ) -> Result<Option<Output>> {
        path.map(|path| self.open(option, path)).transpose()
    }

    /// Protects inputs that came to light only when others were read, such as included files.
    pub(crate) fn add_inputs(&mut self, inputs: &[&Path]) -> Result {
        for (_, path) in &self.opened {
            refuse_inputs(&escape::name(path.display()), regular_file(path), inputs)?;
        }
        self.inputs.extend(inputs.iter().map(PathBuf::from));
        Ok(())
    }
}

fn collide(one: &Path, other: &Path) -> bool {
    if let (Some(one), Some(other)) = (regular_file(one), regular_file(other)) {
        return one == other;
    }
    match (names_stdout(one), names_stdout(other)) {
        (false, false) => {
            let place = resolved(one);
            place == resolved(other) && place != Path::new("/dev/null")
        }
        (one, other) => one == other,
    }
}

/// One spelling for a file that may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_real_folder = || Some(fs::canonicalize(folder(path)).ok()?.join(path.file_name()?));
    (fs::canonicalize(path).ok())
        .or_else(in_real_folder)
        .unwrap_or_else(|| path.to_owned())
}
