//! The operations on the history that a front end may request outside an activity.
//!
//! A failed query returns an empty value, and sets [`super::History::storage_error`].

use std::time::Duration;

use jiff::civil::Date;

use super::Session;
use crate::id::AttemptId;
use crate::notation::sanitize_text;
use crate::pack::TemplateFilter;
use crate::storage::{RepairResult, StorageError, StoredAttempt};
use crate::tutor::{ActivityResult, ActivitySettings, Bookmark, BookmarkKind, Score, StorageEvent};

impl Session<'_> {
    pub fn load_bookmark(&mut self, kind: BookmarkKind) -> Option<Bookmark> {
        self.history.load_bookmark(kind)
    }

    pub fn load_best_drill_score(
        &mut self,
        selection: &TemplateFilter,
        time_limit: Duration,
    ) -> Option<Score> {
        let pack_id = self.history.pack_id();
        let settings = ActivitySettings::for_drill(selection, time_limit);
        self.history
            .query_or_default(|store| store.load_best_drill_score(pack_id, &settings))
    }

    pub fn load_mock_exam_results(&mut self, max_count: u32) -> Vec<ActivityResult> {
        let pack_id = self.history.pack_id();
        self.history
            .query_or_default(|store| store.load_mock_exam_results(pack_id, max_count))
    }

    /// Returns the newest attempts whose ids are less than `attempt_id`.
    pub fn load_attempts_before(
        &mut self,
        attempt_id: AttemptId,
        max_count: usize,
    ) -> Vec<StoredAttempt> {
        let scope = self.history.scope();
        self.history
            .query_or_default(|store| store.load_attempts_before(scope, attempt_id, max_count))
    }

    pub fn set_exam_date(&mut self, date: Option<Date>) {
        self.record_storage_events(vec![StorageEvent::ExamDate(date)]);
    }

    /// Loads the attempts that other processes have stored.
    pub fn reload_history(&mut self) {
        self.history.reload_profile_if_saved();
    }

    /// Retries a failed save, without sending any input to the activity.
    pub fn retry_save(&mut self) {
        self.history.retry_save();
    }

    pub fn repair_history(&mut self) -> Result<RepairResult, StorageError> {
        self.history.repair()
    }

    /// Closes any activity and empties the history. Returns the message for the learner.
    pub fn reset_history(&mut self) -> Result<String, StorageError> {
        let backup_path = self.history.reset(self.read_clock().study_day)?;
        self.close_activity();
        Ok(match backup_path {
            Some(path) => format!(
                "You are starting afresh. The old history is kept at {}",
                sanitize_text(&path.display().to_string())
            ),
            None => "There is no history, so there is nothing to reset.".into(),
        })
    }
}
