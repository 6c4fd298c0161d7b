//! The errors of a command, and their exit codes.

use std::io;
use std::process::ExitCode;

use crate::notation::sanitize_text;
use crate::pack::{CodeError, UsageError};
use crate::session::UnsavedResultsError;
use crate::source::DiagnosticReport;
use crate::storage::StorageError;

/// The exit code that clap uses for invalid arguments.
const USAGE_EXIT_CODE: u8 = 2;

#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    #[error(transparent)]
    InvalidFile(#[from] DiagnosticReport),
    #[error(transparent)]
    InvalidQuestionCode(#[from] CodeError),
    #[error("error: {0}")]
    InvalidArgument(#[from] UsageError),
    #[error("error: {0}")]
    Io(#[from] io::Error),
    #[error("error: {0}")]
    Storage(#[from] StorageError),
    #[error("error: {0}")]
    UnsavedResults(#[from] UnsavedResultsError),
    #[error("error: {}", sanitize_text(.0))]
    CommandFailed(String),
}

impl CliError {
    pub fn from_message(message: impl ToString) -> Self {
        Self::CommandFailed(message.to_string())
    }

    pub fn exit_code(&self) -> ExitCode {
        match self {
            Self::InvalidArgument(_) => USAGE_EXIT_CODE.into(),
            _ => ExitCode::FAILURE,
        }
    }
}
