//! The settings that decide whether two drills, or two exams, are comparable.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::pack::TemplateFilter;

/// The settings of a drill or an exam, as command-line flags in a canonical order. Drills with
/// equal settings share a personal best, and an exam resumes a paused paper with equal settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActivitySettings(String);

impl ActivitySettings {
    pub fn for_drill(selection: &TemplateFilter, time_limit: Duration) -> Self {
        Self(format_time_and_filter_flags(selection, time_limit))
    }

    pub fn for_exam(
        selection: &TemplateFilter,
        time_limit: Duration,
        question_count: usize,
        seed: Option<u64>,
    ) -> Self {
        let shared_flags = format_time_and_filter_flags(selection, time_limit);
        let seed_flag = seed.map_or_default(|seed| format!(" --seed {seed}"));
        Self(format!(
            "--count {question_count} {shared_flags}{seed_flag}"
        ))
    }

    pub fn from_storage_key(key: impl Into<String>) -> Self {
        Self(key.into())
    }

    /// Returns the text that the history stores, whose format is therefore fixed.
    pub fn storage_key(&self) -> &str {
        &self.0
    }
}

fn format_time_and_filter_flags(selection: &TemplateFilter, time_limit: Duration) -> String {
    let flags = format!("--time {}s {selection}", time_limit.as_secs());
    flags.trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME_LIMIT: Duration = Duration::from_secs(60);

    #[test]
    fn the_key_of_an_unfiltered_drill_has_only_the_time_limit() {
        let settings = ActivitySettings::for_drill(&TemplateFilter::default(), TIME_LIMIT);
        assert_eq!(settings.storage_key(), "--time 60s");
    }

    #[test]
    fn the_key_of_an_exam_includes_its_question_count_and_seed() {
        let selection = TemplateFilter {
            topics: vec!["runs".into()],
            ..TemplateFilter::default()
        };
        let settings = ActivitySettings::for_exam(&selection, TIME_LIMIT, 4, Some(7));
        assert_eq!(
            settings.storage_key(),
            "--count 4 --time 60s --topic runs --seed 7"
        );
    }
}
