//! Today's plan: the reviews that are due, and the number of questions to answer before the exam.

use jiff::civil::Date;

use crate::document::{Document, Text, text};
use crate::id::TopicId;
use crate::tutor::clock::{count_days_between, format_relative_date};
use crate::tutor::{Course, QUESTIONS_PER_SUMMARY, StudyContext};

const MIN_DAILY_QUESTION_GOAL: usize = 10;
const MAX_DAILY_QUESTION_GOAL: usize = 40;
/// Some answers are incorrect or are reviews, so each level point takes this many questions.
const QUESTIONS_PER_POINT: f32 = 2.5;
/// Mock exams are planned only in this many days before the exam.
const MOCK_EXAM_WINDOW_DAYS: i32 = 7;
/// The minimum number of days between planned mock exams.
const MOCK_EXAM_INTERVAL_DAYS: i32 = 3;

/// The activity to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecommendedActivity {
    Review,
    Practice,
    MockExam,
}

pub struct DailyPlan {
    today: Date,
    calendar_date: Date,
    pub exam_date: Option<Date>,
    pub due_skill_count: usize,
    /// The earliest review date of any skill.
    pub next_review_date: Option<Date>,
    pub unresolved_mistake_count: usize,
    pub answered_today_count: usize,
    /// `None` if there is no exam date.
    pub goal_question_count: Option<usize>,
    pub is_mock_exam_due: bool,
    has_taken_mock_exam_today: bool,
}

/// One step of a [`DailyPlan`].
pub struct ChecklistItem {
    pub description: Text,
    pub is_done: bool,
}

impl DailyPlan {
    pub fn new(study: StudyContext, course: &Course) -> Self {
        let today = study.today;
        let today_score = study.profile.daily_scores.get(&today);
        let answered_today_count = today_score.map_or(0, |score| score.total);
        let missing_points: f32 = course
            .skills()
            .filter(|skill| skill.is_core())
            .map(|skill| study.points_to_mastery(skill))
            .sum();
        let days_until_exam = study.days_until_exam();
        let days_since_mock = study
            .profile
            .last_mock_exam_date
            .map(|date| count_days_between(date, today));
        Self {
            today,
            calendar_date: study.calendar_date,
            exam_date: study.exam_date(),
            due_skill_count: course
                .skills()
                .filter(|skill| study.is_review_due(skill))
                .count(),
            next_review_date: course
                .skills()
                .filter_map(|skill| study.next_review_date(skill))
                .min(),
            unresolved_mistake_count: study.list_unresolved_mistakes(course).len(),
            answered_today_count,
            goal_question_count: days_until_exam.map(|day_count| {
                compute_daily_question_goal(missing_points, answered_today_count, day_count)
            }),
            is_mock_exam_due: days_until_exam
                .is_some_and(|day_count| is_mock_exam_due(day_count, days_since_mock)),
            has_taken_mock_exam_today: days_since_mock == Some(0),
        }
    }

    /// Returns the topic id of each extra unit that has reviews due, with a description of them.
    pub fn list_extra_unit_reviews(study: StudyContext, course: &Course) -> Vec<(TopicId, Text)> {
        course
            .extra_unit_courses()
            .map(|(topic_id, unit)| (topic_id, Self::new(study, &unit)))
            .filter(|(_, plan)| plan.has_due_reviews())
            .map(|(topic_id, plan)| (topic_id.clone(), plan.describe_due_reviews()))
            .collect()
    }

    fn has_due_reviews(&self) -> bool {
        self.due_skill_count > 0 || self.unresolved_mistake_count > 0
    }

    fn has_reached_goal(&self) -> bool {
        self.goal_question_count
            .is_some_and(|goal| self.answered_today_count >= goal)
    }

    pub fn recommendation(&self) -> RecommendedActivity {
        if self.has_due_reviews() {
            RecommendedActivity::Review
        } else if self.is_mock_exam_due && self.has_reached_goal() {
            RecommendedActivity::MockExam
        } else {
            RecommendedActivity::Practice
        }
    }

    /// Returns "2 kinds due, 1 mistake to put right", or says when the next review is due.
    pub fn describe_due_reviews(&self) -> Text {
        if self.has_due_reviews() {
            let skills = Text::format_count_with_noun(self.due_skill_count, "kind");
            let mistakes = Text::format_count_with_noun(self.unresolved_mistake_count, "mistake");
            let phrases = [
                text!("{} due", skills).include_if(self.due_skill_count > 0),
                text!("{} to put right", mistakes).include_if(self.unresolved_mistake_count > 0),
            ];
            return Text::join(phrases, ", ");
        }
        match self.next_review_date {
            Some(date) => text!(
                "nothing due now; the next is {}",
                format_relative_date(self.today, date)
            ),
            None => text!("nothing due"),
        }
    }

    /// Returns "Your exam is in 9 days, on Thursday 14 January 2027."
    pub fn describe_exam_countdown(&self) -> Option<Text> {
        let exam_date = self.exam_date?;
        Some(text!(
            "Your exam is {}, on {}.",
            format_relative_date(self.calendar_date, exam_date),
            exam_date.strftime("%A %-d %B %Y").to_string()
        ))
    }

    /// Returns today's steps. There are none without an exam date.
    pub fn build_checklist(&self) -> Vec<ChecklistItem> {
        let Some(goal) = self.goal_question_count else {
            return Vec::new();
        };
        let review = text!("Review: {}", self.describe_due_reviews());
        let practice = text!(
            "Answer {} questions: {} so far",
            goal,
            self.answered_today_count
        );
        let mut steps = vec![
            ChecklistItem {
                description: review,
                is_done: !self.has_due_reviews(),
            },
            ChecklistItem {
                description: practice,
                is_done: self.has_reached_goal(),
            },
        ];
        if self.is_mock_exam_due || self.has_taken_mock_exam_today {
            steps.push(ChecklistItem {
                description: text!("Sit a mock exam"),
                is_done: self.has_taken_mock_exam_today,
            });
        }
        steps
    }

    /// Returns whether [`Self::build_page`] names a command to run.
    pub fn suggests_command(&self) -> bool {
        match self.exam_date {
            Some(_) => self.build_checklist().iter().any(|item| !item.is_done),
            None => self.recommendation() == RecommendedActivity::Review,
        }
    }

    /// Returns the plan with the command for each step. It is empty if there is no exam date and no
    /// review is due.
    pub fn build_page(&self) -> Document {
        let Some(countdown) = self.describe_exam_countdown() else {
            let review = text!("`agent-tutor review` has {}.", self.describe_due_reviews());
            return review.include_if(self.has_due_reviews()).into();
        };
        let steps = self
            .build_checklist()
            .into_iter()
            .zip(["review", "practice", "exam"])
            .map(
                |(
                    ChecklistItem {
                        description: step,
                        is_done,
                    },
                    command,
                )| {
                    if is_done {
                        step + " (done)"
                    } else {
                        text!("{} (`agent-tutor {}`)", step, command)
                    }
                },
            );
        Document::from(countdown + " Today's plan:").with_lines(steps)
    }
}

fn compute_daily_question_goal(
    missing_points: f32,
    answered_today_count: usize,
    days_until_exam: i32,
) -> usize {
    // Today's answers are added back, so that the goal is stable during the day.
    let required_count = QUESTIONS_PER_POINT * missing_points + answered_today_count as f32;
    let daily_count = (required_count / days_until_exam.max(1) as f32) as usize;
    daily_count
        .clamp(MIN_DAILY_QUESTION_GOAL, MAX_DAILY_QUESTION_GOAL)
        .next_multiple_of(QUESTIONS_PER_SUMMARY)
}

fn is_mock_exam_due(days_until_exam: i32, days_since_mock: Option<i32>) -> bool {
    // `days_since_mock` is negative only if the system clock was wrong when the mock was stored.
    let has_recent_mock =
        days_since_mock.is_some_and(|day_count| (0..MOCK_EXAM_INTERVAL_DAYS).contains(&day_count));
    !has_recent_mock && (1..=MOCK_EXAM_WINDOW_DAYS).contains(&days_until_exam)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_daily_goal_spreads_the_missing_points_over_the_remaining_days() {
        assert_eq!(compute_daily_question_goal(40.0, 0, 5), 20);
        assert_eq!(compute_daily_question_goal(36.0, 10, 5), 20);
    }

    #[test]
    fn the_daily_goal_is_clamped() {
        assert_eq!(compute_daily_question_goal(0.0, 0, 30), 10);
        assert_eq!(compute_daily_question_goal(100.0, 0, 0), 40);
    }

    #[test]
    fn mock_exams_are_planned_in_the_week_before_the_exam_day() {
        let due_days: Vec<_> = (0..10)
            .filter(|&days| is_mock_exam_due(days, None))
            .collect();
        assert_eq!(due_days, [1, 2, 3, 4, 5, 6, 7]);
    }

    #[test]
    fn only_a_mock_exam_in_the_last_three_days_postpones_the_next() {
        assert!(!is_mock_exam_due(5, Some(2)));
        assert!(is_mock_exam_due(5, Some(3)));
        assert!(is_mock_exam_due(5, Some(-1)));
    }
}
