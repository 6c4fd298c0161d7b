//! The record of one answered question. It is self-contained, so it survives changes to its pack.

use std::borrow::Borrow;
use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::document::Text;
use crate::id::{KindId, MistakeId, PackId, SkillId, TopicId};
use crate::pack::{QuestionCode, QuestionFingerprint};
use crate::question::{Level, MistakeKind};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Mark {
    #[serde(rename = "right")]
    #[strum(serialize = "right")]
    Correct,
    #[serde(rename = "wrong")]
    #[strum(serialize = "wrong")]
    Incorrect,
    Skipped,
    /// An incorrect answer that the learner has reported as mistyped. It counts against accuracy,
    /// but does not change any skill's level or review schedule.
    Typo,
    /// The learner's own mark for a self-check. It affects scheduling, but not accuracy.
    #[serde(rename = "self-right")]
    #[strum(serialize = "self-right")]
    SelfAssessedCorrect,
    #[serde(rename = "self-wrong")]
    #[strum(serialize = "self-wrong")]
    SelfAssessedIncorrect,
}

impl Mark {
    pub fn is_self_assessed(self) -> bool {
        matches!(
            self,
            Self::SelfAssessedCorrect | Self::SelfAssessedIncorrect
        )
    }

    /// Returns whether the answer was correct, as marked by either the tutor or the learner.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Correct | Self::SelfAssessedCorrect)
    }

    /// Returns this mark's contribution to accuracy, which is 0 of 0 if it is self-assessed.
    pub fn to_accuracy_score(self) -> Score {
        Score {
            earned: (self == Self::Correct).into(),
            total: (!self.is_self_assessed()).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum ActivityMode {
    Practice,
    Review,
    Drill,
    Exam,
}

/// The help that was used on a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HelpUsage {
    #[serde(rename = "hints")]
    pub hint_count: usize,
    #[serde(rename = "steps")]
    pub used_guided_steps: bool,
}

impl HelpUsage {
    pub fn is_any_used(self) -> bool {
        self != Self::default()
    }
}

/// A count of correct answers or of marks, with the number that were available.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub earned: usize,
    pub total: usize,
}

impl Score {
    /// Rounds to the nearest integer, but returns 100 only if `earned` equals `total`.
    pub fn percent(self) -> usize {
        let rounded = (200 * self.earned + self.total) / (2 * self.total).max(1);
        let max_percent = if self.earned < self.total { 99 } else { 100 };
        rounded.min(max_percent)
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.earned += other.earned;
        self.total += other.total;
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        let mut sum = Self::default();
        for score in scores {
            sum += score;
        }
        sum
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {}", self.earned, self.total)
    }
}

impl From<Score> for Text {
    fn from(score: Score) -> Self {
        score.to_string().into()
    }
}

/// The result of an attempt, or of one of its sections, for one skill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillResult {
    #[serde(rename = "skill")]
    pub skill_id: SkillId,
    #[serde(rename = "title")]
    pub skill_title: String,
    #[serde(rename = "topic")]
    pub topic_id: TopicId,
    pub mark: Mark,
    #[serde(rename = "slip")]
    pub mistake: Option<MistakeKind>,
    /// The ids of the mistake kinds that the question could have detected.
    #[serde(rename = "could_show")]
    pub detectable_mistakes: Vec<MistakeId>,
    /// The number of possible answers, if every part was yes-no or multiple choice.
    #[serde(rename = "options")]
    pub option_count: Option<u32>,
}

impl SkillResult {
    pub(super) fn can_detect_mistake(&self, mistake: &MistakeKind) -> bool {
        self.detectable_mistakes.contains(&mistake.id)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub answered_at: Timestamp,
    pub study_day: Date,
    pub mode: ActivityMode,
    pub pack_id: PackId,
    pub code: QuestionCode,
    /// `None` if the attempt was stored in a history of version 1.
    pub fingerprint: Option<QuestionFingerprint>,
    pub kind_id: KindId,
    pub level: Level,
    /// The question and its feedback, as line mode prints them.
    pub question_text: String,
    pub feedback_text: String,
    /// The input for each part.
    pub answer_texts: Vec<String>,
    pub marks: Score,
    pub help_usage: HelpUsage,
    pub duration: Duration,
    pub overall: SkillResult,
    /// One result for each section of an exam-style question.
    pub sections: Vec<SkillResult>,
}

impl Attempt {
    pub fn is_correct(&self) -> bool {
        self.overall.mark == Mark::Correct
    }

    /// Returns whether this is an exam question with no readable answer. It counts for the paper's
    /// marks, but not for the learner's profile.
    pub fn is_blank_exam_question(&self) -> bool {
        self.mode == ActivityMode::Exam && self.overall.mark == Mark::Skipped
    }

    pub fn is_unaided_success(&self) -> bool {
        self.overall.mark.is_success() && !self.help_usage.is_any_used()
    }

    pub fn skill_results(&self) -> impl Iterator<Item = &SkillResult> {
        [&self.overall].into_iter().chain(&self.sections)
    }

    /// Returns the mistakes that count against the learner. A typo has none.
    pub fn mistakes(&self) -> impl Iterator<Item = &MistakeKind> {
        let counted_results = (self.overall.mark != Mark::Typo).then(|| self.skill_results());
        counted_results
            .into_iter()
            .flatten()
            .filter_map(|result| result.mistake.as_ref())
    }

    pub fn sum_accuracy_scores(attempts: impl IntoIterator<Item = impl Borrow<Self>>) -> Score {
        attempts
            .into_iter()
            .map(|attempt| attempt.borrow().overall.mark.to_accuracy_score())
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compute_percent(earned: usize, total: usize) -> usize {
        Score { earned, total }.percent()
    }

    #[test]
    fn a_percentage_rounds_half_up() {
        assert_eq!(compute_percent(1, 8), 13);
        assert_eq!(compute_percent(1, 3), 33);
    }

    #[test]
    fn only_a_full_score_is_100_percent() {
        assert_eq!(compute_percent(999, 1000), 99);
        assert_eq!(compute_percent(1000, 1000), 100);
        assert_eq!(compute_percent(0, 0), 0);
    }

    #[test]
    fn self_assessed_marks_are_excluded_from_accuracy() {
        let marks = [Mark::Correct, Mark::Typo, Mark::SelfAssessedCorrect];
        let score: Score = marks.into_iter().map(Mark::to_accuracy_score).sum();
        assert_eq!(score.to_string(), "1 of 2");
    }
}
