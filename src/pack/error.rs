//! Errors in the names and codes that a user gives.

use crate::notation::{find_closest_name, sanitize_text};
use crate::source::DiagnosticReport;

/// A command-line value that is invalid, or that names something which does not exist.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

impl UsageError {
    pub fn new(message: String) -> Self {
        Self(sanitize_text(&message))
    }

    /// Reports that no `noun` has `name`. `list_command` is the subcommand that prints `known_names`.
    pub(super) fn from_unknown_name<'a>(
        noun: &str,
        name: &str,
        known_names: impl IntoIterator<Item = &'a str>,
        list_command: &str,
    ) -> Self {
        let suggestion = find_closest_name(name, known_names)
            .map_or_default(|closest| format!(" Did you mean “{closest}”?"));
        Self::new(format!(
            "there is no {noun} “{name}”.{suggestion} `agent-tutor {list_command}` lists them."
        ))
    }
}

/// Why a question code gives no question.
#[derive(Debug, thiserror::Error)]
pub enum CodeError {
    #[error("error: a code is a template and a number, such as eu-two-steps:4821")]
    InvalidSyntax,
    #[error("error: {0}")]
    NotFound(#[from] UsageError),
    #[error(transparent)]
    Diagnostics(#[from] DiagnosticReport),
}
