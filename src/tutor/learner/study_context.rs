//! Evaluates a learner's profile on a given day: mastery, levels and review dates.

use jiff::civil::Date;

use super::profile::{LearnerProfile, MistakeStats};
use super::skill_state::SkillState;
use crate::question::Level;
use crate::tutor::clock::{ClockReading, add_days, count_days_between};
use crate::tutor::{Course, Skill};

/// Days between a skill's final review and the exam.
const CORE_FINAL_REVIEW_LEAD_DAYS: i32 = 1;
const OPTIONAL_FINAL_REVIEW_LEAD_DAYS: i32 = 3;
/// The selection weight of a core skill. Any other skill has weight 1.
const CORE_SKILL_SELECTION_WEIGHT: f32 = 3.0;
/// This is divided by the days until the exam, and added to the weight of a core skill.
const EXAM_PROXIMITY_WEIGHT: f32 = 60.0;

#[derive(Clone, Copy)]
pub struct StudyContext<'a> {
    pub profile: &'a LearnerProfile,
    pub today: Date,
    pub calendar_date: Date,
    /// Never before `calendar_date`.
    exam_date: Option<Date>,
}

impl<'a> StudyContext<'a> {
    pub fn new(profile: &'a LearnerProfile, now: ClockReading, exam_date: Option<Date>) -> Self {
        Self {
            profile,
            today: now.study_day,
            calendar_date: now.calendar_date,
            exam_date: exam_date.filter(|date| *date >= now.calendar_date),
        }
    }

    pub fn exam_date(self) -> Option<Date> {
        self.exam_date
    }

    pub fn days_until_exam(self) -> Option<i32> {
        self.exam_date
            .map(|exam_date| count_days_between(self.today, exam_date))
    }

    pub(crate) fn skill_state(self, skill: &Skill) -> Option<&'a SkillState> {
        self.profile.skill_states.get(skill.id())
    }

    /// Returns a value from 0 to 1.
    pub fn compute_mastery(self, skill: &Skill) -> f32 {
        self.skill_state(skill).map_or(0.0, |state| {
            state.compute_mastery(skill.level_required_for_mastery(), self.today)
        })
    }

    /// Returns the number of unaided correct answers that `skill` needs to pass its mastery level.
    pub(crate) fn points_to_mastery(self, skill: &Skill) -> f32 {
        self.skill_state(skill)
            .unwrap_or(&SkillState::default())
            .points_to_pass_level(skill.level_required_for_mastery())
    }

    /// Returns the level at which to ask about `skill`.
    pub fn current_level(self, skill: &Skill) -> Level {
        let has_high_accuracy = self
            .profile
            .topic_stats(skill.topic_id())
            .recent_accuracy
            .is_high();
        skill.find_level_at_most(
            self.skill_state(skill)
                .map_or(0, |state| state.current_level(has_high_accuracy)),
        )
    }

    /// Returns `None` if `skill` has no attempts, or needs no more reviews before the exam.
    pub fn next_review_date(self, skill: &Skill) -> Option<Date> {
        let review = self.skill_state(skill)?.latest_review()?;
        let reviewed_on = review.reviewed_on;
        // `reviewed_on` is in the future only if the system clock was wrong when it was stored.
        let due_date = if reviewed_on > self.today {
            self.today
        } else {
            review.due_date
        };
        let Some(exam_date) = self.exam_date else {
            return Some(due_date);
        };

        let lead_days = if skill.is_core() {
            CORE_FINAL_REVIEW_LEAD_DAYS
        } else {
            OPTIONAL_FINAL_REVIEW_LEAD_DAYS
        };
        let final_review = add_days(exam_date, -lead_days);
        let is_due_immediately = due_date <= reviewed_on;
        if !skill.is_core() && self.today > final_review && !is_due_immediately {
            return None;
        }

        let review_date = if reviewed_on < final_review {
            due_date.min(final_review)
        } else {
            due_date
        };
        (review_date <= exam_date).then_some(review_date)
    }

    pub fn is_review_due(self, skill: &Skill) -> bool {
        self.next_review_date(skill)
            .is_some_and(|due| due <= self.today)
    }

    /// Returns the unresolved mistakes whose templates are in `course`.
    pub fn list_unresolved_mistakes(self, course: &Course) -> Vec<&'a MistakeStats> {
        self.profile
            .list_mistakes()
            .into_iter()
            .filter(|mistake| {
                !mistake.is_resolved && course.template_for_mistake(mistake).is_some()
            })
            .collect()
    }

    /// Returns the factor of the selection weight that depends on whether `skill` is core.
    pub(crate) fn compute_core_selection_weight(self, skill: &Skill) -> f32 {
        let exam_weight = self
            .days_until_exam()
            .map_or(0.0, |days| EXAM_PROXIMITY_WEIGHT / days.max(1) as f32);
        if skill.is_core() {
            CORE_SKILL_SELECTION_WEIGHT + exam_weight
        } else {
            1.0
        }
    }
}
