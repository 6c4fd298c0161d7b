//! The stored form of an exam paper that has not been submitted.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::question_identity::{
    StoredQuestionIdentity, format_answer_key, strip_matching_answer_key,
};
use crate::document::{Document, Text, text};
use crate::id::ExamId;
use crate::notation::sanitize_text;
use crate::pack::{QuestionCode, QuestionFingerprint, QuestionInstance};
use crate::tutor::{ActivitySettings, Course};

const DEFAULT_TIME_PER_QUESTION: Duration = Duration::from_secs(225);
const MIN_DEFAULT_QUESTION_COUNT: usize = 3;

/// It is stored as JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExamPaper {
    pub id: ExamId,

    pub settings: ActivitySettings,
    #[serde(rename = "time")]
    pub time_limit: Duration,
    #[serde(rename = "used")]
    pub elapsed: Duration,
    /// An index into `questions`, or its length if the overview was displayed.
    #[serde(rename = "current")]
    pub(super) current_index: usize,
    /// Every question of the paper, including any that is withdrawn.
    pub(super) questions: Vec<SavedExamQuestion>,
    /// The canonical path of the pack or world file that the paper was created from.
    #[serde(default)]
    source_path: Option<String>,
    /// The learner has been told that it is [`PaperResumability::Outdated`].
    #[serde(default)]
    pub is_reported_outdated: bool,
}

/// How a paused paper relates to the current pack, which has the same id as the paper's pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaperResumability {
    Resumable,
    /// Every question has changed.
    Outdated,
    /// It was created from another file, which has different questions.
    FromOtherFile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedExamQuestion {
    code: QuestionCode,
    /// The plain text of the question, a line break, and the result of [`format_answer_key`].
    #[serde(rename = "set_as")]
    text_with_answer_key: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fingerprint: Option<QuestionFingerprint>,
    #[serde(rename = "typed")]
    pub answer_texts: Vec<String>,
    #[serde(rename = "place")]
    pub part_index: usize,
    #[serde(rename = "flagged")]
    pub is_flagged: bool,
    #[serde(rename = "took")]
    pub duration: Duration,
}

impl ExamPaper {
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_mins(30);
    pub const MAX_QUESTIONS: usize = 200;

    pub fn new(
        id: ExamId,
        settings: ActivitySettings,
        time_limit: Duration,
        source_path: Option<String>,
    ) -> Self {
        Self {
            id,
            settings,
            time_limit,
            elapsed: Duration::ZERO,
            current_index: 0,
            questions: Vec::new(),
            source_path,
            is_reported_outdated: false,
        }
    }

    pub fn default_question_count(time_limit: Duration) -> usize {
        let question_count = time_limit.div_duration_f64(DEFAULT_TIME_PER_QUESTION);
        (question_count.round() as usize).clamp(MIN_DEFAULT_QUESTION_COUNT, Self::MAX_QUESTIONS)
    }

    pub fn time_left(&self) -> Duration {
        self.time_limit.saturating_sub(self.elapsed)
    }

    /// `course` holds the templates of the current pack, which was read from `source_path`.
    pub fn compute_resumability(
        &self,
        course: &Course,
        source_path: Option<&str>,
    ) -> PaperResumability {
        let is_unchanged =
            |saved: &SavedExamQuestion| saved.regenerate_if_unchanged(course).is_some();
        let is_from_other_file =
            self.source_path.is_some() && self.source_path.as_deref() != source_path;
        if is_from_other_file && !self.questions.iter().all(is_unchanged) {
            PaperResumability::FromOtherFile
        } else if self.questions.iter().any(is_unchanged) {
            PaperResumability::Resumable
        } else {
            PaperResumability::Outdated
        }
    }

    pub fn build_outdated_paper_notice(&self) -> Document {
        let notice = "A paper that you paused cannot go on here: every question has changed since, \
                      or it was set from another file with the same name. It is kept, and will go \
                      on with its own questions.";
        let numbered = self.questions.iter().zip(1..);
        Document::from(notice)
            .with_lines(numbered.map(|(saved, number)| saved.describe_withdrawn_answers(number)))
    }

    pub fn mark_reported_outdated(self) -> Self {
        Self {
            is_reported_outdated: true,
            ..self
        }
    }
}

impl SavedExamQuestion {
    pub fn new(instance: &QuestionInstance) -> Self {
        Self {
            code: instance.code.clone(),
            text_with_answer_key: format!(
                "{}\n{}",
                instance.to_plain_text(),
                format_answer_key(instance)
            ),
            fingerprint: Some(instance.fingerprint()),
            answer_texts: vec![String::new(); instance.question.parts.len()],
            part_index: 0,
            is_flagged: false,
            duration: Duration::ZERO,
        }
    }

    /// Instantiates `code` again. Returns `None` if the problem, its key or its marks have changed.
    pub fn regenerate_if_unchanged(&self, course: &Course) -> Option<QuestionInstance> {
        let instance = course.instantiate_question(&self.code)?;
        // A fingerprint covers the answer key, and makes the stored text irrelevant.
        let text = match self.fingerprint {
            Some(_) => "",
            None => strip_matching_answer_key(&self.text_with_answer_key, &instance)?,
        };
        let stored = StoredQuestionIdentity {
            code: &self.code,
            fingerprint: self.fingerprint,
            text,
        };
        let part_count = instance.question.parts.len();
        let has_same_parts = self.answer_texts.len() == part_count && self.part_index < part_count;
        (has_same_parts && stored.matches(&instance)).then_some(instance)
    }

    /// Returns a line with the question's `number` and the text that was typed for it.
    pub fn describe_withdrawn_answers(&self, number: usize) -> Text {
        let quoted_answers = self
            .answer_texts
            .iter()
            .map(|text| text.trim())
            .filter(|text| !text.is_empty())
            .map(|text| Text::verbatim(format!("“{}”", sanitize_text(text))));
        let mut answers = Text::join_with_conjunction(quoted_answers, "and");
        if answers.is_empty() {
            answers = text!("nothing");
        }
        let code = Text::verbatim(self.code.to_string());
        text!(
            "What was question {} [{}]: you had typed {}.",
            number,
            code,
            answers
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_question_count_follows_the_time_limit() {
        assert_eq!(
            ExamPaper::default_question_count(Duration::from_mins(30)),
            8
        );
    }

    #[test]
    fn a_short_paper_has_three_questions_by_default() {
        assert_eq!(ExamPaper::default_question_count(Duration::from_mins(1)), 3);
    }
}
