//! The result of a drill or an exam, as displayed and as stored.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;

use crate::document::Document;
use crate::tutor::{ActiveQuestion, ActivityMode, ActivitySettings, Score};

/// The pages that are displayed when a drill or an exam ends.
pub struct ActivityReport {
    pub summary: Document,
    /// Every question of an exam, or the missed questions of a drill.
    pub marked_questions: Vec<ActiveQuestion>,
}

/// The stored record of a completed drill or exam.
#[derive(Clone, Debug, PartialEq)]
pub struct ActivityResult {
    pub finished_at: Timestamp,
    pub study_day: Date,
    pub mode: ActivityMode,
    /// Results with equal settings are comparable.
    pub settings: ActivitySettings,
    pub score: Score,
    pub duration: Duration,
}
