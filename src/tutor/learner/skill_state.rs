//! The learner's state in one skill: level points, recent accuracy and review schedule.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, Score, SkillResult};
use super::review_schedule::{RecallRating, ReviewSchedule, ReviewState};
use crate::pack::QuestionCode;
use crate::question::Level;

/// An unaided correct answer earns one point.
const POINTS_PER_LEVEL: f32 = 2.0;
/// The number of question codes that are stored for each skill, to avoid repeating them.
const MAX_RECENT_QUESTIONS: usize = 8;

/// An exponential moving average of results, from 0 for all incorrect to 1 for all correct.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecentAccuracy(f32);

impl Default for RecentAccuracy {
    fn default() -> Self {
        Self(0.5)
    }
}

impl RecentAccuracy {
    /// The weight of the newest result.
    const SMOOTHING_FACTOR: f32 = 0.3;

    pub fn apply_result(&mut self, attempt: &Attempt, result: &SkillResult) {
        match rate_recall(attempt, result) {
            RecallRating::Again => self.add_sample(0.0, 1.0),
            RecallRating::Hard => self.add_sample(0.5, 1.0),
            RecallRating::Good => {
                self.add_sample(1.0, compute_correct_answer_credit(attempt, result));
            }
        }
    }

    fn add_sample(&mut self, value: f32, weight: f32) {
        self.0 += Self::SMOOTHING_FACTOR * weight * (value - self.0);
    }

    /// A new learner reaches this threshold after two correct answers.
    pub fn is_high(self) -> bool {
        self.0 >= 0.75
    }

    /// Returns a weight from 1 to 5: 1 if the first answer was correct, and 4 if it was incorrect.
    pub fn selection_weight(self) -> f32 {
        (1.0 + 10.0 * (0.65 - self.0)).clamp(1.0, 5.0)
    }
}

fn rate_recall(attempt: &Attempt, result: &SkillResult) -> RecallRating {
    if !result.mark.is_success() {
        RecallRating::Again
    } else if attempt.help_usage.is_any_used() {
        RecallRating::Hard
    } else {
        RecallRating::Good
    }
}

/// Returns the value of a correct answer: 1 minus the probability of guessing it, halved if the
/// learner used help.
fn compute_correct_answer_credit(attempt: &Attempt, result: &SkillResult) -> f32 {
    let guess_probability = result
        .option_count
        .map_or(0.0, |option_count| 1.0 / option_count.max(2) as f32);
    let help_factor = if attempt.help_usage.is_any_used() {
        0.5
    } else {
        1.0
    };
    (1.0 - guess_probability) * help_factor
}

/// Returns the total number of points at which `level` is passed.
fn compute_level_pass_points(level: Level) -> f32 {
    POINTS_PER_LEVEL * f32::from(level.number())
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SkillState {
    pub score: Score,
    pub recent_accuracy: RecentAccuracy,
    /// The topic's `attempt_count` when this skill was last asked, or 0 if it never was.
    pub last_asked_at_count: usize,
    /// The newest is first.
    pub recent_question_codes: Vec<QuestionCode>,
    level_points: f32,
    review_schedule: ReviewSchedule,
}

impl SkillState {
    pub fn apply_result(&mut self, attempt: &Attempt, result: &SkillResult) {
        if result.mark.is_success() {
            self.add_level_points(attempt, result);
        } else {
            self.deduct_level_point(attempt.level);
        }
        self.recent_accuracy.apply_result(attempt, result);
        self.review_schedule
            .record_review(attempt.study_day, rate_recall(attempt, result));
    }

    fn add_level_points(&mut self, attempt: &Attempt, result: &SkillResult) {
        let threshold = compute_level_pass_points(attempt.level);
        // Skipped levels are credited too, unless recent accuracy is below its initial value.
        let skipped_points = if self.recent_accuracy.0 < RecentAccuracy::default().0 {
            0.0
        } else {
            (threshold - POINTS_PER_LEVEL - self.level_points).max(0.0)
        };
        // No level can be passed with help.
        let max_points = if attempt.help_usage.is_any_used() {
            threshold - 1.0
        } else {
            threshold
        };
        let earned_points = compute_correct_answer_credit(attempt, result) * (1.0 + skipped_points);
        self.level_points = (self.level_points + earned_points)
            .min(max_points)
            .max(self.level_points);
    }

    fn deduct_level_point(&mut self, question_level: Level) {
        // An incorrect answer far above the learner's level is no evidence about lower levels.
        if self.level_points >= compute_level_pass_points(question_level) - 2.0 * POINTS_PER_LEVEL {
            self.level_points = (self.level_points - 1.0).max(0.0);
        }
    }

    pub fn record_recent_question(&mut self, code: QuestionCode) {
        self.recent_question_codes.insert(0, code);
        self.recent_question_codes.truncate(MAX_RECENT_QUESTIONS);
    }

    /// Returns the level to ask at. With `has_high_accuracy`, each level starts one point earlier.
    pub fn current_level(&self, has_high_accuracy: bool) -> u8 {
        let bonus_points = if has_high_accuracy { 1.0 } else { 0.0 };
        1 + ((self.level_points + bonus_points) / POINTS_PER_LEVEL) as u8
    }

    pub fn points_to_pass_level(&self, level: Level) -> f32 {
        (compute_level_pass_points(level) - self.level_points).max(0.0)
    }

    /// Returns the fraction of the points for `level` that have been earned, multiplied by the
    /// probability of recall on `today`.
    pub fn compute_mastery(&self, level: Level, today: Date) -> f32 {
        let missing_fraction = self.points_to_pass_level(level) / compute_level_pass_points(level);
        (1.0 - missing_fraction) * self.review_schedule.recall_probability(today)
    }

    /// The review's `due_date` ignores any exam date.
    pub(super) fn latest_review(&self) -> Option<ReviewState> {
        self.review_schedule.latest_review()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_state(level_points: f32) -> SkillState {
        SkillState {
            level_points,
            ..SkillState::default()
        }
    }

    #[test]
    fn accuracy_is_high_after_two_correct_answers() {
        let mut accuracy = RecentAccuracy::default();
        accuracy.add_sample(1.0, 1.0);
        assert!(!accuracy.is_high());
        accuracy.add_sample(1.0, 1.0);
        assert!(accuracy.is_high());
    }

    #[test]
    fn the_selection_weight_is_from_one_to_five() {
        assert_eq!(RecentAccuracy(1.0).selection_weight(), 1.0);
        assert_eq!(RecentAccuracy(0.0).selection_weight(), 5.0);
    }

    #[test]
    fn high_accuracy_starts_a_level_one_point_earlier() {
        assert_eq!(create_state(1.0).current_level(false), 1);
        assert_eq!(create_state(1.0).current_level(true), 2);
    }

    #[test]
    fn an_incorrect_answer_far_above_the_current_level_costs_no_point() {
        let mut state = create_state(1.5);
        state.deduct_level_point(Level::EXAM);
        assert_eq!(state.level_points, 1.5);
        state.deduct_level_point(Level::EASIEST);
        assert_eq!(state.level_points, 0.5);
    }
}
