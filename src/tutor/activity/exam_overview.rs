//! The list of an exam's questions, with the status of each.

use super::answer_sheet::AnswerSheet;
use crate::document::{Text, text};
use crate::tutor::ActiveQuestion;

pub struct ExamOverview {
    pub rows: Vec<ExamOverviewRow>,
}

pub struct ExamOverviewRow {
    pub number: usize,
    pub marks: Text,
    pub status: Text,
    /// The question is flagged, or has a part without a parsed answer.
    is_unfinished: bool,
}

impl ExamOverview {
    /// Returns the index of the first question that is flagged or not fully answered.
    pub fn first_flagged_or_incomplete_index(&self) -> Option<usize> {
        self.rows.iter().position(|row| row.is_unfinished)
    }
}

impl ExamOverviewRow {
    pub(super) fn new(question: &ActiveQuestion, is_flagged: bool) -> Self {
        let answers = question.answer_sheet().map_or_default(AnswerSheet::answers);
        let parsed_count = answers.iter().filter(|answer| answer.is_parsed()).count();
        let typed_count = answers.iter().filter(|answer| !answer.is_blank()).count();
        let is_complete = parsed_count == answers.len();
        let status = if typed_count > parsed_count {
            text!("has text that cannot be read")
        } else if parsed_count == 0 {
            text!("not answered")
        } else if is_complete {
            text!("answered")
        } else {
            text!("{} of {} parts answered", parsed_count, answers.len())
        };
        Self {
            number: question.number(),
            marks: Text::format_count_with_noun(question.question().total_marks(), "mark"),
            status: status + text!(", flagged").include_if(is_flagged),
            is_unfinished: is_flagged || !is_complete,
        }
    }
}
