//! The questions that follow a wrong number in practice, before its solution is shown.

use super::feedback::FeedbackItem;
use crate::answer::AnswerParseError;
use crate::diagnosis::{Interview, InterviewConclusion, InterviewProgress};
use crate::document::{Document, HighlightId, Text};
use crate::question::{MarkingResult, MistakeKind};

pub struct FollowUp {
    interview: Interview,
    /// The section whose answer is being asked about.
    section_index: usize,
    /// The comment on the last reply. It is empty before the first.
    remark: Text,
}

/// What a finished follow-up has found.
#[derive(Default)]
pub(super) struct FollowUpResult {
    pub feedback: Option<FeedbackItem>,
    /// The index of a section, and the error that the learner has confirmed in it.
    pub confirmed_error: Option<(usize, MistakeKind)>,
}

impl FollowUp {
    /// Starts with the first wrong number whose cause is not known. Returns `None` if there is
    /// none, or if its section has a known cause, since an attempt records one for each section.
    pub(super) fn start(marking: &MarkingResult) -> Option<Self> {
        let mut sections = marking.section_feedback.iter().enumerate();
        sections.find_map(|(section_index, feedback)| {
            if feedback.find_recordable_cause().is_some() {
                return None;
            }
            Some(Self {
                interview: feedback.analysis.interview.clone()?,
                section_index,
                remark: Text::default(),
            })
        })
    }

    pub(super) fn input_hint(&self) -> String {
        format!(
            "{}. Enter alone shows the working",
            self.interview.input_hint()
        )
    }

    /// Returns the elements of the statement that the current question is about.
    pub fn collect_highlights(&self) -> Vec<HighlightId> {
        self.interview.collect_highlights()
    }

    pub(super) fn can_parse_reply(&self, reply: &str) -> bool {
        self.interview.parse_reply(reply).is_ok()
    }

    pub(super) fn format_prompt(&self) -> Document {
        let prefix = (self.remark.clone() + " ").include_if(!self.remark.is_empty());
        self.interview.format_question().with_prefix(prefix)
    }

    /// Returns `None` if there is another question. A blank `reply` declines to go on.
    pub(super) fn apply_reply(
        &mut self,
        reply: &str,
    ) -> Result<Option<FollowUpResult>, AnswerParseError> {
        if reply.trim().is_empty() {
            return Ok(Some(FollowUpResult::default()));
        }
        let reply = self.interview.parse_reply(reply)?;
        let (content, highlights, error) = match self.interview.apply_reply(reply) {
            InterviewProgress::Continues(remark, interview) => {
                self.remark = remark;
                self.interview = *interview;
                return Ok(None);
            }
            InterviewProgress::Ends(InterviewConclusion::Confirmed(finding)) => {
                (finding.explanation, finding.highlights, Some(finding.error))
            }
            InterviewProgress::Ends(InterviewConclusion::Located(content, highlights)) => {
                (content, highlights, None)
            }
        };
        let mut feedback = FeedbackItem::from(content);
        feedback.highlights = highlights;
        Ok(Some(FollowUpResult {
            feedback: Some(feedback),
            confirmed_error: error.map(|error| (self.section_index, error.into())),
        }))
    }
}
