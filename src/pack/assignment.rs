//! An assignment: one `[[sessions]]` entry of a pack, such as a weekly sheet or a mock paper.

use std::sync::Arc;
use std::time::Duration;

use super::Template;
use crate::document::Text;

pub struct Assignment {
    pub name: String,
    /// In the order in which they are asked. A template can appear more than once.
    pub templates: Vec<Arc<Template>>,
    pub mode: AssignmentMode,
    pub time_limit: Option<Duration>,
    pub seed: Option<u64>,
}

/// How a session is sat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Sat")]
pub enum AssignmentMode {
    Practice,
    Drill,
    Exam,
}

impl Assignment {
    pub const MAX_QUESTIONS: usize = 200;

    /// Returns the form of `name` that lookups compare.
    pub(super) fn normalize_name(name: &str) -> String {
        crate::notation::normalize_name(name)
    }

    /// Returns a phrase such as "a mock paper of 8 questions".
    pub fn describe(&self) -> String {
        let prefix = match self.mode {
            AssignmentMode::Practice => "a sheet of",
            AssignmentMode::Drill => "a drill on",
            AssignmentMode::Exam => "a mock paper of",
        };
        format!(
            "{prefix} {}",
            Text::format_count_with_noun(self.templates.len(), "question")
        )
    }
}
