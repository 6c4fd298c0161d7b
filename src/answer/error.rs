//! The error for input that cannot be parsed as an answer.

use std::fmt::Display;

use crate::notation::{NameError, NumberError, sanitize_text};

/// Why input cannot be marked. The learner may try again without penalty.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct AnswerParseError {
    message: String,
}

impl AnswerParseError {
    /// Sanitizes and capitalizes `reason`, and appends a full stop.
    pub fn new(reason: impl Display) -> Self {
        let reason = sanitize_text(&reason.to_string());
        let mut characters = reason.chars();
        let initial = characters
            .next()
            .map_or_default(|first| first.to_uppercase().to_string());
        Self {
            message: format!("{initial}{}.", characters.as_str()),
        }
    }
}

impl From<NumberError> for AnswerParseError {
    fn from(error: NumberError) -> Self {
        Self::new(error)
    }
}

impl From<NameError> for AnswerParseError {
    fn from(error: NameError) -> Self {
        Self::new(error)
    }
}
