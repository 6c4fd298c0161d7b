//! The learner's profile: a fold over their attempts, whose size does not grow with their number.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::attempt::{ActivityMode, Attempt, Mark, Score, SkillResult};
use super::skill_state::{RecentAccuracy, SkillState};
use crate::id::{PackId, SkillId, TopicId};
use crate::pack::QuestionCode;
use crate::question::MistakeKind;

/// The number of study days that the accuracy chart can cover.
const MAX_DAILY_SCORES: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LearnerProfile {
    pub attempt_count: usize,
    /// Excludes self-assessed attempts, which `attempt_count` includes.
    pub score: Score,
    pub daily_scores: BTreeMap<Date, Score>,
    pub(crate) stats_by_topic: BTreeMap<TopicId, TopicStats>,
    pub(crate) skill_states: BTreeMap<SkillId, SkillState>,
    mistakes_by_skill: BTreeMap<SkillId, Vec<MistakeStats>>,
    pub(crate) last_skill_id: Option<SkillId>,
    pub(crate) last_mock_exam_date: Option<Date>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TopicStats {
    pub attempt_count: usize,
    pub score: Score,
    pub recent_accuracy: RecentAccuracy,
    /// The profile's `attempt_count` when this topic was last asked.
    pub last_asked_at_count: usize,
    /// This topic's `attempt_count` when its newest skill was first asked.
    pub last_new_skill_at_count: usize,
    pub consecutive_misses: usize,
}

/// The occurrences of one mistake kind in one skill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MistakeStats {
    pub kind: MistakeKind,
    pub skill_id: SkillId,
    pub skill_title: String,
    pub count: usize,
    pub is_resolved: bool,
    /// The pack and the question of the latest occurrence.
    pub(crate) last_pack_id: PackId,
    pub(crate) last_question_code: QuestionCode,
    /// A validator found the mistake: it was not one of the question's known wrong answers.
    pub(crate) is_found_by_validator: bool,
}

impl MistakeStats {
    pub fn resolution_label(&self) -> &'static str {
        if self.is_resolved {
            "put right"
        } else {
            "not yet put right"
        }
    }
}

impl LearnerProfile {
    /// A stored snapshot with any other version is discarded. Increase the number whenever
    /// [`Self::apply_attempt`] or a serialised field changes.
    pub const SNAPSHOT_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/5");

    pub fn apply_attempt(&mut self, attempt: &Attempt) {
        if attempt.is_blank_exam_question() {
            return;
        }
        self.update_totals(attempt);
        self.update_topic_stats(attempt);
        if attempt.overall.mark == Mark::Typo {
            return;
        }
        // Resolving comes first, so that one section cannot resolve a mistake made in another.
        for result in attempt.skill_results() {
            self.mark_detectable_mistakes_resolved(attempt, result);
        }
        for result in attempt.skill_results() {
            let skill_state = self
                .skill_states
                .entry(result.skill_id.clone())
                .or_default();
            skill_state.score += result.mark.to_accuracy_score();
            skill_state.apply_result(attempt, result);
            self.record_mistake(attempt, result);
        }
    }

    fn update_totals(&mut self, attempt: &Attempt) {
        let mark = attempt.overall.mark;
        self.attempt_count += 1;
        self.score += mark.to_accuracy_score();
        if !mark.is_self_assessed() {
            *self.daily_scores.entry(attempt.study_day).or_default() += mark.to_accuracy_score();
        }
        if self.daily_scores.len() > MAX_DAILY_SCORES {
            self.daily_scores.pop_first();
        }
        self.last_skill_id = Some(attempt.overall.skill_id.clone());
        if attempt.mode == ActivityMode::Exam {
            self.last_mock_exam_date = Some(attempt.study_day);
        }
    }

    /// Updates the statistics of the topic of `attempt`, and records when its skill was asked.
    fn update_topic_stats(&mut self, attempt: &Attempt) {
        let overall = &attempt.overall;
        let topic = self
            .stats_by_topic
            .entry(overall.topic_id.clone())
            .or_default();
        topic.attempt_count += 1;
        topic.score += overall.mark.to_accuracy_score();
        topic.last_asked_at_count = self.attempt_count;

        let skill_state = self
            .skill_states
            .entry(overall.skill_id.clone())
            .or_default();
        if skill_state.last_asked_at_count == 0 {
            topic.last_new_skill_at_count = topic.attempt_count;
        }
        skill_state.last_asked_at_count = topic.attempt_count;
        skill_state.record_recent_question(attempt.code.clone());

        if overall.mark == Mark::Typo {
            return;
        }
        topic.recent_accuracy.apply_result(attempt, overall);
        if overall.mark.is_success() {
            topic.consecutive_misses = 0;
        } else {
            topic.consecutive_misses += 1;
        }
    }

    /// If `result` is correct and unaided, resolves each mistake that it could have detected.
    fn mark_detectable_mistakes_resolved(&mut self, attempt: &Attempt, result: &SkillResult) {
        if result.mark != Mark::Correct || attempt.help_usage.is_any_used() {
            return;
        }
        let Some(mistakes) = self.mistakes_by_skill.get_mut(&result.skill_id) else {
            return;
        };
        for mistake in mistakes {
            let has_same_validator = mistake.is_found_by_validator
                && mistake.last_question_code.template_id == attempt.code.template_id;
            mistake.is_resolved |= has_same_validator || result.can_detect_mistake(&mistake.kind);
        }
    }

    fn record_mistake(&mut self, attempt: &Attempt, result: &SkillResult) {
        let Some(kind) = &result.mistake else { return };
        let mistakes = self
            .mistakes_by_skill
            .entry(result.skill_id.clone())
            .or_default();
        let previous_count = match mistakes.iter().position(|stats| stats.kind.id == kind.id) {
            Some(index) => mistakes.remove(index).count,
            None => 0,
        };
        mistakes.push(MistakeStats {
            kind: kind.clone(),
            skill_id: result.skill_id.clone(),
            skill_title: result.skill_title.clone(),
            count: previous_count + 1,
            is_resolved: false,
            last_pack_id: attempt.pack_id.clone(),
            last_question_code: attempt.code.clone(),
            is_found_by_validator: !result.can_detect_mistake(kind),
        });
    }

    /// Returns every recorded mistake, the most frequent first.
    pub fn list_mistakes(&self) -> Vec<&MistakeStats> {
        let mut mistakes: Vec<_> = self.mistakes_by_skill.values().flatten().collect();
        mistakes.sort_by_key(|mistake| (Reverse(mistake.count), mistake.is_resolved));
        mistakes
    }

    /// Returns the current status of `mistake`, which may be a copy from an earlier profile.
    pub(crate) fn is_mistake_resolved(&self, mistake: &MistakeStats) -> bool {
        self.mistakes_by_skill
            .get(&mistake.skill_id)
            .into_iter()
            .flatten()
            .any(|current| current.kind.id == mistake.kind.id && current.is_resolved)
    }

    pub(crate) fn topic_stats(&self, topic_id: &TopicId) -> TopicStats {
        self.stats_by_topic
            .get(topic_id)
            .copied()
            .unwrap_or_default()
    }
}
