//! Why the history cannot be used, and what the user can do about it.

use std::path::Path;

use rusqlite::ErrorCode;

use crate::notation::sanitize_text;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StorageError {
    #[error(
        "The history at {path} is damaged ({cause}). It has been left as it is. Run \
         `agent-tutor history repair` to recover every answer that can be read."
    )]
    Damaged { path: String, cause: String },
    #[error(
        "The history at {path} is from a later version of agent-tutor. It has been left as it is. \
         Upgrade the tutor, or set AGENT_TUTOR_HOME to another directory."
    )]
    NewerSchemaVersion { path: String },
    #[error("The history at {path} is locked by another program. Close that program.")]
    Locked { path: String },
    #[error(
        "The tutor cannot save to {path} ({cause}). Make room or allow writing there, or set \
         AGENT_TUTOR_HOME to another directory."
    )]
    Unavailable { path: String, cause: String },
}

pub(super) fn format_path(path: &Path) -> String {
    sanitize_text(&path.display().to_string())
}

impl StorageError {
    /// Returns whether the same operation can succeed later, with no change to the database file.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Locked { .. } | Self::Unavailable { .. })
    }

    pub(super) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged {
            path: format_path(path),
            cause: sanitize_text(&cause.to_string()),
        }
    }

    pub(super) fn unavailable(path: &Path, cause: impl ToString) -> Self {
        Self::Unavailable {
            path: format_path(path),
            cause: sanitize_text(&cause.to_string()),
        }
    }

    /// Classifies an `error` on the database at `path`. Any error that the operating system or a
    /// lock does not explain means that the file's contents are invalid.
    pub(super) fn from_sqlite(path: &Path, error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked {
                path: format_path(path),
            },
            Some(
                ErrorCode::PermissionDenied
                | ErrorCode::OutOfMemory
                | ErrorCode::ReadOnly
                | ErrorCode::SystemIoFailure
                | ErrorCode::DiskFull
                | ErrorCode::CannotOpen
                | ErrorCode::FileLockingProtocolFailed,
            ) => Self::unavailable(path, error),
            _ => Self::damaged(path, error),
        }
    }
}
