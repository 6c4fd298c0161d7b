//! The file that a command writes, and the checks against overwriting it.

use std::io;
use std::path::Path;

use super::CliError;
use crate::notation::sanitize_text;
use crate::source::{OverwritePolicy, write_atomically};
use crate::storage::Store;

pub(super) struct OutputFile<'p> {
    path: &'p Path,
    overwrite_policy: OverwritePolicy,
}

impl<'p> OutputFile<'p> {
    /// Fails, before the command does any work, if `path` is the history, or exists and
    /// `overwrite_policy` is `Keep`.
    pub fn new(path: &'p Path, overwrite_policy: OverwritePolicy) -> Result<Self, CliError> {
        let file = Self {
            path,
            overwrite_policy,
        };
        if is_history_database_path(path) {
            return Err(file.build_write_error(io::Error::other("it is the history itself")));
        }
        if path.is_file() && overwrite_policy == OverwritePolicy::Keep {
            return Err(file.build_write_error(io::ErrorKind::AlreadyExists.into()));
        }
        Ok(file)
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), CliError> {
        write_atomically(self.path, contents.as_ref(), self.overwrite_policy)
            .map_err(|error| self.build_write_error(error))
    }

    pub fn format_path(&self) -> String {
        sanitize_text(&self.path.display().to_string())
    }

    fn build_write_error(&self, error: io::Error) -> CliError {
        let path = self.format_path();
        CliError::CommandFailed(match error.kind() {
            io::ErrorKind::AlreadyExists => {
                format!("{path} already exists. Give another name, or add --force to replace it.")
            }
            io::ErrorKind::NotFound => {
                format!("{path} cannot be written: its folder does not exist")
            }
            _ => format!("{path} cannot be written: {error}"),
        })
    }
}

/// Converts the value of a `--force` flag.
pub(super) fn to_overwrite_policy(force: bool) -> OverwritePolicy {
    if force {
        OverwritePolicy::Replace
    } else {
        OverwritePolicy::Keep
    }
}

fn is_history_database_path(path: &Path) -> bool {
    let Ok(canonical_path) = path.canonicalize() else {
        return false;
    };
    Store::from_environment()
        .is_ok_and(|store| store.database_path().canonicalize().ok() == Some(canonical_path))
}
